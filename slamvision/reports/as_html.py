"""Pages that need no other file, script or network: a match, with the lines that settle its reviews."""

import base64
import html
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2

from slamvision.arrays import Array, Picture
from slamvision.judge.scoresheet import MatchScore, ScoredRound
from slamvision.judge.verdict import Question, Verdict
from slamvision.reports import wording
from slamvision.reports.language import _, current_language
from slamvision.reports.messages import translated
from slamvision.reports.own_calls import as_called
from slamvision.reports.wording import printable
from slamvision.rules import Disc, MatchPlan, Mode, Reason, State

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">"""

PICTURE_SIDE = 1400  # pixels; about 200 kB a round, so that a match fits in an e-mail
QUALITY = 82  # percent

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
body { max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
section { margin-top: 2.5rem; border-top: 1px solid #8888 }
h1, h2 { margin-bottom: .2rem; line-height: 1.2 }
img { display: block; max-width: 100%; max-height: 85vh; border-radius: .4rem }
table { border-collapse: collapse; margin: 1rem 0 }
th, td { padding: .25rem 1rem .25rem 0; text-align: left; border-bottom: 1px solid #8884 }
details { margin: 1rem 0 }
pre, code { display: block; padding: .8rem; background: #8882; white-space: pre-wrap; user-select: all }
.review { margin: 1rem 0; padding: .1rem 1rem; border-left: .4rem solid #e69f00; background: #e69f0022 }
.aside { margin-top: 0; opacity: .75 }
"""


def page(title: str, style: str, parts: list[str]) -> bytes:
    """`parts` are HTML already."""
    head = f"<title>slamvision: {escaped(title)}</title>", f"<style>{style}</style>"
    return "\n".join(
        ["<!doctype html>", f'<html lang="{current_language()}">', _HEAD, *head, *parts, "</html>\n"]
    ).encode()


def escaped(value: object) -> str:
    return html.escape(printable(value))


def field_lines(border: Array, size: tuple[int, int]) -> list[str]:
    return [f"field = {border.round().astype(int).tolist()}", f"field_size = {list(size)}"]


def review_lines(round_: ScoredRound[Verdict], plan: MatchPlan | None) -> Iterator[str]:
    """As they stand, they settle the round at what is certain. `plan` is None where there is no match file yet."""
    if plan is None:
        yield 'players = ["A", "B"]  ' + _("# once, at the top of a new match file")
    if plan and any(planned.number == round_.number for planned in plan.rounds):
        yield _("# in the [[rounds]] table that has number = {number}:").format(number=round_.number)
    else:
        yield from ("[[rounds]]", f"number = {round_.number}")
    flipped, doubtful = _flipped_and_doubtful(round_)
    yield f"flipped = [{', '.join(flipped)}]  " + _("# add every other disc that flipped")
    if doubtful:
        yield _("# in doubt: {discs}").format(discs=", ".join(doubtful))
    doubts = round_.verdict.doubts if round_.verdict else ()
    if round_.time is not None and any(doubt.question is Question.SLAM for doubt in doubts):
        yield _("# if this was no slam, put this at the top of the file instead:") + f" void = [{round_.time:.1f}]"
    if round_.mode is Mode.TAKEOVER:
        yield _("# neutral = [...] lists every disc on the edge or off the field, if the camera missed one")


def _flipped_and_doubtful(round_: ScoredRound[Verdict]) -> tuple[list[str], list[str]]:
    verdict = round_.verdict
    if verdict is None:
        return [], []
    if verdict.pool_calls is None:
        return [str(call.power) for call in verdict.discs if call.state is State.REVERSE_UP and call.power], []
    flipped = (call.disc for call in verdict.pool_calls if call.state is State.REVERSE_UP)
    doubtful = (call.disc for call in verdict.pool_calls if call.reason is Reason.AMBIGUOUS)
    return list(_mentions(flipped, round_.mode)), list(_mentions(doubtful, round_.mode))


def _mentions(discs: Iterable[Disc], mode: Mode) -> Iterator[str]:
    for disc in discs:
        keys = {"name": disc.name, "power": disc.power, "owner": disc.owner if mode is Mode.TAKEOVER else None}
        pairs = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value]
        yield str(disc.power) if len(pairs) == 1 else f"{{ {', '.join(pairs)} }}"


class Report:
    """Takes each round's picture as it comes, and keeps only its JPEG."""

    def __init__(self, plan: MatchPlan | None, review_command: str) -> None:
        self._plan, self._review_command = plan, review_command
        self._pictures: dict[int, tuple[str, str]] = {}

    def add_picture(self, number: int, source: str, picture: Picture) -> None:
        if (zoom := PICTURE_SIDE / max(picture.shape[:2])) < 1:
            size = [max(1, round(side * zoom)) for side in picture.shape[1::-1]]
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        self._pictures[number] = Path(source).name, base64.b64encode(jpeg).decode()

    def page(self, match: MatchScore[Verdict], warnings: Sequence[str] = ()) -> bytes:
        title = wording.totals_words(match.totals)
        parts = [_tag("h1", title), _tag("p", translated(match.reason), "aside")]
        parts.append(_summary(match.rounds) if match.rounds else _tag("p", _("No slam was found.")))
        if warnings:
            parts += [_tag("h2", _("Warnings")), _list(map(translated, warnings))]
        parts += [part for round_ in match.rounds for part in self._section(round_)]
        return page(title, _STYLE, parts)

    def _section(self, round_: ScoredRound[Verdict]) -> Iterator[str]:
        yield f'<section id="round-{round_.number}">{_tag("h2", wording.round_title(round_))}'
        if round_.number in self._pictures:
            source, jpeg = self._pictures[round_.number]
            if round_.time is not None:
                source = _("{source} at {time}").format(source=source, time=wording.clock(round_.time))
            yield _tag("p", source, "aside")
            shown = _("The field in round {number}, with the calls").format(number=round_.number)
            yield f'<img alt="{escaped(shown)}" src="data:image/jpeg;base64,{jpeg}">'
        yield _list(map(translated, (*round_.reasons, *round_.turn_advice)))
        if round_.has_question:
            lines = "\n".join(map(escaped, review_lines(round_, self._plan)))
            yield f'<div class="review">{_tag("h3", _("Needs review"))}{_list(wording.advice_for(round_))}'
            yield _tag("p", _("To settle it in a page, with a replay, run:")) + _tag("code", self._review_command)
            yield f"<details>{_tag('summary', _('Or complete this in the match file and score again'))}"
            yield f"<pre>{lines}</pre></details></div>"
        if (verdict := as_called(round_, self._plan).verdict) and verdict.discs:
            rows = (
                (wording.lie_words(call), call.name or "?", call.power or "?", wording.percent(call.confidence))
                for call in verdict.discs
            )
            headings: tuple[str, ...] = _("The camera saw"), _("Disc"), "POWER", _("Sure")
            if wording.OWN_CALL in round_.reasons:
                headings = _("As settled"), *headings[1:-1]
            yield _table(headings, (map(escaped, row[: len(headings)]) for row in rows))
        yield "</section>"


def _summary(rounds: Iterable[ScoredRound[Verdict]]) -> str:
    rows = (
        (
            f'<a href="#round-{each.number}">{escaped(wording.round_name(each))}</a>',
            *map(escaped, (each.player, each.flipped_power, wording.flips_and_remarks(each))),
        )
        for each in rounds
    )
    return _table((_("Round"), _("Player"), "POWER", _("Flipped")), rows)


def _tag(name: str, text: object, style: str | None = None) -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escaped(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(headings: Iterable[str], rows_of_html: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows_of_html)
    return f"<table><tr>{''.join(_tag('th', heading) for heading in headings)}</tr>{body}</table>"
