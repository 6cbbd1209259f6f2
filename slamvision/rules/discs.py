"""Discs, and how they lie after a slam."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from slamvision.rules.errors import InvalidError


@dataclass(frozen=True)
class Disc:
    """A disc that someone owns. Twins are equal, so every group of discs is a multiset."""

    power: int
    owner: str
    name: str | None = None

    def __post_init__(self) -> None:
        if self.power <= 0:
            raise InvalidError(f"POWER must be above 0, not {self.power}")

    def __str__(self) -> str:
        return f"{self.name} {self.power}" if self.name else str(self.power)


class State(StrEnum):
    REVERSE_UP = "reverse_up"
    ARTWORK_UP = "artwork_up"
    NEUTRAL = "neutral"


class Reason(StrEnum):
    """Why a disc is neutral (rule 11)."""

    EDGE = "edge"
    OFF_FIELD = "off_field"
    AMBIGUOUS = "ambiguous"


class OnBorder(StrEnum):
    """What the players agreed for a flat disc that lies across the field's border."""

    NEUTRAL = "neutral"
    COUNTS = "counts"


@dataclass(frozen=True)
class Call:
    """How one pool disc lies. A disc that people agreed to call neutral needs no reason."""

    disc: Disc
    state: State
    reason: Reason | None = None

    def __post_init__(self) -> None:
        if self.reason is not None and self.state is not State.NEUTRAL:
            raise InvalidError(f"only a neutral disc has a reason, and {self.disc} is {self.state}")


def total_power(discs: Iterable[Disc]) -> int:
    return sum(disc.power for disc in discs)


def flipped_power(calls: Iterable[Call]) -> int:
    return total_power(call.disc for call in calls if call.state is State.REVERSE_UP)


def owned_by(player: str, discs: Iterable[Disc]) -> tuple[Disc, ...]:
    return tuple(disc for disc in discs if disc.owner == player)


def without(discs: Iterable[Disc], removed: Iterable[Disc]) -> tuple[Disc, ...]:
    """Multiset difference: each removed disc cancels one twin."""
    return tuple((Counter(discs) - Counter(removed)).elements())


def describe(discs: Iterable[Disc]) -> str:
    """For example `2×200 + Żubr 100`."""
    counts = Counter(str(disc) for disc in discs)
    return " + ".join(label if count == 1 else f"{count}×{label}" for label, count in counts.items()) or "nothing"
