"""The first blocks of DINOv2, unchanged. It has seen the real world, which our own networks have not."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from slamvision.vision.layouts import LOOK_SIZE

PRETRAINED = "facebook/dinov2-small"
WIDTH, HEADS, PATCH = 384, 6, 14
BLOCKS = 9  # of 12; the later ones know what a picture is of, and less of whether it is lettering
GRID = LOOK_SIZE // PATCH


class Block(nn.Module):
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
    """From BGR crops to one row of features for each patch."""

    places: Tensor
    summary: Tensor

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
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
        self.blocks = nn.Sequential(*(Block(WIDTH, HEADS, 4 * WIDTH) for _ in range(BLOCKS)))
        for number, block in enumerate(self.blocks):
            block.load_state_dict(_block_weights(weights, number))

    def forward(self, crops: Tensor) -> Tensor:
        x = self.patches((crops - 114) / 58).flatten(2).transpose(1, 2) + self.places
        x = self.blocks(torch.cat([self.summary.expand(x.shape[0], -1, -1), x], 1))
        return functional.layer_norm(x, (WIDTH,))
