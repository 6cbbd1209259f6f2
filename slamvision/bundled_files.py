"""Finds the models and samples: in a wheel, in a checkout, or in a folder of the user's own."""

import os
from os import PathLike
from pathlib import Path

from slamvision.errors import InputError

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

MODELS = _ROOT / "models"
PRINT_MODELS = MODELS / "print"  # `train` leaves these alone, so no other folder replaces them
SERIES = PRINT_MODELS / "series.onnx"
SEGMENTER = MODELS / "motion" / "segmenter.onnx"  # likewise
SPOTTER = MODELS / "motion" / "spotter.onnx"  # likewise
RELIEF = MODELS / "mat" / "relief.onnx"  # likewise
FIELD = MODELS / "mat" / "field.onnx"  # likewise
SAMPLES = _ROOT / "samples"
MODELS_VARIABLE = "SLAMVISION_MODELS"


def model_file(name: str, folder: Path | None = None) -> Path:
    """From that folder, or else the variable's. A folder need not hold every model."""
    own = Path(folder or os.environ.get(MODELS_VARIABLE) or MODELS) / name
    return own if own.exists() else MODELS / name


def model_files(folder: Path | None = None) -> list[Path]:
    return [model_file(bundled.name, folder) for bundled in sorted(MODELS.glob("*.onnx"))]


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
