"""Notices a miss that was not seen, by the turn's having passed. Players take turns, each with their own arm."""

import math
from collections import deque
from dataclasses import replace

from slamvision.round_evidence import Arm
from slamvision.tracking.observation import Observation, Point, blended
from slamvision.tracking.stays import Stay

TURN_SECONDS = 1.0  # from one player's throw to the other's, at the quickest
WITHDRAWING_SECONDS = 0.6  # in which the arm that built the stack goes back
MOST_ALIKE = 2  # throws in a row by one arm; then the players look alike, and share a side
MOST_ARMS = 600  # frames that are remembered

# Fitted to which of the throws in generated matches were one player's.
THRUST_SECONDS = 0.12  # the spread of the frames around a hit that show whose it is
UNSEEN = 0.03  # an arm's weight at which it tells half of what it could
SAME_WAY, ANY_WAY, OTHER_COLOUR = 8.4, 4.1, 2.0  # nats

ONE_PLAYER, TWO_PLAYERS = 0.3, -3.0  # nats
SURELY_ONE = 1.8  # nats; with less, the order of all the arms is left to find the slip
NEAR_STACK = 0.2  # an arm's weight
ALONG_ARM = 0.8  # cosine


def for_one_player(first: Arm, second: Arm) -> float:
    """In nats, and none if either arm hardly showed."""
    shown = math.prod(arm.weight / (arm.weight + UNSEEN) for arm in (first, second))
    against = ANY_WAY + OTHER_COLOUR * math.dist(first.colour, second.colour)
    alike = first.way[0] * second.way[0] + first.way[1] * second.way[1]
    return shown * (SAME_WAY * alike - against * math.hypot(*first.way) * math.hypot(*second.way))


class Turns:
    """One arm throws twice in a row, though two players have been taking turns. No Slammer need show."""

    def __init__(self) -> None:
        self._arms = deque[tuple[float, Arm]](maxlen=MOST_ARMS)
        self._aims = deque[float](maxlen=MOST_ARMS)
        self.last_hit, self.last_arm = -math.inf, blended([])
        self._was_faint = False  # the last throw; if its arm throws again, it was most likely none
        self._alike = 0  # throws in a row that came from the arm before
        self._are_two = False  # the players have been told apart
        self._stood: float | None = None  # since when a stack has stood, with no round on it

    def update(self, seen: Observation, has_stack: bool, is_strewn: bool) -> None:
        if seen.arm:
            self._arms.append((seen.time, seen.arm))
        if is_strewn or (has_stack and self._stood is None):
            self._stood = None if is_strewn else seen.time

    def aimed(self, time: float) -> None:
        """A hand held a round thing beside the stack."""
        self._aims.append(time)

    def thrown(self, hit: float, stack_stays: bool, top: Stay | None = None, *, is_faint: bool = False) -> float | None:
        """Takes note of a throw. Gives the time of another one before it, if one seems to have been overlooked."""
        last, arm, overlooked = self.last_arm, self._arm(hit), None
        nats = for_one_player(arm, last)
        self._alike = (self._alike + 1) * (nats > ONE_PLAYER)
        start, end = self._earliest, hit - TURN_SECONDS
        if nats > SURELY_ONE and self._alike <= MOST_ALIKE and start < end:
            is_telling = self._are_two and self._alike == 1 and not self._was_faint
            overlooked = self._visit(start, end, last, arm) or ((start + end) / 2 if is_telling else None)
        elif top and self.last_hit == -math.inf:  # an arm that only came to the first stack may have built it
            start = max(start, top.since + WITHDRAWING_SECONDS)
            aims = [t for t in self._aims if start < t < end and for_one_player(self._arm(t), arm) < TWO_PLAYERS]
            overlooked = aims[-1] if len(aims) > 1 else None
        self._are_two = nats < TWO_PLAYERS or (self._are_two and self._alike < MOST_ALIKE)
        self._stood = min(hit, self._stood or hit) if stack_stays else None  # though it may not have been found yet
        self.last_hit, self.last_arm, self._was_faint = hit, arm, is_faint
        return overlooked

    def are_one(self, first: float, second: float) -> bool | None:
        """Whether the arms at those times may be one player's. None unless both showed."""
        nats = for_one_player(self._arm(first), self._arm(second))
        return True if nats > ONE_PLAYER else False if nats < TWO_PLAYERS else None

    def was_alone(self, since: float, time: float) -> bool:
        """No arm but the one at that time has been at the stack while there was time for a throw."""
        return self._visit(since + TURN_SECONDS, time - TURN_SECONDS, self._arm(time)) is None

    def has_passed(self, time: float) -> bool:
        """The arm at that time is plainly not the one that threw last."""
        return for_one_player(self._arm(time), self.last_arm) < TWO_PLAYERS

    def leads_back(self, time: float, way: Point) -> bool:
        """That way from the stack is where the arm at that time came from."""
        x, y = self._arm(time).way
        return x * way[0] + y * way[1] > ALONG_ARM * math.hypot(x, y) * math.hypot(*way)

    def overdue(self, built: float) -> float | None:
        """The same when no throw will follow: an arm came to the stack, whose top has lain since `built`."""
        was_missed = self._stood is not None and self._stood < self.last_hit  # the same arm may fetch the Slammer
        start = max(self._earliest, built + WITHDRAWING_SECONDS)
        return self._visit(start, math.inf, *[self.last_arm] * was_missed)

    @property
    def _earliest(self) -> float:
        """At which the next throw may come."""
        stood = math.inf if self._stood is None else self._stood
        return max(stood + WITHDRAWING_SECONDS, self.last_hit + TURN_SECONDS)

    def _visit(self, start: float, end: float, *others: Arm) -> float | None:
        """When an arm that is none of those was most plainly at the stack."""
        arms = ((time, self._arm(time)) for time, _ in self._arms if start < time < end)
        visits = [(arm.weight, time) for time, arm in arms if all(for_one_player(arm, o) < TWO_PLAYERS for o in others)]
        weight, time = max(visits, default=(0, None))
        return time if weight > NEAR_STACK else None

    def _arm(self, time: float) -> Arm:
        """The one that moved about then."""
        lately = (((then - time) / THRUST_SECONDS, arm) for then, arm in self._arms)
        return blended(
            [replace(arm, weight=arm.weight * math.exp(-(off**2) / 2)) for off, arm in lately if abs(off) < 4]
        )
