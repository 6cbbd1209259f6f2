"""Decides who may talk to the server. Every request and every WebSocket passes here first."""

import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slamvision.web.errors import RefusedError, problem_of
from slamvision.web.limits import MAX_BODY_BYTES, MAX_RECORDING_BYTES, REQUESTS_PER_SECOND, RequestRate
from slamvision.web.page_files import STATIC
from slamvision.web.spectators import may_see, tournament_shown

POLICY_VIOLATION = 1008  # a WebSocket's close code

_LENGTH = re.compile(r"[0-9]{1,20}")  # `int` takes signs too, and raises on thousands of digits
_UPLOAD = re.compile(r"/api/recordings/[0-9]+/files/[0-9]+")  # its route writes to the disk as it reads
_WATCHING = "-watching"  # ends the spectator's cookie's name, so that a player who opens the scoreboard stays a player
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Access:
    origins: set[str] = field(default_factory=set)  # the server's own, such as http://127.0.0.1:8765
    token: str | None = None  # set for as long as phones are let in


def give_token(response: Response, connection: HTTPConnection, token: str, kind: str = "") -> None:
    secure = connection.url.is_secure
    response.set_cookie(_cookie_name(connection) + kind, token, httponly=True, samesite="strict", secure=secure)


def is_admitted(connection: HTTPConnection, access: Access) -> bool:
    """A socket that is open asks again, as the token may have come or changed since."""
    if (token := access.token) is None or any(_is_token(offer, token) for offer in _offers(connection)):
        return True
    method, path = connection.scope.get("method", "GET"), connection.scope["path"]
    return any(may_see(tournament_id, method, path) for tournament_id in _watched(connection, token))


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
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and connection.scope["path"].startswith(
            "/api/"
        )
        if headers.get("origin", origin) != origin or embedded:
            return RefusedError(403, "wrong_origin", "pages from elsewhere may not use this server")
        if not self._rate.allows(connection.client.host if connection.client else ""):
            return RefusedError(429, "too_many", f"a device may make {REQUESTS_PER_SECOND} requests a second at most")
        if not is_admitted(connection, self._access) or (secure and self._access.token is None):
            if _watched(connection, self._access.token):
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
        token, offer = self._access.token, connection.query_params.get("token", "")
        if token and (_is_token(offer, token) or tournament_shown(offer, token)):
            carrier = Response()
            give_token(carrier, connection, offer, "" if offer == token else _WATCHING)
            headers.append("Set-Cookie", carrier.headers["set-cookie"])


def _if_too_large(connection: HTTPConnection, length: int) -> RefusedError | None:
    if connection.scope.get("method") == "PUT" and _UPLOAD.fullmatch(connection.scope["path"]):
        most, words = MAX_RECORDING_BYTES, f"a recording may hold {MAX_RECORDING_BYTES // 2**30} GB at most"
    else:
        most, words = MAX_BODY_BYTES, f"a request may hold {MAX_BODY_BYTES // 2**10} kB at most"
    return RefusedError(413, "too_large", words) if length > most else None


def _answer(refusal: RefusedError, connection: HTTPConnection) -> Response:
    status, problem = problem_of(refusal)
    if refusal.code in ("not_paired", "spectator") and "text/html" in connection.headers.get("accept", ""):
        return FileResponse(STATIC / "unpaired.html", status)
    return JSONResponse(problem.model_dump(), status, {"Retry-After": "1"} if status == 429 else None)


def _offers(connection: HTTPConnection, kind: str = "") -> tuple[str | None, ...]:
    bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
    return bearer, connection.query_params.get("token"), connection.cookies.get(_cookie_name(connection) + kind)


def _watched(connection: HTTPConnection, token: str | None) -> list[str]:
    """The tournaments of which the sender is a spectator."""
    return [shown for offer in _offers(connection, _WATCHING) if token and (shown := tournament_shown(offer, token))]


def _cookie_name(connection: HTTPConnection) -> str:
    return f"slamvision-{connection.scope['server'][1]}"  # cookies do not tell ports apart


def _is_token(offer: str | None, token: str) -> bool:
    return offer is not None and secrets.compare_digest(offer.encode(errors="replace"), token.encode())
