"""Lays an enrolled face over a sighted one, to a fraction of a pixel."""

import math

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.vision.matching.faces import ANGLES, RADIUS, SIZE, Face

STIFFNESS = np.diag([1, 1, 1, 1, 1, 1, 8, 8])  # perspective is slight across a disc
SETTLED = 0.004  # radii


def turn_scores(face: Face, spectra: Array) -> Array:
    """The correlation with each enrolled face at each turn. `spectra` is frequencies × faces × rings."""
    products = (spectra @ face.spectrum.conj()[..., None])[..., 0]
    return np.fft.irfft(products.T, ANGLES, axis=1)


def best_turns(scores: Array) -> list[float]:
    """In radians. Rays and QR codes fit at several turns, so near rivals are tried too."""
    before, after = np.roll(scores, 1), np.roll(scores, -1)
    rivalry = 0.06 if scores.max() > 0.75 else 0.15  # a poor best may be the right turn, badly centred
    peaks = np.nonzero((scores >= before) & (scores > after) & (scores > scores.max() - rivalry))[0]
    peaks = peaks[np.argsort(-scores[peaks])][:5]
    shifts = 0.5 * (before - after)[peaks] / np.minimum((before - 2 * scores + after)[peaks], -1e-9)
    return list((peaks + shifts) * 2 * math.pi / ANGLES) or [0.0]


def warped(image: Array, warp: Array) -> Array:
    """`warp` maps the sighted face's unit disc into the enrolled one's."""
    size = len(image)
    scale, centre = RADIUS * size / SIZE, (size - 1) / 2
    to_pixels = np.array([[scale, 0, centre], [0, scale, centre], [0, 0, 1]])
    to_unit = np.array([[1 / scale, 0, -centre / scale], [0, 1 / scale, -centre / scale], [0, 0, 1]])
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
            laid *= self._norm / (float(np.linalg.norm(laid)) + 1e-6)
            fit = float(laid @ self._target) / self._norm**2
            step = np.clip(self._solver @ (laid - self._target) * 1.3, -0.08, 0.08)
            warp = warp @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
            if np.abs(step).max() < SETTLED:
                break
        return warp, fit


class Aligner:
    def __init__(self, face: Face) -> None:
        self._face = face
        self._half = _Level(face.half, face.window.shown)
        self._full: _Level | None = None

    def roughly(self, enrolled: Face, turns: list[float]) -> tuple[Array, float]:
        """From the most promising of the turns."""
        starts = [np.array([[math.cos(a), -math.sin(a), 0], [math.sin(a), math.cos(a), 0], [0, 0, 1]]) for a in turns]
        tries = [(self._half.refine(enrolled.half, start, 3), start) for start in starts]
        (warp, _), start = max(tries, key=lambda attempt: attempt[0][1])
        warp, fit = self._half.refine(enrolled.half, warp, 7)
        strayed = np.abs(warp / warp[2, 2] - start).max() > 0.4
        return (start, -1.0) if strayed else (warp, fit)

    def exactly(self, enrolled: Face, warp: Array) -> Array:
        self._full = self._full or _Level(self._face.fine, self._face.window.shown)
        return self._full.refine(enrolled.fine, warp, 4)[0]
