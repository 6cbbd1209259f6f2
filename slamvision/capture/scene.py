"""The pixel side of the motion gate: whether anything moves, and where the camera points."""

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.camera_tracker import CameraTracker
from slamvision.capture.difference import difference
from slamvision.capture.events import Rest, Stage
from slamvision.capture.frame import Frame
from slamvision.capture.region import Region
from slamvision.capture.view import View
from slamvision.capture.warps import largest_shift, nearest_affine, scaling

JOLT = 0.01  # of the longer side, between two looks; a hand that holds the camera shakes less
WANDER = 0.03  # of the longer side, within one rest; after more, the caller needs a fresh map
NUDGE = 0.003  # the same for a camera that has come to stand again
FIT_GRID = np.mgrid[0.2:0.8:3j, 0.2:0.8:3j].reshape(2, -1).T  # without a region, maps fit the picture's middle


class Scene:
    def __init__(self, first: Frame, region: Region | None) -> None:
        self.region = region
        self._first_size = first.size
        self._size = (first.luma.shape[1], first.luma.shape[0])
        self._shrinking = scaling(first.size, self._size)
        # Frames are compared with the first still one, not with their neighbour, so that creeping adds up.
        self._anchor = self.latest = View(first, self._size)
        self._tracker = CameraTracker(self.latest)
        self._camera_lost = False

    def moves(self, frame: Frame) -> bool:
        """Take in the next frame, and say whether it ends the stillness."""
        before, view = self.latest, View(frame, self._size)
        self.latest = view
        self._tracker.follow(view)
        mask = difference(self._anchor, view)
        watched = self._watched(view)
        moves = (
            cv2.countNonZero(mask if watched is None else cv2.bitwise_and(mask, watched)) > 0
            or frame.size != before.frame.size
            or self._is_bumped(before, view)
        )
        if moves:
            self._anchor = view
        return moves

    def sharpness(self, view: View) -> float:
        return view.sharpness(self._watched(view))

    def report(self, view: View, time: float, duration: float, stage: Stage) -> Rest:
        """Describe a rest by its best view."""
        if stage in (Stage.SETTLED, Stage.CUT_SHORT):
            self._camera_lost = not self._tracker.settle(view)
        points = FIT_GRID * self._first_size if self.region is None else self.region.corners
        from_first = nearest_affine(self._full_size_warp(view), points)
        return Rest(time, duration, stage, view.frame, from_first, self._camera_lost)

    def _is_bumped(self, before: View, view: View) -> bool:
        step = largest_shift(view.warp_from(before), self._size) / max(self._size)
        way = largest_shift(view.warp_from(self._anchor), self._size) / max(self._size)
        stands_again = view.pose is before.pose
        return bool(step > JOLT or way > (NUDGE if stands_again else WANDER))

    def _full_size_warp(self, view: View) -> Array:
        return np.asarray(scaling(self._size, view.frame.size) @ self._tracker.from_first(view) @ self._shrinking)

    def _watched(self, view: View) -> Array | None:
        if self.region is None or self._camera_lost:
            return None
        return self.region.mask(self._tracker.from_first(view) @ self._shrinking, self._size)
