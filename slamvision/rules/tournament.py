"""A training tournament (rule 22). All follows from the draw, the results and who has withdrawn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from slamvision.rules.discs import total_power
from slamvision.rules.errors import IllegalError, InvalidError
from slamvision.rules.pairs import Pair, PairResult, PairStatus
from slamvision.rules.ranking import Rank, knockout_ranking, round_robin_ranking
from slamvision.rules.schedules import Meeting, bracket, round_robin
from slamvision.rules.stakes import Stakes
from slamvision.rules.standing import Players

MIN_ENTRANTS, MAX_ENTRANTS = 3, 32

_Names = tuple[str | None, str | None]


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"  # a tie stands
    KNOCKOUT = "knockout"  # a tie is played on, by rule 16


@dataclass(frozen=True)
class Tournament:
    """Two players meet at most once, so they name their result, in the order that `pairs` gives them.

    A result counts only while the schedule brings its players together. So when a correction changes who goes on in a
    knockout, the later matches of the wrong player drop out, and count again if the correction is taken back.
    """

    players: tuple[str, ...]  # in the order of the draw
    format: Format
    power: int  # each player's stake, in every round of every match
    results: Mapping[Players, PairResult] = field(default_factory=dict)
    withdrawn: tuple[str, ...] = ()  # in the order in which they left

    def __post_init__(self) -> None:
        if not MIN_ENTRANTS <= len(self.players) <= MAX_ENTRANTS:
            raise InvalidError(f"a tournament takes {MIN_ENTRANTS} to {MAX_ENTRANTS} players, not {len(self.players)}")
        if len(set(self.players)) < len(self.players):
            raise InvalidError("the players need different names")
        if self.power <= 0:
            raise InvalidError(f"POWER must be above 0, not {self.power}")
        if strangers := set(self.withdrawn) - set(self.players):
            raise InvalidError(f"{min(strangers)} is not in this tournament")

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        """Stage by stage. Their number and order never change."""
        return tuple(self._knockout() if self.format is Format.KNOCKOUT else self._round_robin())

    @cached_property
    def ranking(self) -> tuple[Rank, ...]:
        return (knockout_ranking if self.format is Format.KNOCKOUT else round_robin_ranking)(self.players, self.pairs)

    @property
    def finished(self) -> bool:
        return all(pair.is_decided for pair in self.pairs)

    @property
    def winners(self) -> tuple[str, ...]:
        """Several if they share the first place. Empty before the end."""
        return tuple(rank.player for rank in self.ranking if rank.place == 1) if self.finished else ()

    def check_start(self, players: Players, stakes: Stakes) -> None:
        """Refuses a match that is not due, or not at the tournament's POWER."""
        if not any(pair.players == players and pair.status is PairStatus.READY for pair in self.pairs):
            raise IllegalError(f"{' and '.join(players)} are not due to play each other now")
        for player in players:
            if (staked := total_power(stakes[player])) != self.power:
                raise IllegalError(f"every player of this tournament stakes {self.power} POWER; {player} has {staked}")

    def _round_robin(self) -> Iterator[Pair]:
        """A pair need not wait for the rest of its stage, only for its own players."""
        stages = enumerate(round_robin(len(self.players)), 1)
        pairs = [self._pair(stage, self._names(meeting)) for stage, meetings in stages for meeting in meetings]
        busy = {name for pair in pairs if pair.status is PairStatus.PLAYING for name in pair.players}
        for pair in pairs:
            if pair.status is PairStatus.READY:
                yield pair if busy.isdisjoint(pair.players) else replace(pair, status=PairStatus.WAITING)
                busy.update(pair.players)
            else:
                yield replace(pair, winner=None) if pair.status is PairStatus.BYE else pair

    def _knockout(self) -> Iterator[Pair]:
        stage = [self._pair(1, self._names(meeting)) for meeting in bracket(len(self.players))]
        yield from stage
        while len(stage) > 1:
            stage = [self._following(upper, lower) for upper, lower in zip(stage[::2], stage[1::2], strict=True)]
            yield from stage

    def _following(self, upper: Pair, lower: Pair) -> Pair:
        stage, players = upper.stage + 1, (upper.winner, lower.winner)
        if upper.is_decided and lower.is_decided:
            return self._pair(stage, players)
        return Pair(stage, players, PairStatus.WAITING)

    def _names(self, meeting: Meeting) -> _Names:
        return self.players[meeting[0]], None if meeting[1] is None else self.players[meeting[1]]

    def _pair(self, stage: int, players: _Names) -> Pair:
        first, second = players
        if first is None or second is None:
            return Pair(stage, players, PairStatus.BYE, first)
        result = self.results.get((first, second))
        if result and result.finished and (result.winner is not None or self.format is Format.ROUND_ROBIN):
            return Pair(stage, players, PairStatus.PLAYED, result.winner, result.totals)
        if left_first := next((name for name in self.withdrawn if name in players), None):
            return Pair(stage, players, PairStatus.WALKOVER, second if left_first == first else first)
        if result:
            return Pair(stage, players, PairStatus.PLAYING, totals=result.totals)
        return Pair(stage, players, PairStatus.READY)
