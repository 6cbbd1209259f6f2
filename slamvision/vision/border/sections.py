"""Cuts across a supposed border in the full picture, and the edge that each of them meets."""

from dataclasses import dataclass

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.vision.border.edges import without_rules
from slamvision.vision.border.scene import Scene

STEP = 0.4  # mm between the samples of a cut
SEARCH = 3.2  # mm either way: the error of a guess
BREADTH = np.linspace(-2.4, 2.4, 5)  # mm along the border: their median ignores grain, and rules that cross it
RULE = np.ones((1, 9), np.uint8)  # steps: a narrower line beside the border is print
FAINTEST = 2.5  # grey levels across two steps: below it lie noise and the soft edges of shadows
STANDING_OUT = 2.5  # times the calm third of the cut's slopes: grain has peaks too, but no calm between them
AS_STRONG = 0.65  # share of a cut's steepest slope from which an edge further out wins: print can lie at a mat's rim
NEAR = np.array([1.2, 1.6, 2.0])  # mm from the edge: just clear of its blur
FAR = np.array([6.8, 7.8, 8.8])  # mm from the edge: beyond a printed line or a joint, but still on a tape
LASTING = 0.3  # share of the contrast near the edge that must remain far from it
ALIKE = 0.6  # share of the steeper slope by which neighbours on one edge may differ
LEAST_CONTRAST = 4.0  # grey levels


@dataclass(frozen=True, eq=False)
class Crossings:
    points: Array  # where each cut meets its outermost strong change of colour
    slopes: Array  # that change, outwards, in blue, green and red
    shown: Array  # whether the cut can be seen
    sharp: Array  # whether it meets an edge at all


def cross(scene: Scene, points: Array, normals: Array, search: float = SEARCH) -> Crossings:
    steps, spare = round(search / STEP) + 2, RULE.size - 1  # a rule is known by what lies beyond it
    colours = _colours(scene, points, normals, np.arange(-steps - spare, steps + spare + 1) * STEP)
    slopes, steepness = _slopes(without_rules(colours, RULE)[:, spare:-spare])
    steepness = cv2.GaussianBlur(steepness, (3, 1), 0)  # or noise splits a soft edge in two
    inner = steepness[:, 1:-1]
    summits = (inner >= steepness[:, :-2]) & (inner >= steepness[:, 2:])
    strong = summits & (inner >= AS_STRONG * inner.max(axis=1, keepdims=True))
    cuts, peaks = np.arange(len(points)), inner.shape[1] - strong[:, ::-1].argmax(axis=1)
    before, top, after = (steepness[cuts, peaks + by] for by in (-1, 0, 1))
    fraction = ((after - before) / np.maximum(2 * (2 * top - before - after), 1e-3)).clip(-0.5, 0.5)
    met = points + normals * ((peaks + 1 - steps + fraction) * STEP * scene.mm)[:, None]
    shown = scene.shows(points)
    calm = np.sort(_slopes(colours)[1], axis=1)[:, colours.shape[1] // 3]
    sharp = shown & (top > np.maximum(FAINTEST, STANDING_OUT * calm)) & strong.any(axis=1)
    return Crossings(met, slopes[cuts, peaks], shown, sharp)


def steady(met: Crossings, near: Array) -> Array:
    """Those of the crossings near a border whose change of colour is like a neighbour's, as it is along an edge."""
    lengths = np.linalg.norm(met.slopes, axis=1)
    change = np.linalg.norm(met.slopes - np.roll(met.slopes, 1, axis=0), axis=1)
    alike = near & np.roll(near, 1) & (change < ALIKE * np.maximum(lengths, np.roll(lengths, 1)))
    kept: Array = alike | np.roll(alike, -1)
    return kept


def parts_surfaces(scene: Scene, points: Array, normals: Array) -> Array:
    """Which points have another colour on either side, as opposed to a line drawn on one surface."""
    colours = _colours(scene, points, normals, np.r_[-NEAR, NEAR, -FAR, FAR]).reshape(len(points), 4, -1, 3).mean(2)
    near, far = (np.linalg.norm(colours[:, side] - colours[:, side + 1], axis=-1) for side in (0, 2))
    parts: Array = far > np.maximum(LASTING * near, LEAST_CONTRAST)
    return parts


def _slopes(colours: Array) -> tuple[Array, Array]:
    slopes = np.subtract(colours[:, 2:], colours[:, :-2], dtype=np.float32)
    return slopes, np.sqrt(np.square(slopes) @ np.ones(3, np.float32))


def _colours(scene: Scene, points: Array, normals: Array, depths: Array) -> Array:
    """Cuts × depths × colours."""
    beside = (points + (BREADTH * scene.mm)[:, None, None] * normals[:, ::-1] * (-1, 1)).astype(np.float32)
    outwards = (normals[..., None] * depths * scene.mm).astype(np.float32)
    x, y = ((beside[..., axis, None] + outwards[:, axis]).reshape(-1, len(depths)) for axis in (0, 1))
    samples = cv2.remap(scene.picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return _median_of_five(*samples.reshape(len(BREADTH), len(points), -1, 3))


def _median_of_five(a: Array, b: Array, c: Array, d: Array, e: Array) -> Array:
    """Many times faster than sorting. Neither the least nor the greatest of the first four can be the median."""
    one, other = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    median: Array = np.minimum(np.maximum(e, np.minimum(one, other)), np.maximum(one, other))
    return median
