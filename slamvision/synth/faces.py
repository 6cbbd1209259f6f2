"""Invented series of discs: a front and a reverse for each design."""

import json
import math
from dataclasses import dataclass
from urllib.parse import urlencode

from slamvision.arrays import Array, Picture
from slamvision.synth import words
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import Canvas
from slamvision.synth.dice import Colour, Dice, shaded
from slamvision.synth.patterns import choose_pattern, foil, patterned, wear
from slamvision.synth.reverses import HELD_OUT_LAYOUTS, TRAINING_LAYOUTS, Layout, Reverse, qr_picture


@dataclass(frozen=True, eq=False)
class Design:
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
        self.word = dice.choice(words.POWER_WORDS)
        self.qr_form = dice.choice(["opaque", "json", "pairs", "url"]) if dice.chance(0.33) else None
        self.qr_inverted = dice.chance(0.1)
        self.one_palette = dice.chance(0.3)  # both faces share their ground
        self.reverse_ground = dice.colour() if dice.chance(0.6) else None
        self.reverse_pattern = "plain" if dice.chance(0.3) else choose_pattern(dice)
        self.front_lettering = dice.choice([None, None, None, "line", "line", "plate", "arc"])
        self.foil = dice.chance(0.12)
        self.dice = dice

    def design(self, name: str | None = None, power: int | None = None) -> Design:
        dice = self.dice.fork()
        name, power = name or words.name(dice), power or dice.choice(words.POWERS)
        printed = name.upper() if self.capitals else name
        art, ground, pattern, payload = self.assets.art(dice), dice.colour(), choose_pattern(dice), None
        front = self._ground(dice, pattern, ground, dice.fork())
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
            Reverse(reverse, style, self.fonts, printed, str(power), self.word, words.small_print(dice), art, qr, busy)
        )
        for face in (front, reverse):
            if self.foil:
                foil(face, dice)
            wear(face, dice)
        return Design(name, power, payload, front.pixels, reverse.pixels)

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
        canvas.stamp(art, dice.gauss(0, 0.06), dice.gauss(-0.03, 0.06), span)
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
            canvas.text(words.name(dice).upper(), self.fonts[1], colour, (0, -y * 1.15), (0.7, 0.12), outlined=True)

    def _payload(self, dice: Dice, name: str, power: int) -> str:
        match self.qr_form:
            case "json":
                return json.dumps({"name": name, "power": power}, ensure_ascii=False, separators=(",", ":"))
            case "pairs":
                return f"name={name};power={power}"
            case "url":
                return "https://example.org/?" + urlencode({"name": name, "power": power})
        return f"K-{dice.getrandbits(40):010X}"
