"""Notices throws from how arms and loose things move about the stack. A miss leaves little else to go by."""

import math
from collections import deque
from typing import Any

import numpy as np

from slamvision.arrays import Array
from slamvision.bundled_files import SPOTTER
from slamvision.geometry import Ellipse, project
from slamvision.tracking.observation import SPOTTING_SECONDS, Observation, Point, Sought, Throw
from slamvision.vision.layouts import (
    SEGMENTS,
    SPOTTER_AHEAD,
    SPOTTER_CUES,
    SPOTTER_EVENTS,
    SPOTTER_RATE,
    SPOTTER_RINGS,
    SPOTTER_STEPS,
)
from slamvision.vision.runtime import open_model, sigmoid
from slamvision.vision.segmenter import Segments

AT_STACK = 1.6  # radii
FAR = 20.0  # radii, for what is not there at all
SAME_FACE = 8.0  # nats
FAINTEST = 0.02  # chance
PEAK_STEPS = round(SPOTTING_SECONDS * SPOTTER_RATE) - SPOTTER_AHEAD - 1  # without a better one, before a throw is told


class ThrowCues:
    """Sums the masks up in rings around the stack, so that neither the mat nor a player's side matters."""

    def __init__(self) -> None:
        self._stack: Ellipse | None = None  # the latest
        self._laid_for: tuple[float, ...] = ()
        self._hand: Array | None = None
        self._time = 0.0

    def stack_in(self, segments: Segments, sought: Sought, to_cells: Array) -> Point:
        """The picture's middle, until there has been one."""
        self._stack = stack = sought.target or self._stack
        height, width = segments.limb.shape
        x, y = project(to_cells, np.array([(stack.x, stack.y)]))[0].tolist() if stack else (width / 2, height / 2)
        return x, y

    def of(self, segments: Segments, seen: Observation, sought: Sought, radius: float, to_cells: Array) -> Array:
        """`radius` is in cells."""
        x, y = self.stack_in(segments, sought, to_cells)
        if self._laid_for != (laid_for := (round(x), round(y), round(radius, 1))):
            rows, columns = np.indices(segments.limb.shape).reshape(2, -1)
            self._laid_for, self._radii = laid_for, np.hypot(columns - x, rows - y) / radius
            rings = np.eye(len(SPOTTER_RINGS) + 1, dtype=np.float32) / np.float32(math.pi * radius**2)
            self._rings = rings[:, np.searchsorted(SPOTTER_RINGS, self._radii)].copy()
        hand = np.minimum(segments.limb + segments.held, 1).ravel()
        steps = SPOTTER_RATE * min(0.2, max(0.03, seen.time - self._time))
        gained = (hand - (hand if self._hand is None else self._hand)) / steps
        self._hand, self._time = hand, seen.time
        masks = [*(getattr(segments, name).ravel() for name in SEGMENTS), np.maximum(gained, 0), np.maximum(-gained, 0)]
        flights = np.zeros(len(SPOTTER_RINGS) + 1)
        for flight in seen.flights:
            gap = math.dist(project(to_cells, np.array([flight.place]))[0], (x, y)) / radius
            flights[np.searchsorted(SPOTTER_RINGS, gap)] += flight.chance
        nearness = [2 / (1 + self._radii[mask > 0.5].min(initial=FAR)) for mask in (hand, segments.held.ravel())]
        state = [*nearness, sought.target is not None, min(1.0, sought.piles / 4)]
        cues = np.concatenate([*(self._rings @ mask for mask in masks), flights, self._changes(seen), state])
        return cues.astype(np.float32)

    def _changes(self, seen: Observation) -> Array:
        """What has come, away from the stack or at it, alone or by hand; Slammers; what has left; the top's return."""

        def at_stack(outline: Ellipse) -> bool:
            return self._stack is not None and outline.distance(self._stack) < AT_STACK * self._stack.radius

        changes = np.zeros(8)
        for new in (each for each in seen.arrivals if not each.again and not each.overlooked):
            is_there = at_stack(new.sighting.outline)
            changes[2 * is_there + new.by_hand] += 1
            changes[4] += new.sighting.is_slammer
            changes[7] = max(changes[7], is_there * min(1, max(new.resemblances.values(), default=0) / SAME_FACE))
        for old in seen.departures:
            changes[5 + at_stack(old.outline)] += 1
        return changes


class ThrowSpotter:
    """Tells of each throw `SPOTTING_SECONDS` after it has landed."""

    def __init__(self) -> None:
        self._session: Any = None
        self._steps = deque([np.zeros(SPOTTER_CUES, np.float32)] * SPOTTER_STEPS, SPOTTER_STEPS)
        self._step = self._fed = -SPOTTER_STEPS
        self._chances = deque([0.0] * 3 * PEAK_STEPS, 3 * PEAK_STEPS)

    def feed(self, time: float, cues: Array | None) -> Throw | None:
        """With no cues, nothing has moved since the last."""
        throw, now = None, math.floor(time * SPOTTER_RATE)
        for step in range(self._step, min(now, self._step + SPOTTER_STEPS)):
            throw = self._judge(step) or throw
            self._steps.append(lasting := self._steps[-1].copy())
            lasting[SPOTTER_EVENTS] = 0
        if cues is not None:
            self._steps[-1], self._fed = np.maximum(cues, self._steps[-1]) if self._fed == now else cues, now
        self._step = now
        return throw

    def _judge(self, step: int) -> Throw | None:
        """Every other step is enough, as a throw shows in three. Nobody throws at strewn discs."""
        has_target, piles = self._steps[-SPOTTER_AHEAD - 4][-2:]
        is_due = step % 2 == 0 and step - self._fed < SPOTTER_AHEAD and (has_target or not piles)
        self._chances.append(self._chance() if is_due else 0.0)
        chance = self._chances[-1 - PEAK_STEPS]
        if chance < FAINTEST or int(np.argmax(self._chances)) != len(self._chances) - 1 - PEAK_STEPS:
            return None
        return Throw((step + 0.5 - SPOTTER_AHEAD - PEAK_STEPS) / SPOTTER_RATE, chance)

    def _chance(self) -> float:
        self._session = self._session or open_model(SPOTTER, threads=1)
        return float(sigmoid(self._session.run(None, {"cues": np.array(self._steps).T[None]})[0]).item())
