"""The shots that a film is made of: where everything is at each moment, and what the camera and the light do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum

import numpy as np

from slamvision.arrays import Array
from slamvision.synth.camera import PinholeCamera
from slamvision.synth.canvas import turned
from slamvision.synth.dice import Dice
from slamvision.synth.faces import DrawnDesign
from slamvision.synth.heedless_limbs import Limb
from slamvision.synth.things import Point, Puck

RATE = 30  # frames per second
RING_SECONDS = 2.0


@dataclass(frozen=True)
class Hand:
    x: float
    y: float
    heading: float  # towards the shoulder
    seed: int
    z: float = 25.0


class PuckRole(StrEnum):
    POOL = "pool"
    SLAMMER = "slammer"
    SPARE = "spare"


@dataclass(frozen=True)
class PuckTruth:
    """The truth about one puck of a shot."""

    key: int  # the same throughout a film; for a disc of the pool, its index there
    role: PuckRole
    design: DrawnDesign | None  # None for the Slammer
    touched: bool = False  # a hand holds, pushes or presses it


@dataclass(frozen=True)
class PassingShadow:
    """The soft shadow of someone who passes the lamp."""

    x: float
    y: float
    radius: float  # millimetres
    depth: float  # the share of light that it takes


@dataclass(frozen=True)
class Shot:
    """One frame. Equal shots give equal pictures, so a rest is drawn once."""

    pucks: tuple[Puck, ...]
    hand: Hand | None = None
    light: float = 1.0
    defocus: float = 0.0  # pixels
    bump: Point = (0.0, 0.0)  # pixels
    time: float = field(default=0.0, compare=False)
    # Only heedless films have these:
    tags: tuple[PuckTruth, ...] = ()  # one for each puck
    limbs: tuple[Limb, ...] = ()
    roll: float = 0.0  # radians by which the picture is turned about its middle
    shade: PassingShadow | None = None


@dataclass(frozen=True)
class FilmConditions:
    rate: int = 30  # frames per second
    hand_held: bool = False
    ringing: bool = False  # the tripod, after each slam
    hunting: bool = False  # the exposure control
    dim: bool = False
    knees: bool = False
    fidgeting: bool = False
    shadows: bool = False
    sibling: bool = False
    wayward: bool = False  # no two throws are made alike, and arms go to the stack for nothing
    unhurried: bool = False  # players stop to look, count and argue

    @classmethod
    def random(cls, dice: Dice) -> "FilmConditions":
        rate, hand_held = dice.choice([15, 24, 30, 30]), dice.chance(0.25)
        return cls(
            rate,
            hand_held,
            ringing=dice.chance(0.5) and not hand_held,
            hunting=dice.chance(0.8),
            dim=dice.chance(0.6 if rate == 15 else 0.1),
            knees=dice.chance(0.85),
            fidgeting=dice.chance(0.85),
            shadows=dice.chance(0.35),
            sibling=dice.chance(0.25),
        )

    @property
    def shutter(self) -> float:
        """The share of a frame's time for which it is open."""
        return 0.7 if self.dim else 0.35

    def __str__(self) -> str:
        present = [each.name.replace("_", "-") for each in fields(self) if getattr(self, each.name) is True]
        return ", ".join([f"{self.rate} fps", *present])


def picture_motion(shot: Shot, camera: PinholeCamera) -> Array:
    """The 2×3 matrix from the pixels that `camera` projects to those of the shot's picture."""
    turn, middle = turned(shot.roll), np.array([camera.width - 1, camera.height - 1]) / 2
    return np.column_stack([turn, middle - turn @ middle + shot.bump])


def filmed(
    shots: Sequence[Shot], hits: Sequence[float], traits: FilmConditions, camera: PinholeCamera, dice: Dice
) -> list[Shot]:
    """The shots with the camera's motion and the light. The first has no motion."""
    times = np.array([shot.time for shot in shots])
    motion = _held(times, dice) if traits.hand_held else np.zeros((3, len(times)))
    for hit in hits if traits.ringing else ():
        since, heading = np.clip(times - hit, 0, RING_SECONDS), dice.turn()
        ring = np.sin(since * dice.uniform(5, 11) * math.tau) * np.exp(-since / dice.uniform(0.2, 0.5))
        swing = np.array([math.cos(heading), math.sin(heading), dice.gauss(0, 0.0005)]) * dice.uniform(1.5, 5)
        motion += np.outer(swing, ring * (since < RING_SECONDS))
    motion[:2] *= min(camera.width, camera.height) / 540
    lights = _hunting(shots, traits.rate, dice) if traits.hunting else [1.0] * len(shots)
    level = dice.uniform(0.4, 0.65) if traits.dim else 1.0
    shades = _shades(times.tolist(), dice) if traits.shadows else [None] * len(shots)
    return [
        replace(shot, bump=(x, y), roll=roll, light=level * light, shade=shade)
        for shot, (x, y, roll), light, shade in zip(shots, motion.T.tolist(), lights, shades, strict=True)
    ]


def _held(times: Array, dice: Dice) -> Array:
    """Rows of x, y and roll: a slow drift, a sway and a tremor."""
    bands = ((0.02, 0.08, 14.0), (0.15, 0.6, 4.5), (1.0, 2.5, 1.3), (4.0, 7.0, 0.6))  # hertz, hertz, pixels
    motion = np.zeros((3, len(times)))
    for row, unit in zip(motion, (1.0, 1.0, 0.0013), strict=True):
        for low, high, reach in bands:
            wave = np.sin(times * dice.scale(low, high) * math.tau)
            row += wave * reach * unit * dice.uniform(0.5, 1) * dice.choice([-1, 1])
    return motion


def _hunting(shots: Sequence[Shot], rate: int, dice: Dice) -> list[float]:
    """The gain follows how much arm is in the picture, late and with overshoot."""
    pull, pace, damping = dice.uniform(0.06, 0.2) * dice.choice([-1, 1]), dice.uniform(3, 7), dice.uniform(0.25, 0.7)
    lights, light, speed = [], 1.0, 0.0
    for shot in shots:
        arms = sum(max(0.0, 1 - math.hypot(limb.x, limb.y) / 220) * (1 + limb.z / 200) for limb in shot.limbs)
        speed += (pace**2 * (1 + pull * min(arms, 1.5) - light) - 2 * damping * pace * speed) / rate
        light += speed / rate
        lights.append(light)
    return lights


def _shades(times: Sequence[float], dice: Dice) -> list[PassingShadow | None]:
    shades: list[PassingShadow | None] = []
    end = 0.0
    while len(shades) < len(times):
        start, seconds, heading = end + dice.uniform(1, 9), dice.uniform(1.5, 5), dice.turn()
        end, radius, depth = start + seconds, dice.uniform(110, 260), dice.uniform(0.15, 0.45)
        for time in (time for time in times[len(shades) :] if time < end):
            way = 750 * (2 * (time - start) / seconds - 1)
            shades.append(
                PassingShadow(way * math.cos(heading), way * math.sin(heading), radius, depth) if time > start else None
            )
    return shades
