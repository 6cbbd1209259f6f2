"""Where a disc could be hiding."""

from collections.abc import Sequence

from slamvision.sighting import Sighting

OVERLAPPING = 0.85  # distance between centres, where 1 is touching
PILE_CHANCE = 0.35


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
