"""Tells what slamvision wrote from what people recorded, so that it is neither scored again nor taken for theirs."""

import os
from pathlib import Path

OVERLAY_ENDING = ".calls.jpg"
VIDEO_SIGNATURE = "annotated by slamvision"
_TAG_BYTES = 256  # at the end of an MP4's index; ours has only two short tags


def is_our_video(path: Path) -> bool:
    """Ours is an MP4 whose second box is its index. No decoder is asked, as a damaged file could crash it."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with path.open("rb") as file:
            file.seek(int.from_bytes(file.read(4)))
            box = file.read(8)
            if box[4:] != b"moov":
                return False
            file.seek(max(0, int.from_bytes(box[:4]) - len(box) - _TAG_BYTES), os.SEEK_CUR)
            return VIDEO_SIGNATURE.encode() in file.read(_TAG_BYTES)
    except OSError:
        return False
