"""Our networks, and their export to ONNX. Those that take pictures take BGR values from 0 to 255."""

import io
import warnings
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.hooks import RemovableHandle

from slamvision.training.onnx_network import OnnxNetwork
from slamvision.training.quantising import in_floats, quantised, with_matrices_in_bytes, with_plain_ends
from slamvision.vision.layouts import (
    FACE_NUMBERS,
    FACE_SIZE,
    FIELD_CELL,
    FIELD_SIZE,
    FINDER_CHANNELS,
    LOOK_SIZE,
    LOOKS,
    RELIEF_SIZE,
    SEGMENTER_CUES,
    SEGMENTS,
    SERIES_CELL,
    SERIES_SIGNS,
    SERIES_SIZE,
    SERIES_WAYS,
    SPOTTER_CUES,
    SPOTTER_STEPS,
)

RESNET = "timm/resnet18.a1_in1k"
MOBILENET = "timm/mobilenetv3_large_100.ra_in1k"
MOBILE_STAGES = (  # the arguments of each MobileBlock
    ((16, 64, 24, 3, 0, False), (24, 72, 24, 3, 0, False)),
    ((24, 72, 40, 5, 24, False), *[(40, 120, 40, 5, 32, False)] * 2),
    ((40, 240, 80, 3, 0, True), (80, 200, 80, 3, 0, True), *[(80, 184, 80, 3, 0, True)] * 2),
)
DINO = "facebook/dinov2-small"
WIDTH, HEADS, PATCH = 384, 6, 14
BLOCKS = 9  # of 12; the later ones know what a picture is of, and less of whether it is lettering
GRID = LOOK_SIZE // PATCH
NARROW = 128  # the look model's width
VOTERS = 4
SPOTTER_GAPS = (1, 2, 4, 8, 4)  # steps; with the first layer they span SPOTTER_STEPS
KEPT_TOKENS = 70  # the other patches are withheld in training, so that no single patch decides


