"""A quick comparison of one place in two pictures, with no search for a turn."""

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting
from slamvision.vision.crops import rectify

SIZE = 36  # pixels across the face
SLACK = 2  # pixels each way, for the errors of the camera's map
_INNER = np.hypot(*(np.mgrid[:SIZE, :SIZE] - (SIZE - 1) / 2)) < 0.4 * SIZE  # all rims look alike


def _detail(picture: Picture, outline: Ellipse, turn: float = 0.0) -> Array:
    side = SIZE + 2 * SLACK
    crop = rectify(picture, outline, side, side / SIZE, turn).astype(np.float32)
    detail: Array = cv2.GaussianBlur(crop, (0, 0), 0.7) - cv2.blur(crop, (7, 7))
    return detail


def correlation(picture: Picture, sighting: Sighting, other: Picture, place: Ellipse, roll: float) -> float:
    """Of what shows of the sighting with that place of the other picture, which is turned by `roll`."""
    shown = _INNER
    if sighting.mask is not None:
        shown = shown & (cv2.erode(cv2.resize(sighting.mask, (SIZE, SIZE)), np.ones((3, 3), np.uint8)) > 0.5)
    if not shown.any():
        return 0.0
    face = _detail(picture, sighting.outline)[SLACK:-SLACK, SLACK:-SLACK][shown]
    around = _detail(other, place, roll)
    shifts = range(2 * SLACK + 1)
    laid = np.stack([around[y : y + SIZE, x : x + SIZE][shown].ravel() for y in shifts for x in shifts])
    return float((laid @ face.ravel() / (np.linalg.norm(laid, axis=1) * np.linalg.norm(face) + 1e-3)).max())
