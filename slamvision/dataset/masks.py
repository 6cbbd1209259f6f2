"""The part of each thing that shows: its outline, less what lies on it and what the picture cuts off."""

from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.vision.crops import crop_to_picture

RASTER = 200  # pixels across any face, so that a large one takes no longer
MARGIN = 1.02  # radii
TOLERANCE = 0.7  # pixels of the raster by which a polygon may cut corners
SPECK = 12  # pixels of the raster; a smaller patch is left out of a polygon
SUBPIXEL_BITS = 4
FAR = 2**20  # keeps fixed-point coordinates within 32 bits


def fill(canvas: Array, points: Array, value: int) -> Array:
    fixed = (np.clip(points, -FAR, FAR) * 2**SUBPIXEL_BITS).round().astype(np.int32)
    return cv2.fillConvexPoly(canvas, fixed, value, cv2.LINE_8, SUBPIXEL_BITS)


def _showing(outlines: Sequence[Ellipse], index: int, size: tuple[int, int]) -> tuple[Array, Array, Array]:
    """The rectified face, the part of it that shows, and the map from those to the picture."""
    outline = outlines[index]
    to_picture = crop_to_picture(outline, RASTER, MARGIN)
    to_raster = cv2.invertAffineTransform(to_picture)
    whole = fill(np.zeros((RASTER, RASTER), np.uint8), _mapped(outline.rim(96), to_raster), 1)
    x, y = _mapped(np.mgrid[:RASTER, :RASTER][::-1].transpose(1, 2, 0), to_picture).transpose(2, 0, 1) + 0.5
    shown = whole * ((x >= 0) & (y >= 0) & (x <= size[0]) & (y <= size[1]))
    for above in outlines[index + 1 :]:
        if above.distance(outline) < above.radius + outline.radius:
            fill(shown, _mapped(above.rim(96), to_raster), 0)
    return whole, shown, to_picture


def visible_share(outlines: Sequence[Ellipse], index: int, size: tuple[int, int]) -> float:
    whole, shown, _ = _showing(outlines, index, size)
    return float(shown.sum() / max(1, whole.sum()))


def polygon(outlines: Sequence[Ellipse], index: int, size: tuple[int, int]) -> Array:
    """One closed line around all that shows, with the picture's corner at 0, 0. A hidden thing gets its whole rim."""
    _, shown, to_picture = _showing(outlines, index, size)
    contours = cv2.findContours(shown, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)[0]
    parts = [
        cv2.approxPolyDP(each, TOLERANCE, True).reshape(-1, 2) for each in contours if cv2.contourArea(each) > SPECK
    ]
    parts = [part for part in parts if len(part) > 2]
    points = _mapped(_joined(parts), to_picture) if parts else outlines[index].rim()
    clipped: Array = np.clip(points + 0.5, 0, size).round(2)
    return clipped


def _joined(parts: list[Array]) -> Array:
    """YOLO takes one polygon for a thing, so islands and holes hang on it by lines of no width."""
    line = parts[0]
    for part in parts[1:]:
        gaps = np.linalg.norm(line[:, None] - part[None], axis=2)
        at, start = np.unravel_index(gaps.argmin(), gaps.shape)
        line = np.vstack([line[: at + 1], part[start:], part[: start + 1], line[at:]])
    return line


def _mapped(points: Array, affine: Array) -> Array:
    mapped: Array = points @ affine[:, :2].T + affine[:, 2]
    return mapped
