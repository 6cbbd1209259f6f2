"""Writes a trained network as ONNX."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from slamvision.training.networks import Finder
from slamvision.vision.layouts import FACE_SIZE


def _store_weights_as_halves(model: onnx.ModelProto) -> None:
    """Halves the file. ONNX Runtime widens them again when it loads."""
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size > 1000:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))


def export(network: nn.Module, path: Path) -> None:
    is_finder = isinstance(network, Finder)
    outputs = ["votes"] if is_finder else ["numbers", "mask"]
    free = {0: "batch", 2: "height", 3: "width"} if is_finder else {0: "batch"}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but writes no local paths
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 3, FACE_SIZE, FACE_SIZE),),
            buffer,  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=outputs,
            dynamic_axes={"pictures": free},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    _store_weights_as_halves(model)
    path.write_bytes(model.SerializeToString())
