"""From polygons, boxes and run-length masks to the whole ellipses that they show a part of."""

import math

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.dataset.labels import FARTHEST, THINNEST
from slamvision.geometry import Ellipse
from slamvision.store.typed_text import BadValueError

MAX_POINTS = 20_000  # of one annotation
MAX_RUNS = 200_000  # of one mask
MOST_GROWTH = 2.0  # of a fit over the circle around its points; more is a guess from a short arc


def numbers(values: object, most: int = 2 * MAX_POINTS) -> Array:
    if not isinstance(values, list) or len(values) > most:
        raise BadValueError(f"a shape must be a list of {most} numbers at most")
    if not all(isinstance(value, int | float) and abs(value) < FARTHEST for value in values):
        raise BadValueError("a shape holds something that is no coordinate")
    return np.array(values, float)


def polygon_points(values: object) -> Array:
    flat = numbers(values)
    if len(flat) < 6 or len(flat) % 2:
        raise BadValueError("a polygon needs an x and a y for each of three or more points")
    return flat.reshape(-1, 2)


def box_points(left: float, top: float, width: float, height: float) -> Array:
    """Of the ellipse that fills the box."""
    if not (width > 0 and height > 0):
        raise BadValueError("a box needs a width and a height")
    points: Array = (Ellipse(0, 0, 1, 1).rim() + 1) * (width / 2, height / 2) + (left, top)
    return points


def mask_points(counts: object, size: tuple[int, int]) -> tuple[Array, float]:
    """The ends of the runs of a COCO mask, which go down the columns, and its area. No mask is ever drawn."""
    runs, (width, height) = _unpacked(counts) if isinstance(counts, str) else counts, size
    if not isinstance(runs, list) or len(runs) > MAX_RUNS:
        raise BadValueError(f"a mask must be a list of {MAX_RUNS} runs at most")
    if not all(isinstance(run, int) and run >= 0 for run in runs) or sum(runs) != width * height:
        raise BadValueError("the runs of a mask do not add up to the picture")
    edges = np.cumsum(np.array(runs, np.int64))
    stops = edges[1::2]
    starts = edges[0::2][: len(stops)]
    columns, rows = np.divmod(np.concatenate([starts[starts < stops], stops[starts < stops] - 1]), height)
    if not len(rows):
        raise BadValueError("the mask is empty")
    return np.column_stack([columns, rows]) + 0.5, float((stops - starts).sum())


def _unpacked(text: str) -> list[int]:
    """Five bits a letter, with a sixth to go on. From the fourth, a run is told as a change from the last but one."""
    runs: list[int] = []
    value = shift = 0
    for letter in text:
        bits = ord(letter) - ord("0")
        if not 0 <= bits < 64 or shift > 40 or len(runs) > MAX_RUNS:
            raise BadValueError("the mask is damaged or too large")
        value, shift = value | (bits & 31) << shift, shift + 5
        if not bits & 32:
            runs.append(value - ((bits & 16) << (shift - 4)) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs


def fitted(points: Array) -> Ellipse:
    """What hides a disc makes dents and chords, so only the corners of the hull lie on its rim."""
    hull = cv2.convexHull((points - 0.5).astype(np.float32))
    if cv2.contourArea(hull) < 4 * THINNEST:
        raise BadValueError("the shape encloses nothing")
    around = _ellipse(cv2.minAreaRect(hull))
    if len(hull) > 5:
        fit = _ellipse(cv2.fitEllipseDirect(hull))
        if fit.major < MOST_GROWTH * around.major and fit.distance(around) < fit.major:
            return fit
    return around


def _ellipse(box: cv2.typing.RotatedRect) -> Ellipse:
    (x, y), (width, height), degrees = box
    angle = math.radians(degrees + 90 * (height > width))
    return Ellipse(x, y, max(width / 2, height / 2, THINNEST), max(min(width, height) / 2, THINNEST), angle)
