"""PP-OCRv6's small text detector and recogniser, built from their ONNX weights so that they can be tuned.

Both take BGR values from 0 to 255.
"""

from collections import deque
from importlib.resources import files

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from slamvision.vision.reading.alphabet import CHARACTERS

WIDTH, HEADS = 120, 8  # of the recogniser's attention


class _Weights:
    """Hands out a model's layers in the order in which its graph uses them."""

    def __init__(self, name: str) -> None:
        model = onnx.load_from_string((files("rapidocr") / "models" / name).read_bytes())
        self.notes = {note.key: note.value for note in model.metadata_props}
        stored = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
        self.queue = deque(
            (node, torch.from_numpy(stored[name].copy()))
            for node in model.graph.node
            for name in node.input
            if name in stored and stored[name].dtype.kind == "f" and node.op_type != "Resize"
            if stored[name].size > 1 or stored[name].ndim == 4
        )

    def tensor(self) -> Tensor:
        return self.queue.popleft()[1]

    def next_shape(self) -> tuple[int, ...]:
        return tuple(self.queue[0][1].shape)

    def conv(self) -> nn.Conv2d:
        node, weight = self.queue.popleft()
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        (outputs, inputs, *kernel), groups = weight.shape, given["group"]
        padding = given.get("pads", [0, 0])[:2]
        conv = nn.Conv2d(inputs * groups, outputs, (kernel[0], kernel[1]), given["strides"], padding, groups=groups)
        bias = torch.zeros(outputs)
        if self.queue[0][0].op_type == "BatchNormalization":
            scale, bias, mean, variance = (self.tensor() for _ in range(4))
            scale = scale / (variance + 1e-5).sqrt()
            weight, bias = weight * scale[:, None, None, None], bias - mean * scale
        elif self.queue[0][0].op_type == "Add":
            bias = self.tensor().flatten()
        conv.load_state_dict({"weight": weight, "bias": bias})
        return conv

    def doubling(self) -> nn.ConvTranspose2d:
        weight = self.tensor()
        conv = nn.ConvTranspose2d(len(weight), weight.shape[1], 2, 2)
        conv.load_state_dict({"weight": weight, "bias": self.tensor().flatten()})
        return conv

    def linear(self, columns: list[int] | None = None) -> nn.Linear:
        weight, bias = self.tensor().T[columns or slice(None)], self.tensor()[columns or slice(None)]
        linear = nn.Linear(weight.shape[1], len(weight))
        linear.load_state_dict({"weight": weight, "bias": bias})
        return linear

    def norm(self) -> nn.LayerNorm:
        norm = nn.LayerNorm(WIDTH)
        norm.load_state_dict({"weight": self.tensor(), "bias": self.tensor()})
        return norm


class _Stem(nn.Module):
    def __init__(self, weights: _Weights) -> None:
        super().__init__()
        self.convs = nn.ModuleList(weights.conv() for _ in range(5))

    def forward(self, pictures: Tensor) -> Tensor:
        first, narrow, widen, halve, last = self.convs
        x = functional.pad(first(pictures / 127.5 - 1).relu_(), (0, 1, 0, 1))
        fine = widen(functional.pad(narrow(x).relu_(), (0, 1, 0, 1))).relu_()
        features: Tensor = last(halve(torch.cat([functional.max_pool2d(x, 2, 1), fine], 1)).relu_()).relu_()
        return features


class _Gate(nn.Module):
    def __init__(self, weights: _Weights, slope: float = 1 / 6, least: float = 0.0) -> None:
        super().__init__()
        self.narrow, self.widen, self.slope, self.least = weights.conv(), weights.conv(), slope, least

    def forward(self, x: Tensor) -> Tensor:
        opening: Tensor = self.widen(self.narrow(x.mean((2, 3), keepdim=True)).relu())
        return x * ((opening * self.slope + 0.5).clamp(0, 1) + self.least)


