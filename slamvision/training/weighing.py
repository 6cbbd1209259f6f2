"""Fits the judge's weights to what the models and the reader make of generated tables. It needs no PyTorch."""

import math
import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from slamvision.evaluation.tables import is_find_of, write_table
from slamvision.judge.evidence import PLAUSIBLE, SIDES, Likelihoods, either, usual_radius
from slamvision.judge.setting import Setting
from slamvision.judge.weights import Weights
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.siblings import with_siblings
from slamvision.rules import Disc
from slamvision.sighting import TELLING_VIEW, Look, Sighting
from slamvision.store.catalog import read_catalog
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.synth.rough_tables import Hardship, RoughTable
from slamvision.synth.tables import Truth
from slamvision.vision.detector import DiscDetector

CAMERAS = (((1280, 720), None), ((1920, 1080), 57.0), ((960, 540), 34.0))  # the picture's size, and a disc's radius
SWEEPS = 8
STEP = 0.05  # of the logarithm of a weight
PULL = 1.0  # nats of loss for a weight that is e times, or an e-th of, where it started
MISLABELLED = 0.002  # chance that a sighting is paired with the wrong truth
FOOLED_EVERY = 3  # real discs may leave the models clueless, so print must also be weighed without them
FIRST_GUESS = Weights(
    side=1.0,
    side_shown=0.3,
    kind=1.0,
    plain_front=0.04,
    odd_size=20.0,
    flat=1.0,
    labelled=9.0,
    label=2.0,
    code=4.0,
    number=3.5,
    staked_number=1.5,
    no_power=1.5,
    no_digit=1.3,
    no_text=1.3,
    named=0.5,
    little_text=1.0,
    resemblance=1.0,
    unread=0.25,
    misread=0.002,
    stake_fit=0.3,
    reading=1.3,
    kinship=1.0,
    identity=1.0,
)


@dataclass(frozen=True)
class Example:
    """One round thing, and the truth about it."""

    sighting: Sighting  # with its print, and its resemblance to the reverses beside it
    matched: Sighting  # with its likenesses to the enrolled faces instead
    setting: Setting
    disc_radius: float | None
    look: Look | None  # None for a portrait on the mat
    power: int | None = None
    design: int | None = None  # in the setting, if it is enrolled


def _examples(table: RoughTable, folder: Path, detector: DiscDetector) -> Iterator[Example]:
    write_table(table, folder)
    catalog, pool = read_catalog(folder / "close-ups.csv"), tuple(Disc(design.power, "A") for design in table.pool)
    typed, enrolled = FaceReader(detector), FaceReader(detector, catalog)
    setting = Setting((table.camera.width, table.camera.height), pool, designs=enrolled.enrolled(pool)[0])
    portraits = [Truth(each.outline(table.camera), each.look, 1.0, None, 0.0) for each in table.portraits]
    for photo in (table.piles(), table.round("clutter")):
        found = [detector.with_relief(photo.picture, each) for each in detector.look(photo.picture).sightings]
        read = with_siblings(photo.picture, typed.examine(photo.picture, found, pool), detector, setting)
        for plain, sighting in zip(found, read, strict=True):
            near = [each for each in (*photo.truths, *portraits) if is_find_of(sighting.outline, each)]
            if truth := min(near, key=lambda each: each.outline.distance(sighting.outline), default=None):
                matched = replace(enrolled.recognise(photo.picture, plain, pool), mask=None)
                look = None if truth in portraits else truth.look
                staked = (truth.design.power, table.pool.index(truth.design)) if truth.design else ()
                yield Example(replace(sighting, mask=None), matched, setting, usual_radius(read), look, *staked)


