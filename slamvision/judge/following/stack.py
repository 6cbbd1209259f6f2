"""Finds the stack in a still."""

from dataclasses import dataclass

from slamvision.geometry import Ellipse
from slamvision.judge.following.still import Glimpse, Still, side_of
from slamvision.sighting import Look

UNTIDY = 0.7  # radii between the centres of discs that still make one stack
STACKED_CHANCE = 0.5  # that a disc lies on another; needed only where other discs lie about


@dataclass(frozen=True)
class Stack:
    top: Glimpse
    strays: int  # other discs in the field: spares, a Slammer that is an ordinary disc, or some not yet gathered

    def holds(self, outline: Ellipse, still: Still) -> bool:
        return self.top.outline_in(still).distance(outline) < UNTIDY * outline.radius


def stack_in(still: Still) -> Stack | None:
    """One pile with its artwork up. From straight above, it may look like a single disc."""
    discs = [disc for disc in still.discs if still.in_field(disc.outline)]
    if not discs:
        return None
    top = max(discs, key=lambda disc: disc.visible + disc.covers)
    strays = sum(disc.outline.distance(top.outline) > UNTIDY * top.outline.radius for disc in discs)
    if side_of(top) is not Look.FRONT or (strays and top.covers < STACKED_CHANCE):
        return None
    return Stack(Glimpse(still, top), strays)


def lone_stack_in(still: Still) -> Stack | None:
    stack = stack_in(still)
    return stack if stack and not stack.strays else None
