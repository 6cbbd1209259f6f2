"""Whether a thing lies just as it did."""

import math

from slamvision.judge.following.still import Glimpse, Still, Witness
from slamvision.sighting import Sighting

SAME_PLACE = 0.15  # radii; outlines and the camera's map are each good to about a third of this
HIDDEN_PLACE = 0.4  # radii more for a disc that is all hidden, whose outline is a guess
SAME_ANGLE = math.radians(7)  # matching is good to about 2°
SAME_FACE = 3.0  # nats


def shift(earlier: Glimpse, later: Glimpse) -> float:
    """In radii."""
    outline = later.sighting.outline
    return earlier.outline_in(later.still).distance(outline) / outline.radius


def same_place(earlier: Glimpse, later: Glimpse) -> bool:
    hidden = 1 - min(earlier.sighting.visible, later.sighting.visible)
    return shift(earlier, later) < SAME_PLACE + HIDDEN_PLACE * hidden


def stayed(earlier: Glimpse, later: Glimpse, witness: Witness) -> bool:
    """The same face, at the same place and angle."""
    if not same_place(earlier, later):
        return False
    resemblance = witness.compare(earlier, later)
    return resemblance.evidence > SAME_FACE and abs(math.remainder(resemblance.turn, math.tau)) < SAME_ANGLE


def also_in(glimpse: Glimpse, still: Still, witness: Witness) -> bool:
    """Whether another still shows it lying just so, even if it was not sighted there."""
    sighted = (Glimpse(still, sighting) for sighting in still.sightings)
    there = next((other for other in sighted if same_place(glimpse, other)), None)
    return (there is not None and stayed(glimpse, there, witness)) or stayed(glimpse, glimpse.place_in(still), witness)


def unmoved(before: Still, after: Still, witness: Witness) -> list[Sighting]:
    """The sightings of the later still that the earlier one shows too."""
    return [sighting for sighting in after.sightings if also_in(Glimpse(after, sighting), before, witness)]
