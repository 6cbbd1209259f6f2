"""Plays a recording's slams, as people's answers leave them, into a `Match`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from slamvision.geometry import project
from slamvision.judge.scoresheet import MatchScore, Scoresheet, may_strike
from slamvision.judge.slams import ONE_PLACE
from slamvision.judge.verdict import Verdict
from slamvision.pipeline.pipeline import NO_BORDER
from slamvision.reports.wording import OWN_CALL
from slamvision.rules import Match, Mode, Pool, RoundPlan, RulesError, State, Unseen
from slamvision.rules.discs import owned_by
from slamvision.settling import review_file as kept
from slamvision.settling.review_file import SEATS, CallSheet, KeptAnswer, KeptSlam, Points, Review, RoundKey
from slamvision.settling.sheets import NOT_CAUGHT, FittedSheet, Ground, all_owned, camera_sheet, fitted, with_owners
from slamvision.store import MatchFile

SAME_SLAM_SECONDS = 1.0  # two judgings put one slam's rest nearer than this, and restacking takes longer


@dataclass(eq=False)
class Turn:
    """A slam, or a round that the camera did not catch, with the answers that stand. Owners are seats."""

    key: RoundKey
    slam: KeptSlam | None = None
    picture: int | None = None  # its place among the review's slams
    border: Points | None = None
    answered: CallSheet | None = None
    struck: bool = False
    consent: dict[str, bool] = field(default_factory=dict)
    stakes: Pool | None = None


@dataclass(frozen=True)
class SettledRound:
    turn: Turn
    sheet: CallSheet
    ground: Ground | None
    fitted: FittedSheet
    so_far: MatchScore[Verdict]  # up to and with this round


def corrected_powers(rounds: Sequence[SettledRound]) -> dict[tuple[str | None, int], int]:
    """By the name and the POWER that the camera read, the other POWER that people gave that disc."""
    return {
        (call.name, call.power): piece.power
        for each in rounds
        for piece in each.sheet.pieces
        for call in (each.turn.slam.verdict.discs if each.turn.slam else ())
        if piece.called and piece.outline and call.outline.radii_to(piece.outline) < ONE_PLACE
        if call.state is State.REVERSE_UP and call.power and piece.power and piece.power != call.power
    }


class Settlement:
    """`stuck` is the turn at which the rules refused to go on, and `refusal` says why."""

    def __init__(self, review: Review, terms: MatchFile) -> None:
        self.plan, self.on_border = terms.plan, terms.on_border
        self.names, self.seats = (
            dict(zip(SEATS, review.seats, strict=True)),
            dict(zip(review.seats, SEATS, strict=True)),
        )
        self.turns = [
            Turn(slam.key, slam, at, slam.border, struck=bool(slam.struck) and may_strike(self.plan))
            for at, slam in enumerate(review.slams)
        ]
        self._sources = review.viewing.sources
        self._planned = {each.number: Turn(RoundKey(source="", added=each.number)) for each in self.plan.rounds}
        self.heard = [at for at, answer in enumerate(review.answers) if self._hear(answer)]
        unheard = set(range(len(review.answers))).difference(self.heard)
        self._has_strays = any(review.answers[at].round.source in self._sources for at in unheard)
        self._scoresheet = Scoresheet[Verdict](replace(self.plan, void=()))  # a void slam was never kept
        self.match: Match = self._scoresheet.match
        self.rounds: list[SettledRound] = []
        self.stuck: Turn | None = None
        self.refusal: RulesError | None = None
        self._overruled: list[int] = []
        for turn in self._in_play():
            try:
                self._play(turn)
            except RulesError as error:
                self.stuck, self.refusal = turn, error
                break
        score = replace(self._scoresheet.so_far(), winner=None) if self.stuck else self._scoresheet.finish()
        has_field = any(turn.border for turn in self.turns) and all(turn.border for turn in self.turns if turn.slam)
        self.warnings = (
            *(text for text in review.warnings if not (has_field and text.endswith(NO_BORDER.format("")))),
            *self._warnings(),
        )
        self.score = replace(self._with_own_calls(score), warnings=(*self.warnings, *score.warnings))

    def unasked(self, turn: Turn, number: int) -> list[str]:
        """The players of a takeover match who have yet to say whether they agreed to that round."""
        said = (*self.plan.round(number).consent, *map(self.names.get, turn.consent))
        return [name for name in self.plan.players if name not in said and self.plan.mode is Mode.TAKEOVER]

    def has_own_stakes(self, number: int) -> bool:
        """The terms give them, so people's answer is not needed."""
        return bool(self.plan.round(number).stakes or (number == 1 and self.plan.stakes))

    @property
    def is_open(self) -> bool:
        asked = any(self.unasked(each.turn, number) for number, each in enumerate(self.rounds, 1))
        unstaked = self.plan.mode is Mode.TAKEOVER and any(each.fitted.pool is None for each in self.rounds)
        return asked or unstaked or self.stuck is not None or any(each.needs_review for each in self.score.rounds)

    def _hear(self, answer: KeptAnswer) -> bool:
        """False for an answer about a round that is not there."""
        if isinstance(answer, kept.AdditionAnswer):
            before = answer.after and self._turn_of(answer.after)
            if before not in self.turns and (answer.after or answer.round.source not in self._sources):
                return False
            self.turns.insert(self.turns.index(before) + 1 if before else 0, Turn(answer.round))
            return True
        if (turn := self._turn_of(answer.round)) is None:
            return False
        match answer:
            case kept.CallsAnswer():
                turn.answered = answer.sheet
            case kept.StrikeAnswer():
                turn.struck = answer.struck
            case kept.ConsentAnswer():
                turn.consent[answer.seat] = answer.agrees
            case kept.StakesAnswer():
                turn.stakes = answer.pool
            case kept.FieldAnswer():
                for other in self.turns if answer.whole_video else [turn]:
                    if turn.slam and other.slam and other.key.source == turn.key.source:
                        other.border = _carried(answer.border, turn.slam.border, other.slam.border)
        return True

    def _turn_of(self, key: RoundKey) -> Turn | None:
        alike = (turn for turn in (*self.turns, *self._planned.values()) if are_one_slam(turn.key, key))
        return min(alike, key=lambda turn: _seconds_apart(turn.key, key), default=None)

    def _in_play(self) -> Iterator[Turn]:
        for turn in (*(turn for turn in self.turns if not turn.struck), None):
            while self.plan.round(number := len(self.rounds) + 1).unseen:
                yield self._planned[number]
            if turn:
                yield turn

    def _play(self, turn: Turn) -> None:
        if self.plan.mode is Mode.TAKEOVER:
            self.match.push(self._terms_of(turn, len(self.rounds) + 1))
        round_, slam = self.match.coming_round, turn.slam
        pool = round_.pool and all_owned(round_.pool, self.seats)
        if slam is None:
            ground, sheet = None, turn.answered or CallSheet(doubts=() if pool else (NOT_CAUGHT,))
            fit = fitted(sheet, None, pool, round_.mode)
            self.match.push(fit.slam(self.names, None, None) if turn.answered else Unseen())
        else:
            as_judged, ground = (Ground(slam.size, border, self.on_border) for border in (slam.border, turn.border))
            sheet = turn.answered or camera_sheet(slam, as_judged)
            fit = fitted(sheet, ground, pool, round_.mode)
            is_as_judged = Counter(slam.pool or ()) == Counter(pool or ()) and round_.mode in (slam.mode, Mode.TRAINING)
            if is_as_judged and not turn.answered and fit == fitted(sheet, as_judged, pool, round_.mode):
                self._scoresheet.record(with_owners(slam.verdict, self.names), slam.key.time)
            else:
                self.match.push(fit.slam(self.names, slam.key.time, with_owners(fit.verdict(slam.size), self.names)))
        self.rounds.append(SettledRound(turn, sheet, ground, fit, self._scoresheet.so_far()))

    def _terms_of(self, turn: Turn, number: int) -> RoundPlan:
        planned = self.plan.round(number)
        agreed = (self.names[seat] for seat, agrees in turn.consent.items() if agrees)
        planned = replace(planned, consent=tuple(dict.fromkeys([*planned.consent, *agreed])))
        if not (pool := all_owned(turn.stakes or (), self.names)):
            return planned
        if not self.has_own_stakes(number):
            return replace(planned, stakes={name: owned_by(name, pool) for name in self.plan.players})
        if Counter(pool) != Counter(disc for stake in (planned.stakes or self.plan.stakes).values() for disc in stake):
            self._overruled.append(number)
        return planned

    def _with_own_calls(self, score: MatchScore[Verdict]) -> MatchScore[Verdict]:
        rounds = (
            replace(scored, reasons=(OWN_CALL, *_unfilmed_doubts(settled), *scored.reasons))
            if settled.turn.answered and OWN_CALL not in scored.reasons
            else scored
            for scored, settled in zip(score.rounds, self.rounds, strict=True)
        )
        return replace(score, rounds=tuple(rounds))

    def _warnings(self) -> Iterator[str]:
        yield from (turn.slam.struck for turn in self.turns if turn.struck and turn.slam and turn.slam.struck)
        if self._has_strays:
            yield "some answers are about slams that the camera no longer finds, and are not used; check the rounds"
        for number in self._overruled:
            yield f"round {number}: the stakes are those of the terms, and not those that were given in the review"
        for number, each in enumerate(self.rounds, 1):
            if each.turn.answered and self.plan.round(number).has_own_call:
                yield f"round {number}: the match file's call goes before the answers that were given in the review"
        if self.plan.rounds and _shifts(self.turns, max(planned.number for planned in self.plan.rounds)):
            yield "rounds were struck or added in the review; check the numbers of the match file's rounds"


