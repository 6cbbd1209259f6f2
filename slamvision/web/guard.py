"""Decides who may talk to the server. Every request and every WebSocket passes here first."""

import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slamvision.web.access import Access, cookie_earned, is_admitted, watched_by
from slamvision.web.errors import RefusedError, problem_of
from slamvision.web.limits import (
    MAX_BODY_BYTES,
    MAX_RECORDING_BYTES,
    RECORDING_TOO_LARGE,
    REQUESTS_PER_SECOND,
    RequestRate,
)
from slamvision.web.page_files import STATIC

POLICY_VIOLATION = 1008  # a WebSocket's close code

_LENGTH = re.compile(r"[0-9]{1,20}")  # `int` takes signs too, and raises on thousands of digits
_UPLOAD = re.compile(r"/api/recordings/[0-9]+/files/[0-9]+")  # its route writes to the disk as it reads
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._rate = app, access, RequestRate()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message), connection)
            await send(message)

        refusal = self._refusal(connection)
        if refusal is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
        else:
            await _answer(refusal, connection)(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> RefusedError | None:
        headers, secure = connection.headers, connection.scope["scheme"] in ("https", "wss")
        origin = f"{'https' if secure else 'http'}://{headers.get('host', '').lower()}"
        if origin not in self._access.origins:  # or a web site could point its own name at this computer
            return RefusedError(403, "wrong_host", "this server does not answer to that name")
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded = from_elsewhere and connection.scope["path"].startswith("/api/")
        if headers.get("origin", origin) != origin or embedded:
            return RefusedError(403, "wrong_origin", "pages from elsewhere may not use this server")
        if not self._rate.allows(connection.client.host if connection.client else ""):
            return RefusedError(429, "too_many", f"a device may make {REQUESTS_PER_SECOND} requests a second at most")
        if not is_admitted(connection, self._access) or (secure and self._access.token is None):
            if watched_by(connection, self._access):
                return RefusedError(403, "spectator", "a spectator's token only shows its tournament's scoreboard")
            return RefusedError(401, "not_paired", "this needs the token from the pairing code")
        if "transfer-encoding" in headers:
            return RefusedError(411, "length_needed", "a request must state its length")
        if not _LENGTH.fullmatch(length := headers.get("content-length", "0")):
            return RefusedError(400, "bad_length", "a request's length must be a number of bytes")
        return _if_too_large(connection, int(length))

    def _add_headers(self, headers: MutableHeaders, connection: HTTPConnection) -> None:
        headers.update(_HEADERS)
        headers.setdefault("Cache-Control", "no-cache")
        if cookie := cookie_earned(connection, self._access):
            headers.append("Set-Cookie", cookie)


def _if_too_large(connection: HTTPConnection, length: int) -> RefusedError | None:
    if connection.scope.get("method") == "PUT" and _UPLOAD.fullmatch(connection.scope["path"]):
        most, words = MAX_RECORDING_BYTES, RECORDING_TOO_LARGE
    else:
        most, words = MAX_BODY_BYTES, f"a request may hold {MAX_BODY_BYTES // 2**10} kB at most"
    return RefusedError(413, "too_large", words) if length > most else None


def _answer(refusal: RefusedError, connection: HTTPConnection) -> Response:
    status, problem = problem_of(refusal)
    if refusal.code in ("not_paired", "spectator") and "text/html" in connection.headers.get("accept", ""):
        return FileResponse(STATIC / "unpaired.html", status)
    return JSONResponse(problem.model_dump(), status, {"Retry-After": "1"} if status == 429 else None)
