"""The part of the picture in which motion matters."""

from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.warps import project

Polygon: TypeAlias = Sequence[Sequence[float]] | Array

MARGIN = 0.06  # of the picture's longer side; about one disc, so that a disc on the border is watched whole


class Region:
    """A polygon in the first frame's pixels, with a margin."""

    def __init__(self, polygon: Polygon) -> None:
        self.corners = np.array(polygon, np.float64)
        if self.corners.ndim != 2 or self.corners.shape[1] != 2 or len(self.corners) < 3:
            raise ValueError("a region needs three or more points, each an x and a y")
        self._drawn: Array = np.empty((0, 2), np.int32)
        self._mask: Array | None = None

    def mask(self, warp: Array, size: tuple[int, int]) -> Array | None:
        """The region in a picture that `warp` leads to. None once the camera no longer sees it."""
        outline = project(warp, self.corners).round().astype(np.int32)
        if not np.array_equal(outline, self._drawn):
            mask = np.zeros(size[::-1], np.uint8)
            cv2.fillPoly(mask, [outline], 255)
            cv2.polylines(mask, [outline], True, 255, max(round(2 * MARGIN * max(size)), 1))
            self._drawn, self._mask = outline, mask if mask.any() else None
        return self._mask
