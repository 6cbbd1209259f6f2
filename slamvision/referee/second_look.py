"""Looks again only where the picture has changed, as the models take most of the referee's time."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting, View
from slamvision.vision.eye import Eye

TOUCHED = 1.1  # radii; a change this near a centre may have moved the disc or uncovered more of it
MARGIN = 2.5  # radii around the change; holds the whole of any disc that it touches, and the face model's crop
SAME_THING = 0.2  # radii between centres


def look_again(eye: Eye, picture: Picture, radius: float, earlier: Sequence[Sighting], changed: Array) -> View:
    """`earlier` is in this picture's pixels. `changed` is a small mask that spans it."""
    size = picture.shape[1], picture.shape[0]
    if not changed.any():
        return View(size, tuple(earlier))
    scale = size[0] / changed.shape[1]
    gaps = cv2.distanceTransform(cv2.bitwise_not(changed), cv2.DIST_L2, 3) * scale

    def touched(outline: Ellipse) -> bool:
        column, row = np.clip((outline.x / scale, outline.y / scale), 0, np.subtract(gaps.shape[::-1], 1)).astype(int)
        return bool(gaps[row, column] < TOUCHED * outline.radius)

    x, y, width, height = cv2.boundingRect(changed)
    left, top = (max(0, math.floor(at * scale - MARGIN * radius)) for at in (x, y))
    right, bottom = (math.ceil(at * scale + MARGIN * radius) for at in (x + width, y + height))
    view = eye.look(picture[top:bottom, left:right], radius)
    found = [replace(s, outline=replace(s.outline, x=s.outline.x + left, y=s.outline.y + top)) for s in view.sightings]

    def overlooked(outline: Ellipse) -> bool:
        inset = min(outline.x - left, outline.y - top, right - outline.x, bottom - outline.y)
        return inset > MARGIN / 2 * radius and all(outline.distance(old.outline) > radius / 2 for old in earlier)

    found = [sighting for sighting in found if touched(sighting.outline) or overlooked(sighting.outline)]
    kept = [
        old
        for old in earlier
        if not touched(old.outline) and all(old.outline.distance(new.outline) > SAME_THING * radius for new in found)
    ]
    limbs = None
    if view.limbs is not None:
        zoom = view.size[0] / view.limbs.shape[1] / scale
        limbs = cv2.warpAffine(
            view.limbs, np.array([[zoom, 0, left / scale], [0, zoom, top / scale]]), gaps.shape[::-1]
        )
    return View(size, (*kept, *found), limbs)
