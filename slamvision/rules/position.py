"""A match between two rounds: whose turn it is, what is staked and who holds what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from slamvision.rules.discs import Disc, describe, owned_by, total_power, without
from slamvision.rules.errors import IllegalError, InvalidError, in_round
from slamvision.rules.rounds import Mode, Outcome, Round
from slamvision.rules.stakes import Pool, Stakes, make_pool
from slamvision.rules.standing import Players, Standing, takeover_standing, training_standing


@dataclass(frozen=True)
class Position:
    """It also takes rounds after the match's end, as recordings hold them; `Match` refuses those."""

    players: Players
    first: str
    mode: Mode = Mode.TRAINING
    pool: Pool | None = None  # the latest stakes, which carry over
    holdings: tuple[Disc, ...] = ()  # every disc staked so far, under its present owner
    outcomes: tuple[Outcome, ...] = ()
    stopped_by: str | None = None

    def __post_init__(self) -> None:
        if len(self.players) != 2 or self.players[0] == self.players[1]:
            raise InvalidError("a match needs two players with different names")
        self.check_players([self.first])

    @property
    def standing(self) -> Standing:
        if self.mode is Mode.TAKEOVER:
            return takeover_standing(self.players, self.outcomes, self.stopped_by)
        return training_standing(self.players, self.outcomes)

    def check_players(self, names: Collection[str]) -> None:
        for name in names:
            if name not in self.players:
                raise InvalidError(f"{name} is not playing; the players are {' and '.join(self.players)}")

    def with_stakes(self, stakes: Stakes) -> "Position":
        """Lay down new stakes. A player who is left out keeps their last one."""
        self.check_players(stakes)
        if self.pool is None and not stakes:
            return self
        pool = make_pool({name: stakes[name] if name in stakes else self._kept_stake(name) for name in self.players})
        if self.mode is Mode.TRAINING and self.pool is not None and total_power(pool) != total_power(self.pool):
            raise IllegalError(
                f"a training match keeps one POWER per player: {total_power(self.pool) // 2} was staked before, "
                f"and {total_power(pool) // 2} now"
            )
        return replace(self, pool=pool, holdings=self.holdings + without(pool, self.holdings))

    def next_round(self, stakes: Stakes | None = None, consent: Collection[str] = ()) -> Round:
        """Fix the coming round. An error names it."""
        number = len(self.outcomes) + 1
        slams_now = self.players.index(self.first) + number - 1
        player, opponent = self.players[slams_now % 2], self.players[(slams_now + 1) % 2]
        with in_round(number):
            mode, notes = self._mode_given(consent)
            if len(stakes or {}) < len(self.players) and self._owners_in_doubt():
                notes += ("a stake is assumed to carry over from a takeover round that is still under review",)
            return Round(number, mode, player, opponent, self.with_stakes(stakes or {}).pool, notes)

    def after(self, outcome: Outcome) -> "Position":
        pool = outcome.round.pool
        holdings = without(self.holdings, pool or ())
        if outcome.takes is None:
            holdings += pool or ()
        else:
            holdings += tuple(replace(disc, owner=name) for name, discs in outcome.takes.items() for disc in discs)
        return replace(self, pool=pool, holdings=holdings, outcomes=(*self.outcomes, outcome))

    def _kept_stake(self, player: str) -> Sequence[Disc]:
        stake = owned_by(player, self.pool or ())
        if lost := without(stake, self.holdings):
            raise IllegalError(f"{player} no longer owns {describe(lost)}, so this round needs new stakes")
        return stake

    def _mode_given(self, consent: Collection[str]) -> tuple[Mode, tuple[str, ...]]:
        """Rule 18."""
        self.check_players(consent)
        if self.mode is Mode.TRAINING:
            return Mode.TRAINING, ("consent changes nothing, as the match is training",) if consent else ()
        if silent := [player for player in self.players if player not in consent]:
            return Mode.TRAINING, (f"played as training, for want of consent from {' and '.join(silent)}",)
        return Mode.TAKEOVER, ()

    def _owners_in_doubt(self) -> bool:
        return any(last.needs_review and last.round.mode is Mode.TAKEOVER for last in self.outcomes[-1:])
