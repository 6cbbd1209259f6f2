"""One slam and what follows from it (rules 9 to 11, 14 and 19)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from slamvision.rules.discs import Call, Disc, Reason, State, describe, flipped_power, without
from slamvision.rules.errors import InvalidError
from slamvision.rules.stakes import Pool

Takes = Mapping[str, tuple[Disc, ...]]

_WHY_NEUTRAL = {
    Reason.EDGE: "on the edge",
    Reason.OFF_FIELD: "off the field",
    Reason.AMBIGUOUS: "impossible to judge",
    None: "by the players' call",
}


class Mode(StrEnum):
    TRAINING = "training"
    TAKEOVER = "takeover"


@dataclass(frozen=True)
class Round:
    """All that is fixed before a slam (rule 6)."""

    number: int
    mode: Mode
    player: str  # who slams
    opponent: str
    pool: Pool | None  # None where nobody said what was staked
    notes: tuple[str, ...] = ()  # why the mode or the pool may not be what was asked for

    def __post_init__(self) -> None:
        if self.mode is Mode.TAKEOVER and self.pool is None:
            raise InvalidError("a takeover round needs both players' stakes")


@dataclass(frozen=True)
class Outcome:
    """What a round gave, and why."""

    round: Round
    flipped_power: int  # only what is certain
    most_power: int | None  # the most that a review could make it; None for no bound
    reasons: tuple[str, ...]
    needs_review: bool = False
    takes: Takes | None = None  # in takeover, what each player leaves with; `owner` is who staked the disc


def settle(round_: Round, calls: Sequence[Call]) -> Outcome:
    """The outcome of final calls, one for each disc of the pool."""
    if round_.pool is not None:
        _check_calls_cover(round_.pool, calls)
    power = flipped_power(calls)
    neutral = tuple(
        f"{call.disc} is neutral, {_WHY_NEUTRAL[call.reason]}, and goes back to {call.disc.owner}"
        for call in calls
        if call.state is State.NEUTRAL
    )
    if round_.mode is Mode.TRAINING:
        return Outcome(round_, power, power, (_score_reason(round_, power), *neutral))
    takes = {
        player: tuple(call.disc for call in calls if taker(call, round_) == player)
        for player in (round_.player, round_.opponent)
    }
    division = (
        f"{round_.player} slammed and takes what lies reverse up: {_describe_lying(State.REVERSE_UP, calls)}",
        f"{round_.opponent} takes what lies artwork up: {_describe_lying(State.ARTWORK_UP, calls)}",
    )
    return Outcome(round_, power, power, (*division, *neutral), takes=takes)


def settle_by_power(round_: Round, power: int) -> Outcome:
    """The outcome of a training round of which only the flipped POWER is known."""
    if round_.mode is Mode.TAKEOVER:
        raise InvalidError("a takeover round needs a call for every disc")
    return Outcome(round_, power, power, (_score_reason(round_, power),))


def leave_for_review(round_: Round, certain_power: int, most_power: int | None, why: str) -> Outcome:
    """An outcome in doubt: what is certain is scored, and no disc changes owner."""
    if round_.mode is Mode.TAKEOVER:
        meanwhile = "no disc changes owner until the round is reviewed"
    else:
        meanwhile = f"{round_.player} scores the {certain_power} POWER that is certain until the round is reviewed"
    return Outcome(round_, certain_power, most_power, (why, meanwhile), needs_review=True)


def taker(call: Call, round_: Round) -> str:
    """Who leaves with a disc after a takeover round (rule 19)."""
    match call.state:
        case State.REVERSE_UP:
            return round_.player
        case State.ARTWORK_UP:
            return round_.opponent
        case State.NEUTRAL:
            return call.disc.owner


def _check_calls_cover(pool: Pool, calls: Sequence[Call]) -> None:
    called = [call.disc for call in calls]
    if strangers := without(called, pool):
        raise InvalidError(f"called but not in the pool: {describe(strangers)}")
    if forgotten := without(pool, called):
        raise InvalidError(f"in the pool but not called: {describe(forgotten)}")


def _score_reason(round_: Round, power: int) -> str:
    if power == 0:
        return f"{round_.player} flipped nothing, which uses the turn"
    return f"{round_.player} scores the {power} POWER that flipped"


def _describe_lying(state: State, calls: Sequence[Call]) -> str:
    return describe(call.disc for call in calls if call.state is state)
