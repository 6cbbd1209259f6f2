"""Settles a guess on the edges of the full picture, and measures how well they bear it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.vision.border.region import corners_of, fit_oval

USUAL_VIEW = 330.0  # mm across the picture's shorter side. The model's error grows with it, whatever the true scale
FRAME = 1.5  # mm from the picture's edge, which may pass for a side
HIDING_REACH = 1.12  # radii: a thing's rim and shadow spoil edges a little beyond its outline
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

SIDE_CUTS = 48
ALONG = (2 * np.arange(SIDE_CUTS) + 1) / SIDE_CUTS - 1
MOST_BOW = 0.015  # share of a side's length by which a lens may bend it
STIFFNESS = np.diag([0, 0, 0.15])  # keeps a side straight where too little of it shows to tell its bow
RIM_CUTS = 192
FEWEST_CUTS = 8  # that a fit may rest on
TOLERANCES = (2.4, 1.4, 1.0, 0.8)  # mm from the last fit within which a crossing joins the next
FEWEST_SIDES = 3  # that show
LEAST_RIM_SHOWN = 0.5  # share: a shorter arc does not fix the rest of an ellipse


class BorderScene:
    def __init__(self, picture: Picture, things: Sequence[Ellipse]) -> None:
        self.picture, self._things = picture, things
        self.mm: float = min(picture.shape[:2]) / USUAL_VIEW  # in pixels

    def shows(self, points: Array) -> Array:
        """Which points of the floor are in the picture and under no thing."""
        margin = FRAME * self.mm
        shown = np.asarray(((points > margin) & (points < np.subtract(self.picture.shape[1::-1], margin))).all(axis=1))
        for thing in self._things:
            shown &= thing.reach(points) > HIDING_REACH
        return shown


@dataclass(frozen=True, eq=False)
class Crossings:
    points: Array  # where each cut meets its outermost strong change of colour
    slopes: Array  # that change, outwards, in blue, green and red
    shown: Array  # whether the cut can be seen
    sharp: Array  # whether it meets an edge at all


def cross(scene: BorderScene, points: Array, normals: Array) -> Crossings:
    steps, spare = round(SEARCH / STEP) + 2, RULE.size - 1  # a rule is known by what lies beyond it
    colours = _colours(scene, points, normals, np.arange(-steps - spare, steps + spare + 1) * STEP)
    unruled = cv2.morphologyEx(cv2.morphologyEx(colours, cv2.MORPH_OPEN, RULE), cv2.MORPH_CLOSE, RULE)
    slopes, steepness = _slopes(unruled[:, spare:-spare])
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


def _slopes(colours: Array) -> tuple[Array, Array]:
    slopes = np.subtract(colours[:, 2:], colours[:, :-2], dtype=np.float32)
    return slopes, np.sqrt(np.square(slopes) @ np.ones(3, np.float32))


def _colours(scene: BorderScene, points: Array, normals: Array, depths: Array) -> Array:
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


@dataclass(frozen=True, eq=False)
class Trace:
    figure: Array | Ellipse
    edge: float  # share of the visible border that lies on a sharp edge; of its worst side, if it has sides


def traced(scene: BorderScene, guess: Array | Ellipse) -> Trace | None:
    """From the guess, and from just outside it, as a ring that is printed near the rim draws the model inwards."""
    firsts = [_retraced(scene, figure) for figure in (guess, _swollen(guess, SEARCH * scene.mm))]
    traces = [_retraced(scene, first.figure) for first in firsts if first]  # far parts are now within reach
    return max(filter(None, traces), key=lambda trace: trace.edge, default=None)


def _swollen(figure: Array | Ellipse, by: float) -> Array | Ellipse:
    if isinstance(figure, Ellipse):
        return replace(figure, major=figure.major + by, minor=figure.minor + by)
    outwards = figure - figure.mean(axis=0)
    return np.asarray(figure + 2**0.5 * by * outwards / np.linalg.norm(outwards, axis=1, keepdims=True))


def _retraced(scene: BorderScene, figure: Array | Ellipse) -> Trace | None:
    return _trace_oval(scene, figure) if isinstance(figure, Ellipse) else _trace_quad(scene, figure)


def _trace_oval(scene: BorderScene, oval: Ellipse) -> Trace | None:
    rim = oval.rim(RIM_CUTS)
    met = cross(scene, rim, _outward(rim))
    for tolerance in TOLERANCES:
        near = met.sharp & (np.abs(oval.reach(met.points) - 1) * oval.major < tolerance * scene.mm)
        fitted = fit_oval(met.points[near]) if near.sum() >= FEWEST_CUTS else None
        if fitted is None:
            return None
        oval = fitted
    if met.shown.mean() < LEAST_RIM_SHOWN:
        return None
    return Trace(oval, float(steady(met, near)[met.shown].mean()))


def _outward(rim: Array) -> Array:
    """Unit normals of the points of `Ellipse.rim`."""
    normals = (np.roll(rim, -1, axis=0) - np.roll(rim, 1, axis=0))[:, ::-1] * (1, -1)
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


def _trace_quad(scene: BorderScene, guess: Array) -> Trace | None:
    sides = []
    for index in range(4):
        side = _trace_side(scene, guess[index - 1], guess[index])
        if side is None:
            return None
        sides.append(side)
    edges = [edge for _, edge in sides if edge is not None]
    corners = corners_of(np.array([line for line, _ in sides]))
    return None if corners is None or len(edges) < FEWEST_SIDES else Trace(corners, min(edges))


def _trace_side(scene: BorderScene, start: Array, end: Array) -> tuple[Array, float | None] | None:
    """Its homogeneous line, and the share that lies on an edge. One that hardly shows is left as it is."""
    half = float(np.linalg.norm(end - start)) / 2
    middle, tangent = (start + end) / 2, (end - start) / (2 * half)
    normal = tangent[::-1] * (1, -1)
    normals = np.tile(normal, (SIDE_CUTS, 1))

    def on_side(along: Array, course: Array) -> Array:
        """`along` is -1 to 1 between the corners; `course` is the offset, slant and bow, in pixels."""
        points: Array = middle + np.outer(along * half, tangent) + np.outer(_terms(along) @ course, normal)
        return points

    course = np.zeros(3)
    met = cross(scene, on_side(ALONG, course), normals)
    if met.shown.sum() < 1.5 * FEWEST_CUTS:
        return np.r_[normal, -normal @ middle], None
    offsets, terms = (met.points - middle) @ normal, _terms(ALONG)
    for tolerance in TOLERANCES:
        near = met.sharp & (np.abs(offsets - terms @ course) < tolerance * scene.mm)
        if near.sum() < FEWEST_CUTS:
            return None
        course = np.linalg.solve(terms[near].T @ terms[near] + STIFFNESS, terms[near].T @ offsets[near])
    if abs(course[2]) > MOST_BOW * 2 * half:
        return None
    first, last = np.column_stack([on_side(np.array([-1, 1]), course * (1, 1, 0)), np.ones(2)])
    return np.cross(first, last), float(steady(met, near)[met.shown].mean())


def _terms(along: Array) -> Array:
    """Without the last term, a side is the straight line that strays least from the bowed one."""
    return np.column_stack([np.ones(len(along)), along, along**2 - 0.5])


def is_thin_line(scene: BorderScene, polygon: Array) -> bool:
    """Most of it has one surface on both sides, as chalk has, but also a ring on a mat whose own edge does not show."""
    places = (np.arange(RIM_CUTS) + 0.5) * len(polygon) / RIM_CUTS
    corners = places.astype(int)
    sides = (np.roll(polygon, -1, axis=0) - polygon)[corners]
    points = polygon[corners] + sides * (places - corners)[:, None]
    normals = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    colours = _colours(scene, points, normals, np.r_[-NEAR, NEAR, -FAR, FAR]).reshape(len(points), 4, -1, 3).mean(2)
    near, far = (np.linalg.norm(colours[:, side] - colours[:, side + 1], axis=-1) for side in (0, 2))
    shown = scene.shows(points)
    return bool(2 * (shown & (far < LASTING * near)).sum() > shown.sum())
