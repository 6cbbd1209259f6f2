"""A generated table, furnished with someone's own discs or mat."""

from collections.abc import Sequence

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.camera import Camera
from slamvision.synth.faces import Design
from slamvision.synth.tables import Table
from slamvision.synth.things import DISC_RADIUS

LEAST_HALF_FIELD = 5 * DISC_RADIUS  # millimetres; a smaller field has no room for a pool


def stake(table: Table, designs: Sequence[Design]) -> None:
    """Swaps the invented pool for some of these, with twins if they are few."""
    count = len(table.pool)
    table.pool = table.dice.sample(list(designs) * -(-count // len(designs)), count)


def lay_mat(table: Table, photo: Picture, field: Array) -> None:
    """The photo, of the table's size, becomes the ground as it is. `field` is the border in its pixels."""
    height, width = photo.shape[:2]
    centre = field.mean(axis=0)
    room = max(1.0, cv2.pointPolygonTest(field.astype(np.float32), centre.tolist(), True))
    zoom = min(table.camera.zoom, room / LEAST_HALF_FIELD)
    x, y = (np.array([width - 1, height - 1]) / 2 - centre) / zoom
    table.camera = Camera(width, height, zoom, table.camera.distance, target=(x, y))
    table.ground, table.field, table.border, table.half_field = photo, field, (field - centre) / zoom, room / zoom
