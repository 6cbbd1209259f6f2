"""From the names that people type to files, as Windows leaves wildcards to the program."""

import glob
import os
import re
from collections.abc import Iterable, Set
from pathlib import Path

PHOTO_SUFFIXES = frozenset([".avif", ".bmp", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"])
VIDEO_SUFFIXES = frozenset(
    [
        ".3gp",
        ".avi",
        ".flv",
        ".m2ts",
        ".m4v",
        ".mkv",
        ".mov",
        ".mp4",
        ".mpeg",
        ".mpg",
        ".mts",
        ".ogv",
        ".ts",
        ".webm",
        ".wmv",
    ]
)
OVERLAY_ENDING = ".calls.jpg"  # our own pictures, which are no rounds when a folder is read again


def expand(typed: Iterable[str], suffixes: Set[str]) -> list[Path]:
    """A name that stands for no file is kept, so that opening it says what is wrong."""
    return [path for name in typed for path in _meant_by(name, suffixes) or [Path(name)]]


def files_in(folder: Path, suffixes: Set[str]) -> list[Path]:
    shown = (
        path for path in folder.iterdir() if not path.name.startswith(".") and not path.name.endswith(OVERLAY_ENDING)
    )
    return sorted((path for path in shown if path.suffix.lower() in suffixes and not path.is_dir()), key=_as_counted)


def _meant_by(name: str, suffixes: Set[str]) -> list[Path]:
    try:
        if Path(name).is_dir():
            return files_in(Path(name), suffixes)
    except OSError:
        return []
    if os.path.lexists(name):
        return []
    matches = glob.glob(name)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return sorted((Path(match) for match in matches if not match.endswith(OVERLAY_ENDING)), key=_as_counted)


def _as_counted(path: Path) -> list[str]:
    """Puts 2.jpg before 10.jpg, as the order of inputs is the order of turns."""
    return [part.zfill(20) if part.isdecimal() else part.casefold() for part in re.split(r"(\d+)", str(path))]
