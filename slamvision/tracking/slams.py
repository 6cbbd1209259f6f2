"""Whether something was a slam: what flights and aims say, a record of features, and the table that decides it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from slamvision.geometry import Ellipse
from slamvision.round_evidence import Caveat
from slamvision.tracking.observation import Flight, Point


class Sure(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


class Effect(Enum):
    """What has become of the stack, or with none, of the field."""

    NONE = auto()
    SLID = auto()  # the same front is on top, a little further on
    CHANGED = auto()  # one other pile lies there, or nothing
    SCATTERED = auto()  # several discs lie anew
    LAID_OUT = auto()  # a hand put them there, slowly or tidily


class GapFits(IntEnum):
    """What would fit into the time for which the field did not show."""

    NOTHING = 0
    THROW = 1
    STACKING = 2  # and a throw
    ROUND = 3


@dataclass(frozen=True)
class Features:
    stack: Sure  # one stood
    throw: Sure  # a small thing flew
    effect: Effect
    by_hand: bool  # a limb was on all that moved, until it lay still
    unseen: GapFits

    def __str__(self) -> str:
        return ", ".join(f"{name} {getattr(value, 'name', value)}" for name, value in vars(self).items()).lower()


@dataclass(frozen=True)
class Row:
    """It fits features that are at least so sure, and have one of its effects."""

    stack: Sure
    throw: Sure
    effects: tuple[Effect, ...]
    caveat: Caveat | None
    by_hand: bool = True  # whether it also fits what a hand did
    unseen: GapFits = GapFits.NOTHING

    def fits(self, seen: Features) -> bool:
        enough = seen.stack >= self.stack and seen.throw >= self.throw and seen.unseen >= self.unseen
        return enough and seen.effect in self.effects and (self.by_hand or not seen.by_hand)


NO, MAYBE, YES = Sure
NONE, SLID, CHANGED, SCATTERED, LAID_OUT = Effect

# The first row that fits makes it a round, to be reviewed if the row has a caveat. With none, it was no slam.
TABLE = (
    Row(MAYBE, NO, tuple(Effect), Caveat.UNWATCHED, unseen=GapFits.THROW),
    Row(NO, NO, (SCATTERED,), Caveat.UNWATCHED, unseen=GapFits.STACKING),
    Row(NO, NO, (CHANGED, LAID_OUT), Caveat.UNWATCHED, unseen=GapFits.ROUND),
    Row(MAYBE, YES, (SCATTERED,), None),
    Row(YES, MAYBE, (SCATTERED,), None),
    Row(MAYBE, MAYBE, (SCATTERED,), None, by_hand=False),
    Row(MAYBE, NO, (SCATTERED,), Caveat.MAYBE_SLAM),
    Row(YES, YES, (NONE, SLID), None),
    Row(YES, MAYBE, (CHANGED,), None, by_hand=False),
    Row(MAYBE, YES, (SLID,), None, by_hand=False),
    Row(YES, NO, (CHANGED,), Caveat.MAYBE_SLAM, by_hand=False),
    Row(MAYBE, YES, (NONE, SLID), Caveat.MAYBE_MISS),
    Row(MAYBE, YES, (CHANGED,), Caveat.NO_STACK, by_hand=False),
    Row(YES, YES, (LAID_OUT,), Caveat.TOUCHED, by_hand=False),
    Row(MAYBE, MAYBE, (LAID_OUT,), Caveat.MAYBE_SLAM),
    Row(YES, YES, (CHANGED,), Caveat.TOUCHED),
    Row(YES, MAYBE, (CHANGED,), Caveat.MAYBE_SLAM),
    Row(NO, YES, (SCATTERED, SLID), Caveat.NO_STACK),
    Row(NO, NO, (SCATTERED,), Caveat.NO_STACK, by_hand=False),
    Row(NO, YES, (CHANGED,), Caveat.NO_STACK, by_hand=False),
)


def decide(features: Features) -> Row | None:
    return next((row for row in TABLE if row.fits(features)), None)


SURELY_THROWN, MAYBE_THROWN = 0.97, 0.1  # the spotter's chance
THROWN = {Sure.YES: 0.7, Sure.MAYBE: 0.35}  # the flights' chances, added up
LEAST_FLIGHT = 0.22  # chance; less is a fingertip or a shadow
PLAIN_FLIGHT = 0.5  # chance; a knee at the picture's edge seldom gets so much
BURST_SECONDS = 0.5
MOST_FLIGHTS = 40  # a throw is among the first
SAME_WAY = math.radians(25)  # as seen from the stack; a thing in the air is seen to one side of its track
ONE_STEP = 5.0  # radii that a thing on its way back covers between two frames
NO_RETURN = 1.5  # the same, for one that was speeding away
FAST = 20.0  # radii a second
NEXT_SEEN_SECONDS = 0.2
BY_STACK = 4.0  # radii
AIMING = 7.0  # radii; a Slammer that is held high seems far to the side
NOT_STACK = 2.0  # radii; what a hand seems to hold nearer to the stack may be the stack


@dataclass(frozen=True)
class Holding:
    """When a hand last held a round thing, and when one that cannot have been the stack."""

    last: float = -math.inf
    apart: float = -math.inf

    def then(self, time: float, aim: Point | None, stacks: Sequence[Ellipse]) -> "Holding":
        if aim is None:
            return self
        gaps = [math.dist(aim, (stack.x, stack.y)) / stack.radius for stack in stacks]
        is_apart = bool(gaps) and NOT_STACK < min(gaps) < AIMING
        return Holding(time, time if is_apart else self.apart)


def burst(flights: Sequence[Flight]) -> float:
    """The most that flew within a moment, as slips of the segmenter come one at a time."""
    bursts = (
        [f.chance for f in flights if 0 <= f.time - first.time < BURST_SECONDS] for first in flights[:MOST_FLIGHTS]
    )
    return max(map(sum, bursts), default=0.0)


def hit_time(flights: Sequence[Flight], stack: Ellipse) -> float | None:
    return next((f.time for f in flights if math.dist(f.place, (stack.x, stack.y)) < BY_STACK * stack.radius), None)


def thrown(flights: Sequence[Flight]) -> Sure:
    most = burst(flights)
    return next((sure for sure, least in THROWN.items() if most >= least), Sure.NO)


def is_past(flights: Sequence[Flight], stack: Ellipse) -> bool:
    """Something flew by the stack, or away from it."""
    gaps = [math.dist(flight.place, (stack.x, stack.y)) / stack.radius for flight in flights]
    return bool(gaps) and (min(gaps) < BY_STACK or gaps[-1] > min(gaps) + 1)


def flown_out(flights: Sequence[Flight], stack: Ellipse, landed: Sequence[Ellipse]) -> int:
    """How many things were last seen at the picture's edge, and neither turned back nor lie there."""
    centre, gone = (stack.x, stack.y), 0
    hit = hit_time(flights, stack) or -math.inf
    outer = [flight for flight in flights if flight.leaving and flight.time > hit]  # until then it was coming in
    while outer:
        last = outer.pop()
        outer = [flight for flight in outer if not _is_same_way(centre, last.place, flight.place)]
        next_seen = [flight.place for flight in flights if 0 < flight.time - last.time < NEXT_SEEN_SECONDS]
        later = [*next_seen, *((thing.x, thing.y) for thing in landed)]
        reach = stack.radius * (NO_RETURN if _was_seen_leaving(last, flights, stack) else ONE_STEP)
        near = (place for place in later if math.dist(place, last.place) < reach)
        chances = (f.chance for f in flights if f.time >= hit and _is_same_way(centre, last.place, f.place))
        gone += max(chances) > PLAIN_FLIGHT and not any(_is_same_way(centre, last.place, place) for place in near)
    return gone


def _was_seen_leaving(last: Flight, flights: Sequence[Flight], stack: Ellipse) -> bool:
    """It came there fast, and from the stack's side, so it is not at the turn of a high bounce."""
    centre = (stack.x, stack.y)
    return last.chance > THROWN[Sure.YES] and any(
        math.dist(centre, last.place) - math.dist(centre, flight.place)
        > FAST * stack.radius * (last.time - flight.time)
        for flight in flights
        if 0 < last.time - flight.time < NEXT_SEEN_SECONDS / 2 and _is_same_way(centre, last.place, flight.place)
    )


def _is_same_way(centre: Point, first: Point, second: Point) -> bool:
    one, other = (math.atan2(y - centre[1], x - centre[0]) for x, y in (first, second))
    return abs(math.remainder(one - other, math.tau)) < SAME_WAY
