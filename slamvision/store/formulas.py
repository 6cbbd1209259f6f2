"""Keeps a spreadsheet from running a cell of a CSV file, by an apostrophe that can be taken off again."""

import re

# A spreadsheet splits at its own country's separator, so a cell may begin after a comma or a semicolon too.
# Apostrophes are part of the pattern so that a name which has one there survives.
_FORMULA = r"""(?=['"\s]*[=+\-@])"""
_BARE, _GUARDED = re.compile(f"(^|[,;]){_FORMULA}"), re.compile(f"(^|[,;])'{_FORMULA}")


def guarded(text: str) -> str:
    return _BARE.sub(r"\1'", text)


def unguarded(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell)
