"""ONNX operators in PyTorch, as far as convolutional networks exported at opset 17 use them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _padding(pads: list[int] | None) -> list[int]:
    pads = pads or [0] * 4
    if pads[:2] != pads[2:]:
        raise NotImplementedError("uneven padding")
    return pads[:2]


def _conv(x: Tensor, weight: Tensor, bias: Tensor | None = None, **given: Any) -> Tensor:
    steps, spread = given.get("strides", 1), given.get("dilations", 1)
    return functional.conv2d(x, weight, bias, steps, _padding(given.get("pads")), spread, given.get("group", 1))


def _pooling(given: dict[str, Any]) -> dict[str, Any]:
    window = {"kernel_size": given["kernel_shape"], "stride": given.get("strides", 1)}
    return {**window, "padding": _padding(given.get("pads")), "ceil_mode": bool(given.get("ceil_mode"))}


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
    "DepthToSpace": lambda x, blocksize, **_: functional.pixel_shuffle(x, blocksize),
    "Div": torch.div,
    "Flatten": lambda x, axis=1: x.flatten(axis),
    "Gather": _gather,
    "Gemm": _gemm,
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "HardSigmoid": lambda x, alpha=0.2, beta=0.5: (alpha * x + beta).clamp(0, 1),
    "HardSwish": functional.hardswish,
    "Identity": lambda x: x,
    "MatMul": torch.matmul,
    "MaxPool": lambda x, **given: functional.max_pool2d(x, **_pooling(given)),
    "Mul": torch.mul,
    "ReduceMax": lambda x, axes, keepdims=1: x.amax(axes, bool(keepdims)),
    "ReduceMean": lambda x, axes, keepdims=1: x.mean(axes, bool(keepdims)),
    "Relu": torch.relu,
    "Reshape": _reshape,
    "Resize": _resize,
    "Sigmoid": torch.sigmoid,
    "Slice": _slice,
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x, axes: x.squeeze(axes.tolist()),
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": lambda x, axes: x.unsqueeze(int(axes)),
}
