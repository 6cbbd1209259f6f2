"""Notices a miss that was not seen, by the turn's having passed: the Slammer is next aimed from the other side."""

import numpy as np

from slamvision.arrays import Array
from slamvision.judge.following.slams import Slam
from slamvision.judge.following.stack import Stack, lone_stack_in
from slamvision.judge.following.staying import also_in
from slamvision.judge.following.still import Still, held_slammers
from slamvision.judge.following.target import NEAR_STACK
from slamvision.judge.following.witness import Witness

TURN_PASSED = "one player aimed and then the other, but no throw was seen: say whether the first one missed"


class Aims:
    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._aimed: tuple[Stack, Array] | None = None  # with the direction that the arm came from
        self._miss: Slam | None = None  # what it would be, once that hand has gone

    def forget(self) -> None:
        self._aimed = self._miss = None

    def see_free(self, still: Still) -> None:
        """Take a still with a free field that showed no slam."""
        if not self._aimed or not also_in(self._aimed[0].top, still, self._witness):
            self.forget()
        elif not self._miss:
            stack = self._aimed[0]
            self._miss = Slam(stack.top.still, still, stack, (TURN_PASSED,))

    def see_covered(self, before: Still, still: Still) -> Slam | None:
        """Gives the earlier miss that this hand points to. `before` is the last still with a free field."""
        stack = lone_stack_in(before)
        if not stack or (side := _aimed_from(stack, still)) is None:
            return None
        miss = self._miss if self._aimed and side @ self._aimed[1] < 0 else None
        self._aimed, self._miss = (stack, side), None
        return miss


def _aimed_from(stack: Stack, still: Still) -> Array | None:
    place = stack.top.outline_in(still)
    held = held_slammers(still)
    if still.hand is None or not any(place.distance(slammer) < NEAR_STACK * place.radius for slammer in held):
        return None
    arm = np.argwhere(still.hand).mean(axis=0)[::-1] * still.size / still.hand.shape[::-1]
    side: Array = arm - (place.x, place.y)
    return side