def are_one_slam(first: RoundKey, second: RoundKey) -> bool:
    is_alike = (first.source, first.added) == (second.source, second.added)
    return is_alike and _seconds_apart(first, second) <= SAME_SLAM_SECONDS


def _seconds_apart(first: RoundKey, second: RoundKey) -> float:
    return abs((first.time or 0) - (second.time or 0))


def _unfilmed_doubts(round_: SettledRound) -> list[str]:
    """With no picture there is no verdict to hold them."""
    return [] if round_.turn.slam else [doubt.advice for doubt in round_.fitted.verdict((0, 0)).doubts]


def _shifts(turns: Sequence[Turn], last: int) -> bool:
    """Whether people have changed what the first so many rounds are."""
    return any(turn.struck == bool(turn.slam) for turn in turns[:last])


def _carried(border: Points, was: Points | None, then: Points | None) -> Points:
    """Into another picture of the same video. The camera's own borders show how it moved in between."""
    if was is None or then is None or was == then or len(was) != len(then):
        return border
    if len(was) > 3:
        warp = cv2.findHomography(np.array(was), np.array(then))[0]
    else:
        warp = np.vstack([cv2.getAffineTransform(np.array(was, "f"), np.array(then, "f")), np.eye(3)[2]])
    return border if warp is None else tuple((x, y) for x, y in project(warp, np.array(border)).tolist())
