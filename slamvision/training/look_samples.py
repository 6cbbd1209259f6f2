"""Cuts the look model's samples out of scenes."""

from collections.abc import Iterator

import numpy as np

from slamvision.arrays import Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.crowds import SIZE, Crowd
from slamvision.synth.dice import Dice
from slamvision.training.samples import misplaced, non_things, recoloured
from slamvision.vision.crops import rectify
from slamvision.vision.face_model import MASK_SIZE
from slamvision.vision.layouts import LOOKS
from slamvision.vision.look_model import look_crop

NOTHING = len(LOOKS)
LEAST_VISIBLE = 0.35  # share of a face; less seldom tells its side
SETTLED = 2.0  # as a visible share, this gives the small errors of an outline that the face model has corrected


def _decoys(crowd: Crowd) -> list[Ellipse]:
    """Round print of about a disc's size, of which most shows."""
    return [
        decoy
        for decoy in crowd.decoys
        if 0 < decoy.x < SIZE and 0 < decoy.y < SIZE and 0.45 < decoy.radius / crowd.disc_radius < 1.7
        if all(decoy.distance(label.outline) > 0.6 * (decoy.radius + label.outline.radius) for label in crowd.labels)
    ]


def look_samples(crowd: Crowd, dice: Dice) -> Iterator[tuple[Picture, int]]:
    """The things of a scene and some places with nothing, each with its class."""
    picture, owners = crowd.decode()
    picture = recoloured(picture, dice)
    things = [
        (owner, label.outline, LOOKS.index(label.look))
        for owner, label in enumerate(crowd.labels, 1)
        if label.visible > LEAST_VISIBLE and label.outline.minor > max(12, 0.4 * label.outline.major)
        if label.look is not Look.OTHER or dice.chance(0.35)
    ]
    others = [each for each in non_things(crowd, picture, owners, dice) if each.radius > 0.5 * crowd.disc_radius]
    nothings = [(0, each, NOTHING) for each in (*_decoys(crowd)[-3:], *dice.sample(others, min(1, len(others))))]
    for owner, true, look in [*dice.sample(things, min(9, len(things))), *nothings]:
        outline, turn = misplaced(true, dice, SETTLED), dice.turn()
        own = owner or owners[int(np.clip(true.y, 0, SIZE - 1)), int(np.clip(true.x, 0, SIZE - 1))]
        shown = ((owners == own) | (owners == 0)).view(np.uint8) * 255
        mask = rectify(shown, outline, MASK_SIZE, 1.0, turn) / np.float32(255)
        yield look_crop(picture, outline, mask, turn), look
