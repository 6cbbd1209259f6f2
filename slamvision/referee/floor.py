"""Remembers how the free field looked, to tell when a hand is over it."""

from collections.abc import Sequence

from slamvision.arrays import Array
from slamvision.capture.events import Rest
from slamvision.capture.view import View
from slamvision.judge.following.still import Still
from slamvision.referee.foreground import GAP, arrivals, changes
from slamvision.referee.plane import Plane

FIXTURE_SECONDS = 5.0  # a shadow, a knee or a toy that stays so long is part of the floor
FIXTURE_OVERLAP = 0.8


class Floor:
    """The last still with a free field, or the very first."""

    def __init__(self, still: Still, views: Sequence[View], slowdown: float) -> None:
        self.still, self.views, self._slowdown = still, views, slowdown
        self._older: Sequence[View] | None = None
        self._arrived: tuple[float, Array] | None = None  # since when the same thing has covered the field

    def renew(self, rest: Rest, still: Still, views: Sequence[View]) -> None:
        if not rest.is_repeat:
            self._older = self.views
        self.still, self.views = still, views

    def hand(
        self, rest: Rest, still: Still, views: Sequence[View], changed: Array, limbs: Array, plane: Plane
    ) -> Array | None:
        """What a hand hides, or None if the field is free."""
        things = [sighting.outline for sighting in still.sightings]
        things += [still.carried(sighting.outline, self.still) for sighting in self.still.sightings]
        found = arrivals(self.views, views, changed, plane, things, limbs) > 0
        if found.any() and self._older:  # what only the last floor lacks was a hand that went unnoticed in it
            found &= plane.closed(changes(self._older, views), GAP) > 0
        if found.sum() < plane.face:
            self._arrived = None
            return None
        if self._arrived is None or _overlap(found, self._arrived[1]) < FIXTURE_OVERLAP:
            self._arrived = rest.time, found
        stayed = (rest.time + rest.duration - self._arrived[0]) / self._slowdown
        return None if stayed > FIXTURE_SECONDS else found


def _overlap(first: Array, second: Array) -> float:
    return float((first & second).sum() / (first | second).sum())
