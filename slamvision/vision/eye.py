"""Looks at a picture at the scales that its discs need, and gives one sighting for each round thing."""

import math
import statistics
from functools import cached_property
from pathlib import Path

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import model_file
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting, View
from slamvision.vision import layouts
from slamvision.vision.finder import Find, Finder
from slamvision.vision.inspector import CONCEIVABLE, ODD_SIZE, SMALLEST_RADIUS, Inspector
from slamvision.vision.look_model import LookModel
from slamvision.vision.weeding import distinct_finds, distinct_things

FIRST_SIDE = 480  # pixels; a table's discs are about the finder's typical size then
LARGEST_SIDE = 2560  # pixels; bounds the time and memory that an empty picture takes
SMALLEST_SIDE = 56  # pixels; a disc that fills this is within the finder's range
SCALE_STEP = 2.75  # well within the span of layouts.RADII
BEST_RADIUS = 14.0  # pixels at the finder
OTHER_RADII = (10.0, 21.0)  # pixels at the finder: whole discs stand out at the one, and seams at the other
SIZE_CREDIT = 0.15  # of support, for a find of the discs' own size
COMFORTABLE_RADIUS = 9.5  # pixels at the finder; below this, piles need a closer look
MAT_RADIUS = 0.25  # of the shorter side; anything larger may be a round mat, with the discs still to be found
CLOSE_UP_SIDE = 48  # pixels; a disc that nearly fills it is of the size that the finder knows best
FILLING = 0.33  # of a close-up's shorter side; a smaller radius may be that of the artwork


class Eye:
    def __init__(self, models: Path | None = None) -> None:
        self._finder = Finder(model_file("finder.onnx", models))
        self._inspector = Inspector(model_file("face.onnx", models))
        self._models = models

    @cached_property
    def _look_model(self) -> LookModel:
        return LookModel(model_file("encoder.onnx", self._models), model_file("look.onnx", self._models))

    def get_ready(self) -> None:
        _ = self._look_model

    def reconsider(self, picture: Picture, sighting: Sighting) -> Sighting:
        """Asks the look model too. It is slow, so this is for faces that matching has not decided."""
        return self._look_model.reconsider(picture, sighting)

    def look(self, picture: Picture, disc_radius: float | None = None) -> View:
        """A radius in pixels, known from an earlier picture, saves the search over scales."""
        if disc_radius:
            finds, limbs = self._find(picture, min(1.0, BEST_RADIUS / disc_radius))
        else:
            finds, limbs = self._search(picture)
        return View(
            (picture.shape[1], picture.shape[0]), tuple(distinct_things(self._inspector.weigh(picture, finds))), limbs
        )

    def look_harder(self, picture: Picture, first: View) -> View:
        """Adds what shows at other scales, around the size of the discs that the first look found."""
        radii = [s.outline.radius for s in first.sightings if s.printed > 0.5 and s.visible > 0.8]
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
            for chance, sighting in self._inspector.weigh(picture, new, first.sightings)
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
        whole = [sighting for sighting in self._inspector.settle(picture, guesses, looks=4) if _is_whole(sighting)]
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
        while (
            zoom < 0.95 * closest
            and _usual_radius(finds, MAT_RADIUS * min(picture.shape[:2])) * zoom < COMFORTABLE_RADIUS
        ):
            zoom = min(2 * zoom, closest)
            finds += self._find(picture, zoom)[0]
        return finds, limbs


def _weighed(find: Find, zoom: float) -> Find:
    """Prefers, of one disc's finds at two scales, the one nearer to the finder's best size."""
    return Find(find.outline, find.support * (1 - 0.15 * abs(math.log(find.outline.radius * zoom / BEST_RADIUS))))


def _usual_radius(finds: list[Find], largest: float) -> float:
    radii = [find.outline.radius for find in finds if find.support > 0.45 and find.outline.radius < largest]
    return statistics.median(radii or [0.0])


def _is_whole(sighting: Sighting) -> bool:
    return sighting.visible > 0.85 and sighting.real > CONCEIVABLE
