"""Trains the field model on a stream of generated floors."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from slamvision.arrays import Array, Picture
from slamvision.synth.assets import Assets
from slamvision.synth.camera import jpeg
from slamvision.synth.dice import Dice
from slamvision.synth.fields import FieldScenes
from slamvision.training.fitting import Losses, Muon, channels_first, run_steps
from slamvision.training.networks import FieldNet
from slamvision.vision.border.region import squeezed
from slamvision.vision.layouts import FIELD_CELL, FIELD_SIZE

STEPS, BATCH, RATE = 22500, 12, 0.012
FIRST_SCENES, NEW_SCENES, KEPT_SCENES = 1000, 2, 12000  # at the start, for each step, and in all
BAND = 5  # cells across the border, which count again


def _sample(scenes: FieldScenes) -> tuple[Picture, Array]:
    picture, field = scenes.make()
    compressed = cv2.imdecode(np.frombuffer(jpeg(picture, scenes.dice.randint(70, 98)), np.uint8), cv2.IMREAD_COLOR)
    assert compressed is not None
    cells = FIELD_SIZE[0] // FIELD_CELL, FIELD_SIZE[1] // FIELD_CELL
    return squeezed(compressed), cv2.resize(field, cells, interpolation=cv2.INTER_AREA)


def fit_field(assets: Assets, checkpoint: Path, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    network, kept = FieldNet().train(), deque[tuple[Picture, Array]](maxlen=KEPT_SCENES)
    scenes = FieldScenes(assets, seed)

    def losses_from(dice: Dice) -> Iterator[Losses]:
        scenes.dice = dice  # a run that goes on from a checkpoint gets new scenes
        while True:
            kept.extend(_sample(scenes) for _ in range(max(NEW_SCENES, FIRST_SCENES - len(kept))))
            chosen, flips = dice.sample(kept, BATCH), [axis for axis in (2, 3) if dice.chance(0.5)]
            pictures = np.stack(
                [each[..., dice.sample(range(3), 3)] if dice.chance(0.5) else each for each, _ in chosen]
            )
            truth = torch.from_numpy(np.stack([field for _, field in chosen]))[:, None].flip(flips)
            logits = network(channels_first(pictures).flip(flips).contiguous(memory_format=torch.channels_last))
            errors = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
            around = functional.avg_pool2d(truth, BAND, 1, BAND // 2, count_include_pad=False)
            yield {"field": 4 * errors.mean(), "border": 12 * (errors * ((around - 0.5).abs() < 0.49)).mean()}

    optimiser = Muon([each for each in network.parameters() if each.requires_grad], RATE)
    return run_steps(network, optimiser, losses_from, STEPS, checkpoint, seed)
