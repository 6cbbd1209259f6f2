"""What the state machine is told of one rest, and what it may ask about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.judge.lie import depth_in
from slamvision.judge.setting import Setting
from slamvision.sighting import Look, Sighting

SURE_FLIGHTS = 2  # frames; a single one may show a finger's shadow
BY_HAND = 1.8  # radii
TELLING_VIEW = 0.4  # share of a face; the side of a smaller part is a guess
SURE_SIDE = 0.9  # the model's chance
MOST_OUTBOUND = 64  # places; a throw leaves fewer
FIXED_CAMERA: Array = np.eye(2, 3)

Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Motion:
    """What went on between two stills. Seconds are those of real life."""

    seconds: float = 0.0
    arm: bool = True  # an arm was over the field
    flights: int = 0  # frames in which something moved with no hand on it
    free_flights: int = 0  # those with no arm over the field at all; discs also slip from a hand that gathers them
    flight_seconds: float = 0.0
    handled_seconds: float = 0.0  # for which an arm moved over the field after the first flight
    outbound: tuple[Point, ...] = ()  # where things flew beyond the field, or near the picture's edge

    @property
    def thrown(self) -> bool:
        return self.free_flights >= SURE_FLIGHTS

    def then(self, later: Motion) -> Motion:
        handled = later.seconds if self.thrown and later.arm else later.handled_seconds
        return Motion(
            self.seconds + later.seconds,
            self.arm or later.arm,
            self.flights + later.flights,
            self.free_flights + later.free_flights,
            self.flight_seconds + later.flight_seconds,
            self.handled_seconds + handled,
            (self.outbound + later.outbound)[-MOST_OUTBOUND:],
        )


NO_MOTION = Motion(arm=False)


@dataclass(frozen=True, eq=False)
class Still:
    time: float  # when the rest began
    size: tuple[int, int]
    sightings: tuple[Sighting, ...]
    field: Array | None = None
    motion: Motion = NO_MOTION  # since the previous still
    hand: Array | None = None  # small, boolean, spanning the picture: what a hand hides; None if the field is free
    from_first: Array | None = None  # 2×3, from the source's first frame; None for a camera that never moved
    picture: object = None  # for the witness; the state machine never looks into it
    spares: tuple[Sighting, ...] = ()  # they have lain just so since before the last slam
    caveats: tuple[str, ...] = ()  # why no verdict from this picture is to be trusted

    def carried(self, outline: Ellipse, source: Still) -> Ellipse:
        """Where that place of another still is in this one."""
        here, there = (
            np.vstack([FIXED_CAMERA if still.from_first is None else still.from_first, (0, 0, 1)])
            for still in (self, source)
        )
        return outline.transformed((here @ np.linalg.inv(there))[:2])

    def in_field(self, outline: Ellipse) -> bool:
        return self.field is None or bool(depth_in(self.field, np.array([(outline.x, outline.y)]))[0] > 0)

    def under_hand(self, outline: Ellipse) -> bool:
        """In whole or in part."""
        if self.hand is None:
            return False
        cells = np.array(self.hand.shape[::-1])
        points = np.vstack([outline.rim(16), (outline.x, outline.y)])
        columns, rows = np.clip(points * cells / self.size, 0, cells - 1).astype(int).T
        return bool(self.hand[rows, columns].any())

    def by_hand(self, outline: Ellipse) -> bool:
        """For a sighting, which is itself left out of what the hand hides."""
        return self.under_hand(replace(outline, major=BY_HAND * outline.major, minor=BY_HAND * outline.major))

    @property
    def discs(self) -> list[Sighting]:
        return [sighting for sighting in self.sightings if is_disc(sighting)]


@dataclass(frozen=True)
class Glimpse:
    """A sighting, with the still that it belongs to."""

    still: Still
    sighting: Sighting

    def outline_in(self, still: Still) -> Ellipse:
        return self.sighting.outline if still is self.still else still.carried(self.sighting.outline, self.still)

    def place_in(self, still: Still) -> Glimpse:
        """Whatever another still shows at this place."""
        return Glimpse(still, replace(self.sighting, outline=self.outline_in(still)))


class Witness(Protocol):
    """Answers from the pixels, which cost time."""

    def setting(self, still: Still) -> Setting:
        """For the coming round. Ask only once there is a slam."""

    def recognise(self, glimpse: Glimpse) -> Sighting:
        """With its likenesses alone, which cost far less than its print."""

    def examine(self, glimpse: Glimpse) -> Sighting:
        """With its likenesses and its print."""

    def recall(self, glimpse: Glimpse) -> Sighting:
        """As examined, with what other views of the same face have shown in this match."""

    def note_stack(self, top: Glimpse) -> None:
        """This topped a stack that was slammed, so it is a staked disc's front."""

    def resemblance(self, first: Glimpse, second: Glimpse) -> float:
        """The evidence, in nats, that they show the same face."""

    def lies_alike(self, first: Glimpse, second: Glimpse) -> bool:
        """For two glimpses of one place: whether they show the same face at the same angle."""

    def caveats(self) -> tuple[str, ...]:
        """Why what `examine` found is not to be trusted."""


def is_disc(sighting: Sighting) -> bool:
    return sighting.printed > 0.5


def is_slammer(sighting: Sighting) -> bool:
    return sighting.looks[Look.SLAMMER] > 0.5


def is_surely_slammer(sighting: Sighting) -> bool:
    return sighting.visible > TELLING_VIEW and sighting.looks[Look.SLAMMER] > SURE_SIDE


def side_of(sighting: Sighting) -> Look:
    return max(Look.FRONT, Look.REVERSE, key=sighting.looks.__getitem__)


def sure_side(sighting: Sighting) -> Look | None:
    side = side_of(sighting)
    return side if sighting.visible > TELLING_VIEW and sighting.looks[side] > SURE_SIDE else None
