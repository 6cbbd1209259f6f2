"""A tournament's table, with its tie-breaks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from slamvision.rules.pairs import Pair, PairStatus

WIN_POINTS, TIE_POINTS = 2, 1

_Merit = tuple[int | Fraction, ...]


@dataclass(frozen=True)
class Rank:
    """Walkovers count as won and lost. POWER is the mean of the matches played, so a walkover costs none."""

    player: str
    won: int
    tied: int
    lost: int
    scored: Fraction
    conceded: Fraction
    place: int = 0  # shared by players whom nothing tells apart

    @property
    def points(self) -> int:
        return WIN_POINTS * self.won + TIE_POINTS * self.tied


def round_robin_ranking(players: Sequence[str], pairs: Sequence[Pair]) -> tuple[Rank, ...]:
    """By points, then points among those who are level, then more POWER scored, then less conceded."""
    own = _results_by_player(players, pairs)
    ranks = [_tally(player, own[player]) for player in players]

    def merit(rank: Rank) -> _Merit:
        level = {other.player for other in ranks if other.points == rank.points}
        among_them = _tally(rank.player, [pair for pair in own[rank.player] if level.issuperset(pair.players)])
        return rank.points, among_them.points, rank.scored, -rank.conceded

    return _placed(ranks, merit)


def knockout_ranking(players: Sequence[str], pairs: Sequence[Pair]) -> tuple[Rank, ...]:
    """By the stage at which a player went out. Those who are still in share the first place."""
    own, beyond_the_final = _results_by_player(players, pairs), pairs[-1].stage + 1
    out = {name: pair.stage for pair in pairs if pair.is_decided for name in pair.players if name != pair.winner}
    ranks = [_tally(player, own[player]) for player in players]
    return _placed(ranks, lambda rank: (out.get(rank.player, beyond_the_final),))


def _results_by_player(players: Sequence[str], pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    own: dict[str, list[Pair]] = {player: [] for player in players}
    for pair in pairs:
        if pair.status in (PairStatus.PLAYED, PairStatus.WALKOVER):
            for player in filter(None, pair.players):
                own[player].append(pair)
    return own


def _tally(player: str, results: Sequence[Pair]) -> Rank:
    won = sum(pair.winner == player for pair in results)
    tied = sum(pair.winner is None and pair.status is PairStatus.PLAYED for pair in results)
    totals = [pair.totals if pair.players[0] == player else pair.totals[::-1] for pair in results if pair.totals]
    scored, conceded = (Fraction(sum(each[side] for each in totals), len(totals) or 1) for side in (0, 1))
    return Rank(player, won, tied, len(results) - won - tied, scored, conceded)


def _placed(ranks: Sequence[Rank], merit: Callable[[Rank], _Merit]) -> tuple[Rank, ...]:
    merits = {rank.player: merit(rank) for rank in ranks}
    order = sorted(merits.values(), reverse=True)
    placed = (replace(rank, place=1 + order.index(merits[rank.player])) for rank in ranks)
    return tuple(sorted(placed, key=lambda rank: rank.place))
