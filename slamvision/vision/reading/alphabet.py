"""The letters that we read, and their plain forms."""

import string
import unicodedata
from functools import lru_cache

import numpy as np

LETTERS = string.ascii_uppercase + "ĄĆĘŁŃÓŚŹŻ"
SYMBOLS = "\0 " + string.digits + LETTERS + "#/.,:-+%©•'!?&()="  # capitals stand for both cases
BLANK, SPACE = 0, 1
CHARACTERS = SYMBOLS + LETTERS.lower()  # the recogniser's outputs
TO_SYMBOLS = np.array([[each.upper() == symbol for symbol in SYMBOLS] for each in CHARACTERS], np.float32)


def plain(text: str) -> str:
    """In capitals and without accents, with one character for each of the text's own."""
    return "".join(unicodedata.normalize("NFD", letter.upper())[0] for letter in text).replace("Ł", "L")


@lru_cache(maxsize=4096)  # a catalog's names come again for every face
def letters_of(text: str) -> str:
    return "".join(letter for letter in plain(text) if letter.isalnum())
