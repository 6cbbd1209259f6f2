"""What the state machine says."""

from dataclasses import dataclass

from slamvision.judge.following.phase import Phase
from slamvision.judge.following.still import Still
from slamvision.judge.verdict import Verdict


@dataclass(frozen=True)
class Status:
    phase: Phase
    advice: str | None = None


@dataclass(frozen=True)
class Ruling:
    time: float  # when the slam came to rest
    verdict: Verdict
    still: Still  # in which its outlines lie


@dataclass(frozen=True)
class Remark:
    """Something that was taken for no slam, or came too late, and that people may see otherwise."""

    text: str


Step = Status | Ruling | Remark
