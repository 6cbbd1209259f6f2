"""Watches the motion between two rests for what marks a throw: things that move with no hand on them."""

from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.difference import difference
from slamvision.capture.view import View
from slamvision.judge.following.still import NO_MOTION, Motion
from slamvision.referee.foreground import GAP, Plane

ARM_AREA = 2.5  # disc faces, for something that reaches in from the picture's edge
LOOSE_AREA = (0.25, 7.0)  # disc faces: from a disc on its rim to a handful in the air
GONE = 0.3  # share of a loose thing's place that is floor again in the next frame
NEAR_FIELD = 3.0  # radii
LONGEST_STEP = 0.25  # seconds between frames; in a longer gap a hand may have come and gone


class FlightWatch:
    def __init__(self, slowdown: float) -> None:
        self._slowdown = slowdown
        self.motion = NO_MOTION
        self._loose: list[Array] = []  # the pixels of each loose thing in the last frame
        self._time: float | None = None

    def watch(self, floor: View, view: View, plane: Plane) -> None:
        step = 0.0 if self._time is None else (view.frame.time - self._time) / self._slowdown
        changed = difference(floor, view)
        covered = cv2.dilate(changed, np.ones((3, 3), np.uint8))
        flew = step < LONGEST_STEP and any((covered.take(pixels) == 0).mean() > GONE for pixels in self._loose)
        arm, self._loose = _sort(changed, plane)
        self._time, motion = view.frame.time, self.motion
        self.motion = replace(
            motion,
            seconds=motion.seconds + step,
            arm=motion.arm or arm or step >= LONGEST_STEP,
            flights=motion.flights + flew,
            flight_seconds=motion.flight_seconds + step * flew,
            handled_seconds=motion.handled_seconds + step * (arm and motion.thrown and not flew),
        )

    def take(self) -> Motion:
        """All that was seen since the last call."""
        motion, self.motion, self._loose, self._time = self.motion, NO_MOTION, [], None
        return motion


def _sort(changed: Array, plane: Plane) -> tuple[bool, list[Array]]:
    """Whether an arm is over the field, and the pixels of each thing that is clear of all arms."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(plane.grown(changed, GAP))
    pixels = np.flatnonzero(changed)
    owners = labels.take(pixels)
    near_field = plane.grown(plane.field, NEAR_FIELD)
    arm, loose = False, []
    for label in range(1, count):
        own = pixels[owners == label]
        left, top, width, height, _ = stats[label]
        faces = len(own) / plane.face
        if left == 0 or top == 0 or left + width == plane.size[0] or top + height == plane.size[1]:
            arm = arm or (faces > ARM_AREA and bool(plane.field.take(own).any()))
        elif LOOSE_AREA[0] < faces < LOOSE_AREA[1] and near_field.take(own).any():
            loose.append(own)
    return arm, loose
