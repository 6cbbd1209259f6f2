"""The pixels of one disc, kept with its call so that the picture need not be."""

import math

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting
from slamvision.vision.crops import crop_to_picture, rectify
from slamvision.vision.reading.qr import MARGIN, read_code


def cut_out(picture: Picture, outline: Ellipse, margin: float) -> tuple[Picture, Ellipse]:
    """A copy of the outline's box, and the outline in that."""
    left, top, right, bottom = outline.box(margin, (picture.shape[1], picture.shape[0]))
    return picture[top:bottom, left:right].copy(), outline.shifted(-left, -top)


class DiscCutout:
    def __init__(self, picture: Picture, outline: Ellipse, sighting: Sighting | None) -> None:
        self._size, self._outline = (picture.shape[1], picture.shape[0]), outline
        self._pixels, self._own = cut_out(picture, outline, MARGIN)
        self._shown = sighting.mask if sighting else None
        self._payload = sighting.reading.qr if sighting and sighting.reading else None

    def mask(self) -> Array:
        side = 2 * math.ceil(self._outline.radius)
        face = np.hypot(*(np.mgrid[:side, :side] - (side - 1) / 2)) < side / 2
        if self._shown is not None:
            face &= cv2.resize(self._shown, (side, side)) > 0.5
        warp = crop_to_picture(self._outline, side)
        return cv2.warpAffine(face.view(np.uint8), warp, self._size, flags=cv2.INTER_NEAREST).view(bool)

    def crop(self, size: int) -> Picture:
        return rectify(self._pixels, self._own, size)

    def qr(self) -> str | None:
        """A face that was recognised has not been read."""
        return self._payload or read_code(self._pixels, self._own, self._shown)
