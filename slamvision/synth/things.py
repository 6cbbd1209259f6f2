"""What lies on the floor or reaches over it, and where round things come to rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.camera import PinholeCamera
from slamvision.synth.dice import Colour, Dice, from_hsv, shaded

DISC_RADIUS = 20.0  # millimetres
Point = tuple[float, float]
MIDDLE = (0.0, 0.0)


def towards(point: Point, heading: float, distance: float) -> Point:
    return point[0] + distance * math.cos(heading), point[1] + distance * math.sin(heading)


@dataclass(eq=False)
class Puck:
    """Any round thing, with the face that points up."""

    face: Picture
    look: Look
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0  # of the centre of its underside
    radius: float = DISC_RADIUS
    thickness: float = 1.2  # 0 for a picture that is printed on the mat
    spin: float = 0.0
    lean: float = 0.0  # radians off flat
    heading: float = 0.0  # of the lean
    opacity: float = 1.0
    edge: Colour | None = None  # of its side; the face's own by default
    glare: float = 0.0  # 0 to 1
    seed: int = 0  # fixes where the glare falls

    def points(self, unit: Array, level: float = 1.0) -> Array:
        """Where points of the unit disc are in the world; level 1 is the upper face and 0 the lower."""
        downhill = np.array([math.cos(self.heading), math.sin(self.heading), 0.0])
        hinge, up = np.array([-downhill[1], downhill[0], 0.0]), np.array([0.0, 0.0, 1.0])
        slope = downhill * math.cos(self.lean) - up * math.sin(self.lean)
        normal = downhill * math.sin(self.lean) + up * math.cos(self.lean)
        cos, sin = math.cos(self.spin - self.heading), math.sin(self.spin - self.heading)
        axes = np.stack([slope * cos + hinge * sin, hinge * cos - slope * sin])
        world: Array = unit @ axes * self.radius + normal * self.thickness * level + (self.x, self.y, self.z)
        return world

    def outline(self, camera: PinholeCamera) -> Ellipse:
        unit = Ellipse(0, 0, 1, 1).rim(16)
        rim = camera.project(self.points(unit))
        x, y = rim.mean(axis=0)
        return Ellipse.from_shape(x, y, (rim - (x, y)).T @ unit / 8)

    def gap(self, other: "Puck") -> float:
        """The distance between centres, where 1 is just touching."""
        return math.hypot(self.x - other.x, self.y - other.y) / (self.radius + other.radius)


Bone = tuple[Point, Point, float]  # two ends and a half width, in millimetres


@dataclass(eq=False)
class Body:
    """A rounded shape of one material: a hand, a sleeve, a sock, a pencil."""

    bones: list[Bone]
    colour: Colour
    z: float
    limb: bool = True
    cloth: Picture | None = None


def hand(dice: Dice, x: float, y: float, heading: float, z: float = 25.0) -> list[Body]:
    """A hand with its fingertips near x, y and its arm going off along `heading`. The same dice give the same hand."""
    size, mirror = dice.uniform(0.7, 1.1), dice.choice([-1, 1])
    cos, sin = math.cos(heading) * size, math.sin(heading) * size

    def at(back: float, side: float) -> tuple[float, float]:
        return x + back * cos - side * mirror * sin, y + back * sin + side * mirror * cos

    curl, spread = dice.choice([0.25, 0.6, 1, 1]), dice.uniform(1, 1.9)
    bones: list[Bone] = [(at(85, -16), at(125, -8), 24 * size), (at(85, 16), at(125, 8), 24 * size)]
    for side, length in ((-30, 55), (-10, 72), (10, 78), (30, 70)):
        reach = length * min(1, curl * dice.uniform(0.8, 1.5))
        bones.append((at(78, side), at(72 - reach, side * spread), dice.uniform(7.5, 9.5) * size))
    bones += [
        (at(120, 25), at(dice.uniform(55, 80), dice.uniform(45, 75)), 10.5 * size),
        (at(130, 0), at(700, 0), 28 * size),
    ]
    skin = from_hsv(dice.uniform(0.02, 0.09), dice.uniform(0.22, 0.6), dice.choice([0.95, 0.85, 0.8, 0.65, 0.4]))
    sleeve = Body([(at(dice.uniform(190, 300), 0), at(900, 0), 38 * size)], dice.colour(), z + 5)
    return [Body(bones, skin, z), sleeve] if dice.chance(0.6) else [Body(bones, skin, z)]


def leg(dice: Dice, x: float, y: float, heading: float, cloth: Picture | None) -> Body:
    """A knee or a foot in a sock."""
    far = towards((x, y), heading, 600)
    return Body([((x, y), far, dice.uniform(28, 60))], shaded(dice.colour(), 0.85), 30, cloth=cloth)


def stick(dice: Dice, x: float, y: float) -> Body:
    far = towards((x, y), dice.turn(), dice.scale(25, 170))
    return Body([((x, y), far, dice.uniform(2.5, 8))], dice.colour(), 4, limb=False)


def settle(puck: Puck, placed: Sequence[Puck], dice: Dice) -> None:
    """Lets a puck down on what is already there; with its centre unsupported, it tips."""
    puck.z, puck.lean = 0.0, 0.0
    below = [other for other in placed if puck.gap(other) < 0.98]
    if not below:
        return
    support = max(below, key=lambda other: other.z + other.thickness)
    height = support.z + support.thickness
    if puck.gap(support) < 0.5:
        puck.z, puck.lean, puck.heading = height, support.lean, support.heading
    else:
        puck.z = height * 0.7
        puck.lean = min(0.5, math.asin(min(1, puck.z / puck.radius))) * dice.uniform(0.5, 1)
        puck.heading = math.atan2(puck.y - support.y, puck.x - support.x)


def put_beside(puck: Puck, other: Puck, gap: float, dice: Dice) -> None:
    puck.x, puck.y = towards((other.x, other.y), dice.turn(), gap * (puck.radius + other.radius))


def put_apart(puck: Puck, placed: Sequence[Puck], reach: float, dice: Dice, gap: float = 1.05) -> None:
    """Somewhere within `reach` of the origin; clear of the others, if there is room."""
    for _ in range(60):
        puck.x, puck.y = towards(MIDDLE, dice.turn(), reach * math.sqrt(dice.random()))
        if all(puck.gap(other) > gap for other in placed):
            return


def put_touching(puck: Puck, placed: Sequence[Puck], dice: Dice) -> None:
    for _ in range(30):
        put_beside(puck, dice.choice(placed), 1.0, dice)
        if all(puck.gap(other) > 0.99 for other in placed):
            return


def stand_up(puck: Puck, dice: Dice) -> None:
    puck.lean, puck.heading = dice.uniform(0.6, 1.55), dice.turn()
    puck.z = puck.radius * math.sin(puck.lean)
