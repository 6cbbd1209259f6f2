"""A club's tournaments, history, recordings and overlay for streams."""

import asyncio
from typing import Annotated, Any, TypeAlias

from fastapi import APIRouter, Query, Request, Response, WebSocket
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.requests import ClientDisconnect

from slamvision.reports.as_csv import csv_bytes
from slamvision.store.history import COLUMNS, Record, Subject, history_json, rows_of
from slamvision.store.journal_events import MAX_ID, MAX_PLAYER_CHARACTERS, PlayerName, Value
from slamvision.store.journal_summaries import Handover, MatchSummary
from slamvision.store.journal_tournaments import TournamentTerms
from slamvision.web.club.recordings import NewRecording, RecordingView
from slamvision.web.club.tournaments import ListedTournament, PairView, TournamentView
from slamvision.web.errors import RefusedError
from slamvision.web.guard import OVERLAY, spectator_token
from slamvision.web.listening import STATIC
from slamvision.web.match_view import MatchView
from slamvision.web.routes.context import AT_THE_COMPUTER, Id, TheTable, feed
from slamvision.web.routes.table import PairingLink, link_to

PAUSE_SECONDS = 0.5  # between a scoreboard's messages, however many pairs tap; the camera needs the processor
PAGE, LONGEST_PAGE = 20, 500  # matches
_RAW_BODY = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}


tournaments_router = APIRouter(prefix="/api/tournaments", tags=["tournaments"])


class Withdrawal(Value):
    player: PlayerName
    withdrawn: bool = Field(default=True, description="False brings the player back")


class TournamentLinks(Value):
    """One of each for each of the computer's addresses; none while phones are shut out."""

    players: tuple[PairingLink, ...]
    spectators: tuple[PairingLink, ...] = Field(description="Their token shows this tournament, and can change nothing")


@tournaments_router.get("")
def list_tournaments(table: TheTable) -> list[ListedTournament]:
    """The newest first."""
    return table.tournaments.listed()


@tournaments_router.post("", status_code=201)
def start_tournament(terms: TournamentTerms, table: TheTable) -> TournamentView:
    """The players' places in the schedule are drawn by lot."""
    with table.matches.lock:
        tournament_id = table.tournaments.start(terms)
    return table.tournaments.view(tournament_id)


@tournaments_router.get("/{tournament_id}")
def get_tournament(tournament_id: Id, table: TheTable) -> TournamentView:
    return table.tournaments.view(tournament_id)


@tournaments_router.delete("/{tournament_id}", status_code=204, dependencies=AT_THE_COMPUTER)
def delete_tournament(tournament_id: Id, table: TheTable) -> None:
    """With its matches and their pictures."""
    table.delete_tournament(tournament_id)


@tournaments_router.post("/{tournament_id}/withdrawals")
def withdraw_player(tournament_id: Id, withdrawal: Withdrawal, table: TheTable) -> TournamentView:
    """Finished matches stand, and the player's others are walkovers. Whoever has withdrawn cannot win."""
    with table.matches.lock:
        for match_id in table.tournaments.set_withdrawn(tournament_id, withdrawal.player, withdrawal.withdrawn):
            table.matches.news.tell(match_id)
            if match_id == table.setup.match_id:
                table.change({})
    return table.tournaments.view(tournament_id)


@tournaments_router.get("/{tournament_id}/links", dependencies=AT_THE_COMPUTER)
def get_tournament_links(tournament_id: Id, request: Request, table: TheTable) -> TournamentLinks:
    table.tournaments.entry(tournament_id)
    token, origins = request.app.state.access.token or "", request.app.state.phones.origins
    playing = f"/?token={token}#/tournament/{tournament_id}"
    watching = f"/scoreboard?token={spectator_token(token, tournament_id)}#{tournament_id}"
    return TournamentLinks(
        players=tuple(link_to(origin + playing) for origin in origins),
        spectators=tuple(link_to(origin + watching) for origin in origins),
    )


@tournaments_router.websocket("/{tournament_id}/live")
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


Player: TypeAlias = Annotated[str | None, Query(max_length=MAX_PLAYER_CHARACTERS, description="Only this player's")]
Before: TypeAlias = Annotated[int, Query(ge=1, le=MAX_ID, description="Only matches with a lower id")]
Limit: TypeAlias = Annotated[int, Query(ge=1, le=LONGEST_PAGE, description="A number of matches")]

history_router = APIRouter(prefix="/api/history", tags=["history"])


