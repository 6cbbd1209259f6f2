"""A settlement as the page shows it. A player is an index into the terms' players."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from slamvision import ScoredRound, Verdict
from slamvision.reports.as_json import Json
from slamvision.rules import Disc, Mode
from slamvision.settling.review_file import Piece
from slamvision.settling.settlement import SettledRound, Settlement, Turn


def match_view(settlement: Settlement) -> Json:
    plan, score = settlement.plan, settlement.score
    rounds = [_played(each, scored, settlement) for each, scored in zip(settlement.rounds, score.rounds, strict=True)]
    if settlement.stuck:
        rounds.append(_stuck(settlement.stuck, len(rounds) + 1, settlement))
    return {
        "players": plan.players,
        "first": plan.players.index(plan.first or plan.players[0]),
        "first_assumed": plan.first is None,
        "mode": plan.mode,
        "totals": [score.totals[name] for name in plan.players],
        "holdings": [_discs(settlement.match.holdings(name), {}) for name in plan.players],
        "finished": score.finished,
        "winner": None if score.winner is None else plan.players.index(score.winner),
        "can_undo": bool(settlement.heard),
        "rounds": rounds,
        "struck": [{"turn": at, "time": turn.key.time} for at, turn in enumerate(settlement.turns) if turn.struck],
    }


def _common(turn: Turn, number: int, settlement: Settlement) -> Json:
    plan, planned = settlement.plan, settlement.plan.round(number)
    return {
        "number": number,
        "player": (plan.players.index(plan.first or plan.players[0]) + number - 1) % 2,
        "time": turn.key.time,
        "picture": turn.picture,
        "size": turn.slam and turn.slam.size,
        "border": turn.border,
        "consent": [name in planned.consent or turn.consent.get(settlement.seats[name]) for name in plan.players],
        "consent_planned": [name in planned.consent for name in plan.players],
        "stakes_planned": settlement.has_own_stakes(number),
        "calls_planned": planned.has_own_call,
    }


def _played(settled: SettledRound, scored: ScoredRound[Verdict], settlement: Settlement) -> Json:
    fitted, players = settled.fitted, settlement.plan.players
    by_seat = {settlement.seats[name]: at for at, name in enumerate(players)}
    by_name = {name: at for at, name in enumerate(players)}
    is_asked = scored.has_question and not settlement.plan.round(scored.number).has_own_call
    asks = {
        "stakes": settlement.plan.mode is Mode.TAKEOVER and fitted.pool is None,
        "consent": settlement.unasked(settled.turn, scored.number),
        "calls": scored.has_question,
    }
    return {
        **_common(settled.turn, scored.number, settlement),
        "asks": next((what for what, is_open in asks.items() if is_open), None),
        "mode": scored.mode,
        "flipped_power": scored.flipped_power,
        "counted": scored.counted,
        "pool": fitted.pool and _discs(fitted.pool, by_seat),
        "pieces": [_piece(piece, by_seat, is_asked) for piece in fitted.pieces],
        "doubts": [
            {"question": d.question, "caveat": d.caveat, "outline": d.outline} for d in fitted.doubts if is_asked
        ],
        "takes": scored.takes and [_discs(scored.takes[name], by_name) for name in players],
    }


def _stuck(turn: Turn, number: int, settlement: Settlement) -> Json:
    """The rules went no further, so it has no calls yet."""
    seen = turn.slam.verdict.discs if turn.slam else ()
    pieces = (Piece(state=call.state, outline=call.outline, power=call.power, name=call.name) for call in seen)
    unjudged = {"mode": settlement.plan.mode, "flipped_power": 0, "counted": True, "pool": None, "takes": None}
    return {
        **_common(turn, number, settlement),
        **unjudged,
        "asks": "stakes",
        "is_stuck": True,
        "pieces": [_piece(piece, {}, is_asked=False) for piece in pieces],
        "doubts": [],
    }


def _piece(piece: Piece, owners: Mapping[str, int], is_asked: bool) -> Json:
    return {
        **{name: getattr(piece, name) for name in ("state", "reason", "power", "name", "kind", "is_stack")},
        "outline": piece.outline and asdict(piece.outline),
        "question": piece.question if is_asked else None,
        "owner": piece.disc and owners.get(piece.disc.owner),
        "by": "players" if piece.called else "camera",
    }


def _discs(discs: Iterable[Disc], owners: Mapping[str, int]) -> Sequence[Json]:
    return [{"power": disc.power, "name": disc.name, "owner": owners.get(disc.owner)} for disc in discs]
