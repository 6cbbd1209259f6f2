"""Follows a match on a camera or in a recording, and keeps its score."""

from collections.abc import Callable, Iterator
from contextlib import closing

from slamvision.capture.source import Source
from slamvision.errors import InputError
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.verdict import Verdict
from slamvision.referee.events import Event
from slamvision.referee.sitting import Sitting
from slamvision.referee.umpire import Umpire

UNKNOWN_SLOWDOWN = "this is slow motion, in which a pause may pass for the rest: give the slowdown"


class Referee:
    """One match, which may run over several sources in turn."""

    def __init__(self, umpire: Umpire, sheet: Scoresheet[Verdict]) -> None:
        self._umpire, self._sheet = umpire, sheet

    def follow(
        self, source: Source, *, slowdown: float | None = None, on_progress: Callable[[float], None] | None = None
    ) -> Iterator[Event]:
        """`slowdown` is how many times slower than life a recording plays; `on_progress` gets the second reached."""
        if slowdown is not None and not slowdown > 0:
            raise InputError(source.name, f"the slowdown must be above 0, not {slowdown:g}")
        tagged = source.slow_motion
        slowdown = slowdown or (tagged.factor if tagged else 1.0)
        sitting = Sitting(
            self._umpire, self._sheet, source.name, slowdown or 1.0, () if slowdown else (UNKNOWN_SLOWDOWN,)
        )
        if source.live:
            self._umpire.get_ready(self._umpire.plan.opening().pool if self._umpire.plan else None)
        with closing(source.frames()) as frames:
            for frame in frames:
                yield from sitting.feed(frame)
                if on_progress:
                    on_progress(frame.time)
        yield from sitting.finish()
