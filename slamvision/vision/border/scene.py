"""A picture, and what the things in it say about the field."""

from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse

DISC_WIDTH = 40.0  # mm
NARROWEST_FIELD = 130.0  # mm: four discs, foreshortened by a tilt of 35°
USUAL_VIEW = 330.0  # mm across the picture's shorter side, assumed when no disc gives the scale
HIDING_REACH = 1.12  # radii: a thing's rim and shadow spoil edges a little beyond its outline
FEWEST_ON_FIELD = 0.5  # share of the things


class Scene:
    def __init__(self, picture: Picture, things: Sequence[Ellipse]) -> None:
        self.picture = picture
        self.height, self.width = picture.shape[:2]
        self.circles = np.array([(thing.x, thing.y, thing.radius) for thing in things], float).reshape(-1, 3)
        self.mm: float = min(self.height, self.width) / USUAL_VIEW  # in pixels
        if len(things):
            self.mm = 2 * float(np.median(self.circles[:, 2])) / DISC_WIDTH
        self.narrowest = NARROWEST_FIELD * self.mm
        self._hidden = np.zeros((self.height, self.width), np.uint8)
        for thing in things:
            cv2.circle(self._hidden, (round(thing.x), round(thing.y)), round(HIDING_REACH * thing.radius), (1,), -1)

    def shows(self, points: Array) -> Array:
        """Which points of the floor are in the picture and under no thing."""
        x, y = points[..., 0], points[..., 1]
        shown: Array = (x >= 1) & (y >= 1) & (x <= self.width - 2) & (y <= self.height - 2)
        shown[shown] = self._hidden[(y[shown] + 0.5).astype(int), (x[shown] + 0.5).astype(int)] == 0
        return shown

    def could_be_field(self, polygon: Array) -> bool:
        outline = polygon.astype(np.float32)
        if not np.isfinite(outline).all() or not cv2.isContourConvex(outline):
            return False
        if min(cv2.minAreaRect(outline)[1]) < self.narrowest:
            return False
        on_field = sum(cv2.pointPolygonTest(outline, (x, y), True) > -radius for x, y, radius in self.circles.tolist())
        return bool(on_field >= FEWEST_ON_FIELD * len(self.circles))
