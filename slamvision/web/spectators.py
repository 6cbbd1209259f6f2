"""A spectator's token. It shows one tournament's scoreboard, and can change nothing."""

import hmac
import re

_DIGITS = 32  # hexadecimal
_TOKEN = re.compile(rf"([0-9]{{1,19}})\.[0-9a-f]{{{_DIGITS}}}")


def spectator_token(players_token: str, tournament_id: int | str) -> str:
    """It cannot be turned back into the players' token, and is dropped with it."""
    proof = hmac.new(players_token.encode(), f"spectators of {tournament_id}".encode(), "sha256").hexdigest()
    return f"{tournament_id}.{proof[:_DIGITS]}"


def tournament_shown(offer: str | None, players_token: str) -> str | None:
    """The id of the tournament that the offered token is good for."""
    found = _TOKEN.fullmatch(offer or "")
    return found[1] if found and hmac.compare_digest(found[0], spectator_token(players_token, found[1])) else None


def may_see(tournament_id: str, method: str, path: str) -> bool:
    own = f"/api/tournaments/{tournament_id}"
    return method in ("GET", "HEAD") and (path in ("/scoreboard", own, f"{own}/live") or path.startswith("/static/"))
