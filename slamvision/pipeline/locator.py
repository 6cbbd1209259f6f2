"""Which round things lie where. The detector takes most of the referee's time, so it sees only what has changed."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse, project, zoom_of
from slamvision.pipeline.background import BackgroundModel, grown
from slamvision.pipeline.patches import PATCH_MARGIN, Patch, Patches, resemblances_of
from slamvision.pipeline.stabiliser import Keyframe, carried
from slamvision.sighting import PLAIN_VIEW, Sighting, View
from slamvision.tracking.observation import Arrival, Sought
from slamvision.vision.detector import DiscDetector

GUESSED_RADIUS = 0.03  # of the picture's longer side, until a disc has been seen
LARGEST_RADIUS = 0.2  # of the shorter side; a larger round thing leaves no room to play, and is the mat
RADII_KEPT = 25  # of the latest whole discs, whose median is the size to look for
SURE_RADII = 5  # of those, from which a larger disc no longer casts doubt on the size
MARGIN = 2.2  # radii around a change; holds the whole of any disc that it touches

FAINT_THING = 0.2  # the segmenter's chance from which the detector is asked
THICK = 0.4  # radii from a patch's edge to its core; a disc that is seen at 55° has more

TOUCHED = 0.08  # share of a face that has changed; it may have moved, or more of it may show
COVERED = 0.3  # share of a face that is changed or under a limb
IN_HAND = 0.45  # share of a face under a limb, from which a sighting is not of something that lies
REACH = 2.5  # radii from a disc's centre; a finger also moves a disc by pushing its neighbour
SAME_PLACE = 0.15  # radii; outlines and the camera's map are each good to about a third of this
HIDDEN_PLACE = 0.4  # radii more for a disc that is all hidden, whose outline is a guess
LIES_ALIKE = 0.7  # correlation; a face that is out of focus or in another light stays above it
SMALL = 0.8  # of the usual radius; a disc at the field's far side is larger
RAISED = 1.45  # of the usual radius; a Slammer that lies near the camera is smaller
UNTOUCHED = 0.87  # the same where it may have been swapped: the reverses of a series stay below
LAST_TO_MOVE = 0.3  # seconds by which a thing may seem to move after the hand that moved it has gone


@dataclass(frozen=True, eq=False)
class Place:
    """The cells of a thing that lies, as flat indices."""

    face: Array
    reach: Array


class DiscLocator:
    def __init__(
        self, detector: DiscDetector, patches: Patches, size: tuple[int, int], background: BackgroundModel
    ) -> None:
        self._detector, self._patches, self._size, self._background = detector, patches, size, background
        self._places: dict[Sighting, Place] = {}
        self._suspects: set[Sighting] = set()  # a limb has been on them
        self._opening: tuple[Keyframe, list[Sighting]] | None = None  # the first look
        self._radii = deque[float](maxlen=RADII_KEPT)
        self._first_radii: list[float] = []  # what lay there from the start may be a pattern of the floor
        self._to_cells: Array = np.eye(3)

    @property
    def lying(self) -> list[Sighting]:
        return list(self._places)

    @property
    def known_radius(self) -> float | None:
        """On the ground."""
        return statistics.median(radii) if (radii := self._radii or self._first_radii) else None

    @property
    def radius(self) -> float:
        return self.known_radius or GUESSED_RADIUS * max(self._size)

    @property
    def cell_radius(self) -> float:
        return self.radius * zoom_of(self._to_cells)

    def lay_on(self, to_cells: Array) -> None:
        self._to_cells = to_cells
        self._places = {sighting: self._place(sighting) for sighting in self._places}

    def mask(self) -> Array:
        things = np.zeros_like(self._background.hand)
        for place in self._places.values():
            things.put(place.face, True)
        return grown(things, 1)

    def covered(self) -> frozenset[Sighting]:
        unsure = self._background.hand | self._background.changed | self._background.moving
        hidden = (s for s, place in self._places.items() if unsure.take(place.face).mean() > COVERED)
        return frozenset(hidden) | self._suspects

    @property
    def has_suspects(self) -> bool:
        return any(not self._background.hand.take(self._places[each].face).any() for each in self._suspects)

    def check(self, keyframe: Keyframe) -> Array:
        """The cells of those that a limb has left otherwise than it found them. One reverse is much like another."""
        background, differing = self._background, np.zeros_like(self._background.hand)
        for sighting, place in self._places.items():
            if background.hand.take(place.face).mean() > COVERED:
                self._suspects.add(sighting)
            elif sighting in self._suspects and background.is_settled(place.face):
                self._suspects.remove(sighting)
                differing.put(place.face, not self._lies_alike(sighting, keyframe, UNTOUCHED))
        return differing

    def reached(self) -> frozenset[Sighting]:
        return frozenset(s for s, place in self._places.items() if self._background.hand.take(place.reach).any())

    def look(
        self, keyframe: Keyframe, where: Array | None, sought: Sought, loose: Array
    ) -> tuple[list[Arrival], set[Sighting]]:
        """What has come and what has left among those cells. With None, all that lies in the open is seen anew.

        Unless a round is being uncovered, the detector sees only changes that have some chance of a `loose` thing.
        """
        background = self._background
        unsettled = background.hand | background.moving | (background.changed if where is None else False)
        touched = {
            sighting
            for sighting, place in self._places.items()
            if where is None or where.take(place.face).mean() > TOUCHED
        }
        found = self._detect(keyframe, where, loose, bool(sought.anywhere))
        least = LIES_ALIKE if where is None else UNTOUCHED
        kept, arrivals = set(self._places) - touched, list[Arrival]()
        is_opening, self._opening = self._opening is None, self._opening or (keyframe, found)
        for seen in sorted(found, key=lambda seen: -seen.visible):
            new = replace(seen, outline=carried(seen.outline, keyframe.to_ground))
            place = self._place(new)
            if unsettled.take(place.face).mean() > IN_HAND or any(_is_at(old, new) for old in kept):
                continue
            if self._radii and new.outline.radius > RAISED * self.radius:
                continue
            if where is not None and grown(where, 2).take(place.face).mean() < TOUCHED:
                continue
            there = sorted((old for old in touched if _is_at(old, new)), key=partial(_misfit, new))
            if again := next((old for old in there if self._lies_alike(old, keyframe, least, seen.mask)), None):
                touched.remove(again)
                del self._places[again]
            pixels, outline = keyframe.around(seen.outline, PATCH_MARGIN)
            self._patches[new], self._places[new] = Patch(pixels, replace(seen, outline=outline), keyframe.roll), place
            arrival = self._arrival(new, place, again)
            arrivals.append(replace(arrival, overlooked=not is_opening and self._was_overlooked(new)))
            if _is_plain_disc(new) and not (again or arrivals[-1].overlooked):
                (self._first_radii if is_opening else self._radii).append(new.outline.radius)
        if self._opening[0].frame is not keyframe.frame:
            self._opening[0].frame.slim()  # it is kept for the whole match
        left = {old for old in touched if self._has_left(old, keyframe, arrivals, where is None)}
        for old in left:
            del self._places[old]
        self._suspects &= set(self._places)
        covered = self.covered()
        away, tops = (
            [old for old in each if old not in self._places or old in covered]
            for each in (sought.anywhere, sought.nearby)
        )
        compare = partial(resemblances_of, anywhere=away, nearby=tops, patches=self._patches)
        return [each if each.again else replace(each, resemblances=compare(each.sighting)) for each in arrivals], left

    def _detect(self, keyframe: Keyframe, where: Array | None, loose: Array, is_eager: bool) -> list[Sighting]:
        if where is None:
            picture, detector = keyframe.frame.picture, self._detector
            radius, largest = self.radius * zoom_of(keyframe.from_ground), LARGEST_RADIUS * min(keyframe.frame.size)
            if self.known_radius:
                return list(detector.look_harder(picture, detector.look(picture, radius)).sightings)
            return [seen for seen in detector.look(picture, radius).sightings if seen.outline.radius < largest]
        found = []
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(
            grown(where, MARGIN * self.cell_radius / 2).view(np.uint8)
        )
        for label, box in enumerate(boxes[1:, :4].tolist(), 1):
            change = where & (labels == label)
            things = change & (loose > FAINT_THING)
            for seen in self._detect_in(keyframe, box, change, things) if is_eager or things.any() else ():
                if (labels.take(self._cells(carried(seen.outline, keyframe.to_ground), 0.5)) == label).any():
                    found.append(seen)
        return found

    def _detect_in(self, keyframe: Keyframe, box: Sequence[int], change: Array, things: Array) -> list[Sighting]:
        """Around a box of cells."""
        (x, y, width, height), radius = box, self.radius * zoom_of(keyframe.from_ground)
        to_frame = keyframe.from_ground @ np.linalg.inv(self._to_cells)
        corners = project(to_frame, np.array([(x, y), (x + width, y), (x, y + height), (x + width, y + height)]) - 0.5)
        left, top = np.maximum(corners.min(axis=0) - MARGIN * radius / 2, 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(axis=0) + MARGIN * radius / 2, keyframe.frame.size).astype(int).tolist()
        if min(right - left, bottom - top) < radius:
            return []
        crop = keyframe.frame.part((left, top, right, bottom))
        view = self._detector.look(crop, radius if self._radii else None)
        # A ring on the mat would pass for the stack in it, but nothing is larger than the change that it made.
        extent = max(cv2.boundingRect(change.view(np.uint8))[2:]) / 2 * zoom_of(to_frame)
        largest = min(RAISED * max(extent, radius), LARGEST_RADIUS * min(keyframe.frame.size))
        most = min(RAISED * radius, largest) if self._radii else largest
        view = replace(view, sightings=tuple(seen for seen in view.sightings if seen.outline.radius < most))
        view = self._explain(crop, view, things, keyframe.to_ground @ [(1, 0, left), (0, 1, top), (0, 0, 1)], radius)
        is_size_doubted = not view.sightings and things.any() and 0 < len(self._radii) < SURE_RADII
        unsized = self._detector.look(crop).sightings if is_size_doubted else ()
        if any(_is_plain_disc(seen) and most < seen.outline.radius < largest for seen in unsized):
            self._radii.clear()  # the size came from a fingertip, and would hide every disc of the match
            return self._detect_in(keyframe, box, change, things)
        return [replace(seen, outline=seen.outline.shifted(left, top)) for seen in view.sightings]

    def _explain(self, crop: Picture, view: View, things: Array, to_ground: Array, radius: float) -> View:
        """Any of `things` that the view leaves unexplained get a closer look, and are then proposed themselves."""
        from_cells = np.linalg.inv(self._to_cells @ to_ground)

        def unexplained(view: View) -> list[Ellipse]:
            blobs = self._blobs(things, [carried(seen.outline, to_ground) for seen in view.sightings])
            return [replace(carried(blob, from_cells), major=radius, minor=radius) for blob in blobs]

        if guesses := unexplained(view):
            view, first = self._detector.look_harder(crop, view), view
            guesses = guesses if view.sightings == first.sightings else unexplained(view)
        return self._detector.look_at(crop, view, guesses) if guesses else view

    def _blobs(self, things: Array, found: Sequence[Ellipse]) -> list[Ellipse]:
        """In cells: the patches of `things` that no outline explains, and that are thick enough for a disc."""
        strange = things.astype(np.uint8)
        for outline in found:
            strange.put(self._cells(outline, 1.1), 0)
        radius = self.cell_radius
        cores = cv2.distanceTransform(strange, cv2.DIST_L2, 3) > THICK * radius
        return [Ellipse(x, y, radius, radius) for x, y in cv2.connectedComponentsWithStats(cores.view(np.uint8))[3][1:]]

    def _lies_alike(
        self, old: Sighting, keyframe: Keyframe, least: float = LIES_ALIKE, shown: Array | None = None
    ) -> bool:
        pixels, place = keyframe.around(carried(old.outline, keyframe.from_ground), PATCH_MARGIN)
        alike = self._patches[old].correlation(pixels, place, keyframe.roll, shown)
        return alike is not None and alike > least

    def _has_left(self, old: Sighting, keyframe: Keyframe, arrivals: Sequence[Arrival], unchanged: bool) -> bool:
        """The detector may have overlooked it, or a limb may hide it."""
        if any(
            _is_at(old, new.sighting) and not new.again and new.sighting.visible > old.visible - 0.2 for new in arrivals
        ):
            return True
        hidden = self._background.hand.take(self._places[old].face).mean()
        changed = self._background.changed.take(self._places[old].face).mean()
        if (unchanged and changed < COVERED) or (hidden > TOUCHED and changed < COVERED):
            return False
        return not self._lies_alike(old, keyframe)

    def _arrival(self, sighting: Sighting, place: Place, again: Sighting | None) -> Arrival:
        background, face = self._background, place.face
        pending = background.changed.take(face)
        after = float(np.median(np.where(pending, background.clear_at.take(face), background.came_after.take(face))))
        since = float(np.median(background.open_since().take(face[pending]))) if pending.any() else after
        limb = float(background.limb_at.take(self._cells(sighting.outline, 1.3)).max())
        stirred = float(np.quantile(background.stirred_at.take(face), 0.75))
        by_hand = limb >= max(after, stirred - LAST_TO_MOVE)
        return Arrival(sighting, after, since, by_hand, again=again)

    def _was_overlooked(self, sighting: Sighting) -> bool:
        """A letter on the mat may pass for a disc at any time."""
        assert self._opening
        keyframe, found = self._opening
        was_disc = sighting.outline.radius > SMALL * self.radius and any(_is_at(old, sighting) for old in found)
        return not was_disc and self._lies_alike(sighting, keyframe)

    def _place(self, sighting: Sighting) -> Place:
        return Place(self._cells(sighting.outline, 0.9), self._cells(sighting.outline, REACH))

    def _cells(self, outline: Ellipse, radii: float) -> Array:
        """At least one, also for an outline beyond the small picture."""
        small, mask = carried(outline, self._to_cells), np.zeros(self._background.hand.shape, np.uint8)
        axes = 2 * radii * small.major, 2 * radii * small.minor
        cv2.ellipse(mask, ((small.x, small.y), axes, math.degrees(small.angle)), (1,), -1)
        mask[min(max(round(small.y), 0), len(mask) - 1), min(max(round(small.x), 0), len(mask[0]) - 1)] = 1
        return np.flatnonzero(mask)


def _is_plain_disc(sighting: Sighting) -> bool:
    return sighting.is_disc and sighting.visible > PLAIN_VIEW


def _is_at(old: Sighting, new: Sighting) -> bool:
    hidden = 1 - min(old.visible, new.visible)
    return old.outline.distance(new.outline) < (SAME_PLACE + HIDDEN_PLACE * hidden) * new.outline.radius


def _misfit(new: Sighting, old: Sighting) -> float:
    return old.outline.distance(new.outline) + abs(old.outline.radius - new.outline.radius)
