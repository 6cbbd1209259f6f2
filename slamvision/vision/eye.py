"""Looks at a picture at the scales that its discs need, and gives one sighting for each round thing."""

import math
import statistics
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import MODELS
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting, View
from slamvision.vision import layouts
from slamvision.vision.face_model import FaceModel
from slamvision.vision.finder import Find, Finder
from slamvision.vision.weeding import distinct_finds, distinct_things, reality

FIRST_SIDE = 480  # pixels; a table's discs are about the finder's typical size then
LARGEST_SIDE = 2560  # pixels; bounds the time and memory that an empty picture takes
SMALLEST_SIDE = 56  # pixels; a disc that fills this is within the finder's range
SCALE_STEP = 2.75  # well within the span of layouts.RADII
SMALLEST_RADIUS = 20.0  # pixels of the picture; nothing smaller is searched for
BEST_RADIUS = 14.0  # pixels at the finder
OTHER_RADII = (10.0, 21.0)  # pixels at the finder: whole discs stand out at the one, and seams at the other
SIZE_CREDIT = 0.15  # of support, for a find of the discs' own size
COMFORTABLE_RADIUS = 9.5  # pixels at the finder; below this, piles need a closer look
REAL = 0.5  # chance from which a find is reported
CONCEIVABLE = 0.03  # chance from which it is worth another look, or taken for a close-up's disc
ODD_SIZE = 0.17  # log of the ratio to the other discs' radius that perspective seldom explains
CLOSE_UP_SIDE = 48  # pixels; a disc that nearly fills it is of the size that the finder knows best
FILLING = 0.33  # of a close-up's shorter side; a smaller radius may be that of the artwork
SECOND_LOOK_SHIFT = 0.1  # radii; after a correction this large the crop was too far off to trust


