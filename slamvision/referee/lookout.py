"""Turns the gate's rests into stills: what lies where, where the field is now, and whether a hand is over it."""

import statistics
from dataclasses import replace

import numpy as np

from slamvision.arrays import Array
from slamvision.capture.events import Rest, Stage
from slamvision.capture.view import View as GateView
from slamvision.judge.following.motion import NO_MOTION, Motion
from slamvision.judge.following.still import Still
from slamvision.referee.flights import FlightWatch
from slamvision.referee.floor import Floor
from slamvision.referee.foreground import HAND_AREA, changes, colour_views, limbs_in
from slamvision.referee.photos import found_field
from slamvision.referee.plane import Plane
from slamvision.referee.second_look import look_again
from slamvision.referee.umpire import Umpire
from slamvision.sighting import Sighting, View

GUESSED_RADIUS = 0.03  # of the picture's longer side, until a disc has been seen
LARGEST_RADIUS = 0.2  # of the shorter side; a larger round thing leaves no room to play, and is the mat
SMALLEST_RADIUS = 19.0  # pixels; the models are trained from 20
WHOLE = 0.8  # share of a face; with less its radius is a guess
CLOSER = 1.3  # times; at another scale the finder overlooks other discs
FIELD_SEARCHES = 3  # free stills in which a mat is looked for

TOO_SMALL = "the discs are too small in this picture to be sure: use the original recording, or move the camera closer"
CAMERA_LOST = "the camera moved and the field was lost: say which discs are in the field, and draw it again"
UNSETTLED = "the recording ends before the discs are seen at rest: say what flipped"


class Lookout:
    """For one source."""

    def __init__(self, umpire: Umpire, source: str, slowdown: float) -> None:
        self._umpire, self._source, self._slowdown = umpire, source, slowdown
        self.field: Array | None = None  # in the first frame's pixels
        self._searches_left = FIELD_SEARCHES
        self._radius: float | None = None  # likewise
        self._flights = FlightWatch(slowdown)
        self._floor: Floor | None = None
        self._plane: Plane | None = None
        self._said_lost = False

    def begin(self, size: tuple[int, int]) -> None:
        self.field = self._umpire.given_field(size, self._source)

    def watch(self, view: GateView, gap: float) -> Motion:
        """Take a frame in which something moves, `gap` seconds after the last. Gives all motion since the still."""
        if self._floor and self._plane:
            self._flights.watch(self._floor.views[0], view, self._plane, gap)
        return self._flights.motion

    def still(self, rest: Rest, gate_view: GateView) -> Still:
        motion = NO_MOTION if rest.is_repeat else self._flights.take()
        scale = float(np.sqrt(abs(np.linalg.det(rest.from_first[:, :2]))))
        still = Still(rest.time, rest.frame.size, (), self._field_in(rest), motion, None, rest.from_first, rest.frame)
        views = colour_views(gate_view)
        changed = changes(self._floor.views, views) if self._floor and not rest.camera_lost else None
        view = self._look(rest, still, scale, changed)
        still = replace(still, sightings=view.sightings)
        radius = _usual_radius(still.discs)
        known = self._radius * scale if self._radius else radius
        self._plane = Plane(gate_view, known or GUESSED_RADIUS * max(view.size), still.field)
        limbs = limbs_in(view.limbs, self._plane)
        if self._floor and changed is not None:
            hand = self._floor.hand(rest, still, views, changed, limbs, self._plane)
        else:
            hand = limbs > 0 if self._plane.faces_on_field(limbs) > HAND_AREA else None
        if hand is None:
            self._radius = radius / scale if radius else self._radius if view.sightings else None
            self._search_field(rest, view)
        still = replace(still, field=self._field_in(rest), hand=hand, caveats=self._caveats(rest, radius))
        if self._floor is None:
            self._floor = Floor(still, views, self._slowdown)
        elif hand is None:
            self._floor.renew(rest, still, views)
        return still

    def _look(self, rest: Rest, still: Still, scale: float, changed: Array | None) -> View:
        radius = self._radius and self._radius * scale
        eye, picture = self._umpire.eye, rest.frame.picture
        if not radius:
            view = eye.look(picture)
            radii = [sighting.outline.radius for sighting in view.sightings]
            plausible = radii and max(radii) < LARGEST_RADIUS * min(view.size)
            return view if plausible else eye.look(picture, GUESSED_RADIUS * max(view.size))
        if rest.is_repeat:
            return eye.look_for_rims(picture, eye.look(picture, radius / CLOSER))
        if not self._floor or changed is None:
            return eye.look(picture, radius)
        earlier = self._floor.still
        carried = [_carried(sighting, earlier, still) for sighting in earlier.sightings]
        return look_again(eye, picture, radius, carried, changed)

    def _field_in(self, rest: Rest) -> Array | None:
        return None if self.field is None else self.field @ rest.from_first[:, :2].T + rest.from_first[:, 2]

    def _search_field(self, rest: Rest, view: View) -> None:
        if self.field is not None or not self._searches_left or not view.sightings:
            return
        self._searches_left -= 1
        if (found := found_field(rest.frame.picture, view)) is not None:
            self.field = (found - rest.from_first[:, 2]) @ np.linalg.inv(rest.from_first[:, :2]).T

    def _caveats(self, rest: Rest, radius: float | None) -> tuple[str, ...]:
        lost = rest.camera_lost and self.field is not None
        if lost and not self._said_lost:
            self._umpire.warn(f"{self._source}: the camera moved at {rest.time:.1f} s, and the field was lost")
        self._said_lost = lost
        faults = {
            CAMERA_LOST: lost,
            TOO_SMALL: radius is not None and radius < SMALLEST_RADIUS,
            UNSETTLED: rest.stage is Stage.CUT_SHORT and not rest.duration,
        }
        return tuple(advice for advice, found in faults.items() if found)


def _carried(sighting: Sighting, source: Still, target: Still) -> Sighting:
    """The same object while the camera stands, so that what was learnt of it is not asked again."""
    outline = target.carried(sighting.outline, source)
    return sighting if outline.distance(sighting.outline) < 0.01 else replace(sighting, outline=outline)


def _usual_radius(discs: list[Sighting]) -> float | None:
    radii = [disc.outline.radius for disc in discs if disc.visible > WHOLE]
    return statistics.median(radii) if radii else None
