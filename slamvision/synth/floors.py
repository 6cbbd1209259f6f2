"""What the discs lie on: a floor, and a mat or a tape that marks the field."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import SHIFT, SQUARE, Canvas, blend, fixed_point, lit
from slamvision.synth.dice import Dice, from_hsv, sentence, shaded
from slamvision.synth.patterns import choose_pattern, patterned


@dataclass(eq=False)
class Floor:
    pixels: Picture  # a square around the origin
    reach: float  # half its side, in millimetres
    border: Array | None = None  # of the field, in millimetres
    circles: list[tuple[float, float, float]] = field(default_factory=list)  # printed ones: x, y and radius in mm


def _tiled(assets: Assets, dice: Dice, size: int) -> Picture:
    photo = assets.photo(dice)
    zoom = max(0.5, size / max(photo.shape[:2]) * dice.scale(0.35, 1.4))
    matrix = cv2.getRotationMatrix2D((dice.uniform(0, size), dice.uniform(0, size)), dice.uniform(0, 360), zoom)
    return cv2.warpAffine(photo, matrix, (size, size), borderMode=cv2.BORDER_REFLECT)


def _grain(canvas: Canvas, dice: Dice, strength: float) -> None:
    size = canvas.size
    grain = dice.noise(size, size, dice.scale(1.2, 7)) * strength + dice.noise(size, size, size / 8) * strength / 3
    canvas.pixels = lit(canvas.pixels, 1 + grain)


def _rules(canvas: Canvas, dice: Dice, pitch: float, width: float, crossed: bool, dark: bool) -> None:
    ground = canvas.colour_at(0, 0)
    colour = shaded(ground, dice.uniform(0.2, 0.7)) if dark else dice.ink(ground)
    for at in np.arange(-1 + dice.random() * pitch, 1, pitch).tolist():
        canvas.line([(-1, at), (1, at)], colour, width)
        if crossed:
            canvas.line([(at, -1), (at, 1)], colour, width)


class FloorPainter:
    def __init__(self, assets: Assets, dice: Dice, size: int, reach: float) -> None:
        self.assets, self.dice, self.size = assets, dice, size
        self.mm = 1 / reach  # canvas units
        self.circles: list[tuple[float, float, float]] = []

    def surface(self) -> Canvas:
        dice, size = self.dice, self.size
        canvas = Canvas(size, shaded(dice.colour(), dice.uniform(0.6, 1)))
        match dice.choices(["photo", "wood", "tiles", "carpet", "rug", "plain"], [8, 2, 1.5, 2, 3, 1])[0]:
            case "photo":
                canvas.pixels = _tiled(self.assets, dice, size)
            case "wood":
                canvas = Canvas(
                    size, from_hsv(dice.uniform(0.03, 0.12), dice.uniform(0.3, 0.8), dice.uniform(0.3, 0.85))
                )
                rings = np.sin(dice.noise(size, size, size / 6, 5) * dice.uniform(3, 14)) * dice.uniform(0.02, 0.2)
                canvas.pixels = lit(
                    canvas.pixels, 1 + rings + dice.noise(size, size, 2.5, 30) * dice.uniform(0.03, 0.15)
                )
                _rules(canvas, dice, dice.uniform(70, 250) * self.mm, dice.scale(0.5, 6) * self.mm, False, True)
            case "tiles":
                _rules(canvas, dice, dice.scale(40, 300) * self.mm, dice.uniform(2, 6) * self.mm, True, True)
                _grain(canvas, dice, 0.03)
            case "carpet":
                _grain(canvas, dice, dice.scale(0.05, 0.4))
            case "rug":
                self.ornaments(canvas, dice.randint(15, 70))
                _grain(canvas, dice, dice.scale(0.02, 0.2))
        return canvas

    def ornaments(self, canvas: Canvas, count: int) -> None:
        dice = self.dice
        palette = [shaded(dice.colour(), dice.uniform(0.6, 1)) for _ in range(dice.randint(2, 8))]
        for index in range(count):
            x, y, radius = dice.uniform(-1, 1), dice.uniform(-1, 1), dice.scale(8, 55) * self.mm
            shape = dice.choice(["dot", "dot", "ring", "polygon", "polygon", "star", "art"])
            self.circles = [c for c in self.circles if math.hypot(c[0] - x, c[1] - y) > radius]
            if shape in ("dot", "ring"):
                canvas.circle(
                    x, y, radius, dice.choice(palette), None if shape == "dot" else radius * dice.scale(0.05, 0.3)
                )
                self.circles.append((x, y, radius))
            elif shape == "art" and index < 14:
                canvas.stamp(self.assets.art(dice), x, y, 3 * radius, turn=dice.turn())
            else:
                points = dice.randint(2, 4) if shape == "polygon" else dice.randint(4, 9)
                canvas.star(x, y, radius, points, 1 if shape == "polygon" else 0.55, dice.choice(palette))

    def mat(self, half: float) -> Canvas:
        dice, size = self.dice, self.size
        ground = dice.colour()
        canvas = Canvas(size, ground)
        kind = dice.choices(["plain", "grid", "printed", "photo", "paper"], [3, 2, 6, 1, 1.3])[0]
        if kind == "grid":
            _rules(canvas, dice, dice.scale(8, 40) * self.mm, dice.uniform(0.4, 1.6) * self.mm, True, False)
        elif kind == "photo":
            canvas.pixels = _tiled(self.assets, dice, size)
        elif kind == "paper":
            canvas = Canvas(size, shaded((235, 240, 240), dice.uniform(0.8, 1.05)))
            font, y = self.assets.font(dice), -half
            for _ in range(12):
                height = dice.scale(3, 25) * self.mm
                canvas.text(sentence(dice, 7).title(), font, (40, 35, 35), (0, y), (2.6, height))
                y += 1.8 * height
        elif kind == "printed":
            second = shaded(ground, dice.uniform(0.6, 0.9)) if dice.chance(0.7) else dice.colour()
            canvas = patterned(self.assets, dice, size, choose_pattern(dice), ground, second)
            self.ornaments(canvas, dice.choice([0, 0, 6, 14]))
            ink, radius, width = dice.ink(ground), dice.uniform(12, 40) * self.mm, dice.uniform(1, 5) * self.mm
            for _ in range(dice.randint(1, 4)):
                canvas.circle(0, 0, radius, ink, width)
                self.circles.append((0, 0, radius))
                radius += dice.uniform(15, 70) * self.mm
            for _ in range(dice.randint(1, 3)):
                title = dice.choice(["ARENA", "POLE GRY", "MEGA POWER 100", sentence(dice, 2).upper()])
                box, y = (1.7 * half, dice.uniform(10, 40) * self.mm), half * dice.uniform(-0.8, 0.8)
                canvas.text(title, self.assets.font(dice), dice.ink(ground), (0, y), box)
        _grain(canvas, dice, dice.scale(0.004, 0.06))
        return canvas


def make_floor(assets: Assets, dice: Dice, size: int, reach: float, half_field: float | None) -> Floor:
    """A floor `size` pixels square, with a field at least `half_field` millimetres from the origin to its border."""
    painter = FloorPainter(assets, dice, size, reach)
    canvas, border = painter.surface(), None
    if half_field:
        round_field = dice.chance(0.35)
        corners = SQUARE * (half_field * dice.uniform(1, 1.45), half_field)
        border = Ellipse(0, 0, half_field, half_field).rim(40) if round_field else corners
        mask = np.zeros((size, size), np.uint8)
        cv2.fillPoly(mask, [fixed_point((border / reach + 1) * size / 2 - 0.5)], 255, cv2.LINE_AA, SHIFT)
        if dice.chance(0.15):
            inner = border * (1 - dice.uniform(10, 22) / half_field)
            cv2.fillPoly(mask, [fixed_point((inner / reach + 1) * size / 2 - 0.5)], 0, cv2.LINE_AA, SHIFT)
            blend(canvas.pixels, dice.ink(canvas.colour_at(0, 0, 0.9)), mask / np.float32(255))
        else:
            blend(canvas.pixels, painter.mat(half_field / reach).pixels, mask / np.float32(255))
        if round_field:
            painter.circles.append((0, 0, half_field / reach))
    return Floor(canvas.pixels, reach, border, [(x * reach, y * reach, r * reach) for x, y, r in painter.circles])
