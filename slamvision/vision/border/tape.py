"""Tells a tape's inner edge from its outer one."""

import numpy as np

from slamvision.arrays import Array
from slamvision.vision.border.scene import Scene
from slamvision.vision.border.sections import cross

NARROWEST, WIDEST = 5.0, 55.0  # mm of tape, from foreshortened to parcel tape
STRETCHES = 4  # judged apart, as a single side can be on the wrong edge
CUTS = 16  # in each
MIRRORED = 0.35  # share of an edge's slope by which its opposite may differ
RETURNING = 0.55  # share of a stretch


def is_inner_edge(scene: Scene, polygon: Array) -> bool:
    """Whether, a tape's width further out, the colour changes back to that of the inside."""
    places = (np.arange(STRETCHES * CUTS) + 0.5) * len(polygon) / (STRETCHES * CUTS)
    corners = places.astype(int)
    sides = (np.roll(polygon, -1, axis=0) - polygon)[corners]
    points = polygon[corners] + sides * (places - corners)[:, None]
    normals = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
    normals *= np.sign(np.sum(normals * (points - polygon.mean(axis=0))))
    here = cross(scene, points, normals)
    middle, search = (NARROWEST + WIDEST) / 2, (WIDEST - NARROWEST) / 2
    further = cross(scene, points + normals * middle * scene.mm, normals, search)
    misfit = np.linalg.norm(here.slopes + further.slopes, axis=1)
    returns = here.sharp & (misfit < MIRRORED * np.linalg.norm(here.slopes, axis=1))
    return bool(returns.reshape(STRETCHES, CUTS).mean(axis=1).max() >= RETURNING)