class ResidualBlock(nn.Module):
    """A ResNet block, with the names that the pretrained weights use."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        shortcut = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)] if stride > 1 else []
        self.downsample = nn.Sequential(*shortcut)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return y.add_(self.downsample(x)).relu_()


class Trunk(nn.Module):
    """ResNet-18's features at strides 4, 8 and 16."""

    def __init__(self, depths: tuple[int, int, int]) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(*(ResidualBlock(64, 64) for _ in range(depths[0])))
        self.layer2 = nn.Sequential(ResidualBlock(64, 128), *(ResidualBlock(128, 128) for _ in range(depths[1] - 1)))
        self.layer3 = nn.Sequential(ResidualBlock(128, 256), *(ResidualBlock(256, 256) for _ in range(depths[2] - 1)))

    def load_pretrained(self) -> None:
        weights = load_file(hf_hub_download(RESNET, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].flip(1)  # it was trained on RGB
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        stem = self.bn1(self.conv1((pictures - 114) / 58))
        fine = self.layer1(functional.max_pool2d(stem.relu_(), 3, 2, 1))
        middle = self.layer2(fine)
        return fine, middle, self.layer3(middle)


def conv_unit(inputs: int, outputs: int, kernel: int, dilation: int = 1, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="bilinear")


class FinderNet(nn.Module):
    """Every cell of 4×4 pixels says whether it shows a round thing, and what that thing's whole outline is."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((1, 1, 1))
        self.narrow, self.near, self.far = conv_unit(256, 96, 1), conv_unit(96, 96, 3), conv_unit(96, 96, 3, 2)
        self.side8, self.mix8, self.narrow8 = conv_unit(128, 96, 1), conv_unit(96, 96, 3), nn.Conv2d(96, 40, 1)
        self.side4, self.mix4 = conv_unit(64, 40, 1), conv_unit(40, 40, 3)
        self.out = nn.Conv2d(40, FINDER_CHANNELS, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        fine, middle, coarse = self.trunk(pictures)
        x = self.narrow(coarse)
        x = x + self.far(self.near(x))
        x = self.narrow8(self.mix8(_doubled(x) + self.side8(middle)))
        x = _doubled(x)
        votes: Tensor = self.out(x + self.mix4(x + self.side4(fine)))
        return votes


class FaceNet(nn.Module):
    """From a rectified crop: what it is, a correction to its outline, and which part of it shows."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((2, 2, 1))
        self.narrow, self.context = conv_unit(256, 96, 1), conv_unit(96, 96, 3)
        self.pooled = nn.Sequential(nn.Linear(256 + 96, 192), nn.ReLU(), nn.Linear(192, FACE_NUMBERS - 5))
        self.side8, self.mix8 = conv_unit(128, 96, 1), conv_unit(96, 48, 3)
        self.mask = nn.Sequential(nn.Conv2d(48, 16, 1), nn.PixelShuffle(4))
        self.outline = nn.Sequential(conv_unit(48, 12, 1), nn.Flatten(), nn.Linear(1200, 5))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        _, middle, coarse = self.trunk(crops)
        context = self.context(self.narrow(coarse))
        summary = torch.cat([coarse.mean((2, 3)), context[:, :, 1:4, 1:4].mean((2, 3))], 1)
        detail = self.mix8(_doubled(context) + self.side8(middle))
        return torch.cat([self.pooled(summary), self.outline(detail) * 0.05], 1), self.mask(detail)[:, 0]


class ReliefNet(nn.Module):
    """A shadow is a pixel or two wide, which the face model's crop and strides lose. So this sees the rim alone."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(nn.AvgPool2d((1, 2)), conv_unit(3, 16, 3), conv_unit(16, 24, 3, stride=2))
        self.across = nn.Sequential(conv_unit(24 * RELIEF_SIZE[0] // 2, 48, 1), conv_unit(48, 48, 3, 2))
        self.out = nn.Sequential(nn.Linear(96, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, strips: Tensor) -> Tensor:
        levels = (strips + 10).log()
        x = self.near(levels - levels[:, :, -4:].mean(2, keepdim=True))  # against the floor just outside
        x = self.across(x.flatten(1, 2)[:, :, None])
        nats: Tensor = self.out(torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1))
        return nats


class SeriesNet(nn.Module):
    """On an unrolled face a turn is a shift, so two faces are seen once each and compared at every turn."""

    rings: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("rings", torch.linspace(-1, 1, SERIES_SIZE[0])[:, None])
        self.strokes = nn.Sequential(
            conv_unit(6, 24, 3, stride=2), conv_unit(24, 24, 3), conv_unit(24, 48, 3, stride=2)
        )
        self.blocks = nn.ModuleList(conv_unit(48, 48, 3, dilation) for dilation in (1, 2, 1))
        self.out = nn.Sequential(conv_unit(48, 96, 1), nn.Conv2d(96, SERIES_WAYS * len(SERIES_SIGNS), 1))

    def forward(self, faces: Tensor) -> Tensor:
        levels, shown = (faces[:, :3] + 12).log(), faces[:, 3:] / 255
        usual = (levels * shown).mean((1, 2, 3), keepdim=True) / (shown.mean((1, 2, 3), keepdim=True) + 1e-4)
        x = self.strokes(
            torch.cat([(2 * (levels - usual)) * shown, (usual - 4.5) * shown, self.rings * shown, shown], 1)
        )
        for block in self.blocks:
            x = x + block(x)
        maps: Tensor = 0.15 * self.out(x) * functional.avg_pool2d(shown, SERIES_CELL)
        return maps


class MobileBlock(nn.Module):
    """A MobileNetV3 block, with the names that the pretrained weights use."""

    def __init__(self, inputs: int, wide: int, outputs: int, kernel: int, squeezed: int, hard: bool) -> None:
        super().__init__()
        self.stride, self.act = 1 if inputs == outputs else 2, nn.Hardswish() if hard else nn.ReLU(inplace=True)
        self.conv_pw, self.bn1 = nn.Conv2d(inputs, wide, 1, bias=False), nn.BatchNorm2d(wide)
        self.conv_dw = nn.Conv2d(wide, wide, kernel, self.stride, kernel // 2, groups=wide, bias=False)
        self.bn2, self.se = nn.BatchNorm2d(wide), nn.ModuleDict()
        if squeezed:
            self.se.update({"conv_reduce": nn.Conv2d(wide, squeezed, 1), "conv_expand": nn.Conv2d(squeezed, wide, 1)})
        self.conv_pwl, self.bn3 = nn.Conv2d(wide, outputs, 1, bias=False), nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.act(self.bn2(self.conv_dw(self.act(self.bn1(self.conv_pw(x))))))
        if self.se:
            gates = self.se["conv_expand"](self.se["conv_reduce"](y.mean((2, 3), keepdim=True)).relu())
            y = y * functional.hardsigmoid(gates)
        narrow: Tensor = self.bn3(self.conv_pwl(y))
        return x + narrow if self.stride == 1 else narrow


class MobileTrunk(nn.Module):
    """MobileNetV3's features at strides 4, 8 and 16. It has seen the real world, and is left as it is."""

    def __init__(self) -> None:
        super().__init__()
        first = [nn.Conv2d(3, 16, 3, 2, 1, bias=False), nn.BatchNorm2d(16), nn.Hardswish()]
        second = [nn.Conv2d(16, 16, 3, 1, 1, groups=16, bias=False), nn.BatchNorm2d(16), nn.ReLU(inplace=True)]
        self.stem = nn.Sequential(*first)
        self.first = nn.Sequential(*second, nn.Conv2d(16, 16, 1, bias=False), nn.BatchNorm2d(16))
        self.blocks = nn.ModuleList(nn.Sequential(*(MobileBlock(*each) for each in stage)) for stage in MOBILE_STAGES)
        weights = load_file(hf_hub_download(MOBILENET, "model.safetensors"))
        weights["conv_stem.weight"] = weights["conv_stem.weight"].flip(1)  # it was trained on RGB
        parts: dict[str, nn.Module] = {"conv_stem": self.stem[0], "bn1": self.stem[1]}
        parts |= {
            f"blocks.0.0.{name}": self.first[at]
            for name, at in {"conv_dw": 0, "bn1": 1, "conv_pw": 3, "bn2": 4}.items()
        }
        parts |= {f"blocks.{number}": stage for number, stage in enumerate(self.blocks, 1)}
        for prefix, part in parts.items():
            part.load_state_dict({name: weights[f"{prefix}.{name}"] for name in part.state_dict()})
        self.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "MobileTrunk":
        """Its batch norms keep their statistics."""
        return super().train(False)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        stem = self.stem((pictures - 114) / 58)
        fine = self.blocks[0](stem + self.first(stem))
        middle = self.blocks[1](fine)
        return fine, middle, self.blocks[2](middle)


class FieldNet(nn.Module):
    """Within a tape the floor looks as it does outside, so every cell has to hear of the whole picture."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = MobileTrunk()
        self.own4 = nn.Sequential(nn.PixelUnshuffle(4), nn.BatchNorm2d(48))
        self.side4 = conv_unit(48 + 24, 24, 1)
        self.down8, self.side8 = conv_unit(24, 40, 3, stride=2), conv_unit(80, 40, 1)
        self.down16, self.side16 = conv_unit(40, 48, 3, stride=2), conv_unit(128, 64, 3)
        self.down32 = conv_unit(64, 96, 3, stride=2)
        self.wide = nn.ModuleList(nn.Sequential(conv_unit(96, 96, 3), conv_unit(96, 96, 3, gap)) for gap in (2, 1))
        self.narrow32, self.mix16 = nn.Conv2d(96, 64, 1), nn.Sequential(conv_unit(64, 64, 3), conv_unit(64, 64, 3))
        self.narrow16, self.mix8 = nn.Conv2d(64, 40, 1), conv_unit(40, 40, 3)
        self.narrow8, self.mix4 = nn.Conv2d(40, 24, 1), conv_unit(24, 24, 3)
        self.out = nn.Sequential(nn.Conv2d(24, (4 // FIELD_CELL) ** 2, 1), nn.PixelShuffle(4 // FIELD_CELL))

    def forward(self, pictures: Tensor) -> Tensor:
        fine, middle, coarse = self.trunk(pictures)
        fine = self.side4(torch.cat([self.own4(pictures), fine / 4], 1))
        middle = self.side8(torch.cat([self.down8(fine), middle / 4], 1))
        coarse = self.side16(torch.cat([self.down16(middle), coarse / 4], 1))
        x = self.down32(coarse)
        for block in self.wide:
            x = x + block(x)
        x = _doubled(self.narrow32(x)) + coarse
        x = self.mix8(_doubled(self.narrow16(x + self.mix16(x))) + middle)
        x = _doubled(self.narrow8(x))
        logits: Tensor = self.out(x + self.mix4(x + fine))
        return logits


class AttentionBlock(nn.Module):
    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width, 1e-6), nn.LayerNorm(width, 1e-6)
        self.asking, self.answering = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:
        tokens, width = int(x.shape[1]), int(x.shape[2])
        asked = self.asking(self.norm1(x)).reshape(-1, tokens, 3, self.heads, width // self.heads)
        answers = functional.scaled_dot_product_attention(*asked.permute(2, 0, 3, 1, 4))
        x = x + self.answering(answers.transpose(1, 2).reshape(-1, tokens, width))
        y: Tensor = x + self.fc2(functional.gelu(self.fc1(self.norm2(x))))
        return y


def _block_weights(weights: dict[str, Tensor], number: int) -> dict[str, Tensor]:
    """Under our names, with each layer's scale multiplied in."""
    prefix, ours = f"encoder.layer.{number}.", dict[str, Tensor]()
    theirs = {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}
    for part in ("weight", "bias"):
        first, second = (theirs[f"layer_scale{n}.lambda1"] for n in (1, 2))
        if part == "weight":
            first, second = first[:, None], second[:, None]
        asking = [theirs[f"attention.attention.{role}.{part}"] for role in ("query", "key", "value")]
        ours |= {
            f"norm1.{part}": theirs[f"norm1.{part}"],
            f"norm2.{part}": theirs[f"norm2.{part}"],
            f"asking.{part}": torch.cat(asking),
            f"answering.{part}": theirs[f"attention.output.dense.{part}"] * first,
            f"fc1.{part}": theirs[f"mlp.fc1.{part}"],
            f"fc2.{part}": theirs[f"mlp.fc2.{part}"] * second,
        }
    return ours


class Encoder(nn.Module):
    """The first blocks of DINOv2, unchanged, as it has seen the real world. It gives features for each patch."""

    places: Tensor
    summary: Tensor

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(DINO, "model.safetensors"))
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        projection = "embeddings.patch_embeddings.projection"
        self.patches.load_state_dict(  # it was trained on RGB
            {"weight": weights[f"{projection}.weight"].flip(1), "bias": weights[f"{projection}.bias"]}
        )
        places = weights["embeddings.position_embeddings"]
        side = round((places.shape[1] - 1) ** 0.5)
        grid = functional.interpolate(places[:, 1:].mT.reshape(1, WIDTH, side, side), (GRID, GRID), mode="bicubic")
        self.register_buffer("places", grid.flatten(2).mT.contiguous())
        self.register_buffer("summary", weights["embeddings.cls_token"] + places[:, :1])
        self.blocks = nn.Sequential(*(AttentionBlock(WIDTH, HEADS, 4 * WIDTH) for _ in range(BLOCKS)))
        for number, block in enumerate(self.blocks):
            block.load_state_dict(_block_weights(weights, number))

    def forward(self, crops: Tensor) -> Tensor:
        x = self.patches((crops - 114) / 58).flatten(2).transpose(1, 2) + self.places
        x = self.blocks(torch.cat([self.summary.expand(x.shape[0], -1, -1), x], 1))
        return functional.layer_norm(x, (WIDTH,))


