"""Whole fields from afar, for training: mats, tapes and chalk lines, and floors whose tiles or edges pass for one."""

import math
from itertools import pairwise

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.assets import Assets
from slamvision.synth.camera import Optics, PinholeCamera
from slamvision.synth.canvas import SHIFT, SQUARE, Canvas, blend, fixed_point, lit, turned
from slamvision.synth.dice import Dice, brightness, shaded
from slamvision.synth.faces import Series
from slamvision.synth.floors import Floor, FloorPainter
from slamvision.synth.hard_light import HARD_LIGHTS
from slamvision.synth.litter import add_litter
from slamvision.synth.patterns import photo_patch
from slamvision.synth.render import Lamp, Renderer, backdrop
from slamvision.synth.things import MIDDLE, Body, Puck, hand, leg, towards

HEIGHT = 256  # pixels of a scene
CANVAS = 512  # pixels of its floor
ASPECTS = (16 / 9,) * 5 + (4 / 3, 4 / 3, 3 / 2, 1.0, 2.1)
KEPT = 150  # faces and surfaces; painting one costs more than placing it


def _shape(dice: Dice, half: float) -> Array:
    """A border about the origin, at least `half` from it."""
    kind = dice.choices(["round", "oblong", "rounded", "polygon"], [3.2, 5, 1.5, 0.3])[0]
    if kind in ("round", "polygon"):
        return Ellipse(0, 0, half, half).rim(64 if kind == "round" else dice.choice([6, 8]))
    corners = SQUARE * (half * dice.choice([1, dice.uniform(1, 1.6)]), half)
    if kind == "oblong":
        return corners
    radius = half * dice.scale(0.04, 0.3)
    arcs = np.vstack([corner + Ellipse(0, 0, radius, radius).rim(24) for corner in corners - SQUARE * radius])
    return np.asarray(cv2.convexHull(arcs.astype(np.float32))[:, 0], float)


def _inset(border: Array, by: float) -> Array:
    return np.asarray(border * (1 - by / np.abs(border).max(axis=0)))


def _cover(points: Array, size: tuple[int, int] = (CANVAS, CANVAS)) -> Array:
    """The share of each pixel that a polygon takes. OpenCV's own smoothing would swell it."""
    large = cv2.fillPoly(np.zeros((2 * size[1], 2 * size[0]), np.uint8), [fixed_point(2 * points + 0.5)], 255, 8, SHIFT)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA) / np.float32(255)


def _lightness(picture: Picture) -> float:
    blue, green, red, _ = cv2.mean(picture)
    return brightness((blue, green, red))


def _line_of_things(dice: Dice, half: float) -> Body:
    """A pencil or a cable. A few of them around the discs pass for a tape."""
    points, heading = [towards(MIDDLE, dice.turn(), half * dice.uniform(0.5, 1.6))], dice.turn()
    bend, step = dice.choice([0, 0, 0.5]), half * dice.uniform(0.05, 0.2)
    for _ in range(8):
        points.append(towards(points[-1], heading := heading + dice.gauss(0, bend), step))
    width = half * dice.scale(0.008, 0.05)
    return Body([(start, end, width) for start, end in pairwise(points)], dice.colour(), 4, limb=False)


