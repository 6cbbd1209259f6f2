"""Crowded scenes for training: many things in few pixels, in harsher conditions than any room."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.assets import Assets
from slamvision.synth.camera import Optics, PinholeCamera, jpeg
from slamvision.synth.canvas import Canvas, blend, polar_grid
from slamvision.synth.dice import Dice, from_hsv, sentence
from slamvision.synth.faces import Series, coin_face, slammer_face, trinket_face
from slamvision.synth.figures import VariedArt
from slamvision.synth.floors import Floor, make_floor
from slamvision.synth.hard_light import HARD_LIGHTS
from slamvision.synth.litter import add_block, add_litter
from slamvision.synth.ornate import aged, crowded_front, inlaid, miscut
from slamvision.synth.patterns import photo_patch
from slamvision.synth.render import Lamp, Renderer, backdrop
from slamvision.synth.reverses import collage, poster, trading_card
from slamvision.synth.things import (
    DISC_RADIUS,
    MIDDLE,
    Body,
    Puck,
    hand,
    leg,
    put_apart,
    put_beside,
    put_touching,
    settle,
    stand_up,
    stick,
    towards,
)

SIZE = 576
STACKED_GAP = 0.3  # nearer than this, the lower disc is too well hidden to be found on its own
ROUND_LETTERS = "OOOOGGQCCDÓ0086eao@"
KINDS = ("disc", "slammer", "coin", "trinket", "chip")
DISCS, COINS, CHIPS = (16, 2.2, 1, 1.2, 0.1), (1, 0.3, 12, 1, 0), (1, 0.3, 0, 0.3, 12)  # a scene's weights of those


@dataclass(frozen=True)
class CrowdLabel:
    outline: Ellipse
    look: Look
    visible: float
    covers: bool
    flat: bool = False  # a portrait that is printed on the mat


@dataclass(frozen=True, eq=False)
class Crowd:
    jpeg: bytes
    owners_png: bytes  # for each pixel: 1 + the index of its label, LIMB, or 0
    labels: list[CrowdLabel]
    decoys: list[Ellipse]  # round shapes that are no things
    disc_radius: float  # pixels

    def decode(self) -> tuple[Picture, Array]:
        picture = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        owners = cv2.imdecode(np.frombuffer(self.owners_png, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert picture is not None and owners is not None
        return picture, owners


class Crowds:
    """Painting a face costs more than placing it, so each is kept and reused in other colours."""

    face_pixels = 128
    radii = (24.0, 58.0)  # pixels
    far_share = 0.08  # of scenes in which the whole mat is in view, and no larger than a close-up's disc
    harshness: tuple[float, ...] = (0.3, 0.5, 0.7, 1.0)
    new_series = 2  # for each scene

    def __init__(self, assets: Assets, seed: int) -> None:
        self.assets, self.dice = VariedArt(**vars(assets)), Dice(seed)
        self.series: list[list[tuple[Picture, Picture]]] = []
        self.slammers: list[Picture] = []
        self.coins: list[Picture] = []
        self.trinkets: list[Picture] = []
        self.chips: list[Picture] = []
        self.portraits: list[Picture] = []

    def _series(self) -> Series:
        dice = self.dice
        layout = dice.choices([None, collage, poster, trading_card], [4, 2, 3.5, 1])[0]
        series = Series(self.assets, dice.getrandbits(48), self.face_pixels, layout)
        series.art_to_rim = dice.chance(0.5)  # a contour that runs beside the rim passes for it
        if dice.chance(0.2):  # a front with a name is the hard one
            series.front_lettering = dice.choice(["line", "plate", "arc"])
        return series

    def _faces(self, series: Series) -> tuple[Picture, Picture]:
        assets, dice, design = self.assets, self.dice, series.design()
        front = crowded_front(assets, dice, self.face_pixels) if dice.chance(0.3) else design.front
        if dice.chance(0.1):
            front = inlaid(assets, dice, self.face_pixels, front)
        return front, inlaid(assets, dice, self.face_pixels, design.reverse) if dice.chance(0.05) else design.reverse

    def drawn_series(self, designs: int) -> list[tuple[Picture, Picture]]:
        """The front and the reverse of so many designs of a new series."""
        series = self._series()
        series.worn = self.dice.chance(0.7)
        return [self._faces(series) for _ in range(designs)]

    def _floor(self, reach: float, half_field: float | None) -> Floor:
        if self.dice.chance(0.15):
            return Floor(photo_patch(self.assets, self.dice, 720), reach * 1.45)
        return make_floor(self.assets, self.dice, 720, reach * 1.45, half_field)

    def _restock(self) -> None:
        assets, dice = self.assets, self.dice
        for _ in range(self.new_series):
            series = self._series()
            series.worn = dice.chance(0.7)
            self.series.append([self._faces(series), self._faces(series)])
            self.portraits += [] if series.worn else [front for front, _ in self.series[-1]]
        self.chips.append(inlaid(assets, dice, self.face_pixels))
        self.slammers.append(slammer_face(assets, dice, self.face_pixels))
        self.coins.append(coin_face(assets, dice, self.face_pixels))
        self.trinkets.append(trinket_face(assets, dice, self.face_pixels))
        for stock in (self.series, self.slammers, self.coins, self.trinkets, self.chips, self.portraits):
            del stock[:-300]

    def _puck(self, kind: str, own: list[tuple[Picture, Picture]], thickness: float) -> Puck:
        dice = self.dice
        if kind == "disc":
            reverse = dice.chance(0.5)
            face = dice.choice(own)[reverse]
            if dice.chance(0.65):
                face = dice.choice(dice.choice(self.series))[reverse][..., dice.sample(range(3), 3)]
            face = aged(face, dice) if dice.chance(0.12) else face
            face = miscut(face, dice) if dice.chance(0.5) else face
            face = cv2.flip(face, 1) if dice.chance(0.08) else face
            puck = Puck(face, Look.REVERSE if reverse else Look.FRONT, thickness=thickness)
            puck.edge = dice.choice([None, (190, 205, 215)])
        elif kind == "slammer":
            puck = Puck(
                dice.choice(self.slammers), Look.SLAMMER, radius=dice.uniform(19, 26), thickness=dice.uniform(3, 9)
            )
            puck.opacity = dice.uniform(0.55, 0.9) if dice.chance(0.15) else 1
        elif kind == "chip":
            # Only reading tells a chip from a reverse with its POWER in a ring, and to lose a disc is the worse fault.
            look = Look.REVERSE if dice.chance(0.7) else Look.OTHER
            puck = Puck(dice.choice(self.chips[-3:]), look, thickness=1.5 * thickness)
        elif kind == "coin":
            puck = Puck(
                dice.choice(self.coins), Look.OTHER, radius=dice.uniform(9, 19), thickness=dice.uniform(0.8, 2.4)
            )
        else:
            puck = Puck(
                dice.choice(self.trinkets), Look.OTHER, radius=dice.uniform(9, 20), thickness=dice.uniform(2, 12)
            )
        puck.spin, puck.seed = dice.turn(), dice.getrandbits(32)
        puck.glare = dice.uniform(0.1, 0.9) if dice.chance(0.25) else 0
        return puck

    def _pucks(self, reach: float, floor: Floor) -> list[Puck]:
        dice = self.dice
        weights = dice.choices([DISCS, COINS, CHIPS], [8, 1, 1])[0]
        piles, largest = dice.choice([(3, 6), (3, 6), (14, 9)])
        thickness, placed = dice.scale(0.4, 2.4), list[Puck]()
        count = min(26, round((reach / DISC_RADIUS) ** 2 * dice.uniform(0.15, 0.5)) + 2)
        rings = [(x, y) for x, y, radius in floor.circles if 1 < radius / DISC_RADIUS < 2.2]
        while len(placed) < count:
            group = dice.choices(["single", "touching", "pile", "stack", "fan"], [11, 1.8, piles, 0.9, 1.3])[0]
            start, heading, skew = len(placed), dice.turn(), DISC_RADIUS * dice.scale(0.12, 1.1)
            for index in range(1 if group == "single" else dice.randint(2, largest)):
                kind = "disc" if group in ("stack", "fan") else dice.choices(KINDS, weights)[0]
                if index and group == "pile" and kind in ("coin", "trinket") and weights != COINS and dice.chance(0.85):
                    kind = "disc"  # else every round badge on a face would pass for a coin that lies on it
                puck = self._puck(kind, self.series[-1], thickness)
                if not placed and rings and dice.chance(0.4):  # players aim for the mat's own mark
                    puck.x, puck.y = towards(dice.choice(rings), dice.turn(), dice.scale(0.5, 8))
                elif index == 0:
                    put_apart(puck, placed, reach, dice)
                elif group == "fan":  # a stack that a hit has skewed
                    at, heading = (placed[-1].x, placed[-1].y), heading + dice.gauss(0, 0.25)
                    puck.x, puck.y = towards(at, heading, skew * dice.uniform(0.7, 1.3))
                elif group == "touching":
                    put_touching(puck, placed[start:], dice)
                else:
                    gap = dice.uniform(0, 0.07) if group == "stack" else dice.uniform(0.08, 0.9)
                    put_beside(puck, dice.choice(placed[start:][-2:]), gap, dice)
                settle(puck, placed, dice)
                if kind == "disc" and group not in ("stack", "fan") and dice.chance(0.055):
                    stand_up(puck, dice)
                placed.append(puck)
        return placed

    def _printed(self, reach: float) -> list[Puck]:
        dice, printed = self.dice, list[Puck]()
        for _ in range(dice.randint(3, 9) if self.portraits and dice.chance(0.17) else 0):
            radius = DISC_RADIUS * dice.scale(0.8, 1.5)
            face = dice.choice(self.portraits)
            portrait = Puck(
                miscut(face, dice) if dice.chance(0.5) else face,
                Look.FRONT,
                radius=radius,
                thickness=0,
                spin=dice.turn(),
            )
            portrait.opacity = dice.choice([1, 1, dice.uniform(0.75, 1)])
            put_apart(portrait, printed, reach, dice)
            printed.append(portrait)
        return printed

    def _camouflage(self, pucks: list[Puck], floor: Floor) -> None:
        """Their rims take the floor's colour, so that only a shadow shows where they end."""
        dice, ground = self.dice, cv2.blur(floor.pixels[::8, ::8], (3, 3))
        for puck in pucks:
            if dice.chance(0.5):
                column, row = np.clip(
                    (np.array([puck.x, puck.y]) / floor.reach + 1) * len(ground) / 2, 0, len(ground) - 1
                )
                blue, green, red = (ground[int(row), int(column)] * dice.uniform(0.85, 1.15)).clip(0, 255).tolist()
                puck.face, inner = puck.face.copy(), dice.uniform(0.72, 0.92)
                rim = np.clip((polar_grid(len(puck.face))[0] - inner) * 30, 0, dice.uniform(0.8, 1))
                blend(puck.face, (blue, green, red), rim)

    def _bodies(self, reach: float) -> list[Body]:
        dice, bodies = self.dice, list[Body]()
        if dice.chance(0.2):
            bodies.append(stick(dice, dice.uniform(-reach, reach), dice.uniform(-reach, reach)))
        for is_hand in [False] * dice.chance(0.1) + [True] * dice.chance(0.25):
            heading, out = dice.turn(), reach * (dice.uniform(-0.2, 0.7) if is_hand else dice.uniform(0.7, 1.2))
            x, y = out * math.cos(heading), out * math.sin(heading)
            cloth = self.assets.photo(dice) if dice.chance(0.4) else None
            bodies += hand(dice, x, y, heading, dice.uniform(10, 60)) if is_hand else [leg(dice, x, y, heading, cloth)]
        return bodies

    def _lamp(self) -> Lamp:
        """A low one casts a shadow that passes for a disc below, and a broad one hardly any."""
        dice = self.dice
        lamp = replace(Lamp.random(dice), contact=dice.choice([0, dice.uniform(0, 0.6)]))
        if dice.chance(0.35):
            return replace(lamp, slant=towards(MIDDLE, dice.turn(), dice.scale(0.8, 4)), softness=dice.scale(0.05, 1))
        return replace(lamp, shadow=dice.uniform(0, 0.25)) if dice.chance(0.25) else lamp

    def make(self) -> Crowd:
        self._restock()
        dice = self.dice
        far = dice.chance(self.far_share)
        radius = dice.uniform(9, 15) if far else dice.scale(*self.radii)
        zoom = radius / DISC_RADIUS
        reach = SIZE / 2 / zoom
        tilt = math.radians(dice.uniform(*dice.choices([(0, 15), (0, 42), (38, 56)], [4, 4, 1.5])[0]))
        camera = PinholeCamera(SIZE, SIZE, zoom, reach * dice.uniform(2.8, 7), tilt, dice.turn(), dice.turn())
        half_field = (
            reach * dice.uniform(0.25, 0.5) if far else reach * dice.uniform(0.6, 1.4) if dice.chance(0.6) else None
        )
        floor = self._floor(reach, half_field)
        renderer = Renderer(backdrop(floor, camera), camera, self._lamp())
        for _ in range(dice.choice([0, 0, 0, 0, 1, 1, 3])):
            add_litter(renderer, self.assets, dice, reach)
        blocks = [add_block(renderer, self.assets, dice, reach) for _ in range(dice.choice([0, 0, 0, 0, 1, 3]))]
        pucks = self._pucks(half_field * 0.8 if far and half_field else reach * 1.05, floor)
        if dice.chance(0.15):
            self._camouflage(pucks, floor)
        pucks = [*([] if far else self._printed(reach)), *pucks]
        renderer.add(pucks, self._bodies(reach))
        labels = []
        for index, puck in enumerate(pucks):
            outline = puck.outline(camera)
            below = (low for low in pucks[:index] if low.thickness and low.look in (Look.FRONT, Look.REVERSE))
            covers, visible = (
                any(puck.gap(low) < STACKED_GAP for low in below),
                renderer.visible_share(index + 1, outline),
            )
            labels.append(CrowdLabel(outline, puck.look, visible, covers, flat=not puck.thickness))
        printed = [
            Puck(floor.pixels, Look.OTHER, x, y, radius=r, thickness=0).outline(camera) for x, y, r in floor.circles
        ]
        light = dice.choice(HARD_LIGHTS) if dice.chance(0.3) else None
        harshness = 0.35 if light else 0.6 if far else dice.choice(self.harshness)
        picture = Optics.random(dice, SIZE, SIZE, harshness).expose(renderer.picture, dice)
        picture = light(picture, dice) if light else picture
        owners = cv2.imencode(".png", renderer.owners)[1].tobytes()
        return Crowd(jpeg(picture, dice.randint(45, 95)), owners, labels, printed + blocks, radius)


