"""How each disc lies, and where one could be hiding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse, depth_in
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Question
from slamvision.rules import OnBorder, Reason
from slamvision.sighting import Sighting

RIM_ERROR = 0.045  # radii, about 1 mm: what an outline and a drawn border together may be off by
FOUND_BORDER_ERROR = 0.06  # radii more: a lens bends the sides that we fit as straight
ROUGH_ERROR = 0.4  # radii, where no edge bears the field model out
ROUGH_SLIPS = 0.2  # share of its answers that may be stray ones; if more disagree, it cannot tell that side
HIDDEN_RIM_ERROR = 0.12  # radii more, for a disc that is all hidden
WHOLE = 0.87  # share of a face; the mask of an open one gives more
FLAT_DEGREES = 33.0  # a disc that rests on a Slammer or a pile leans less
STEEP_DEGREES = 55.0  # past this it is on its rim; between the two, people decide
STEEPEST_CAMERA_DEGREES = 35.0
NARROWEST_VIEW_DEGREES = 30.0  # across a picture; things that lie apart are seen from other angles

OVERLAPPING = 0.85  # distance between centres, where 1 is touching
PILE_CHANCE = 0.35


@dataclass(frozen=True)
class Placement:
    reason: Reason | None = None  # why it is neutral, if it is
    doubt: Question | None = None  # set where it may be neutral or not
    outside: bool = False  # its centre is off the field

    @property
    def may_count(self) -> bool:
        return self.reason is None or self.doubt is not None


def _normal(outline: Ellipse) -> Array:
    """Of the face, up to a mirror image that one picture cannot tell."""
    cos = outline.minor / outline.major
    sin = math.sqrt(max(0.0, 1 - cos**2))
    return np.array([-sin * math.sin(outline.angle), sin * math.cos(outline.angle), cos])


def _lean(sighting: Sighting, sightings: Sequence[Sighting], size: tuple[int, int]) -> float:
    """The least lean, in degrees, that explains its outline. The other things show how the floor is tilted."""
    normal = _normal(sighting.outline)
    others = [other.outline for other in sightings if other is not sighting and other.visible > 0.7]
    flat = [other for other in others if math.hypot(*other.log_shape[1:]) < 0.6]  # narrower ones are no flat things
    if not flat:
        return max(0.0, math.degrees(math.acos(normal[2])) - STEEPEST_CAMERA_DEGREES / 2)
    floor = _normal(Ellipse.from_log_shape(0, 0, 0, *map(median, zip(*(o.log_shape[1:] for o in flat), strict=True))))
    lean = math.degrees(math.acos(min(1.0, abs(normal[:2] @ floor[:2]) + normal[2] * floor[2])))
    return lean - NARROWEST_VIEW_DEGREES * min(map(sighting.outline.distance, flat)) / max(*size, 1)


def _rim_depths(border: Array, outline: Ellipse) -> Array:
    return _kept_depths(np.asarray(border, float).tobytes(), outline)


@lru_cache(maxsize=2048)  # the same rounds are weighed again with every disc that is uncovered
def _kept_depths(border: bytes, outline: Ellipse) -> Array:
    return depth_in(np.frombuffer(border).reshape(-1, 2), outline.rim())


def _against_border(sighting: Sighting, setting: Setting) -> Placement:
    outline, (width, height) = sighting.outline, setting.size
    error = outline.radius * (RIM_ERROR + HIDDEN_RIM_ERROR * (1 - sighting.visible))
    if setting.field is None:
        frame = np.array([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5
        beyond = [_rim_depths(rough, outline).min() < ROUGH_ERROR * outline.radius for rough in setting.rough_fields]
        is_cut = _rim_depths(frame, outline).min() < -error
        return Placement(doubt=Question.BORDER if is_cut or sum(beyond) > ROUGH_SLIPS * len(beyond) else None)
    error += outline.radius * FOUND_BORDER_ERROR * (not setting.field_agreed)
    depths = _rim_depths(setting.field, outline)
    outside = bool(median(depths.tolist()) < 0)
    decisive = depths.max() if setting.on_border is OnBorder.COUNTS else depths.min()
    reason = None if decisive > 0 else Reason.EDGE if depths.max() > 0 else Reason.OFF_FIELD
    return Placement(reason, Question.BORDER if abs(decisive) < error else None, outside)


def _is_oddly_cut(sighting: Sighting, sightings: Sequence[Sighting], setting: Setting) -> bool:
    """Partly hidden with nothing on it: so looks a steep disc whose outline was drawn too round."""
    outline, (width, height) = sighting.outline, setting.size
    in_frame = min(outline.x, outline.y, width - outline.x, height - outline.y) > outline.radius
    alone = all(o is sighting or outline.distance(o.outline) > outline.radius + o.outline.radius for o in sightings)
    return sighting.visible < WHOLE and in_frame and alone and outline.minor < 0.85 * outline.major


def placement_of(sighting: Sighting, sightings: Sequence[Sighting], setting: Setting) -> Placement:
    lie = _against_border(sighting, setting)
    lean = _lean(sighting, sightings, setting.size)
    if lie.may_count and lean <= STEEP_DEGREES and _is_oddly_cut(sighting, sightings, setting):
        return Placement(lie.reason, lie.doubt or Question.LEAN, lie.outside)
    if not lie.may_count or lean < FLAT_DEGREES + 15 * (1 - sighting.visible):
        return lie
    if lean > STEEP_DEGREES and sighting.visible > 0.6:
        return Placement(Reason.EDGE, None, lie.outside)
    return Placement(lie.reason, lie.doubt or Question.LEAN, lie.outside)


def _overlap_gaps(sighting: Sighting, sightings: Sequence[Sighting]) -> list[float]:
    outline = sighting.outline
    gaps = (outline.distance(o.outline) / (outline.radius + o.outline.radius) for o in sightings if o is not sighting)
    return [gap for gap in gaps if gap < OVERLAPPING]


def hiding_chance(sighting: Sighting, sightings: Sequence[Sighting]) -> float:
    """The chance, roughly, that there is room for an unseen disc under this one."""
    return max(sighting.covers, min(0.9, 0.45 * len(_overlap_gaps(sighting, sightings))))


def room_under(sighting: Sighting, sightings: Sequence[Sighting]) -> float:
    """Like `hiding_chance`, but rims that barely overlap hide little more than a single disc does."""
    room = sum(min(0.45, 1.5 * (OVERLAPPING - gap)) for gap in _overlap_gaps(sighting, sightings))
    return max(sighting.covers, min(0.9, room))


def likeliest_pile(sightings: Sequence[Sighting]) -> tuple[Sighting | None, float]:
    """The sighting that most likely hides a disc, if any looks like a pile, and the most room under any."""
    chances = [hiding_chance(sighting, sightings) for sighting in sightings]
    chance, room = max(chances, default=0.0), max((room_under(s, sightings) for s in sightings), default=0.0)
    return sightings[chances.index(chance)] if chance > PILE_CHANCE else None, room
