"""Finds a name and a POWER in a QR code's text. The text is a stranger's: it is only ever taken apart."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote_plus

from slamvision.vision.reading.alphabet import plain

LONGEST_PAYLOAD = 7089  # characters, the most that a QR code holds
LONGEST_NAME = 60  # characters
DEEPEST = 4  # levels of JSON
# Each in order of trust. One-letter keys count only as a pair, since alone "p" is as often a page.
POWER_KEYS = ("POWER", "MOC", "PWR", "SILA", "POW")
NAME_KEYS = ("NAME", "NAZWA", "IMIE", "POSTAC", "CHARACTER", "HERO", "TITLE")

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://|www\.|[^\s=;]*\?", re.IGNORECASE)
_KEY = re.compile(r"(?<![^\s;&|,?#/:])([^\W\d]\w*) *(=|:(?!\w+=))")


@dataclass(frozen=True)
class Payload:
    name: str | None = None
    power: int | None = None


def parse_payload(text: str) -> Payload:
    if len(text) > LONGEST_PAYLOAD:
        return Payload()
    fields: dict[str, list[object]] = {}
    for key, value in _fields(text.strip().lstrip("\ufeff")):
        fields.setdefault(plain(key), []).append(value)
    short = "N" in fields and "P" in fields
    names = (_name(value) for key in NAME_KEYS + ("N",) * short for value in fields.get(key, ()))
    powers = {_power(value) for key in POWER_KEYS for value in fields.get(key, ())} - {None}
    if short and not powers and any(map(_name, fields["N"])):
        powers = {_power(value) for value in fields["P"]}
    return Payload(next(filter(None, names), None), powers.pop() if len(powers) == 1 else None)


def _fields(text: str) -> Iterator[tuple[str, object]]:
    if text.startswith(("{", "[")):
        try:
            yield from _json_fields(json.loads(text), DEEPEST)
        except (ValueError, RecursionError):
            return
    elif _ADDRESS.match(text) or ("&" in text and " " not in text):
        for pair in re.split(r"[?#&;]", text):
            key, equals, value = pair.partition("=")
            if equals:
                yield unquote_plus(key), unquote_plus(value)
    else:
        for part in re.split(r"[;|\r\n]", text):
            _, *pieces = _KEY.split(part)
            for key, value in zip(pieces[::3], pieces[2::3], strict=True):
                yield key, value.strip(" \t,&\"'")


def _json_fields(node: object, depth: int) -> Iterator[tuple[str, object]]:
    if depth and isinstance(node, dict):
        yield from node.items()
        node = list(node.values())
    if depth and isinstance(node, list):
        for child in node:
            yield from _json_fields(child, depth - 1)


def _power(value: object) -> int | None:
    match = (
        re.fullmatch(r"0*([1-9][0-9]{0,4})(\.0)?", str(value).strip()) if isinstance(value, str | int | float) else None
    )
    return int(match[1]) if match else None


def _name(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    name = unicodedata.normalize("NFC", " ".join(value.split()))
    # Names reach terminals and spreadsheets, so no control characters and nothing that starts a formula.
    fit = name[:1].isalnum() and name.isprintable() and len(name) <= LONGEST_NAME
    return name if fit and any(letter.isalpha() for letter in name) else None
