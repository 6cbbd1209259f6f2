"""The faces of round things that are no pool discs: Slammers, coins, caps, chips and buttons."""

import cv2
import numpy as np

from slamvision.arrays import Picture
from slamvision.synth import words
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import Canvas, blend, lit, polar_grid
from slamvision.synth.dice import Colour, Dice, shaded
from slamvision.synth.patterns import around, foil, photo_patch, wear

SILVER: Colour = (185, 185, 185)
BRASS: Colour = (90, 165, 200)
METALS: tuple[Colour, ...] = (SILVER, SILVER, BRASS, (60, 175, 225), (85, 115, 185), (70, 90, 125), (160, 180, 190))
WHITE: Colour = (255, 255, 255)


def _relief(canvas: Canvas, heights: Canvas, dice: Dice) -> None:
    """Lights the canvas as if it were stamped to those heights."""
    height = cv2.GaussianBlur(
        heights.pixels[..., 1].astype(np.float32) / 255, (0, 0), canvas.size / dice.uniform(90, 220)
    )
    slope = cv2.Sobel(height, cv2.CV_32F, 1, 0) * dice.uniform(-1, 1) + cv2.Sobel(height, cv2.CV_32F, 0, 1) * 0.7
    canvas.pixels = lit(canvas.pixels, 1 + slope * dice.scale(0.1, 0.7) + (height - 0.3) * dice.uniform(-0.25, 0.25))


def slammer_face(assets: Assets, dice: Dice, size: int, colour: Colour | None = None) -> Picture:
    colour = colour or (dice.choice(METALS) if dice.chance(0.25) else dice.colour())
    canvas, stamped = Canvas(size, colour), dice.chance(0.3)
    marks = Canvas(size, (0, 0, 0)) if stamped else canvas
    ink = WHITE if stamped else dice.ink(colour) if dice.chance(0.6) else shaded(colour, dice.choice([0.55, 1.5]))
    for _ in range(dice.choice([0, 1, 1, 2, 3])):
        marks.circle(
            0, 0, dice.choice([dice.uniform(0.8, 0.95), dice.uniform(0.15, 0.8)]), ink, dice.uniform(0.02, 0.07)
        )
    match dice.choice(["none", "none", "star", "star", "spot", "figure", "letter"]):
        case "star":
            marks.star(0, 0, dice.uniform(0.4, 0.7), dice.randint(3, 9), dice.uniform(0.35, 0.7), ink)
        case "spot":
            marks.circle(0, 0, dice.uniform(0.2, 0.6), ink)
        case "figure":
            marks.stamp(assets.art(dice), 0, 0, dice.uniform(0.7, 1.2), tint=ink)
        case "letter":
            marks.text(dice.choice("SXKZ8!"), assets.font(dice), ink, (0, 0), (1, dice.uniform(0.5, 0.8)))
    if dice.chance(0.4):
        word = dice.choice(["SLAMMER", "SLAMMER", "Slammer", "SLAM!", "KINI", "ZBIJAK", "MASTER"])
        marks.arc(word, assets.font(dice), ink, 0.7, dice.uniform(0.13, 0.22))
    if stamped:
        _relief(canvas, marks, dice)
    if dice.chance(0.1):
        foil(canvas, dice)
    wear(canvas, dice)
    return canvas.pixels


def coin_face(assets: Assets, dice: Dice, size: int) -> Picture:
    canvas, heights = Canvas(size, shaded(dice.choice(METALS), dice.uniform(0.6, 1.3))), Canvas(size, (0, 0, 0))
    if dice.chance(0.35):
        outer, inner = dice.sample([SILVER, BRASS], 2)
        canvas = Canvas(size, outer)
        canvas.circle(0, 0, dice.uniform(0.6, 0.76), inner)
    font = assets.font(dice)
    if dice.chance(0.85):
        heights.stamp(assets.art(dice), dice.gauss(0, 0.1), 0, dice.uniform(0.9, 1.5))
    if dice.chance(0.4):
        heights.text(dice.choice(["1", "2", "5", "10", "20", "50"]), font, WHITE, (dice.gauss(0, 0.2), 0), (1, 0.7))
    if dice.chance(0.7):
        heights.arc(words.sentence(dice, 4).upper(), font, WHITE, 0.76, 0.14, 0.01, dice.uniform(2.5, 6))
    else:
        for x, y in around(12, 0.8):
            heights.star(x, y, 0.07, 5, 0.45, WHITE)
    heights.circle(0, 0, 0.96, WHITE, dice.uniform(0.04, 0.12))
    _relief(canvas, heights, dice)
    distance, angle = polar_grid(size)
    sheen = np.cos(2 * angle + dice.turn()) * distance * dice.uniform(0, 0.25)
    tarnish = dice.noise(size, size, size / dice.scale(3, 12)) * dice.uniform(0, 0.13)
    canvas.pixels = lit(canvas.pixels, 1 + sheen + tarnish + dice.noise(size, size, size / 45) * dice.uniform(0, 0.12))
    if dice.chance(0.3):
        blend(canvas.pixels, photo_patch(assets, dice, size), np.full((size, size), dice.uniform(0.1, 0.25)))
    return canvas.pixels


def trinket_face(assets: Assets, dice: Dice, size: int) -> Picture:
    colour = dice.choice(METALS) if dice.chance(0.2) else dice.colour()
    canvas, ink = Canvas(size, colour), dice.ink(colour)
    match dice.choice(["cap", "cap", "open cap", "chip", "button"]):
        case "cap" if dice.chance(0.3):
            canvas.text(words.name(dice), assets.font(dice), ink, (0, 0), (1.3, 0.4))
        case "open cap":
            canvas.circle(0, 0, 0.85, shaded(colour, 0.6))
            canvas.circle(0.08, 0.08, 0.72, shaded(colour, 0.85))
        case "chip":
            for x, y in around(dice.choice([6, 8]), 1):
                canvas.line([(x * 0.88, y * 0.88), (x, y)], ink, 0.22)
            canvas.circle(0, 0, 0.62, ink, 0.03)
            if dice.chance(0.4):
                canvas.text(dice.choice(["1", "5", "25", "$10"]), assets.font(dice), ink, (0, 0), (0.8, 0.4))
        case "button":
            canvas.circle(0, 0, 0.75, shaded(colour, 0.75), 0.06)
            for x, y in around(dice.choice([2, 4]), 0.25):
                canvas.circle(x, y, 0.1, shaded(colour, 0.25))
    return lit(canvas.pixels, 1 + dice.noise(size, size, size / 2) * 0.04)
