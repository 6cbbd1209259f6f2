"""Teaches trained models the user's scenes, while holding them to their old answers on generated ones."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from slamvision.arrays import Picture
from slamvision.bundled_files import model_file
from slamvision.errors import InputError, SlamvisionError
from slamvision.synth.crowds import Crowd
from slamvision.synth.dice import Dice
from slamvision.training.fitting import TYPICAL_BATCHES, Recipe, channels_first, relative_adam
from slamvision.training.networks import LookNet, exported
from slamvision.training.onnx_network import OnnxNetwork
from slamvision.training.samples import Sample, look_samples
from slamvision.vision.face_models import LookModel
from slamvision.vision.runtime import THREADS_VARIABLE

RATE = 3e-3
WARM_UP = 0.1  # share of the steps
# Generated samples are held to the old model's answers. Their labels would pull it towards our plain drawn art.
MEMORY = 8.0  # weight of that, beside the user's labels
LONGEST_GRADIENT = 3.0

FACES_PER_STEP, MOST_FACES = 2, 4000  # of either kind; the encoder's look at each is the slow part
LOOK_BATCH, LOOK_TUNING_RATE = 48, 4e-4
LOOK_MEMORY = 2.0  # weight of the old answers, beside the user's labels


def tune(
    model: Path,
    recipe: Recipe,
    own: Sequence[Crowd],
    generated: Sequence[Crowd],
    steps: int,
    seed: int,
    on_step: Callable[[int, float], None],
    rate: float = RATE,
    memory: float = MEMORY,
) -> bytes:
    """The tuned model as ONNX. `on_step` gets the steps done and the loss."""
    if (threads := os.environ.get(THREADS_VARIABLE, "")).isdecimal() and int(threads):
        torch.set_num_threads(int(threads))
    streams = [recipe.samples(scenes, Dice(f"{seed}-{index}")) for index, scenes in enumerate((own, generated))]
    network, half = OnnxNetwork.checked(model, _batch(streams, 1)[0]), recipe.batch // 2
    optimiser = relative_adam(network.parameters(), rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1, 1.5 * (1 - step / steps))
    )
    for step in range(steps):
        pictures, *targets = _batch(streams, half)
        with torch.no_grad():
            early = network.first_stage(pictures)
            old = network.outputs({name: values[half:] for name, values in early.items()}, tuned=False)
        new = network.outputs(early)
        on_own = tuple(output[:half] for output in new)
        parts = recipe.loss(on_own if on_own[1:] else on_own[0], [target[:half] for target in targets])
        drifts = [functional.smooth_l1_loss(now[half:], before) for now, before in zip(new, old, strict=True)]
        loss = torch.stack(list(parts.values())).sum() + memory * torch.stack(drifts).sum()
        if not loss.isfinite():
            raise SlamvisionError(f"training {model.name} broke down at step {step + 1}; no model was written")
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), LONGEST_GRADIENT)
        optimiser.step()
        schedule.step()
        on_step(step + 1, loss.item())
    return exported(network, _batch(streams, min(TYPICAL_BATCHES, steps) * half)[0])


def _batch(streams: Sequence[Iterator[Sample]], each: int) -> list[Tensor]:
    samples = [sample for stream in streams for sample in islice(stream, each)]
    pictures, *targets = map(np.stack, zip(*samples, strict=True))
    return [channels_first(pictures), *map(torch.from_numpy, targets)]


def tune_look(
    models: Path | None,
    own: Sequence[Crowd],
    generated: Sequence[Crowd],
    steps: int,
    seed: int,
    on_face: Callable[[int, int], None],
) -> bytes:
    """The tuned model as ONNX. `on_face` gets how many faces are encoded, and of how many."""
    path, each = model_file("look.onnx", models), min(MOST_FACES, FACES_PER_STEP * steps)
    network, model = _look_network(path), LookModel(model_file("encoder.onnx", models), path)
    lessons, anchors = (_faces(scenes, each, Dice(seed)) for scenes in (own, generated))
    if not lessons or not anchors:
        return path.read_bytes()
    encoded = []
    for done, (crop, _) in enumerate((*lessons, *anchors)):
        on_face(done, len(lessons) + len(anchors))
        encoded.append(model.features(crop).astype(np.float16))
    new, old = torch.split(torch.from_numpy(np.concatenate(encoded)), [len(lessons), len(anchors)])
    _fit_look(network, new, torch.tensor([look for _, look in lessons]), old, steps, seed)
    return exported(network)


def _faces(scenes: Sequence[Crowd], count: int, dice: Dice) -> list[tuple[Picture, int]]:
    """A scene that comes round again is cut and coloured anew."""
    visits = islice(cycle(dice.sample(scenes, len(scenes))), count)
    return list(islice((face for scene in visits for face in look_samples(scene, dice)), count))


def _fit_look(network: LookNet, lessons: Tensor, classes: Tensor, anchors: Tensor, steps: int, seed: int) -> None:
    with torch.no_grad():
        answers = torch.cat([network(batch.float()).softmax(1) for batch in torch.split(anchors, LOOK_BATCH)])
    torch.manual_seed(seed)
    network.train()
    optimiser = torch.optim.Adam(network.parameters(), LOOK_TUNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        new, old = (torch.randint(len(faces), (LOOK_BATCH // 2,)) for faces in (lessons, anchors))
        on_new, on_old = network(torch.cat([lessons[new], anchors[old]]).float()).chunk(2)
        loss = functional.cross_entropy(on_new, classes[new], label_smoothing=0.01)
        loss = loss + LOOK_MEMORY * functional.cross_entropy(on_old, answers[old])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()


def _look_network(path: Path) -> LookNet:
    network = LookNet().eval()
    try:
        stored = {each.name.removesuffix(".half"): each for each in onnx.load(path).graph.initializer}
        weights = {name: torch.tensor(numpy_helper.to_array(stored[name])) for name in network.state_dict()}
        network.load_state_dict(weights)
    except Exception as error:  # the two libraries' error types share no base
        raise InputError(path, "this model cannot be tuned: it is not laid out like the bundled one") from error
    return network
