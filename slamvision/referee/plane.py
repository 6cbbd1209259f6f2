"""Measures masks of the gate's small picture in discs, whatever the resolution."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.view import View
from slamvision.geometry import Ellipse


class Plane:
    """The gate's small picture, with the size of a disc and the field in it."""

    def __init__(self, view: View, radius: float, field: Array | None) -> None:
        self.size, self._scale = view.size, view.size[0] / view.frame.size[0]
        self.radius = radius * self._scale
        self.face = math.pi * self.radius**2
        self.field = np.full(self.size[::-1], 255 * (field is None), np.uint8)
        if field is not None:
            cv2.fillPoly(self.field, [(field * self._scale).round().astype(np.int32)], 255)

    def grown(self, mask: Array, radii: float) -> Array:
        return cv2.dilate(mask, self._square(radii))

    def closed(self, mask: Array, radii: float) -> Array:
        return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, self._square(radii))

    def without(self, mask: Array, outlines: Sequence[Ellipse], radii: float) -> Array:
        left = mask.copy()
        for outline in outlines:
            small = outline.scaled(self._scale)
            cv2.circle(left, (round(small.x), round(small.y)), round(small.radius * radii), 0, -1)
        return left

    def faces_on_field(self, mask: Array) -> float:
        return cv2.countNonZero(cv2.bitwise_and(mask, self.field)) / self.face

    def _square(self, radii: float) -> Array:
        return np.ones((2 * max(1, round(radii * self.radius)) + 1,) * 2, np.uint8)
