"""Turns an ONNX model into one that counts in bytes, which is smaller and up to three times as fast; and back."""

from copy import deepcopy

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from slamvision.arrays import Array
from slamvision.vision.runtime import load_runtime

LARGEST_WEIGHT = 63  # with more, processors that lack VNNI overflow, and would give other calls
LARGEST_BIAS = 2**24
DAMPING = 0.01  # share of the inputs' mean energy
CLIPPED = 1e-5  # share of a layer's values, at each end
BATCH = 8
HEADS = ("/out/Conv", "/pooled/", "/mask/", "/outline/")  # they mix logits with fractions of a pixel, so keep floats
RUNTIME_OPERATORS = "com.microsoft"
IN_BYTES = ("Conv", "Add", "Relu", "MaxPool", "Resize")
SAME_SCALE = ("MaxPool", "Resize")
RESNET_STEM = {"kernel_shape": [7, 7], "strides": [2, 2], "pads": [3, 3, 3, 3]}
FOLDED_STEM = {"kernel_shape": [4, 4], "strides": [1, 1], "pads": [2, 2, 1, 1]}


def in_floats(model: onnx.ModelProto) -> onnx.ModelProto:
    """With plain weights, however they were stored, and nothing rounded between the layers."""
    model = deepcopy(model)
    graph, sources, nodes = model.graph, dict[str, str](), []
    stored = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    for node in graph.node:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Cast" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]].astype(np.float32)
        elif node.op_type == "DequantizeLinear" and node.input[0] in stored:
            stored[node.output[0]] = (stored[node.input[0]].T * stored[node.input[1]]).T.astype(np.float32)
        elif node.op_type in ("QuantizeLinear", "DequantizeLinear", "SpaceToDepth"):
            sources[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    for stem in (node for node in nodes if _has_window(node, FOLDED_STEM)):
        filters = stored[stem.input[1]].reshape(-1, 2, 2, 3, 4, 4).transpose(0, 3, 4, 1, 5, 2)
        stored[stem.input[1]] = filters.reshape(-1, 3, 8, 8)[..., 1:, 1:]
        _set_window(stem, RESNET_STEM)
    return _rebuilt(model, nodes, stored)


def quantised(model: onnx.ModelProto, inputs: Tensor) -> onnx.ModelProto:
    """Of a convolutional model. `inputs` are typical ones, a hundred or so."""
    model = in_floats(model)
    stored = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    body = [node for node in model.graph.node if node.op_type in IN_BYTES and not node.name.startswith(HEADS)]
    fused = {node.input[0] for node in body if node.op_type == "Relu"}
    rounded = [body[0].input[0], *(node.output[0] for node in body if node.output[0] not in fused)]
    values, nodes = _values(model, rounded, inputs), list[onnx.NodeProto]()
    ranges = values | {model.graph.input[0].name: torch.arange(256.0).repeat(7)}  # it is bytes, and must stay whole

    def round_off(name: str, like: str | None = None) -> None:
        stored[f"{name}.step"], stored[f"{name}.zero"] = (
            (stored[f"{like}.step"], stored[f"{like}.zero"])
            if like
            else _scale(ranges[name], CLIPPED * (name != rounded[0]))
        )
        scale = [f"{name}.step", f"{name}.zero"]
        nodes.append(helper.make_node("QuantizeLinear", [name, *scale], [f"{name}.bytes"]))
        nodes.append(helper.make_node("DequantizeLinear", [f"{name}.bytes", *scale], [f"{name}.rounded"]))

    def store(name: str, integers: Array, steps: Array) -> None:
        stored.update(
            {f"{name}.bytes": integers, f"{name}.step": steps, f"{name}.zero": np.zeros_like(steps, integers.dtype)}
        )
        nodes.append(
            helper.make_node(
                "DequantizeLinear", [f"{name}.{part}" for part in ("bytes", "step", "zero")], [name], axis=0
            )
        )
        del stored[name]

    for node in model.graph.node:
        given, is_body = [*node.input, ""][0], any(node is each for each in body)
        if node is body[0]:
            round_off(given)
        if is_body and node.op_type == "Conv":
            _, weights, bias = node.input
            least_steps = np.abs(stored[bias]) / stored[f"{given}.step"] / LARGEST_BIAS
            integers, steps = _rounded_filters(stored[weights], _energy(node, values[given]), least_steps)
            store(weights, integers, steps)
            steps = steps * stored[f"{given}.step"]
            store(bias, np.round(stored[bias] / steps).astype(np.int32), steps)
        node.input[:] = [f"{name}.rounded" if name in rounded else name for name in node.input]
        nodes.append(node)
        if is_body and node.output[0] in rounded:
            round_off(node.output[0], given if node.op_type in SAME_SCALE else None)
    return with_folded_stem(_rebuilt(model, nodes, stored))


def with_folded_stem(model: onnx.ModelProto) -> onnx.ModelProto:
    """Of a ResNet in bytes: the same sums, over blocks of 2×2 pixels.

    The runtime keeps an address for each tap of each output pixel, which for 49 taps is most of a picture's memory.
    """
    stored, nodes = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}, list(model.graph.node)
    for stem in [node for node in nodes if _has_window(node, RESNET_STEM)]:
        filters = np.pad(stored[name := f"{stem.input[1]}.bytes"], ((0, 0), (0, 0), (1, 0), (1, 0)))
        stored[name] = filters.reshape(-1, 3, 4, 2, 4, 2).transpose(0, 3, 5, 1, 2, 4).reshape(-1, 12, 4, 4)
        _set_window(stem, FOLDED_STEM)
        at = next(at for at, node in enumerate(nodes) if node.op_type == "QuantizeLinear")
        nodes.insert(at, helper.make_node("SpaceToDepth", nodes[at].input[:1], ["blocks"], blocksize=2))
        nodes[at + 1].input[0] = "blocks"
    return _rebuilt(model, nodes, stored)


