"""The referee's work on one source: passes the gate's events to the state machine, and its rulings to the sheet."""

from collections.abc import Iterable, Iterator

from slamvision.arrays import Array
from slamvision.capture import events as gate
from slamvision.capture.frame import Frame
from slamvision.capture.stillness import Stillness
from slamvision.judge.following.follower import Follower
from slamvision.judge.following.steps import Remark, Ruling, Status, Step
from slamvision.judge.following.still import FIXED_CAMERA
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.verdict import Question, Verdict
from slamvision.referee.events import Event, Phase, PhaseChanged, RoundScored
from slamvision.referee.heap import keep_pictures_off_heap, trim_heap
from slamvision.referee.lookout import Lookout
from slamvision.referee.photos import judge_photo
from slamvision.referee.sameness import picture_of
from slamvision.referee.umpire import Umpire
from slamvision.referee.witness import PictureWitness


class Sitting:
    def __init__(
        self, umpire: Umpire, sheet: Scoresheet[Verdict], source: str, slowdown: float, caveats: tuple[str, ...]
    ) -> None:
        keep_pictures_off_heap()
        self._umpire, self._sheet, self._source = umpire, sheet, source
        self._gate = Stillness(slowdown=slowdown)
        self._lookout = Lookout(umpire, source, slowdown)
        self._witness = PictureWitness(umpire, sheet, caveats)
        self._follower = Follower(self._witness)
        self._first: Frame | None = None  # while it is the only one
        self._seen: Frame | None = None  # the last that became a still
        self._status: Status | None = None
        self._time = 0.0
        self._slams = 0
        self.field: Array | None = None  # where the last still showed it

    @property
    def pending(self) -> Verdict | None:
        return self._follower.pending

    def feed(self, frame: Frame) -> Iterator[Event]:
        gap, self._time = frame.time - self._time if self._seen else 0.0, frame.time
        events = self._gate.feed(frame)
        if self._seen is None:
            self._first = frame
            self._lookout.begin(frame.size)
            yield from self._told(self._see(_opening(frame)))
        else:
            self._first = None
        yield from self._told(self._steps(events))
        latest = self._gate.latest
        if self._gate.moving and latest.frame is frame and self._lookout.watch(latest, gap).arm:
            yield from self._told(self._follower.confirm())
        if not events:
            self._follower.use_spare_time()

    def finish(self) -> Iterator[Event]:
        if self._first:
            yield from self._photo(self._first)
            return
        yield from self._told(self._steps(self._gate.flush()))
        yield from self._told(self._follower.finish())
        if not self._slams:
            self._umpire.warn(f"{self._source}: no slam was seen; the stack must be in view before it is hit")

    def _steps(self, events: Iterable[gate.Event]) -> Iterator[Step]:
        for event in events:
            if isinstance(event, gate.MotionBegan):
                yield from self._follower.stir()
            elif isinstance(event, gate.Rest):
                if self._is_worth_a_look(event):
                    yield from self._see(event)
                if event.is_repeat:
                    yield from self._follower.confirm(long=event.stage is gate.Stage.LONG)

    def _is_worth_a_look(self, rest: gate.Rest) -> bool:
        if not rest.is_repeat or rest.stage is gate.Stage.SHARPER:
            return True
        questions = self._follower.questions
        if rest.stage is gate.Stage.HELD:  # with no pile to hide it, a missing disc may just have been overlooked
            return Question.MISSING in questions
        return bool(questions) and rest.frame is not self._seen

    def _see(self, rest: gate.Rest) -> Iterator[Step]:
        self._seen, field = rest.frame, self._lookout.field
        still = self._lookout.still(rest, self._gate.latest)
        if self._lookout.field is not field or self._first:
            self._gate.set_region(self._lookout.field)
        self.field = still.field
        return self._follower.see(still)

    def _told(self, steps: Iterable[Step]) -> Iterator[Event]:
        for step in steps:
            match step:
                case Status() if step != self._status:
                    self._status = step
                    yield PhaseChanged(self._time, step.phase, step.advice)
                case Remark():
                    self._umpire.warn(f"{self._source}, at {self._time:.1f} s: {step.text}")
                case Ruling():
                    self._slams += 1
                    self._witness.forget()
                    if not self._sheet.drop_if_void(step.time):
                        scored = self._sheet.record(step.verdict, step.time)
                        yield RoundScored(self._time, scored, picture_of(step.still), step.still.field, step.still.time)
                    trim_heap()

    def _photo(self, frame: Frame) -> Iterator[Event]:
        """A source of one frame shows one result."""
        round_ = self._sheet.coming_round()
        judged = judge_photo(self._umpire, frame.picture, self._source, round_.pool, round_.mode)
        yield RoundScored(frame.time, self._sheet.record(judged.verdict), frame.picture, judged.field)
        yield PhaseChanged(frame.time, Phase.VERDICT)


def _opening(frame: Frame) -> gate.Rest:
    """The first frame, as if it were a rest: a clip may begin with the hand already on its way."""
    return gate.Rest(frame.time, 0.0, gate.Stage.SETTLED, frame, FIXED_CAMERA, camera_lost=False)
