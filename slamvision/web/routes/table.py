"""The table as a whole, and its live feed."""

from fastapi import APIRouter, WebSocket

from slamvision.web.routes.context import TheTable
from slamvision.web.routes.feeds import feed
from slamvision.web.setup import Setup
from slamvision.web.table import TableView

router = APIRouter(prefix="/api/table", tags=["table"])


@router.get("")
async def get_table(table: TheTable) -> TableView:
    """All that the page shows."""
    return table.view


@router.patch("/setup")
def change_setup(changes: Setup, table: TheTable) -> TableView:
    """Changes the fields that are given."""
    table.change({name: getattr(changes, name) for name in changes.model_fields_set})
    return table.view


@router.post("/reading")
def read_now(table: TheTable) -> TableView:
    """Reads what the step is about from the camera: the reverses, the fronts, the Slammer, or the slam."""
    table.read()
    return table.view


@router.websocket("/live")
async def follow_table(socket: WebSocket, table: TheTable) -> None:
    async def message() -> str:
        return table.view.model_dump_json()

    await feed(socket, table.news, None, message)
