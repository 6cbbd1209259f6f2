"""What the routes are given."""

from typing import Annotated, Any, TypeAlias

from fastapi import Depends, Path, Response
from starlette.requests import HTTPConnection

from slamvision.store.journal_values import MAX_ID
from slamvision.web.errors import RefusedError
from slamvision.web.table import Table


async def _table(connection: HTTPConnection) -> Table:
    table: Table = connection.app.state.table
    return table


TheTable: TypeAlias = Annotated[Table, Depends(_table)]
Id: TypeAlias = Annotated[int, Path(ge=1, le=MAX_ID)]


def only_at_the_computer(connection: HTTPConnection) -> None:
    """Phones come over HTTPS, and the computer's own browser does not."""
    if connection.url.is_secure:
        raise RefusedError(403, "not_here", "this can be done only at the computer itself")


AT_THE_COMPUTER = [Depends(only_at_the_computer)]


def picture_of_type(media_type: str) -> dict[str, Any]:
    """A route's options, for OpenAPI."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}
