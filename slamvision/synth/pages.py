"""A printed page from so near that its letters are as large as discs, and the crowded scenes that lie on one."""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw

from slamvision.synth.assets import Assets
from slamvision.synth.canvas import FONT_PIXELS, Canvas, blend, font_of, lit
from slamvision.synth.crowds import Crowds
from slamvision.synth.dice import Dice, from_hsv, sentence, shaded
from slamvision.synth.floors import Floor
from slamvision.synth.things import DISC_RADIUS, Puck

ROUND_LETTERS = "aceogsOGQCDÓ035689@"
Circle = tuple[float, float, float]


def _line(dice: Dice, figures: bool) -> str:
    if figures:  # as in a sudoku or a calendar
        return (" " * dice.randint(1, 4)).join(dice.choices("012345668899 ", k=80))
    words = (dice.choice([sentence(dice, 1), "".join(dice.choices("aceeoosdlnr", k=4))]) for _ in range(30))
    return dice.choice([str.lower, str.lower, str.title, str.upper])(" ".join(words))


def _typeset(assets: Assets, dice: Dice, side: int) -> tuple[Image.Image, list[Circle]]:
    """The ink's coverage, and the round letters, in pixels."""
    sheet, letters, y = Image.new("L", (side, side)), list[Circle](), 0.0
    draw, figures = ImageDraw.Draw(sheet), dice.chance(0.35)
    font, leading = font_of(dice.choice(dice.choice(assets.font_families))), dice.uniform(0.95, 1.5) + 0.4 * figures
    while y < side:
        line, x = _line(dice, figures), -dice.uniform(0, FONT_PIXELS)
        draw.text((x, y), line, 255, font)
        if figures:
            draw.line([(0, y), (side, y)], 255, dice.randint(1, 4))
        for letter in line:
            left, top, right, bottom = font.getbbox(letter)
            if letter in ROUND_LETTERS and x < side:
                bowl = min(right - left, bottom - top) / 2  # an 8 has two, and each passes for a thing
                whole = ((top + bottom) / 2, (right - left + bottom - top) / 4)
                down, radius = dice.choice([whole, (top + bowl, bowl), (bottom - bowl, bowl)])
                letters.append((x + (left + right) / 2, y + down, radius))
            x += font.getlength(letter)
        y += FONT_PIXELS * leading * dice.choice([1, 1, 1, 2])
    return sheet, letters


def page(assets: Assets, dice: Dice, size: int, reach: float) -> Floor:
    em = 4 * DISC_RADIUS * dice.scale(0.3, 1.3)  # millimetres; a small letter is half as high
    side = math.ceil(FONT_PIXELS * 2 * reach / em)
    sheet, letters = _typeset(assets, dice, side)
    paper = from_hsv(dice.random(), dice.uniform(0, 0.2), dice.uniform(0.5, 1)) if dice.chance(0.8) else dice.colour()
    canvas, ink = Canvas(size, paper), shaded(paper, dice.uniform(0.1, 0.65)) if min(paper) > 90 else dice.ink(paper)
    coverage = cv2.GaussianBlur(np.asarray(sheet, np.float32) / 255, (0, 0), dice.uniform(0.3, 3))
    mottle = 1 - dice.uniform(0, 0.15) * np.abs(dice.noise(size, size, dice.scale(1.5, 6)))
    blend(canvas.pixels, ink, (cv2.resize(coverage, (size, size), interpolation=cv2.INTER_CUBIC) * mottle).clip(0, 1))
    pixels = lit(canvas.pixels, 1 + dice.scale(0.005, 0.05) * dice.noise(size, size, dice.scale(1.2, 8)))
    mm = 2 * reach / side
    return Floor(pixels, reach, circles=[(x * mm - reach, y * mm - reach, radius * mm) for x, y, radius in letters])


class PageCrowds(Crowds):
    far_share = 0.0

    def _floor(self, reach: float, half_field: float | None) -> Floor:
        return page(self.assets, self.dice, 720, reach * 1.45)

    def _pucks(self, reach: float, floor: Floor) -> list[Puck]:
        """Few, so that most of the print shows."""
        return super()._pucks(reach, floor)[: self.dice.randint(1, 6)]
