"""Keeps what users typed from acting as anything but text."""

import re
import unicodedata
from collections.abc import Sequence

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
