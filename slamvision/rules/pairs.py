"""One meeting in a tournament."""

from dataclasses import dataclass
from enum import StrEnum


class PairStatus(StrEnum):
    WAITING = "waiting"  # for its players to be known, or free
    READY = "ready"
    PLAYING = "playing"
    PLAYED = "played"
    WALKOVER = "walkover"  # lost by whoever withdrew first
    BYE = "bye"


@dataclass(frozen=True)
class PairResult:
    """How a pair's match stands."""

    totals: tuple[int, int] = (0, 0)
    finished: bool = False
    winner: str | None = None


@dataclass(frozen=True)
class Pair:
    stage: int  # from 1; nobody plays twice in a stage
    players: tuple[str | None, str | None]  # None for a bye, and for a player who is not known yet
    status: PairStatus
    winner: str | None = None  # in a knockout, whoever goes on
    totals: tuple[int, int] | None = None

    @property
    def is_decided(self) -> bool:
        return self.status in (PairStatus.PLAYED, PairStatus.WALKOVER, PairStatus.BYE)