class FieldScenes:
    def __init__(self, assets: Assets, seed: int) -> None:
        self.assets, self.dice = assets, Dice(seed)
        self._faces: list[Picture] = []
        self._surfaces: list[Picture] = []
        self._is_plain = False  # one colour on another, which is harder than it seems: nothing says which is the mat
        self._reach = 1.0  # millimetres from the middle of the floor to its side

    def make(self) -> tuple[Picture, Array]:
        """A picture, and the share of each pixel that lies within the field's outer border, hidden or not."""
        dice = self.dice
        self._restock()
        self._is_plain = dice.chance(0.2)
        half, size = dice.scale(95, 300), (round(HEIGHT * dice.choice(ASPECTS)), HEIGHT)
        zoom = HEIGHT / 2 / half * dice.choice([dice.uniform(0.62, 0.95)] * 2 + [dice.uniform(0.4, 1.3)])
        marking = dice.choices([self._lay_mat, self._lay_tape, None], [6, 2.8, 1.4])[0]
        zoom *= dice.uniform(1.5, 2.8) if marking == self._lay_mat and dice.chance(0.07) else 1  # it fills the picture
        self._reach = 1.05 * HEIGHT / zoom
        tilt = math.radians(dice.choice([dice.uniform(0, 35), dice.uniform(0, 56)]))
        heading, target = (
            dice.turn(),
            towards(MIDDLE, dice.turn(), half * dice.choice([0.1, 0.25, 1.1]) * dice.random()),
        )
        heading = dice.gauss(math.pi / 2, 0.2) if dice.chance(0.5) else heading
        roll = dice.choice([dice.gauss(0, 0.05), dice.gauss(0, 0.2), dice.turn()])
        if dice.chance(0.35):  # towards one end of a wide picture
            target = towards(MIDDLE, -roll, dice.uniform(-1, 1) * max(0.3 * half, size[0] / 2 / zoom - half))
        camera = PinholeCamera(*size, zoom, self._reach * dice.uniform(1.4, 3.5), tilt, heading, roll, target)

        ground, border = self._ground(half), _shape(dice, half)
        if marking:
            marking(ground, border, half)
        renderer = Renderer(backdrop(Floor(ground, self._reach), camera), camera, Lamp.random(dice))
        field = _cover(camera.project(border), size) * (marking is not None)
        if self._is_plain and dice.chance(0.5):
            return renderer.picture, field
        if dice.chance(0.3):
            add_litter(renderer, self.assets, dice, 1.6 * half) if dice.chance(0.3) else self._add_card(renderer, half)
        renderer.add(self._pucks(half), self._bodies(half))
        light = dice.choice(HARD_LIGHTS) if dice.chance(0.25) else None
        picture = Optics.random(dice, *size, 0.3 if light else dice.uniform(0.2, 0.9)).expose(renderer.picture, dice)
        return light(picture, dice) if light else picture, field

    def _restock(self) -> None:
        dice = self.dice
        if len(self._faces) < 8 or dice.chance(0.1):
            design = Series(self.assets, dice.getrandbits(48), 64).design()
            self._faces += [design.front, design.reverse]
        if len(self._surfaces) < 8 or dice.chance(0.4):
            self._surfaces.append(FloorPainter(self.assets, dice, CANVAS, dice.scale(250, 600)).surface().pixels)
        del self._faces[:-KEPT], self._surfaces[:-KEPT]

    def _covered(self, shape: Array) -> Array:
        return _cover((shape / self._reach + 1) * CANVAS / 2 - 0.5)

    def _surface(self) -> Picture:
        dice = self.dice
        if self._is_plain or dice.chance(0.05):
            return Canvas(CANVAS, dice.colour()).pixels
        if dice.chance(0.15):
            return photo_patch(self.assets, dice, CANVAS)
        turn = cv2.getRotationMatrix2D((CANVAS / 2, CANVAS / 2), dice.choice([0, 90, dice.uniform(0, 360)]), 1)
        return cv2.warpAffine(dice.choice(self._surfaces), turn, (CANVAS, CANVAS), borderMode=cv2.BORDER_REFLECT)

    def _ground(self, half: float) -> Picture:
        dice, ground = self.dice, self._surface()
        if dice.chance(0.12):  # tiles as large as a mat, each of its own shade
            pitch, turn = half * dice.scale(0.5, 2.6), turned(dice.choice([0, dice.turn()]))
            canvas, joint = Canvas(CANVAS, dice.colour()), dice.choice([0, dice.uniform(0.005, 0.03)])
            first, start = dice.colour(), np.array([dice.random(), dice.random()])
            colours, count = (first, dice.choice([first, first, dice.colour()])), math.ceil(1.5 * self._reach / pitch)
            for place in np.ndindex(2 * count + 1, 2 * count + 1):
                tile = (SQUARE * (0.5 - joint) + start + place - count) @ turn * pitch / self._reach
                canvas.polygon(tile, shaded(colours[sum(place) % 2], dice.uniform(0.88, 1.08)))
            share = dice.uniform(0, 0.35)
            ground = cv2.addWeighted(ground, share, canvas.pixels, 1 - share, 0)
        for _ in range(dice.choice([0, 0, 0, 0, 1, 1, 2])):  # the end of a table or a rug
            beyond = SQUARE * 2 * self._reach + np.array([2 * self._reach + half * dice.uniform(1.15, 2), 0])
            heading = dice.choice([dice.turn(), dice.randrange(4) * math.pi / 2])
            blend(ground, self._surface(), self._covered(beyond @ turned(heading)))
        return ground

    def _lay_mat(self, ground: Picture, border: Array, half: float) -> None:
        dice, cover = self.dice, self._covered(border)
        mat = self._surface() if self._is_plain or dice.chance(0.15) else self._printed(half)
        if dice.chance(0.18):  # of nearly the floor's colour
            gap = np.subtract(cv2.mean(ground), cv2.mean(mat)) * dice.uniform(0.7, 1)
            mat = cv2.add(mat, gap)
        elif dice.chance(0.2):  # as light as the floor, so that only its hue tells
            mat = cv2.convertScaleAbs(mat, alpha=_lightness(ground) / max(_lightness(mat), 10))
        for share in sorted((dice.uniform(0.2, 0.95) for _ in range(dice.choice([0] * 9 + [1, 2, 4]))), reverse=True):
            blend(mat, dice.colour(), self._covered(Ellipse(0, 0, share * half, share * half).rim(64)))  # a target
        if dice.chance(0.3):  # a hem, or a frame that is printed near the edge
            start = dice.choice([0, dice.scale(3, 30)])
            outer, inner = (self._covered(_inset(border, by)) for by in (start, start + dice.scale(1.5, 22)))
            blend(mat, dice.colour(), outer - inner)
        if dice.chance(0.6):
            shadow = self._covered(border + towards(MIDDLE, dice.turn(), dice.scale(0.5, 5)))
            ground[:] = lit(ground, 1 - dice.uniform(0.1, 0.6) * cv2.blur(shadow, (3, 3)))
        blend(ground, mat, cover)

    def _printed(self, half: float) -> Picture:
        return FloorPainter(self.assets, self.dice, CANVAS, self._reach).mat(half / self._reach).pixels

    def _lay_tape(self, ground: Picture, border: Array, half: float) -> None:
        dice = self.dice
        width = min(0.25 * half, dice.choice([dice.uniform(10, 25), dice.scale(3, 50)]))
        inner = _inset(border, width)
        cover = self._covered(border) - self._covered(inner)
        if len(border) == 4 and dice.chance(0.3):  # strips that run on past the corners
            for side in range(4):
                axis, ends = side % 2, [side, (side + 1) % 4]
                strip = np.vstack([border[ends], inner[ends[::-1]]])
                strip[:, axis] = np.sign(strip[:, axis]) * (border[:, axis].max() + dice.uniform(0, 25))
                cover = np.maximum(cover, self._covered(strip))
        if dice.chance(0.25):  # worn, or chalk
            cover *= np.clip(dice.uniform(0.6, 1.6) + dice.noise(CANVAS, CANVAS, dice.scale(2, 50)), 0, 1)
        blue, green, red, _ = cv2.mean(ground)
        colour = dice.ink((blue, green, red)) if dice.chance(0.6) else dice.colour()
        blend(ground, colour, cover * dice.choice([1, 1, dice.uniform(0.5, 1)]))

    def _add_card(self, renderer: Renderer, half: float) -> None:
        """A book or a box beside the field."""
        dice = self.dice
        corners = SQUARE * (dice.uniform(0.15, 0.6) * half, dice.uniform(0.15, 0.6) * half) @ turned(dice.turn())
        place = towards(MIDDLE, dice.turn(), half * dice.uniform(1.3, 2))
        renderer.add_card(self._surface()[::4, ::4].copy(), corners + place)

    def _pucks(self, half: float) -> list[Puck]:
        dice, pucks = self.dice, list[Puck]()
        for _ in range(dice.choice([0, 1, 2, dice.randint(3, 14)])):
            x, y = towards(MIDDLE, dice.turn(), half * dice.uniform(0, dice.choice([0.6, 1.1, 1.7])))
            pucks.append(Puck(dice.choice(self._faces), Look.FRONT, x, y, spin=dice.turn()))
        return pucks

    def _bodies(self, half: float) -> list[Body]:
        dice = self.dice
        bodies = [_line_of_things(dice, half) for _ in range(dice.choice([0, 0, 0, 0, 1, 2, 4]))]
        for _ in range(dice.choice([0, 0, 1, 2, 3])):
            heading, is_hand = dice.turn(), dice.chance(0.35)
            x, y = towards(MIDDLE, heading, half * (dice.uniform(0, 1.3) if is_hand else dice.uniform(1, 1.8)))
            if is_hand:
                bodies += hand(dice, x, y, heading, dice.uniform(10, 60))
            else:
                cloth = self._surface()[::4, ::4].copy() if dice.chance(0.4) else None
                bodies.append(leg(dice, x, y, heading + dice.gauss(0, 0.5), cloth))
        return bodies
