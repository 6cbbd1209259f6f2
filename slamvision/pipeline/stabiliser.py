"""Takes the camera's own movement out of the frames."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.camera_tracker import CameraTracker, GreyView
from slamvision.capture.source import Frame
from slamvision.geometry import IDENTITY, Ellipse, inverse, largest_shift, nearest_affine, project, scaling
from slamvision.vision.layouts import SEGMENTER_CELL
from slamvision.vision.segmenter import segmenter_size

WANDER = 0.04  # of the longer side; after more, the small picture is laid where the camera now points


def carried(outline: Ellipse, warp: Array) -> Ellipse:
    """Under a 3×3 map."""
    return outline.transformed(nearest_affine(warp, outline.rim(4)))


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A frame, with the way to it from the ground: the pixels of the first frame."""

    frame: Frame
    from_ground: Array  # 3×3

    @cached_property
    def to_ground(self) -> Array:
        return inverse(self.from_ground)

    @property
    def roll(self) -> float:
        """Radians by which the camera has turned."""
        warp = self.from_ground
        return math.atan2(warp[1, 0] - warp[0, 1], warp[0, 0] + warp[1, 1])

    def around(self, outline: Ellipse, margin: float) -> tuple[Picture, Ellipse]:
        """A copy of the frame's pixels within so many radii of an outline of it, and the outline in those."""
        box = outline.box(margin, self.frame.size)
        return self.frame.part(box).copy(), outline.shifted(-box[0], -box[1])

    def border(self, field: Array | None) -> Array | None:
        return None if field is None else project(self.from_ground, field)


class Stabiliser:
    """Gives each frame as a small picture that stands still."""

    def __init__(self, first: Frame) -> None:
        self._ground_size, self._luma_size = first.size, (first.luma.shape[1], first.luma.shape[0])
        self.size = segmenter_size(first.size)
        self.cells = (self.size[0] // SEGMENTER_CELL, self.size[1] // SEGMENTER_CELL)
        self._view = GreyView(first, self._luma_size)
        self._camera = CameraTracker(self._view)
        self._pose = IDENTITY  # from the first frame's luma to the latest
        self._to_small = scaling(self._luma_size, self.size)  # from the first frame's luma
        self.is_lost = False  # the background was not recognised, so the camera is taken to have stayed

    @property
    def to_cells(self) -> Array:
        """From the ground."""
        to_luma = scaling(self._ground_size, self._luma_size)
        return np.asarray(scaling(self.size, self.cells) @ self._to_small @ to_luma)

    def follow(self, frame: Frame) -> Keyframe:
        self._view = GreyView(frame, self._luma_size)
        self._camera.follow(self._view)
        self._pose = pose = self._camera.from_first(self._view)
        return Keyframe(
            frame, scaling(self._luma_size, frame.size) @ pose @ scaling(self._ground_size, self._luma_size)
        )

    def picture(self, beyond: Picture | None = None) -> Picture:
        """Of the latest frame. What the camera no longer sees is taken from `beyond`."""
        thumbnail = self._view.frame.thumbnail
        to_luma = scaling((thumbnail.shape[1], thumbnail.shape[0]), self._luma_size)
        warp = self._to_small @ inverse(self._pose) @ to_luma
        if largest_shift(warp @ scaling(self.size, thumbnail.shape[1::-1]), self.size) < 0.01:
            return cv2.resize(thumbnail, self.size)
        if beyond is None:
            return cv2.warpPerspective(thumbnail, warp, self.size, borderMode=cv2.BORDER_REPLICATE)
        return cv2.warpPerspective(thumbnail, warp, self.size, beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    def recentre(self) -> Array | None:
        """If the camera has wandered off: the map from the small pictures so far to those from now on."""
        wanted = scaling(self._luma_size, self.size) @ self._pose
        step: Array = wanted @ inverse(self._to_small)
        if largest_shift(step, self.size) < WANDER * max(self.size):
            return None
        self._to_small = wanted
        return step

    def mind(self, limbs: Array) -> None:
        """A mask of cells, which move by themselves."""
        self._camera.mind(limbs, scaling(self.size, self.cells) @ self._to_small)

    def finds_floor_in(self, frame: Frame) -> bool:
        return self._camera.recognises(GreyView(frame, self._luma_size))

    def settle(self) -> None:
        """The latest frame shows the floor well enough to follow the camera by."""
        self.is_lost = not self._camera.settle(self._view)
