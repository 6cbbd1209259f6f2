"""Draws calls and captions on a picture. Each state has its own words and kind of line, as well as its colour."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeAlias

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.judge.verdict import DiscCall, Kind, Question, Verdict
from slamvision.reports import wording
from slamvision.reports.language import _
from slamvision.reports.qr_blur import without_codes
from slamvision.reports.wording import printable
from slamvision.rules import Reason, State

Colour: TypeAlias = tuple[int, int, int]  # BGR
Box: TypeAlias = tuple[int, int, int, int]  # left, top, width, height

INK: Colour = (28, 24, 22)
PAPER: Colour = (255, 255, 255)
WEIGHT = 500
LINE_HEIGHT = 1.3  # of the letters' size
PADDING = 0.35  # likewise
HEADING = 1.4  # likewise
CARD = 3.0  # likewise

LABEL_CHARACTERS = 28  # a longer name would hide the table
RIM_POINTS = 72
SUBPIXEL_BITS = 3


@cache
def _font() -> cv2.FontFace:
    return cv2.FontFace("sans")


def letter_size(picture: Picture) -> int:
    """Pixels; about the same once the picture is fitted to a screen."""
    return max(11, round(max(picture.shape[:2]) / 70))


def plate_size(lines: Sequence[str], size: int) -> tuple[int, int]:
    width = max(_width(line, size) for line in lines)
    return round(width + 2 * PADDING * size), round((len(lines) * LINE_HEIGHT + PADDING) * size)


def draw_plate(picture: Picture, lines: Sequence[str], box: Box, size: int, ground: Colour, ink: Colour) -> None:
    cv2.rectangle(picture, box, ground, cv2.FILLED)
    for row, line in enumerate(lines):
        start = round(box[0] + PADDING * size), round(box[1] + (row * LINE_HEIGHT + 1 + PADDING / 2) * size)
        cv2.putText(picture, printable(line), start, ink, _font(), size, WEIGHT)


def with_caption(picture: Picture, lines: Sequence[str]) -> Picture:
    """A copy with a strip below, so that nothing is hidden and every pixel keeps its place."""
    size, width = letter_size(picture), picture.shape[1]
    rows = _rows(lines, size, width)
    strip = np.empty((plate_size(rows, size)[1], width, 3), np.uint8)
    draw_plate(strip, rows, (0, 0, width, len(strip)), size, INK, PAPER)
    return np.vstack([picture, strip])


def draw_heading(picture: Picture, lines: Sequence[str]) -> None:
    """In place, over the top left corner."""
    draw_plate(picture, *_heading(tuple(lines), letter_size(picture), picture.shape[1]), INK, PAPER)


@lru_cache(maxsize=4)  # a film has the same one for many frames
def _heading(lines: tuple[str, ...], letters: int, width: int) -> tuple[list[str], Box, int]:
    """Its rows, its place and the size of its letters."""
    rows = _rows(lines, size := round(HEADING * letters), width)
    return rows, (0, 0, *plate_size(rows, size)), size


def draw_card(picture: Picture, lines: Sequence[str]) -> None:
    """In place, large and in the middle, with the picture dimmed."""
    picture //= 3
    size, (height, width) = round(CARD * letter_size(picture)), picture.shape[:2]
    rows = _rows(lines, size, width)
    across, down = plate_size(rows, size)
    draw_plate(picture, rows, ((width - across) // 2, (height - down) // 2, across, down), size, INK, PAPER)


def _rows(lines: Sequence[str], size: int, width: int) -> list[str]:
    return [row for line in lines for row in _wrapped(line, size, width - 2 * PADDING * size)]


def _width(text: str, size: int) -> int:
    return cv2.getTextSize((0, 0), printable(text), (0, 0), _font(), size, WEIGHT)[2] if text else 0


def _wrapped(line: str, size: int, room: float) -> Iterator[str]:
    row, *words = line.split(" ")
    for word in words:
        if _width(f"{row} {word}", size) > room:
            yield row
            row = word
        else:
            row = f"{row} {word}"
    yield row


@dataclass(frozen=True)
class Style:
    colour: Colour
    thickness: float  # of the letters' size
    dashes: int = 0  # around the rim; 0 for an unbroken line


STYLES = {
    State.REVERSE_UP: Style((110, 230, 90), 0.28),
    State.ARTWORK_UP: Style((250, 205, 130), 0.1),
    State.NEUTRAL: Style((60, 170, 255), 0.2, dashes=6),
}
UNSURE = Style((70, 235, 255), 0.2, dashes=12)
NOT_STAKED = Style((240, 240, 240), 0.08, dashes=18)


@dataclass(frozen=True)
class Mark:
    outline: Ellipse
    style: Style
    label: tuple[str, ...]


def marks_of(verdict: Verdict) -> list[Mark]:
    doubted = {doubt.outline for doubt in verdict.doubts}
    kinds = {Kind.SLAMMER: "Slammer", Kind.SPARE: _("not staked"), Kind.OTHER: _("no disc")}
    marks = [_mark(call, call.outline in doubted) for call in verdict.discs]
    marks += [Mark(o.outline, NOT_STAKED, (kinds[o.kind],)) for o in verdict.others if o.outline not in doubted]
    marked = {mark.outline for mark in marks}
    asked = (doubt.outline for doubt in verdict.doubts if doubt.question is not Question.HIDDEN)
    unsure = dict.fromkeys([*(other.outline for other in verdict.others), *asked])
    return marks + [Mark(outline, UNSURE, (_("unsure"),)) for outline in unsure if outline and outline not in marked]


def overlay(
    picture: Picture, verdict: Verdict | None, border: Array | None, *, show_codes: bool, heading: Sequence[str] = ()
) -> Picture:
    marks = marks_of(verdict) if verdict else []
    drawn = picture.copy() if show_codes else without_codes(picture, [mark.outline for mark in marks])
    if border is not None:
        _draw_lines(drawn, [np.vstack([border, border[:1]])], Style(PAPER, 0.08))
    draw_marks(drawn, marks, heading)
    return drawn


def draw_marks(picture: Picture, marks: Sequence[Mark], heading: Sequence[str] = ()) -> None:
    """In place. Labels keep clear of the discs, of one another and of a `heading` to come, where there is room."""
    size, taken = letter_size(picture), [_box_around(mark.outline) for mark in marks]
    taken += [_heading(tuple(heading), size, picture.shape[1])[1]] * 2 if heading else []
    boxes: list[Box] = []
    for mark in marks:
        boxes.append(_free_box(mark.outline, plate_size(mark.label, size), picture, [*taken, *boxes, *boxes]))
        rim, middle = mark.outline.rim(RIM_POINTS), np.add(boxes[-1][:2], np.divide(boxes[-1][2:], 2))
        pointer = np.array([middle, rim[np.linalg.norm(rim - middle, axis=1).argmin()]])
        _draw_lines(picture, [pointer], Style(mark.style.colour, 0.1))
        dashes = np.split(rim, 2 * mark.style.dashes)[::2] if mark.style.dashes else [np.vstack([rim, rim[:1]])]
        _draw_lines(picture, dashes, mark.style)
    for mark, box in zip(marks, boxes, strict=True):
        draw_plate(picture, mark.label, box, size, mark.style.colour, INK)


def _mark(call: DiscCall, doubted: bool) -> Mark:
    unsure = call.reason is Reason.AMBIGUOUS
    lie, disc = wording.lie_words(call), wording.disc_words(call)
    if doubted and not unsure:
        lie = _("{lie}: check").format(lie=lie)
    if len(disc) > LABEL_CHARACTERS:
        disc = f"{disc[: LABEL_CHARACTERS - 7]}…{disc[-6:]}"  # keeps the POWER
    return Mark(call.outline, UNSURE if unsure else STYLES[call.state], (lie, disc) if disc else (lie,))


def _draw_lines(picture: Picture, lines: Sequence[Array], style: Style) -> None:
    """With a dark edge, which shows on any floor."""
    size = letter_size(picture)
    points = [(line * 2**SUBPIXEL_BITS).round().astype(np.int32) for line in lines]
    thickness = max(1, round(style.thickness * size))
    for colour, width in ((INK, thickness + max(2, size // 8)), (style.colour, thickness)):
        cv2.polylines(picture, points, False, colour, width, cv2.LINE_AA, SUBPIXEL_BITS)


def _box_around(outline: Ellipse) -> Box:
    side = round(2 * outline.radius)
    return round(outline.x - outline.radius), round(outline.y - outline.radius), side, side


def _free_box(outline: Ellipse, size: tuple[int, int], picture: Picture, taken: Sequence[Box]) -> Box:
    (width, height), boxes = size, []
    for reach in (1.15, 1.8, 2.8):
        for eighth in (2, 6, 0, 4, 1, 3, 5, 7):  # below, above, beside, and then the corners
            across, down = math.cos(eighth * math.pi / 4), math.sin(eighth * math.pi / 4)
            left = outline.x + across * reach * outline.radius + (round(across) - 1) * width / 2
            top = outline.y + down * reach * outline.radius + (round(down) - 1) * height / 2
            left, top = min(left, picture.shape[1] - width), min(top, picture.shape[0] - height)
            boxes.append((max(0, round(left)), max(0, round(top)), width, height))
    return min(boxes, key=lambda box: sum(_shared_area(box, other) for other in taken))


def _shared_area(one: Box, other: Box) -> int:
    sides = (min(one[i] + one[i + 2], other[i] + other[i + 2]) - max(one[i], other[i]) for i in (0, 1))
    return math.prod(max(0, side) for side in sides)
