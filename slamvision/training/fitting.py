"""The training loop, with checkpoints."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from slamvision.arrays import Array
from slamvision.synth.crowds import Crowd
from slamvision.synth.dice import Dice
from slamvision.training import losses, samples
from slamvision.training.networks import FaceNet, Finder

CHECKPOINT_STEPS = 100
WARM_UP_STEPS = 60
LEAST_SPREAD = 0.01
Losses: TypeAlias = dict[str, Tensor]


@dataclass(frozen=True)
class Recipe:
    network: type[Finder] | type[FaceNet]
    samples: Callable[[Sequence[Crowd], Dice], Iterator[samples.Sample]]
    loss: Callable[[Any, Sequence[Tensor]], Losses]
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


def relative_adam(weights: Iterable[Tensor], rate: float) -> torch.optim.Adam:
    """For weights that have batch norm folded in, and so differ widely in scale: the rate is a share of each one's."""
    spreads = [(each, each.detach().square().mean().sqrt().item()) for each in weights]
    groups = [{"params": [each], "lr": rate * max(LEAST_SPREAD, spread)} for each, spread in spreads]
    return torch.optim.Adam(groups, betas=(0.9, 0.98))


def descend(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    losses_from: Callable[[Dice], Iterator[Losses]],
    steps: int,
    checkpoint: Path,
    seed: int,
) -> nn.Module:
    torch.set_flush_denormal(True)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    done, rates = 0, [group["lr"] for group in optimiser.param_groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    while done < steps:
        stream, sums, began = losses_from(Dice(f"{seed}-{done}")), Counter[str](), time.process_time()
        for step, parts in zip(range(done, done + CHECKPOINT_STEPS), stream, strict=False):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * _rate_share(step, steps)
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
        print(f"{done}/{steps}  {report}  {time.process_time() - began:.0f} s", flush=True)
    return network.eval()


def channels_first(pictures: Array) -> Tensor:
    return torch.from_numpy(pictures).permute(0, 3, 1, 2).float()


def fit(recipe: Recipe, crowds: Sequence[Crowd], checkpoint: Path, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    network = recipe.network()
    network.trunk.load_pretrained()
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, (0.9, 0.98), weight_decay=0.02, fused=True)

    def losses_from(dice: Dice) -> Iterator[Losses]:
        stream = recipe.samples(crowds, dice)
        while True:
            pictures, *targets = map(np.stack, zip(*islice(stream, recipe.batch), strict=True))
            yield recipe.loss(network(channels_first(pictures)), [torch.from_numpy(each) for each in targets])

    return descend(network, optimiser, losses_from, recipe.steps, checkpoint, seed)
