"""From observations to one verdict for each slam, and to what the players should do meanwhile. No pixels."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.judge.learning import Lesson, learn
from slamvision.judge.roster import SeenRound
from slamvision.judge.setting import Setting
from slamvision.judge.slams import is_short, judge_round, with_caveats
from slamvision.judge.verdict import Doubt, Question, Verdict, doubt_about_missing
from slamvision.pipeline.photos import UNSEEN
from slamvision.round_evidence import Caveat, DiscTrack, RoundEvidence
from slamvision.rules import Mode, Pool, Reason
from slamvision.sighting import Look, Sighting
from slamvision.tracking.observation import Observation
from slamvision.tracking.tracker import Phase, SlamTracker
from slamvision.tracking.turn_order import TurnOrder

PEOPLE_DECIDE = (Question.BORDER, Question.LEAN, Question.SLAM)  # no uncovering settles these
PATIENCE_SECONDS = 1.0  # before players are told what the referee waits for
THROW_SECONDS = 1.8  # the same after a throw, when the discs need a second themselves
SECOND_LOOKS = (0.0, 1.5)  # seconds into a doubt; by the later, focus and exposure have settled too
UNCOVERED_SECONDS = 2.0  # players who are uncovering a pile reach for it again sooner
REMEMBERED_ROUNDS = 8  # a match with extra rounds; older ones may have been played with other discs

BUILD_STACK = "stack the discs in the field, artwork up"
FREE_FIELD = "take your hands off the field"
LET_SEE = "the field does not show: step aside, or turn on the light"
LET_REST = "let the discs come to rest"
NOT_ALL_SHOW = "not all of the discs show: uncover them"


class CloserLook(Protocol):
    """The closer look at a track's face, which costs time."""

    @property
    def caveats(self) -> tuple[Caveat, ...]: ...

    def recognised(self, track: DiscTrack, pool: Pool | None) -> Sighting: ...

    def best(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> dict[DiscTrack, Sighting]: ...

    def reconsidered(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> dict[DiscTrack, Sighting]: ...

    def read_ahead(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> None: ...

    def recall(self, seen: SeenRound) -> SeenRound: ...

    def close_round(self, seen: SeenRound) -> None: ...


@dataclass(frozen=True)
class Prompt:
    phase: Phase
    advice: str | None = None
    places: tuple[Ellipse, ...] = ()  # what the advice is about


@dataclass(frozen=True)
class Ruling:
    seen: SeenRound
    verdict: Verdict
    lasting: tuple[Doubt, ...] = ()  # those of its doubts that no other round can settle

    @property
    def evidence(self) -> RoundEvidence:
        return self.seen.evidence

    @property
    def is_told(self) -> bool:
        """The stakes and the field were known, and left no doubt."""
        setting = self.seen.setting
        return setting.pool is not None and setting.field is not None and not self.verdict.doubts

    @property
    def shows_reverse(self) -> bool:
        return any(face.side is Look.REVERSE for face in self.seen.faces.values())

    @property
    def may_be_struck(self) -> bool:
        """No POWER would be lost with it, and no gap in the film, which may hide several rounds."""
        return not (self.shows_reverse or Caveat.UNWATCHED in self.evidence.caveats)

    @property
    def may_change(self) -> bool:
        """With what later rounds show. In takeover the next round is played on this one's result."""
        return self.seen.setting.mode is Mode.TRAINING and not (self.is_told and self.evidence.is_photo)


class RoundKeeper:
    """Record each ruling before asking for the next step, as `setting` and `number` are the coming round's."""

    def __init__(self, reader: CloserLook, setting: Callable[[], Setting], number: Callable[[], int]) -> None:
        self._reader, self._setting, self._number = reader, setting, number
        self._past = deque[SeenRound](maxlen=REMEMBERED_ROUNDS)
        self.lesson = Lesson()  # of those
        self._photo_counts = deque[int](maxlen=REMEMBERED_ROUNDS)  # of the discs in each one's field
        self.order = TurnOrder()
        self._slid_at: float | None = None  # the last round's time, if its stack only seemed to slide
        self._spread_late: set[float] = set()  # such rounds, out of whose stack a hand then brought a reverse
        self.start_afresh()

    def start_afresh(self) -> None:
        """For a camera at another place. The discs are the same."""
        self.tracker = SlamTracker()
        self.order.move_camera()
        self.caveats: tuple[Caveat, ...] = ()  # why no verdict from these pictures is to be trusted
        self.wants_look = False  # at all of the next frame
        self._pending: Ruling | None = None
        self._ruled_on: RoundEvidence | None = None
        self._may_be_early = True  # once in each round
        self._looked_for: object = None
        self._is_held, self._disturbed_at = False, 0.0  # a verdict with no doubt waits for more discs
        self._looks_due: list[float] = []
        self._doubted: tuple[float, int] | None = None  # the round's time and its tracks, when those looks were set
        self._phase, self._phase_since = Phase.WAITING, 0.0

    @property
    def pending(self) -> Verdict | None:
        """On the slam that is being uncovered, as it stands."""
        return self._pending.verdict if self._pending else None

    def feed(self, seen: Observation) -> Iterator[Prompt | Ruling]:
        progress = self.tracker.update(seen)
        if seen.arrivals or seen.departures or seen.reached:
            self._disturbed_at = seen.time
        for evidence in progress.over:
            yield from self._rule(self._ruling(evidence, final=True))
        if progress.phase is not self._phase:
            self._phase, self._phase_since = progress.phase, seen.time
        if (
            (unclear := self.tracker.unclear_stack)
            and len(unclear.views) == 1
            and not seen.reached
            and unclear is not self._looked_for
        ):
            self.wants_look, self._looked_for = True, unclear
        if self._pending and self._is_held and self.tracker.is_clearing:  # what shows from now on would only confuse
            self.tracker.close()
            yield from self._rule(self._pending)
            return
        if progress.phase is Phase.READING and not self._pending and (early := self._early_ruling()):
            yield Prompt(Phase.READING)
            self.tracker.close()
            yield from self._rule(early)
            return
        if progress.phase is not Phase.READING or not (progress.settled or self._pending):
            yield self._prompt(seen)
            self._read_ahead(seen)  # while the referee waits to be sure of the rest
            return
        if progress.settled and not (self._pending and self._ruled_on is progress.settled):
            if self._pending is None:
                yield Prompt(Phase.READING)
            self._pending, self._ruled_on = self._ruling(progress.settled, final=False), progress.settled
        elif not seen.limbs:
            self._read_ahead(seen)
        assert self._pending
        self._is_held = False
        if doubts := [doubt for doubt in self._pending.verdict.doubts if doubt.question not in PEOPLE_DECIDE]:
            yield self._ask(self._pending.evidence, doubts, seen)
        elif self._is_count_new(self._pending) and seen.time - self._disturbed_at < UNCOVERED_SECONDS:
            self._is_held = True
            yield Prompt(Phase.READING)
        else:
            self.tracker.close()
            yield from self._rule(self._pending)

    def _early_ruling(self) -> Ruling | None:
        """Only one with no doubt, as further views are better taken once the focus has settled too."""
        if not (self._may_be_early and (setting := self._setting()).pool):
            return None
        evidence = self.tracker.all_down(len(setting.pool))
        if evidence is None or evidence.caveats or self.caveats:
            return None
        self._may_be_early = False
        ruling = self._matched(evidence, setting) or self._taught(
            SeenRound(evidence, self._reader.best(evidence.tracks, setting.pool), setting)
        )
        return None if ruling.verdict.doubts or self._reader.caveats else ruling

    def _read_ahead(self, seen: Observation) -> None:
        if self.tracker.has_round and not seen.stirring and not _is_enrolled(setting := self._setting()):
            self._reader.read_ahead(self.tracker.tracks, setting.pool)

    def _is_count_new(self, ruling: Ruling) -> bool:
        """No earlier round says how many discs there are, so only the players know whether all have shown."""
        return ruling.seen.setting.pool is None and not (ruling.evidence.stayed or self.lesson.is_counted)

    def finish(self) -> Iterator[Prompt | Ruling]:
        for evidence in self.tracker.finish():
            yield from self._rule(self._ruling(evidence, final=True))

    def _rule(self, ruling: Ruling) -> Iterator[Prompt | Ruling]:
        self._pending = self._ruled_on = self._doubted = None
        self._may_be_early = True
        caveats = [doubt.caveat for doubt in ruling.verdict.doubts if doubt.caveat]
        self.order.add(ruling.evidence, caveats, self._number())
        self.learn_from(ruling.seen)
        evidence = ruling.evidence
        if self._slid_at is not None and Caveat.MAYBE_SLAM in evidence.caveats and ruling.shows_reverse:
            self._spread_late.add(self._slid_at)
        self._slid_at = evidence.time if evidence.stayed and evidence.stayed is not evidence.stack else None
        yield self._in_order(ruling)
        yield Prompt(Phase.VERDICT)

    def _in_order(self, ruling: Ruling) -> Ruling:
        """With a doubt if its arm is out of turn. Its evidence stays as it is, as later rounds may mend the order."""
        if Caveat.OUT_OF_TURN not in self.order.caveats_of(ruling.evidence):
            return ruling
        others = tuple(doubt for doubt in ruling.verdict.doubts if not (doubt.caveat and doubt.caveat.is_about_throw))
        verdict = with_caveats(replace(ruling.verdict, doubts=others), [Caveat.OUT_OF_TURN], ruling.seen.setting)
        return replace(ruling, verdict=verdict)

    def learn_from(self, seen: SeenRound) -> None:
        self._reader.close_round(seen)
        if seen.evidence.is_photo and seen.setting.pool is None:  # those beside the field may be spares
            calls = judge_round(seen.evidence, seen.faces, seen.setting).discs
            self._photo_counts.append(sum(call.reason not in (Reason.OFF_FIELD, Reason.AMBIGUOUS) for call in calls))
        if seen.setting.pool is None or seen.recalls:  # enrolled discs teach nothing
            self._past = deque(map(self._reader.recall, [*self._past, seen]), REMEMBERED_ROUNDS)
            self.lesson = learn(self._past)

    def _ruling(self, evidence: RoundEvidence, final: bool) -> Ruling:
        """Until it is final, faces go unread as long as a pile has to be uncovered anyway."""
        reader, setting = self._reader, self._setting()
        if not final and is_short(evidence, counted := self.lesson.setting(setting)):
            unmatched = replace(counted, designs=(), slammer_faces=0)  # or each face would seem a stranger
            faces = {track: track.views[-1] for track in evidence.tracks}
            verdict = judge_round(evidence, faces, unmatched)
            missing = tuple(doubt for doubt in verdict.doubts if doubt.question in UNSEEN)
            verdict = replace(verdict, doubts=missing or (Doubt(Question.MISSING, NOT_ALL_SHOW),))
            return Ruling(SeenRound(evidence, faces, setting), verdict)
        if not final and (matched := self._matched(evidence, setting)):
            return matched
        faces = reader.best(evidence.tracks, setting.pool)
        ruling = self._taught(SeenRound(evidence, faces, setting))
        doubts, doubted = ruling.verdict.doubts, []
        if final or not any(doubt.question is Question.HIDDEN for doubt in doubts):
            doubted = [track for track in faces if any(_is_about_face(d, track, faces[track]) for d in doubts)]
            faces = faces | reader.reconsidered(doubted, setting.pool)
        caveats = (*evidence.caveats, *self.caveats, *reader.caveats)
        if not doubted and caveats == evidence.caveats:
            return ruling
        return self._taught(SeenRound(replace(evidence, caveats=caveats), faces, setting))

    def _matched(self, evidence: RoundEvidence, setting: Setting) -> Ruling | None:
        """By the enrolled faces alone, unless the print could add to that."""
        if not _is_enrolled(setting):
            return None
        faces = {track: self._reader.recognised(track, setting.pool) for track in evidence.tracks}
        seen, verdict = SeenRound(evidence, faces, setting), judge_round(evidence, faces, setting)
        if hidden := tuple(doubt for doubt in verdict.doubts if doubt.question is Question.HIDDEN):
            return Ruling(seen, replace(verdict, doubts=hidden))
        return Ruling(seen, verdict) if verdict.is_complete and not (evidence.caveats or self.caveats) else None

    def _taught(self, seen: SeenRound) -> Ruling:
        """By the rounds before it."""
        seen = self._reader.recall(seen)
        lesson = self.lesson if self.lesson.is_settled or seen.setting.pool else learn([*self._past, seen])
        return Ruling(seen, lesson.verdict(seen))

    def in_hindsight(self, ruling: Ruling, field: Array | None, rough_fields: tuple[Array, ...]) -> Ruling:
        """By the rounds after it too, on the field that has been found since, and with the last word on a mirror."""
        if ruling.evidence.is_photo:
            return self._photo_in_hindsight(ruling)
        if ruling.evidence.time in self._spread_late:
            return replace(ruling, verdict=with_caveats(ruling.verdict, [Caveat.SPREAD_LATE], ruling.seen.setting))
        if ruling.is_told and not ruling.seen.recalls:  # a face that is not enrolled may be read better later
            return self._in_order(ruling)
        left = self.order.caveats_of(ruling.evidence)
        caveats = (*(each for each in left if each is not Caveat.MIRRORED), *self._reader.caveats)
        seen = self._reader.recall(replace(ruling.seen, evidence=replace(ruling.evidence, caveats=caveats)))
        seen = replace(seen, setting=replace(seen.setting, field=field, rough_fields=rough_fields))
        verdict = self.lesson.verdict(seen)
        if ruling.is_told and {doubt.question for doubt in verdict.doubts} == {Question.STRAY}:
            return self._in_order(ruling)  # faces that were learned twice, as after a change of light, upset the count
        return Ruling(seen, verdict)

    def _photo_in_hindsight(self, ruling: Ruling) -> Ruling:
        """It has a field of its own. With no stakes, the pool has at least the discs that any photo shows in it."""
        if len(self._past) < 2:
            return ruling
        verdict, doubts = self.lesson.verdict(seen := self._reader.recall(ruling.seen)), ruling.lasting
        if not any(doubt.question in UNSEEN for doubt in verdict.doubts):  # no other photo shows under its piles
            unseen = tuple(d for d in ruling.verdict.doubts if d.question in UNSEEN and d not in doubts)
            missing = 0 if seen.setting.pool else max(self._photo_counts, default=0) - len(verdict.discs)
            doubts += unseen or (doubt_about_missing(missing, None, seen.setting.size),) * (missing > 0)
        if doubts:
            verdict = replace(verdict, doubts=(*verdict.doubts, *doubts), most_power=None)
        return Ruling(seen, verdict, ruling.lasting)

    def _ask(self, evidence: RoundEvidence, doubts: list[Doubt], seen: Observation) -> Prompt:
        if self._doubted != (doubted := (evidence.time, sum(track.moved for track in evidence.tracks))):
            pile_to_spread = any(doubt.question is Question.HIDDEN for doubt in doubts)
            self._doubted, self._looks_due = doubted, [seen.time + wait for wait in SECOND_LOOKS if not pile_to_spread]
        if self._looks_due and seen.time >= self._looks_due[0] and not seen.stirring and not seen.reached:
            self.wants_look, self._looks_due = True, self._looks_due[1:]
        places = tuple(doubt.outline for doubt in doubts if doubt.outline)
        if seen.limbs and any(doubt.question is Question.MISSING for doubt in doubts):
            return Prompt(Phase.UNCOVER, FREE_FIELD, (seen.limbs,))
        return Prompt(Phase.UNCOVER, "; ".join(doubt.advice for doubt in doubts), places)

    def _prompt(self, seen: Observation) -> Prompt:
        phase, has_waited = self._phase, seen.time - self._phase_since > PATIENCE_SECONDS
        if seen.blind and has_waited:
            return Prompt(phase, LET_SEE)
        if seen.time - (self.tracker.thrown_at or seen.time) > THROW_SECONDS:
            return (
                Prompt(phase, FREE_FIELD, (seen.limbs,))
                if seen.limbs and not seen.stirring
                else Prompt(phase, LET_REST)
            )
        return Prompt(phase, BUILD_STACK if phase in (Phase.WAITING, Phase.CLEARING) else None)


def _is_about_face(doubt: Doubt, track: DiscTrack, face: Sighting) -> bool:
    """Another reading takes long, and cannot tell whether what is plainly a disc was staked."""
    is_plain = face.sure_side is not None and not face.likenesses and doubt.question is Question.STRAY
    return doubt.outline == track.views[-1].outline and not is_plain


def _is_enrolled(setting: Setting) -> bool:
    """Matching then decides most faces, and costs far less than reading."""
    return any(design.has_reverse for design in setting.designs)