class NearCrowds(Crowds):
    """From near enough to read the print, on floors with much that passes for a disc."""

    face_pixels = 176
    radii = (30.0, 68.0)
    far_share = 0.0
    harshness = (0.3, 0.5, 0.5, 0.8)
    new_series = 3

    def _series(self) -> Series:
        dice, series = self.dice, super()._series()
        if dice.chance(0.25):
            series.front_paper = from_hsv(dice.random(), dice.uniform(0, 0.2), dice.uniform(0.8, 1))
        return series

    def _floor(self, reach: float, half_field: float | None) -> Floor:
        dice, floor = self.dice, super()._floor(reach, half_field)
        canvas, font = Canvas(len(floor.pixels), (0, 0, 0)), self.assets.font(dice)
        canvas.pixels = floor.pixels
        for _ in range(dice.randint(1, 3)):
            x, y = dice.uniform(-0.6, 0.6), dice.uniform(-0.6, 0.6)
            radius, ink = DISC_RADIUS * dice.scale(0.7, 1.3) / floor.reach, dice.ink(canvas.colour_at(x, y))
            if dice.chance(0.6):
                canvas.text(dice.choice(ROUND_LETTERS), font, ink, (x, y), (3 * radius, 2 * radius))
            else:
                width = radius * dice.scale(0.05, 0.4)
                canvas.circle(x, y, radius - width / 2, ink, width)
            if dice.chance(0.4):
                at = (x + dice.gauss(0, radius), y + dice.gauss(0, radius / 2))
                box = (8 * radius, radius * dice.scale(0.3, 2))
                canvas.text(sentence(dice, 2).upper(), font, dice.choice([ink, dice.colour()]), at, box)
            floor.circles.append((x * floor.reach, y * floor.reach, radius * floor.reach))
        return floor
