"""The losses, optimisers and steps that the models share."""

import io
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn import functional

from slamvision.arrays import Array
from slamvision.store.text_files import write_atomically
from slamvision.synth.crowds import Crowd
from slamvision.synth.dice import Dice
from slamvision.training.samples import Sample, face_samples, finder_samples
from slamvision.vision import layouts

CHECKPOINT_STEPS = 100
WARM_UP_STEPS = 60
TYPICAL_BATCHES = 8  # that show a network's range of values
LEAST_SPREAD = 0.01
MUON_DECAY = 0.02
Losses: TypeAlias = dict[str, Tensor]
_logistic = functional.binary_cross_entropy_with_logits


def finder_loss(votes: Tensor, targets: Sequence[Tensor]) -> Losses:
    masks, judged, outlines, weights = targets
    radius = torch.where(weights > 0, outlines[:, 2].exp(), 1)
    centre_error = ((votes[:, layouts.OFFSET] - outlines[:, :2]).square().sum(1) + 1e-5).sqrt() / radius
    shape_errors = (votes[:, layouts.SHAPE] - outlines[:, 2:]).abs()
    error = centre_error + shape_errors[:, 0] + 0.5 * shape_errors[:, 1:].sum(1)
    weights = weights / weights.sum().clamp(min=1)
    quality = (-(error.detach() / 0.3).square()).exp()
    return {
        "thing": 4 * _logistic(votes[:, layouts.THING], masks[:, 0], judged),
        "limb": 2 * _logistic(votes[:, layouts.LIMB], masks[:, 1]),
        # The logarithm lets cells that cannot know their disc, as on a seam, pull less.
        "outline": 1.2 * (torch.log1p(error / 0.4) * weights).sum(),
        "quality": 0.3 * _logistic(votes[:, layouts.QUALITY], quality, weights, reduction="sum"),
    }


def face_loss(outputs: tuple[Tensor, Tensor], targets: Sequence[Tensor]) -> Losses:
    (numbers, mask), (truth, true_mask) = outputs, targets
    look = truth[:, 0].long()
    real = (look < len(layouts.LOOKS)).float()
    plain_side = ((look < 2) & (true_mask.mean((1, 2)) > 0.2)).float()  # a disc of which much shows
    return {
        "side": 4 * _logistic(numbers[:, 1] - numbers[:, 0], (look == 1).float(), plain_side),
        "look": functional.cross_entropy(numbers[:, layouts.CLASSES], look, label_smoothing=0.003),
        "covers": 0.6 * _logistic(numbers[:, layouts.COVERS], truth[:, 1], real),
        "outline": 12 * ((numbers[:, layouts.CORRECTION] - truth[:, 2:]).abs().mean(1) * real).mean(),
        "mask": 2.5 * _logistic(mask, true_mask, real[:, None, None]),
    }


@dataclass(frozen=True)
class Recipe:
    """For tuning a finished model on the user's scenes."""

    samples: Callable[[Sequence[Crowd], Dice], Iterator[Sample]]
    loss: Callable[[Any, Sequence[Tensor]], Losses]
    batch: int


RECIPES = {
    "finder": Recipe(finder_samples, finder_loss, batch=14),
    "face": Recipe(face_samples, face_loss, batch=56),
}


def save(path: Path, state: object) -> None:
    torch.save(state, buffer := io.BytesIO())
    write_atomically(path, buffer.getvalue())


def _rate_share(step: int, steps: int) -> float:
    """Warms up, holds, and falls over the second half."""
    return min((step + 1) / WARM_UP_STEPS, 1, 2 * (1 - step / steps) + 0.005)


def relative_adam(weights: Iterable[Tensor], rate: float) -> torch.optim.Adam:
    """For weights that have batch norm folded in, and so differ widely in scale: the rate is a share of each one's."""
    spreads = [(each, each.detach().square().mean().sqrt().item()) for each in weights]
    groups = [{"params": [each], "lr": rate * max(LEAST_SPREAD, spread)} for each, spread in spreads]
    return torch.optim.Adam(groups, betas=(0.9, 0.98))


def run_steps(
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
        save(checkpoint, {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "steps": done})
        report = "  ".join(f"{name} {value:.3f}" for name, value in sums.items())
        print(f"{done}/{steps}  {report}  {time.process_time() - began:.0f} s", flush=True)
    torch.set_flush_denormal(False)  # it holds for all of the thread's arithmetic
    return network.eval()


def channels_first(pictures: Array) -> Tensor:
    return torch.from_numpy(pictures).permute(0, 3, 1, 2).float()


class Muon(torch.optim.Optimizer):
    """Each filter bank steps along its momentum made orthogonal. The other weights step by its sign."""

    def __init__(self, weights: Iterable[Tensor], rate: float | Tensor) -> None:
        super().__init__(weights, {"lr": rate})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weights in (each for each in group["params"] if each.grad is not None):
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights)).lerp_(weights.grad, 0.07)
            if weights.ndim == 1:
                weights -= 0.1 * group["lr"] * momentum.sign()
                continue
            x = weights.grad.lerp(momentum, 0.93).flatten(1)
            x = x / (x.norm() + 1e-9)
            for _ in range(5):  # Newton–Schulz
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            weights -= group["lr"] * (x.view(weights.shape) + MUON_DECAY * weights)
