"""Results as JSON. Fields may be added here, but none renamed or removed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from slamvision.reports.wording import UNPRINTABLE

if TYPE_CHECKING:
    from slamvision import DiscCall, MatchScore, PhaseChanged, ScoredRound, Verdict
    from slamvision.arrays import Array
    from slamvision.geometry import Ellipse
    from slamvision.rules import Takes

Json: TypeAlias = dict[str, Any]


def json_line(value: Json) -> str:
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def picture_json(source: str, verdict: Verdict, border: Array | None, border_found: bool) -> Json:
    return {
        "source": source,
        **_seen(verdict),
        "flipped_power": verdict.flipped_power,
        "needs_review": verdict.needs_review,
        "advice": [doubt.advice for doubt in verdict.doubts],
        "field": None if border is None else [[round(x, 1), round(y, 1)] for x, y in border.tolist()],
        "field_found": border_found,
    }


def round_json(round_: ScoredRound[Verdict], source: str | None) -> Json:
    doubts = round_.verdict.doubts if round_.verdict and round_.has_question else ()
    return {
        "number": round_.number,
        "mode": round_.mode,
        "player": round_.player,
        "time": None if round_.time is None else round(round_.time, 2),
        **_seen(round_.verdict),
        "flipped_power": round_.flipped_power,
        "needs_review": round_.needs_review,
        "counted": round_.counted,
        "takes": None if round_.takes is None else _takes(round_.takes),
        "source": source,
        "reasons": round_.reasons,
        "advice": [*(doubt.advice for doubt in doubts), *round_.turn_advice],
    }


def standing_json(match: MatchScore[Verdict]) -> Json:
    return {"totals": dict(match.totals), "finished": match.finished, "winner": match.winner, "reason": match.reason}


def match_json(match: MatchScore[Verdict], sources: Mapping[int, str]) -> Json:
    """`sources` names the input of each round, by its number."""
    return {"rounds": [round_json(each, sources.get(each.number)) for each in match.rounds], **standing_json(match)}


def phase_json(event: PhaseChanged) -> Json:
    told = {"phase": event.phase, "advice": event.advice, "places": [_place(place) for place in event.places]}
    return {"event": "phase", "time": round(event.time, 2), **told}


def _seen(verdict: Verdict | None) -> Json:
    if verdict is None:
        return {"discs": [], "others": [], "missing": None}
    others = [{**_place(other.outline), "kind": other.kind} for other in verdict.others]
    return {"discs": [_disc(call) for call in verdict.discs], "others": others, "missing": verdict.missing}


def _place(outline: Ellipse) -> Json:
    return {"x": round(outline.x, 1), "y": round(outline.y, 1), "radius": round(outline.radius, 1)}


def _disc(call: DiscCall) -> Json:
    called = {"state": call.state, "reason": call.reason, "name": call.name, "power": call.power}
    return {
        **_place(call.outline),
        **called,
        "power_source": call.power_source,
        "confidence": round(call.confidence, 3),
    }


def _takes(takes: Takes) -> Json:
    return {
        player: [{"name": disc.name, "power": disc.power, "owner": disc.owner} for disc in discs]
        for player, discs in takes.items()
    }
