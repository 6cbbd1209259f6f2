"""Tournaments. Their matches are started and played like any other."""

import asyncio

from fastapi import APIRouter, Request, WebSocket
from pydantic import Field

from slamvision.store.journal_tournaments import TournamentTerms
from slamvision.store.journal_values import PlayerName, Value
from slamvision.web.access import spectator_token
from slamvision.web.club.tournament_view import ListedTournament, PairView, TournamentView
from slamvision.web.routes.context import AT_THE_COMPUTER, Id, TheTable
from slamvision.web.routes.feeds import feed
from slamvision.web.routes.pairing import PairingLink, link_to

PAUSE_SECONDS = 0.5  # between a scoreboard's messages, however many pairs tap; the camera needs the processor

router = APIRouter(prefix="/api/tournaments", tags=["tournaments"])


class Withdrawal(Value):
    player: PlayerName
    withdrawn: bool = Field(default=True, description="False brings the player back")


class TournamentLinks(Value):
    """One of each for each of the computer's addresses; none while phones are shut out."""

    players: tuple[PairingLink, ...]
    spectators: tuple[PairingLink, ...] = Field(description="Their token shows this tournament, and can change nothing")


@router.get("")
def list_tournaments(table: TheTable) -> list[ListedTournament]:
    """The newest first."""
    return table.tournaments.listed()


@router.post("", status_code=201)
def start_tournament(terms: TournamentTerms, table: TheTable) -> TournamentView:
    """The players' places in the schedule are drawn by lot."""
    return table.tournaments.view(table.tournaments.start(terms))


@router.get("/{tournament_id}")
def get_tournament(tournament_id: Id, table: TheTable) -> TournamentView:
    return table.tournaments.view(tournament_id)


@router.delete("/{tournament_id}", status_code=204, dependencies=AT_THE_COMPUTER)
def delete_tournament(tournament_id: Id, table: TheTable) -> None:
    """With its matches and their pictures."""
    table.delete_tournament(tournament_id)


@router.post("/{tournament_id}/withdrawals")
def withdraw_player(tournament_id: Id, withdrawal: Withdrawal, table: TheTable) -> TournamentView:
    """Finished matches stand, and the player's others are walkovers."""
    with table.matches.lock:
        table.tournaments.set_withdrawn(tournament_id, withdrawal.player, withdrawal.withdrawn)
    return table.tournaments.view(tournament_id)


@router.get("/{tournament_id}/links", dependencies=AT_THE_COMPUTER)
def get_tournament_links(tournament_id: Id, request: Request, table: TheTable) -> TournamentLinks:
    table.tournaments.entry(tournament_id)
    token, origins = request.app.state.access.token or "", request.app.state.phones.origins
    playing = f"/?token={token}#/tournament/{tournament_id}"
    watching = f"/scoreboard?token={spectator_token(token, tournament_id)}#{tournament_id}"
    return TournamentLinks(
        players=tuple(link_to(origin + playing) for origin in origins),
        spectators=tuple(link_to(origin + watching) for origin in origins),
    )


@router.websocket("/{tournament_id}/live")
async def follow_tournament(socket: WebSocket, tournament_id: Id, table: TheTable) -> None:
    """After the first message, `pairs` holds only those that changed: all 496 would choke a hall's Wi-Fi."""
    sent: tuple[PairView, ...] = ()

    async def message() -> str:
        nonlocal sent
        view = await asyncio.to_thread(table.tournaments.view, tournament_id)
        changed = tuple(pair for index, pair in enumerate(view.pairs) if not sent or pair is not sent[index])
        sent = view.pairs
        return view.model_copy(update={"pairs": changed}).model_dump_json()

    await feed(socket, table.tournaments.news, tournament_id, message, PAUSE_SECONDS)
