"""Backgrounds and finishes that discs and printed mats share."""

import math

import cv2
import numpy as np

from slamvision.arrays import Picture
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import Canvas, blend, lit, polar_grid
from slamvision.synth.dice import Colour, Dice, shaded

PATTERNS = {"plain": 5, "glow": 2, "rays": 2.5, "dots": 1.5, "stripes": 1, "rings": 0.7, "photo": 1.5, "clouds": 1}


def choose_pattern(dice: Dice) -> str:
    return dice.choices(list(PATTERNS), list(PATTERNS.values()))[0]


def photo_patch(assets: Assets, dice: Dice, size: int) -> Picture:
    photo = assets.photo(dice)
    side = int(min(photo.shape[:2]) * dice.uniform(0.4, 1))
    top, left = (dice.randint(0, length - side) for length in photo.shape[:2])
    return cv2.resize(photo[top : top + side, left : left + side], (size, size), interpolation=cv2.INTER_AREA)


def patterned(assets: Assets, dice: Dice, size: int, pattern: str, ground: Colour, second: Colour) -> Canvas:
    canvas = Canvas(size, ground)
    distance, angle = polar_grid(size)
    match pattern:
        case "glow":
            blend(canvas.pixels, second, np.clip(1 - distance * dice.uniform(0.8, 1.3), 0, 1))
        case "rays":
            blend(canvas.pixels, second, np.clip(0.5 + 4 * np.sin(angle * dice.randint(5, 22)), 0, 1))
        case "rings":
            blend(canvas.pixels, second, np.clip(0.5 + 3 * np.sin(distance * dice.uniform(8, 30)), 0, 1))
        case "stripes":
            across = distance * np.cos(angle - dice.turn())
            blend(canvas.pixels, second, np.clip(0.5 + 3 * np.sin(across * dice.uniform(2, 35)), 0, 1))
        case "dots":
            across, down = distance * np.cos(angle), distance * np.sin(angle)
            pitch = dice.uniform(14, 60)
            bumps = np.cos(across * pitch) + np.cos(down * pitch) - 1 + across * dice.uniform(0, 0.6)
            blend(canvas.pixels, second, np.clip(0.5 + 3 * bumps, 0, 1))
        case "clouds":
            blend(canvas.pixels, second, np.clip(0.5 + 0.4 * dice.noise(size, size, size / dice.scale(3, 20)), 0, 1))
        case "photo":
            share = dice.uniform(0.3, 1)
            canvas.pixels = cv2.addWeighted(photo_patch(assets, dice, size), share, canvas.pixels, 1 - share, 0)
    return canvas


def foil(canvas: Canvas, dice: Dice) -> None:
    size = canvas.size
    phase = dice.noise(size, size, size / dice.scale(1.5, 25), dice.scale(1, 6)) * 2
    rainbow = np.stack([np.sin(phase + shift) for shift in (0, 2.1, 4.2)], axis=-1)
    canvas.pixels = lit(canvas.pixels, 1 + dice.uniform(0.1, 0.35) * rainbow)


def wear(canvas: Canvas, dice: Dice) -> None:
    """Scratches, and a rim worn down to the card."""
    card = shaded((215, 225, 230), dice.uniform(0.6, 1.1))
    for _ in range(dice.choice([0, 0, 2, 6])):
        x, y = dice.uniform(-0.8, 0.8), dice.uniform(-0.8, 0.8)
        faint = shaded(canvas.colour_at(x, y), dice.uniform(1.1, 1.6))
        canvas.line([(x, y), (x + dice.gauss(0, 0.2), y + dice.gauss(0, 0.2))], faint, 0.006)
    for _ in range(dice.choice([0, 5, 20])):
        turns = dice.turn() + np.linspace(0, dice.uniform(0.03, 0.25), 3)
        canvas.line(0.99 * np.stack([np.cos(turns), np.sin(turns)], axis=1), card, dice.uniform(0.01, 0.04))


def around(count: int, radius: float) -> list[tuple[float, float]]:
    return [(radius * math.sin(math.tau * i / count), -radius * math.cos(math.tau * i / count)) for i in range(count)]
