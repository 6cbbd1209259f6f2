"""Compares a sighted face with enrolled ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slamvision.arrays import Array
from slamvision.vision.matching.alignment import Aligner, best_turns, turn_scores, warped
from slamvision.vision.matching.faces import WHOLE, Face, Window, dot, spread

LEAST_SHARE = 0.1  # of a face; less fits anything
NEAR = 0.2  # of correlation; a face that is further behind the best at the rough stage is not worth aligning exactly
SOFTNESSES = (1.1, 1.6, 2.3)  # pixels; close-ups are sharper than a table's discs
LETTER = 7  # pixels; the patch in which one wrong letter stands out
CORRELATED_PIXELS = 40.0  # neighbouring errors are not independent


@dataclass(frozen=True)
class Comparison:
    fit: float  # correlation of all that shows, up to 1
    flaw: float  # the worst disagreement in any letter-sized patch: 0 is none, 1 is unrelated print
    lag: float  # how much worse it explains the sighting than the best face does, in units of that one's error
    turn: float  # radians from the sighted face to the enrolled one


def _correlation(first: Array, second: Array) -> float:
    return float(np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-6))


def _flaw(seen: Array, laid: Array) -> float:
    """Print that glare has washed out disagrees with nothing."""
    shared, first, second = (spread(dot(a, b), LETTER) for a, b in ((seen, laid), (seen, seen), (laid, laid)))
    both = np.sqrt(np.maximum(first * second, 0))
    return float(((both - shared) / (both + 0.2)).max())


def compare(face: Face, enrolled: Sequence[Face], least_fit: float = -1.0) -> list[Comparison | None]:
    """None for each face that is clearly worse than the best, or than `least_fit`."""
    if not enrolled or face.share < LEAST_SHARE:
        return [None] * len(enrolled)
    aligner = Aligner(face)
    scores = turn_scores(face, np.stack([other.spectrum for other in enrolled], axis=1))
    rough = [aligner.roughly(other, best_turns(row)) for other, row in zip(enrolled, scores, strict=True)]
    order = sorted(range(len(rough)), key=lambda index: -rough[index][1])
    near = [index for index in order if rough[index][1] >= rough[order[0]][1] - NEAR]
    if rough[near[0]][1] < least_fit:
        return [None] * len(enrolled)
    warps = {index: aligner.exactly(enrolled[index], rough[index][0]) for index in near}
    colours = {index: warped(enrolled[index].colours, warp) for index, warp in warps.items()}
    window = Window(face.window.shown * (warped(WHOLE, warps[near[0]]) > 0.5))
    seen = window.detail(face.colours, SOFTNESSES[0])
    trials = {softness: window.detail(colours[near[0]], softness) for softness in SOFTNESSES}
    softness = max(trials, key=lambda softness: _correlation(seen, trials[softness]))
    laid = {near[0]: trials[softness]} | {index: window.detail(colours[index], softness) for index in near[1:]}
    fits = {index: _correlation(seen, laid[index]) for index in near}
    best, samples = max(fits.values()), float(face.window.shown.sum()) / CORRELATED_PIXELS
    comparisons: list[Comparison | None] = [None] * len(enrolled)
    for index in near:
        lag = samples / 2 * math.log((1.02 - fits[index]) / (1.02 - best))
        turn = math.atan2(warps[index][1, 0] - warps[index][0, 1], warps[index][0, 0] + warps[index][1, 1])
        comparisons[index] = Comparison(fits[index], _flaw(seen, laid[index]), lag, turn)
    return comparisons
