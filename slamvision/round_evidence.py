"""What many frames have shown of one slam: the tracker's output and the judge's input."""

from dataclasses import dataclass
from enum import StrEnum, auto

from slamvision.sighting import Sighting


class Caveat(StrEnum):
    MAYBE_MISS = auto()
    FAINT_THROW = auto()
    MAYBE_SLAM = auto()
    NO_STACK = auto()
    UNWATCHED = auto()
    TURN_PASSED = auto()
    OUT_OF_TURN = auto()
    TOUCHED = auto()
    SPREAD_LATE = auto()
    UNSETTLED = auto()
    SLOW_MOTION = auto()
    UNKNOWN_SLOWDOWN = auto()
    TOO_SMALL = auto()
    CAMERA_LOST = auto()
    MIRRORED = auto()

    @property
    def advice(self) -> str:
        return (_WHETHER_A_SLAM | _WHAT_IT_DID)[self]

    @property
    def is_about_slam(self) -> bool:
        """There may have been none."""
        return self in _WHETHER_A_SLAM

    @property
    def is_toss_up(self) -> bool:
        """In generated matches there was none about as often as not, so the later turns cannot be told."""
        return self in (Caveat.FAINT_THROW, Caveat.MAYBE_SLAM, Caveat.TURN_PASSED, Caveat.OUT_OF_TURN)

    @property
    def is_about_throw(self) -> bool:
        """All that followed was seen, so nothing is left to ask if the players took it for a turn."""
        return self in (Caveat.MAYBE_MISS, Caveat.FAINT_THROW, Caveat.MAYBE_SLAM, Caveat.NO_STACK)


_WHETHER_A_SLAM = {
    Caveat.MAYBE_MISS: "cannot tell whether the Slammer was thrown and missed: say whether this was a slam",
    Caveat.FAINT_THROW: "something may have flown past the stack: say whether this was a slam",
    Caveat.MAYBE_SLAM: "the discs moved, but no throw was seen: say whether this was a slam",
    Caveat.NO_STACK: "no stack was seen before this: say whether it was a slam",
    Caveat.UNWATCHED: (
        "play may have gone on while the field did not show: say whether there was a slam, and what flipped"
    ),
    Caveat.TURN_PASSED: "one player aimed and then the other, but no throw was seen: say whether the first one missed",
    Caveat.OUT_OF_TURN: (
        "the players do not seem to take turns: say whether this was a slam, and add any unseen round before it"
    ),
}
_WHAT_IT_DID = {
    Caveat.TOUCHED: "no clear picture came before the discs were touched: say what flipped",
    Caveat.SPREAD_LATE: "a reverse showed when this stack was spread later: say what flipped",
    Caveat.UNSETTLED: "the recording ends before the discs are seen at rest: say what flipped",
    Caveat.SLOW_MOTION: "this looks like slow motion, in which a pause may pass for the rest: give the slowdown",
    Caveat.UNKNOWN_SLOWDOWN: "this is slow motion, in which a pause may pass for the rest: give the slowdown",
    Caveat.TOO_SMALL: (
        "the discs are too small in this picture to be sure: use the original recording, or move the camera closer"
    ),
    Caveat.CAMERA_LOST: "the camera moved and the field was lost: say which discs are in the field, and draw it again",
    Caveat.MIRRORED: "the picture seems to be mirrored, so its print cannot be trusted: turn the mirroring off",
}


@dataclass(frozen=True)
class Arm:
    """A limb that moves, or a blend of several. Its weight says how much it looks like the one that throws."""

    weight: float  # 1 for one at the stack that has newly covered a disc's face
    way: tuple[float, float]  # from the stack to where it comes into the picture; shorter than 1 if several count
    colour: tuple[float, ...]  # logarithms


@dataclass(frozen=True, eq=False)
class DiscTrack:
    """One round thing, from where it was first seen at rest to wherever it was slid."""

    views: tuple[Sighting, ...]  # oldest first
    first: Sighting  # the fullest view of where it first lay
    present: bool = True  # false once it has been taken away
    moved: bool = False
    covers: tuple[Sighting, ...] | None = None  # those that were moved before it showed; None if it lay in the open
    twins: tuple[Sighting, ...] = ()  # discs that it may be another view of, which were gone when it showed
    rivals: tuple[Sighting, ...] = ()  # the first views of tracks whose later views may be its own
    by_hand: bool = True  # a hand was by it as it first came to lie


@dataclass(frozen=True, eq=False)
class RoundEvidence:
    time: float  # when the slam came to rest
    shown_at: float  # the frame that shows the most of it
    tracks: tuple[DiscTrack, ...]
    bystanders: tuple[Sighting, ...] = ()  # they lay there before the slam, and were not in the stack
    stack: Sighting | None = None  # its top, before the throw
    stayed: Sighting | None = None  # the same face, if the stack stayed or only slid
    flown: int = 0  # things that were seen to leave the picture
    slammer_known: bool = False  # it has been seen in this match, and is no ordinary disc
    caveats: tuple[Caveat, ...] = ()  # why people must say whether this was a slam, or what it did
    hit: float | None = None  # when the Slammer came down
    arm: Arm | None = None  # that threw
    is_photo: bool = False  # one settled picture is all there is