def with_plain_ends(model: onnx.ModelProto) -> onnx.ModelProto:
    """Of the segmenter in bytes: it takes bytes, and leaves its chances in blocks, which NumPy lays out faster."""
    stored = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    rounding, first, *nodes, shuffle = deepcopy(model.graph.node)
    first.input[0] = rounding.input[0]
    model = _rebuilt(model, [first, *nodes, helper.make_node("Sigmoid", shuffle.input, shuffle.output)], stored)
    model.graph.input[0].type.tensor_type.elem_type = onnx.TensorProto.UINT8
    model.graph.output[0].type.tensor_type.ClearField("shape")
    return model


def _has_window(node: onnx.NodeProto, window: dict[str, list[int]]) -> bool:
    return {each.name: list(each.ints) for each in node.attribute if each.name in window} == window


def _set_window(node: onnx.NodeProto, window: dict[str, list[int]]) -> None:
    for each in (each for each in node.attribute if each.name in window):
        each.ints[:] = window[each.name]


def with_matrices_in_bytes(model: onnx.ModelProto, inputs: Tensor) -> onnx.ModelProto:
    """Of a transformer, whose tokens vary too widely for a fixed scale. Each is scaled by its own largest value.

    As in SmoothQuant, a channel that is large on the typical `inputs` hands a part of its size to the weights.
    """
    stored = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    nodes, stored["middle"] = list[onnx.NodeProto](), np.array(128, np.uint8)  # unsigned weights overflow nowhere
    layers = [node.input[0] for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in stored]
    values = _values(model, layers, inputs)
    for node in model.graph.node:
        if node.op_type != "MatMul" or (name := node.input[1]) not in stored:
            nodes.append(node)
            continue
        tokens, sizes, largest, evened, product = (f"{name}.{number}" for number in range(5))
        energies = values[node.input[0]].square().mean((0, 1)).numpy(), np.square(stored[name]).mean(axis=1)
        stored[f"{name}.shares"] = shares = ((energies[1] + 1e-16) / (energies[0] + 1e-10)) ** 0.25
        weights = stored[name] / shares[:, None]
        stored[f"{name}.steps"] = steps = np.abs(weights).max(axis=0) / 127 + np.float32(1e-12)
        stored[f"{name}.bytes"] = (np.round(weights / steps) + 128).astype(np.uint8)
        factors = [evened, f"{name}.bytes", f"{name}.steps", "middle"]
        nodes += [
            helper.make_node("Mul", [node.input[0], f"{name}.shares"], [tokens]),
            helper.make_node("Abs", [tokens], [sizes]),
            helper.make_node("ReduceMax", [sizes], [largest], axes=[-1]),
            helper.make_node("Div", [tokens, largest], [evened]),
            helper.make_node("DynamicQuantizeMatMul", factors, [product], domain=RUNTIME_OPERATORS),
            helper.make_node("Mul", [product, largest], node.output),
        ]
    model = _rebuilt(model, nodes, stored)
    model.opset_import.append(helper.make_opsetid(RUNTIME_OPERATORS, 1))
    return model


