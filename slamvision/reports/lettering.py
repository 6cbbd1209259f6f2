"""Text on pictures, in the Unicode font that OpenCV carries."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

import cv2
import numpy as np

from slamvision.arrays import Picture
from slamvision.reports.plain_text import printable

Colour: TypeAlias = tuple[int, int, int]  # BGR
Box: TypeAlias = tuple[int, int, int, int]  # left, top, width, height

INK: Colour = (28, 24, 22)
PAPER: Colour = (255, 255, 255)
WEIGHT = 500
LINE_HEIGHT = 1.3  # of the letters' size
PADDING = 0.35  # likewise
HEADING = 1.4  # likewise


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
    size = round(HEADING * letter_size(picture))
    rows = _rows(lines, size, picture.shape[1])
    draw_plate(picture, rows, (0, 0, *plate_size(rows, size)), size, INK, PAPER)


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
