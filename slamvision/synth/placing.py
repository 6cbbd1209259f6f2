"""Where pucks come to rest: apart, touching, or on one another."""

import math
from collections.abc import Sequence

from slamvision.synth.dice import Dice
from slamvision.synth.things import Puck


def settle(puck: Puck, placed: Sequence[Puck], dice: Dice) -> None:
    """Lets a puck down on what is already there; with its centre unsupported, it tips."""
    puck.z, puck.lean = 0.0, 0.0
    below = [other for other in placed if puck.gap(other) < 0.98]
    if not below:
        return
    support = max(below, key=lambda other: other.z + other.thickness)
    height = support.z + support.thickness
    if puck.gap(support) < 0.5:
        puck.z, puck.lean, puck.heading = height, support.lean, support.heading
    else:
        puck.z = height * 0.7
        puck.lean = min(0.5, math.asin(min(1, puck.z / puck.radius))) * dice.uniform(0.5, 1)
        puck.heading = math.atan2(puck.y - support.y, puck.x - support.x)


def put_beside(puck: Puck, other: Puck, gap: float, dice: Dice) -> None:
    heading, distance = dice.turn(), gap * (puck.radius + other.radius)
    puck.x, puck.y = other.x + distance * math.cos(heading), other.y + distance * math.sin(heading)


def put_apart(puck: Puck, placed: Sequence[Puck], reach: float, dice: Dice, gap: float = 1.05) -> None:
    """Somewhere within `reach` of the origin; clear of the others, if there is room."""
    for _ in range(60):
        heading, distance = dice.turn(), reach * math.sqrt(dice.random())
        puck.x, puck.y = distance * math.cos(heading), distance * math.sin(heading)
        if all(puck.gap(other) > gap for other in placed):
            return


def put_touching(puck: Puck, placed: Sequence[Puck], dice: Dice) -> None:
    for _ in range(30):
        put_beside(puck, dice.choice(placed), 1.0, dice)
        if all(puck.gap(other) > 0.99 for other in placed):
            return


def stand_up(puck: Puck, dice: Dice, low: float = 0.6, high: float = 1.55) -> None:
    puck.lean, puck.heading = dice.uniform(low, high), dice.turn()
    puck.z = puck.radius * math.sin(puck.lean)
