"""Zip files, in which CVAT hands over its exports."""

import shutil
import zipfile
from pathlib import Path

from slamvision.errors import InputError

MAX_MEMBERS = 200_000
MAX_GROWTH = 50  # times the archive's size; pictures do not shrink at all, and annotations to a tenth
ALWAYS_ALLOWED_BYTES = 256 * 2**20


def unpack(archive: Path, folder: Path) -> Path:
    """Gives the export's top folder. `zipfile` keeps every member inside `folder`, and to its stated size."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = opened.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MAX_MEMBERS or size > max(ALWAYS_ALLOWED_BYTES, MAX_GROWTH * archive.stat().st_size):
                limits = f"{MAX_MEMBERS} files or {MAX_GROWTH} times its size"
                raise InputError(archive, f"it unpacks to more than the limit of {limits}")
            if size > shutil.disk_usage(folder).free:
                raise InputError(archive, "there is no room on the disk to unpack it")
            opened.extractall(folder)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each kind of compression has its own errors
        raise InputError(archive, "the archive is damaged, or has a password") from error
    tops = [path for path in folder.iterdir() if path.name != "__MACOSX"]
    return tops[0] if len(tops) == 1 and tops[0].is_dir() and tops[0].name != "annotations" else folder
