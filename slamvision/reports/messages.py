"""Translates what was worded below the fronts: reasons, advice, warnings and errors.

Those stay English where they are made, as JSON, CSV, journals and programs hold them. Each is recognised by its
template in `messages.po`, whose first lines say how to write one.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter

from slamvision.reports.language import ENGLISH, _, catalog, current_language, translations

DOMAIN = "messages"
MOST_CHARACTERS = 1500  # ours are far shorter; bounds the search in text that a user made long
MOST_CLAUSES = 24  # likewise

_JOINT = re.compile("[:;] ")
_CLAUSE = "(?:(?![:;] ).)+?"


def translated(message: str) -> str:
    """As it stands, if it has no template. Names and paths in it are never changed."""
    language = current_language()
    if language == ENGLISH or len(message) > MOST_CHARACTERS or len(_JOINT.findall(message)) > MOST_CLAUSES:
        return message
    return _message(message, language) or message


def translated_place(place: str) -> str:
    return translated_as(place, "place")


def translated_as(text: str, context: str) -> str:
    language = current_language()
    return text if language == ENGLISH else _part(text, context, language)


@dataclass(frozen=True)
class _Template:
    msgid: str
    plural: str | None
    narrow: re.Pattern[str]  # no name reaches across a colon or a semicolon
    wide: re.Pattern[str]


@lru_cache(maxsize=1024)
def _message(text: str, language: str) -> str | None:
    if found := _filled(text, None, language):
        return found
    source, _colon, cause = text.partition(": ")
    if cause and (found := _message(cause, language)):
        return f"{_filled(source, 'subject', language) or source}: {found}"
    for joint in re.finditer("; ", text):
        if found := _message(text[: joint.start()], language):
            return f"{found}; {translated(text[joint.end() :])}"
    return _filled(text, None, language, wide=True)


def _filled(text: str, context: str | None, language: str, *, wide: bool = False) -> str | None:
    for template in _templates(language, context):
        if found := (template.wide if wide else template.narrow).fullmatch(text):
            values, words = found.groupdict(), translations(language, DOMAIN)
            key = f"{context}\x04{template.msgid}" if context else template.msgid  # gettext's way to hold a context
            count = int(values.get("count", 1))
            form = words.ngettext(key, template.plural, count) if template.plural else words.gettext(key)
            return "".join(
                literal + (_part(values[name], kind, language) if name else "")
                for literal, name, kind, _conversion in Formatter().parse(form)
            )
    return None


def _part(value: str, kind: str | None, language: str) -> str:
    if kind == "message":
        return translated(value)
    if kind == "decimal":
        return re.sub(r"(\d+)\.(\d+)", lambda at: _("{whole}.{part}").format(whole=at[1], part=at[2]), value)
    return (kind and _filled(value, kind, language, wide=True)) or value


@cache
def _templates(language: str, context: str | None) -> list[_Template]:
    """Those with the most words of their own come first."""
    entries = (entry for entry in catalog(language, DOMAIN).translated_entries() if entry.msgctxt == context)
    forms = [(form, entry) for entry in entries for form in (entry.msgid, entry.msgid_plural) if form]
    forms.sort(key=lambda each: -len(re.sub(r"\{\w+\}", "", each[0])))
    return [
        _Template(entry.msgid, entry.msgid_plural, _pattern(form, _CLAUSE), _pattern(form, ".+?"))
        for form, entry in forms
    ]


def _pattern(form: str, name_pattern: str) -> re.Pattern[str]:
    patterns = {"count": r"\d+", "number": r"\d+", "cause": ".+"}
    return re.compile(
        "".join(
            re.escape(literal) + (f"(?P<{name}>{patterns.get(name, name_pattern)})" if name else "")
            for literal, name, _kind, _conversion in Formatter().parse(form)
        ),
        re.DOTALL,
    )
