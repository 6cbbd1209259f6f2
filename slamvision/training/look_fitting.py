"""Fits the look model to the encoder's features. Those are worked out once and kept, as they are the slow part."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from slamvision.synth.dice import Dice
from slamvision.training.encoder import GRID, WIDTH, Block, Encoder
from slamvision.training.look_samples import NOTHING, look_samples

NARROW = 96
BATCH, STEPS, RATE = 48, 7000, 1.5e-3
KEPT_PATCHES = 0.85  # share; the others are withheld in training, so that no single patch decides


class LookNet(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(WIDTH))
        self.register_buffer("spread", torch.ones(WIDTH))
        self.narrow = nn.Linear(WIDTH, NARROW)
        self.places = nn.Parameter(torch.zeros(1 + GRID**2, NARROW))
        self.block = Block(NARROW, 3, 2 * NARROW)
        self.out = nn.Sequential(
            nn.LayerNorm(3 * NARROW),
            nn.Dropout(0.15),
            nn.Linear(3 * NARROW, 128),
            nn.GELU(),
            nn.Linear(128, NOTHING + 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        x = functional.gelu(self.narrow((features - self.centre) / self.spread) + self.places)
        if self.training:
            x = x[:, [0, *(1 + torch.randperm(GRID**2)[: round(KEPT_PATCHES * GRID**2)]).tolist()]]
        x = self.block(x)
        logits: Tensor = self.out(torch.cat([x[:, 0], 2 * x.mean(1), x.amax(1)], 1))
        return logits


def encoded(scenes: Path) -> tuple[Tensor, Tensor]:
    """The features and the class of each sample of a shard of scenes."""
    path = scenes.with_suffix(".features")
    if not path.exists():
        encoder, dice = Encoder(), Dice(scenes.stem)
        crops, looks = zip(*(s for c in pickle.loads(scenes.read_bytes()) for s in look_samples(c, dice)), strict=True)
        with torch.no_grad():
            batches = torch.split(torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2), 16)
            features = torch.cat([encoder(batch.float()).half() for batch in batches])
        torch.save((features, torch.tensor(looks)), path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    features, classes = torch.load(path, mmap=True)
    return features, classes


def fit_look(shards: Sequence[Path], seed: int, steps: int = STEPS) -> LookNet:
    features, classes = (torch.cat(column) for column in zip(*map(encoded, shards), strict=True))
    torch.manual_seed(seed)
    network = LookNet()
    network.spread, network.centre = torch.std_mean(features[:2000].float(), (0, 1))
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.15, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    mean_loss = 0.0
    for step in range(1, steps + 1):
        chosen = torch.randint(len(classes), (BATCH,))
        loss = functional.cross_entropy(network(features[chosen].float()), classes[chosen], label_smoothing=0.01)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        mean_loss += loss.item() / 500
        if step % 500 == 0:
            print(f"{step}/{steps}  {mean_loss:.3f}", flush=True)
            mean_loss = 0.0
    return network.eval()
