"""The language that people read results in. Its words are gettext catalogs, in `locale/LANGUAGE/DOMAIN.po`."""

import ctypes
import gettext
import io
import locale
import os
import plistlib
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

ENGLISH = "en"
LANGUAGES = ("pl", ENGLISH)
LOCALE = Path(__file__).with_name("locale")
VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order

_current = ContextVar("language", default=ENGLISH)


def current_language() -> str:
    return _current.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """For this thread alone. Outside it, as in the library, all is English."""
    token = _current.set(language if _can_translate() else ENGLISH)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def _can_translate() -> bool:
    """The doctor must still speak where libraries are missing."""
    return find_spec("polib") is not None


def _(text: str) -> str:
    return translations(current_language(), "reports").gettext(text)


@cache
def catalog(language: str, domain: str) -> Any:
    import polib  # English needs none

    return polib.pofile(LOCALE / language / f"{domain}.po")


@cache
def translations(language: str, domain: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(catalog(language, domain).to_binary()))


def system_language() -> str:
    """The first of the user's languages that we speak."""
    asked = next((value.split(":") for name in VARIABLES if (value := os.environ.get(name))), None)
    codes = (re.split("[-_.@]", name)[0].lower() for name in asked or _desktop_languages())
    return next((code for code in codes if code in LANGUAGES), ENGLISH)


def _desktop_languages() -> list[str]:
    """Windows sets no variable, and macOS only in some terminals."""
    if sys.platform == "win32":
        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ENGLISH)]
    if sys.platform == "darwin":
        try:
            settings = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return list(plistlib.loads(settings).get("AppleLanguages", []))
        except (OSError, ValueError):
            return []
    return []
