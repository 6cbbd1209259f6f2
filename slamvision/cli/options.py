"""What the commands' parsers share, and the way from the names that people type to files."""

import argparse
import glob
import math
import os
import re
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from slamvision.cli.console import Console
from slamvision.cli.usage import HelpFormatter, help_text
from slamvision.errors import InputError, SlamvisionError
from slamvision.reports.own_files import OVERLAY_ENDING, is_our_video

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace, Console], None]


class UsageError(SlamvisionError):
    """Arguments that parse, but cannot be meant."""


def examples(*lines: str) -> str:
    return "\n".join([f"{help_text('examples')}:", *(f"  slamvision {line}" for line in lines)])


def add_command(commands: Commands, name: str, run: Run | None, summary: str, *shown: str) -> argparse.ArgumentParser:
    said = help_text(summary)
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{said[0].upper()}{said[1:]}.",
        epilog=examples(*shown),
        formatter_class=HelpFormatter,
        allow_abbrev=False,  # or a new option could break someone's script
    )
    parser.set_defaults(run=run)
    if run:
        parser.add_argument(
            "--models", type=Path, metavar="DIR", help="models from `train`, in place of the bundled ones"
        )
    return parser


def add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--match", type=Path, metavar="FILE", help="the match file: players, stakes and field")
    parser.add_argument("--catalog", type=Path, metavar="FILE", help="your discs; overrides the match file's catalog")


def add_terms_options(parser: argparse.ArgumentParser) -> None:
    add_match_options(parser)
    terms = parser.add_argument_group("the terms of the match", "Each works alone, and overrides the match file.")
    terms.add_argument("--players", nargs=2, metavar="NAME", help="default: A B")
    terms.add_argument("--first", metavar="NAME", help="who slams first; default: the first player")
    stakes = "each player's discs, by POWER or by name: 200 100,50,50, or Żubr=200 4x50"
    terms.add_argument("--stakes", nargs=2, metavar="DISCS", help=stakes)
    terms.add_argument("--mode", type=str.lower, choices=("training", "takeover"), help="default: training")


def add_history_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--history", action="store_true", help="add the match to the history that `play` shows")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the data folder of `play`; default: per user")


def check_history_options(options: argparse.Namespace) -> None:
    if options.data and not options.history:
        raise UsageError("--data says where --history writes; give both")


def add_json_option(parser: argparse.ArgumentParser, what: str = "one JSON object") -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what}")


def add_mirror_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mirror", action="store_true", help="the picture is mirrored, as from some selfie cameras")


def add_slowdown_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--slowdown", type=factor, metavar="N", help="the video is slow motion, slowed N times")


def add_overlay_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="write pictures with the calls drawn in")
    parser.add_argument("--show-codes", action="store_true", help="do not blur QR codes in what is written")


def add_dataset_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, metavar="DIR", help="the dataset's folder")


def add_confirmed_only_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confirmed-only", action="store_true", help="leave out pictures that nobody has confirmed")


def add_generator_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: %(default)s")
    parser.add_argument("--assets", type=Path, metavar="DIR", help="art for scenes, from scripts/gather_assets.py")


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def factor(text: str) -> float:
    value = float(text.replace(",", "."))
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError("must be a number above 0")
    return value


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def expand(typed: Iterable[str], suffixes: Set[str]) -> list[Path]:
    """A name that stands for no file is kept, so that opening it says what is wrong."""
    paths = [path for name in typed for path in _meant_by(_as_meant(name), suffixes)]
    if len(paths) == 1 and _is_folder(paths[0]):
        kinds = " or ".join(kind for kind, usual in (("photo", ".jpg"), ("video", ".mp4")) if usual in suffixes)
        raise InputError(paths[0], f"no {kinds} in this folder; folders inside it are not searched")
    return paths


def files_in(folder: Path, suffixes: Set[str]) -> list[Path]:
    shown = (path for path in folder.iterdir() if not path.name.startswith("."))
    return _inputs_among(path for path in shown if path.suffix.lower() in suffixes)


def _as_meant(name: str) -> str:
    """Windows' shells leave ~ alone, and turn the end of "my photos\\" into a quotation mark."""
    return name if os.path.lexists(name) else os.path.expanduser(name.removesuffix('"'))  # noqa: PTH111 (it may raise)


def _meant_by(name: str, suffixes: Set[str]) -> list[Path]:
    path = Path(name)
    with suppress(OSError):
        if path.is_dir():
            return _recorded(files_in(path, suffixes)) or [path]
        if not os.path.lexists(name):
            return _recorded(_matching(name, suffixes)) or [path]
    return [path]


def _matching(wildcard: str, suffixes: Set[str]) -> list[Path]:
    """As on Windows, a bracket is first taken for itself, and *.jpg finds A.JPG."""
    any_ending = not re.fullmatch(r"\.\w+", Path(wildcard).suffix)
    for pattern in (wildcard.replace("[", "[[]"), wildcard):
        cased = re.sub(r"\.[\w*?]+$", lambda ending: re.sub("[a-zA-Z]", _either_case, ending[0]), pattern)
        matches = map(Path, glob.glob(cased))  # noqa: PTH207 (Path.glob takes no absolute pattern)
        if found := _inputs_among(path for path in matches if not any_ending or path.suffix.lower() in suffixes):
            return found
    return []


def _either_case(letter: re.Match[str]) -> str:
    return f"[{letter[0].lower()}{letter[0].upper()}]"


def _inputs_among(paths: Iterable[Path]) -> list[Path]:
    files = (path for path in paths if not _is_folder(path) and not path.name.endswith(OVERLAY_ENDING))
    return sorted(files, key=_as_counted)


def _recorded(paths: list[Path]) -> list[Path]:
    """An annotated copy of a match would add its rounds a second time."""
    return [path for path in paths if not is_our_video(path)]


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a name that is too long)


def _as_counted(path: Path) -> list[str]:
    """Puts 2.jpg before 10.jpg, as the order of inputs is the order of turns."""
    return [part.zfill(20) if part.isdecimal() else part.casefold() for part in re.split(r"(\d+)", str(path))]
