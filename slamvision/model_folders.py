"""Checks a folder of the user's own models, as a mistyped one would silently mean the bundled ones."""

from os import PathLike
from pathlib import Path

from slamvision.bundled_files import model_files
from slamvision.errors import InputError


def models_folder(given: str | PathLike[str] | None) -> Path | None:
    if given is None:
        return None
    folder = Path(given)
    if not folder.is_dir():
        raise InputError(folder, "models need a folder, not a file" if folder.exists() else "no such folder of models")
    names = [file.name for file in model_files()]
    if not any((folder / name).is_file() for name in names):
        raise InputError(folder, f"this folder holds no model ({' or '.join(names)})")
    return folder.absolute()
