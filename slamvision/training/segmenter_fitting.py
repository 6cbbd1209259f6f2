"""Fits the segmenter to composed moments, which vary widely, and to those of generated films, which are like play."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from slamvision.arrays import Array
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.synth.dice import Dice
from slamvision.synth.film_moments import film_moments
from slamvision.synth.moments import Moment, MotionScenes
from slamvision.training.fitting import Losses, Muon, channels_first, run_steps
from slamvision.training.networks import SegmenterNet, exported, load_exported
from slamvision.vision.layouts import SEGMENTS
from slamvision.vision.segmenter import cues, to_cells

SHARDS, SHARD_SCENES = 22, 1500
BATCH, STEPS, RATE = 16, 22000, 0.02
TYPICAL_SCENES = 256  # that show the network's range of values
EMPHASIS = {"limb": 1.5, "held": 4.0, "loose": 4.0, "fast": 4.0, "moving": 3.0, "changed": 3.0}  # small things count


def _moments(assets: Assets, hands: Sequence[Path], seed: int) -> Iterator[Moment]:
    if seed % 2:
        return chain.from_iterable(film_moments(assets, film) for film in count(seed * 1000))
    return iter(MotionScenes(assets, hands, seed).make, None)


def _shard(assets: Assets, hands: Sequence[Path], folder: Path, seed: int, number: int) -> Path:
    path = folder / f"moments-{seed}-{number:03}.npz"
    if not path.exists():
        cv2.setNumThreads(1)
        pictures, masks = zip(*islice(_moments(assets, hands, seed * 1000 + number), SHARD_SCENES), strict=True)
        shares = [[to_cells(each[name] * np.uint8(255)) for name in SEGMENTS] for each in masks]
        np.savez(buffer := io.BytesIO(), pictures=pictures, shares=shares)
        write_atomically(path, buffer.getvalue())
    return path


def _scenes(shard: Path) -> Iterator[tuple[Array, Array]]:
    """Each one's cues, and the share of each cell that its masks cover."""
    with np.load(shard) as stored:
        for pictures, shares in zip(stored["pictures"], stored["shares"], strict=True):
            yield cues(*map(np.ascontiguousarray, np.dsplit(pictures, 3))).transpose(1, 2, 0).copy(), shares


def fit_segmenter(assets: Assets, hands: Sequence[Path], checkpoint: Path, seed: int, start: Path | None) -> bytes:
    """`start` is a finished model to go on from."""
    with ProcessPoolExecutor() as pool:
        shards = pool.map(partial(_shard, assets, hands, checkpoint.parent, seed), range(SHARDS))
        scenes = list(chain.from_iterable(map(_scenes, shards)))
    typical = channels_first(np.stack([given for given, _ in Dice(seed).sample(scenes, TYPICAL_SCENES)]))
    torch.manual_seed(seed)
    network = SegmenterNet()
    if start:
        load_exported(network, start, typical)

    def losses_from(dice: Dice) -> Iterator[Losses]:
        while True:
            given, shares = map(np.stack, zip(*dice.sample(scenes, BATCH), strict=True))
            inputs, truth = channels_first(given), torch.from_numpy(shares) / 255
            if dice.chance(0.5):
                inputs, truth = inputs.mT, truth.mT
            flips = [axis for axis in (2, 3) if dice.chance(0.5)]
            logits = network(inputs.flip(flips).contiguous(memory_format=torch.channels_last))
            errors = functional.binary_cross_entropy_with_logits(logits, truth.flip(flips), reduction="none")
            yield {name: EMPHASIS[name] * error for name, error in zip(SEGMENTS, errors.mean((0, 2, 3)), strict=True)}

    optimiser = Muon(network.parameters(), RATE)
    return exported(run_steps(network, optimiser, losses_from, STEPS, checkpoint, seed), typical)
