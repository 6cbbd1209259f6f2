"""Finds the edges of one picture again in another.

Edges, not corners: a plain round mat has no corners. Each cell of a grid gives one, so that a detailed
hand or pile never outvotes the background.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.warps import project

GRID_CELLS = 28  # along the longer side, for up to 450 landmarks
MIN_SLOPE = 1.0  # grey levels per pixel; below it, noise decides where an edge is
MIN_AGREEMENT = 0.85  # cosine between the slopes of an edge and its match
MAX_SLOPE_RATIO = 4.0  # between an edge and its match; defocus and a lamp stay within it
MATCH_PIXELS = 0.6  # an edge this near to where the map puts it supports the map
DONE_PIXELS = 0.03  # a smaller step ends a fit
DOUBT_DECAY = 0.7  # per step; in five steps only edges that match are left
MIN_MATCHES = 12  # the map has eight unknowns
# In landmarks: how firmly shift, turn and zoom, then shear and tilt stay put where edges leave them open.
DAMPING = np.diag([0.1, 0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5])
LOCAL_MEAN = (9, 9)  # pixels; taking it away leaves edges, whatever the light


@dataclass(frozen=True)
class Fit:
    warp: Array
    support: float  # the share of the landmarks that were found where the map puts them
    spread: float  # the share of the picture that those enclose


def relief(grey: Array) -> Array:
    """For each pixel: its height above its surroundings, and its slope along x and y, which is 8 times too large."""
    height = cv2.subtract(grey, cv2.blur(grey, LOCAL_MEAN), dtype=cv2.CV_16S)
    return cv2.merge([height, *cv2.spatialGradient(grey)])


class Landmarks:
    def __init__(self, relief: Array) -> None:
        height, width = relief.shape[:2]
        self._area = width * height
        x, y = _steepest_in_each_cell(relief)
        self._points = np.column_stack([x, y]).astype(np.float32)
        self._heights, slope_x, slope_y = relief[y, x].T.astype(np.float32)
        self._slopes = np.hypot(slope_x, slope_y)
        self._normal_x, self._normal_y = nx, ny = slope_x / self._slopes, slope_y / self._slopes
        self._unit = unit = max(width, height) / 2
        self._centring = np.array([[1 / unit, 0, -width / 2 / unit], [0, 1 / unit, -height / 2 / unit], [0, 0, 1]])
        self._uncentring = np.linalg.inv(self._centring)
        u, v = (x - width / 2) / unit, (y - height / 2) / unit
        outward = nx * u + ny * v
        # How far each edge moves across itself for a unit of each of the map's parameters.
        self._effects = np.column_stack(
            [nx, ny, outward, ny * u - nx * v, nx * u - ny * v, nx * v + ny * u, -outward * u, -outward * v]
        )
        self.spread = self._spread_of(self._points)

    def fit(self, relief: Array, warp: Array, steps: int, doubt: float = 0.0) -> Fit:
        """Improve a map that is right to a pixel or two. At first, edges `doubt` pixels off still have a say."""
        if len(self._points) < MIN_MATCHES:
            return Fit(warp, 0, 0)
        for step in range(steps):
            offsets, alike = self._offsets(relief, warp)
            if alike.sum() < MIN_MATCHES:
                return Fit(warp, 0, 0)
            scale = max(2 * float(np.sort(np.abs(offsets[alike]))[alike.sum() // 2]), MATCH_PIXELS / 4, doubt)
            weighted = self._effects.T * (alike / (1 + (offsets / scale) ** 2) ** 2)
            change = np.linalg.solve(weighted @ self._effects + DAMPING, weighted @ offsets)
            if (np.abs(change).max() < DONE_PIXELS and doubt < MATCH_PIXELS) or step == steps - 1:
                break
            doubt *= DOUBT_DECAY
            warp = warp @ self._small_warp(change)
        found = alike & (np.abs(offsets) < MATCH_PIXELS)
        return Fit(warp, float(found.mean()), self._spread_of(self._points[found]))

    def _offsets(self, relief: Array, warp: Array) -> tuple[Array, Array]:
        """How far across itself each edge lies from where the map puts it, and whether a like edge is there."""
        places = project(warp, self._points)[None]
        heights, slope_x, slope_y = cv2.remap(relief, places, None, cv2.INTER_LINEAR)[0].T.astype(np.float32)
        slopes = np.hypot(slope_x, slope_y) + 1e-3
        gain = slopes / self._slopes
        alike = slope_x * self._normal_x + slope_y * self._normal_y > MIN_AGREEMENT * slopes
        alike &= (gain < MAX_SLOPE_RATIO) & (gain > 1 / MAX_SLOPE_RATIO)
        usual_gain = np.sort(gain[alike])[alike.sum() // 2] if alike.any() else 1
        return 8 * (self._heights - heights / usual_gain) / self._slopes, alike

    def _small_warp(self, change: Array) -> Array:
        x, y, zoom, turn, stretch, shear, tilt_x, tilt_y = change / self._unit
        centred = [[1 + zoom + stretch, shear - turn, x], [shear + turn, 1 + zoom - stretch, y], [tilt_x, tilt_y, 1]]
        return np.asarray(self._uncentring @ np.array(centred) @ self._centring)

    def _spread_of(self, points: Array) -> float:
        return cv2.contourArea(cv2.convexHull(points)) / self._area if len(points) >= MIN_MATCHES else 0.0


def _steepest_in_each_cell(relief: Array) -> tuple[Array, Array]:
    margin = LOCAL_MEAN[0] // 2
    inner = relief[margin:-margin, margin:-margin].astype(np.float32)
    cell = max(max(inner.shape[:2]) // GRID_CELLS, 2)
    rows, columns = inner.shape[0] // cell, inner.shape[1] // cell
    slopes = (inner[..., 1] ** 2 + inner[..., 2] ** 2)[: rows * cell, : columns * cell]
    cells = slopes.reshape(rows, cell, columns, cell).swapaxes(1, 2).reshape(rows, columns, cell * cell)
    row, column = np.nonzero(cells.max(axis=2) > (8 * MIN_SLOPE) ** 2)
    down, across = np.divmod(cells.argmax(axis=2)[row, column], cell)
    return margin + column * cell + across, margin + row * cell + down
