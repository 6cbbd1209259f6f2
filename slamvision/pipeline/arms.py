"""Which arm moves at the stack: where it comes into the picture, and its colour."""

import math

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.round_evidence import Arm
from slamvision.tracking.observation import Point, blended
from slamvision.vision.layouts import SEGMENTER_CELL

LEAST_LIMB = 0.7  # disc faces
EDGE = 2  # cells

# How much a limb counts, as fitted to which of the throws in generated matches were one player's.
THRUST, THRUST_POWER = 0.05, 0.7  # it rises with the disc faces that it has newly covered, and so few at rest
NEARNESS = 0.6  # it falls by these nats for each radius from the stack


def arm_in(picture: Picture, earlier: Array, hand: Array, stack: Point, radius: float) -> Arm | None:
    """From two masks of limbs, whose edges flicker, so thin strips do not count. Places and `radius` are in cells."""
    face, (height, width) = math.pi * radius**2, hand.shape
    came = cv2.morphologyEx((hand & ~earlier).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    if not came.any():
        return None
    _, labels, stats, _ = cv2.connectedComponentsWithStats(hand.view(np.uint8))
    arms = []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_LIMB * face) + 1:
        rows, columns = np.divmod(cells := np.flatnonzero(labels == label), width)
        at_edge = (rows < EDGE) | (columns < EDGE) | (rows >= height - EDGE) | (columns >= width - EDGE)
        if at_edge.any():
            x, y = columns - stack[0], rows - stack[1]
            thrust = (THRUST + np.count_nonzero(came.take(cells)) / face) ** THRUST_POWER
            weight = thrust * math.exp(-NEARNESS * math.sqrt((x**2 + y**2).min()) / radius)
            heading = math.atan2(y[at_edge].mean(), x[at_edge].mean())
            colour = np.log(picture[SEGMENTER_CELL * rows[::4], SEGMENTER_CELL * columns[::4]] + 10.0).mean(axis=0)
            arms.append(Arm(weight, (math.cos(heading), math.sin(heading)), tuple(colour.tolist())))
    return blended(arms) if arms else None