def examples_of(assets: Assets, work: Path, seed: int) -> list[Example]:
    """Of one table, and so of one series. They are kept, so that an interrupted run goes on."""
    path = work / f"examples-{seed}.pickle"
    if not path.exists():
        table = RoughTable(assets, seed, *CAMERAS[seed // len(Hardship) % len(CAMERAS)])
        is_skipped = table.hardship in (Hardship.MIRROR, Hardship.PLAIN_SLAMMER)  # the judge has other means for them
        with tempfile.TemporaryDirectory() as scratch:
            examples = [] if is_skipped else list(_examples(table, Path(scratch), DiscDetector()))
        write_atomically(path, pickle.dumps(examples))
    kept: list[Example] = pickle.loads(path.read_bytes())
    return kept


Answers = tuple[float, list[float]]  # the nats of the true answer, and of the others
Question = Callable[[Sequence[Example], Weights], Iterator[Answers]]


def _clueless(sighting: Sighting) -> Sighting:
    """With no siblings either: a film gives none, nor does a photo in which nothing flipped."""
    looks = {**sighting.looks, **dict.fromkeys(SIDES, sighting.printed / 2)}
    return replace(sighting, looks=looks, resemblance=0.0)


def _what_it_is(examples: Sequence[Example], weights: Weights) -> Iterator[Answers]:
    """The judge has priors of its own, so those of the tables are given here, and no weight learns them."""
    counts = Counter(each.look for each in examples)
    for each in examples:
        evidence = Likelihoods(each.sighting, each.setting, each.disc_radius, weights)
        nats = {look: evidence.look(look) + (evidence.unknown(look) if look in SIDES else 0) for look in Look}
        every = {
            look: value + math.log(counts[look] + 1) for look, value in [*nats.items(), (None, evidence.portrait())]
        }
        yield every.pop(each.look), list(every.values())


def _which_side(examples: Sequence[Example], weights: Weights) -> Iterator[Answers]:
    for each in (each for each in examples if each.look in SIDES):
        evidence = Likelihoods(each.sighting, each.setting, each.disc_radius, weights)
        front, reverse = (evidence.look(side) + evidence.unknown(side) for side in SIDES)
        yield (front, [reverse]) if each.look is Look.FRONT else (reverse, [front])


def _which_side_by_print(examples: Sequence[Example], weights: Weights) -> Iterator[Answers]:
    return _which_side([replace(each, sighting=_clueless(each.sighting)) for each in examples[::FOOLED_EVERY]], weights)


def _which_power(examples: Sequence[Example], weights: Weights) -> Iterator[Answers]:
    for each in (each for each in examples if each.look is Look.REVERSE and each.power):
        evidence = Likelihoods(each.sighting, each.setting, each.disc_radius, weights)
        nats = {disc.power: evidence.power(disc.power, Look.REVERSE) for disc in each.setting.pool or ()}
        yield nats.pop(each.power or 0), list(nats.values())


def _which_design(examples: Sequence[Example], weights: Weights) -> Iterator[Answers]:
    for each in (each for each in examples if each.look in SIDES and each.matched.visible > TELLING_VIEW / 2):
        evidence, side = Likelihoods(each.matched, each.setting, each.disc_radius, weights), each.look or Look.FRONT
        nats: dict[int | None, float] = {at: evidence.design(at, side) for at in range(len(each.setting.designs))}
        nats[None] = evidence.unknown(side)
        yield nats.pop(each.design), list(nats.values())


_PRINT = "labelled label code number staked_number no_power no_digit no_text named little_text resemblance"
FITS: dict[str, tuple[tuple[Question, ...], str]] = {  # the questions, and the weights that are fitted to them
    "design": ((_which_design,), "kinship identity"),
    "side": ((_which_side, _which_side_by_print), f"side side_shown {_PRINT}"),
    "kind": ((_what_it_is,), "kind plain_front odd_size flat"),
    "power": ((_which_power,), "unread misread stake_fit reading"),
}


def _surprise(true: float, others: list[float]) -> float:
    return -math.log(MISLABELLED + (1 - MISLABELLED) * math.exp(true - either([true, *others])))


def fit_weights(examples: Sequence[Example], start: Weights = FIRST_GUESS, only: Collection[str] = ()) -> Weights:
    """Newton's method on the logarithm of one weight at a time, so that none changes its sign."""
    weights = start
    for questions, names in FITS.values():
        for name in [name for name in names.split() if name in only or not only] * SWEEPS:
            now, losses = getattr(weights, name), []
            for value in (now * math.exp(step) for step in (-STEP, 0, STEP)):
                answers = (a for question in questions for a in question(examples, replace(weights, **{name: value})))
                losses.append(sum(_surprise(*a) for a in answers) + PULL * math.log(value / getattr(start, name)) ** 2)
            slope, curve = (losses[2] - losses[0]) / (2 * STEP), (losses[0] - 2 * losses[1] + losses[2]) / STEP**2
            step = min(0.4, max(-0.4, -slope / max(curve, 2 * PULL)))
            weights = replace(weights, **{name: float(f"{now * math.exp(step):.3g}")})
    return weights


def calibration(examples: Sequence[Example], weights: Weights) -> Iterator[str]:
    """For each question: its loss, and how many answers were sure enough to go unasked, rightly and wrongly."""
    for name, (questions, _) in FITS.items():
        answers = [(true, others) for true, others in questions[0](examples, weights) if others]
        right = sum(true - max(others) > PLAUSIBLE for true, others in answers)
        wrong = sum(
            max(others) - sorted([true, *others])[-2] > PLAUSIBLE > true - max(others) for true, others in answers
        )
        loss = sum(_surprise(*each) for each in answers) / len(answers)
        yield f"{name}: {loss:.3f} nats; of {len(answers)}, {right} sure and right, {wrong} sure and wrong"
