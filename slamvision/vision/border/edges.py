"""The long, smooth edges of a shrunken picture, from which borders are guessed."""

import math

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.vision.border.scene import Scene

SHORTER_SIDE = (360, 600)  # pixels while rules are wiped out: within these bounds, one to the millimetre
FAINT, CLEAR = 8, 16  # Sobel units, about three to a grey level: where an edge may go on, and where it may start
LEAST_COHERENCE = 0.5  # of the gradients around a point, 0 to 1: those of a carpet point every way
RULE = np.ones((5, 5), np.uint8)  # wider than the lines of a grid, narrower than a tape
DIRECTIONS = 16  # bits in the map of directions


class Edges:
    """Coordinates are those of the shrunken picture. Directions are of normals, in radians from 0 to π."""

    def __init__(self, scene: Scene) -> None:
        shorter = min(scene.height, scene.width)
        times = max(1, round(min(max(scene.mm, shorter / SHORTER_SIDE[1]), shorter / SHORTER_SIDE[0])))
        small = _shrunk(without_rules(_shrunk(scene.picture, times), RULE), 2)
        self.scene, self.shrink = scene, 2 * times
        self.height, self.width = small.shape[:2]
        self.narrowest = scene.narrowest / self.shrink
        small = cv2.GaussianBlur(cv2.medianBlur(small, 5), (3, 3), 0)  # the median wipes out text and specks
        across, down = cv2.Sobel(small, cv2.CV_16S, 1, 0), cv2.Sobel(small, cv2.CV_16S, 0, 1)
        y, x = np.divmod(np.flatnonzero(cv2.Canny(across, down, FAINT, CLEAR, L2gradient=True) > 0), self.width)
        xx, xy, yy = (_local_product(a, b)[y, x] for a, b in ((across, across), (across, down), (down, down)))
        points = np.column_stack([x, y])
        kept = (np.hypot(xx - yy, 2 * xy) > LEAST_COHERENCE * (xx + yy)) & scene.shows(self.enlarged(points))
        self.points: Array = points[kept]
        self.directions: Array = (np.arctan2(2 * xy, xx - yy)[kept] / 2) % math.pi
        self.strengths: Array = np.sqrt(xx + yy)[kept]
        bits = _direction_bit(self.directions - math.pi / DIRECTIONS / 2)
        self.map = np.zeros((self.height, self.width), np.uint16)
        self.map[y[kept], x[kept]] = bits | _direction_bit(self.directions + math.pi / DIRECTIONS / 2)
        padded = np.pad(self.map, 1)
        rows = padded[:-2] | padded[1:-1] | padded[2:]
        self._nearby = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]

    def enlarged(self, points: Array) -> Array:
        return (points + 0.5) * self.shrink - 0.5

    def along(self, points: Array, directions: Array) -> tuple[Array, Array]:
        """Which points have an edge of the given direction within a pixel, and which can be seen at all."""
        x = np.rint(points[..., 0]).clip(0, self.width - 1).astype(int)
        y = np.rint(points[..., 1]).clip(0, self.height - 1).astype(int)
        shown = self.scene.shows(self.enlarged(points))
        return shown & (self._nearby[y, x] & _direction_bit(directions) > 0), shown


def without_rules(picture: Picture, window: Array) -> Picture:
    """Wipes out light and dark lines that are narrower than the window, and leaves steps where they are."""
    return cv2.morphologyEx(cv2.morphologyEx(picture, cv2.MORPH_OPEN, window), cv2.MORPH_CLOSE, window)


def _shrunk(picture: Picture, times: int) -> Picture:
    height, width = picture.shape[0] // times, picture.shape[1] // times
    return cv2.resize(picture[: height * times, : width * times], (width, height), interpolation=cv2.INTER_AREA)


def _local_product(first: Array, second: Array) -> Array:
    return cv2.blur(cv2.cvtColor(cv2.multiply(first, second, dtype=cv2.CV_32F), cv2.COLOR_BGR2GRAY), (5, 5))


def _direction_bit(directions: Array) -> Array:
    bits: Array = 1 << (np.floor(directions * DIRECTIONS / math.pi).astype(int) % DIRECTIONS)
    return bits
