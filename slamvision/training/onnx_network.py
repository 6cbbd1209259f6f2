"""An ONNX model as a PyTorch network that can be trained further, and written back into the same graph."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from slamvision.errors import InputError
from slamvision.training.quantising import in_floats
from slamvision.vision.runtime import load_runtime, open_model

WEIGHTED = ("Add", "BatchNormalization", "Conv", "ConvTranspose", "Gemm", "MatMul", "Mul")
AGREEMENT = 0.02  # between our outputs and ONNX Runtime's; rounding gives a hundredth of it
Values: TypeAlias = Mapping[str, Tensor]


class _Node(NamedTuple):
    operator: str
    inputs: list[str]
    output: str
    attributes: dict[str, Any]


class OnnxNetwork(nn.Module):
    """The first stage stays as it is: it knows edges and colours, which no new discs change, and is the slowest.

    It has `frozen` convolutions, or else ends at the first that is wider than the very first.
    """

    def __init__(self, model: onnx.ModelProto, frozen: int | None = None) -> None:
        super().__init__()
        self._model, self._nodes = model, list[_Node]()
        self._fixed = {each.name: _tensor(each) for each in model.graph.initializer}
        stored = {name: name for name in self._fixed}
        for node in model.graph.node:
            attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            if node.op_type == "Constant":
                self._fixed[node.output[0]] = _tensor(attributes["value"])
            elif node.op_type in ("Cast", "Identity") and node.input[0] in stored:  # weights kept as halves
                stored[node.output[0]] = stored[node.input[0]]
            elif node.op_type in OPERATORS:
                inputs = [stored.get(name, name) for name in node.input]
                self._nodes.append(_Node(node.op_type, inputs, node.output[0], attributes))
            else:
                raise NotImplementedError(node.op_type)
        convs = [at for at, node in enumerate(self._nodes) if node.operator == "Conv"]
        if frozen is None:
            widths = [len(self._fixed[self._nodes[at].inputs[1]]) for at in convs]
            frozen = next((count for count, width in enumerate(widths) if width > widths[0]), 0)
        self._first_tuned = convs[frozen] if frozen else 0
        # A batch norm's later inputs are statistics, and a lone number is part of a formula.
        used = (
            name for node in self._nodes[self._first_tuned :] if node.operator in WEIGHTED for name in node.inputs[:3]
        )
        self._tuned = [
            name for name in dict.fromkeys(used) if name in stored and self._fixed[name].shape not in ((), (1,))
        ]
        self.weights = nn.ParameterList(self._fixed[name].clone() for name in self._tuned)

    @classmethod
    def checked(cls, path: Path, pictures: Tensor) -> Self:
        """Our operators skip rare options, so a user's model that uses one must not be trained as another."""
        open_model(path)  # for its plain words on a damaged file
        try:
            network = cls(model := in_floats(onnx.load(path)))
            session = load_runtime().InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
            theirs = session.run(None, {session.get_inputs()[0].name: pictures.numpy()})
            pairs = zip(network.outputs(network.first_stage(pictures), tuned=False), theirs, strict=True)
            agree = all((ours - torch.from_numpy(theirs)).abs().max() < AGREEMENT for ours, theirs in pairs)
        except NotImplementedError as error:
            raise InputError(path, f"this model cannot be tuned, as it uses {error}") from error
        except Exception as error:  # the two libraries' error types share no base
            raise InputError(path, "this model cannot be tuned: it is not laid out like the bundled one") from error
        if not agree:
            raise InputError(path, "this model cannot be tuned, as it uses an operator in an unknown way")
        return network

    def forward(self, pictures: Tensor) -> Tensor:
        return self.outputs(self.first_stage(pictures))[0]

    def first_stage(self, pictures: Tensor) -> Values:
        return self._run(slice(self._first_tuned), {self._model.graph.input[0].name: pictures})

    def outputs(self, first_stage: Values, *, tuned: bool = True) -> tuple[Tensor, ...]:
        weights = dict(zip(self._tuned, self.weights, strict=True)) if tuned else {}
        values = self._run(slice(self._first_tuned, None), {**first_stage, **weights})
        return tuple(values[output.name] for output in self._model.graph.output)

    def to_onnx(self) -> onnx.ModelProto:
        model = deepcopy(self._model)
        stored = {each.name: each for each in model.graph.initializer}
        for name, weights in zip(self._tuned, self.weights, strict=True):
            values = weights.detach().contiguous().numpy().astype(numpy_helper.to_array(stored[name]).dtype)
            stored[name].CopyFrom(numpy_helper.from_array(values, name))
        return model

    def _run(self, part: slice, values: dict[str, Tensor]) -> Values:
        for node in self._nodes[part]:
            inputs = (values[name] if name in values else self._fixed.get(name) for name in node.inputs)
            values[node.output] = OPERATORS[node.operator](*inputs, **node.attributes)
        return values


def _tensor(proto: onnx.TensorProto) -> Tensor:
    tensor = torch.from_numpy(numpy_helper.to_array(proto).copy())
    tensor = tensor.float() if tensor.is_floating_point() else tensor
    return tensor.contiguous(memory_format=torch.channels_last) if tensor.dim() == 4 else tensor


