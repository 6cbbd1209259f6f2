"""The state machine: from stills to phases, and to exactly one verdict for each slam."""

from collections.abc import Iterator
from dataclasses import replace

from slamvision.judge.following.aims import Aims
from slamvision.judge.following.phase import Phase
from slamvision.judge.following.slams import MAYBE_MISS, PICK_UP_SECONDS, TOUCHED, Change, Slam
from slamvision.judge.following.stack import lone_stack_in, stack_in
from slamvision.judge.following.staying import also_in, stayed
from slamvision.judge.following.steps import Remark, Ruling, Status, Step
from slamvision.judge.following.still import Glimpse, Still, is_surely_slammer, motion_up_to
from slamvision.judge.following.tally import Tally
from slamvision.judge.following.witness import Witness
from slamvision.judge.verdict import Question, Verdict
from slamvision.sighting import Sighting

MOST_COVERED = 12  # stills with a hand in them that are remembered; each holds a picture
PEOPLE_DECIDE = (Question.BORDER, Question.LEAN, Question.SLAM)  # no uncovering settles these

BUILD_STACK = "stack the discs in the field, artwork up"
FREE_FIELD = "take your hands off the field"
NEVER_FREE = "a hand hid the field until the end: say what flipped"
NO_PICTURE = "no picture came for {:.0f} s; if a slam was lost in that time, add it as an unseen round"


