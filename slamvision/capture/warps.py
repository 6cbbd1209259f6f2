"""3×3 maps between the pixels of two pictures."""

import cv2
import numpy as np

from slamvision.arrays import Array

IDENTITY: Array = np.eye(3)  # shared, so that a fixed camera is recognised with no arithmetic
IDENTITY.flags.writeable = False


def project(warp: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points[None], warp).reshape(-1, 2)


def scaling(source: tuple[int, int], target: tuple[int, int]) -> Array:
    """Between two sizes of one picture, with whole numbers at the centres of pixels."""
    x, y = target[0] / source[0], target[1] / source[1]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def largest_shift(warp: Array, size: tuple[int, int]) -> float:
    """How far the map carries any corner of a picture, in pixels."""
    if warp is IDENTITY:
        return 0.0
    corners = np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float64)
    return float(np.hypot(*(project(warp, corners) - corners).T).max())


def nearest_affine(warp: Array, points: Array) -> Array:
    """The 2×3 map that agrees best with `warp` at these points."""
    if not warp[2, :2].any():
        return np.asarray(warp[:2] / warp[2, 2])
    rows = np.column_stack([points, np.ones(len(points))])
    return np.ascontiguousarray(np.linalg.lstsq(rows, project(warp, points))[0].T)