def _padding(given: dict[str, Any]) -> list[int]:
    pads = given.get("pads") or [0] * 4
    if pads[:2] != pads[2:]:
        raise NotImplementedError("uneven padding")
    return list(pads[:2])


def _auto_padded(x: Tensor, given: dict[str, Any], value: float = 0.0) -> Tensor:
    if given.get("auto_pad") != b"SAME_UPPER":
        return x
    rows, columns = given["kernel_shape"]
    return functional.pad(x, ((columns - 1) // 2, columns // 2, (rows - 1) // 2, rows // 2), value=value)


def _integers(given: Tensor | list[int]) -> list[int]:
    """Axes are an attribute up to opset 12, and an input after it."""
    return given if isinstance(given, list) else given.tolist()


def _conv(x: Tensor, weight: Tensor, bias: Tensor | None = None, **given: Any) -> Tensor:
    steps, spread = given.get("strides", 1), given.get("dilations", 1)
    x = _auto_padded(x, given)
    return functional.conv2d(x, weight, bias, steps, _padding(given), spread, given.get("group", 1))


def _conv_transpose(x: Tensor, weight: Tensor, bias: Tensor | None = None, **given: Any) -> Tensor:
    return functional.conv_transpose2d(x, weight, bias, given.get("strides", 1), _padding(given))


def _pooling(given: dict[str, Any]) -> dict[str, Any]:
    window = {"kernel_size": given["kernel_shape"], "stride": given.get("strides", 1)}
    return {**window, "padding": _padding(given), "ceil_mode": bool(given.get("ceil_mode"))}


def _average_pool(x: Tensor, **given: Any) -> Tensor:
    return functional.avg_pool2d(x, **_pooling(given), count_include_pad=bool(given.get("count_include_pad")))


def _resize(x: Tensor, region: object, scales: Tensor, mode: bytes = b"nearest", **given: Any) -> Tensor:
    kind = {b"linear": "bilinear", b"nearest": "nearest"}[mode]
    return functional.interpolate(x, scale_factor=scales[2:].tolist(), mode=kind)


def _gemm(x: Tensor, weight: Tensor, bias: Tensor | None = None, **given: Any) -> Tensor:
    return functional.linear(x, weight if given.get("transB") else weight.T, bias)


def _slice(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor, steps: Tensor | None = None) -> Tensor:
    cuts = [slice(None)] * x.dim()
    for index, axis in enumerate(axes.tolist()):
        cuts[axis] = slice(int(starts[index]), int(ends[index]), 1 if steps is None else int(steps[index]))
    return x[tuple(cuts)]


def _gather(x: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    return x.index_select(axis, indices % x.shape[axis]) if indices.dim() else x.select(axis, int(indices))


def _reshape(x: Tensor, shape: Tensor, **given: Any) -> Tensor:
    return x.reshape([length or x.shape[axis] for axis, length in enumerate(shape.tolist())])


def _batch_norm(x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, **given: Any) -> Tensor:
    return functional.batch_norm(x, mean, variance, scale, bias, eps=given.get("epsilon", 1e-5))


# Each takes the node's inputs in order, and its attributes by name.
OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Add": torch.add,
    "AveragePool": _average_pool,
    "BatchNormalization": _batch_norm,
    "Cast": lambda x, **_: x.float(),
    "Clip": torch.clamp,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": _conv,
    "ConvTranspose": _conv_transpose,
    "DepthToSpace": lambda x, blocksize, **_: functional.pixel_shuffle(x, blocksize),
    "Div": torch.div,
    "Erf": torch.erf,
    "Flatten": lambda x, axis=1: x.flatten(axis),
    "Gather": _gather,
    "Gemm": _gemm,
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "HardSigmoid": lambda x, alpha=0.2, beta=0.5: (alpha * x + beta).clamp(0, 1),
    "HardSwish": functional.hardswish,
    "Identity": lambda x: x,
    "LayerNormalization": lambda x, scale, bias, epsilon, **_: functional.layer_norm(
        x, scale.shape, scale, bias, epsilon
    ),
    "MatMul": torch.matmul,
    "MaxPool": lambda x, **given: functional.max_pool2d(_auto_padded(x, given, -torch.inf), **_pooling(given)),
    "Mul": torch.mul,
    "Pad": lambda x, pads, *_, **__: functional.pad(x, pads.view(2, -1).T.flip(0).flatten().tolist()),
    "Pow": torch.pow,
    "ReduceMax": lambda x, axes, keepdims=1: x.amax(axes, bool(keepdims)),
    "ReduceMean": lambda x, axes, keepdims=1: x.mean(axes, bool(keepdims)),
    "Relu": torch.relu,
    "Reshape": _reshape,
    "Resize": _resize,
    "Shape": lambda x, start=0: torch.tensor(x.shape[start:]),
    "Sigmoid": torch.sigmoid,
    "Slice": _slice,
    "Softmax": lambda x, axis=-1: x.softmax(axis),
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x, axes: x.squeeze(_integers(axes)),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": lambda x, axes: x.unsqueeze(*_integers(axes)),
}
