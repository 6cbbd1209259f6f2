"""What lies where. A stay is one thing at one place, from its coming to rest until it is found gone."""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from slamvision.geometry import Ellipse, depth_in
from slamvision.sighting import Look, Sighting
from slamvision.tracking.observation import Observation, Point

MOST_VIEWS = 4  # of one stay
MOST_SPARES = 16  # that are remembered once they are gone
REACH_SECONDS = 0.15  # a limb that was by a disc so shortly before it moved has moved it
ONE_PILE = 1.4  # radii between centres; a skewed stack leans no further
MOST_STRAYS = 3  # with more discs about, the stack is not built yet
STACKED = 0.5  # the model's chance that a disc lies on another


@dataclass(eq=False)
class Stay:
    views: list[Sighting]
    after: float
    since: float
    by_hand: bool
    resemblances: Mapping[Sighting, float]
    seen: float  # when it last showed lying there
    reached: float = -np.inf  # when a limb was last by it
    was_free: bool = False  # it has shown with no limb by it
    left: bool = False
    spare: bool = False  # it has lain through a slam
    played: bool = False  # a slam or its uncovering left it here

    @property
    def latest(self) -> Sighting:
        return self.views[-1]

    @cached_property
    def fullest(self) -> Sighting:
        return max(self.views, key=lambda view: round(view.visible, 1))

    @property
    def outline(self) -> Ellipse:
        return self.fullest.outline

    @property
    def is_disc(self) -> bool:
        return self.fullest.is_disc

    @property
    def was_handled(self) -> bool:
        return self.reached >= self.seen - REACH_SECONDS

    def add_view(self, view: Sighting) -> None:
        self.views.append(view)
        del self.views[1 : 1 - MOST_VIEWS]
        vars(self).pop("fullest", None)

    def holds(self, point: Point) -> bool:
        return math.dist(point, (self.outline.x, self.outline.y)) < self.outline.radius

    def radii_from(self, other: "Stay") -> float:
        return self.outline.radii_to(other.outline)

    def resemblance(self, earlier: "Stay") -> float | None:
        return max((self.resemblances[view] for view in earlier.views if view in self.resemblances), default=None)


class Stays:
    """Those that have not been found gone."""

    def __init__(self) -> None:
        self.lying: list[Stay] = []
        self._hidden_spares = deque[Stay](maxlen=MOST_SPARES)
        self.field: tuple[Point, ...] | None = None

    def update(self, seen: Observation) -> tuple[list[Stay], list[Stay]]:
        """Gives those that came and those that left."""
        again = {arrival.again: arrival.sighting for arrival in seen.arrivals if arrival.again}
        for stay in self.lying:
            stay.left = stay.latest in seen.departures
            if stay.latest in seen.reached or seen.unseen:
                stay.reached = seen.time
            if not stay.left and stay.latest not in seen.covered and not seen.blind:
                stay.seen = seen.time
                stay.was_free |= stay.reached < seen.time
            if stay.latest in again:
                stay.add_view(again[stay.latest])
        came = [
            Stay([new.sighting], new.after, new.since, new.by_hand, new.resemblances, seen.time, spare=new.overlooked)
            for new in seen.arrivals
            if not new.again
        ]
        left = [stay for stay in self.lying if stay.left]
        self._hidden_spares += [stay for stay in left if stay.spare]
        for stay in came:  # a disc lay on it, or the detector lost it for a while
            stay.spare |= any(_is_same_outline(stay, spare) for spare in self._hidden_spares)
            stay.spare |= stay.after < 0 < stay.since and not self.in_field(stay)  # a knee has hidden it from the start
        self.lying = [stay for stay in self.lying if not stay.left] + came
        return came, left

    def in_field(self, stay: Stay) -> bool:
        return _holds(self.field, (stay.outline.x, stay.outline.y))

    def piles(self) -> list["Pile"]:
        """Those in the field that may be the stack, the likeliest first."""
        things = [s for s in self.lying if not s.spare and s.fullest.looks[Look.OTHER] < 0.9 and self.in_field(s)]
        groups = [group for group in _grouped(things) if any(s.fullest.visible > 0.5 or s.by_hand for s in group)]
        if len(groups) > 1 + MOST_STRAYS:  # spares, as no field is known yet and no slam has shown them up
            groups = [group for group in groups if max(stay.since for stay in group) >= 0 or _is_high(group)]
        tops = [max(discs, key=_on_top) for group in groups if (discs := discs_among(group))]
        piles = [Pile(tuple(group), tuple(top for top in tops if top not in group)) for group in groups]
        return sorted(piles, key=lambda pile: (pile.is_stack, pile.may_be_stack, pile.top.since), reverse=True)


@dataclass(frozen=True)
class Pile:
    stays: tuple[Stay, ...]
    strays: tuple[Stay, ...]  # the tops of the others: spares, an ordinary Slammer, or discs not yet gathered

    @cached_property
    def top(self) -> Stay:
        return max(self.stays, key=_on_top)

    @cached_property
    def may_be_stack(self) -> bool:
        """From straight above, a stack looks like one disc."""
        is_alone = len(self.strays) <= MOST_STRAYS and sum(stray.played for stray in self.strays) <= 1
        is_put_down = self.top.by_hand and not self.strays  # plain art may look like anything
        return (self.top.is_disc or _is_high(self.stays) or is_put_down) and is_alone and not self.top.played

    @cached_property
    def is_stack(self) -> bool:
        """Artwork up, and not to be mixed up with another disc: it shows its height, or a hand put it among them."""
        is_newest = self.top.by_hand and all(stray.since < self.top.since for stray in self.strays)
        stands_out = not self.strays or ((_is_high(self.stays) or is_newest) and not any(s.played for s in self.strays))
        return self.may_be_stack and stands_out and self.top.is_disc and self.top.fullest.sure_side is not Look.REVERSE

    def without_held(self) -> "Pile":
        """A Slammer that is held still to take aim seems to lie beside the stack."""
        return replace(self, strays=tuple(stray for stray in self.strays if stray.was_free or not stray.by_hand))


def _is_high(stays: Sequence[Stay]) -> bool:
    return len(stays) > 1 or stays[0].latest.covers > STACKED


def _on_top(stay: Stay) -> float:
    return stay.latest.visible + stay.latest.covers


@lru_cache(maxsize=256)
def _holds(field: tuple[Point, ...] | None, point: Point) -> bool:
    return field is None or bool(depth_in(np.array(field), np.array([point]))[0] > 0)


def _grouped(stays: Iterable[Stay]) -> list[list[Stay]]:
    groups: list[list[Stay]] = []
    for stay in stays:
        near = [group for group in groups if any(stay.radii_from(other) < ONE_PILE for other in group)]
        groups = [*(group for group in groups if group not in near), [*(s for group in near for s in group), stay]]
    return groups


def _is_same_outline(first: Stay, second: Stay) -> bool:
    """As no disc that is thrown or stacked comes to lie by chance."""
    return first.radii_from(second) + abs(first.outline.radius / second.outline.radius - 1) < 0.12


def discs_among(stays: Sequence[Stay]) -> list[Stay]:
    return [stay for stay in stays if stay.is_disc]
