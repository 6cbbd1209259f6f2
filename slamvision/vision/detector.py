"""One sighting for each round thing of a picture: outlines are proposed, then verified, and doubles suppressed."""

import math
import statistics
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import RELIEF, SERIES, model_file
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting, View
from slamvision.vision import layouts
from slamvision.vision.face_models import LookModel, ReliefModel
from slamvision.vision.finder import Find, Finder
from slamvision.vision.series_model import SeriesModel
from slamvision.vision.verifier import (
    CONCEIVABLE,
    SMALLEST_RADIUS,
    Verifier,
    alike,
    distinct_finds,
    distinct_things,
    is_sized,
    reality,
    shift,
)

FIRST_SIDE = 480  # pixels; a table's discs are about the finder's typical size then
LARGEST_SIDE = 2560  # pixels; bounds the time and memory that an empty picture takes
SMALLEST_SIDE = 56  # pixels; a disc that fills this is within the finder's range
SCALE_STEP = 2.75  # well within the span of layouts.RADII
BEST_RADIUS = 14.0  # pixels at the finder
CLOSE_RADIUS = 21.0  # pixels at the finder, at which the seams of a pile stand out
COMFORTABLE_RADIUS = 9.5  # pixels at the finder; below this, piles need a closer look
MAT_RADIUS = 0.25  # of the shorter side; anything larger may be a round mat, with the discs still to be found
CLOSE_UP_SIDE = 48  # pixels; a disc that nearly fills it is of the size that the finder knows best
FILLING = 0.33  # of a close-up's shorter side; a smaller radius may be that of the artwork
RIM_GUESSES = (0.37, 0.47)  # radii, likewise
ONE_RIM = 0.025  # radii between two outlines; of 239 photos that show no disc, none came so near
WHOLE = 0.85  # share of a face
LEAST_AGREEMENT = 0.3  # that the finder is credited with where a disc is missing; the other models must then be sure
VOUCHED = 0.45  # the support that a guess is credited with; the face model must then be fairly sure
LATE = 0.9  # what is left of the chance of a thing that the first look did not find


