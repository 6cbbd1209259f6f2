"""A camera referee for the disc game of pogs. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from slamvision.errors import InputError, SlamvisionError

if TYPE_CHECKING:
    from slamvision.api import Detection, Detector, Slam, detect, enrol, score, watch
    from slamvision.judge.scoresheet import MatchScore, ScoredRound
    from slamvision.judge.verdict import DiscCall, Doubt, Verdict
    from slamvision.referee.enrolment import Enrolment
    from slamvision.referee.events import PhaseChanged

__version__ = "0.1.0"
__all__ = [
    "Detection",
    "Detector",
    "DiscCall",
    "Doubt",
    "Enrolment",
    "InputError",
    "MatchScore",
    "PhaseChanged",
    "ScoredRound",
    "Slam",
    "SlamvisionError",
    "Verdict",
    "detect",
    "enrol",
    "score",
    "watch",
]

_HOMES = ("api", "judge.scoresheet", "judge.verdict", "referee.events", "referee.enrolment")

if not TYPE_CHECKING:  # type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Loads OpenCV and the rest on first use, so that `--help` and the rules need none of it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (import_module(f"{__name__}.{home}") for home in _HOMES)
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
