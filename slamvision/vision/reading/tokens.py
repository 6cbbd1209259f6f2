"""Splits a line into words, numbers and signs."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from slamvision.vision.reading.vocabulary import OTHER_FIGURES, is_power_word


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()
    POWER_LABEL = auto()
    OTHER_LABEL = auto()
    SIGN = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int


_TOKEN = re.compile(
    r"""
    (?P<number>
        (?<![A-Z0-9]) (?=[OSIL]*\d) [\dOSIL]{2,} (?![A-Z0-9])   # with letters that look like digits
      | \d [\dO]*
    )
    | (?P<word> [A-Z]+ (?:[0'-][A-Z]+)* )
    | [^ ]
    """,
    re.VERBOSE,
)
_SPACED_OUT = re.compile(r"P ?[O0] ?W ?E ?R|\bM O C\b|\bP W R\b|\bS I L A\b")
_SPLIT_NUMBER = re.compile(r"(?<![\d/#])\d{1,2}(?: (?:0+|50|5 0))+(?![\d/])")
_LETTERED_NUMBER = re.compile(r"(?:(?<=POWER)|(?<=POWER ))(?:[IL]?SO|[ILS]OO)\b")


def tokens_of(plain: str) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while at < len(plain):
        if match := _SPACED_OUT.match(plain, at):
            kind = Kind.POWER_LABEL
        elif match := _SPLIT_NUMBER.match(plain, at) or _LETTERED_NUMBER.match(plain, at):
            kind = Kind.NUMBER
        elif match := _TOKEN.match(plain, at):
            kind = Kind.NUMBER if match["number"] else _kind_of_word(match[0]) if match["word"] else Kind.SIGN
        else:
            at += 1
            continue
        tokens.append(Token(kind, match[0], at, match.end()))
        at = match.end()
    return tokens


def _kind_of_word(word: str) -> Kind:
    if is_power_word(word):
        return Kind.POWER_LABEL
    return Kind.OTHER_LABEL if word in OTHER_FIGURES else Kind.WORD
