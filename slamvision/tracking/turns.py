"""Notices a miss that was not seen, by the turn's having passed. Players take turns, each from their own side."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from slamvision.arrays import Array
from slamvision.sighting import Sighting
from slamvision.tracking.observation import Observation

TURN_SECONDS = 1.0  # from one player's throw to the other's, at the quickest
WITHDRAWING_SECONDS = 0.6  # after a hit, in which the arm that threw goes back
LEAST_ARM = 4.0  # disc faces that it leaves bare meanwhile
OTHER_SIDE = 0.7  # between two mean directions; one player's own differ by less in over nine of ten generated throws
ACROSS = 1.0  # the same, for an arm that is surely the other player's
NEXT_THROW_SECONDS = 1.35  # an arm that goes back sooner before a hit was squaring the stack up
MOST_ALIKE = 2  # throws in a row from the side of the one before; then a side was misjudged, or the players share it
MOST_WITHDRAWALS = 1000  # frames that are remembered


class Sides:
    """Two throws in a row come from one side, and between them an arm went back to another. No Slammer need show."""

    def __init__(self) -> None:
        self._withdrawals = deque[tuple[float, float, float, float]](maxlen=MOST_WITHDRAWALS)
        self._from_stack = deque[float](maxlen=MOST_WITHDRAWALS)  # the times of those that began there
        self._last_hit, self._last_side = -math.inf, self._side(0)
        self._reached, self._alike = -math.inf, 0
        self._stood: float | None = None  # since when a stack has stood, with no round on it

    def update(self, seen: Observation, stacks: Sequence[Sighting], is_strewn: bool) -> None:
        if any(stack in seen.reached for stack in stacks):
            self._reached = seen.time
        if seen.withdrawal:
            area, (x, y) = seen.withdrawal.area, seen.withdrawal.way
            self._withdrawals.append((seen.time, area, area * x, area * y))
            self._from_stack += [seen.time] * (seen.time - self._reached < WITHDRAWING_SECONDS / 2)
        if is_strewn or (stacks and self._stood is None):
            self._stood = None if is_strewn else seen.time
        if self._last_hit < seen.time < self._last_hit + 2 * WITHDRAWING_SECONDS:
            self._last_side = self._side(self._last_hit)

    def thrown(self, hit: float, stack_stays: bool) -> float | None:
        """Takes note of a throw. Gives the time of another one before it, if one seems to have been overlooked."""
        last, side, overlooked = self._last_side, self._side(hit), None
        if last is not None and side is not None:
            self._alike = (self._alike + 1) * (math.dist(last, side) < OTHER_SIDE)
            visits = self._visits(-math.inf, hit - NEXT_THROW_SECONDS) if self._alike == 1 else []
            time, other = max(visits, default=(None, side), key=lambda visit: math.dist(visit[1], side))
            overlooked = time if min(math.dist(last, other), math.dist(side, other)) > ACROSS else None
        self._stood, self._last_hit, self._last_side = self._stood if stack_stays else None, hit, side
        return overlooked

    def are_one(self, first: float, second: float) -> bool | None:
        """Whether the arms that went back from those times may be one player's. None unless both showed."""
        one, other = self._side(first), self._side(second)
        return None if one is None or other is None else math.dist(one, other) <= ACROSS

    def overdue(self, built: float) -> float | None:
        """The same when no throw will follow: an arm went back from the stack, whose top has lain since `built`."""
        visits = [each for each in self._visits(built + WITHDRAWING_SECONDS, math.inf) if each[0] in self._from_stack]
        if self._stood is not None and self._stood < self._last_hit:  # whoever missed it may have fetched the Slammer
            last = self._last_side if self._alike < MOST_ALIKE else None
            visits = [(time, side) for time, side in visits if last is not None and math.dist(side, last) > ACROSS]
        return visits[-1][0] if visits else None

    def _visits(self, start: float, end: float) -> list[tuple[float, Array]]:
        """When an arm went back, and to which side. It is not the arm that built the stack or last threw."""
        stood = math.inf if self._stood is None else self._stood
        start = max(start, stood + WITHDRAWING_SECONDS, self._last_hit + TURN_SECONDS)
        times = [time for time, *_ in self._withdrawals if start < time < end]
        return [(time, side) for time in times if (side := self._side(time)) is not None]

    def _side(self, start: float) -> Array | None:
        """The mean direction in which limbs went from then on."""
        lately = [each for time, *each in self._withdrawals if start <= time < start + WITHDRAWING_SECONDS]
        area, *way = np.reshape(lately, (-1, 3)).sum(axis=0)
        return np.array(way) / area if area > LEAST_ARM else None
