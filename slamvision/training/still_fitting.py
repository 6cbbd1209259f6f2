"""Fits the models that look at a still picture. They learn side by side, as drawing scenes is the slow part."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from slamvision.synth.assets import Assets
from slamvision.synth.crowds import Crowd, Crowds, NearCrowds
from slamvision.synth.dice import Dice
from slamvision.synth.pages import PageCrowds
from slamvision.training.fitting import (
    CHECKPOINT_STEPS,
    TYPICAL_BATCHES,
    WARM_UP_STEPS,
    Losses,
    Muon,
    face_loss,
    finder_loss,
    save,
)
from slamvision.training.networks import Encoder, FaceNet, FinderNet, LookNet, ReliefNet, exported, load_exported
from slamvision.training.replay import (
    Batch,
    Replay,
    Turn,
    relit,
    turned_crops,
    turned_faces,
    turned_patches,
    turned_rims,
)
from slamvision.training.samples import finder_sample, look_samples, rim_samples, scene_faces

KINDS = {Crowds: 6, NearCrowds: 6, PageCrowds: 1}  # of scenes, with their weights
SCENES_AT_ONCE = 3  # that are new at each step
PATCHES = 3  # of each scene
PLAIN_PRINT = 40.0  # pixels of radius; print is lost on smaller discs, so fewer of them are used
ROUNDING = 0.07  # by which counting in bytes changes the encoder's features
CHECKPOINT_SECONDS = 60
EAGER_STEPS = 3  # in which the GPU chooses its kernels
Samples = dict[str, list[Tensor]]


def _look_loss(logits: Tensor, targets: Sequence[Tensor]) -> Losses:
    return {"look": functional.cross_entropy(logits, targets[0], label_smoothing=0.005)}


def _relief_loss(nats: Tensor, targets: Sequence[Tensor]) -> Losses:
    return {"flat": functional.binary_cross_entropy_with_logits(nats[:, 0], targets[0].float())}


def _patches(crowd: Crowd, dice: Dice) -> Iterable[Sequence[Any]]:
    return (finder_sample(crowd, dice) for _ in range(PATCHES))


@dataclass(frozen=True)
class Subject:
    """What one network learns."""

    network: Callable[[], nn.Module]
    samples: Callable[[Crowd, Dice], Iterable[Sequence[Any]]]  # of one scene
    per_scene: int  # about so many
    turn: Turn
    loss: Callable[[Any, Sequence[Tensor]], Losses]
    batch: int  # for each processor that draws scenes
    rate: float


SUBJECTS = {
    "finder": Subject(FinderNet, _patches, PATCHES, turned_patches, finder_loss, 12, 0.006),
    "face": Subject(FaceNet, scene_faces, 14, turned_faces, face_loss, 48, 0.006),
    "look": Subject(LookNet, look_samples, 12, turned_crops, _look_loss, 24, 0.005),
    "relief": Subject(ReliefNet, rim_samples, 4, turned_rims, _relief_loss, 16, 0.01),
}


class SampleStream(IterableDataset[Samples]):
    """New scenes without end, cut up for every subject."""

    def __init__(self, assets: Assets, seed: str) -> None:
        self._assets, self._seed = assets, seed

    def __iter__(self) -> Iterator[Samples]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        dice = Dice(f"{self._seed}-{worker.id if worker else 0}")
        kinds = [kind(self._assets, dice.getrandbits(48)) for kind in KINDS]
        while True:
            crowds = [kind.make() for kind in dice.choices(kinds, list(KINDS.values()), k=SCENES_AT_ONCE)]
            near = [crowd for crowd in crowds if dice.chance((crowd.disc_radius / PLAIN_PRINT) ** 2.5)]
            samples = {
                name: [s for crowd in (crowds if name == "finder" else near) for s in subject.samples(crowd, dice)]
                for name, subject in SUBJECTS.items()
            }
            yield {
                name: [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]
                for name, rows in samples.items()
                if rows
            }


def typical_pictures(assets: Assets, name: str) -> Tensor:
    """They show a network's range of values."""
    pictures = (each for samples in SampleStream(assets, "typical") if name in samples for each in samples[name][0])
    return torch.stack(list(islice(pictures, TYPICAL_BATCHES * SUBJECTS[name].batch))).permute(0, 3, 1, 2).float()


