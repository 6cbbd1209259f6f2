"""Which of the things in a pile lies on which."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

import numpy as np

from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting

_UNIT_POINTS = np.vstack([Ellipse(0, 0, reach, reach).rim(24) for reach in (0.3, 0.6, 0.85)])


def lowest_first(sightings: Sequence[Sighting | None]) -> list[int]:
    """Their indices."""
    below: dict[int, list[int]] = {index: [] for index in range(len(sightings))}
    for (i, one), (j, other) in combinations(enumerate(sightings), 2):
        if one and other and one.outline.distance(other.outline) < one.outline.radius + other.outline.radius:
            lower, upper = (i, j) if _claim(one, other) < _claim(other, one) else (j, i)
            below[upper].append(lower)
    try:
        return list(TopologicalSorter(below).static_order())
    except CycleError:
        return sorted(below, key=lambda index: seen.visible if (seen := sightings[index]) else 1)


def _claim(sighting: Sighting, other: Sighting) -> float:
    """How much of it shows where the two overlap."""
    outline = sighting.outline
    shared = _UNIT_POINTS[other.outline.reach(_UNIT_POINTS @ outline.shape + (outline.x, outline.y)) < 1]
    if sighting.mask is None or not len(shared):
        return sighting.visible
    columns, rows = ((shared + 1) / 2 * len(sighting.mask)).astype(int).T
    return float(sighting.mask[rows, columns].mean())
