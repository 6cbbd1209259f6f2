"""Lays enrolled faces over a sighted one, to a fraction of a pixel, and weighs their likeness."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import IDENTITY, inverse
from slamvision.sighting import Likeness, Look
from slamvision.vision.matching.faces import ANGLES, RADIUS, SIZE, WHOLE, Face, Window, blurred, dot, spread

STIFFNESS = np.diag([1, 1, 1, 1, 1, 1, 8, 8])  # perspective is slight across a disc
SETTLED = 0.004  # radii

LEAST_SHARE = 0.1  # of a face; less fits anything
WHOLE_SHARE = 0.9
UNRELATED = 0.15  # correlation of a whole face at its best turn; of 5,900 generated pairs below it, none came to fit
NEAR = 0.2  # of correlation; a face that is further behind the best at the rough stage is not worth aligning exactly
SOFTNESSES = (1.1, 1.6, 2.3)  # pixels; close-ups are sharper than a table's discs
BLACK = 12.0  # grey levels that are added before two faces are divided, as their darkest parts are noise
LETTER = 7  # pixels; the patch in which one wrong letter stands out
CORRELATED_PIXELS = 40.0  # neighbouring errors are not independent

SHORTLIST = 20  # faces that are aligned, however large the gallery; the reverses of a large pool
HOPELESS = 0.5  # correlation after rough alignment
FAR_BEHIND = 0.25  # of correlation before alignment
AKIN = 0.3  # such a correlation is never too far behind: the right reverse, if outlined off centre, trails its siblings

# From correlations to nats, set on generated tables.
EVEN_FIT = 0.62  # an unrelated face and the right one reach it equally often
EVEN_FIT_HIDDEN = 0.16  # more for a face that is all hidden, as a small part fits many faces
FIT_SLOPE = 40.0
EVEN_FLAW = 0.42
FLAW_SLOPE = 16.0
MOST_KINSHIP = 10.0
MOST_IDENTITY = 5.0  # beyond kinship


def turn_scores(face: Face, spectra: Array) -> Array:
    """The correlation with each enrolled face at each turn. `spectra` is frequencies × faces × rings."""
    products = (spectra @ face.spectrum.conj()[..., None])[..., 0]
    return np.fft.irfft(products.T, ANGLES, axis=1)


def tangent_scores(face: Face, spectra: Array) -> Array:
    """About what the best of those would come to with aligning. Without, a pixel's error outweighs a sibling's name."""
    parts = np.fft.irfft(spectra @ face.tangents.conj(), ANGLES, axis=0)
    scores: Array = (np.linalg.norm(parts, axis=2) * (parts[..., 0] > 0)).max(axis=0)
    return scores


def best_turns(scores: Array) -> list[float]:
    """In radians. Rays and QR codes fit at several turns, so near rivals are tried too."""
    before, after = np.roll(scores, 1), np.roll(scores, -1)
    rivalry = 0.06 if scores.max() > 0.75 else 0.15  # a poor best may be the right turn, badly centred
    peaks = np.nonzero((scores >= before) & (scores > after) & (scores > scores.max() - rivalry))[0]
    peaks = peaks[np.argsort(-scores[peaks])][:5]
    shifts = 0.5 * (before - after)[peaks] / np.minimum((before - 2 * scores + after)[peaks], -1e-9)
    return list((peaks + shifts) * 2 * math.pi / ANGLES) or [0.0]


@cache
def _unit_maps(size: int) -> tuple[Array, Array]:
    """From the unit disc to a face's pixels, and back."""
    scale, centre = RADIUS * size / SIZE, (size - 1) / 2
    to_pixels = np.array([[scale, 0, centre], [0, scale, centre], [0, 0, 1]])
    return to_pixels, np.linalg.inv(to_pixels)


