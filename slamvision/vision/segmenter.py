"""Tells limbs, round things on the move and changes of the floor from shadows, light and noise."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import SEGMENTER
from slamvision.vision.layouts import SEGMENTER_AREA, SEGMENTER_CELL, SEGMENTER_STRIDE, SEGMENTS
from slamvision.vision.runtime import open_model

_LOG = (77 * np.log1p(np.arange(256) / 10)).round().astype(np.uint8)  # a change of light is then the same everywhere
_OPPONENTS = np.array([[0.3, 0.4, 0.3, 0], [0, -1, 1, 128], [-1, 0.5, 0.5, 128]])  # brightness, and two hues
_NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True, eq=False)
class Segments:
    """The chance, for each cell, of what `layouts.SEGMENTS` describes."""

    limb: Array
    held: Array
    loose: Array
    fast: Array
    moving: Array
    changed: Array

    @cached_property
    def hand(self) -> Array:
        """A limb, with what it holds."""
        mask: Array = self.limb + self.held > 0.5
        return mask


def segmenter_size(size: tuple[int, int]) -> tuple[int, int]:
    """To which a picture of that size is to be scaled."""
    zoom = (SEGMENTER_AREA / (size[0] * size[1])) ** 0.5
    width, height = (max(1, round(side * zoom / SEGMENTER_STRIDE)) * SEGMENTER_STRIDE for side in size)
    return width, height


def to_cells(image: Array) -> Array:
    return cv2.resize(image, None, fx=1 / SEGMENTER_CELL, fy=1 / SEGMENTER_CELL, interpolation=cv2.INTER_AREA)


def _summed(image: Array) -> Array:
    """Its channels, for each cell. `cv2.transform` takes several times as long."""
    first, second, third = cv2.split(to_cells(image))
    return cv2.addWeighted(cv2.addWeighted(first, 0.6, second, 0.6, 0), 1, third, 0.6, 0)


def _edges(image: Array) -> Array:
    return _summed(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _NEIGHBOURS))


def _logged(picture: Picture) -> tuple[Picture, Array]:
    logged = cv2.LUT(picture, _LOG)
    return logged, _edges(logged)


def cues(
    picture: Picture,
    earlier: Picture,
    background: Picture,
    *,
    logged: Callable[[Picture], tuple[Picture, Array]] = _logged,
) -> Array:
    """What so small a network is slow to learn: a shadow keeps the floor's hues and edges, and a thing has its own."""
    now, own_edges = logged(picture)
    found = [*cv2.split(cv2.transform(to_cells(now), _OPPONENTS)), own_edges]
    for other, edges in (logged(earlier), logged(background)):
        change = cv2.addWeighted(now, 1, other, -1, 128)
        lighter, *hues = cv2.split(cv2.transform(to_cells(change), _OPPONENTS))
        redder, yellower = (cv2.convertScaleAbs(hue, alpha=2, beta=-256) for hue in hues)
        size = _summed(cv2.absdiff(now, other))
        found += [lighter, cv2.add(redder, yellower), size, _edges(change), edges, cv2.subtract(own_edges, edges)]
    return np.array(found)


class Segmenter:
    def __init__(self) -> None:
        self._session = open_model(SEGMENTER, threads=1)  # waking a second thread takes longer than it saves
        self._recent = deque[tuple[Picture, tuple[Picture, Array]]](maxlen=8)

    def segment(self, picture: Picture, earlier: Picture, background: Picture) -> Segments:
        given = cues(picture, earlier, background, logged=self._logged)
        _, height, width = given.shape
        blocks = self._session.run(None, {"cues": given[None]})[0].reshape(-1, 2, 2, height // 2, width // 2)
        chances = np.empty((len(SEGMENTS), height, width), np.float32)
        for row, column in product(range(2), repeat=2):
            chances[:, row::2, column::2] = blocks[:, row, column]
        return Segments(**dict(zip(SEGMENTS, chances, strict=True)))

    def _logged(self, picture: Picture) -> tuple[Picture, Array]:
        """A frame comes again as the earlier one, and the background many times."""
        if (known := next((logged for old, logged in self._recent if old is picture), None)) is None:
            self._recent.append((picture, known := _logged(picture)))
        return known
