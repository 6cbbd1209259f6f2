"""What a hand holds while it aims. Where an ordinary disc is the Slammer, little else tells it from the pool."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

from slamvision.arrays import Picture
from slamvision.geometry import Ellipse
from slamvision.pipeline.patches import Patch, Patches
from slamvision.pipeline.stabiliser import Keyframe, carried
from slamvision.sighting import Sighting
from slamvision.tracking.observation import Point
from slamvision.vision.detector import DiscDetector

FAINTEST = 0.08  # plainness; the detector has the last word
FARTHEST = 10.0  # radii from the stack; under a tilted camera a raised hand seems far to the side
STEP_SECONDS = 0.12  # between the views that are kept
KEPT = 32  # views; a doubtful miss has its verdict some seconds later
AIM_SECONDS = 1.2  # before the hit; earlier, the hand may have held the pool
DOWNSTROKE_SECONDS = 0.1  # later, what flies may be of the pool
LOOKED_AT, ENOUGH = 4, 2  # views of one throw, the plainest; and those of them that show a thing
MARGIN = 2.4  # radii
RAISED = 1.25  # of a disc's radius on the mat
LEAST_SHOWN = 0.5  # share of its face


@dataclass(eq=False)
class _Grip:
    time: float
    plainness: float
    picture: Picture
    place: Ellipse  # in those pixels
    detector: DiscDetector

    @cached_property
    def held(self) -> Sighting | None:
        found = self.detector.look(self.picture, RAISED * self.place.radius).sightings
        there = (each for each in found if each.outline.distance(self.place) < each.outline.radius)
        return max((each for each in there if each.visible > LEAST_SHOWN), key=lambda each: each.visible, default=None)


class Grips:
    """Pixels are kept as they come, and looked at only for a throw."""

    def __init__(self, detector: DiscDetector, patches: Patches) -> None:
        self._detector, self._patches = detector, patches
        self._grips = deque[_Grip](maxlen=KEPT)

    def is_due(self, time: float) -> bool:
        return not self._grips or time - self._grips[-1].time >= STEP_SECONDS

    def note(self, time: float, at: Point, plainness: float, keyframe: Keyframe, stack: Ellipse) -> None:
        place = Ellipse(*at, stack.radius, stack.radius)
        if plainness > FAINTEST and place.distance(stack) < FARTHEST * stack.radius:
            pixels, place = keyframe.around(carried(place, keyframe.from_ground), MARGIN)
            self._grips.append(_Grip(time, plainness, pixels, place, self._detector))

    def forget(self, until: float) -> None:
        while self._grips and self._grips[0].time < until:
            self._grips.popleft()

    def held_before(self, hit: float) -> list[Sighting]:
        aims = (grip for grip in self._grips if DOWNSTROKE_SECONDS < hit - grip.time < AIM_SECONDS)
        found = []
        for grip in nlargest(LOOKED_AT, aims, lambda grip: grip.plainness):
            if grip.held:
                if grip.held not in self._patches:
                    self._patches[grip.held] = Patch.cut(grip.picture, grip.held)
                found.append(grip.held)
            if len(found) == ENOUGH:
                break
        return found
