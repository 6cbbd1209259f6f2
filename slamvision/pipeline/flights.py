"""Reads the marks of a throw from the segmenter's masks: a thing in a hand, and things that move with none on them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slamvision.arrays import Array, Picture, quantile
from slamvision.geometry import project
from slamvision.tracking.observation import Flight, Point
from slamvision.vision.layouts import SEGMENTER_CELL
from slamvision.vision.segmenter import Segments

LOOSE = 0.4  # the segmenter's chance; a blurred thing is half floor
LEAST_THING = 0.2  # disc faces: one that is seen nearly edge on
WHOLE_THING = 0.6  # disc faces; a smaller patch counts for less
LARGEST_THING = 2.5  # disc faces: a Slammer that has bounced high
LEAST_HELD = 0.4  # disc faces
CLEAR_OF_HAND = (0.5, 1.1)  # radii: from a thing that fingertips may pinch to one that they cannot
CUT_OFF = (
    0.4  # of its chance is left to a patch of another size that the picture's edge cuts: it may be the end of a limb
)
NEAR_EDGE = 4.0  # radii from the picture's edge; a fast disc covers this between two frames
LONGEST_STEP = 0.25  # seconds between frames; in a longer gap a hand may have come and gone
CONTRAST = (6, 16)  # grey levels by which its place must change: from a mask that flickers to a thing that left
SLIDING = 0.4  # of a flight: a thing that moves too slowly to leave its place, as discs do after a hit
STIRRED = 0.6  # share of its worth that the view of a held thing loses to blur, if it moves


@dataclass(frozen=True, eq=False)
class _Blob:
    time: float
    cells: Array  # flat indices
    place: Point
    chance: float
    fast: float
    moving: float
    leaving: bool


class FlightFinder:
    """A loose thing was in flight if the next frame shows the floor in its place."""

    def __init__(self) -> None:
        self._blobs: list[_Blob] = []
        self._picture: Picture = np.zeros(0)

    @property
    def is_waiting(self) -> bool:
        return bool(self._blobs)

    def forget(self, examined: Array) -> None:
        """What has become background will vanish from the masks without moving."""
        self._blobs = [blob for blob in self._blobs if not examined.take(blob.cells).any()]

    def flights(
        self, picture: Picture, segments: Segments, time: float, radius: float, to_ground: Array
    ) -> tuple[Flight, ...]:
        """Those of the frame before this one. `radius` is in cells."""
        flights, earlier, self._picture = [], self._picture, picture
        for blob in self._blobs:
            hand = segments.hand.take(blob.cells)
            hidden, vacated = float(hand.mean()), float(((segments.loose.take(blob.cells) < LOOSE) & ~hand).mean())
            flew = min(1.0, max(2 * vacated - 0.4, 0.0) + hidden * blob.fast / 2) * (0.6 + 0.4 * blob.fast)
            flew = max(flew, SLIDING * blob.moving)
            rows, columns = (SEGMENTER_CELL * each for each in np.divmod(blob.cells, segments.loose.shape[1]))
            change = cv2.absdiff(picture[rows, columns], earlier[rows, columns]).max(axis=1).mean()
            flew *= float(np.interp(change, CONTRAST, (0, 1)))
            if time - blob.time < LONGEST_STEP and flew > 0.1:
                flights.append(Flight(blob.time, blob.place, blob.chance * flew, blob.leaving))
        self._blobs = _loose_blobs(segments, time, radius, to_ground)
        return tuple(flights)


def _loose_blobs(segments: Segments, time: float, radius: float, to_ground: Array) -> list[_Blob]:
    loose, face = segments.loose > LOOSE, math.pi * radius**2
    if np.count_nonzero(loose) < LEAST_THING * face:
        return []
    count, labels, stats, centres = cv2.connectedComponentsWithStats(loose.view(np.uint8))
    clearance = cv2.distanceTransform((~segments.hand).view(np.uint8), cv2.DIST_L2, 3)
    height, width = loose.shape
    blobs = []
    for label in range(1, count):
        if (faces := stats[label, cv2.CC_STAT_AREA] / face) < LEAST_THING:
            continue
        cells, (x, y) = np.flatnonzero(labels == label), centres[label]
        free = float(np.interp(quantile(clearance.take(cells), 0.1) / radius, CLEAR_OF_HAND, (0.25, 1)))
        left, top, across, down, _ = stats[label]
        is_cut = left == 0 or top == 0 or left + across == width or top + down == height
        if is_cut and not WHOLE_THING < faces < LARGEST_THING:
            free *= CUT_OFF
        chance = quantile(segments.loose.take(cells), 0.75) * free * min(1.0, faces / WHOLE_THING)
        leaving = min(x, y, width - x, height - y) < NEAR_EDGE * radius
        place = _on_ground(centres[label], to_ground)
        fast, moving = (float(each.take(cells).mean()) for each in (segments.fast, segments.moving))
        blobs.append(_Blob(time, cells, place, chance, fast, moving, bool(leaving)))
    return blobs


def aim_in(segments: Segments, radius: float, to_ground: Array) -> Point | None:
    held = segments.held > 0.6
    if np.count_nonzero(held) < LEAST_HELD * math.pi * radius**2 or segments.limb.max() < 0.5:
        return None
    return _on_ground(np.median(np.argwhere(held), axis=0)[::-1], to_ground)


def grip_in(segments: Segments, lying: Array, radius: float, to_ground: Array) -> tuple[Point, float]:
    """Where a hand likeliest holds a round thing still, and how plainly, from 0 to 1. Far less than an aim will do."""
    side = 2 * round(0.7 * radius) + 1
    marks = cv2.blur((segments.held + segments.loose / 2) * (1 - STIRRED * segments.moving) * ~lying, (side, side))
    _, plainness, _, place = cv2.minMaxLoc(marks)
    return _on_ground(np.array(place, float), to_ground), plainness


def _on_ground(point: Array, to_ground: Array) -> Point:
    x, y = project(to_ground, point[None])[0].tolist()
    return x, y
