"""Removes what was found twice, and what is only printed on something else."""

import math

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting
from slamvision.vision.finder import Find

SAME_PLACE = 0.2  # radii
SAME_SIZE = 1.3  # ratio of radii
SHARED_FACE = 0.6  # share of one sighting's visible part that another claims too
MAT_RATIO = 2.8  # a disc carries no other disc that is so many times smaller


def alike(a: Ellipse, b: Ellipse) -> bool:
    return a.distance(b) < SAME_PLACE * a.radius and 1 / SAME_SIZE < a.radius / b.radius < SAME_SIZE


def distinct_finds(finds: list[Find]) -> list[Find]:
    kept: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.support):
        if not any(alike(other.outline, find.outline) for other in kept):
            kept.append(find)
    return kept


def reality(find: Find, sighting: Sighting) -> float:
    """The chance that a round thing is there, from both models."""
    if sighting.visible < 0.1:
        return 0.0
    thing = min(max(sighting.real, 1e-3), 0.995)
    agreement = min(1.0, find.support / max(sighting.visible, 0.35))  # the finder should see what shows
    return 1 / (1 + (1 - thing) / thing * math.exp(-9 * (agreement - 0.6)))


def _showing(sighting: Sighting) -> Array:
    """Points of the picture at which it shows."""
    assert sighting.mask is not None
    rows, columns = np.nonzero(sighting.mask > 0.5)
    unit = (np.column_stack([columns, rows]) + 0.5) * 2 / len(sighting.mask) - 1
    points: Array = unit @ sighting.outline.shape + (sighting.outline.x, sighting.outline.y)
    return points


def _claimed(points: Array, by: Sighting) -> float:
    assert by.mask is not None
    unit = (points - (by.outline.x, by.outline.y)) @ np.linalg.inv(by.outline.shape)
    columns, rows = ((unit[np.linalg.norm(unit, axis=1) < 1] + 1) / 2 * len(by.mask)).astype(int).T
    return float((by.mask[rows, columns] > 0.5).sum() / max(1, len(points)))


def _is_mat(large: Sighting, sightings: list[Sighting]) -> bool:
    carried = [
        small
        for small in sightings
        if small.outline.radius * MAT_RATIO < large.outline.radius
        and small.outline.distance(large.outline) < large.outline.radius
        and 1 - small.looks[Look.OTHER] > 0.8
    ]
    return len(carried) >= (2 if large.printed > 0.9 else 1)


def is_same_thing(sighting: Sighting, other: Sighting) -> bool:
    """Whether the other has its outline, or claims most of what shows of it."""
    if sighting.outline.distance(other.outline) > sighting.outline.radius + other.outline.radius:
        return False
    return alike(other.outline, sighting.outline) or _claimed(_showing(sighting), other) > SHARED_FACE


def distinct_things(candidates: list[tuple[float, Sighting]]) -> list[Sighting]:
    """Of sightings that claim the same pixels, keeps the largest sure one. Each comes with its chance."""
    sure = [sighting for chance, sighting in candidates if chance > 0.9]
    kept: list[Sighting] = []
    for _, sighting in sorted(candidates, key=lambda c: -c[0] * c[1].visible * c[1].outline.radius):
        if not any(is_same_thing(sighting, other) for other in kept) and not _is_mat(sighting, sure):
            kept.append(sighting)
    return sorted(kept, key=lambda sighting: (sighting.outline.y, sighting.outline.x))
