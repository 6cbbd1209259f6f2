"""The table as a whole, and its live feed."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from slamvision.web.guard import POLICY_VIOLATION, is_admitted
from slamvision.web.routes.context import TheTable
from slamvision.web.setup import Setup
from slamvision.web.table import Table, TableView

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
    await socket.accept()
    sending = asyncio.create_task(_send_changes(socket, table))
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
    finally:
        sending.cancel()


async def _send_changes(socket: WebSocket, table: Table) -> None:
    with table.news.listening() as changed, suppress(WebSocketDisconnect, RuntimeError):
        while is_admitted(socket, socket.app.state.access):
            changed.clear()
            await socket.send_text(table.view.model_dump_json())
            await changed.wait()
        await socket.close(POLICY_VIOLATION)
