"""What the state machine is told of one rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.judge.following.motion import NO_MOTION, Motion
from slamvision.judge.lie import depth_in
from slamvision.sighting import Look, Sighting

BY_HAND = 1.8  # radii
TELLING_VIEW = 0.4  # share of a face; the side of a smaller part is a guess
SURE_SIDE = 0.9  # the model's chance
FIXED_CAMERA: Array = np.eye(2, 3)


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


def motion_up_to(stills: Sequence[Still]) -> Motion:
    return reduce(Motion.then, (still.motion for still in stills), NO_MOTION)


def is_disc(sighting: Sighting) -> bool:
    return sighting.printed > 0.5


def is_slammer(sighting: Sighting) -> bool:
    return sighting.looks[Look.SLAMMER] > 0.5


def held_slammers(still: Still) -> list[Ellipse]:
    return [s.outline for s in still.sightings if is_slammer(s) and still.by_hand(s.outline)]


def is_surely_slammer(sighting: Sighting) -> bool:
    return sighting.visible > TELLING_VIEW and sighting.looks[Look.SLAMMER] > SURE_SIDE


def side_of(sighting: Sighting) -> Look:
    return max(Look.FRONT, Look.REVERSE, key=sighting.looks.__getitem__)


def sure_side(sighting: Sighting) -> Look | None:
    side = side_of(sighting)
    return side if sighting.visible > TELLING_VIEW and sighting.looks[side] > SURE_SIDE else None
