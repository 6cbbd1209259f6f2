"""Looks at a picture at the scales that its discs need, and gives one sighting for each round thing."""

import math
import statistics
from pathlib import Path

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import MODELS
from slamvision.sighting import Sighting, View
from slamvision.vision import layouts
from slamvision.vision.face_model import FaceModel
from slamvision.vision.finder import Find, Finder
from slamvision.vision.weeding import distinct_finds, distinct_things, reality

FIRST_SIDE = 480  # pixels; a table's discs are about the finder's typical size then
LARGEST_SIDE = 2560  # pixels; bounds the time and memory that an empty picture takes
SMALLEST_SIDE = 56  # pixels; a disc that fills this is within the finder's range
SCALE_STEP = 2.75  # well within the span of layouts.RADII
SMALLEST_RADIUS = 20.0  # pixels of the picture; nothing smaller is searched for
COMFORTABLE_RADIUS = 9.5  # pixels at the finder; below this, piles need a closer look
REAL = 0.5  # chance from which a find is reported
SECOND_LOOK_SHIFT = 0.07  # radii; after a correction this large the crop was too far off to trust


class Eye:
    def __init__(self, models: Path = MODELS) -> None:
        self._finder = Finder(models / "finder.onnx")
        self._face_model = FaceModel(models / "face.onnx")

    def look(self, picture: Picture, disc_radius: float | None = None) -> View:
        """A radius in pixels, known from an earlier picture, saves the search over scales."""
        if disc_radius:
            finds, limbs = self._find(picture, min(1.0, layouts.TYPICAL_RADIUS / disc_radius))
        else:
            finds, limbs = self._search(picture)
        return View((picture.shape[1], picture.shape[0]), tuple(self._confirm(picture, finds)), limbs)

    def close_up(self, picture: Picture) -> Sighting | None:
        """The main disc of a picture that was taken of one disc."""
        finds = self._find(picture, 72 / min(picture.shape[:2]))[0]
        for attempt in (lambda: self._confirm(picture, finds, least=0.0), lambda: self.look(picture).sightings):
            if whole := [sighting for sighting in attempt() if sighting.visible > 0.8]:
                return max(whole, key=lambda sighting: sighting.outline.radius)
        return None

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

    def _confirm(self, picture: Picture, finds: list[Find], least: float = REAL) -> list[Sighting]:
        finds = distinct_finds([find for find in finds if find.outline.radius > 0.7 * SMALLEST_RADIUS])
        sightings = self._face_model.inspect(picture, [find.outline for find in finds])
        moved = [i for i, find in enumerate(finds) if _shift(find, sightings[i]) > SECOND_LOOK_SHIFT]
        for i, again in zip(
            moved, self._face_model.inspect(picture, [sightings[i].outline for i in moved]), strict=True
        ):
            sightings[i] = again
        chances = [reality(find, sighting) for find, sighting in zip(finds, sightings, strict=True)]
        return distinct_things([(chance, s) for chance, s in zip(chances, sightings, strict=True) if chance >= least])


def _weighed(find: Find, zoom: float) -> Find:
    """Prefers, of one disc's finds at two scales, the one nearer to the finder's best size."""
    return Find(find.outline, find.support * (1 - 0.15 * abs(math.log(find.outline.radius * zoom / 15))))


def _usual_radius(finds: list[Find]) -> float:
    return statistics.median([find.outline.radius for find in finds if find.support > 0.45] or [0.0])


def _shift(find: Find, sighting: Sighting) -> float:
    before, after = find.outline, sighting.outline
    return (before.distance(after) + abs(before.major - after.major) + abs(before.minor - after.minor)) / after.radius
