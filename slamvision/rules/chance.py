"""What the rules leave to chance (rules 7 and 8)."""

from collections.abc import Sequence
from random import Random

from slamvision.rules.stakes import Pool


def draw_first_player(players: Sequence[str], chance: Random) -> str:
    return chance.choice(players)


def shuffle_stack(pool: Pool, chance: Random) -> Pool:
    return tuple(chance.sample(pool, len(pool)))
