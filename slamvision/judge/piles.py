"""Where a disc could be hiding."""

from collections.abc import Sequence

from slamvision.sighting import Sighting

OVERLAPPING = 0.85  # distance between centres, where 1 is touching
PILE_CHANCE = 0.35


def hiding_chance(sighting: Sighting, sightings: Sequence[Sighting]) -> float:
    """The chance, roughly, that there is room for an unseen disc under this one."""
    outline = sighting.outline
    neighbours = sum(
        outline.distance(other.outline) < OVERLAPPING * (outline.radius + other.outline.radius)
        for other in sightings
        if other is not sighting
    )
    return max(sighting.covers, min(0.9, 0.45 * neighbours))


def likeliest_pile(sightings: Sequence[Sighting]) -> tuple[Sighting | None, float]:
    """The sighting that most likely hides a disc, if any looks like a pile, and that chance."""
    chances = [hiding_chance(sighting, sightings) for sighting in sightings]
    chance = max(chances, default=0.0)
    return sightings[chances.index(chance)] if chance > PILE_CHANCE else None, chance
