"""Tables with a hardship each, such as dusk or a mat printed with portraits, and rounds on them that leave piles."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum, auto

import cv2

from slamvision.sighting import Look
from slamvision.synth.assets import Assets
from slamvision.synth.dice import Dice
from slamvision.synth.faces import DrawnDesign, Series
from slamvision.synth.hard_light import dusk, flash, sun
from slamvision.synth.ornate import aged, crowded_front
from slamvision.synth.render import Renderer
from slamvision.synth.reverses import HELD_OUT_LAYOUTS, TRAINING_LAYOUTS, collage, trading_card
from slamvision.synth.tables import DrawnTable, LabelledPhoto
from slamvision.synth.things import DISC_RADIUS, Body, Puck, put_apart, put_beside, settle

LARGE_STAKES = ((500, 200, 50), (200, 150, 150, 100, 100, 50))


class Hardship(StrEnum):
    NONE = auto()
    DUSK = auto()
    SUN = auto()
    FLASH = auto()
    STEEP = auto()
    CROWD = auto()
    PLAIN_SLAMMER = auto()
    PORTRAITS = auto()
    MIRROR = auto()
    WORN = auto()
    LETTERED_FRONTS = auto()
    FINE_PRINT = auto()


_LIGHTS = {Hardship.DUSK: dusk, Hardship.SUN: sun, Hardship.FLASH: flash}


class RoughTable(DrawnTable):
    """The hardships come in turn with the seed."""

    def __init__(
        self, assets: Assets, seed: int, size: tuple[int, int] = (1280, 720), radius: float | None = None
    ) -> None:
        self.hardship = hardship = list(Hardship)[seed % len(Hardship)]
        dice = Dice(f"rough-{seed}")
        super().__init__(
            assets,
            seed,
            size,
            radius,
            stakes=LARGE_STAKES if hardship is Hardship.CROWD else None,
            tilt=math.radians(dice.uniform(42, 55)) if hardship is Hardship.STEEP else None,
            disc_slammer=hardship is Hardship.PLAIN_SLAMMER,
        )
        self.stakes = tuple(tuple(map(self._changed, stake)) for stake in self.stakes)
        self.pool = [design for stake in self.stakes for design in stake]
        self.portraits: list[Puck] = []
        if hardship is Hardship.PORTRAITS:
            self._print_portraits()

    def _new_series(self) -> Series:
        layouts = [*HELD_OUT_LAYOUTS * 3, *TRAINING_LAYOUTS, collage]
        layout = trading_card if self.hardship is Hardship.FINE_PRINT else self.dice.choice(layouts)
        return Series(self.assets, self.dice.getrandbits(48), layout=layout)

    def _changed(self, design: DrawnDesign) -> DrawnDesign:
        if self.hardship is Hardship.WORN:
            return replace(design, front=aged(design.front, self.dice), reverse=aged(design.reverse, self.dice))
        if self.hardship is Hardship.LETTERED_FRONTS:
            return replace(design, front=crowded_front(self.assets, self.dice, self.series.size))
        return design

    def _print_portraits(self) -> None:
        dice, self.series.worn = self.dice, False
        for _ in range(5):
            radius = DISC_RADIUS * dice.scale(0.85, 1.45)
            portrait = Puck(self.series.design().front, Look.FRONT, radius=radius, thickness=0, spin=dice.turn())
            put_apart(portrait, self.portraits, self.half_field - radius, dice)
            self.portraits.append(portrait)
        self.ground = Renderer(self.ground, self.camera, self.lamp).add(self.portraits).picture

    def disc(self, design: DrawnDesign, flipped: bool) -> Puck:
        return replace(super().disc(design, flipped), thickness=self.dice.uniform(0.8, 1.4))

    def photograph(
        self, things: Sequence[tuple[Puck, DrawnDesign | None]], bodies: Sequence[Body] = ()
    ) -> LabelledPhoto:
        if self.hardship is Hardship.MIRROR:  # all that a mirror changes for the referee
            things = [(replace(puck, face=cv2.flip(puck.face, 1)), design) for puck, design in things]
        photo, light = super().photograph(things, bodies), _LIGHTS.get(self.hardship)
        return replace(photo, picture=light(photo.picture, self.dice)) if light else photo

    def piles(self) -> LabelledPhoto:
        """Most discs lie partly on the one before, as a slam leaves them."""
        dice, placed = self.dice, list[Puck]()
        designs = dice.sample(self.pool, len(self.pool))
        slammer = replace(self.slammer, spin=dice.turn())
        for puck in [*(self.disc(design, dice.chance(0.5)) for design in designs), slammer]:
            if placed and dice.chance(0.75):
                put_beside(puck, placed[-1], dice.uniform(0.33, 0.85), dice)
            else:
                put_apart(puck, placed, 0.6 * self.half_field, dice)
            settle(puck, placed, dice)
            placed.append(puck)
        return self.photograph(list(zip(placed, [*designs, None], strict=True)))
