"""Settles a guess on the edges of the full picture, and measures how well they bear it out."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.vision.border.ovals import fit_oval, outward
from slamvision.vision.border.scene import Scene
from slamvision.vision.border.sections import cross, parts_surfaces, steady

SIDE_CUTS = 48
ALONG = (2 * np.arange(SIDE_CUTS) + 1) / SIDE_CUTS - 1
MOST_BOW = 0.015  # share of a side's length by which a lens may bend it
STIFFNESS = np.diag([0, 0, 0.15])  # keeps a side straight where too little of it shows to tell its bow
RIM_CUTS = 192
ROUND_CORNERS = 32
FEWEST_CUTS = 8  # that a fit may rest on
TOLERANCES = (2.4, 1.4, 1.0, 0.8)  # mm from the last fit within which a crossing joins the next
HOPELESS = 0.3  # share of the visible cuts: about what chance puts near a rim
LEAST_RIM_SHOWN = 0.5  # share: a shorter arc does not fix the rest of an ellipse
LEAST_SIDE = 0.5  # share of a side's visible cuts that lie on its edge
FEWEST_CORNERS = 2  # in the picture: only at corners does a mat differ from a tile or a plank
PAST_CORNER = np.linspace(3, 30, 10)  # mm along a side's line, where a mat has ended and a joint has not
RUNNING_ON = 0.55  # share of the visible cuts past a corner that meet the side's edge again
SAME_EDGE = 0.5  # share of a side's slope that such a cut must have


@dataclass(frozen=True, eq=False)
class Trace:
    polygon: Array
    edge: float  # share of the visible border that lies on a sharp edge
    weakest: float  # the same for its worst side; an oval has only one
    parting: float  # the least share of a side that has different surfaces to its left and right
    overruns: int = 0  # ends of sides whose edge runs on past the corner
    closed: bool = True  # false if the picture's frame stands in for a side

    @property
    def clarity(self) -> float:
        return (self.weakest + self.parting) / 2

    @property
    def area(self) -> float:
        return cv2.contourArea(self.polygon.astype(np.float32))


@dataclass(frozen=True, eq=False)
class _Side:
    line: Array  # homogeneous
    shown: int = 0  # cuts
    on_edge: int = 0
    parting: int = 0
    overruns: int = 0
    blind: bool = False  # whether the floor past one of its ends cannot be seen


def trace_oval(scene: Scene, guess: Ellipse) -> Trace | None:
    oval = guess
    for _ in range(2):  # the first fit can bring far parts of the rim within reach
        rim = oval.rim(RIM_CUTS)
        met = cross(scene, rim, outward(rim))
        for tolerance in TOLERANCES:
            near = met.sharp & (np.abs(oval.reach(met.points) - 1) * oval.major < tolerance * scene.mm)
            fitted = fit_oval(met.points[near]) if near.sum() >= FEWEST_CUTS else None
            if fitted is None:
                return None
            oval = fitted
        if near.sum() < HOPELESS * met.shown.sum():
            return None
    if met.shown.mean() < LEAST_RIM_SHOWN:
        return None
    edge = float(steady(met, near)[met.shown].mean())
    parting = float(parts_surfaces(scene, rim, outward(rim))[met.shown].mean())
    swell = 2 / (1 + math.cos(math.pi / ROUND_CORNERS))  # so that chords err as far out as in
    return Trace((oval.rim(ROUND_CORNERS) - (oval.x, oval.y)) * swell + (oval.x, oval.y), edge, edge, parting)


def trace_quad(scene: Scene, guess: Array) -> Trace | None:
    traced = []
    for index in range(4):
        side = _trace_side(scene, guess[index - 1], guess[index])
        if side is None:
            return None
        traced.append(side)
    seen = [side for side in traced if side.shown]
    if len(seen) < 3:
        return None
    lines = np.array([side.line for side in traced])
    corners = np.cross(lines, np.roll(lines, -1, axis=0))
    corners = corners[:, :2] / corners[:, 2:]
    if ((corners > 0) & (corners < (scene.width - 1, scene.height - 1))).all(axis=1).sum() < FEWEST_CORNERS:
        return None
    shown = sum(side.shown for side in seen)
    overruns = sum(side.overruns for side in seen)
    if overruns and any(side.blind for side in seen):
        overruns += 1  # its twin may be the one out of sight
    return Trace(
        corners,
        edge=sum(side.on_edge for side in seen) / shown,
        weakest=min(side.on_edge / side.shown for side in seen),
        parting=min(side.parting / side.shown for side in seen),
        overruns=overruns,
        closed=len(seen) == 4,
    )


def _trace_side(scene: Scene, start: Array, end: Array) -> _Side | None:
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
    if not met.shown.any():
        return _Side(np.r_[normal, -normal @ middle])
    offsets, terms = (met.points - middle) @ normal, _terms(ALONG)
    for tolerance in TOLERANCES:
        near = met.sharp & (np.abs(offsets - terms @ course) < tolerance * scene.mm)
        if near.sum() < FEWEST_CUTS:
            return None
        course = np.linalg.solve(terms[near].T @ terms[near] + STIFFNESS, terms[near].T @ offsets[near])
    shown, on_edge = int(met.shown.sum()), int(steady(met, near).sum())
    if on_edge < LEAST_SIDE * shown or abs(course[2]) > MOST_BOW * 2 * half:
        return None
    parting = int((parts_surfaces(scene, on_side(ALONG, course), normals) & met.shown).sum())

    past = 1 + PAST_CORNER * scene.mm / half
    beyond = cross(scene, on_side(np.r_[-past, past], course), normals[: 2 * len(past)])
    usual = met.slopes[near].mean(axis=0)
    again = beyond.sharp & (np.abs(beyond.slopes @ usual) > SAME_EDGE * (usual @ usual))
    hits, chances = (flags.reshape(2, -1).sum(axis=1) for flags in (again, beyond.shown))
    overruns, blind = int((hits > RUNNING_ON * chances).sum()), bool((chances == 0).any())
    first, last = np.column_stack([on_side(np.array([-1, 1]), course * (1, 1, 0)), np.ones(2)])
    return _Side(np.cross(first, last), shown, on_edge, parting, overruns, blind)


def _terms(along: Array) -> Array:
    """Without the last term, a side is the straight line that strays least from the bowed one."""
    return np.column_stack([np.ones(len(along)), along, along**2 - 0.5])
