"""The training loop, with checkpoints."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from slamvision.synth.crowds import Crowd
from slamvision.synth.dice import Dice
from slamvision.training import losses, samples
from slamvision.training.networks import FaceNet, Finder

CHECKPOINT_STEPS = 100
WARM_UP_STEPS = 60


@dataclass(frozen=True)
class Recipe:
    network: type[Finder] | type[FaceNet]
    samples: Callable[[Sequence[Crowd], Dice], Iterator[samples.Sample]]
    loss: Callable[[Any, Sequence[Tensor]], dict[str, Tensor]]
    batch: int
    steps: int
    rate: float


RECIPES = {
    "finder": Recipe(Finder, samples.finder_samples, losses.finder_loss, batch=8, steps=10500, rate=2.5e-3),
    "face": Recipe(FaceNet, samples.face_samples, losses.face_loss, batch=32, steps=9000, rate=2e-3),
}


def _rate_share(step: int, steps: int) -> float:
    """Warms up, holds, and falls over the second half."""
    return min((step + 1) / WARM_UP_STEPS, 1, 2 * (1 - step / steps) + 0.005)


def fit(recipe: Recipe, crowds: Sequence[Crowd], checkpoint: Path, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    network = recipe.network()
    network.trunk.load_pretrained()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, (0.9, 0.98), weight_decay=0.02, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    while done < recipe.steps:
        stream, sums, began = recipe.samples(crowds, Dice(f"{seed}-{done}")), Counter[str](), time.process_time()
        for step in range(done, done + CHECKPOINT_STEPS):
            optimiser.param_groups[0]["lr"] = recipe.rate * _rate_share(step, recipe.steps)
            columns = zip(*islice(stream, recipe.batch), strict=True)
            pictures, *targets = (torch.from_numpy(np.stack(column)) for column in columns)
            parts = recipe.loss(network(pictures.permute(0, 3, 1, 2).float()), targets)
            optimiser.zero_grad()
            torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 3)
            optimiser.step()
            sums.update({name: part.item() / CHECKPOINT_STEPS for name, part in parts.items()})
        done += CHECKPOINT_STEPS
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "steps": done}
        torch.save(state, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        report = "  ".join(f"{name} {value:.3f}" for name, value in sums.items())
        print(f"{done}/{recipe.steps}  {report}  {time.process_time() - began:.0f} s", flush=True)
    return network.eval()
