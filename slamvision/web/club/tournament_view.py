"""A tournament as the API shows it."""

from collections.abc import Sequence

from pydantic import Field

from slamvision.rules import PairStatus, Rank
from slamvision.store.journal_summaries import MatchSummary
from slamvision.store.journal_tournaments import TournamentEntry
from slamvision.store.journal_values import Value


class PairView(Value):
    number: int = Field(description="Its place in the schedule, from 1")
    stage: int
    players: tuple[str | None, str | None] = Field(description="Null for a bye, or if not known yet")
    status: PairStatus
    winner: str | None
    totals: tuple[int, int] | None
    match_id: int | None
    under_camera: bool


class RankView(Value):
    place: int
    player: str
    won: int
    tied: int
    lost: int
    points: int
    scored: float = Field(description="Mean POWER in the matches played, as is `conceded`")
    conceded: float


class ListedTournament(TournamentEntry):
    id: int


class TournamentView(ListedTournament):
    pairs: tuple[PairView, ...]
    ranking: tuple[RankView, ...]
    finished: bool
    winners: tuple[str, ...]
    set_aside: tuple[int, ...] = Field(description="Matches that stopped counting when an earlier result changed")


def tournament_view(
    tournament_id: int, entry: TournamentEntry, matches: Sequence[MatchSummary], filmed: int | None
) -> TournamentView:
    tournament = entry.given(matches)
    ids: dict[tuple[str | None, str | None], int] = {match.players: match.id for match in matches}
    pairs = []
    for number, pair in enumerate(tournament.pairs, 1):
        match_id = ids.pop(pair.players, None)
        under_camera = pair.status is PairStatus.PLAYING and match_id == filmed
        pairs.append(PairView(number=number, match_id=match_id, under_camera=under_camera, **vars(pair)))
    return TournamentView(
        **dict(entry),
        id=tournament_id,
        pairs=tuple(pairs),
        ranking=tuple(map(_rank_view, tournament.ranking)),
        finished=tournament.finished,
        winners=tournament.winners,
        set_aside=tuple(sorted(ids.values())),
    )


def _rank_view(rank: Rank) -> RankView:
    means = {"scored": round(float(rank.scored), 1), "conceded": round(float(rank.conceded), 1)}
    return RankView.model_validate({**vars(rank), **means, "points": rank.points})
