"""Compares two glimpses: whether they show the same face, and whether it has moved."""

import math
from functools import lru_cache

import numpy as np

from slamvision.arrays import Picture
from slamvision.capture.frame import Frame
from slamvision.judge.following.still import Glimpse, Still
from slamvision.referee.glance import correlation
from slamvision.sighting import Look, Sighting
from slamvision.vision.matching.comparison import compare
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import weigh

REMEMBERED_FACES = 48  # those of the last few stills
UNLIKE = -10.0  # nats; the most that two whole faces can say against being the same
COLOUR_GAP_PER_NAT = 3.5  # grey levels
SAME_FACE = 3.0  # nats
SAME_ANGLE = math.radians(7)  # matching is good to about 2°
PLAINLY_ALIKE = 0.93  # correlation; the reverses of a series reach it only at the same angle
PLAINLY_UNLIKE = 0.4  # a face that is out of focus or in another light stays above it


def picture_of(still: Still) -> Picture:
    assert isinstance(still.picture, Frame)
    return still.picture.picture


class Sameness:
    def __init__(self) -> None:
        self._faces: dict[Sighting, Face] = {}
        self._compared = lru_cache(maxsize=REMEMBERED_FACES)(_compared)

    def resemblance(self, first: Glimpse, second: Glimpse) -> float:
        faces = [self._face(glimpse) for glimpse in _lesser_first(first, second)]
        # A wrong outline spoils the match, but not the colours. Taking one disc for two would count it twice.
        return max(self._compared(*faces)[0], -_colour_gap(*faces) / COLOUR_GAP_PER_NAT)

    def lies_alike(self, first: Glimpse, second: Glimpse) -> bool:
        if first.sighting is second.sighting:
            return True
        lesser, fuller = _lesser_first(first, second)
        place = lesser.outline_in(fuller.still)
        roll = _roll(fuller.still) - _roll(lesser.still)
        alike = correlation(picture_of(lesser.still), lesser.sighting, picture_of(fuller.still), place, roll)
        if not PLAINLY_UNLIKE < alike < PLAINLY_ALIKE:
            return alike >= PLAINLY_ALIKE
        evidence, turn = self._compared(self._face(lesser), self._face(fuller))
        return evidence > SAME_FACE and abs(math.remainder(turn - roll, math.tau)) < SAME_ANGLE

    def forget(self) -> None:
        self._faces.clear()
        self._compared.cache_clear()

    def _face(self, glimpse: Glimpse) -> Face:
        if glimpse.sighting not in self._faces:
            if len(self._faces) >= REMEMBERED_FACES:
                del self._faces[next(iter(self._faces))]
            self._faces[glimpse.sighting] = Face.seen(picture_of(glimpse.still), glimpse.sighting)
        return self._faces[glimpse.sighting]


def _lesser_first(*glimpses: Glimpse) -> list[Glimpse]:
    """Only the first face's hidden part is left out of a comparison."""
    return sorted(glimpses, key=lambda glimpse: glimpse.sighting.visible)


def _compared(face: Face, other: Face) -> tuple[float, float]:
    """The evidence that they are the same, and the turn between them."""
    (comparison,) = compare(face, [other])
    if comparison is None:
        return 0.0, 0.0
    # Weighed as a reverse, on which one wrong letter tells a disc from its siblings.
    identity = weigh(comparison, face.share, Look.REVERSE)[1]
    return max(identity, UNLIKE * face.share**2), comparison.turn


def _colour_gap(face: Face, other: Face) -> float:
    shown = [one.colours[one.window.shown > 0.5] for one in (face, other)]
    if not all(map(len, shown)):
        return 0.0
    first, second = (np.quantile(colours[::7], (0.2, 0.5, 0.8), axis=0) for colours in shown)
    return float((np.abs(first - second) * (1, 3, 3)).mean())  # the colour contrasts span less than brightness


def _roll(still: Still) -> float:
    """Radians by which the camera has turned."""
    if still.from_first is None:
        return 0.0
    (xx, xy, _), (yx, yy, _) = still.from_first.tolist()
    return math.atan2(yx - xy, xx + yy)
