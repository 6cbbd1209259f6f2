"""Searches for rims of a known size by their edges alone. It knows nothing of art, so it misses other discs than
the finder does: those in the mat's colour or pattern, and those that merge with a neighbour or a printed ring.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.vision.finder import resized

RADIUS = 22.0  # pixels at which the search runs
SIZES = (0.92, 1.0, 1.08)  # of the usual radius; perspective makes them differ
FAINT = 2.0  # grey levels a pixel; a weaker edge counts for less
LEAST_RIM = 0.55  # share of a rim; where less shows, what is hidden counts against it
ROUND = 0.5  # from 0 for edges that run any way to 1 for a whole, sharp rim; a grid stays just under it


def _edge_directions(picture: Picture) -> Array:
    """As vectors of twice the angle, so that a rim agrees with itself where it turns from lighter to darker."""
    soft = cv2.GaussianBlur(picture.astype(np.float32), (3, 3), 0.6)
    dx, dy = (cv2.Scharr(soft, -1, *order, scale=1 / 32) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.transform(each, np.full((1, 3), 1 / 3)) for each in (dx * dx, dx * dy, dy * dy))
    directions: Array = np.stack([xx - yy, 2 * xy]) / (xx + yy + FAINT**2)
    return directions


def _rim_kernels(outline: Ellipse) -> tuple[Array, Array]:
    """The weight of each pixel on a rim around the origin, and the same times the direction of its edge."""
    reach = math.ceil(outline.major) + 3
    places = np.mgrid[-reach : reach + 1, -reach : reach + 1][::-1].transpose(1, 2, 0)
    inverse = np.linalg.inv(outline.shape)
    weights = np.exp(-(((outline.reach(places) - 1) * outline.minor / 1.2) ** 2))
    outwards = places @ inverse @ inverse
    doubled = 2 * np.arctan2(outwards[..., 1], outwards[..., 0])
    weights /= weights.sum()
    return weights.astype(np.float32), (weights * [np.cos(doubled), np.sin(doubled)]).astype(np.float32)


def find_rims(picture: Picture, usual: Ellipse, covered: Sequence[Ellipse], most: int) -> list[Ellipse]:
    """The roundest places for a disc like `usual`, best first. Edges within `covered` are those things' own."""
    zoom = min(1.0, RADIUS / usual.radius)
    directions = _edge_directions(resized(picture, zoom))
    free = np.ones(directions.shape[1:], np.float32)
    for outline in (each.scaled(zoom) for each in covered):
        axes = 2 * outline.major + 4, 2 * outline.minor + 4
        cv2.ellipse(free, ((outline.x, outline.y), axes, math.degrees(outline.angle)), (0,), -1)
    directions *= free
    shapes = [Ellipse(0, 0, usual.major * zoom * size, usual.minor * zoom * size, usual.angle) for size in SIZES]
    kernels = [_rim_kernels(shape) for shape in shapes]
    shown = np.maximum(cv2.filter2D(free, -1, kernels[len(SIZES) // 2][0]), LEAST_RIM)
    agreements = np.stack([sum(map(_laid_over, directions, directed)) for _, directed in kernels])
    roundness, rims = agreements.max(axis=0) / shown, list[Ellipse]()
    while len(rims) < most and (best := cv2.minMaxLoc(roundness))[1] > ROUND:
        (x, y), shape = best[3], shapes[agreements[:, best[3][1], best[3][0]].argmax()]
        rims.append(Ellipse(x, y, shape.major, shape.minor, shape.angle).scaled(1 / zoom))
        cv2.circle(roundness, (x, y), round(0.35 * shape.major), (0,), -1)
    return rims


def _laid_over(image: Array, kernel: Array) -> Array:
    return cv2.filter2D(image, -1, kernel, borderType=cv2.BORDER_CONSTANT)
