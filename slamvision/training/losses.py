"""What each network is asked to get right."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from slamvision.vision import layouts

_logistic = functional.binary_cross_entropy_with_logits


def finder_loss(votes: Tensor, targets: Sequence[Tensor]) -> dict[str, Tensor]:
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


def face_loss(outputs: tuple[Tensor, Tensor], targets: Sequence[Tensor]) -> dict[str, Tensor]:
    (numbers, mask), (truth, true_mask) = outputs, targets
    look = truth[:, 0].long()
    real = (look < len(layouts.LOOKS)).float()
    plain_side = ((look < 2) & (true_mask.mean((1, 2)) > 0.25)).float()  # a disc of which half shows
    return {
        "side": 4 * _logistic(numbers[:, 1] - numbers[:, 0], (look == 1).float(), plain_side),
        "look": functional.cross_entropy(numbers[:, layouts.CLASSES], look, label_smoothing=0.003),
        "covers": 0.6 * _logistic(numbers[:, layouts.COVERS], truth[:, 1], real),
        "outline": 12 * ((numbers[:, layouts.CORRECTION] - truth[:, 2:]).abs().mean(1) * real).mean(),
        "mask": 2.5 * _logistic(mask, true_mask, real[:, None, None]),
    }
