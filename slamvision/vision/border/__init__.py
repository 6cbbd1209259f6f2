"""Finds the outer border of the mat or tape that marks the field: a model says where it is, and its edges how far."""

from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse, depth_in
from slamvision.vision.border.region import field_regions, polygon_of
from slamvision.vision.border.tracing import BorderScene, is_thin_line, traced

SMALLEST_PICTURE = 64  # pixels
NARROWEST_FIELD = 6.5  # radii: four discs, foreshortened by a tilt of 35°
FEWEST_ON_FIELD = 0.5  # share of the things
MOST_MISFIT = 0.03  # beyond it, the field is neither round nor four-sided
MOST_DOUBT = 1.0  # of a rough border
# For each doubt of the model's, the share of the border that must lie on an edge. At the last, no edge will do.
PLAIN_EDGE = (0.05, 0.25, 1.0, 3.0), (0.35, 0.75, 0.95, 1.01)


def find_border(picture: Picture, things: Sequence[Ellipse] = ()) -> Array | None:
    """The outer border of the mat or tape as a polygon in pixels, or None where it is not plain.

    `things` are the round things already found. They give the scale, and most must lie on the field.
    """
    return if_played_on(find_borders(picture, things)[0], things)


def if_played_on(border: Array | None, things: Sequence[Ellipse], share: float = FEWEST_ON_FIELD) -> Array | None:
    """None unless it has room for play, and holds that share of the things."""
    if border is None or not things:
        return border
    if min(cv2.minAreaRect(border.astype(np.float32))[1]) < NARROWEST_FIELD * min(thing.radius for thing in things):
        return None
    depths = depth_in(border, np.array([(thing.x, thing.y) for thing in things]))
    return border if np.mean(depths > [-thing.radius for thing in things]) >= share else None


def find_borders(picture: Picture, things: Sequence[Ellipse]) -> tuple[Array | None, Array | None]:
    """The plain border, and where the field roughly lies."""
    scene, rough = BorderScene(picture, things), None
    for region in field_regions(picture) if min(picture.shape[:2]) >= SMALLEST_PICTURE else ():
        figure = region.figure if region.misfit < MOST_MISFIT else None
        trace = None if figure is None else traced(scene, figure)
        if trace and trace.edge >= np.interp(region.doubt, *PLAIN_EDGE):
            border = polygon_of(trace.figure)
            return None if is_thin_line(scene, border) else border, border
        if rough is None and region.doubt < MOST_DOUBT:
            rough = region.hull if figure is None else polygon_of(figure)
    return None, rough
