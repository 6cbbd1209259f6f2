"""From the names that people type to files, as Windows leaves wildcards to the program."""

import glob
import os
import re
from collections.abc import Iterable, Set
from contextlib import suppress
from pathlib import Path

from slamvision.errors import InputError
from slamvision.reports.own_files import OVERLAY_ENDING, is_our_video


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