def _rebuilt(model: onnx.ModelProto, nodes: list[onnx.NodeProto], stored: dict[str, Array]) -> onnx.ModelProto:
    used, graph = {name for node in nodes for name in node.input}, model.graph
    weights = [numpy_helper.from_array(values, name) for name, values in stored.items() if name in used]
    graph = helper.make_graph(nodes, graph.name, graph.input, graph.output, weights)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def _values(model: onnx.ModelProto, names: list[str], inputs: Tensor) -> dict[str, Tensor]:
    model = deepcopy(model)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = load_runtime().InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    runs = [session.run(names, {model.graph.input[0].name: batch.numpy()}) for batch in torch.split(inputs, BATCH)]
    return {name: torch.from_numpy(np.concatenate(parts)) for name, *parts in zip(names, *runs, strict=True)}


def _scale(values: Tensor, clipped: float) -> tuple[Array, Array]:
    low, high = np.quantile(values.flatten()[::7].numpy(), (clipped, 1 - clipped))
    low, step = min(low, 0), max(max(high, 0) - min(low, 0), 1e-6) / 255
    return np.array(step, np.float32), np.array(round(-low / step), np.uint8)


def _energy(conv: onnx.NodeProto, given: Tensor) -> Tensor:
    """The mean products of all that one filter sees."""
    told = {each.name: tuple(each.ints) for each in conv.attribute}
    window = told["kernel_shape"], told["dilations"], told["pads"][:2], told["strides"]
    patches = (functional.unfold(batch, *window).transpose(0, 1).flatten(1) for batch in torch.split(given, BATCH))
    return torch.stack([each @ each.T / each.shape[1] for each in patches]).mean(0).double()


def _rounded_filters(filters: Array, energy: Tensor, least_steps: Array) -> tuple[Array, Array]:
    """By GPTQ: the weights that are still to be rounded make up for the error of those before them."""
    weights = filters.reshape(len(filters), -1).T.astype(np.float64)
    steps = np.maximum(np.abs(weights).max(axis=0) / LARGEST_WEIGHT, least_steps + 1e-9)
    damped = energy + (DAMPING * energy.diagonal().mean() + 1e-9) * torch.eye(len(energy))
    shares = torch.linalg.cholesky(torch.linalg.inv(damped), upper=True).numpy()
    integers, errors = np.zeros_like(weights), np.zeros_like(weights)
    for at, column in enumerate(shares.T.copy()):
        wanted = weights[at] - column[:at] @ errors[:at]
        integers[at] = np.clip(np.round(wanted / steps), -LARGEST_WEIGHT, LARGEST_WEIGHT)
        errors[at] = (wanted - integers[at] * steps) / column[at]
    return integers.T.reshape(filters.shape).astype(np.int8), steps.astype(np.float32)