class _Block(nn.Module):
    def __init__(self, weights: _Weights) -> None:
        super().__init__()
        self.spatial = weights.conv()
        self.gate = _Gate(weights) if weights.next_shape()[0] < self.spatial.out_channels else nn.Identity()
        self.mix = nn.Sequential(weights.conv(), nn.GELU(), weights.conv())

    def forward(self, x: Tensor) -> Tensor:
        x = self.gate(self.spatial(x))
        mixed: Tensor = self.mix(x)
        return x + mixed if self.spatial.stride == (1, 1) else mixed


def _stages(weights: _Weights, depths: tuple[int, ...]) -> nn.Sequential:
    return nn.Sequential(*(nn.Sequential(*(_Block(weights) for _ in range(depth))) for depth in depths))


class _Attention(nn.Module):
    def __init__(self, weights: _Weights) -> None:
        super().__init__()
        self.ask = nn.Sequential(weights.norm(), weights.linear())
        self.answer = weights.linear()
        self.think = nn.Sequential(weights.norm(), weights.linear(), nn.SiLU(), weights.linear())

    def forward(self, x: Tensor) -> Tensor:
        parts = self.ask(x).reshape(x.shape[0], -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        heard = (parts[0] @ parts[1].transpose(2, 3) * (WIDTH // HEADS) ** -0.5).softmax(-1) @ parts[2]
        x = x + self.answer(heard.transpose(1, 2).flatten(2))
        thought: Tensor = x + self.think(x)
        return thought


class Recogniser(nn.Module):
    """The logit of each of CHARACTERS, for every eighth column of a strip."""

    def __init__(self) -> None:
        super().__init__()
        weights = _Weights("PP-OCRv6_rec_small.onnx")
        self.frozen = nn.Sequential(_Stem(weights), _stages(weights, (3,))).requires_grad_(False)
        self.stages = _stages(weights, (7, 3))
        self.bypass, self.narrow, self.context = (nn.Sequential(weights.conv(), nn.SiLU()) for _ in range(3))
        self.attention = nn.Sequential(_Attention(weights), _Attention(weights), weights.norm())
        known = ["\0", *weights.notes["character"].rstrip("\n").split("\n"), " "]
        self.out = weights.linear([known.index(each) for each in CHARACTERS])

    def forward(self, strips: Tensor) -> Tensor:
        columns = functional.avg_pool2d(self.stages(self.frozen(strips)), (3, 2))
        x = self.narrow(columns)
        x = self.attention((x + self.context(x))[:, :, 0].transpose(1, 2))
        logits: Tensor = self.out(x + self.bypass(columns)[:, :, 0].transpose(1, 2))
        return logits


class Detector(nn.Module):
    """For each pixel, the logit of lying in the core of a line."""

    def __init__(self) -> None:
        super().__init__()
        weights = _Weights("PP-OCRv6_det_small.onnx")
        self.frozen = _Stem(weights).requires_grad_(False)
        self.stages = _stages(weights, (2, 3, 5, 3))
        self.sides = nn.ModuleList(nn.Sequential(weights.conv(), _Gate(weights, 0.2, 1)) for _ in range(4))
        self.mixes = nn.ModuleList(
            nn.Sequential(weights.conv(), weights.conv(), _Gate(weights, 0.2, 1)) for _ in range(4)
        )
        self.core = nn.Sequential(weights.conv(), nn.ReLU(), weights.doubling(), nn.ReLU(), weights.doubling())

    def forward(self, views: Tensor) -> Tensor:
        x, levels = self.frozen(views), list[Tensor]()
        for stage in self.stages:
            levels.insert(0, x := stage(x))
        merged: list[Tensor] = []
        for side, level in zip(self.sides, levels, strict=True):
            merged.append(side(level) + _enlarged(merged[-1], 2) if merged else side(level))
        mixed = [_enlarged(mix(each), zoom) for mix, each, zoom in zip(self.mixes, merged, (8, 4, 2, 1), strict=True)]
        logits: Tensor = self.core(torch.cat(mixed, 1))[:, 0]
        return logits


def _enlarged(x: Tensor, zoom: int) -> Tensor:
    return functional.interpolate(x, scale_factor=float(zoom)) if zoom > 1 else x
