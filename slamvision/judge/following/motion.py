"""What went on between two stills."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

SURE_FLIGHTS = 2  # frames; a single one may show a finger's shadow
MOST_OUTBOUND = 64  # places; a throw leaves fewer

Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Motion:
    """Seconds are those of real life."""

    seconds: float = 0.0
    arm: bool = True  # an arm was over the field
    flights: int = 0  # frames in which something moved with no hand on it
    free_flights: int = 0  # those with no arm over the field at all; discs also slip from a hand that gathers them
    flight_seconds: float = 0.0
    handled_seconds: float = 0.0  # for which an arm moved over the field after the first flight
    outbound: tuple[Point, ...] = ()  # where things flew beyond the field, or near the picture's edge
    longest_gap: float = 0.0  # seconds between two frames: a slow computer skips them, and a stream drops out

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
            max(self.longest_gap, later.longest_gap),
        )


NO_MOTION = Motion(arm=False)