def warped(image: Array, warp: Array) -> Array:
    """`warp` maps the sighted face's unit disc into the enrolled one's."""
    to_pixels, to_unit = _unit_maps(size := len(image))
    return cv2.warpPerspective(
        image, to_pixels @ warp @ to_unit, (size, size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )


class _Level:
    """Inverse compositional Lucas–Kanade: the sighted face is fixed, so its slopes serve every candidate."""

    def __init__(self, detail: Array, shown: Array) -> None:
        size = len(detail)
        scale = RADIUS * size / SIZE
        inner = cv2.erode(cv2.resize(shown, (size, size), interpolation=cv2.INTER_AREA), np.ones((3, 3))) > 0.9
        self._places = np.flatnonzero(np.repeat(inner, 3))
        rows, columns = np.divmod(self._places // 3, size)
        x, y = (((at - (size - 1) / 2) / scale).astype(np.float32) for at in (columns, rows))
        dx, dy = (cv2.Sobel(detail, -1, *order, scale=scale / 8).take(self._places) for order in ((1, 0), (0, 1)))
        radial = dx * x + dy * y
        slopes = np.stack([dx * x, dx * y, dx, dy * x, dy * y, dy, -radial * x, -radial * y])
        curvature = slopes @ slopes.T
        damping = STIFFNESS * (0.01 * np.trace(curvature) / 8 + 1e-3)
        self._solver = np.linalg.inv(curvature + damping).astype(np.float32) @ slopes
        self._target = detail.take(self._places)
        self._norm = float(np.linalg.norm(self._target)) + 1e-6

    def refine(self, detail: Array, warp: Array, steps: int) -> tuple[Array, float]:
        """The better warp, and the correlation before its last step."""
        fit = 0.0
        for _ in range(steps):
            laid = warped(detail, warp).take(self._places)
            laid *= self._norm / (math.sqrt(laid @ laid) + 1e-6)
            fit = float(laid @ self._target) / self._norm**2
            step = [min(0.08, max(-0.08, 1.3 * each)) for each in (self._solver @ (laid - self._target)).tolist()]
            warp = warp @ inverse(IDENTITY + np.array([*step, 0]).reshape(3, 3))
            if max(map(abs, step)) < SETTLED:
                break
        return warp, fit


class Aligner:
    def __init__(self, face: Face) -> None:
        self._face = face

    @cached_property
    def _half(self) -> _Level:
        return _Level(self._face.half, self._face.window.shown)

    @cached_property
    def _full(self) -> _Level:
        return _Level(self._face.fine, self._face.window.shown)

    def roughly(self, enrolled: Face, turns: list[float]) -> tuple[Array, float]:
        """From the most promising of the turns."""
        starts = [np.array([[math.cos(a), -math.sin(a), 0], [math.sin(a), math.cos(a), 0], [0, 0, 1]]) for a in turns]
        tries = [(self._half.refine(enrolled.half, start, 3), start) for start in starts]
        (warp, _), start = max(tries, key=lambda attempt: attempt[0][1])
        warp, fit = self._half.refine(enrolled.half, warp, 7)
        strayed = np.abs(warp / warp[2, 2] - start).max() > 0.4
        return (start, -1.0) if strayed else (warp, fit)

    def exactly(self, enrolled: Face, warp: Array) -> Array:
        return self._full.refine(enrolled.fine, warp, 4)[0]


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


def _relit(laid: Array, face: Face) -> Array:
    """In the sighted face's light. A median keeps a shadow's edge, but not the strokes that tell siblings apart."""
    gains = (face.colours[..., 0] + BLACK) / (blurred(laid[..., 0], 0.8) + BLACK)
    shown = face.window.shown > 0
    relit: Array = laid * cv2.medianBlur(np.where(shown, gains, gains[shown].mean()), 5)[..., None]
    return relit


def _lags(face: Face, window: Window, seen: Array, laid: dict[int, Array], softness: float) -> dict[int, float]:
    """All in one light, or a phone's shadow on a close-up would cost more than a sibling's name does."""
    errors = {at: 1.02 - _correlation(seen, window.detail(_relit(each, face), softness)) for at, each in laid.items()}
    samples = float(face.window.shown.sum()) / CORRELATED_PIXELS
    return {at: samples / 2 * math.log(error / min(errors.values())) for at, error in errors.items()}


def compare(face: Face, enrolled: Sequence[Face], least_fit: float = -1.0) -> list[Comparison | None]:
    """None for each face that is clearly worse than the best, or than `least_fit`."""
    if not enrolled or face.share < LEAST_SHARE:
        return [None] * len(enrolled)
    aligner = Aligner(face)
    scores = turn_scores(face, np.stack([other.spectrum for other in enrolled], axis=1))
    unrelated = (scores.max(axis=1) < UNRELATED) & (face.share > WHOLE_SHARE)
    rough = [
        (IDENTITY, -1.0) if unrelated[index] else aligner.roughly(other, best_turns(scores[index]))
        for index, other in enumerate(enrolled)
    ]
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
    lags = _lags(face, window, seen, colours, softness) if len(near) > 1 else {near[0]: 0.0}
    comparisons: list[Comparison | None] = [None] * len(enrolled)
    for index in near:
        turn = math.atan2(warps[index][1, 0] - warps[index][0, 1], warps[index][0, 0] + warps[index][1, 1])
        comparisons[index] = Comparison(_correlation(seen, laid[index]), _flaw(seen, laid[index]), lags[index], turn)
    return comparisons


@dataclass(frozen=True, eq=False)
class EnrolledFace:
    design: int | None  # None for the Slammer
    look: Look
    face: Face


def weigh(comparison: Comparison, share: float, look: Look) -> tuple[float, float]:
    """Kinship and identity, as a Likeness holds them."""
    even = EVEN_FIT + EVEN_FIT_HIDDEN * (1 - share)
    kinship = min(MOST_KINSHIP, FIT_SLOPE * (comparison.fit - even))
    # A reverse differs from its siblings in a few letters, so one flaw tells; on a front it is a scratch.
    least = -5.0 if look is Look.REVERSE else -2.0
    flawless = min(MOST_IDENTITY * share**2, max(least, FLAW_SLOPE * (EVEN_FLAW - comparison.flaw)))
    return kinship, kinship + flawless - comparison.lag


class Gallery:
    def __init__(self, entries: Sequence[EnrolledFace]) -> None:
        self.entries = tuple(entries)
        self._spectra = np.stack([entry.face.spectrum for entry in entries], axis=1) if entries else None

    def likenesses(self, face: Face, also: Collection[int] = ()) -> tuple[Likeness, ...]:
        """Best first. `also` names designs that another witness points at, which join the shortlist."""
        if self._spectra is None:
            return ()
        scores = turn_scores(face, self._spectra).max(axis=1)
        least = min(scores.max() - FAR_BEHIND, AKIN)
        akin = np.flatnonzero(scores > least)
        ranks = tangent_scores(face, self._spectra[:, akin]) if len(akin) > SHORTLIST else scores[akin]
        nearest = akin[np.argsort(-ranks)[:SHORTLIST]].tolist()
        asked = [i for i, entry in enumerate(self.entries) if entry.design in also] if also else []
        entries = [self.entries[i] for i in dict.fromkeys(nearest + asked[:SHORTLIST])]
        found = [
            Likeness(entry.design, entry.look, *weigh(comparison, face.share, entry.look))
            for entry, comparison in zip(
                entries, compare(face, [entry.face for entry in entries], HOPELESS), strict=True
            )
            if comparison
        ]
        return tuple(sorted(found, key=lambda likeness: -likeness.identity))
