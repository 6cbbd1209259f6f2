"""Between the camera and a match: a verdict becomes a slam, and the match's log becomes a score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Generic, TypeVar, cast

from slamvision.judge.verdict import DiscCall, Question, Verdict
from slamvision.rules import (
    Call,
    Disc,
    Knocked,
    Match,
    MatchPlan,
    Mode,
    Outcome,
    Pool,
    Reason,
    Round,
    RoundPlan,
    Slammed,
    Standing,
    Takes,
    Unseen,
    uncalled,
)
from slamvision.rules.events import NOBODY, Answer, MatchEvent, RoundDoubt, RoundRecord

STRUCK = (
    "{}: what looked like a throw at {:.1f} s is not counted, as the players' arms show that it took no turn;"
    " if it was a slam, restore it with `slamvision review`"
)

_ASKED = {
    Question.SIDE: "side",
    Question.STRAY: "side",
    Question.BORDER: "border",
    Question.LEAN: "lean",
    Question.POWER: "identity",
    Question.IDENTITY: "identity",
}
_MAY_BE_ANOTHER = {Question.POWER, Question.IDENTITY, Question.STRAY}
_UNSEEN = {Question.HIDDEN, Question.MISSING}

VerdictT = TypeVar("VerdictT", bound=Verdict)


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
    waits_for: int | None = None  # where only the player is in doubt: the earlier round that may have been no slam

    @property
    def has_question(self) -> bool:
        """Of its own."""
        return self.needs_review and self.waits_for is None

    @property
    def turn_advice(self) -> tuple[str, ...]:
        return (f"whose turn it was depends on whether round {self.waits_for} was a slam",) if self.waits_for else ()


@dataclass(frozen=True)
class MatchScore(Generic[VerdictT]):
    rounds: tuple[ScoredRound[VerdictT], ...]
    totals: Mapping[str, int]
    finished: bool
    winner: str | None
    reason: str
    warnings: tuple[str, ...]


class Scoresheet(Generic[VerdictT]):
    """The referee's way to a match, which holds all there is to know.

    For each slam: `drop_if_void`, `coming_round`, `record`. After the last one: `finish`.
    """

    def __init__(self, match: Match | MatchPlan | None = None) -> None:
        self.match = match if isinstance(match, Match) else Match.from_plan(match or MatchPlan())

    def drop_if_void(self, time: float | None) -> bool:
        """True if the slam at this second is void and must not be recorded. Each void drops one slam."""
        if time is None or not self.match.is_void(time):
            return False
        self.match.push(Knocked(time))
        return True

    def coming_round(self) -> Round:
        """The round of the next slam. Ask only once there is a slam, as stakes that were lost raise IllegalError."""
        self._add_unseen_rounds()
        return self.match.coming_round

    def record(self, verdict: VerdictT, time: float | None = None) -> ScoredRound[VerdictT]:
        """Score the coming round. An extra round becomes counted later, when its pair is complete."""
        coming = self.coming_round()
        self.match.push(slam_from(verdict, coming.pool, coming.mode, time))
        record, outcome = self.match.rounds[-1], self.match.position.outcomes[-1]
        return self._scored(record, outcome, self.match.standing, self._first_toss_up())

    def revise(self, verdict: VerdictT, revised: VerdictT) -> MatchScore[VerdictT] | None:
        """Gives the score up to and with that round. None, and no change, if people's word since may bear on it."""
        log, since = self.match.log, self._since(verdict)
        number = len(self.match.rounds) - sum(isinstance(event, Slammed | Unseen) for event in since)
        said = [event for event in since if not isinstance(event, Slammed | Unseen | Knocked)]
        if len(since) == len(log) or not all(isinstance(event, Answer) and event.round != number for event in said):
            return None
        if revised is verdict and not since:
            return self.so_far()
        *_, slam = (self.match.pop() for _ in range(len(since) + 1))
        self.record(revised, cast(Slammed, slam).time)
        score = self.so_far()
        for event in since:
            self.match.push(event)
        return score

    def strike(self, verdict: VerdictT) -> MatchScore[VerdictT]:
        """Takes it out of a match that `may_strike` and has no answer yet. Gives the score up to and with it."""
        since = self._since(verdict)
        for _ in since:
            self.match.pop()
        score = self.so_far()
        self.match.pop()
        for event in since:
            self.match.push(event)
        return score

    def _since(self, verdict: VerdictT) -> list[MatchEvent]:
        later = takewhile(lambda event: getattr(event, "source", None) is not verdict, reversed(self.match.log))
        return list(later)[::-1]

    def so_far(self) -> MatchScore[VerdictT]:
        """The score of what is recorded. It never raises."""
        return self._score(())

    def finish(self) -> MatchScore[VerdictT]:
        """The final score, with unseen last rounds added and warnings for what the plan expected in vain."""
        self._add_unseen_rounds()
        match, played = self.match, len(self.match.rounds)
        voids = [f"void = {void:g} drops nothing: no slam came to rest near that second" for void in match.voids]
        unplayed = [
            f"round {event.number} is in the match file, but was not reached"
            for event in match.log
            if isinstance(event, RoundPlan) and event.number > played
        ]
        return self._score((*voids, *unplayed))

    def _add_unseen_rounds(self) -> None:
        while self.match.planned(len(self.match.rounds) + 1).unseen:
            self.match.push(Unseen())

    def _score(self, last_warnings: tuple[str, ...]) -> MatchScore[VerdictT]:
        standing, played = self.match.standing, zip(self.match.rounds, self.match.position.outcomes, strict=True)
        toss_up = self._first_toss_up()
        rounds = tuple(self._scored(record, outcome, standing, toss_up) for record, outcome in played)
        warnings = (*self._warnings(standing), *last_warnings)
        return MatchScore(rounds, standing.totals, standing.finished, standing.winner, standing.reason, warnings)

    def _scored(
        self, record: RoundRecord, outcome: Outcome, standing: Standing, toss_up: int | None
    ) -> ScoredRound[VerdictT]:
        round_, source = outcome.round, record.slam.source
        counted = round_.number <= standing.counted_rounds
        own_call = ("the players called this round",) if record.called or record.corrections else ()
        uncounted = () if counted else (_why_uncounted(standing),)
        waits_for = toss_up if toss_up and toss_up < round_.number and not outcome.needs_review else None
        return ScoredRound(
            number=round_.number,
            mode=round_.mode,
            player=round_.player,
            time=record.slam.time,
            flipped_power=outcome.flipped_power,
            needs_review=outcome.needs_review or waits_for is not None,
            counted=counted,
            takes=None if waits_for else outcome.takes,
            reasons=(*round_.notes, *own_call, *outcome.reasons, *uncounted),
            verdict=cast(VerdictT, source) if isinstance(source, Verdict) else None,
            waits_for=waits_for,
        )

    def _first_toss_up(self) -> int | None:
        """The number of the first open round that may as well have been no slam."""
        for number, record in enumerate(self.match.rounds, 1):
            doubts = source.doubts if isinstance(source := record.slam.source, Verdict) else ()
            if record.question == "slam" and any(doubt.caveat and doubt.caveat.is_toss_up for doubt in doubts):
                return number
        return None

    def _warnings(self, standing: Standing) -> Iterator[str]:
        position = self.match.position
        if self.match.first_assumed:
            yield f"assumed that {position.first} slams first; say who did with --first, or `first` in a match file"
        for record, outcome in zip(self.match.rounds, position.outcomes, strict=True):
            number = outcome.round.number
            yield from (f"round {number}: {note}" for note in outcome.round.notes)
            if outcome.needs_review and record.called:
                yield f"round {number}: {outcome.reasons[0]}"
            if record.question == "slam" and number < len(self.match.rounds):
                yield f"round {number}: if this was no slam, every later round is the other player's"
            if number > standing.counted_rounds:
                yield f"round {number}: {_why_uncounted(standing)}"


