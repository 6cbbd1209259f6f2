"""A match as one page."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2

from slamvision.arrays import Picture
from slamvision.judge.scoresheet import MatchScore, ScoredRound
from slamvision.judge.verdict import Verdict
from slamvision.reports import wording
from slamvision.reports.as_toml import review_lines
from slamvision.reports.html_page import escaped, page
from slamvision.rules import MatchPlan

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
pre { padding: .8rem; background: #8882; white-space: pre-wrap; user-select: all }
.review { margin: 1rem 0; padding: .1rem 1rem; border-left: .4rem solid #e69f00; background: #e69f0022 }
.aside { margin-top: 0; opacity: .75 }
"""


class Report:
    """Takes each round's picture as it comes, and keeps only its JPEG."""

    def __init__(self, plan: MatchPlan | None) -> None:
        self._plan = plan
        self._pictures: dict[int, tuple[str, str]] = {}

    def add_picture(self, number: int, source: str, picture: Picture) -> None:
        if (zoom := PICTURE_SIDE / max(picture.shape[:2])) < 1:
            size = [max(1, round(side * zoom)) for side in picture.shape[1::-1]]
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        self._pictures[number] = Path(source).name, base64.b64encode(jpeg).decode()

    def page(self, match: MatchScore[Verdict], warnings: Sequence[str] = ()) -> bytes:
        title = wording.totals_words(match.totals)
        parts = [_tag("h1", title), _tag("p", match.reason, "aside")]
        parts.append(_summary(match.rounds) if match.rounds else _tag("p", "No slam was found."))
        if warnings:
            parts += [_tag("h2", "Warnings"), _list(warnings)]
        parts += [part for round_ in match.rounds for part in self._section(round_)]
        return page(title, _STYLE, parts)

    def _section(self, round_: ScoredRound[Verdict]) -> Iterator[str]:
        yield f'<section id="round-{round_.number}">{_tag("h2", wording.round_title(round_))}'
        if round_.number in self._pictures:
            source, jpeg = self._pictures[round_.number]
            yield _tag("p", source if round_.time is None else f"{source} at {wording.clock(round_.time)}", "aside")
            yield f'<img alt="The field in round {round_.number}, with the calls" src="data:image/jpeg;base64,{jpeg}">'
        yield _list(round_.reasons)
        if round_.needs_review:
            lines = "\n".join(map(escaped, review_lines(round_, self._plan)))
            yield f'<div class="review">{_tag("h3", "Needs review")}{_list(wording.advice_for(round_))}'
            yield f"<p>To settle it, complete this in the match file and score again:</p><pre>{lines}</pre></div>"
        if round_.verdict and round_.verdict.discs:
            rows = (
                (wording.lie_words(call), call.name or "?", call.power or "?", wording.percent(call.confidence))
                for call in round_.verdict.discs
            )
            yield _table(("The camera saw", "Disc", "POWER", "Sure"), (map(escaped, row) for row in rows))
        yield "</section>"


def _summary(rounds: Iterable[ScoredRound[Verdict]]) -> str:
    rows = (
        (
            f'<a href="#round-{each.number}">Round {each.number}</a>',
            *map(escaped, (each.player, each.flipped_power, wording.flips_and_remarks(each))),
        )
        for each in rounds
    )
    return _table(("Round", "Player", "POWER", "Flipped"), rows)


def _tag(name: str, text: object, style: str | None = None) -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escaped(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(headings: Iterable[str], rows_of_html: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows_of_html)
    return f"<table><tr>{''.join(_tag('th', heading) for heading in headings)}</tr>{body}</table>"
