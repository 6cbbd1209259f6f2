"""Outlines, borders, and maps between pictures. Pixel centres are at whole coordinates, as in OpenCV."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from slamvision.arrays import Array

Box: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom, as in slices

IDENTITY: Array = np.eye(3)  # shared, so that a fixed camera is recognised with no arithmetic
IDENTITY.flags.writeable = False


@dataclass(frozen=True)
class Ellipse:
    x: float
    y: float
    major: float  # half axes, in pixels
    minor: float
    angle: float = 0.0  # of the major axis, in radians from the x axis towards the y axis

    @classmethod
    def from_shape(cls, x: float, y: float, shape: Array) -> Ellipse:
        """The image of the unit circle under any 2×2 matrix, moved to x, y."""
        (xx, xy), (_, yy) = (shape @ shape.T).tolist()
        mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
        major, minor = math.sqrt(mean + spread), math.sqrt(max(mean - spread, 1e-6))
        return cls(float(x), float(y), major, minor, math.atan2(2 * xy, xx - yy) / 2)

    @classmethod
    def from_log_shape(cls, x: float, y: float, size: float, plus: float, cross: float) -> Ellipse:
        stretch = math.hypot(plus, cross)
        return cls(float(x), float(y), math.exp(size), math.exp(size - stretch), math.atan2(cross, plus) / 2)

    @property
    def log_shape(self) -> tuple[float, float, float]:
        """Size and squash in a form that is smooth around a circle, whose angle means nothing."""
        stretch = math.log(self.major / self.minor)
        return math.log(self.major), stretch * math.cos(2 * self.angle), stretch * math.sin(2 * self.angle)

    @property
    def radius(self) -> float:
        """The disc's own radius in pixels: tilt shortens only the minor axis."""
        return self.major

    @property
    def shape(self) -> Array:
        """The symmetric matrix that stretches the unit circle into this outline without turning it."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        longer = self.major - self.minor
        shear = longer * cos * sin
        return np.array([[self.minor + longer * cos**2, shear], [shear, self.minor + longer * sin**2]])

    def rim(self, count: int = 48) -> Array:
        points: Array = _unit_rim(count) @ self.shape + (self.x, self.y)
        return points

    def reach(self, points: Array) -> Array:
        """How far out each point lies: 0 at the centre, 1 on the rim."""
        lengths: Array = np.linalg.norm((points - (self.x, self.y)) @ np.linalg.inv(self.shape), axis=-1)
        return lengths

    def box(self, margin: float, size: tuple[int, int]) -> Box:
        """The square that spans so many radii each way, as far as a picture of that size does. It is never empty."""
        reach, middle = margin * self.radius, (self.x, self.y)
        left, top = (max(0, min(math.floor(at - reach), end - 2)) for at, end in zip(middle, size, strict=True))
        right, bottom = max(left + 2, math.ceil(self.x + reach)), max(top + 2, math.ceil(self.y + reach))
        return left, top, min(right, size[0]), min(bottom, size[1])

    def distance(self, other: Ellipse) -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def radii_to(self, other: Ellipse) -> float:
        """That distance in its own radii."""
        return self.distance(other) / self.radius

    def transformed(self, affine: Array) -> Ellipse:
        """This outline under a 2×3 affine map."""
        x, y = affine @ (self.x, self.y, 1.0)
        return Ellipse.from_shape(x, y, affine[:, :2] @ self.shape)

    def shifted(self, x: float, y: float) -> Ellipse:
        return Ellipse(self.x + x, self.y + y, self.major, self.minor, self.angle)

    def scaled(self, factor: float) -> Ellipse:
        """This outline in the same picture resized by a factor."""
        x, y = (self.x + 0.5) * factor - 0.5, (self.y + 0.5) * factor - 0.5
        return Ellipse(x, y, self.major * factor, self.minor * factor, self.angle)


@cache
def _unit_rim(count: int) -> Array:
    turns = np.linspace(0, 2 * math.pi, count, endpoint=False)
    return np.stack([np.cos(turns), np.sin(turns)], axis=1)


def depth_in(border: Array, points: Array) -> Array:
    """Each point's distance from the border: positive inside, negative outside."""
    start, step = border[None], np.roll(border, -1, axis=0)[None] - border[None]
    offset = points[:, None] - start
    along = np.clip((offset * step).sum(-1) / np.maximum((step**2).sum(-1), 1e-9), 0, 1)
    distance = np.linalg.norm(offset - along[..., None] * step, axis=-1).min(axis=1)
    straddles = (offset[..., 1] < 0) != (offset[..., 1] < step[..., 1])
    crossing = offset[..., 1] * step[..., 0] / np.where(step[..., 1] == 0, 1, step[..., 1])
    inside = (straddles & (offset[..., 0] < crossing)).sum(axis=1) % 2 == 1
    depths: Array = np.where(inside, distance, -distance)
    return depths


def project(warp: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points[None], warp).reshape(-1, 2)


def inverse(matrix: Array) -> Array:
    """For small ones, on which NumPy spends most of its time checking."""
    return cv2.invert(matrix)[1]


def scaling(source: tuple[int, int], target: tuple[int, int]) -> Array:
    """Between two sizes of one picture, with whole numbers at the centres of pixels."""
    x, y = target[0] / source[0], target[1] / source[1]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def zoom_of(warp: Array) -> float:
    """By how much a map enlarges, leaving perspective aside."""
    (xx, xy), (yx, yy) = warp[:2, :2].tolist()
    return math.sqrt(abs(xx * yy - xy * yx))


def largest_shift(warp: Array, size: tuple[int, int]) -> float:
    """How far the map carries any corner of a picture, in pixels."""
    if warp is IDENTITY:
        return 0.0
    corners = np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float64)
    return float(np.hypot(*(project(warp, corners) - corners).T).max())


def nearest_affine(warp: Array, points: Array) -> Array:
    """The 2×3 map that agrees best with `warp` at these points."""
    if not (warp[2, 0] or warp[2, 1]):
        return np.asarray(warp[:2] / warp[2, 2])
    rows = np.column_stack([points, np.ones(len(points))])
    return np.ascontiguousarray(np.linalg.lstsq(rows, project(warp, points))[0].T)
