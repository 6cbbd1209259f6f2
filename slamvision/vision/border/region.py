"""Where the field model sees a mat, or the floor within a tape, and which oval or four-sided figure that is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import FIELD
from slamvision.geometry import Ellipse, depth_in, project, scaling
from slamvision.vision.layouts import FIELD_SIZE
from slamvision.vision.runtime import open_model

BRIGHT = 220  # the grey level that a picture's lightest part is raised to
MOST_GAIN = 5.0
TRACED_SIZE = 2 * FIELD_SIZE[0], 2 * FIELD_SIZE[1]  # pixels in which the region's rim is followed
LEAST_AREA = 0.04  # of the picture
FEWEST_POINTS = 30  # of the rim, clear of the picture's frame, that a side or an oval may rest on
ROUND_CORNERS = 32
FLATTEST = 0.4  # minor axis over major: a circle at a tilt of 56°, off the lens's axis
SURE = 2.2  # nats
BLUR = np.ones((5, 5), np.uint8)  # of the model's edges, across which it cannot be sure
FITTING = 0.75  # share of the rim that a figure is fitted to, and judged by


@dataclass(frozen=True, eq=False)
class Region:
    figure: Array | Ellipse | None  # four corners or an oval, which may run out of the picture
    hull: Array
    misfit: float  # of the figure, over the root of the area
    doubt: float  # the area that the model is unsure of, over the region's


def squeezed(picture: Picture) -> Picture:
    """As the model takes it."""
    small = cv2.resize(picture, FIELD_SIZE, interpolation=cv2.INTER_AREA)
    lightest = float(np.percentile(small[::4, ::4], 98))
    return cv2.convertScaleAbs(small, alpha=min(MOST_GAIN, max(1, BRIGHT / max(lightest, 1))))


@cache
def _model() -> Any:
    return open_model(FIELD, threads=1)


def _logits(small: Picture) -> Array:
    """The mean of three looks, each turned another way and in other colours, as a hue alone may not catch its eye."""
    looks = []
    for shift, flips in enumerate([(), (0,), (1,)]):
        given = np.flip(np.roll(small, shift, axis=2), flips).transpose(2, 0, 1)[None].astype(np.float32)
        looks.append(np.flip(_model().run(None, {"pictures": given})[0][0, 0], flips))
    return np.asarray(np.mean(looks, axis=0))


def field_regions(picture: Picture) -> Iterator[Region]:
    """What is likely field, and then what surely is. Neither, where the floor shows no field, or nothing else."""
    height, width = picture.shape[:2]
    is_upright = height > width  # the model knows wide pictures only
    step = max(1, min(height, width) // TRACED_SIZE[0])
    small = squeezed(picture[::step, ::step].swapaxes(0, 1) if is_upright else picture[::step, ::step])
    logits = cv2.resize(_logits(small), TRACED_SIZE)
    logits = logits.T.copy() if is_upright else logits
    likely = logits > 0
    for mask in (likely, likely & (cv2.dilate(logits, BLUR) > SURE)):
        if (region := _region(logits, mask, (width, height))) is None:
            return
        yield region


def _region(logits: Array, mask: Array, picture_size: tuple[int, int]) -> Region | None:
    rims = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not rims or (area := cv2.contourArea(rim := max(rims, key=cv2.contourArea))) < LEAST_AREA * logits.size:
        return None
    size = logits.shape[1], logits.shape[0]
    is_clear = ((rim[:, 0] > 1) & (rim[:, 0] < np.subtract(size, 2))).all(axis=1)
    if is_clear.sum() < FEWEST_POINTS:
        return None
    points = project(scaling(size, picture_size), rim[:, 0].astype(float))
    hull = cv2.convexHull(points.astype(np.float32))
    figures = [each for each in (_quad(hull, points[is_clear]), _oval(points[is_clear])) if each is not None]
    misfits = [np.quantile(np.abs(depth_in(polygon_of(each), points[is_clear][::4])), FITTING) for each in figures]
    return Region(
        figures[int(np.argmin(misfits))] if figures else None,
        hull[:, 0].astype(float),
        min(misfits, default=math.inf) / math.sqrt(cv2.contourArea(hull)),
        np.count_nonzero(np.abs(logits) < SURE) / area,
    )


def polygon_of(figure: Array | Ellipse) -> Array:
    if not isinstance(figure, Ellipse):
        return figure
    swell = 2 / (1 + math.cos(math.pi / ROUND_CORNERS))  # so that chords err as far out as in
    return np.asarray((figure.rim(ROUND_CORNERS) - (figure.x, figure.y)) * swell + (figure.x, figure.y))


def fit_oval(points: Array) -> Ellipse | None:
    """The ellipse through five points or more, if a circle on the floor could look like it."""
    (x, y), (width, height), degrees = cv2.fitEllipse(points.astype(np.float32))
    if not min(width, height) > FLATTEST * max(width, height):
        return None
    angle = math.radians(degrees if width > height else degrees + 90)
    return Ellipse(x, y, max(width, height) / 2, min(width, height) / 2, angle)


def corners_of(lines: Array) -> Array | None:
    """Where each homogeneous line meets the next. None unless they make a convex figure."""
    meets = np.cross(lines, np.roll(lines, -1, axis=0))
    if not meets[:, 2].all():
        return None
    corners: Array = meets[:, :2] / meets[:, 2:]
    return corners if cv2.isContourConvex(corners.astype(np.float32)) else None


def _oval(points: Array) -> Ellipse | None:
    """A knee at the mat makes a bulge, which the later fits leave out."""
    oval = fit_oval(points)
    for _ in range(3):
        oval = oval and fit_oval(points[np.abs(oval.reach(points) - 1).argsort()[: int(FITTING * len(points))]])
    return oval


def _quad(hull: Array, points: Array) -> Array | None:
    """A side that none of the points lie on is the picture's frame."""
    if len(hull) < 4:
        return None
    corners: Array | None = cv2.approxPolyN(hull, 4, ensure_convex=True).reshape(-1, 2).astype(float)
    for _ in range(2):
        if corners is None:
            return None
        ends = np.column_stack([corners, np.ones(4)])
        lines = np.cross(np.roll(ends, 1, axis=0), ends)
        nearest = (np.abs(points @ lines[:, :2].T + lines[:, 2]) / np.linalg.norm(lines[:, :2], axis=1)).argmin(axis=1)
        for side in range(4):
            if len(own := points[nearest == side]) >= FEWEST_POINTS:
                middle = own[np.abs(own - own.mean(axis=0)).sum(axis=1).argsort()[: int(FITTING * len(own))]]
                across, down, x, y = cv2.fitLine(middle.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel().tolist()
                lines[side] = np.cross((x, y, 1), (across, down, 0))
        corners = corners_of(lines)
    return corners
