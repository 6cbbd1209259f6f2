"""Turns the finder's rough finds into settled sightings, and removes those that were found twice or are only print."""

import math
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting
from slamvision.vision.face_models import FaceModel, mask_places, shown_share
from slamvision.vision.finder import Find

SAME_PLACE = 0.2  # radii
SAME_SIZE = 1.3  # ratio of radii
SHARED_FACE = 0.6  # share of one sighting's visible part that another claims too
INNER = 0.9  # radii; a mask fades at the rim
STRAY_CLAIM, ON_TOP = 0.15, 0.95  # shares of two things' overlap that one claims
MAT_RATIO = 2.8  # a disc carries no other disc that is so many times smaller

REAL = 0.5  # chance from which a find is reported
SURE = 0.99  # chance
CONCEIVABLE = 0.03  # chance from which it is worth another look, or taken for a close-up's disc
ODD_SIZE = 0.25  # log of the ratio to the other discs' radius that perspective seldom explains
ODD_RANK = 0.4  # of a disc of such a size, which may be two as one, or the art on one
SECOND_LOOK_SHIFT = 0.1  # radii; after a correction this large the crop was too far off to trust
SMALLEST_RADIUS = 20.0  # pixels of the picture; nothing smaller is searched for


def alike(a: Ellipse, b: Ellipse) -> bool:
    return a.distance(b) < SAME_PLACE * a.radius and 1 / SAME_SIZE < a.radius / b.radius < SAME_SIZE


def shift(before: Ellipse, after: Ellipse) -> float:
    """Of the centre and both axes together, in radii."""
    return (before.distance(after) + abs(before.major - after.major) + abs(before.minor - after.minor)) / after.radius


def is_sized(outline: Ellipse, usual: Ellipse, slack: float = 1.0) -> bool:
    return abs(math.log(outline.radius / usual.radius)) < slack * ODD_SIZE


def distinct_finds(finds: list[Find]) -> list[Find]:
    kept: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.support):
        if find.outline.radius > 0.7 * SMALLEST_RADIUS and not any(alike(o.outline, find.outline) for o in kept):
            kept.append(find)
    return kept


def reality(find: Find, sighting: Sighting, least_agreement: float = 0.0) -> float:
    """The chance that a round thing is there, from both models."""
    if sighting.visible < 0.1:
        return 0.0
    thing = min(max(sighting.real, 1e-3), 0.995)
    agreement = min(1.0, find.support / max(sighting.visible, 0.35))  # the finder should see what shows
    return 1 / (1 + (1 - thing) / thing * math.exp(-9 * (max(agreement, least_agreement) - 0.6)))


def _showing(sighting: Sighting) -> Array:
    """Points of the picture at which it shows."""
    assert sighting.mask is not None
    points: Array = mask_places(sighting.outline, len(sighting.mask))[sighting.mask > 0.5]
    return points


def _claimed(points: Array, by: Sighting) -> float:
    assert by.mask is not None
    unit = (points - (by.outline.x, by.outline.y)) @ np.linalg.inv(by.outline.shape)
    columns, rows = ((unit[np.linalg.norm(unit, axis=1) < 1] + 1) / 2 * len(by.mask)).astype(int).T
    return float((by.mask[rows, columns] > 0.5).sum() / max(1, len(points)))


def _is_mat(large: Sighting, candidates: list[tuple[float, Sighting]]) -> bool:
    carried = [
        (chance, small)
        for chance, small in candidates
        if small.outline.radius * MAT_RATIO < large.outline.radius
        and small.outline.distance(large.outline) < large.outline.radius
        and 1 - small.looks[Look.OTHER] > 0.8
    ]
    is_outdone = any(chance > 0.9 and large.printed <= max(0.9, small.printed) for chance, small in carried)
    return is_outdone or sum(chance for chance, _ in carried) > 1.5


def is_same_thing(sighting: Sighting, other: Sighting) -> bool:
    """Whether the other has its outline, or claims most of what shows of it."""
    if sighting.outline.distance(other.outline) > sighting.outline.radius + other.outline.radius:
        return False
    return alike(other.outline, sighting.outline) or _claimed(_showing(sighting), other) > SHARED_FACE


def _less_its_cover(sighting: Sighting, other: Sighting) -> Sighting:
    """The face model sees one disc at a time, and may take an edge in the art of the upper one for its rim."""
    own, mask = sighting.outline, sighting.mask
    if mask is None or other.outline is own or own.distance(other.outline) > own.radius + other.outline.radius:
        return sighting
    places = mask_places(own, len(mask))
    reach = other.outline.reach(places)
    shared = (reach < INNER) & (own.reach(places) < INNER)
    if not shared.any() or not STRAY_CLAIM < (mask[shared] > 0.5).mean() < 1 - STRAY_CLAIM:
        return sighting
    if _claimed(places[shared], other) < ON_TOP:
        return sighting
    mask = mask * (reach > 1)
    return replace(sighting, mask=mask, visible=shown_share(mask))


def distinct_things(candidates: list[tuple[float, Sighting]], usual: Ellipse | None = None) -> list[Sighting]:
    """Of real sightings that claim the same pixels, keeps the surest. Each comes with its chance.

    Size decides only among sure ones, as for a disc and its round art: an outline across two discs is larger too.
    """

    def rank(candidate: tuple[float, Sighting]) -> tuple[float, float]:
        chance, sighting = candidate
        is_odd = usual is not None and sighting.is_disc and not is_sized(sighting.outline, usual)
        return min(chance, SURE) * (ODD_RANK if is_odd else 1), sighting.visible * sighting.outline.radius

    real = [each for each in candidates if each[0] >= REAL]
    kept: list[Sighting] = []
    for _, sighting in sorted(real, key=rank, reverse=True):
        if not any(is_same_thing(sighting, other) for other in kept) and not _is_mat(sighting, real):
            kept.append(sighting)
    kept = [reduce(_less_its_cover, kept, sighting) for sighting in kept]
    return sorted(kept, key=lambda sighting: (sighting.outline.y, sighting.outline.x))


class Verifier:
    def __init__(self, model: Path) -> None:
        self._face_model = FaceModel(model)

    def settle(self, picture: Picture, outlines: list[Ellipse], looks: int = 3) -> list[Sighting]:
        """Looks again at each whose outline was far off, as its crop was too."""
        sightings = self._face_model.inspect(picture, outlines)
        moved = [i for i, outline in enumerate(outlines) if _is_unsettled(outline, sightings[i])]
        if moved and looks > 1:
            again = self.settle(picture, [sightings[i].outline for i in moved], looks - 1)
            for i, sighting in zip(moved, again, strict=True):
                sightings[i] = sighting
        return sightings


def _is_unsettled(before: Ellipse, sighting: Sighting) -> bool:
    return shift(before, sighting.outline) > SECOND_LOOK_SHIFT and sighting.real > CONCEIVABLE
