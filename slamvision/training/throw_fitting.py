"""Fits the spotter to what the referee itself makes of generated matches, with the segmenter's slips and all."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from slamvision.arrays import Array
from slamvision.capture.video_file import VideoFile
from slamvision.evaluation import films
from slamvision.evaluation.paced import pipeline_for
from slamvision.pipeline.throws import ThrowSpotter
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.synth.dice import Dice
from slamvision.synth.films import ROUND_KINDS, Film, stage_match
from slamvision.synth.heedless import HEEDLESS_KINDS, heedless_table, stage_heedless
from slamvision.tracking.observation import Throw
from slamvision.training.fitting import Losses, Muon, run_steps
from slamvision.training.networks import SpotterNet
from slamvision.vision.layouts import SPOTTER_AHEAD, SPOTTER_CUES, SPOTTER_EVENTS, SPOTTER_RATE, SPOTTER_STEPS

HEEDLESS_SEEDS, TIDY_SEEDS = range(60000, 60300), range(61000, 61030)
SIZE = (768, 432)  # pixels; the segmenter sees far fewer
BATCH, STEPS, RATE = 16, 3500, 0.02
RUN = 160  # steps of one sample
REPLAYS = 60  # batches, after which the matches are played at other speeds
# For each six cues, the chance that a sample goes without them: a Slammer of the mat's colour shows in no mask.
WITHHELD = (0, 0.2, 0.1, 0.1, 0.1, 0.1, 0.05, 0.05, 0.15, 0.1, 0)
UNJUDGED = -1

Match = tuple[Array, Array]  # a row of time and cues for each look, and the times of the hits


class _Recorder(ThrowSpotter):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Array] = []

    def feed(self, time: float, cues: Array | None) -> Throw | None:
        if cues is not None:
            self.rows.append(np.hstack([time, cues]))
        return super().feed(time, cues)


def _staged(assets: Assets, seed: int) -> Film:
    """Rich in throws that leave the stack standing."""
    dice = Dice(f"kinds {seed}")
    kinds = [dice.choice(("miss", "miss", "dud") if dice.chance(0.65) else HEEDLESS_KINDS) for _ in range(6)]
    if seed not in TIDY_SEEDS:
        return stage_heedless(assets, seed, size=SIZE, kinds=kinds)
    table = heedless_table(assets, seed, SIZE, dice.randint(2, 6))
    return stage_match(table, [dice.choice(("miss", *ROUND_KINDS, "miss")) for _ in range(3)], dice.chance(0.3))


def recorded_match(assets: Assets, folder: Path, seed: int) -> Match:
    path = folder / f"throws-{seed}.npz"
    if not path.exists():
        cv2.setNumThreads(1)
        with tempfile.TemporaryDirectory() as scratch:
            films.write_film(film := _staged(assets, seed), Path(scratch))
            pipeline = pipeline_for(Path(scratch, "enrolled.toml"))
            pipeline.spotter = recorder = _Recorder()
            list(pipeline.follow(VideoFile(Path(scratch, films.VIDEO))))
        np.savez(buffer := io.BytesIO(), rows=recorder.rows, hits=np.array([each.hit for each in film.rounds]))
        write_atomically(path, buffer.getvalue())
    with np.load(path) as stored:
        return stored["rows"], stored["hits"]


def recorded_matches(assets: Assets, folder: Path) -> list[Match]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(recorded_match, assets, folder), [*HEEDLESS_SEEDS, *TIDY_SEEDS]))


def _replayed(match: Match, chance: np.random.Generator) -> tuple[Array, Array]:
    """At another speed, with limbs and things of other sizes: the cues of each step, and what to say at it."""
    (rows, hits), rate, phase = match, SPOTTER_RATE * np.exp(chance.uniform(-0.25, 0.35)), chance.random()
    steps = (rows[:, 0] * rate + phase).astype(int) + SPOTTER_STEPS
    cues, is_fed = np.zeros((steps[-1] + 20, SPOTTER_CUES), np.float32), np.zeros(steps[-1] + 20, bool)
    gains = np.exp(chance.normal(0, 0.3, len(WITHHELD)) * (np.arange(len(WITHHELD)) < 9)).repeat(6)
    np.maximum.at(cues, steps, (rows[:, 1:] * gains).astype(np.float32))
    is_fed[steps] = True
    cues = cues[np.maximum.accumulate(np.arange(len(cues)) * is_fed)]
    cues[~is_fed, SPOTTER_EVENTS] = 0
    truth = np.where(np.arange(len(cues)) < SPOTTER_STEPS, UNJUDGED, 0)
    for step in (hits * rate + phase).astype(int) + SPOTTER_STEPS + SPOTTER_AHEAD:
        truth[step - 5 : step + 7], truth[step - 1 : step + 2] = UNJUDGED, 1
    return cues, truth


def fit_spotter(matches: Sequence[Match], checkpoint: Path, seed: int, steps: int = STEPS) -> nn.Module:
    torch.manual_seed(seed)
    network = SpotterNet()

    def losses_from(dice: Dice) -> Iterator[Losses]:
        chance = np.random.default_rng(dice.getrandbits(48))
        for batch in count():
            if batch % REPLAYS == 0:
                cues, truths = map(np.concatenate, zip(*(_replayed(each, chance) for each in matches), strict=True))
            runs = chance.integers(len(cues) - RUN, size=(BATCH, 1)) + np.arange(RUN)
            kept = (chance.random((BATCH, 1, len(WITHHELD))) > WITHHELD).repeat(6, axis=2)
            logits = network(torch.from_numpy(cues[runs] * kept).mT)
            truth = torch.from_numpy(truths[runs[:, None, SPOTTER_STEPS - 1 :]]).expand_as(logits)
            yield {
                "throw": functional.binary_cross_entropy_with_logits(logits, (truth > 0).float(), (truth >= 0).float())
            }

    return run_steps(network, Muon(network.parameters(), RATE), losses_from, steps, checkpoint, seed)