@history_router.get("/matches")
def list_matches(
    table: TheTable, player: Player = None, before: Before = MAX_ID, limit: Limit = PAGE
) -> list[MatchSummary]:
    """The newest first."""
    return table.history.matches(player, before, limit)


@history_router.get("/players")
def list_records(table: TheTable, player: Player = None) -> list[Record]:
    """Those with the most wins first."""
    return table.history.records(player)


@history_router.get("/handovers")
def list_handovers(
    table: TheTable, player: Player = None, before: Before = MAX_ID, limit: Limit = PAGE
) -> list[Handover]:
    """The newest first."""
    return table.history.handovers(player, before, limit)


@history_router.get("/export.json")
def export_json(table: TheTable, response: Response, player: Player = None) -> dict[str, Any]:
    """What `slamvision history --json` prints."""
    response.headers.update(_saved_as("slamvision-history.json"))
    return history_json(table.history, player)


@history_router.get("/export.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_csv(
    table: TheTable, subject: Annotated[Subject, Query(alias="table")] = "matches", player: Player = None
) -> Response:
    """What `slamvision history --csv` writes."""
    rows = [COLUMNS[subject], *rows_of(table.history, subject, player)]
    return Response(csv_bytes(rows), 200, _saved_as(f"slamvision-{subject}.csv"), "text/csv")


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


recordings_router = APIRouter(prefix="/api/recordings", tags=["recordings"])


@recordings_router.post("", status_code=201)
def announce_recording(terms: NewRecording, table: TheTable) -> RecordingView:
    """Then, if it is `receiving`, send each file. Named discs join the catalog once it is scored."""
    return table.recordings.announce(terms, table.history).view


@recordings_router.get("")
async def list_recordings(table: TheTable) -> list[RecordingView]:
    """Those since the server started, the newest first, until they are deleted or make room for others."""
    return table.recordings.listed()


@recordings_router.put("/{recording_id}/files/{number}", openapi_extra=_RAW_BODY)
async def send_file(recording_id: Id, number: Id, request: Request, table: TheTable) -> RecordingView:
    """The body is the file; the first is number 1. Scoring begins when the last one is in."""
    size = int(request.headers.get("content-length", 0))
    try:
        return (await table.recordings.receive(recording_id, number, size, request.stream())).view
    except ClientDisconnect:
        raise RefusedError(400, "cut_short", "the file broke off; send it again") from None


@recordings_router.get("/{recording_id}")
async def get_recording(recording_id: Id, table: TheTable) -> RecordingView:
    """Once it is `scored`, its doubts are the open questions of the match `match_id`."""
    return table.recordings.get(recording_id).view


@recordings_router.delete("/{recording_id}", status_code=204)
def cancel_recording(recording_id: Id, table: TheTable) -> None:
    """Stops the work and throws the files away. A match that was made from them stays."""
    table.recordings.cancel(recording_id)


overlay_router = APIRouter(tags=["overlay"])


class OverlayView(Value):
    match: MatchView | None = Field(description="Under the camera. Of its rounds, the last and those in doubt")


class OverlayLink(Value):
    path: str = Field(description="While phones are let in, it holds a token that shows the overlay and nothing else")


@overlay_router.get("/overlay", include_in_schema=False)
async def overlay_page() -> FileResponse:
    return FileResponse(STATIC / "overlay.html")


@overlay_router.get("/api/overlay")
async def get_overlay(table: TheTable) -> OverlayView:
    """What `/overlay` shows. `/api/overlay/live` sends it after every change."""
    if (match := table.view.match) is None:
        return OverlayView(match=None)
    rounds = (*(each for each in match.rounds[:-1] if each.needs_review), *match.rounds[-1:])
    return OverlayView(match=match.model_copy(update={"rounds": rounds}))


@overlay_router.get("/api/overlay/link", dependencies=AT_THE_COMPUTER)
async def get_overlay_link(request: Request) -> OverlayLink:
    token = request.app.state.access.token
    return OverlayLink(path=f"/overlay?token={spectator_token(token, OVERLAY)}" if token else "/overlay")


@overlay_router.websocket("/api/overlay/live")
async def follow_overlay(socket: WebSocket, table: TheTable) -> None:
    async def message() -> str:
        return (await get_overlay(table)).model_dump_json()

    await feed(socket, table.news, None, message)


ROUTERS = tournaments_router, history_router, recordings_router, overlay_router
