"""Settles the doubtful letters of a word by how Polish and English words are usually spelled."""

import math
import re
from dataclasses import replace
from functools import cache, lru_cache
from zipfile import BadZipFile

import numpy as np

from slamvision.arrays import Array
from slamvision.bundled_files import MODELS
from slamvision.errors import InputError
from slamvision.vision.reading.alphabet import LETTERS, SYMBOLS
from slamvision.vision.reading.recogniser import Line
from slamvision.vision.reading.tokens import Kind, tokens_of

TABLE = MODELS / "spelling.npz"
CONTEXT = 3  # letters that the next one depends on
EDGE = len(LETTERS)  # stands for what is before and after a word
NATS_PER_STEP = 0.1  # of the table, which holds each letter's surprise
USAGE_SAY = 0.7  # beside the recogniser's 1; names are often made up
RIVALS, BEAM = 5, 12  # letters tried at each place, and spellings kept
MISTAKEN = {"0": "OÓ", "1": "IŁL", "2": "ZŻŹ", "5": "SŚ", "8": "B", "!": "LIŁ", "I": "Ł", "T": "Ł", "G": "Ą", "Q": "Ą"}
MISTAKEN_SHARE = 0.05  # of a symbol's chance that goes to each letter that is mistaken for it
_WORD = re.compile(r"\b(\d\d?|[A-Z]+\d)?[A-Z]{3,}2?\b")  # some letters may have been read as digits


@lru_cache(maxsize=32)  # a face's lines come again after each new one is read
def respelled(line: Line) -> Line:
    """Labels and numbers stay as they were read."""
    text = list(line.text)
    for word in _WORD.finditer(line.plain):
        if any(token.kind in (Kind.POWER_LABEL, Kind.OTHER_LABEL) for token in tokens_of(word[0])):
            continue
        start, end = word.span()
        in_small = sum(map(str.islower, text[start:end])) > len(word[0]) / 2
        for at, letter in enumerate(_likeliest(line.frames[list(line.peaks[start:end])] @ _to_letters()), start):
            if letter != text[at].upper():
                text[at] = letter.lower() if in_small and at > start else letter
    return replace(line, text="".join(text))


def _likeliest(chances: Array) -> str:
    """From the chance of each of LETTERS at each place."""
    beam: list[tuple[float, tuple[int, ...]]] = [(0.0, (EDGE,) * CONTEXT)]
    for place in chances:
        rivals = [(-math.log(place[letter] + 1e-9), int(letter)) for letter in np.argsort(-place)[:RIVALS]]
        longer = [(cost + own + _cost(word, letter), (*word, letter)) for cost, word in beam for own, letter in rivals]
        beam = sorted(longer)[:BEAM]
    best = min(beam, key=lambda each: each[0] + _cost(each[1], EDGE))[1]
    return "".join(LETTERS[letter] for letter in best[CONTEXT:])


def _cost(before: tuple[int, ...], letter: int) -> float:
    return USAGE_SAY * NATS_PER_STEP * int(_surprises()[*before[-CONTEXT:], letter])


@cache
def _surprises() -> Array:
    try:
        with np.load(TABLE) as file:
            surprises: Array = file["surprises"]
    except (OSError, ValueError, BadZipFile) as error:
        raise InputError(TABLE, "cannot read the table of spelling; install slamvision again") from error
    return surprises


@cache
def _to_letters() -> Array:
    matrix = np.array([[symbol == letter for letter in LETTERS] for symbol in SYMBOLS], float)
    for symbol, letters in MISTAKEN.items():
        matrix[SYMBOLS.index(symbol), [LETTERS.index(letter) for letter in letters]] = MISTAKEN_SHARE
    return matrix
