"""One round's outcome, from the camera's verdict and people's own call."""

from typing import Protocol

from slamvision.rules import (
    AmbiguousError,
    Call,
    Mode,
    Outcome,
    Pool,
    Reason,
    Round,
    RoundPlan,
    flipped_power,
    leave_for_review,
    overrule,
    settle,
    settle_by_power,
    total_power,
    uncalled,
)


class RoundVerdict(Protocol):
    """What the bookkeeping needs to know of the camera's verdict."""

    @property
    def pool_calls(self) -> tuple[Call, ...] | None:
        """One call for each pool disc, unseen and doubtful ones as ambiguous; None for an unknown pool."""

    @property
    def flipped_power(self) -> int:
        """Only what is certain."""

    @property
    def most_power(self) -> int | None:
        """The most that a review could make it; None for no bound."""

    @property
    def needs_review(self) -> bool: ...


def decide_round(round_: Round, planned: RoundPlan, verdict: RoundVerdict | None) -> Outcome:
    """People's call goes before the camera's. The verdict is None for a round that the camera did not catch."""
    if planned.has_own_call and round_.pool is not None:
        return _from_own_call(round_, round_.pool, planned, verdict)
    if planned.flipped is not None:
        return settle_by_power(round_, sum(mention.power for mention in planned.flipped))
    if verdict is None:
        most = None if round_.pool is None else total_power(round_.pool)
        return leave_for_review(round_, 0, most, "the camera did not catch this round: say what flipped")
    if verdict.needs_review and not planned.has_own_call:
        return leave_for_review(round_, verdict.flipped_power, verdict.most_power, "the camera is unsure")
    if verdict.pool_calls is None or _calls_understate(round_, verdict.pool_calls, verdict.flipped_power):
        return settle_by_power(round_, verdict.flipped_power)
    return settle(round_, verdict.pool_calls)


def _calls_understate(round_: Round, calls: tuple[Call, ...], certain_power: int) -> bool:
    """In training the POWER can be certain while the discs that make it up are not."""
    return round_.mode is Mode.TRAINING and flipped_power(calls) != certain_power


def _from_own_call(round_: Round, pool: Pool, planned: RoundPlan, verdict: RoundVerdict | None) -> Outcome:
    seen = uncalled(pool) if verdict is None or verdict.pool_calls is None else verdict.pool_calls
    try:
        calls = overrule(seen, planned.flipped, planned.neutral, identity_matters=round_.mode is Mode.TAKEOVER)
    except AmbiguousError as doubt:
        power = flipped_power(overrule(seen, planned.flipped, planned.neutral, identity_matters=False))
        return leave_for_review(round_, power, total_power(pool), str(doubt))
    if unknown := total_power(call.disc for call in calls if call.reason is Reason.AMBIGUOUS):
        power = flipped_power(calls)
        why = "the players' call leaves the side of some discs unknown: say what flipped"
        return leave_for_review(round_, power, power + unknown, why)
    return settle(round_, calls)
