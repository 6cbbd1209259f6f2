"""Tells arms and flying things from the floor by what has changed, so that it works for any hand and any sleeve."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.view import View
from slamvision.geometry import Ellipse

GAP = 0.6  # radii; a hand as bright as the floor shows only as edges, which this joins
RIM_SHADOW = 1.35  # radii; a disc changes this much of the picture
HAND_AREA = 1.5  # disc faces within the field; fingertips on the border hide nothing
LIMB_CHANCE = 0.6
LEFT_EDGES = 1.4  # how much stronger its outline was before than now, for something that has left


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


def limbs_in(limbs: Array | None, plane: Plane) -> Array:
    """What the model takes for a limb."""
    if limbs is None:
        return np.zeros_like(plane.field)
    return (cv2.resize(limbs, plane.size) > LIMB_CHANCE).astype(np.uint8) * 255


def arrivals(floor: View, view: View, changed: Array, plane: Plane, things: Sequence[Ellipse], limbs: Array) -> Array:
    """What has come over the field since the floor's picture, apart from the round things of either picture."""
    strange = plane.closed(plane.without(changed, things, RIM_SHADOW), GAP)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(strange)
    found = np.zeros_like(changed)
    for label in range(1, count):
        if stats[label, cv2.CC_STAT_AREA] < HAND_AREA * plane.face:
            continue
        blob = (labels == label).astype(np.uint8) * 255
        if plane.faces_on_field(blob & limbs) > HAND_AREA / 2 or (
            plane.faces_on_field(blob) > HAND_AREA and _reaches_in(blob, plane) and not _has_left(blob, floor, view)
        ):
            found |= blob
    return found


def _reaches_in(blob: Array, plane: Plane) -> bool:
    """An arm comes from beyond the field; discs that were not sighted lie within it."""
    inner = cv2.erode(plane.field, np.ones((9, 9), np.uint8), borderValue=(0,))
    return bool((plane.grown(blob, 1.0) & (inner == 0)).any())


def _has_left(blob: Array, floor: View, view: View) -> bool:
    """A change may also be a hand that was in the floor's picture. Its outline is an edge only where it is."""
    outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    earlier = cv2.warpPerspective(floor.smooth, view.warp_from(floor), view.size, borderMode=cv2.BORDER_REPLICATE)
    before, now = (
        cv2.mean(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), outline)[0]
        for grey in (earlier, view.smooth)
    )
    return before > LEFT_EDGES * now
