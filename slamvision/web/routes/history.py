"""Past matches, players' records, and discs that changed hands."""

from typing import Annotated, Any, TypeAlias

from fastapi import APIRouter, Query, Response

from slamvision.reports.as_csv import csv_bytes
from slamvision.store.history import Record
from slamvision.store.history_export import COLUMNS, Subject, history_json, rows_of
from slamvision.store.journal_summaries import Handover, MatchSummary
from slamvision.store.journal_values import MAX_ID, MAX_PLAYER_CHARACTERS
from slamvision.web.routes.context import TheTable

PAGE, LONGEST_PAGE = 20, 500  # matches

Player: TypeAlias = Annotated[str | None, Query(max_length=MAX_PLAYER_CHARACTERS, description="Only this player's")]
Before: TypeAlias = Annotated[int, Query(ge=1, le=MAX_ID, description="Only matches with a lower id")]
Limit: TypeAlias = Annotated[int, Query(ge=1, le=LONGEST_PAGE, description="A number of matches")]

router = APIRouter(prefix="/api/history", tags=["history"])


@router.get("/matches")
def list_matches(
    table: TheTable, player: Player = None, before: Before = MAX_ID, limit: Limit = PAGE
) -> list[MatchSummary]:
    """The newest first."""
    return table.history.matches(player, before, limit)


@router.get("/players")
def list_records(table: TheTable, player: Player = None) -> list[Record]:
    """Those with the most wins first."""
    return table.history.records(player)


@router.get("/handovers")
def list_handovers(
    table: TheTable, player: Player = None, before: Before = MAX_ID, limit: Limit = PAGE
) -> list[Handover]:
    """The newest first."""
    return table.history.handovers(player, before, limit)


@router.get("/export.json")
def export_json(table: TheTable, response: Response, player: Player = None) -> dict[str, Any]:
    """What `slamvision history --json` prints."""
    response.headers.update(_saved_as("slamvision-history.json"))
    return history_json(table.history, player)


@router.get("/export.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_csv(
    table: TheTable, subject: Annotated[Subject, Query(alias="table")] = "matches", player: Player = None
) -> Response:
    """What `slamvision history --csv` writes."""
    rows = [COLUMNS[subject], *rows_of(table.history, subject, player)]
    return Response(csv_bytes(rows), 200, _saved_as(f"slamvision-{subject}.csv"), "text/csv")


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
