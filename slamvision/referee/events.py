"""What the referee says while it follows a match."""

from dataclasses import dataclass

from slamvision.arrays import Array, Picture
from slamvision.judge.following.phase import Phase
from slamvision.judge.scoresheet import ScoredRound
from slamvision.judge.verdict import Verdict

__all__ = ["Event", "Phase", "PhaseChanged", "RoundScored"]


@dataclass(frozen=True)
class PhaseChanged:
    time: float  # seconds of the source
    phase: Phase
    advice: str | None = None  # what the players should do now


@dataclass(frozen=True, eq=False)
class RoundScored:
    time: float  # when the verdict was given; `round.time` is when the slam came to rest
    round: ScoredRound[Verdict]
    picture: Picture  # the still in which the calls' outlines lie
    field: Array | None  # the border, in that picture
    picture_time: float | None = None  # when its rest began: the slam's own, or the one after the last uncovering


Event = PhaseChanged | RoundScored
