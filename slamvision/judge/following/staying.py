"""Whether a thing lies just as it did."""

from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.following.witness import Witness
from slamvision.sighting import Sighting

SAME_PLACE = 0.15  # radii; outlines and the camera's map are each good to about a third of this
HIDDEN_PLACE = 0.4  # radii more for a disc that is all hidden, whose outline is a guess


def shift(earlier: Glimpse, later: Glimpse) -> float:
    """In radii."""
    outline = later.sighting.outline
    return earlier.outline_in(later.still).distance(outline) / outline.radius


def same_place(earlier: Glimpse, later: Glimpse) -> bool:
    hidden = 1 - min(earlier.sighting.visible, later.sighting.visible)
    return shift(earlier, later) < SAME_PLACE + HIDDEN_PLACE * hidden


def stayed(earlier: Glimpse, later: Glimpse, witness: Witness) -> bool:
    """The same face, at the same place and angle."""
    return same_place(earlier, later) and witness.lies_alike(earlier, later)


def also_in(glimpse: Glimpse, still: Still, witness: Witness) -> bool:
    """Whether another still shows it lying just so, even if it was not sighted there."""
    sighted = (Glimpse(still, sighting) for sighting in still.sightings)
    there = next((other for other in sighted if same_place(glimpse, other)), None)
    return witness.lies_alike(glimpse, there or glimpse.place_in(still))


def unmoved(before: Still, after: Still, witness: Witness) -> list[Sighting]:
    """The sightings of the later still that the earlier one shows too."""
    return [sighting for sighting in after.sightings if also_in(Glimpse(after, sighting), before, witness)]
