"""Light that a room's lamp does not give: dusk, bars of sun, and a flash on a glossy table."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.dice import Dice

Light = Callable[[Picture, Dice], Picture]


def _places(picture: Picture) -> tuple[Array, Array]:
    """Each pixel's x and y, in lengths of the picture's shorter side."""
    height, width = picture.shape[:2]
    y, x = np.ogrid[:height, :width]
    return (x / min(height, width)).astype(np.float32), (y / min(height, width)).astype(np.float32)


def _clipped(levels: Array) -> Picture:
    return np.clip(levels, 0, 255).astype(np.uint8)


def dusk(picture: Picture, dice: Dice) -> Picture:
    """Dark and off colour, with grain and the coloured blotches that a camera's own smoothing leaves."""
    height, width = picture.shape[:2]
    cast = np.array([dice.uniform(0.6, 1.1), 1, dice.uniform(0.85, 1.25)], np.float32)
    dim = cv2.GaussianBlur(picture, (0, 0), dice.uniform(0.5, 1.2)) * (cast * dice.scale(0.2, 0.55))
    cell, blotches = dice.scale(1.2, 4), dice.uniform(1.5, 6)
    dim += np.dstack([dice.noise(width, height, cell) for _ in range(3)]) * blotches
    return _clipped(dim + dice.noise(width, height, 1)[..., None] * dice.uniform(1.5, 6))


def grain(picture: Picture, dice: Dice) -> Picture:
    """As a webcam shows a dim room: sharp, and with all of its sensor's noise."""
    noise = np.random.default_rng(dice.getrandbits(32)).standard_normal((*picture.shape[:2], 4), np.float32)
    mixed = noise[..., 3:] + dice.uniform(0.1, 0.8) * noise[..., :3]
    return _clipped(picture * dice.scale(0.25, 0.8) + mixed * dice.uniform(2.5, 8))


def sun(picture: Picture, dice: Dice) -> Picture:
    """Through blinds or a window's bars; what it falls on may be blown out."""
    (x, y), heading = _places(picture), dice.turn()
    across = (x * math.cos(heading) + y * math.sin(heading)) * dice.scale(6, 45) + dice.turn()
    bars = np.clip(0.5 + (np.sin(across) + dice.uniform(-0.5, 0.3)) * dice.scale(2, 20), 0, 1)[..., None]
    bright = np.array([0.9, 1, 1.05], np.float32) * dice.uniform(1.2, 2.1)
    return _clipped(picture * (bars * bright + (1 - bars) * dice.uniform(0.45, 0.85)))


def flash(picture: Picture, dice: Dice) -> Picture:
    """Bright in one place and falling off, with round glints."""
    x, y = _places(picture)
    spread = (x - dice.uniform(0, x.max())) ** 2 + (y - dice.uniform(0, y.max())) ** 2
    levels = picture * (dice.uniform(0.7, 1.3) / (1 + spread * dice.scale(0.5, 4)))[..., None]
    for _ in range(dice.randint(0, 3)):
        spread = (x - dice.uniform(0, x.max())) ** 2 + (y - dice.uniform(0, y.max())) ** 2
        glint = np.exp(-(np.minimum(spread / dice.scale(0.015, 0.12) ** 2, 8) ** dice.uniform(1, 2)))
        levels += (glint * dice.uniform(40, 200))[..., None]
    return _clipped(levels)


HARD_LIGHTS: tuple[Light, ...] = (dusk, sun, flash)
