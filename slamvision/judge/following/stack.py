"""Finds the stack in a still."""

from collections.abc import Sequence
from dataclasses import dataclass

from slamvision.geometry import Ellipse
from slamvision.judge.following.still import Glimpse, Still, sure_side
from slamvision.sighting import Look, Sighting

UNTIDY = 0.7  # radii between the centres of discs that still make one stack
STACKED_CHANCE = 0.5  # that a disc lies on another; needed only where other discs lie about
SHOWING = 0.5  # share of a face; with less and nothing on top of it, it is a pattern in the floor


@dataclass(frozen=True)
class Stack:
    top: Glimpse
    strays: int  # other discs in the field: spares, a Slammer that is an ordinary disc, or some not yet gathered

    def holds(self, outline: Ellipse, still: Still) -> bool:
        return self.top.outline_in(still).distance(outline) < UNTIDY * outline.radius


def discs_in_play(still: Still) -> list[Sighting]:
    return [
        disc
        for disc in still.discs
        if still.in_field(disc.outline) and disc not in still.spares and not _is_pattern(disc, still)
    ]


def stack_of(discs: Sequence[Sighting], still: Still) -> Stack | None:
    """One pile with its artwork up. From straight above, it may look like a single disc."""
    if not discs:
        return None
    top = max(discs, key=lambda disc: disc.visible + disc.covers)
    strays = sum(disc.outline.distance(top.outline) > UNTIDY * top.outline.radius for disc in discs)
    if sure_side(top) is Look.REVERSE or (strays and top.covers < STACKED_CHANCE):
        return None
    return Stack(Glimpse(still, top), strays)


def stack_in(still: Still) -> Stack | None:
    return stack_of(discs_in_play(still), still)


def lone_stack_in(still: Still) -> Stack | None:
    stack = stack_in(still)
    return stack if stack and not stack.strays else None


def _is_pattern(disc: Sighting, still: Still) -> bool:
    outline = disc.outline
    covered = any(s is not disc and s.outline.distance(outline) < 2 * outline.radius for s in still.sightings)
    return disc.visible < SHOWING and not covered and not still.by_hand(outline)
