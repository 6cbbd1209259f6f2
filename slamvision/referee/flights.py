"""Watches the motion between two rests for what marks a throw: things that move with no hand on them."""

from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.difference import RIM, difference
from slamvision.capture.view import View
from slamvision.capture.warps import largest_shift
from slamvision.judge.following.motion import MOST_OUTBOUND, NO_MOTION, Motion, Point
from slamvision.referee.foreground import GAP
from slamvision.referee.plane import Plane

ARM_AREA = 2.5  # disc faces, for something that reaches in from the picture's edge
LOOSE_AREA = (0.4, 14.0)  # disc faces: from one that leans to a handful in the air with their shadows
ARM_REACH = 2.5  # radii; scraps of an arm's shadow lie this near it
VACATED = 0.2  # disc faces of a loose thing's place that are floor again in the next frame
CONTRAST = 10  # grey levels by which they change; less is a mask that flickers
NEAR_FIELD = 3.0  # radii
NEAR_EDGE = 3.0  # radii from the picture's edge; a fast disc covers this between two frames
LONGEST_STEP = 0.25  # seconds between frames; in a longer gap a hand may have come and gone
LONGEST_FIRST_STEP = 1.0  # the same out of a rest, where reading always leaves a gap and no hand is near yet


class FlightWatch:
    def __init__(self, slowdown: float) -> None:
        self._slowdown = slowdown
        self.motion = NO_MOTION
        self._last: tuple[View, Array] | None = None  # with the mask of its loose things

    def watch(self, floor: View, view: View, plane: Plane, gap: float) -> None:
        """`gap` is the source's seconds since its previous frame."""
        changed = difference(floor, view)
        arm, loose = _sort(changed, plane, RIM + 1 + largest_shift(view.warp_from(floor), view.size))
        step, flew, outbound = gap / self._slowdown, False, self.motion.outbound
        if self._last:
            last, was_loose = self._last
            step = (view.frame.time - last.frame.time) / self._slowdown
            vacated = (was_loose > 0) & (cv2.dilate(changed, np.ones((3, 3), np.uint8)) == 0)
            vacated &= cv2.absdiff(last.smooth, view.smooth) > CONTRAST
            flew = step < LONGEST_STEP and int(vacated.sum()) > VACATED * plane.face
            if flew and self.motion.flights:  # the first may be the Slammer on its way in
                outbound = (*outbound, *_outbound(vacated, view, plane))[-MOST_OUTBOUND:]
        elif step < LONGEST_FIRST_STEP:
            step = 0.0
        self._last, motion, skipped = (view, loose), self.motion, step >= LONGEST_STEP
        self.motion = replace(
            motion,
            seconds=motion.seconds + step,
            arm=motion.arm or arm or skipped,
            flights=motion.flights + flew,
            free_flights=motion.free_flights + (flew and not arm),
            flight_seconds=motion.flight_seconds + step * flew,
            handled_seconds=motion.handled_seconds + step * ((arm or skipped) and motion.thrown and not flew),
            outbound=outbound,
            longest_gap=max(motion.longest_gap, step),
        )

    def take(self) -> Motion:
        """All that was seen since the last call."""
        motion, self.motion, self._last = self.motion, NO_MOTION, None
        return motion


def _outbound(vacated: Array, view: View, plane: Plane) -> list[Point]:
    """Of the places that things have just left, those beyond the field or near the edge, in the frame's pixels."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(vacated.astype(np.uint8))
    scale, (width, height) = view.frame.size[0] / plane.size[0], plane.size
    return [
        (x * scale, y * scale)
        for x, y in centres[1:][stats[1:, cv2.CC_STAT_AREA] > VACATED * plane.face].tolist()
        if not plane.field[round(y), round(x)] or min(x, y, width - x, height - y) < NEAR_EDGE * plane.radius
    ]


def _sort(changed: Array, plane: Plane, unseen: float) -> tuple[bool, Array]:
    """Whether an arm is over the field, and the mask of the things that are clear of all arms.

    No change shows within `unseen` pixels of the edge, where a camera that shakes has no floor to compare with.
    """
    count, labels = cv2.connectedComponents(plane.grown(changed, GAP))
    pixels = np.flatnonzero(changed)
    owners: Array = labels.take(pixels)
    rows, columns = np.divmod(pixels, plane.size[0])
    inset = np.minimum(np.minimum(rows, plane.size[1] - 1 - rows), np.minimum(columns, plane.size[0] - 1 - columns))
    faces = np.bincount(owners, minlength=count) / plane.face
    from_outside = np.bincount(owners[inset <= unseen], minlength=count) > 0
    is_arm = (from_outside & (faces > ARM_AREA)) | (faces > LOOSE_AREA[1])
    arms, loose = np.zeros_like(changed), np.zeros_like(changed)
    arms.put(pixels[is_arm[owners]], 255)
    near_arm = np.bincount(owners[plane.grown(arms, ARM_REACH).take(pixels) > 0], minlength=count) > 0
    loose.put(pixels[(~from_outside & ~near_arm & (faces > LOOSE_AREA[0]))[owners]], 255)
    return bool((arms & plane.field).any()), loose & plane.grown(plane.field, NEAR_FIELD)
