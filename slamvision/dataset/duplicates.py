"""Tells a picture that adds nothing from one in which a single disc has moved or turned over."""

from contextlib import suppress

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.dataset.folder import Dataset
from slamvision.errors import InputError

GLIMPSE = 16  # pixels each way; all that is kept in memory of each picture
CANDIDATES = 3  # the nearest glimpses, whose pictures are then compared
GLIMPSE_GAP = 0.3  # mean difference, in units of the pictures' contrast, past which they are not worth comparing
COMPARED_SIDE = 384  # pixels; the smallest usable disc is still 8 across
PATCH = 5  # pixels of that; a difference must fill so much to count
CHANGE = 14.0  # grey levels over a patch; noise, compression and refocusing stay below, and another face is above
SHARED_VIEW = 0.9  # share of a picture; with less in common, the camera has moved
LIGHT_PATCH = 61  # pixels; a difference as wide as this is one of light
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)


class Duplicates:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._glimpses: dict[str, Array] = {}
        self._unread = dataset.ids()

    def has(self, picture: Picture) -> bool:
        while self._unread:
            with suppress(InputError):
                self.remember(picture_id := self._unread.pop(), self._stored(picture_id, cv2.IMREAD_REDUCED_COLOR_4))
        small = _shrunk(picture)
        glimpse = _glimpse(small)
        gaps = sorted((cv2.norm(glimpse, other, cv2.NORM_L1), name) for name, other in self._glimpses.items())
        for gap, picture_id in gaps[:CANDIDATES]:
            with suppress(InputError):
                near = gap / glimpse.size < GLIMPSE_GAP
                if near and are_alike(small, _shrunk(self._stored(picture_id, cv2.IMREAD_COLOR))):
                    return True
        return False

    def remember(self, picture_id: str, picture: Picture) -> None:
        self._glimpses[picture_id] = _glimpse(picture)

    def _stored(self, picture_id: str, flags: int) -> Picture:
        path = self._dataset.picture_file(picture_id)
        with suppress(OSError, cv2.error):
            if (picture := cv2.imdecode(np.fromfile(path, np.uint8), flags)) is not None:
                return picture
        raise InputError(path, "the picture is damaged")


def are_alike(one: Picture, other: Picture) -> bool:
    """Whether they differ only by light, noise and a slight shake."""
    if np.abs(np.subtract(one.shape, other.shape)).max() > 1:
        return False
    first, second = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), 1.0) for each in (one, other))
    warp: Array = np.eye(2, 3, dtype=np.float32)
    with suppress(cv2.error):  # with nothing to hold on to, they are compared as they lie
        warp = cv2.findTransformECC(first.mean(axis=2), second.mean(axis=2), warp, cv2.MOTION_AFFINE, _ALIGNING)[1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = first.shape[1::-1]
    moved = cv2.warpAffine(second, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    shared = cv2.warpAffine(np.ones(second.shape[:2], np.float32), warp, size, flags=flags) > 0.99
    light = (cv2.blur(first, (LIGHT_PATCH,) * 2) + 1) / (cv2.blur(moved, (LIGHT_PATCH,) * 2) + 1)
    change = cv2.blur(np.abs(first - moved * light).max(axis=2) * shared, (PATCH, PATCH)).max()
    return bool(shared.mean() > SHARED_VIEW and change < CHANGE)


def _shrunk(picture: Picture) -> Picture:
    size = [max(1, round(side * COMPARED_SIDE / max(picture.shape[:2]))) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _glimpse(picture: Picture) -> Array:
    grey = cv2.resize(picture, (GLIMPSE, GLIMPSE), interpolation=cv2.INTER_AREA).mean(axis=2, dtype=np.float32)
    glimpse: Array = (grey - grey.mean()) / (grey.std() + 4)  # keeps noise on a bare floor small
    return glimpse
