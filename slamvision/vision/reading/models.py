"""Opens the text models."""

from functools import cache
from typing import Any

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import PRINT_MODELS
from slamvision.vision.runtime import open_model, reader_threads

DETECTOR, RECOGNISER = "detector.onnx", "recogniser.onnx"
UPSIDE_DOWN = "upside_down.onnx"


@cache
def session(model: str) -> Any:
    return open_model(PRINT_MODELS / model, reader_threads())


def run(model: str, picture: Picture) -> Array:
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32)
    given = {"x": batch / 127.5 - 1} if model == UPSIDE_DOWN else {"pictures": batch}
    output: Array = session(model).run(None, given)[0][0]
    return output
