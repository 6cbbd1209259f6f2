"""The pictures that photos, videos and folders offer to a dataset."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from slamvision.capture.events import Rest, RestEnded, Stage
from slamvision.capture.pictures import is_photo, open_file
from slamvision.capture.source import Source
from slamvision.capture.stillness import Stillness
from slamvision.dataset.folder import MARKER
from slamvision.errors import InputError
from slamvision.reports.own_files import OVERLAY_ENDING, is_our_video
from slamvision.store.data_folder import JOURNAL_NAME
from slamvision.suffixes import FOOTAGE_SUFFIXES

SAMPLED_BYTES = 2**22  # from each end of a file; with its length, enough to tell recordings apart


def files_under(path: Path) -> Iterator[Path]:
    """A folder's photos and videos at any depth, or only its journal. Datasets and our overlays are passed over."""
    if not path.is_dir():
        yield path
    elif (path / JOURNAL_NAME).is_file():
        yield path / JOURNAL_NAME
    elif not (path / MARKER).exists():
        for each in sorted(path.iterdir()):
            if each.name.startswith(".") or each.name.endswith(OVERLAY_ENDING) or (each.is_dir() and each.is_symlink()):
                continue
            if each.is_dir() or (_is_footage(each) and not is_our_video(each)):
                yield from files_under(each)


def _is_footage(path: Path) -> bool:
    try:
        return path.is_file() and (path.suffix.lower() in FOOTAGE_SUFFIXES or is_photo(path))
    except InputError:
        return False


def fingerprint(path: Path) -> str:
    """The same wherever the file is moved."""
    with open_file(path) as file:
        head, length = file.read(SAMPLED_BYTES), file.seek(0, os.SEEK_END)
        file.seek(max(len(head), length - SAMPLED_BYTES))
        return hashlib.sha256(b"%d %b%b" % (length, head, file.read())).hexdigest()[:32]


def settled_rests(video: Source) -> Iterator[Rest]:
    """Each rest once, with its sharpest frame."""
    slowdown, best = (video.slow_motion.factor if video.slow_motion else None) or 1.0, None
    with closing(video.frames()) as frames:
        for event in Stillness(slowdown=slowdown).events(frames):
            if isinstance(event, Rest):
                best = None if event.stage is Stage.CUT_SHORT else event
            elif isinstance(event, RestEnded) and best:
                yield best
                best = None