class DiscDetector:
    """Each model loads when it is first needed: from the folder `models`, or else as bundled."""

    def __init__(self, models: Path | None = None) -> None:
        self.models = models

    @cached_property
    def _finder(self) -> Finder:
        return Finder(model_file("finder.onnx", self.models))

    @cached_property
    def _inspector(self) -> Verifier:
        return Verifier(model_file("face.onnx", self.models))

    @cached_property
    def _look_model(self) -> LookModel:
        return LookModel(model_file("encoder.onnx", self.models), model_file("look.onnx", self.models))

    @cached_property
    def _relief_model(self) -> ReliefModel:
        return ReliefModel(RELIEF)

    @cached_property
    def _series_model(self) -> SeriesModel:
        return SeriesModel(SERIES)

    def get_ready(self) -> None:
        _ = self._finder, self._inspector, self._look_model

    def reconsider(self, picture: Picture, sighting: Sighting) -> Sighting:
        """Asks the look model too. It is slow, so this is for faces that matching has not decided."""
        return sighting if sighting.reconsidered else self._look_model.reconsider(picture, sighting)

    def series_maps(self, picture: Picture, sighting: Sighting) -> Array:
        """What the series model compares of its face."""
        return self._series_model.maps(picture, sighting)

    def with_relief(self, picture: Picture, sighting: Sighting) -> Sighting:
        """Adds whether it has the edge and the shadow that a picture on the mat lacks."""
        return replace(sighting, flat=self._relief_model.flatness(picture, sighting.outline))

    def look(self, picture: Picture, disc_radius: float | None = None) -> View:
        """A radius in pixels, known from an earlier picture, saves the search over scales."""
        if disc_radius:
            finds, limbs = self._find(picture, min(1.0, BEST_RADIUS / disc_radius))
        else:
            finds, limbs = self._search(picture)
        return self._with(finds, picture, View((picture.shape[1], picture.shape[0]), (), limbs))

    def look_harder(self, picture: Picture, first: View) -> View:
        """For where a disc may be missing: a closer look for things of the discs' own size, with a lower bar."""
        if (usual := _usual_disc(first)) is None:
            return first
        sound = [s.outline for s in first.sightings if is_sized(s.outline, usual)]
        finds = self._find(picture, min(CLOSE_RADIUS / usual.radius, 1.0, LARGEST_SIDE / max(first.size)))[0]
        new = [f for f in finds if is_sized(f.outline, usual, 2) and not any(alike(old, f.outline) for old in sound)]
        return self._with(new, picture, first, usual)

    def look_at(self, picture: Picture, first: View, guesses: list[Ellipse]) -> View:
        """Where a thing was seen to come, though the finder takes it for a print on the mat. It must show whole."""
        seen = self._with([Find(guess, VOUCHED) for guess in guesses], picture, replace(first, sightings=()))
        candidates = [(1.0, each) for each in first.sightings] + [(LATE, s) for s in seen.sightings if _is_whole(s)]
        return replace(first, sightings=tuple(distinct_things(candidates)))

    def _with(self, finds: list[Find], picture: Picture, known: View, wanted: Ellipse | None = None) -> View:
        """Verifies the proposals, and suppresses all but the best of those that claim the same pixels.

        A disc like `wanted` needs no support from the finder, if the look model is sure of it too.
        """
        finds, candidates = distinct_finds(finds), [(1.0, sighting) for sighting in known.sightings]
        for find, sighting in zip(finds, self._inspector.settle(picture, [f.outline for f in finds]), strict=True):
            if wanted is None:
                candidates.append((reality(find, sighting), sighting))
            elif _may_be_missed(sighting, wanted, known):
                sighting = self.reconsider(picture, sighting)
                candidates.append((LATE * reality(find, sighting, LEAST_AGREEMENT), sighting))
        return replace(known, sightings=tuple(distinct_things(candidates, wanted)))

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
        return max(whole, key=lambda sighting: sighting.outline.radius) if whole else self._by_its_rim(picture)

    def _by_its_rim(self, picture: Picture) -> Sighting | None:
        """In flat light a disc may pass for print, but its rim still draws a small and a large guess together."""
        height, width = picture.shape[:2]
        outlines = [Ellipse(width / 2, height / 2, *[share * min(height, width)] * 2) for share in RIM_GUESSES]
        for _ in range(3):
            first, second = self._inspector.settle(picture, outlines, looks=1)
            outlines = [first.outline, second.outline]
        return first if first.visible > WHOLE and shift(first.outline, second.outline) < ONE_RIM else None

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


def _usual_disc(view: View) -> Ellipse | None:
    """Of two sizes the smaller: the finder takes a pile for one large disc more often than art for a small one."""
    discs = [sighting.outline for sighting in view.sightings if sighting.is_disc and sighting.visible > 0.5]
    if not discs:
        return None
    sizes, pluses, crosses = zip(*(disc.log_shape for disc in discs), strict=True)
    return Ellipse.from_log_shape(0, 0, statistics.median_low(sizes), *map(statistics.median, (pluses, crosses)))


def _may_be_missed(sighting: Sighting, wanted: Ellipse, known: View) -> bool:
    if sighting.real < CONCEIVABLE or not is_sized(sighting.outline, wanted):
        return False
    return not any(alike(old.outline, sighting.outline) and is_sized(old.outline, wanted) for old in known.sightings)


def _usual_radius(finds: list[Find], largest: float) -> float:
    radii = [find.outline.radius for find in finds if find.support > 0.45 and find.outline.radius < largest]
    return statistics.median(radii or [0.0])


def _is_whole(sighting: Sighting) -> bool:
    return sighting.visible > WHOLE and sighting.real > CONCEIVABLE
