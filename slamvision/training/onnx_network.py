"""An ONNX file as a network that can be trained further, whatever its layers."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor

from slamvision.errors import InputError
from slamvision.training.onnx_operators import OPERATORS
from slamvision.vision.runtime import open_model

WEIGHTED = ("Conv", "Gemm", "MatMul")
AGREEMENT = 0.02  # between our outputs and ONNX Runtime's; rounding gives a hundredth of it
Values: TypeAlias = Mapping[str, Tensor]


class OnnxNetwork:
    """The first stage stays as it is: it knows edges and colours, which no new discs change, and is the slowest."""

    def __init__(self, path: Path) -> None:
        self._path, self._session = path, open_model(path)
        self._model = onnx.load(path)
        graph = self._model.graph
        self._fixed = {each.name: _tensor(each) for each in graph.initializer}
        self._stored_as = {name: name for name in self._fixed}
        self._nodes = []
        for node in graph.node:
            attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            if node.op_type == "Constant":
                self._fixed[node.output[0]] = _tensor(attributes["value"])
            elif node.op_type in ("Cast", "Identity") and node.input[0] in self._stored_as:  # weights kept as halves
                self._fixed[node.output[0]] = self._fixed[node.input[0]]
                self._stored_as[node.output[0]] = self._stored_as[node.input[0]]
            elif node.op_type in OPERATORS:
                self._nodes.append((node, attributes))
            else:
                raise InputError(path, f"this model cannot be tuned, as it uses {node.op_type}")
        self._first_tuned = self._end_of_first_stage()
        layers = [node for node, _ in self._nodes[self._first_tuned :] if node.op_type in WEIGHTED]
        self.weights = {
            name: self._fixed[name].clone().requires_grad_()
            for layer in layers
            for name in layer.input[1:]
            if name in self._stored_as
        }

    def first_stage(self, pictures: Tensor) -> Values:
        """Takes a batch as the samples give it: height × width × 3 each."""
        values = {self._model.graph.input[0].name: pictures.permute(0, 3, 1, 2).float()}
        return self._run(slice(self._first_tuned), values, {})

    def outputs(self, first_stage: Values, *, tuned: bool = True) -> tuple[Tensor, ...]:
        values = self._run(slice(self._first_tuned, None), dict(first_stage), self.weights if tuned else {})
        return tuple(values[output.name] for output in self._model.graph.output)

    def check_on(self, pictures: Tensor) -> None:
        """Our operators skip rare options, so a model that uses one must not be trained as another."""
        given = {self._model.graph.input[0].name: pictures.permute(0, 3, 1, 2).float().numpy()}
        try:
            pairs = zip(
                self.outputs(self.first_stage(pictures), tuned=False), self._session.run(None, given), strict=True
            )
            agree = all((ours - torch.from_numpy(theirs)).abs().max() < AGREEMENT for ours, theirs in pairs)
        except Exception as error:  # the two libraries' error types share no base
            raise InputError(
                self._path, "this model cannot be tuned: it is not laid out like the bundled one"
            ) from error
        if not agree:
            raise InputError(self._path, "this model cannot be tuned, as it uses an operator in an unknown way")

    def to_bytes(self) -> bytes:
        stored = {each.name: each for each in self._model.graph.initializer}
        for name, weights in self.weights.items():
            old = stored[self._stored_as[name]]
            values = weights.detach().contiguous().numpy().astype(numpy_helper.to_array(old).dtype)
            old.CopyFrom(numpy_helper.from_array(values, old.name))
        data: bytes = self._model.SerializeToString()
        return data

    def _end_of_first_stage(self) -> int:
        """At the first convolution that is wider than the very first."""
        widths = {
            at: len(self._fixed[node.input[1]]) for at, (node, _) in enumerate(self._nodes) if node.op_type == "Conv"
        }
        return next((at for at, width in widths.items() if width > widths[min(widths)]), 0)

    def _run(self, part: slice, values: dict[str, Tensor], weights: Values) -> Values:
        known = {**self._fixed, **weights}
        for node, attributes in self._nodes[part]:
            inputs = (values[name] if name in values else known.get(name) for name in node.input)
            values[node.output[0]] = OPERATORS[node.op_type](*inputs, **attributes)
        return values


def _tensor(proto: onnx.TensorProto) -> Tensor:
    tensor = torch.from_numpy(numpy_helper.to_array(proto).copy())
    tensor = tensor.float() if tensor.is_floating_point() else tensor
    return tensor.contiguous(memory_format=torch.channels_last) if tensor.dim() == 4 else tensor