def may_strike(plan: MatchPlan | None) -> bool:
    """Whether a slam is scored alike whatever its number, so that the referee may strike a false one before it."""
    return plan is None or (plan.mode is Mode.TRAINING and not plan.rounds)


def slam_from(verdict: Verdict, pool: Pool | None, mode: Mode, time: float | None = None) -> Slammed:
    """Every doubt becomes a question, about a disc where it can and about the round where it cannot."""
    asked = {d.outline: d.question for d in verdict.doubts if d.outline and d.question in _ASKED}
    # In training the POWER can be certain while the discs that make it up are not.
    is_settled = mode is Mode.TRAINING and not verdict.doubts
    unseen = [] if pool is None else list(verdict.pool_calls or uncalled(pool))
    is_one_stack = len({(call.state, call.reason) for call in unseen}) == 1 and unseen[0].reason is not Reason.AMBIGUOUS
    calls = []
    for seen in sorted(verdict.discs, key=lambda seen: seen.outline in asked):
        if pool is None and seen.power:
            calls.append(_call_of(seen, Disc(seen.power, NOBODY), asked.get(seen.outline), is_settled))
        elif own := next((call for call in unseen if seen.disc in (call.disc, None)), None):
            unseen.remove(own)
            calls.append(_call_of(seen, own.disc, asked.get(seen.outline), is_settled))
    identified = is_one_stack or all(seen.identified for seen in verdict.discs)
    for call in unseen:
        question = "missing" if call.reason is Reason.AMBIGUOUS and not is_settled else None
        calls.append(Call(call.disc, call.state, call.reason, question=question, identified=identified, by_camera=True))
    power = verdict.flipped_power, verdict.most_power
    return Slammed(calls, _about_the_round(verdict, calls), power, reviewed=True, time=time, source=verdict)


def _call_of(seen: DiscCall, disc: Disc, doubt: Question | None, is_settled: bool) -> Call:
    question = None if doubt is None else _ASKED[doubt]
    if seen.reason is Reason.AMBIGUOUS and not is_settled and question in (None, "identity"):
        question = "side"
    identified = seen.identified and doubt not in _MAY_BE_ANOTHER
    return Call(
        disc, seen.state, seen.reason, question=question, identified=identified, by_camera=True, outline=seen.outline
    )


def _about_the_round(verdict: Verdict, calls: list[Call]) -> RoundDoubt | None:
    """What is left to ask once every disc's question has its answer."""
    if any(d.question is Question.SLAM and (d.caveat is None or d.caveat.is_about_slam) for d in verdict.doubts):
        return "slam"
    asked = {call.outline for call in calls if call.question and call.outline}
    left = {doubt.question for doubt in verdict.doubts if doubt.question in _UNSEEN or doubt.outline not in asked}
    if left - _UNSEEN:
        return "calls"
    if any(doubt.question is Question.STRAY for doubt in verdict.doubts):
        return "pool"
    return "calls" if left and not any(call.question == "missing" for call in calls) else None


def _why_uncounted(standing: Standing) -> str:
    if standing.finished:
        return f"not counted, as the match ended with round {standing.counted_rounds}"
    return f"not counted yet, as {standing.reason}"
