"""Training scenes for the segmenter that are cut from heedless films, in which things move as they do in play."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import SHIFT, fixed_point
from slamvision.synth.dice import Dice
from slamvision.synth.film_script import FilmConditions, Shot
from slamvision.synth.films import Film
from slamvision.synth.heedless import stage_heedless
from slamvision.synth.heedless_renderer import HeedlessRenderer
from slamvision.synth.moments import HEIGHT, WIDTH, Moment, as_filmed
from slamvision.synth.things import Puck

SIZE = (640, 360)  # pixels
ROUNDS, MOMENTS = 4, 25  # of one film
EARLIER_SECONDS = 0.1
MOVED, FAST = 0.08, 1.0  # radii since the earlier frame
LIFTED = 20.0  # millimetres; a hand holds what is touched so high, though it may be out of view
STREAK = 0.35  # share of a blurred thing's way, to each side, in which it outweighs the floor


def film_moments(assets: Assets, seed: int) -> Iterator[Moment]:
    """Half of them are about a throw. The camera is still, as the segmenter gets steadied pictures."""
    dice = Dice(f"moments {seed}")
    traits = replace(FilmConditions.random(dice), hand_held=False, ringing=False, wayward=dice.chance(0.7))
    film = stage_heedless(assets, seed, ROUNDS, SIZE, traits=traits)
    cutter, length = _Cutter(film, traits, dice), film.shots[-1].time
    for _ in range(MOMENTS):
        hit = dice.choice(film.rounds).hit or 0.0
        time = hit + dice.gauss(0.05, 0.35) if dice.chance(0.5) else dice.uniform(0, length)
        yield cutter.moment(min(max(0.5, time), length))


class _Cutter:
    def __init__(self, film: Film, traits: FilmConditions, dice: Dice) -> None:
        self._film, self._traits, self._dice = film, traits, dice
        self._renderer = HeedlessRenderer(film.table, traits)

    def moment(self, time: float) -> Moment:
        dice, (before, shot) = self._dice, self._shots(time)
        *_, earlier = earlier_shots = self._shots(time - EARLIER_SECONDS * dice.uniform(1, 1.5))
        background, lay, were_limbs = self._background(time - dice.scale(0.15, 2))
        (now, limb), (then, _) = self._drawn(before, shot), self._drawn(*earlier_shots)
        masks = {name: np.zeros_like(limb) for name in ("held", "loose", "fast", "moving")}
        near_limb = cv2.dilate(limb.view(np.uint8), np.ones((9, 9), np.uint8)).view(bool)
        for puck, tag in zip(shot.pucks, shot.tags, strict=True):
            last, old = (_found(tag.key, each) for each in (before, earlier))
            cover, way = self._cover(puck, last), _radii_between(puck, old)
            is_held = tag.touched and (puck.z > LIFTED or bool((cover & near_limb).any()))
            is_loose = not is_held and all(_radii_between(puck, each) > MOVED for each in lay)
            masks["held"][cover], masks["loose"][cover] = is_held, is_loose
            masks["fast"][cover] = is_loose and way > FAST
            if is_loose and way > MOVED:
                masks["moving"] |= cover | self._cover(old or puck)
        changed = masks["loose"] | were_limbs
        for gone in (old for old in lay if all(_radii_between(old, puck) > MOVED for puck in shot.pucks)):
            changed |= self._cover(gone)
        free = ~limb & ~masks["held"]
        masks = {name: mask & (~limb if name == "held" else free) for name, mask in masks.items()}
        return self._cut([now, then, background], masks | {"limb": limb, "changed": changed & free})

    def _shots(self, time: float) -> Sequence[Shot]:
        """The frame at that time, after the one that it is blurred from."""
        index = max(1, round(time * self._film.rate))
        return self._film.shots[index - 1 : index + 1]

    def _drawn(self, before: Shot, shot: Shot) -> tuple[Picture, Array]:
        return self._renderer.picture(shot, before), self._renderer.limb_cover > 100

    def _background(self, time: float) -> tuple[Picture, list[Puck], Array]:
        """With its pucks and limbs. It takes in the shadow of a hand that aims, and may keep the first limbs."""
        dice, (before, shot) = self._dice, self._shots(time)
        lying = [(p, tag) for p, tag in zip(shot.pucks, shot.tags, strict=True) if p in before.pucks]
        bare = replace(
            shot,
            pucks=tuple(puck for puck, _ in lying),
            tags=tuple(tag for _, tag in lying),
            limbs=self._film.shots[0].limbs * dice.chance(0.5),
        )
        picture, limbs = self._drawn(bare, bare)
        if dice.chance(0.6):
            shaded, hidden = self._drawn(shot, shot)
            for puck in set(shot.pucks) - set(bare.pucks):
                hidden |= self._cover(puck)
            hidden = cv2.dilate(hidden.view(np.uint8), np.ones((dice.randint(7, 25),) * 2, np.uint8)).view(bool)
            picture, limbs = np.where(hidden[..., None], picture, shaded), limbs & hidden
        return picture, list(bare.pucks), limbs

    def _cover(self, puck: Puck, last: Puck | None = None) -> Array:
        camera, mask = self._film.table.camera, np.zeros(SIZE[::-1], np.uint8)
        outline = puck.outline(camera)
        came_from = last.outline(camera) if last else outline
        streak = np.array([outline.x - came_from.x, outline.y - came_from.y]) * self._traits.shutter * STREAK
        rims = np.vstack([outline.rim() + streak, outline.rim() - streak])
        return cv2.fillConvexPoly(mask, cv2.convexHull(fixed_point(rims)), (1,), cv2.LINE_8, SHIFT).view(bool)

    def _cut(self, pictures: Sequence[Picture], masks: dict[str, Array]) -> Moment:
        """Often at the picture's edge, where only fingertips show."""
        dice = self._dice
        height = round(SIZE[1] * dice.triangular(0.6, 1, 0.9))
        width = round(height * WIDTH / HEIGHT)
        left, top = (round(slack * dice.choice([0, 1, dice.random()])) for slack in np.subtract(SIZE, (width, height)))

        def cut(image: Array) -> Array:
            window = image[top : top + height, left : left + width].astype(np.float32)
            return cv2.resize(window, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)

        return as_filmed(list(map(cut, pictures)), dice), {name: cut(mask) > 0.45 for name, mask in masks.items()}


def _found(key: int, shot: Shot) -> Puck | None:
    return next((puck for puck, tag in zip(shot.pucks, shot.tags, strict=True) if tag.key == key), None)


def _radii_between(puck: Puck, other: Puck | None) -> float:
    if other is None:
        return math.inf
    way = math.dist((puck.x, puck.y, puck.z), (other.x, other.y, other.z)) / puck.radius
    return way + abs(puck.lean - other.lean) + (puck.face is not other.face)
