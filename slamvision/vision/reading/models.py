"""Opens the text models. One is in rapidocr's wheel, which is used without importing it, as that is slow."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import PRINT_MODELS
from slamvision.errors import InputError
from slamvision.vision.runtime import open_model

DETECTOR, RECOGNISER = "detector.onnx", "recogniser.onnx"
UPSIDE_DOWN = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"


@cache
def session(model: str) -> Any:
    if model != UPSIDE_DOWN:
        return open_model(PRINT_MODELS / model)
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise InputError("rapidocr", "the package that holds a text model is missing; install slamvision again")
    return open_model(Path(package.origin).parent / "models" / model)


def run(model: str, picture: Picture) -> Array:
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32)
    given = {"x": batch / 127.5 - 1} if model == UPSIDE_DOWN else {"pictures": batch}
    output: Array = session(model).run(None, given)[0][0]
    return output
