"""Trains the series model on faces of generated series, side by side in one light and partly covered.

One front seen twice counts as a series too. So only likeness can decide, and not what our reverses look like.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.synth.assets import Assets
from slamvision.synth.camera import Optics, jpeg
from slamvision.synth.crowds import NearCrowds
from slamvision.synth.dice import Dice
from slamvision.synth.hard_light import HARD_LIGHTS
from slamvision.synth.ornate import aged, miscut
from slamvision.training.fitting import Losses, Muon, run_steps
from slamvision.training.networks import SeriesNet
from slamvision.training.samples import SETTLED, misplaced, recoloured
from slamvision.vision.crops import crop_to_picture
from slamvision.vision.face_models import MASK_SIZE, mask_places
from slamvision.vision.layouts import SERIES_SIGNS, SERIES_WAYS
from slamvision.vision.series_model import unrolled_face

STEPS, BATCH, RATE = 9000, 32, 0.008
DESIGNS = 3  # of each series
FIRST_SERIES, KEPT_SERIES = 200, 6000  # one more is drawn for each step
NEW_PHOTOS, KEPT_PHOTOS = 8, 30000  # for each step, and in all
Faces = Sequence[tuple[Picture, Picture]]


def _framed(series: Faces, dice: Dice) -> Faces:
    """Many series have one border, or one cut edge, around both sides."""
    colour, size = dice.colour(), len(series[0][0])
    width = round(size * dice.scale(0.015, 0.08))
    for face in (face for design in series for face in design):
        cv2.circle(face, (size // 2, size // 2), size // 2, colour, 2 * width, cv2.LINE_AA)
    return series


def _lay(picture: Picture, face: Picture, outline: Ellipse, dice: Dice) -> None:
    side = round(2 * outline.major)
    warp, size = crop_to_picture(outline, side, turn=dice.turn()), picture.shape[1::-1]
    disc = cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2, (1,), -1)
    small = cv2.resize(recoloured(face, dice) if dice.chance(0.2) else face, (side, side), interpolation=cv2.INTER_AREA)
    cv2.copyTo(cv2.warpAffine(small, warp, size), cv2.warpAffine(disc, warp, size), picture)


def _covered(face: Picture, others: Sequence[Picture], outline: Ellipse, dice: Dice) -> tuple[Picture, list[Ellipse]]:
    picture, covers = np.full((round(2 * outline.y),) * 2 + (3,), dice.colour(), np.uint8), []
    face = aged(face, dice) if dice.chance(0.08) else face
    _lay(picture, miscut(face, dice) if dice.chance(0.1) else face, outline, dice)
    for _ in range(dice.choices([0, 1, 2], [9, 9, 2])[0]):
        heading, apart = dice.turn(), dice.uniform(0.55, 1.6)
        covers.append(outline.shifted(*outline.shape @ (apart * math.cos(heading), apart * math.sin(heading))))
        _lay(picture, dice.choice(others), covers[-1], dice)
    return picture, covers


def _chosen(drawn: Sequence[Faces], dice: Dice) -> list[Picture]:
    """Two faces that are alike, the other side of their series, and a stranger."""
    series, strangers = dice.sample(drawn, 2)
    (front, reverse), (other_front, sibling) = dice.sample(series, 2)
    if dice.chance(0.2):
        return [front, front, sibling, dice.choice([other_front, dice.choice(strangers)[0]])]
    return [reverse, sibling, dice.choice(series)[0], dice.choice(strangers)[1]]


def photographed(faces: Sequence[Picture], dice: Dice) -> Array:
    """Each unrolled, as the referee would find it."""
    radius, squash = dice.scale(26, 60), math.sqrt(math.cos(math.radians(dice.triangular(0, 55, 10))))
    middle = round(1.3 * radius)
    outline = Ellipse(middle, middle, radius / squash**0.3, radius * squash**1.7, dice.turn())
    order = dice.sample(range(len(faces)), len(faces))  # or the light would tell which are alike
    tiles, covers = zip(*(_covered(faces[at], faces, outline, dice) for at in order), strict=True)
    picture = np.hstack(tiles)
    picture = Optics.random(dice, picture.shape[1], len(picture), dice.choice([0.3, 0.5, 0.8])).expose(picture, dice)
    picture = dice.choice(HARD_LIGHTS)(picture, dice) if dice.chance(0.2) else picture
    decoded = cv2.imdecode(np.frombuffer(jpeg(picture, dice.randint(70, 95)), np.uint8), cv2.IMREAD_COLOR)
    assert decoded is not None
    unrolled = []
    for tile, above in zip(np.hsplit(decoded, len(faces)), covers, strict=True):
        found, mask = misplaced(outline, dice, 1.8 if above else SETTLED, 0.09), np.ones((MASK_SIZE,) * 2, bool)
        for cover in above:
            mask &= misplaced(cover, dice, 1.2).reach(mask_places(found)) > 1
        unrolled.append(unrolled_face(np.ascontiguousarray(tile), found, mask))
    return np.stack(unrolled)[np.argsort(order)]


def resemblances(first: Tensor, second: Tensor) -> Tensor:
    """As `series_model.resemblance`, for two batches of maps."""
    ours, theirs = (torch.fft.rfft(torch.unflatten(maps, 1, (SERIES_WAYS, -1))) for maps in (first, second))
    nats = torch.fft.irfft((ours * theirs.conj() * torch.tensor(SERIES_SIGNS)[:, None, None]).sum((2, 3))).flatten(1)
    mean: Tensor = nats.logsumexp(1) - math.log(nats.shape[1])
    return mean


def _losses(maps: Tensor) -> Losses:
    """The alike and the unlike weigh the same, so that the nats are evidence with no prior in them."""
    first, second, other_side, stranger = torch.unflatten(maps, 0, (-1, 4)).unbind(1)
    both = torch.cat([first, second])
    return {
        "alike": 2 * functional.softplus(-resemblances(first, second)).mean(),
        "other side": 1.2 * functional.softplus(resemblances(both, other_side.repeat(2, 1, 1, 1))).mean(),
        "stranger": 0.8 * functional.softplus(resemblances(both, stranger.repeat(2, 1, 1, 1))).mean(),
    }


def _varied(photo: Array, dice: Dice) -> Array:
    faces = np.roll(photo[:, :, :: dice.choice([1, -1])], dice.randrange(photo.shape[2]), axis=2)
    return faces[..., [*dice.sample(range(3), 3), 3]]


def fit_series(assets: Assets, checkpoint: Path, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    network, crowds = SeriesNet().train(), NearCrowds(assets, seed)
    drawn, photos = deque[Faces](maxlen=KEPT_SERIES), deque[Array](maxlen=KEPT_PHOTOS)
    crowds.face_pixels = 128

    def losses_from(dice: Dice) -> Iterator[Losses]:
        crowds.dice = dice  # a run that goes on from a checkpoint gets new series
        while True:
            for _ in range(max(1, FIRST_SERIES - len(drawn))):
                series = crowds.drawn_series(DESIGNS)
                drawn.append(_framed(series, dice) if dice.chance(0.25) else series)
            for _ in range(max(NEW_PHOTOS, FIRST_SERIES * NEW_PHOTOS - len(photos))):
                photos.append(photographed(_chosen(drawn, dice), dice))
            faces = np.concatenate([_varied(photo, dice) for photo in dice.sample(photos, BATCH)])
            with torch.autocast("cpu", torch.bfloat16):
                maps = network(torch.from_numpy(faces).permute(0, 3, 1, 2).float())
            yield _losses(maps.float())

    return run_steps(network, Muon(network.parameters(), RATE), losses_from, STEPS, checkpoint, seed)
