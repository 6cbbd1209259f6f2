"""What a hand holds while it aims. Where an ordinary disc is the Slammer, little else tells it from the pool."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nsmallest

from slamvision.arrays import Picture
from slamvision.geometry import Ellipse
from slamvision.pipeline.patches import Patch, Patches
from slamvision.pipeline.stabiliser import Keyframe, carried
from slamvision.sighting import Sighting
from slamvision.tracking.observation import Observation
from slamvision.tracking.slams import AIMING
from slamvision.vision.cutout import cut_out
from slamvision.vision.detector import DiscDetector

FASTEST = 15.0  # radii a second; a faster thing is blurred
STEP_SECONDS = 0.1  # between the views that are kept
KEPT = 40  # views; a doubtful miss has its verdict some seconds later
AIM_SECONDS = 1.2  # before the hit; earlier, the hand may have held the pool
LOOKED_AT = 2  # views of one throw, the steadiest
MARGIN = 2.8  # radii
RAISED = 1.25  # of a disc's radius on the mat
LEAST_SHOWN = 0.5  # share of its face


@dataclass(eq=False)
class _Grip:
    time: float
    speed: float
    picture: Picture
    place: Ellipse  # in those pixels
    detector: DiscDetector

    @cached_property
    def held(self) -> Sighting | None:
        found = self.detector.look(self.picture, RAISED * self.place.radius).sightings
        there = (each for each in found if each.outline.distance(self.place) < 0.7 * each.outline.radius)
        return max((each for each in there if each.visible > LEAST_SHOWN), key=lambda each: each.visible, default=None)


class Grips:
    """Pixels are kept as they come, and looked at only for a throw."""

    def __init__(self, detector: DiscDetector, patches: Patches) -> None:
        self._detector, self._patches = detector, patches
        self._grips = deque[_Grip](maxlen=KEPT)
        self._last = Observation(-math.inf)

    def note(self, seen: Observation, keyframe: Keyframe, stack: Ellipse | None) -> None:
        last, self._last = self._last, seen
        if not (seen.aim and last.aim and stack) or (self._grips and seen.time - self._grips[-1].time < STEP_SECONDS):
            return
        place = Ellipse(*seen.aim, stack.radius, stack.radius)
        speed = math.dist(seen.aim, last.aim) / stack.radius / (seen.time - last.time)
        if speed < FASTEST and place.distance(stack) < AIMING * stack.radius:
            pixels, (left, top) = cut_out(keyframe.frame.picture, place := carried(place, keyframe.from_ground), MARGIN)
            self._grips.append(_Grip(seen.time, speed, pixels, place.shifted(-left, -top), self._detector))

    def held_before(self, hit: float) -> list[Sighting]:
        grips = nsmallest(LOOKED_AT, (g for g in self._grips if 0 < hit - g.time < AIM_SECONDS), lambda g: g.speed)
        for grip in grips:
            if grip.held and grip.held not in self._patches:
                self._patches[grip.held] = Patch(grip.picture, replace(grip.held), 0.0)
        return [grip.held for grip in grips if grip.held]
