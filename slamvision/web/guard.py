"""Decides who may talk to the server. Every request and every WebSocket passes here first."""

import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slamvision.web.errors import RefusedError, problem_of
from slamvision.web.page_files import STATIC

MAX_BODY_BYTES = 256 * 2**10  # the largest stakes take a fifth of it
POLICY_VIOLATION = 1008  # a WebSocket's close code

_LENGTH = re.compile(r"[0-9]{1,20}")  # `int` takes signs too, and raises on thousands of digits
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


def give_token(response: Response, connection: HTTPConnection, token: str) -> None:
    secure = connection.url.is_secure
    response.set_cookie(_cookie_name(connection), token, httponly=True, samesite="strict", secure=secure)


def is_admitted(connection: HTTPConnection, access: Access) -> bool:
    """A socket that is open asks again, as the token may have come or changed since."""
    bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
    offers = bearer, connection.query_params.get("token"), connection.cookies.get(_cookie_name(connection))
    return access.token is None or any(_is_token(offer, access.token) for offer in offers)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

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
        if not is_admitted(connection, self._access) or (secure and self._access.token is None):
            return RefusedError(401, "not_paired", "this needs the token from the pairing code")
        if "transfer-encoding" in headers:
            return RefusedError(411, "length_needed", "a request must state its length")
        if not _LENGTH.fullmatch(length := headers.get("content-length", "0")):
            return RefusedError(400, "bad_length", "a request's length must be a number of bytes")
        if int(length) > MAX_BODY_BYTES:
            return RefusedError(413, "too_large", f"a request may hold {MAX_BODY_BYTES // 2**10} kB at most")
        return None

    def _add_headers(self, headers: MutableHeaders, connection: HTTPConnection) -> None:
        headers.update(_HEADERS)
        headers.setdefault("Cache-Control", "no-cache")
        token = self._access.token
        if token and _is_token(connection.query_params.get("token"), token):
            carrier = Response()
            give_token(carrier, connection, token)
            headers.append("Set-Cookie", carrier.headers["set-cookie"])


def _answer(refusal: RefusedError, connection: HTTPConnection) -> Response:
    status, problem = problem_of(refusal)
    if status == 401 and "text/html" in connection.headers.get("accept", ""):
        return FileResponse(STATIC / "unpaired.html", status)
    return JSONResponse(problem.model_dump(), status)


def _cookie_name(connection: HTTPConnection) -> str:
    return f"slamvision-{connection.scope['server'][1]}"  # cookies do not tell ports apart


def _is_token(offer: str | None, token: str) -> bool:
    return offer is not None and secrets.compare_digest(offer.encode(errors="replace"), token.encode())
