"""The bookkeeping of one match, between the camera's verdicts and the rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from slamvision.judge.round_outcome import RoundVerdict, decide_round
from slamvision.rules import MatchPlan, Mode, Outcome, Round, Standing, Takes

__all__ = ["MatchScore", "RoundVerdict", "ScoredRound", "Scoresheet"]

VOID_TOLERANCE_SECONDS = 2.0  # people may note the hit and not the rest; restacking for another slam takes longer

VerdictT = TypeVar("VerdictT", bound=RoundVerdict)


@dataclass(frozen=True)
class ScoredRound(Generic[VerdictT]):
    number: int
    mode: Mode
    player: str
    time: float | None
    flipped_power: int
    needs_review: bool
    counted: bool
    takes: Takes | None
    reasons: tuple[str, ...]
    verdict: VerdictT | None  # None for a round that the camera did not catch


@dataclass(frozen=True)
class MatchScore(Generic[VerdictT]):
    rounds: tuple[ScoredRound[VerdictT], ...]
    totals: Mapping[str, int]
    finished: bool
    winner: str | None
    reason: str
    warnings: tuple[str, ...]


class Scoresheet(Generic[VerdictT]):
    """For each slam: `drop_if_void`, `coming_round`, `record`. After the last one: `finish`."""

    def __init__(self, plan: MatchPlan | None = None) -> None:
        self._plan = plan or MatchPlan()
        self._position = self._plan.opening()
        self._slams: list[tuple[VerdictT | None, float | None]] = []
        self._unused_voids = list(self._plan.void)

    def drop_if_void(self, time: float | None) -> bool:
        """True if the slam at this second is void and must not be recorded. Each void drops one slam."""
        if time is None or not self._unused_voids:
            return False
        nearest = min(self._unused_voids, key=lambda void: abs(void - time))
        if abs(nearest - time) > VOID_TOLERANCE_SECONDS:
            return False
        self._unused_voids.remove(nearest)
        return True

    def coming_round(self) -> Round:
        """The round of the next slam. Ask only once there is a slam, as stakes that were lost raise IllegalError."""
        self._add_unseen_rounds()
        return self._next_round()

    def record(self, verdict: VerdictT, time: float | None = None) -> ScoredRound[VerdictT]:
        """Score the coming round. An extra round becomes counted later, when its pair is complete."""
        self._add(self.coming_round(), verdict, time)
        return self._scored(self._position.outcomes[-1], self._position.standing)

    def so_far(self) -> MatchScore[VerdictT]:
        """The score of what is recorded. It never raises."""
        return self._score(())

    def finish(self) -> MatchScore[VerdictT]:
        """The final score, with unseen last rounds added and warnings for what the plan expected in vain."""
        self._add_unseen_rounds()
        played = len(self._slams)
        voids = [f"void = {void:g} drops nothing: no slam came to rest near that second" for void in self._unused_voids]
        unplayed = [
            f"round {planned.number} is in the match file, but was not reached"
            for planned in self._plan.rounds
            if planned.number > played
        ]
        return self._score((*voids, *unplayed))

    def _next_round(self) -> Round:
        planned = self._plan.round(len(self._slams) + 1)
        return self._position.next_round(planned.stakes, planned.consent)

    def _add_unseen_rounds(self) -> None:
        while self._plan.round(len(self._slams) + 1).unseen:
            self._add(self._next_round(), None, None)

    def _add(self, round_: Round, verdict: VerdictT | None, time: float | None) -> None:
        self._position = self._position.after(decide_round(round_, self._plan.round(round_.number), verdict))
        self._slams.append((verdict, time))

    def _score(self, last_warnings: tuple[str, ...]) -> MatchScore[VerdictT]:
        standing = self._position.standing
        rounds = tuple(self._scored(outcome, standing) for outcome in self._position.outcomes)
        warnings = (*self._warnings(standing), *last_warnings)
        return MatchScore(rounds, standing.totals, standing.finished, standing.winner, standing.reason, warnings)

    def _scored(self, outcome: Outcome, standing: Standing) -> ScoredRound[VerdictT]:
        round_ = outcome.round
        verdict, time = self._slams[round_.number - 1]
        counted = round_.number <= standing.counted_rounds
        own_call = ("the players called this round",) if self._plan.round(round_.number).has_own_call else ()
        uncounted = () if counted else (_why_uncounted(standing),)
        return ScoredRound(
            number=round_.number,
            mode=round_.mode,
            player=round_.player,
            time=time,
            flipped_power=outcome.flipped_power,
            needs_review=outcome.needs_review,
            counted=counted,
            takes=outcome.takes,
            reasons=(*round_.notes, *own_call, *outcome.reasons, *uncounted),
            verdict=verdict,
        )

    def _warnings(self, standing: Standing) -> Iterator[str]:
        if self._plan.first is None:
            yield f"assumed that {self._position.first} slams first; set `first` in a match file to say who did"
        for outcome in self._position.outcomes:
            number = outcome.round.number
            yield from (f"round {number}: {note}" for note in outcome.round.notes)
            if outcome.needs_review and self._plan.round(number).has_own_call:
                yield f"round {number}: {outcome.reasons[0]}"
            if number > standing.counted_rounds:
                yield f"round {number}: {_why_uncounted(standing)}"


def _why_uncounted(standing: Standing) -> str:
    if standing.finished:
        return f"not counted, as the match ended with round {standing.counted_rounds}"
    return f"not counted yet, as {standing.reason}"
