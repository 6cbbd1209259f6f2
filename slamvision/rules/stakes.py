"""Fair stakes (rules 4 and 5)."""

from collections.abc import Mapping, Sequence
from math import gcd

from slamvision.rules.discs import Disc, describe, total_power
from slamvision.rules.errors import IllegalError, InvalidError

MAX_POWER = 10_000  # twenty times the strongest disc of the rules; bounds the search for a fair stake
MAX_STAKE_DISCS = 200  # per player; far taller than a stack that stands

Pool = tuple[Disc, ...]
Stakes = Mapping[str, Sequence[Disc]]


class UnfairStakesError(IllegalError):
    """The stakes differ in POWER. `suggestion` is their largest fair part, or None if there is none."""

    def __init__(self, stakes: Stakes) -> None:
        super().__init__(stakes)
        self.totals = {player: total_power(stake) for player, stake in stakes.items()}
        self.difference = max(self.totals.values()) - min(self.totals.values())
        self.suggestion = largest_fair_stakes(stakes)

    def cause(self) -> str:
        offers = " and ".join(f"{player} stakes {total}" for player, total in self.totals.items())
        if self.suggestion is None:
            cure = "no choice among these discs matches, so stake others"
        else:
            fair = " against ".join(f"{player}'s {describe(stake)}" for player, stake in self.suggestion.items())
            cure = f"{fair} would match"
        return f"unfair stakes: {offers}, a difference of {self.difference} POWER; {cure}"


def make_pool(stakes: Stakes) -> Pool:
    """Join two stakes, if they are fair."""
    if len(stakes) != 2:
        raise InvalidError(f"a pool takes the stakes of two players, not {len(stakes)}")
    for player, stake in stakes.items():
        _check_stake(player, stake)
    first, second = stakes.values()
    if total_power(first) != total_power(second):
        raise UnfairStakesError(stakes)
    return (*first, *second)


def largest_fair_stakes(offers: Stakes) -> dict[str, tuple[Disc, ...]] | None:
    """The part of each offer that gives the highest POWER which both players can reach."""
    # Counting in the common divisor keeps the bit sets small.
    unit = gcd(*(disc.power for offer in offers.values() for disc in offer))
    sums = {player: _reachable_sums(offer, unit) for player, offer in offers.items()}
    first, second = (reachable[-1] for reachable in sums.values())
    target = (first & second).bit_length() - 1
    if target == 0:
        return None
    return {player: _discs_summing_to(target, offer, sums[player], unit) for player, offer in offers.items()}


def _check_stake(player: str, stake: Sequence[Disc]) -> None:
    if not stake:
        raise IllegalError(f"{player} must stake at least one disc")
    if len(stake) > MAX_STAKE_DISCS:
        raise InvalidError(f"{player} stakes {len(stake)} discs; the limit is {MAX_STAKE_DISCS}")
    for disc in stake:
        if disc.owner != player:
            raise IllegalError(f"{player} cannot stake {disc}, which belongs to {disc.owner}")
        if disc.power > MAX_POWER:
            raise InvalidError(f"{player} stakes a POWER of {disc.power}; the limit is {MAX_POWER}")


def _reachable_sums(discs: Sequence[Disc], unit: int) -> list[int]:
    """Item i has bit n set if some of the first i discs add up to n units."""
    sums = [1]
    for disc in discs:
        sums.append(sums[-1] | sums[-1] << disc.power // unit)
    return sums


def _discs_summing_to(target: int, discs: Sequence[Disc], sums: list[int], unit: int) -> tuple[Disc, ...]:
    chosen = []
    for index in reversed(range(len(discs))):
        if not sums[index] >> target & 1:
            chosen.append(discs[index])
            target -= discs[index].power // unit
    return tuple(reversed(chosen))
