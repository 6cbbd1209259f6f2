"""A pinhole camera above the floor. World units are millimetres; x and y lie on the floor and z is height."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slamvision.arrays import Array


@dataclass(frozen=True)
class Camera:
    width: int
    height: int
    zoom: float  # pixels per millimetre at the point it looks at
    distance: float = 600.0
    tilt: float = 0.0  # radians off vertical
    heading: float = 0.0  # the direction in which it is displaced
    roll: float = 0.0
    target: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def _axes(self) -> Array:
        """Rows: the picture's right and down, and the direction towards the camera."""

        def spin(angle: float) -> Array:
            return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])

        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        lean = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        axes: Array = spin(self.roll + self.heading) @ lean @ spin(-self.heading)
        return axes

    @property
    def position(self) -> Array:
        position: Array = self._axes[2] * self.distance + (*self.target, 0)
        return position

    def project(self, points: Array) -> Array:
        """Pixels of points given as x, y, z, or as x, y on the floor."""
        if points.shape[-1] == 2:
            points = np.column_stack([points, np.zeros(len(points))])
        seen = (points - (*self.target, 0)) @ self._axes.T
        depth = np.maximum(1 - seen[:, 2:] / self.distance, 0.05)
        pixels: Array = seen[:, :2] * self.zoom / depth + ((self.width - 1) / 2, (self.height - 1) / 2)
        return pixels
