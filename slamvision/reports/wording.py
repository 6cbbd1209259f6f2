"""The phrases that tables, pictures and pages share. What users typed stays text in them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from slamvision.reports.language import ENGLISH, _, current_language
from slamvision.reports.messages import translated
from slamvision.rules import Mode, Reason, State, describe

if TYPE_CHECKING:
    from slamvision import DiscCall, MatchScore, ScoredRound, Verdict
    from slamvision.judge.verdict import Doubt

OWN_CALL = "the players called this round"

# Controls, marks that reorder or break a line, and the halves that stand for undecodable bytes in a file name.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """One line that cannot steer a terminal."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def aligned(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Lines with the cells in columns. Numbers, and their headings, are set to the right."""
    cells = [["" if cell is None else printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(cell, int | float) for cell in column) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(_padded, row, widths, numeric)).rstrip() for row in cells]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _padded(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _width(text))
    return gap + text if right else text + gap


def lie_words(call: DiscCall) -> str:
    states = {State.REVERSE_UP: _("flipped"), State.ARTWORK_UP: _("artwork up"), State.NEUTRAL: _("neutral")}
    reasons = {Reason.EDGE: _("on the edge"), Reason.OFF_FIELD: _("off the field"), Reason.AMBIGUOUS: _("unsure")}
    return reasons[call.reason] if call.reason else states[call.state]


def disc_words(call: DiscCall) -> str:
    """Such as `Żubr 200`; empty where neither is known."""
    return " ".join(str(part) for part in (call.name, call.power) if part)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return _("{whole}.{part}").format(whole=f"{minutes}:{tenths // 10:02}", part=tenths % 10)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def power_words(result: Verdict | ScoredRound[Verdict]) -> str:
    if not result.needs_review:
        return _("{power} POWER flipped").format(power=result.flipped_power)
    if result.flipped_power:
        return _("at least {power} POWER flipped, needs review").format(power=result.flipped_power)
    return _("no certain flip, needs review")


def round_name(round_: ScoredRound[Verdict]) -> str:
    return _("Round {number}").format(number=round_.number)


def round_title(round_: ScoredRound[Verdict]) -> str:
    sure_power = _("{power} POWER flipped, needs review").format(power=round_.flipped_power)
    title = f"{round_name(round_)}, {round_.player}: {sure_power if round_.waits_for else power_words(round_)}"
    return title if round_.counted else f"{title}, {_('not counted')}"


def verdict_caption(verdict: Verdict) -> list[str]:
    return [power_words(verdict), *advice_on(verdict.doubts)]


def advice_for(round_: ScoredRound[Verdict]) -> list[str]:
    """Nothing once people have settled the round."""
    if not round_.has_question:
        return list(map(translated, round_.turn_advice))
    reasons = [translated(reason) for reason in round_.reasons if reason != OWN_CALL]
    return advice_on(round_.verdict.doubts if round_.verdict else (), is_filmed=round_.time is not None) or reasons[:1]


def advice_on(doubts: Iterable[Doubt], *, is_filmed: bool = False) -> list[str]:
    return list(dict.fromkeys(map(_in_hindsight if is_filmed else _advice, doubts)))


def _in_hindsight(doubt: Doubt) -> str:
    """The discs of a filmed round have been gathered, so nobody can uncover them or take one away."""
    is_for_hands = doubt.question in ("hidden", "side", "power", "stray")
    return _advice(doubt).partition(": ")[0] if is_for_hands else _advice(doubt)


def _advice(doubt: Doubt) -> str:
    """Advice that has no translation comes after what its kind tells."""
    advice = translated(doubt.advice)
    if current_language() == ENGLISH or advice != doubt.advice:
        return advice
    kinds = {
        "hidden": _("discs may be hidden"),
        "missing": _("a disc may be missing"),
        "side": _("cannot tell which side of a disc is up"),
        "power": _("cannot read a disc's POWER"),
        "identity": _("cannot tell whose disc it is"),
        "border": _("cannot tell whether a disc is in the field"),
        "lean": _("a disc may be on its edge"),
        "stray": _("cannot tell whether a round thing was staked"),
    }
    return f"{kinds.get(doubt.question, _('cannot tell what the slam did'))} ({advice})"


def takes_words(round_: ScoredRound[Verdict]) -> list[str]:
    return [
        _("{player} leaves with {discs}").format(player=player, discs=describe(discs) if discs else _("nothing"))
        for player, discs in (round_.takes or {}).items()
    ]


def totals_words(totals: Mapping[str, int]) -> str:
    return ", ".join(f"{player} {total}" for player, total in totals.items())


def standing_words(match: MatchScore[Verdict]) -> str:
    return f"{totals_words(match.totals)}: {translated(match.reason)}"


def flips_words(round_: ScoredRound[Verdict]) -> str:
    """The discs behind a round's POWER, where the camera's calls add up to it."""
    flips = [call for call in round_.verdict.discs if call.state is State.REVERSE_UP] if round_.verdict else []
    is_ours = round_.verdict and not round_.verdict.doubts and round_.verdict.flipped_power == round_.flipped_power
    if not is_ours and sum(call.power or 0 for call in flips) != round_.flipped_power:
        return "" if round_.has_question else _("as the players called it")
    return " + ".join(disc_words(call) or "?" for call in flips) or ("" if round_.has_question else _("nothing"))


def flips_and_remarks(round_: ScoredRound[Verdict]) -> str:
    remarks = {
        _("takeover"): round_.mode is Mode.TAKEOVER,
        _("needs review"): round_.needs_review,
        _("not counted"): not round_.counted,
    }
    return " ".join([flips_words(round_), *(f"({remark})" for remark, holds in remarks.items() if holds)]).strip()


def percent(chance: float) -> str:
    """Rounded down, as no call is quite certain."""
    return f"{int(chance * 100)}%"
