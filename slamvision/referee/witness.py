"""Answers the state machine's questions from the pictures, each only once."""

import math
from functools import lru_cache

import numpy as np

from slamvision.arrays import Picture
from slamvision.capture.frame import Frame
from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Verdict
from slamvision.referee.glance import correlation
from slamvision.referee.mirror import MirrorCheck
from slamvision.referee.recall import Recall
from slamvision.referee.umpire import Umpire
from slamvision.rules import Pool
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


class PictureWitness:
    def __init__(self, umpire: Umpire, sheet: Scoresheet[Verdict], caveats: tuple[str, ...] = ()) -> None:
        self._umpire, self._sheet, self._caveats = umpire, sheet, caveats
        self._mirror = MirrorCheck(umpire)
        self._recall = Recall()
        self._recalled: dict[Sighting, Sighting] = {}
        self._recognised: dict[tuple[Sighting, Pool | None], Sighting] = {}
        self._examined: dict[tuple[Sighting, Pool | None], Sighting] = {}
        self._faces: dict[Sighting, Face] = {}
        self._compared = lru_cache(maxsize=REMEMBERED_FACES)(_compared)

    def setting(self, still: Still) -> Setting:
        round_ = self._sheet.coming_round()
        return self._umpire.setting(still.size, still.field, round_.pool, round_.mode)

    def recognise(self, glimpse: Glimpse) -> Sighting:
        pool = self._sheet.coming_round().pool
        key = glimpse.sighting, pool
        if key not in self._recognised:
            self._recognised[key] = self._umpire.recognise(picture_of(glimpse.still), glimpse.sighting, pool)
        return self._recognised[key]

    def examine(self, glimpse: Glimpse) -> Sighting:
        pool, picture = self._sheet.coming_round().pool, picture_of(glimpse.still)
        key = glimpse.sighting, pool
        if key not in self._examined:
            self._examined[key] = self._umpire.read(picture, self.recognise(glimpse), pool)
            self._mirror.check(picture, self._examined[key], pool)
            self._recall.note(picture, self._examined[key])
            self._recalled.clear()
        return self._examined[key]

    def recall(self, glimpse: Glimpse) -> Sighting:
        examined = self.examine(glimpse)
        if examined not in self._recalled:
            self._recalled[examined] = self._recall.recall(picture_of(glimpse.still), examined)
        return self._recalled[examined]

    def note_stack(self, top: Glimpse) -> None:
        self._recall.note_stack(picture_of(top.still), top.sighting)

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

    def caveats(self) -> tuple[str, ...]:
        return (*self._caveats, *self._mirror.caveats)

    def forget(self) -> None:
        """After a verdict, so that memory does not grow with the match."""
        self._recognised.clear()
        self._examined.clear()
        self._recalled.clear()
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
