"""A match as the API shows it."""

from pydantic import Field

from slamvision.rules import Mode, Outcome
from slamvision.store.journal_match import Awaiting, RecordedMatch
from slamvision.store.journal_rounds import Corrected, PlayedRound
from slamvision.store.journal_values import DiscLie, Evidence, OnTie, RoundQuestion, Seat, Stake, StakedDisc, Value


class Turn(Value):
    number: int
    player: Seat = Field(description="Who slams")
    mode: Mode
    stakes: tuple[Stake, Stake]


class RoundView(Turn):
    event: int = Field(description="The number of its slam in the journal")
    calls: tuple[DiscLie, ...]
    question: RoundQuestion | None
    needs_review: bool
    flipped_power: int = Field(description="Only what is certain")
    counted: bool
    takers: tuple[Seat, ...] | None = Field(description="In takeover, once reviewed: who leaves with each disc")
    confirmed: tuple[Seat, ...]
    evidence: Evidence | None
    at: str = Field(description="ISO 8601, in UTC")
    corrections: tuple[Corrected, ...]


class MatchView(Value):
    id: int
    started_at: str
    tournament: int | None
    recording: tuple[str, ...] = Field(description="The files that it was scored from, if any")
    on_tie: OnTie
    last_event: int
    players: tuple[str, str]
    mode: Mode
    awaiting: Awaiting
    coming: Turn
    consent: tuple[bool | None, bool | None] = Field(description="To takeover in the coming round")
    rounds: tuple[RoundView, ...]
    totals: tuple[int, int] = Field(description="Of the counted training rounds")
    holdings: tuple[tuple[StakedDisc, ...], ...] = Field(
        description="For each player, what they own of all that was staked"
    )
    winner: Seat | None
    can_undo: bool


def view_of(match_id: int, match: RecordedMatch) -> MatchView:
    players, standing, coming = match.terms.players, match.position.standing, match.coming_round
    played = zip(match.rounds, match.position.outcomes, strict=True)
    return MatchView(
        id=match_id,
        started_at=match.started_at,
        tournament=match.terms.tournament,
        recording=match.terms.recording,
        on_tie=match.terms.on_tie,
        last_event=match.last_event,
        players=players,
        mode=match.terms.mode,
        awaiting=match.awaiting,
        coming=Turn(number=coming.number, player=players.index(coming.player), mode=coming.mode, stakes=match.stakes),
        consent=(match.answers.get(0), match.answers.get(1)),
        rounds=tuple(_round(each, outcome, players, standing.counted_rounds) for each, outcome in played),
        totals=match.totals,
        holdings=_holdings(match),
        winner=match.winner,
        can_undo=match.can_undo,
    )


def _round(played: PlayedRound, outcome: Outcome, players: tuple[str, str], counted_rounds: int) -> RoundView:
    round_, takers = outcome.round, None
    if played.is_takeover and not played.needs_review:
        takers = tuple(map(players.index, played.takers(round_)))
    return RoundView(
        number=round_.number,
        player=players.index(round_.player),
        mode=round_.mode,
        stakes=played.stakes,
        event=played.event,
        calls=tuple(played.calls),
        question=played.question,
        needs_review=played.needs_review,
        flipped_power=outcome.flipped_power,
        counted=round_.number <= counted_rounds,
        takers=takers,
        confirmed=tuple(sorted(played.confirmed)),
        evidence=played.slam.evidence,
        at=played.at,
        corrections=tuple(played.corrections),
    )


def _holdings(match: RecordedMatch) -> tuple[tuple[StakedDisc, ...], ...]:
    position = match.position
    if match.awaiting in (Awaiting.CONSENT, Awaiting.SLAM) or not match.rounds:
        position = position.with_stakes(match.terms.owned(match.stakes))
    all_stakes = [*(played.stakes for played in match.rounds), match.stakes]
    shown = {(disc.name, disc.power): disc for stakes in all_stakes for stake in stakes for disc in stake}
    return tuple(
        tuple(shown[disc.name, disc.power] for disc in position.holdings if disc.owner == player)
        for player in match.terms.players
    )
