"""Tokens. The players' opens everything; a spectator's shows one tournament's scoreboard, and can change nothing."""

import hmac
import re
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection
from starlette.responses import Response

_DIGITS = 32  # hexadecimal
_SPECTATOR_TOKEN = re.compile(rf"([0-9]{{1,19}})\.[0-9a-f]{{{_DIGITS}}}")
_WATCHING = "-watching"  # ends the spectator's cookie's name, so that a player who opens the scoreboard stays a player


@dataclass
class Access:
    origins: set[str] = field(default_factory=set)  # the server's own, such as http://127.0.0.1:8765
    token: str | None = None  # the players'; set for as long as phones are let in


def spectator_token(players_token: str, tournament_id: int | str) -> str:
    """It cannot be turned back into the players' token, and is dropped with it."""
    proof = hmac.new(players_token.encode(), f"spectators of {tournament_id}".encode(), "sha256").hexdigest()
    return f"{tournament_id}.{proof[:_DIGITS]}"


def is_admitted(connection: HTTPConnection, access: Access) -> bool:
    """A socket that is open asks again, as the token may have come or changed since."""
    if (token := access.token) is None or any(_is_token(offer, token) for offer in _offers(connection)):
        return True
    method, path = connection.scope.get("method", "GET"), connection.scope["path"]
    return any(_may_see(tournament_id, method, path) for tournament_id in watched_by(connection, access))


def watched_by(connection: HTTPConnection, access: Access) -> list[str]:
    """The tournaments of which the sender is a spectator."""
    token = access.token
    return [shown for offer in _offers(connection, _WATCHING) if token and (shown := _tournament_shown(offer, token))]


def give_token(response: Response, connection: HTTPConnection, token: str, kind: str = "") -> None:
    secure = connection.url.is_secure
    response.set_cookie(_cookie_name(connection) + kind, token, httponly=True, samesite="strict", secure=secure)


def cookie_earned(connection: HTTPConnection, access: Access) -> str | None:
    """A `Set-Cookie` header for a good token in the address, so that the page can take it out of there."""
    token, offer = access.token, connection.query_params.get("token", "")
    if not (token and (_is_token(offer, token) or _tournament_shown(offer, token))):
        return None
    carrier = Response()
    give_token(carrier, connection, offer, "" if offer == token else _WATCHING)
    return carrier.headers["set-cookie"]


def _tournament_shown(offer: str | None, players_token: str) -> str | None:
    found = _SPECTATOR_TOKEN.fullmatch(offer or "")
    return found[1] if found and _is_token(offer, spectator_token(players_token, found[1])) else None


def _may_see(tournament_id: str, method: str, path: str) -> bool:
    own = f"/api/tournaments/{tournament_id}"
    return method in ("GET", "HEAD") and (path in ("/scoreboard", own, f"{own}/live") or path.startswith("/static/"))


def _offers(connection: HTTPConnection, kind: str = "") -> tuple[str | None, ...]:
    bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
    return bearer, connection.query_params.get("token"), connection.cookies.get(_cookie_name(connection) + kind)


def _cookie_name(connection: HTTPConnection) -> str:
    return f"slamvision-{connection.scope['server'][1]}"  # cookies do not tell ports apart


def _is_token(offer: str | None, token: str) -> bool:
    return offer is not None and hmac.compare_digest(offer.encode(errors="replace"), token.encode())
