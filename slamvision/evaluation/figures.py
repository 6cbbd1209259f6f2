"""What an evaluation gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from slamvision.geometry import Ellipse

Z = 1.96  # standard deviations, for 95%
TITLES = {
    "found": "Discs found",
    "calls": "Calls right",
    "power": "POWER right",
    "name": "Names right",
    "rounds": "Rounds right",
    "rounds_unaided": "Rounds right with no review",
    "wrong_unwarned": "Rounds wrong with no warning",
}


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%: it stays honest at 0 of 5 and at 5 of 5."""
        if not self.total:
            return 0.0, 1.0
        middle = self.count + Z**2 / 2
        reach = Z * math.sqrt(self.count * (1 - self.count / self.total) + Z**2 / 4)
        return max(0.0, (middle - reach) / (self.total + Z**2)), min(1.0, (middle + reach) / (self.total + Z**2))

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({self.count}/{self.total}; {low:.0%} to {high:.0%})" if self.total else "no labels"


@dataclass(frozen=True)
class Mistake:
    picture: str  # its id
    about: str  # "call", "power" or "name"
    outline: Ellipse
    labelled: str
    called: str


@dataclass(frozen=True)
class Evaluation:
    pictures: int
    recordings: int
    unconfirmed: int  # pictures
    figures: Mapping[str, Share]  # by the keys of TITLES
    confusion: Mapping[str, Mapping[str, int]]  # by what was labelled, then by what was called
    mistakes: tuple[Mistake, ...]  # one at most for each thing
