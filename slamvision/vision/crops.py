"""The one way to cut a face out of a picture, for training and for play."""

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse


def crop_to_picture(outline: Ellipse, size: int, margin: float = 1.0, turn: float = 0.0) -> Array:
    """The affine map from a crop's pixels to the picture's. The crop spans `margin` radii each way."""
    cos, sin = np.cos(turn), np.sin(turn)
    linear = outline.shape @ np.array([[cos, -sin], [sin, cos]]) * (2 * margin / size)
    return np.column_stack([linear, (outline.x, outline.y) - linear.sum(axis=1) * (size - 1) / 2])


def rectify(picture: Picture, outline: Ellipse, size: int, margin: float = 1.0, turn: float = 0.0) -> Picture:
    """The face as if seen from straight above. What the picture cuts off the face is black."""
    # Warping does not average, so a large face is cut out large and then shrunk.
    oversample = max(1, round(2 * margin * outline.major / size + 0.25))
    side = size * oversample
    flags = (cv2.INTER_CUBIC if side > 2.5 * margin * outline.major else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
    height, width = picture.shape[:2]
    whole = min(outline.x, outline.y, width - outline.x, height - outline.y) > 0.95 * outline.major
    border = cv2.BORDER_REPLICATE if whole else cv2.BORDER_CONSTANT  # a black frame would make a close-up look odd
    warp = crop_to_picture(outline, side, margin, turn)
    crop = cv2.warpAffine(picture, warp, (side, side), flags=flags, borderMode=border)
    return crop if oversample == 1 else cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)
