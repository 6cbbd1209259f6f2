"""Totals, ties and the winner (rules 14 to 16)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import inf

from slamvision.rules.rounds import Mode, Outcome

MATCH_ROUNDS = 6  # rule 15: three slams each
EXTRA_ROUNDS = 2  # rule 16: one more slam each

Players = tuple[str, str]


class Status(StrEnum):
    IN_PLAY = "in_play"
    TIED = "tied"  # finished, unless the players choose extra rounds
    WON = "won"
    IN_DOUBT = "in_doubt"  # all is played, but a review could change the winner
    STOPPED = "stopped"  # a takeover game that a player ended


@dataclass(frozen=True)
class Standing:
    status: Status
    totals: Mapping[str, int]
    counted_rounds: int  # the first so many rounds count
    winner: str | None
    reason: str

    @property
    def finished(self) -> bool:
        return self.status is not Status.IN_PLAY


def takeover_standing(players: Players, outcomes: Sequence[Outcome], stopped_by: str | None) -> Standing:
    """Takeover has no length and no winner. Its rounds without consent score as training."""
    totals = _totals(players, outcomes)
    if stopped_by is not None:
        return Standing(Status.STOPPED, totals, len(outcomes), None, f"{stopped_by} stopped the game")
    return Standing(Status.IN_PLAY, totals, len(outcomes), None, "takeover has no winner and goes on until one stops")


def training_standing(players: Players, outcomes: Sequence[Outcome]) -> Standing:
    played = len(outcomes)
    if played < MATCH_ROUNDS:
        reason = f"{played} of {MATCH_ROUNDS} rounds played"
        return Standing(Status.IN_PLAY, _totals(players, outcomes), played, None, reason)

    counted = 0
    for stage in _complete_stages(outcomes):
        counted += len(stage)
        if len(set(_totals(players, stage).values())) > 1:
            break
    totals = _totals(players, outcomes[:counted])
    low, high = sorted(totals.values())
    if low == high and played > counted:
        return Standing(Status.IN_PLAY, totals, counted, None, "an extra round counts once both players have had one")
    winners = _possible_winners(players, outcomes)
    if len(winners) > 1:
        return Standing(Status.IN_DOUBT, totals, counted, None, "a round under review could change the winner")
    winner = winners.pop()
    if winner is None:
        reason = f"a tie at {high}, which may stand or be settled by one extra round each"
        return Standing(Status.TIED, totals, counted, None, reason)
    return Standing(Status.WON, totals, counted, winner, f"{winner} wins by {high} to {low}")


def _totals(players: Players, outcomes: Sequence[Outcome]) -> dict[str, int]:
    scoring = [outcome for outcome in outcomes if outcome.round.mode is Mode.TRAINING]
    return {player: sum(each.flipped_power for each in scoring if each.round.player == player) for player in players}


def _complete_stages(outcomes: Sequence[Outcome]) -> Iterator[Sequence[Outcome]]:
    """The match proper, then each complete pair of extra rounds. Every stage starts level."""
    yield outcomes[:MATCH_ROUNDS]
    for end in range(MATCH_ROUNDS + EXTRA_ROUNDS, len(outcomes) + 1, EXTRA_ROUNDS):
        yield outcomes[end - EXTRA_ROUNDS : end]


def _possible_winners(players: Players, outcomes: Sequence[Outcome]) -> set[str | None]:
    """Everyone who could win once all reviews are done; None stands for a tie."""
    winners: set[str | None] = set()
    first, second = players
    for stage in _complete_stages(outcomes):
        least = _totals(players, stage)
        best_leads = {first: _most(first, stage) - least[second], second: _most(second, stage) - least[first]}
        winners.update(player for player, lead in best_leads.items() if lead > 0)
        if min(best_leads.values()) < 0:  # one player cannot even draw level, so later rounds never count
            return winners
    return winners | {None}


def _most(player: str, outcomes: Sequence[Outcome]) -> float:
    return sum(inf if each.most_power is None else each.most_power for each in outcomes if each.round.player == player)
