"""Everyone and everything in a heedless match, each with its path in time. Flights are drawn, not simulated."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slamvision.synth.dice import Dice
from slamvision.synth.faces import DrawnDesign
from slamvision.synth.film_script import FilmConditions, PuckRole, PuckTruth, Shot
from slamvision.synth.heedless_limbs import LimbPath, Pose, Shape, foot_shape, hand_shape
from slamvision.synth.tables import DrawnTable
from slamvision.synth.things import DISC_RADIUS, MIDDLE, Point, Puck, leg, settle, towards

CLEARLY = 7.0  # millimetres between a rim and the border
GRID = 6.0
LONGEST_PAUSE = 6.0  # seconds
APART = 2 * DISC_RADIUS + 4  # between centres
SHOULDER = 800.0  # millimetres from the middle
Motion = Callable[[float], Puck]  # of the time


class Places:
    def __init__(self, table: DrawnTable, dice: Dice) -> None:
        self._camera, self._dice, self._border = table.camera, dice, table.border.astype(np.float32)
        xs, ys = (np.arange(-reach, reach, GRID) for reach in np.abs(table.border).max(axis=0))
        self._grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        self._depths = np.array([self.inside(point) for point in self._grid.tolist()])

    def inside(self, point: Point) -> float:
        """Millimetres to the border; negative beyond it."""
        return cv2.pointPolygonTest(self._border, point, True)

    def in_picture(self, point: Point, margin: float) -> bool:
        """By a margin in millimetres, which may be negative."""
        camera = self._camera
        (x, y), pad = camera.project(np.array([point]))[0], margin * camera.zoom
        return bool(pad < x < camera.width - pad and pad < y < camera.height - pad)

    def free(self, near: Point, taken: Sequence[Point], apart: float = APART, depth: float = 0.0) -> Point:
        """The nearest place clearly within the field and clear of all that is taken, or else the clearest."""
        grid = self._grid[self._depths >= min(DISC_RADIUS + CLEARLY + 1 + depth, self._depths.max())]
        if taken:
            others = np.array(taken)
            room = np.sqrt(((grid[:, :1] - others[:, 0]) ** 2 + (grid[:, 1:] - others[:, 1]) ** 2).min(axis=1))
            grid = grid[room >= min(apart, room.max())]
        x, y = grid[((grid - near) ** 2).sum(axis=1).argmin()].tolist()
        return x + self._dice.uniform(-0.7, 0.7), y + self._dice.uniform(-0.7, 0.7)

    def beside(self, heading: float, beyond: float) -> Point:
        """So many millimetres outside the border, seen from the middle along `heading`."""
        point = MIDDLE
        while (left := self.inside(point) + beyond) > 0.5:
            point = towards(point, heading, left)
        return point

    def away(self, heading: float, start: Point = MIDDLE) -> Point:
        """Out of the picture, however the camera shakes."""
        point = start
        while self.in_picture(point, -70) and math.hypot(*point) < 680:
            point = towards(point, heading, 25)
        return point

    def seen_beside(self, beyond: float, taken: Sequence[Point], apart: float) -> Point | None:
        """Such a place that is whole in the picture and clear of what is taken, if there is one."""
        for _ in range(30):
            point = self.beside(self._dice.turn(), beyond)
            if self.in_picture(point, 2 * DISC_RADIUS) and all(math.dist(point, other) > apart for other in taken):
                return point
        return None


class Trajectory:
    """Stretches are added in order, and each lasts until the next."""

    def __init__(self, tag: PuckTruth, faces: tuple[Puck, Puck]) -> None:
        self.tag, self.faces, self._touched_tag = tag, faces, replace(tag, touched=True)
        self._times = [-math.inf]
        self._stretches: list[tuple[Puck | Motion | None, PuckTruth]] = [(None, tag)]
        self.puck: Puck | None = None  # where it last lay; None if it has left the picture since

    @property
    def lying(self) -> Puck:
        assert self.puck is not None
        return self.puck

    @property
    def place(self) -> Point:
        return self.lying.x, self.lying.y

    @property
    def flipped(self) -> bool:
        return self.puck is not None and self.puck.face is self.faces[1].face

    def at(self, time: float) -> tuple[Puck, PuckTruth] | None:
        state, tag = self._stretches[bisect_right(self._times, time) - 1]
        return None if state is None else (state if isinstance(state, Puck) else state(time), tag)

    def move(self, time: float, motion: Puck | Motion | None, touched: bool = False) -> None:
        self._times.append(max(time, self._times[-1]))
        self._stretches.append((motion, self._touched_tag if touched else self.tag))

    def rest(self, time: float, puck: Puck | None) -> None:
        self.move(time, puck)
        self.puck = puck

    def hold(
        self, time: float, hand: LimbPath, grip: tuple[float, float, float] = (0, 0, 0), turn: bool = False
    ) -> None:
        """It follows the hand, `grip` away from it. One that is out of the picture comes in artwork up."""
        start, first = self.puck or self.faces[0], hand.pose(time)
        slack = (start.x - first.x - grip[0], start.y - first.y - grip[1]) if self.puck else (0.0, 0.0)

        def held(now: float) -> Puck:
            pose, left = hand.pose(now), max(0.0, 1 - (now - time) / 0.16)
            x, y = pose.x + grip[0] + slack[0] * left, pose.y + grip[1] + slack[1] * left
            return self._turned(start, math.pi * (1 - left) * turn, x, y, pose.z + grip[2], start.spin, start.heading)

        self.move(time, held, touched=True)

    def slide(self, time: float, seconds: float, end: Puck, touched: bool = False) -> None:
        start = self.lying

        def sliding(now: float) -> Puck:
            share = (now - time) / seconds
            way = share * share * (3 - 2 * share) if touched else 1 - (1 - share) ** 2
            x, y, z, spin = _between(start, end, way)
            return replace(start, x=x, y=y, z=z, spin=spin)

        self.move(time, sliding, touched)
        self.rest(time + seconds, end)

    def fly(self, time: float, seconds: float, end: Puck, hop: float, whole_turns: int, leaves: bool = False) -> None:
        """It tumbles through the air, bounces once and slides. One that `leaves` does not slow down."""
        start = self.lying
        angle = math.pi * (2 * whole_turns + (start.face is not end.face))
        heading, airborne = (
            math.atan2(end.y - start.y, end.x - start.x),
            seconds if leaves else min(0.45, 0.6 * seconds),
        )

        def flying(now: float) -> Puck:
            share, air = (now - time) / seconds, min(1.0, (now - time) / airborne)
            x, y, _, spin = _between(start, end, share if leaves else 1 - (1 - share) ** 2.5)
            bounce = abs(math.sin(math.tau * air**1.6)) * (1 - air) * 1.5
            z = start.z + (end.z - start.z) * air + hop * bounce
            return self._turned(start, angle * air, x, y, z, spin, heading)

        self.move(time, flying)
        self.rest(time + seconds, None if leaves else end)

    def roll(self, time: float, seconds: float, end: Puck, reach: float) -> None:
        """On its rim, in a spiral that closes on `end`, where it wobbles down."""
        start, outwards = self.lying, math.atan2(-end.y, -end.x)

        def rolling(now: float) -> Puck:
            share, risen = (now - time) / seconds, min(1.0, (now - time) / 0.3)
            turn, radius = outwards + 2.2 * seconds * (share + share**4), reach * (1 - share)
            x, y = end.x + radius * math.cos(turn), end.y + radius * math.sin(turn)
            lean = 1.45 * math.sqrt(1 - share**5) * min(1.0, 8 * (1 - share)) * risen
            x, y = start.x + (x - start.x) * risen, start.y + (y - start.y) * risen
            spin = end.spin + 4 * seconds * (1 - share)
            shown = end if risen > 0.6 else start
            return replace(shown, x=x, y=y, z=end.radius * math.sin(lean), lean=lean, heading=turn + math.pi, spin=spin)

        self.move(time, rolling)
        self.rest(time + seconds, end)

    def _turned(self, start: Puck, angle: float, x: float, y: float, z: float, spin: float, heading: float) -> Puck:
        half_turns = round(angle / math.pi)
        lean = angle - half_turns * math.pi
        face = self.faces[((start.face is self.faces[1].face) + half_turns) % 2]
        z += start.radius * abs(math.sin(lean))
        return replace(face, x=x, y=y, z=z, spin=spin, lean=abs(lean), heading=heading + math.pi * (lean < 0))


def _between(start: Puck, end: Puck, way: float) -> tuple[float, float, float, float]:
    return (
        start.x + (end.x - start.x) * way,
        start.y + (end.y - start.y) * way,
        start.z + (end.z - start.z) * way,
        start.spin + (end.spin - start.spin) * way,
    )


@dataclass(frozen=True)
class PlayerHands:
    seat: float  # the heading from the middle
    thrower: LimbPath
    helper: LimbPath  # the other hand
    exit: Pose  # where both hands take things to


class MatchScene:
    def __init__(self, table: DrawnTable, traits: FilmConditions) -> None:
        self.table, self.traits, self.dice = table, traits, table.dice
        dice = self.dice
        self.places = Places(table, dice)
        self.movers: list[LimbPath] = []
        self.furniture: list[Point] = []  # what is beside the field for good
        self.discs = [self._disc(key, PuckRole.POOL, design) for key, design in enumerate(table.pool)]
        first, second = (
            replace(table.slammer, face=face, look=look)
            for face, look in zip(table.slammer_faces, table.slammer_looks, strict=True)
        )
        self.slammer = Trajectory(PuckTruth(len(self.discs), PuckRole.SLAMMER, None), (first, second))
        seat = dice.choice([0, math.pi]) + dice.gauss(0, 0.3) if dice.chance(0.75) else dice.turn()
        gap = dice.gauss(math.pi, 0.25) if dice.chance(0.8) else dice.choice([-1, 1]) * dice.uniform(1.2, 2)
        self.players = [self._player(seat), self._player(seat + gap)]
        self.spares: list[Trajectory] = []
        for key, design in enumerate(table.spares, len(self.discs) + 1):
            if place := self.places.seen_beside(dice.uniform(30, 70), self.furniture, 55):
                self.spares.append(spare := self._disc(key, PuckRole.SPARE, design))
                spare.rest(-math.inf, self.laid(spare, place, dice.chance(0.5)))
                self.furniture.append(place)

    def _disc(self, key: int, role: PuckRole, design: DrawnDesign) -> Trajectory:
        return Trajectory(PuckTruth(key, role, design), (self.table.disc(design, False), self.table.disc(design, True)))

    def _mover(self, kind: str, shape: Shape, root: Point, home: Pose) -> LimbPath:
        self.movers.append(LimbPath(len(self.movers), kind, shape, root, home, self.dice))
        return self.movers[-1]

    def _player(self, seat: float) -> PlayerHands:
        dice, side, seed = self.dice, self.dice.choice([-1, 1]), self.dice.getrandbits(32)
        idle = away = Pose(*self.places.away(seat), 20, gone=True)
        if self.traits.fidgeting:
            place = self.places.beside(seat - side * dice.uniform(0.2, 0.5), dice.uniform(25, 50))
            idle = Pose(*place, 10, fidget=dice.uniform(3, 12))
            self.furniture += [place, towards(place, seat, 70)]
        for offset in (-1, 1) if self.traits.knees else ():
            heading, knee = seat + offset * dice.uniform(0.25, 0.7), leg(dice, 0, 0, 0, None)
            place = self.places.beside(heading, knee.bones[0][2] + dice.uniform(20, 55))
            self._mover("knee", (knee,), towards(place, heading, 600), Pose(*place, 0, fidget=dice.scale(2, 10)))
            self.furniture.append(place)
        thrower = self._mover("hand", hand_shape(seed, side), towards(MIDDLE, seat + 0.15 * side, SHOULDER), away)
        helper = self._mover("hand", hand_shape(seed, -side), towards(MIDDLE, seat - 0.3 * side, SHOULDER), idle)
        return PlayerHands(seat, thrower, helper, away)

    def pause(self) -> float:
        """Seconds for which the players stop before their next move."""
        return self.dice.scale(0.5, LONGEST_PAUSE) if self.traits.unhurried and self.dice.chance(0.5) else 0.0

    def walk_through(self, time: float) -> None:
        """A sibling strides over the field, and treads on none of it."""
        dice, heading = self.dice, self.dice.turn()
        shape, pace = foot_shape(dice), dice.uniform(0.35, 0.6)
        before, after = self.places.beside(heading + math.pi, 130), self.places.beside(heading, 130)
        falls = [towards(before, heading, -450), before, after, towards(after, heading, 550)]
        for side in (-1, 1):
            first, *rest = (towards(fall, heading + math.pi / 2, 60 * side) for fall in falls)
            foot = self._mover("foot", shape, towards(first, heading, -5000), Pose(*first, 20, gone=True))
            for step, fall in enumerate(rest):
                over = (foot.last.x + fall[0]) / 2, (foot.last.y + fall[1]) / 2
                foot.go(time + pace * (2 * step + (side > 0)), 0.6 * pace, Pose(*over, 90), thrust=True)
                foot.go(time, 0.6 * pace, Pose(*fall, 20, gone=fall is rest[-1]))

    def laid(self, piece: Trajectory, place: Point, flipped: bool, under: Sequence[Puck] = ()) -> Puck:
        spin = piece.puck.spin if piece.puck else piece.faces[0].spin
        puck = replace(piece.faces[flipped], x=place[0], y=place[1], spin=spin)
        settle(puck, under, self.dice)
        return puck

    def taken(self, but: Sequence[Trajectory] = ()) -> list[Point]:
        return [piece.place for piece in (*self.discs, self.slammer) if piece.puck and piece not in but]

    def shot(self, time: float) -> Shot:
        seen = [found for piece in (*self.spares, *self.discs, self.slammer) if (found := piece.at(time))]
        seen.sort(key=lambda found: found[0].z)
        limbs = sorted((limb for mover in self.movers if (limb := mover.limb(time))), key=lambda limb: limb.z)
        return Shot(tuple(puck for puck, _ in seen), time=time, tags=tuple(tag for _, tag in seen), limbs=tuple(limbs))
