"""Runs the table's server until it is interrupted."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from slamvision.errors import InputError
from slamvision.web.access import Access
from slamvision.web.app import build_app
from slamvision.web.listening import LOOPBACK, listen, listen_near, server_for
from slamvision.web.phones import Phones
from slamvision.web.table import Table

USUAL_PORT = 8765


def serve(
    folder: Path,
    *,
    port: int | None = None,
    demo: bool = False,
    phones: bool = False,
    phone_address: str | None = None,
    on_address: Callable[[str], None],
) -> None:
    """`on_address` gets the page's address, and again whenever that comes to need a token."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(folder, f"the data folder cannot be made ({error.strerror})") from error
    with (
        listen_near(LOOPBACK, USUAL_PORT) if port is None else listen(LOOPBACK, port) as socket,
        closing(Table(folder.absolute(), demo=demo)) as table,
    ):
        port = socket.getsockname()[1]
        page = f"http://{LOOPBACK}:{port}/"
        suffix = "" if port == 80 else f":{port}"  # browsers leave the usual port out
        access = Access({f"http://{host}{suffix}" for host in (LOOPBACK, "localhost")})
        door = Phones(folder, access, port + 1, phone_address, lambda token: on_address(f"{page}?token={token}"))
        with closing(door):
            app = build_app(table, access, door)
            table.open()
            if phones:
                door.let_in(app)
            else:
                on_address(page)
            server_for(app).run([socket])
