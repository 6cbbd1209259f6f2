"""Tells arms and flying things from the floor by what has changed, so that it works for any hand and any sleeve."""

from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.difference import difference
from slamvision.capture.frame import Frame
from slamvision.capture.view import View
from slamvision.geometry import Ellipse
from slamvision.referee.plane import Plane
from slamvision.vision.finder import resized

GAP = 0.6  # radii; a hand as bright as the floor shows only as edges, which this joins
RIM_SHADOW = 1.35  # radii; a disc changes this much of the picture
HAND_AREA = 1.5  # disc faces within the field; fingertips on the border hide nothing
HELD_AREA = 0.3  # disc faces within the field, of something that a hand beside it holds
GRIP = 1.5  # radii
LARGEST_PILE = 7.0  # disc faces; less, away from the picture's edge, is discs that were not sighted
LIMB_CHANCE = 0.6
LEFT_EDGES = 1.4  # how much stronger its outline was before than now, for something that has left


class _Channel(Frame):
    """One colour of a frame in place of its brightness."""

    def __init__(self, frame: Frame, plane: Array) -> None:
        self.time, self.size, self._frame, self._plane = frame.time, frame.size, frame, plane

    @property
    def luma(self) -> Array:
        return self._plane

    @property
    def picture(self) -> Picture:
        return self._frame.picture


def colour_views(view: View) -> list[View]:
    """The gate's view with its blue and its red: a hand or a disc may be just as bright as the mat."""
    small = cv2.resize(resized(view.frame.picture, view.size[0] / view.frame.size[0]), view.size)
    views = [View(_Channel(view.frame, np.ascontiguousarray(small[..., channel])), view.size) for channel in (0, 2)]
    for other in views:
        other.pose = view.pose
    return [view, *views]


def changes(floor: Sequence[View], views: Sequence[View]) -> Array:
    changed: Array = np.bitwise_or.reduce([difference(*pair) for pair in zip(floor, views, strict=True)])
    return changed


def limbs_in(limbs: Array | None, plane: Plane) -> Array:
    """What the model takes for a limb."""
    if limbs is None:
        return np.zeros_like(plane.field)
    return (cv2.resize(limbs, plane.size) > LIMB_CHANCE).astype(np.uint8) * 255


def arrivals(
    floor: Sequence[View], views: Sequence[View], changed: Array, plane: Plane, things: Sequence[Ellipse], limbs: Array
) -> Array:
    """What has come over the field since the floor's picture, apart from the round things of either picture."""
    strange = plane.closed(plane.without(changed, things, RIM_SHADOW), GAP)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(strange)
    found = np.zeros_like(changed)
    for label in range(1, count):
        faces = stats[label, cv2.CC_STAT_AREA] / plane.face
        if faces < HAND_AREA:
            continue
        blob = (labels == label).astype(np.uint8) * 255
        around = plane.grown(blob, GRIP)
        touched = cv2.bitwise_and(around, changed)  # with whatever it holds
        reaches_in = around[[0, -1]].any() or around[:, [0, -1]].any() or faces > LARGEST_PILE
        intrudes = plane.faces_on_field(blob) > HAND_AREA or plane.faces_on_field(touched * (blob == 0)) > HELD_AREA
        if plane.faces_on_field(blob & limbs) > HAND_AREA / 2 or (
            reaches_in and intrudes and not _has_left(touched, floor, views)
        ):
            found |= blob
    return found


def _has_left(mask: Array, floor: Sequence[View], views: Sequence[View]) -> bool:
    """A change may also be a hand that was in the floor's picture. Its outline is an edge only where it is."""
    outline, warp = _edges(mask), views[0].warp_from(floor[0])
    earlier = [cv2.warpPerspective(view.smooth, warp, view.size, borderMode=cv2.BORDER_REPLICATE) for view in floor]
    before, now = (
        sum(cv2.mean(_edges(grey), outline)[0] for grey in greys) for greys in (earlier, [v.smooth for v in views])
    )
    return before > LEFT_EDGES * now


def _edges(grey: Array) -> Array:
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