class Pupil:
    """A network, with its optimiser and its store of samples."""

    def __init__(self, subject: Subject, network: nn.Module, kept_scenes: int, device: torch.device) -> None:
        self.subject, self.replay = subject, Replay(kept_scenes * subject.per_scene, device)
        self.network = network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self._encoder = Encoder().to(device) if isinstance(network, LookNet) else None
        self._rate = torch.zeros((), device=device)
        self._optimiser, self._steps = Muon(network.parameters(), self._rate), 0
        self._batch, self._losses = Batch(), Losses()
        self._graph: torch.cuda.CUDAGraph | None = None

    def step(self, size: int, rate_share: float, dice: Dice) -> None:
        """A GPU would mostly wait for Python, so a step is recorded once and replayed, on the same tensors."""
        self._steps += 1
        self._rate.fill_(self.subject.rate * min(rate_share, self._steps / WARM_UP_STEPS))
        pictures, *targets = batch = self.subject.turn(self.replay.draw(size * self.subject.batch), dice)
        if self._graph:
            for kept, new in zip(self._batch, batch, strict=True):
                kept.copy_(new)
            self._graph.replay()
            return
        self._batch = [pictures.contiguous(memory_format=torch.channels_last), *targets]
        self._learn()
        if pictures.is_cuda and self._steps == EAGER_STEPS:
            self._optimiser.zero_grad()
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
                self._learn()

    def _learn(self) -> None:
        given, *targets = self._batch
        with torch.autocast("cuda", torch.bfloat16, enabled=given.is_cuda):
            outputs = self.network(self._features(given) if self._encoder else relit(given))
        floats = outputs.float() if isinstance(outputs, Tensor) else [each.float() for each in outputs]
        parts = self.subject.loss(floats, targets)
        self._optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.network.parameters(), 3)
        self._optimiser.step()
        for name, part in parts.items():
            self._losses.setdefault(name, part.detach().clone()).lerp_(part.detach(), 1 / CHECKPOINT_STEPS)

    @torch.no_grad()
    def _features(self, crops: Tensor) -> Tensor:
        """The crops are not relit, as what is painted out always has one grey."""
        assert self._encoder and isinstance(self.network, LookNet)
        features: Tensor = self._encoder(crops).float()
        if self._steps == 1 and not self.network.centre.any():
            self.network.spread, self.network.centre = torch.std_mean(features, (0, 1))
        return features + ROUNDING * torch.randn_like(features)

    def report(self) -> str:
        losses = "  ".join(f"{name} {loss:.3f}" for name, loss in self._losses.items())
        return f"{self._steps} steps, {self.replay.added} samples:  {losses}"


def new_networks(assets: Assets, start: Path | None) -> dict[str, nn.Module]:
    """The finder and the face model go on from those in the folder `start`, or else from ResNet's weights."""
    networks = {name: subject.network() for name, subject in SUBJECTS.items()}
    for name, network in networks.items():
        if isinstance(network, FinderNet | FaceNet):
            if start:
                load_exported(network, start / f"{name}.onnx", typical_pictures(assets, name))
            else:
                network.trunk.load_pretrained()
    return networks


def fit_stills(
    networks: Mapping[str, nn.Module], assets: Assets, checkpoint: Path, seed: int, seconds: float, kept_scenes: int
) -> None:
    """For so long in all, on a GPU if there is one. Batches grow with the number of processors."""
    device, spent = torch.device("cuda" if torch.cuda.is_available() else "cpu"), 0.0
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu")
        spent = saved["seconds"]
        for name, network in networks.items():
            network.load_state_dict(saved[name])
    if spent >= seconds:
        return
    torch.manual_seed(seed)
    processors, dice, began = os.cpu_count() or 1, Dice(seed), time.monotonic() - spent
    stream = SampleStream(assets, f"{seed}-{spent}")
    workers, pinned = max(1, processors - 1), device.type == "cuda"
    arrivals = iter(DataLoader(stream, None, num_workers=workers, pin_memory=pinned, prefetch_factor=4, in_order=False))
    pupils = {name: Pupil(SUBJECTS[name], network, kept_scenes, device) for name, network in networks.items()}
    for step in count():
        for name, columns in next(arrivals).items():
            pupils[name].replay.add(columns)
        last, spent = spent, time.monotonic() - began
        for pupil in pupils.values():
            if pupil.replay.added >= 4 * processors * pupil.subject.batch:
                pupil.step(processors, min(1, max(0, 1.5 * (1 - spent / seconds))), dice)
        if spent >= seconds or spent // CHECKPOINT_SECONDS > last // CHECKPOINT_SECONDS:
            save(checkpoint, {"seconds": spent, **{name: each.state_dict() for name, each in networks.items()}})
            print(f"{spent:.0f} s, {SCENES_AT_ONCE * step} scenes")
            print(*(f"  {name}: {pupil.report()}" for name, pupil in pupils.items()), sep="\n", flush=True)
        if spent >= seconds:
            return


def exported_still(name: str, network: nn.Module, assets: Assets) -> bytes:
    return exported(network.cpu(), typical_pictures(assets, name) if isinstance(network, FinderNet | FaceNet) else None)