class Follower:
    """For one source. Record each ruling before asking for the next step, as the coming round depends on it."""

    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self.phase = Phase.WAITING
        self._before: Still | None = None  # the last still with a free field, or the very first
        self._covered: list[Still] = []  # those since
        self._slammer: Sighting | None = None  # as last seen for certain
        self._spares: list[Glimpse] = []
        self._aims = Aims(witness)
        self._confirmed = False  # the first still of the slam was no pause
        self._tally: Tally | None = None
        self._verdict: Verdict | None = None  # on the tally as it stands

    @property
    def pending(self) -> Verdict | None:
        """On the slam that is being read or uncovered, as it stands."""
        return self._verdict

    @property
    def questions(self) -> set[Question]:
        """What the verdict that is awaited is in doubt about."""
        return {doubt.question for doubt in self._verdict.doubts} if self._verdict else set()

    def see(self, still: Still) -> Iterator[Step]:
        """Take a new rest, or a better picture of the present one."""
        still = replace(still, spares=tuple(filter(lambda s: self._is_spare(Glimpse(still, s)), still.sightings)))
        self._slammer = next(filter(is_surely_slammer, still.sightings), self._slammer)
        if still.motion.arm:
            yield from self.confirm()
        if self._before is None:
            self._before = still
            yield self._idle(still)
        elif still.hand is not None:
            yield from self._see_covered(self._before, still)
        else:
            change = Change(self._before, self._covered, still, self._witness)
            before, self._before, self._covered = self._before, still, []
            if change.unwatched:
                yield Remark(NO_PICTURE.format(change.motion.longest_gap))
            if self._tally and self._may_be_aiming:
                yield from self._settle_aiming(self._tally, change)
            if self._tally:
                yield from self._see_more(self._tally, change, before, still)
            elif slam := change.slam():
                yield from self._open(slam, still)
            else:
                self._aims.see_free(still)
                yield from self._remarks(change)
                yield self._idle(still)

    def stir(self) -> Iterator[Step]:
        """Something has begun to move."""
        if self.phase is Phase.READY:
            yield self._enter(Phase.MOVING)
        elif self.phase is Phase.VERDICT:
            yield self._enter(Phase.CLEARING)

    def confirm(self, *, long: bool = False) -> Iterator[Step]:
        """The last still was no pause in a wobble: it has lasted, or a hand has come."""
        if not self._tally or not self._verdict or (self._may_be_aiming and not long):
            return
        self._confirmed = True
        if open_doubts := [doubt for doubt in self._verdict.doubts if doubt.question not in PEOPLE_DECIDE]:
            yield self._enter(Phase.UNCOVER, "; ".join(doubt.advice for doubt in open_doubts))
        else:
            yield from self._close(self._tally)
            if self._before and lone_stack_in(self._before):  # after a miss, the next player may slam at once
                yield self._enter(Phase.READY)

    def use_spare_time(self) -> None:
        """Does a little of the work that the coming verdict will need."""
        if self._tally and self.phase is Phase.UNCOVER:
            self._tally.read_one()

    def finish(self) -> Iterator[Step]:
        """The source has ended."""
        if self._tally:
            yield from self._close(self._tally)
        elif self._before and (stack := stack_in(self._before)) and motion_up_to(self._covered).thrown:
            yield from self._close(Tally(Slam(self._before, self._covered[-1], stack, (NEVER_FREE,)), self._witness))

    def _see_covered(self, before: Still, still: Still) -> Iterator[Step]:
        if not self._tally and (miss := self._aims.see_covered(before, still)):
            yield from self._close(Tally(miss, self._witness))
            yield self._enter(Phase.MOVING)
        self._covered.append(still)
        if len(self._covered) > MOST_COVERED:
            dropped, kept = self._covered[:2]
            self._covered[:2] = [replace(kept, motion=dropped.motion.then(kept.motion), sightings=())]
        if self.phase is Phase.MOVING and motion_up_to(self._covered).thrown:
            yield self._enter(Phase.MOVING, FREE_FIELD)

    def _see_more(self, tally: Tally, change: Change, before: Still, still: Still) -> Iterator[Step]:
        if not change.motion.arm and not self._confirmed and self._anything_moved(before, still):
            yield from self._open(replace(tally.slam, first=still), still)  # the discs had not come to rest
        elif fresh := change.fresh_slam():
            yield from self._close(tally)
            yield from self._open(fresh, still)
        elif self._is_restacked(tally, still):
            yield from self._close(tally)
            yield self._enter(Phase.READY)
        else:
            tally.add(still)
            self._verdict = tally.verdict()

    @property
    def _may_be_aiming(self) -> bool:
        """A Slammer that seems to lie by the stack may be in a hand that went unnoticed."""
        return self._tally is not None and MAYBE_MISS in self._tally.slam.caveats

    def _settle_aiming(self, tally: Tally, change: Change) -> Iterator[Step]:
        if change.motion.seconds < PICK_UP_SECONDS and change.slam():
            self._tally = self._verdict = None
        else:
            yield from self._close(tally)

    def _is_spare(self, glimpse: Glimpse) -> bool:
        return any(stayed(spare, glimpse, self._witness) for spare in self._spares)

    def _anything_moved(self, before: Still, still: Still) -> bool:
        glimpses = [(Glimpse(a, s), b) for a, b in ((before, still), (still, before)) for s in a.sightings]
        return still.time != before.time and not all(also_in(g, other, self._witness) for g, other in glimpses)

    def _is_restacked(self, tally: Tally, still: Still) -> bool:
        stack = lone_stack_in(still)
        if stack is None:
            return False
        if tally.discs_seen > 1:
            return True
        # One pile before and one now: a block that is being uncovered looks the same until a disc is laid beside it.
        return tally.discs_seen == 1 and not also_in(stack.top, tally.still, self._witness)

    def _open(self, slam: Slam, still: Still) -> Iterator[Step]:
        yield self._enter(Phase.READING)
        self._aims.forget()
        self._tally = tally = Tally(slam, self._witness, self._slammer)
        self._spares, self._confirmed = tally.spares, False
        if still is not slam.first:
            tally.add(still)
        if TOUCHED in slam.caveats and lone_stack_in(still):
            yield from self._close(tally)
            yield self._enter(Phase.READY)
        else:
            self._verdict = tally.verdict()

    def _close(self, tally: Tally) -> Iterator[Step]:
        verdict = self._verdict if self._verdict and not self._verdict.doubts else tally.verdict(final=True)
        self._tally = self._verdict = None
        yield Ruling(tally.slam.first.time, verdict, tally.still)
        yield self._enter(Phase.VERDICT)

    def _remarks(self, change: Change) -> Iterator[Step]:
        if self.phase is Phase.MOVING and change.may_hide_a_miss:
            yield Remark("the Slammer was not seen to be thrown; if this was a miss, add it as an unseen round")
        elif self.phase is Phase.CLEARING and not change.motion.arm and change.motion.flights:
            yield Remark("something moved by itself after the verdict; check that the discs had come to rest")

    def _idle(self, still: Still) -> Status:
        stack = stack_in(still)
        if stack and stack.strays <= 1:
            return self._enter(Phase.READY)
        if self.phase is Phase.VERDICT:
            return self._enter(Phase.VERDICT)
        return self._enter(
            Phase.CLEARING if self.phase is Phase.CLEARING and still.discs else Phase.WAITING, BUILD_STACK
        )

    def _enter(self, phase: Phase, advice: str | None = None) -> Status:
        self.phase = phase
        return Status(phase, advice)
