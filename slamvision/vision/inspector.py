"""Turns the finder's rough finds into settled sightings, each with the chance that it is real."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting
from slamvision.vision.face_model import FaceModel
from slamvision.vision.finder import Find
from slamvision.vision.weeding import distinct_finds, reality

REAL = 0.5  # chance from which a find is reported
CONCEIVABLE = 0.03  # chance from which it is worth another look, or taken for a close-up's disc
ODD_SIZE = 0.17  # log of the ratio to the other discs' radius that perspective seldom explains
SECOND_LOOK_SHIFT = 0.1  # radii; after a correction this large the crop was too far off to trust
SMALLEST_RADIUS = 20.0  # pixels of the picture; nothing smaller is searched for


class Inspector:
    def __init__(self, model: Path) -> None:
        self._face_model = FaceModel(model)

    def settle(self, picture: Picture, outlines: list[Ellipse], looks: int = 3) -> list[Sighting]:
        """Looks again at each whose outline was far off, as its crop was too."""
        sightings = self._face_model.inspect(picture, outlines)
        moved = [i for i, outline in enumerate(outlines) if _is_unsettled(outline, sightings[i])]
        if moved and looks > 1:
            again = self.settle(picture, [sightings[i].outline for i in moved], looks - 1)
            for i, sighting in zip(moved, again, strict=True):
                sightings[i] = sighting
        return sightings

    def _at_one_size(self, picture: Picture, sightings: list[Sighting], known: Sequence[Sighting]) -> list[Sighting]:
        """Discs are of one size. An odd one may be a ring on the face, or one on the mat that the disc lies in."""
        discs = [s.outline for s in (*sightings, *known) if s.printed > 0.8 and s.visible > 0.8]
        if len(discs) < 3:
            return sightings
        usual = np.median([outline.log_shape for outline in discs], axis=0)
        return [self._resized(picture, sighting, usual) or sighting for sighting in sightings]

    def _resized(self, picture: Picture, sighting: Sighting, usual: Array) -> Sighting | None:
        outline, thing = sighting.outline, sighting.real
        odd = ODD_SIZE < abs(outline.log_shape[0] - usual[0]) < 3 * ODD_SIZE
        if not (odd and thing > CONCEIVABLE and sighting.printed > thing / 2):
            return None
        play = outline.radius - math.exp(usual[0])
        shifts = [(0.0, 0.0), *([(play, 0), (-play, 0), (0, play), (0, -play)] if play > 0 else [])]
        guesses = [Ellipse.from_log_shape(outline.x + x, outline.y + y, *usual) for x, y in shifts]
        fitting = [
            again
            for again in self.settle(picture, guesses)
            if abs(again.outline.log_shape[0] - usual[0]) < 0.7 * ODD_SIZE
            and again.outline.distance(outline) < 0.5 * outline.radius
            and again.printed > 0.8
            and again.visible > sighting.visible - 0.1
        ]
        return max(fitting, key=lambda again: again.printed, default=None)

    def weigh(
        self, picture: Picture, finds: list[Find], known: Sequence[Sighting] = ()
    ) -> list[tuple[float, Sighting]]:
        """The finds that are likely to be real, each with that chance."""
        finds = distinct_finds([find for find in finds if find.outline.radius > 0.7 * SMALLEST_RADIUS])
        sightings = self._at_one_size(picture, self.settle(picture, [find.outline for find in finds]), known)
        chances = [reality(find, sighting) for find, sighting in zip(finds, sightings, strict=True)]
        return [(chance, sighting) for chance, sighting in zip(chances, sightings, strict=True) if chance >= REAL]


def _is_unsettled(before: Ellipse, sighting: Sighting) -> bool:
    after = sighting.outline
    shift = before.distance(after) + abs(before.major - after.major) + abs(before.minor - after.minor)
    return shift > SECOND_LOOK_SHIFT * after.radius and sighting.real > CONCEIVABLE
