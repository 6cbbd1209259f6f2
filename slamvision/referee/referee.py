"""Follows a match on a camera or in a recording, and keeps its score."""

from collections.abc import Callable, Iterator

from slamvision.capture.source import Source
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.verdict import Verdict
from slamvision.referee.events import Event, Phase, PhaseChanged
from slamvision.referee.umpire import Umpire


class Referee:
    """One match, which may run over several sources in turn."""

    def __init__(self, umpire: Umpire, sheet: Scoresheet[Verdict]) -> None:
        self._umpire, self._sheet = umpire, sheet

    def follow(
        self, source: Source, *, slowdown: float | None = None, on_progress: Callable[[float], None] | None = None
    ) -> Iterator[Event]:
        """`slowdown` is how many times slower than life a recording plays; `on_progress` gets the second reached."""
        yield PhaseChanged(0.0, Phase.WAITING)
