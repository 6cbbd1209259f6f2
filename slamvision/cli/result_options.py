"""The options that say in which language results come, and which films are cut from them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from slamvision.cli.console import Console
from slamvision.reports.language import ENGLISH, LANGUAGES, speaking, system_language


def add_language_option(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="of all but JSON and CSV; default: the system's language")


def add_film_options(parser: ArgumentParser) -> None:
    parser.add_argument("--clips", type=Path, metavar="DIR", help="write an MP4 of each slam, with calls and score")
    parser.add_argument("--highlights", type=Path, metavar="FILE", help="write one short MP4, the best slams slowed")


def asks_for_files(options: Namespace) -> bool:
    return any(getattr(options, name) for name in ("csv", "report", "video", "overlay", "clips", "highlights"))


def usage_language(arguments: Sequence[str]) -> str:
    """Help and complaints come before the arguments have been parsed."""
    words = [word for argument in arguments for word in argument.split("=")]
    asked = [word for flag, word in pairwise(words) if flag == "--lang" and word in LANGUAGES]
    return ENGLISH if "--json" in arguments else asked[-1] if asked else system_language()


@contextmanager
def console_for(options: Namespace) -> Iterator[Console]:
    """A command without `--lang` speaks English. So does standard error under `--json`, as programs read it."""
    language = (options.lang or system_language()) if "lang" in options else ENGLISH
    with speaking(language):
        yield Console(ENGLISH if getattr(options, "json", False) else language)
