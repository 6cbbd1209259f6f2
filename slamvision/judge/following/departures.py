"""Whether a disc flew out of the picture, so that it may be dropped back while a pile is uncovered."""

import math

from slamvision.geometry import Ellipse
from slamvision.judge.following.motion import Point
from slamvision.judge.following.slams import Slam
from slamvision.judge.following.still import is_slammer

SAME_WAY = math.radians(25)  # as seen from the stack; a thing in the air is seen to one side of its track
REBOUND = 2.0  # radii by which a thing may end up nearer to the stack than it was seen


def may_have_lost_a_disc(slam: Slam) -> bool:
    """Things were seen on their way out and lie nowhere on that way, and more of them than the Slammer."""
    if slam.stack is None:
        return False
    stack, things = slam.stack.top.outline_in(slam.first), slam.first.sightings
    landed = [_polar((thing.outline.x, thing.outline.y), stack) for thing in things]
    flown, gone = [_polar(point, stack) for point in slam.outbound], 0
    while flown:
        way, far = flown.pop()  # where something was last seen on this way
        turned_back = any(_is_same_way(way, other) and reach > far for other, reach in flown)  # as from a high bounce
        came_down = any(_is_same_way(way, other) and reach > far - REBOUND for other, reach in landed)
        gone += not (turned_back or came_down)
        flown = [(other, reach) for other, reach in flown if not _is_same_way(way, other)]
    return gone > (0 if any(map(is_slammer, things)) else 1)


def _polar(point: Point, stack: Ellipse) -> tuple[float, float]:
    """In radians and radii."""
    x, y = point[0] - stack.x, point[1] - stack.y
    return math.atan2(y, x), math.hypot(x, y) / stack.radius


def _is_same_way(first: float, second: float) -> bool:
    return abs(math.remainder(first - second, math.tau)) < SAME_WAY
