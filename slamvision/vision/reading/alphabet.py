"""The letters that we read, and their plain forms."""

import string
import unicodedata
from functools import lru_cache

LETTERS = string.ascii_uppercase + "ĄĆĘŁŃÓŚŹŻ"
SYMBOLS = "\0 " + string.digits + LETTERS + "#/.,:-+%©•'!?&()="  # capitals stand for both cases
BLANK, SPACE = 0, 1

# The recogniser knows many languages, and often gives a neighbour's accent for a Polish one.
_STAND_INS = dict(zip("ŽČĊŠŇÑÒÖŐÔȮĖ£Ƚ·●∙*★☆◆|–—_’`®№", "ŻĆĆŚŃŃÓÓÓÓÓEŁŁ••••••••---''©#", strict=True))


def plain(text: str) -> str:
    """In capitals and without accents, with one character for each of the text's own."""
    return "".join(unicodedata.normalize("NFD", letter.upper())[0] for letter in text).replace("Ł", "L")


@lru_cache(maxsize=4096)  # a catalog's names come again for every face
def letters_of(text: str) -> str:
    return "".join(letter for letter in plain(text) if letter.isalnum())


def symbol_of(character: str) -> int | None:
    """The index of the symbol that a character counts as; None for other scripts."""
    capital = character.upper()
    for form in (_STAND_INS.get(capital, capital), plain(character)):
        if len(form) == 1 and form in SYMBOLS:
            return SYMBOLS.index(form)
    return None
