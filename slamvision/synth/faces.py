"""The faces of round things: invented series of discs, and Slammers, coins, caps, chips and buttons."""

import json
import math
from dataclasses import dataclass
from urllib.parse import urlencode

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import Canvas, blend, lit, polar_grid
from slamvision.synth.dice import POWER_WORDS, POWERS, Colour, Dice, invented_name, sentence, shaded, small_print
from slamvision.synth.patterns import around, choose_pattern, foil, patterned, photo_patch, wear
from slamvision.synth.reverses import HELD_OUT_LAYOUTS, TRAINING_LAYOUTS, Layout, Reverse, qr_picture

SILVER: Colour = (185, 185, 185)
BRASS: Colour = (90, 165, 200)
METALS: tuple[Colour, ...] = (SILVER, SILVER, BRASS, (60, 175, 225), (85, 115, 185), (70, 90, 125), (160, 180, 190))
WHITE: Colour = (255, 255, 255)


@dataclass(frozen=True, eq=False)
class DrawnDesign:
    name: str
    power: int
    qr: str | None
    front: Picture  # square; the disc is the inscribed circle
    reverse: Picture


class Series:
    def __init__(self, assets: Assets, seed: int, size: int = 320, layout: Layout | None = None) -> None:
        dice = Dice(seed)
        self.assets, self.size = assets, size
        self.layout = layout or dice.choice(HELD_OUT_LAYOUTS if assets.held_out else TRAINING_LAYOUTS)
        font = assets.font(dice)
        self.fonts = (font, font if dice.chance(0.7) else assets.font(dice))
        self.style_seed = dice.getrandbits(48)
        self.capitals = dice.chance(0.6)
        self.word = dice.choice(POWER_WORDS)
        self.qr_form = dice.choice(["opaque", "json", "pairs", "url"]) if dice.chance(0.33) else None
        self.qr_inverted = dice.chance(0.1)
        self.one_palette = dice.chance(0.3)  # both faces share their ground
        self.reverse_ground = dice.colour() if dice.chance(0.6) else None
        self.reverse_pattern = "plain" if dice.chance(0.3) else choose_pattern(dice)
        self.front_lettering = dice.choice([None, None, None, "line", "line", "plate", "arc"])
        self.foil = dice.chance(0.12)
        self.worn = True
        self.art_to_rim = False
        self.front_paper: Colour | None = None  # a plain ground for every front, which many reverses have too
        self.dice = dice

    def design(self, name: str | None = None, power: int | None = None) -> DrawnDesign:
        dice = self.dice.fork()
        name, power = name or invented_name(dice), power or dice.choice(POWERS)
        printed = name.upper() if self.capitals else name
        art, ground, pattern, payload = self.assets.art(dice), dice.colour(), choose_pattern(dice), None
        plain = self.front_paper
        front = self._ground(dice, "plain" if plain else pattern, plain or ground, dice.fork())
        self._paint_front(front, dice, art, printed)
        if not self.one_palette:
            ground, pattern = self.reverse_ground or dice.colour(), self.reverse_pattern
        if self.qr_form:
            payload = self._payload(dice, name, power)
        style = Dice(self.style_seed)
        reverse = self._ground(style.fork(), pattern, ground, style.fork())
        qr = qr_picture(payload, self.qr_inverted) if payload else None
        busy = pattern not in ("plain", "glow")
        self.layout(
            Reverse(reverse, style, self.fonts, printed, str(power), self.word, small_print(dice), art, qr, busy)
        )
        for face in (front, reverse):
            if self.foil:
                foil(face, dice)
            if self.worn:
                wear(face, dice)
        return DrawnDesign(name, power, payload, front.pixels, reverse.pixels)

    def _ground(self, dice: Dice, pattern: str, ground: Colour, border: Dice) -> Canvas:
        second = dice.colour() if dice.chance(0.5) else shaded(ground, dice.choice([0.7, 0.85, 1.3]))
        canvas = patterned(self.assets, dice, self.size, pattern, ground, second)
        if border.chance(0.5):
            canvas.circle(0, 0, 1.1, border.colour(), 0.2 + 2 * border.uniform(0.04, 0.13))
        if border.chance(0.15):
            canvas.circle(0, 0, border.uniform(0.88, 0.95), border.colour(), 0.02)
        return canvas

    def _paint_front(self, canvas: Canvas, dice: Dice, art: Array, name: str) -> None:
        if dice.chance(0.12):
            canvas.stamp(self.assets.art(dice), dice.gauss(0, 0.4), dice.gauss(0, 0.4), dice.uniform(0.6, 2.2))
        span = dice.uniform(1.05, 1.7) if dice.chance(0.85) else dice.uniform(1.7, 2.6)
        if dice.chance(0.15):  # a round frame or a sun behind the figure
            at, radius = (dice.gauss(0, 0.15), dice.gauss(0, 0.15)), dice.uniform(0.35, 0.8)
            canvas.circle(*at, radius, dice.colour(), dice.choice([None, None, dice.uniform(0.03, 0.25)]))
        x, y = dice.gauss(0, 0.06), dice.gauss(-0.03, 0.06)
        if self.art_to_rim and dice.chance(0.5):
            canvas.stamp(_crescent(dice), dice.gauss(0, 0.08), dice.gauss(0, 0.08), dice.uniform(1.8, 2.3))
            span *= dice.uniform(0.3, 1)
        elif self.art_to_rim:
            height, width = art.shape[:2]
            (left, top), reach = cv2.minEnclosingCircle(cv2.findNonZero(art[..., 3] // 128))
            scale = dice.uniform(0.88, 1.2) / reach
            x, y, span = x + scale * (width / 2 - left), y + scale * (height / 2 - top), scale * max(height, width)
        canvas.stamp(art, x, y, span)
        y, height, colour = dice.choice([0.62, 0.55, -0.6]), dice.uniform(0.1, 0.22), dice.colour()
        if self.front_lettering == "plate":
            canvas.box(0, y, dice.choice([1.2, 2]), height * 1.7, colour)
            canvas.text(name, self.fonts[0], dice.ink(colour), (0, y), (1.1, height))
        elif self.front_lettering == "line":
            canvas.text(name, self.fonts[0], colour, (0, y), (1.15, height), dice.gauss(0, 0.08), outlined=True)
        elif self.front_lettering == "arc":
            canvas.arc(name, self.fonts[0], colour, 0.76, height, dice.choice([0, math.pi]), outlined=True)
        if dice.chance(0.1):  # a collector's number
            at = (dice.choice([-0.68, 0.68]), dice.uniform(-0.2, 0.2))
            canvas.circle(*at, 0.17, colour)
            canvas.text(str(dice.randint(1, 120)), self.fonts[1], dice.ink(colour), at, (0.28, 0.14))
        elif dice.chance(0.08):  # a maker's mark
            canvas.text(invented_name(dice).upper(), self.fonts[1], colour, (0, -y * 1.15), (0.7, 0.12), outlined=True)

    def _payload(self, dice: Dice, name: str, power: int) -> str:
        match self.qr_form:
            case "json":
                return json.dumps({"name": name, "power": power}, ensure_ascii=False, separators=(",", ":"))
            case "pairs":
                return f"name={name};power={power}"
            case "url":
                return "https://example.org/?" + urlencode({"name": name, "power": power})
        return f"K-{dice.getrandbits(40):010X}"


def _crescent(dice: Dice) -> Array:
    """A moon, a tail or a wave, as BGRA: its back runs beside the rim."""
    shape, turn = np.zeros((256, 256), np.uint8), dice.uniform(0, 360)
    cv2.ellipse(shape, ((128, 128), (244, dice.uniform(170, 236)), turn), 255, -1, cv2.LINE_AA)
    side, away = math.radians(turn + dice.gauss(90, 25)), dice.uniform(50, 130)
    bite = (round(128 + away * math.cos(side)), round(128 + away * math.sin(side)))
    cv2.circle(shape, bite, dice.randint(70, 115), 0, -1, cv2.LINE_AA)
    figure = np.dstack([np.full((256, 256, 3), dice.colour(), np.uint8), shape])
    if dice.chance(0.7):
        edges = cv2.findContours(shape // 128, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        cv2.drawContours(figure, edges, -1, (20, 20, 20, 255), dice.randint(2, 7), cv2.LINE_AA)
    return figure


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
        heights.arc(sentence(dice, 4).upper(), font, WHITE, 0.76, 0.14, 0.01, dice.uniform(2.5, 6))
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
            canvas.text(invented_name(dice), assets.font(dice), ink, (0, 0), (1.3, 0.4))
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
