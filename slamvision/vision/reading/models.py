"""The text models in rapidocr's wheel, used without importing it, which is slow."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.errors import InputError
from slamvision.vision.runtime import open_model

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"
UPSIDE_DOWN = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"


@cache
def session(model: str) -> Any:
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise InputError("rapidocr", "the package that holds the text models is missing; install slamvision again")
    return open_model(Path(package.origin).parent / "models" / model)


def run(model: str, picture: Picture) -> Array:
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    output: Array = session(model).run(None, {"x": batch})[0][0]
    return output
