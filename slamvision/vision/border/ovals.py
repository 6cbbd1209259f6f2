"""Guesses at a round border: ellipses through one or two smooth arcs."""

import math
from itertools import combinations_with_replacement

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.vision.border.edges import Edges

SHORTEST_ARC = 24  # pixels
STRIDE = 4  # pixels over which a chain's heading is taken
SHARPEST_BEND = math.radians(32)  # between strides: more is a corner, less can be the pixel grid
LEAST_BULGE = 2.2  # pixels: a straight chain fits in a narrower strip
MOST_ARCS = 13
MOST_GUESSES = 5
FLATTEST = 0.65  # minor axis over major: a circle at a tilt of 35°, off the lens's axis
LEAST_EDGE = 0.35  # share of the rim
SAME_RIM = 3.0  # pixels between two guesses that would settle on one edge
RIM_POINTS = 96
UNIT_RIM = Ellipse(0, 0, 1, 1).rim(RIM_POINTS)


def fit_oval(points: Array) -> Ellipse | None:
    """The ellipse through five points or more, if a circle on the floor could look like it."""
    (x, y), (width, height), degrees = cv2.fitEllipse(points.astype(np.float32))
    if not min(width, height) > FLATTEST * max(width, height):
        return None
    angle = math.radians(degrees if width > height else degrees + 90)
    return Ellipse(x, y, max(width, height) / 2, min(width, height) / 2, angle)


def outward(rims: Array) -> Array:
    """Unit normals of the points of `Ellipse.rim`."""
    normals = (np.roll(rims, -1, axis=-2) - np.roll(rims, 1, axis=-2))[..., ::-1] * (1, -1)
    units: Array = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
    return units


def guess_ovals(edges: Edges) -> list[Ellipse]:
    """In pixels of the full picture, best first."""
    fits = (fit_oval(np.vstack(pair)) for pair in combinations_with_replacement(_arcs(edges), 2))
    ovals = [oval for oval in fits if oval and edges.narrowest < 2 * oval.minor < 2 * max(edges.width, edges.height)]
    if not ovals:
        return []
    rims = UNIT_RIM @ np.array([oval.shape for oval in ovals]) + np.array([[(oval.x, oval.y)] for oval in ovals])
    normals = outward(rims)
    found, shown = (flags.sum(axis=1) for flags in edges.along(rims, np.arctan2(normals[..., 1], normals[..., 0])))
    shares = found / np.maximum(shown, RIM_POINTS / 2)
    chosen: list[int] = []
    for index in np.argsort(-shares).tolist():
        if shares[index] < LEAST_EDGE or len(chosen) == MOST_GUESSES:
            break
        is_new = (np.linalg.norm(rims[chosen] - rims[index], axis=-1).mean(axis=1) > SAME_RIM).all()
        if is_new and edges.scene.could_be_field(edges.enlarged(rims[index])):
            chosen.append(index)
    return [ovals[index].scaled(edges.shrink) for index in chosen]


def _arcs(edges: Edges) -> list[Array]:
    """The longest bent chains of edge points that have no corner, thinned out."""
    contours, _ = cv2.findContours((edges.map > 0).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    chains = [contour[:, 0] for contour in contours if len(contour) >= 2 * SHORTEST_ARC]
    if not chains:
        return []
    points: Array = np.vstack(chains)
    places = points @ (1, 1j)
    bends = np.angle((np.roll(places, -STRIDE) - places) * np.conj(places - np.roll(places, STRIDE)))
    breaks = np.abs(bends) > SHARPEST_BEND
    breaks[np.cumsum([0, *map(len, chains[:-1])])] = breaks[-1] = True
    cuts = np.flatnonzero(breaks)
    lengths = np.diff(cuts)
    taken = np.zeros(edges.map.shape, bool)  # a contour passes along a chain twice
    arcs: list[Array] = []
    for index in np.argsort(-lengths).tolist():
        if lengths[index] < SHORTEST_ARC or len(arcs) == MOST_ARCS:
            break
        arc = points[cuts[index] + 1 : cuts[index + 1]]
        if taken[arc[:, 1], arc[:, 0]].mean() < 0.5 and min(cv2.minAreaRect(arc)[1]) > LEAST_BULGE:
            taken[arc[:, 1], arc[:, 0]] = True
            arcs.append(arc[::STRIDE])
    return arcs
