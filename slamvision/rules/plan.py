"""What people say about a match, apart from what a camera sees."""

from collections import Counter
from dataclasses import dataclass, field

from slamvision.rules.errors import InvalidError, in_round
from slamvision.rules.own_calls import Mention, overrule, uncalled
from slamvision.rules.position import Position
from slamvision.rules.rounds import Mode
from slamvision.rules.stakes import Stakes
from slamvision.rules.standing import Players


@dataclass(frozen=True)
class RoundPlan:
    """What is particular to one round."""

    number: int
    consent: tuple[str, ...] = ()
    stakes: Stakes = field(default_factory=dict)
    flipped: tuple[Mention, ...] | None = None
    neutral: tuple[Mention, ...] | None = None
    unseen: bool = False

    @property
    def has_own_call(self) -> bool:
        return self.flipped is not None or self.neutral is not None


@dataclass(frozen=True)
class MatchPlan:
    """Refuses at once whatever would be wrong however the discs fall."""

    players: Players = ("A", "B")
    mode: Mode = Mode.TRAINING
    first: str | None = None  # None assumes the first player
    stakes: Stakes = field(default_factory=dict)  # empty for an unknown pool
    rounds: tuple[RoundPlan, ...] = ()
    void: tuple[float, ...] = ()  # seconds of slams that use no turn

    def __post_init__(self) -> None:
        for number, count in Counter(planned.number for planned in self.rounds).items():
            if number < 1:
                raise InvalidError(f"rounds are numbered from 1, not {number}")
            if count > 1:
                raise InvalidError(f"round {number} is described {count} times")
        position = self.opening()
        for planned in sorted(self.rounds, key=lambda planned: planned.number):
            with in_round(planned.number):
                position = position.with_stakes(planned.stakes)
                _check_round(planned, position)

    def opening(self) -> Position:
        return Position(self.players, self.first or self.players[0], self.mode).with_stakes(self.stakes)

    def round(self, number: int) -> RoundPlan:
        return next((planned for planned in self.rounds if planned.number == number), RoundPlan(number))


def _check_round(planned: RoundPlan, position: Position) -> None:
    pool = position.next_round(consent=planned.consent).pool
    if pool is not None:
        overrule(uncalled(pool), planned.flipped, planned.neutral, identity_matters=False)
