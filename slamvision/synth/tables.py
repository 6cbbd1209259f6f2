"""A table with one series, mat and camera, or with the user's own discs and mat, and rounds on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.assets import Assets
from slamvision.synth.camera import Optics, PinholeCamera
from slamvision.synth.canvas import Canvas
from slamvision.synth.dice import Dice, distinct_names
from slamvision.synth.faces import DrawnDesign, Series, coin_face, slammer_face, trinket_face
from slamvision.synth.floors import make_floor
from slamvision.synth.render import Lamp, Renderer, backdrop
from slamvision.synth.things import DISC_RADIUS, Body, Puck, put_apart, put_beside, put_touching, settle

ROUND_KINDS = ("spread", "border", "touching", "overlap", "clutter", "hidden")
FAIR_STAKES = (
    ((100,), (50, 50)),
    ((200,), (50, 50, 50, 50)),
    ((200,), (100, 100)),
    ((150, 50), (100, 100)),
    ((500,), (200, 200, 100)),
    ((200, 100), (150, 100, 50)),
)
ROOM_HARSHNESS = 0.5

LEAST_HALF_FIELD = 5 * DISC_RADIUS  # millimetres; a smaller field has no room for a pool


@dataclass(frozen=True)
class Truth:
    outline: Ellipse
    look: Look
    visible: float
    design: DrawnDesign | None  # None for what is no pool disc
    inside: float  # millimetres from the rim to the field's border; negative across or beyond it


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    picture: Picture
    truths: list[Truth]


def _largest_field(camera: PinholeCamera) -> float:
    """Half the side of a field whose widest shape stays in the picture, with room for the camera to drift."""
    size = np.array([camera.width, camera.height])
    half, corners = float(size.max()) / camera.zoom / 2, np.array([(-1.45, -1), (1.45, -1), (1.45, 1), (-1.45, 1)])
    while (np.abs(camera.project(corners * half) - size / 2) > size / 2 - 0.05 * size.min()).any():
        half *= 0.98
    return half


class DrawnTable:
    def __init__(
        self,
        assets: Assets,
        seed: int,
        size: tuple[int, int] = (1280, 720),
        radius: float | None = None,
        *,
        stakes: Sequence[Sequence[int]] | None = None,
        tilt: float | None = None,
        disc_slammer: bool = False,
        spares: int = 0,
    ) -> None:
        """`radius` is that of a disc, in pixels. With a `tilt`, in radians, the field is fitted to the picture."""
        self.assets, self.dice = assets, Dice(seed)
        dice = self.dice
        self.series = self._new_series()
        names = distinct_names(dice)
        stakes = stakes or dice.choice(FAIR_STAKES)
        self.stakes = tuple(tuple(self.series.design(next(names), power) for power in stake) for stake in stakes)
        self.pool = [design for stake in self.stakes for design in stake]
        colour = dice.colour()
        self.slammer_faces = [slammer_face(assets, dice, 320, colour) for _ in range(2)]
        self.slammer = Puck(
            self.slammer_faces[0], Look.SLAMMER, radius=dice.uniform(20, 24), thickness=dice.uniform(3, 7)
        )
        self.slammer_looks = (Look.SLAMMER, Look.SLAMMER)
        if disc_slammer:
            design = self.series.design(next(names))
            self.slammer_faces, self.slammer_looks = [design.front, design.reverse], (Look.FRONT, Look.REVERSE)
            self.slammer = Puck(design.front, Look.FRONT)
        self.spares = [self.series.design(next(names)) for _ in range(spares)]
        zoom = (radius or min(size) * dice.uniform(0.055, 0.07)) / DISC_RADIUS
        self.half_field = 0.4 * min(size) / zoom
        usual_tilt = math.radians(dice.uniform(0, 30))
        self.camera = PinholeCamera(
            *size, zoom, max(size) / zoom * dice.uniform(1, 1.4), usual_tilt, dice.turn(), dice.gauss(0, 0.05)
        )
        if tilt is not None:  # a steep camera is upright, so the near side is at the picture's foot
            self.camera = replace(self.camera, tilt=tilt, heading=dice.gauss(math.pi / 2, 0.2))
            self.half_field = _largest_field(self.camera)
        self.floor = make_floor(assets, dice, max(size), 0.7 * max(size) / zoom, self.half_field)
        assert self.floor.border is not None
        self.border: Array = self.floor.border
        self.field = self.camera.project(self.border)
        self.ground = backdrop(self.floor, self.camera)
        self.lamp, self.optics = Lamp.random(dice), Optics.random(dice, *size, ROOM_HARSHNESS)

    def _new_series(self) -> Series:
        return Series(self.assets, self.dice.getrandbits(48))

    def disc(self, design: DrawnDesign, flipped: bool) -> Puck:
        dice = self.dice
        face, look = (design.reverse, Look.REVERSE) if flipped else (design.front, Look.FRONT)
        glare = dice.uniform(0.1, 0.6) if dice.chance(0.2) else 0
        return Puck(face, look, spin=dice.turn(), glare=glare, seed=dice.getrandbits(32))

    def photograph(
        self, things: Sequence[tuple[Puck, DrawnDesign | None]], bodies: Sequence[Body] = ()
    ) -> LabelledPhoto:
        """Things are given lowest first."""
        renderer = Renderer(self.ground, self.camera, self.lamp).add([puck for puck, _ in things], bodies)
        truths = []
        for owner, (puck, design) in enumerate(things, 1):
            outline = puck.outline(self.camera)
            inside = cv2.pointPolygonTest(self.border.astype(np.float32), (puck.x, puck.y), True) - puck.radius
            truths.append(Truth(outline, puck.look, renderer.visible_share(owner, outline), design, inside))
        return LabelledPhoto(self.optics.expose(renderer.picture, self.dice), truths)

    def round(self, kind: str) -> LabelledPhoto:
        dice, reach = self.dice, self.half_field - DISC_RADIUS - 8
        things: list[tuple[Puck, DrawnDesign | None]] = [
            (self.disc(design, dice.chance(0.5)), design) for design in self.pool
        ]
        dice.shuffle(things)
        things.append((replace(self.slammer, face=dice.choice(self.slammer_faces), spin=dice.turn()), None))
        if kind == "clutter":
            things.append((Puck(coin_face(self.assets, dice, 160), Look.OTHER, radius=dice.uniform(10, 13)), None))
            things.append((Puck(trinket_face(self.assets, dice, 160), Look.OTHER, radius=15, thickness=9), None))
        placed: list[Puck] = []
        for index, (puck, _) in enumerate(things):
            if kind == "border" and index == 0:
                corner = dice.randrange(len(self.border))
                puck.x, puck.y = (self.border[corner] + self.border[corner - 1]) / 2 * dice.uniform(0.8, 1.05)
            elif kind == "touching" and 0 < index < 3:
                put_touching(puck, placed, dice)
            elif (kind == "overlap" and 0 < index < 3) or (kind == "hidden" and index == 1):
                put_beside(puck, placed[-1], dice.uniform(0.4, 0.8) if kind == "overlap" else 0.04, dice)
            else:
                put_apart(puck, placed, reach * (0.4 if index == 0 else 1), dice)
            settle(puck, placed, dice)
            placed.append(puck)
        if kind == "clutter":
            spare = self.disc(self.series.design(), dice.chance(0.5))
            spare.x, spare.y = dice.choice([-1, 1]) * (self.border[:, 0].max() + 35), dice.uniform(-60, 60)
            things.append((spare, None))
        return self.photograph(things)

    def stake_photos(self) -> tuple[LabelledPhoto, LabelledPhoto]:
        """The pool spread out reverse up, then turned over roughly in place."""
        reverses, fronts = list[Puck](), list[Puck]()
        for design in self.pool:
            reverse, front = self.disc(design, True), self.disc(design, False)
            put_apart(reverse, reverses, self.half_field - DISC_RADIUS, self.dice, 1.6)
            put_beside(front, reverse, self.dice.uniform(0, 0.25), self.dice)
            reverses.append(reverse)
            fronts.append(front)
        first, second = (self.photograph(list(zip(side, self.pool, strict=True))) for side in (reverses, fronts))
        return first, second

    def close_up(self, face: Picture, size: int = 400) -> Picture:
        """A face that fills the picture, in other light than the table's."""
        dice = self.dice
        camera = PinholeCamera(
            size, size, size * dice.uniform(0.36, 0.47) / DISC_RADIUS, 150, dice.uniform(0, 0.2), dice.turn()
        )
        renderer = Renderer(Canvas(size, dice.colour()).pixels, camera, Lamp.random(dice))
        renderer.add([Puck(face, Look.OTHER, spin=dice.gauss(0, 0.3))])
        return Optics.random(dice, size, size, ROOM_HARSHNESS).expose(renderer.picture, dice)


def stake(table: DrawnTable, designs: Sequence[DrawnDesign]) -> None:
    """Swaps the invented pool for some of these, with twins if they are few."""
    count = len(table.pool)
    table.pool = table.dice.sample(list(designs) * -(-count // len(designs)), count)


def lay_mat(table: DrawnTable, photo: Picture, field: Array) -> None:
    """The photo, of the table's size, becomes the ground as it is. `field` is the border in its pixels."""
    height, width = photo.shape[:2]
    centre = field.mean(axis=0)
    room = max(1.0, cv2.pointPolygonTest(field.astype(np.float32), centre.tolist(), True))
    zoom = min(table.camera.zoom, room / LEAST_HALF_FIELD)
    x, y = (np.array([width - 1, height - 1]) / 2 - centre) / zoom
    table.camera = PinholeCamera(width, height, zoom, table.camera.distance, target=(x, y))
    table.ground, table.field, table.border, table.half_field = photo, field, (field - centre) / zoom, room / zoom