class LookNet(nn.Module):
    """From the encoder's features: which side of a disc it is, or what else."""

    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(WIDTH))
        self.register_buffer("spread", torch.ones(WIDTH))
        self.narrow = nn.Linear(WIDTH, NARROW)
        self.places = nn.Parameter(torch.zeros(1 + GRID**2, NARROW))
        self.blocks = nn.Sequential(*(AttentionBlock(NARROW, 4, 2 * NARROW) for _ in range(2)))
        self.out = nn.Sequential(
            nn.LayerNorm(3 * NARROW),
            nn.Dropout(0.15),
            nn.Linear(3 * NARROW, 128),
            nn.GELU(),
            nn.Linear(128, len(LOOKS) + 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        x = functional.gelu(self.narrow((features - self.centre) / self.spread) + self.places)
        if self.training:
            patches = 1 + torch.rand(GRID**2, device=x.device).argsort()
            x = x.index_select(1, functional.pad(patches, (1, 0))[:KEPT_TOKENS])
        x = self.blocks(x)
        logits: Tensor = self.out(torch.cat([x[:, 0], 2 * x.mean(1), x.amax(1)], 1))
        return logits


class SegmenterNet(nn.Module):
    """It runs on most frames, so it is tiny and starts from nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv_unit(SEGMENTER_CUES, 24, 3, stride=2), conv_unit(24, 24, 1))
        self.middle = nn.Sequential(conv_unit(24, 40, 3, stride=2), conv_unit(40, 40, 3))
        self.coarse = conv_unit(40, 56, 3, stride=2)
        self.near = conv_unit(56, 56, 3)
        self.far = nn.Sequential(conv_unit(56, 56, 3, 2), conv_unit(56, 56, 3, 3))
        self.narrow16, self.mix8, self.narrow8 = nn.Conv2d(56, 40, 1), conv_unit(40, 40, 3), nn.Conv2d(40, 24, 1)
        self.mix4 = conv_unit(24, 24, 3)
        self.out = nn.Sequential(nn.Conv2d(24, 4 * len(SEGMENTS), 1), nn.PixelShuffle(2))

    def forward(self, given: Tensor) -> Tensor:
        fine = self.fine(given)
        middle = self.middle(fine)
        x = self.coarse(middle)
        x = x + self.near(x)
        x = functional.interpolate(self.narrow16(x + self.far(x)), scale_factor=2.0)
        x = functional.interpolate(self.narrow8(self.mix8(x + middle)), scale_factor=2.0)
        logits: Tensor = self.out(self.mix4(x + fine))
        return logits


class SpotterNet(nn.Module):
    """Convolutions over time. Several learn side by side and vote, as each has its whims on unfamiliar arms."""

    def __init__(self) -> None:
        super().__init__()
        width = 36 * VOTERS
        self.first = nn.Sequential(nn.Conv1d(SPOTTER_CUES, width, 3), nn.BatchNorm1d(width), nn.ReLU())
        layers = (nn.Conv1d(width, width, 3, dilation=gap, groups=VOTERS) for gap in SPOTTER_GAPS)
        self.blocks = nn.ModuleList(nn.Sequential(nn.Dropout(0.2), x, nn.BatchNorm1d(width), nn.ReLU()) for x in layers)
        self.out = nn.Conv1d(width, VOTERS, 1, groups=VOTERS)

    def forward(self, cues: Tensor) -> Tensor:
        x = self.first((1 + 3 * cues).log())
        for gap, block in zip(SPOTTER_GAPS, self.blocks, strict=True):
            x = (x[..., gap:-gap] if gap < 4 else x[..., 2 * gap :]) + block(x)
        logits: Tensor = self.out(x) - 4  # most steps have no throw
        return logits if self.training else logits.mean(1)


_PORTS: dict[type[nn.Module], tuple[str, tuple[int, ...], list[str]]] = {  # the input, its shape, and the outputs
    FinderNet: ("pictures", (3, FACE_SIZE, FACE_SIZE), ["votes"]),
    FaceNet: ("pictures", (3, FACE_SIZE, FACE_SIZE), ["numbers", "mask"]),
    ReliefNet: ("pictures", (3, *RELIEF_SIZE), ["flat"]),
    SeriesNet: ("pictures", (4, *SERIES_SIZE), ["maps"]),
    FieldNet: ("pictures", (3, *FIELD_SIZE[::-1]), ["field"]),
    Encoder: ("pictures", (3, LOOK_SIZE, LOOK_SIZE), ["features"]),
    SegmenterNet: ("cues", (SEGMENTER_CUES, 72, 128), ["segments"]),
    SpotterNet: ("cues", (SPOTTER_CUES, SPOTTER_STEPS), ["throw"]),
    LookNet: ("features", (1 + GRID**2, WIDTH), ["classes"]),
}


def _store_weights_as_halves(model: onnx.ModelProto) -> None:
    """Halves the file. ONNX Runtime widens them again when it loads."""
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size > 1000:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))


def _traced(network: nn.Module) -> onnx.ModelProto:
    name, shape, outputs = _PORTS[type(network)]
    any_size = isinstance(network, FinderNet | SegmenterNet)
    free = {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but writes no local paths
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, *shape),),
            buffer,  # type: ignore[arg-type]
            input_names=[name],
            output_names=outputs,
            dynamic_axes={name: free},
            opset_version=17,
            do_constant_folding=not isinstance(network, LookNet),  # tuning finds its weights by their names
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def _unfold(scale: Tensor, bias: Tensor, norm: nn.BatchNorm2d, given: tuple[Tensor]) -> None:
    variance, mean = torch.var_mean(given[0], (0, 2, 3))
    spread = scale * (variance + norm.eps).sqrt()
    state = {"running_mean": mean, "running_var": variance, "weight": spread, "bias": scale * mean + bias}
    norm.load_state_dict(state, strict=False)


@torch.no_grad()
def load_exported(network: nn.Module, model: Path, pictures: Tensor) -> None:
    """Undoes `exported`. The batch norms that were folded into the filters get their statistics from `pictures`."""
    graph, hooks = in_floats(onnx.load(model)).graph, list[RemovableHandle]()
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    following = dict(pairwise(network.modules()))
    for node in (node for node in graph.node if node.op_type in ("Conv", "Gemm")):
        path = ""
        for part in node.name.split("/")[1:-1]:  # as in /trunk/layer1/layer1.0/conv1/Conv
            path += "." + part.rpartition(".")[2]
        layer, (weight, bias) = network.get_submodule(path[1:]), (stored[name] for name in node.input[1:])
        if layer.bias is None:
            scale = weight.flatten(1).norm(dim=1) + 1e-9
            layer.load_state_dict({"weight": weight / scale[:, None, None, None]})
            hooks.append(following[layer].register_forward_pre_hook(partial(_unfold, scale, bias)))
        else:
            layer.load_state_dict({"weight": weight, "bias": bias})
    network.eval()(pictures)
    network.train()
    for hook in hooks:
        hook.remove()


def exported(network: nn.Module, typical: Tensor | None = None) -> bytes:
    """Given `typical` inputs, the network is made to count in bytes."""
    model = network.to_onnx() if isinstance(network, OnnxNetwork) else _traced(network)
    if typical is not None:
        model = (with_matrices_in_bytes if isinstance(network, Encoder) else quantised)(model, typical)
        model = with_plain_ends(model) if isinstance(network, SegmenterNet) else model
    else:
        _store_weights_as_halves(model)
    data: bytes = model.SerializeToString()
    return data