class Eye:
    def __init__(self, models: Path = MODELS) -> None:
        self._finder = Finder(models / "finder.onnx")
        self._face_model = FaceModel(models / "face.onnx")

    def look(self, picture: Picture, disc_radius: float | None = None) -> View:
        """A radius in pixels, known from an earlier picture, saves the search over scales."""
        if disc_radius:
            finds, limbs = self._find(picture, min(1.0, BEST_RADIUS / disc_radius))
        else:
            finds, limbs = self._search(picture)
        return View((picture.shape[1], picture.shape[0]), tuple(distinct_things(self._weigh(picture, finds))), limbs)

    def look_harder(self, picture: Picture, first: View) -> View:
        """Adds what shows at other scales, around the size of the discs that the first look found."""
        radii = [s.outline.radius for s in first.sightings if _printed(s) > 0.5 and s.visible > 0.8]
        if not radii:
            return first
        radius = statistics.median(radii)
        finds = [Find(sighting.outline, sighting.visible) for sighting in first.sightings]
        for wanted in OTHER_RADII:
            finds += self._find(picture, min(wanted / radius, 1.0, LARGEST_SIDE / max(first.size)))[0]
        known = [sighting.outline for sighting in first.sightings]
        new = [
            Find(find.outline, find.support + SIZE_CREDIT)
            for find in distinct_finds(finds)
            if find.outline not in known and abs(math.log(find.outline.radius / radius)) < 3 * ODD_SIZE
        ]
        added = [
            (chance, sighting)
            for chance, sighting in self._weigh(picture, new, first.sightings)
            if abs(math.log(sighting.outline.radius / radius)) < 1.5 * ODD_SIZE
        ]
        sure = [(1.0, sighting) for sighting in first.sightings]
        return View(first.size, tuple(distinct_things(sure + [(0.9 * c, s) for c, s in added])), first.limbs)

    def close_up(self, picture: Picture) -> Sighting | None:
        """The main disc of a picture that was taken of one disc. Round artwork must not pass for it."""
        height, width = picture.shape[:2]
        side = min(height, width)
        finds = self._find(picture, CLOSE_UP_SIDE / side)[0]
        guesses = [find.outline for find in distinct_finds(finds)[:1]]
        guesses.append(Ellipse(width / 2, height / 2, 0.43 * side, 0.43 * side))
        whole = [sighting for sighting in self._settle(picture, guesses, looks=4) if _is_whole(sighting)]
        if all(sighting.outline.radius < FILLING * side for sighting in whole):
            whole += [sighting for sighting in self.look(picture).sightings if _is_whole(sighting)]
        return max(whole, key=lambda sighting: sighting.outline.radius, default=None)

    def _find(self, picture: Picture, zoom: float) -> tuple[list[Find], Array]:
        finds, limbs = self._finder.find(picture, zoom)
        low, high = layouts.RADII
        return [_weighed(find, zoom) for find in finds if 0.8 * low < find.outline.radius * zoom < 1.15 * high], limbs

    def _search(self, picture: Picture) -> tuple[list[Find], Array]:
        side = max(picture.shape[:2])
        first = zoom = min(1.0, FIRST_SIDE / side)
        finds, limbs = self._find(picture, first)
        while zoom * side > SMALLEST_SIDE * 1.3:
            zoom = max(zoom / SCALE_STEP, SMALLEST_SIDE / side)
            finds += self._find(picture, zoom)[0]
        zoom, closest = first, min(COMFORTABLE_RADIUS / SMALLEST_RADIUS, LARGEST_SIDE / side)
        while zoom < 0.95 * closest and _usual_radius(finds) * zoom < COMFORTABLE_RADIUS:
            zoom = min(2 * zoom, closest)
            finds += self._find(picture, zoom)[0]
        return finds, limbs

    def _settle(self, picture: Picture, outlines: list[Ellipse], looks: int = 3) -> list[Sighting]:
        """Looks again at each whose outline was far off, as its crop was too."""
        sightings = self._face_model.inspect(picture, outlines)
        moved = [i for i, outline in enumerate(outlines) if _is_unsettled(outline, sightings[i])]
        if moved and looks > 1:
            again = self._settle(picture, [sightings[i].outline for i in moved], looks - 1)
            for i, sighting in zip(moved, again, strict=True):
                sightings[i] = sighting
        return sightings

    def _at_one_size(self, picture: Picture, sightings: list[Sighting], known: Sequence[Sighting]) -> list[Sighting]:
        """Discs are of one size. An odd one may be a ring on the face, or one on the mat that the disc lies in."""
        discs = [s.outline for s in (*sightings, *known) if _printed(s) > 0.8 and s.visible > 0.8]
        if len(discs) < 3:
            return sightings
        usual = np.median([outline.log_shape for outline in discs], axis=0)
        return [self._resized(picture, sighting, usual) or sighting for sighting in sightings]

    def _resized(self, picture: Picture, sighting: Sighting, usual: Array) -> Sighting | None:
        outline, thing = sighting.outline, sum(sighting.looks.values())
        odd = ODD_SIZE < abs(outline.log_shape[0] - usual[0]) < 3 * ODD_SIZE
        if not (odd and thing > CONCEIVABLE and _printed(sighting) > thing / 2):
            return None
        play = outline.radius - math.exp(usual[0])
        shifts = [(0.0, 0.0), *([(play, 0), (-play, 0), (0, play), (0, -play)] if play > 0 else [])]
        guesses = [Ellipse.from_log_shape(outline.x + x, outline.y + y, *usual) for x, y in shifts]
        fitting = [
            again
            for again in self._settle(picture, guesses)
            if abs(again.outline.log_shape[0] - usual[0]) < 0.7 * ODD_SIZE
            and again.outline.distance(outline) < 0.5 * outline.radius
            and _printed(again) > 0.8
            and again.visible > sighting.visible - 0.1
        ]
        return max(fitting, key=_printed, default=None)

    def _weigh(
        self, picture: Picture, finds: list[Find], known: Sequence[Sighting] = ()
    ) -> list[tuple[float, Sighting]]:
        """The finds that are likely to be real, each with that chance."""
        finds = distinct_finds([find for find in finds if find.outline.radius > 0.7 * SMALLEST_RADIUS])
        sightings = self._at_one_size(picture, self._settle(picture, [find.outline for find in finds]), known)
        chances = [reality(find, sighting) for find, sighting in zip(finds, sightings, strict=True)]
        return [(chance, sighting) for chance, sighting in zip(chances, sightings, strict=True) if chance >= REAL]


def _weighed(find: Find, zoom: float) -> Find:
    """Prefers, of one disc's finds at two scales, the one nearer to the finder's best size."""
    return Find(find.outline, find.support * (1 - 0.15 * abs(math.log(find.outline.radius * zoom / BEST_RADIUS))))


def _usual_radius(finds: list[Find]) -> float:
    return statistics.median([find.outline.radius for find in finds if find.support > 0.45] or [0.0])


def _printed(sighting: Sighting) -> float:
    return sighting.looks[Look.FRONT] + sighting.looks[Look.REVERSE]


def _is_whole(sighting: Sighting) -> bool:
    return sighting.visible > 0.85 and sum(sighting.looks.values()) > CONCEIVABLE


def _is_unsettled(before: Ellipse, sighting: Sighting) -> bool:
    after = sighting.outline
    shift = before.distance(after) + abs(before.major - after.major) + abs(before.minor - after.minor)
    return shift > SECOND_LOOK_SHIFT * after.radius and sum(sighting.looks.values()) > CONCEIVABLE
