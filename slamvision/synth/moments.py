"""Training scenes for the segmenter: a frame, the one just before it and the background, with their truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth import sprites
from slamvision.synth.assets import Assets
from slamvision.synth.canvas import turned
from slamvision.synth.dice import Dice
from slamvision.synth.faces import Series, slammer_face
from slamvision.synth.floors import make_floor
from slamvision.synth.sprites import Sprite

WIDTH, HEIGHT = 160, 128  # pixels
STOCK = 120  # of each kind of sprite, and floors; one of each is replaced every few scenes
RESTOCK_EVERY = 8
LEAST_CONTRAST = 16  # grey levels; to learn fainter flights would be to learn shadows

Moment = tuple[Array, dict[str, Array]]  # the three pictures in nine channels, and the frame's masks by name


@dataclass(frozen=True, eq=False)
class _Layer:
    sprite: Sprite
    place: Array  # pixels
    shape: Array  # 2×2, from the sprite's units to pixels
    height: float = 0.1  # radii; it casts the shadow
    smear: tuple[float, float] = (0.0, 0.0)  # pixels that it moves while the shutter is open
    opacity: float = 1.0

    def moved(self, by: Array, turn: float = 0.0) -> "_Layer":
        return replace(self, place=self.place + by, shape=self.shape @ turned(turn))


class _Compositor:
    """The light and the scale that the three pictures share."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.radius = dice, dice.scale(3.5, 14) if dice.chance(0.35) else dice.uniform(6, 10.5)
        tilt = turned(dice.turn())
        self.squash = tilt @ np.diag([1, math.cos(dice.uniform(0, 1) ** 2 * 0.95)]) @ tilt.T
        self.slant = self.direction() * dice.uniform(0.1, 1.2)
        self.shadow = np.array([dice.gauss(1, 0.04) for _ in range(3)], np.float32) * dice.uniform(0.1, 0.7)
        self.softness = dice.scale(0.02, 0.2)
        self.shutter = dice.choice([0.0, dice.uniform(0.05, 0.3), dice.uniform(0.2, 0.7)])  # of the two frames' gap
        self.exposures = dice.choice([3, 4, 7])  # few leave the ghosts of a flickering lamp

    def direction(self) -> Array:
        return np.asarray(turned(self.dice.turn())[0])

    def anywhere(self) -> Array:
        return np.array([self.dice.uniform(0, WIDTH), self.dice.uniform(0, HEIGHT)])

    def disc(self, sprite: Sprite, place: Array, size: float = 1.0, lean: float = 0.0) -> _Layer:
        leaning = turned(self.dice.turn()) @ np.diag([1, max(0.15, math.cos(lean))]) @ turned(self.dice.turn())
        return _Layer(sprite, place, self.squash @ leaning * self.radius * size, self.dice.scale(0.03, 0.4))

    def draw(self, picture: Array, layer: _Layer) -> Array:
        """Gives its alpha, at the picture's size."""
        sprite, alpha = layer.sprite, np.zeros((HEIGHT, WIDTH), np.float32)
        linear, smear = layer.shape / sprite.zoom, np.array(layer.smear)
        cast, blur = self.slant * layer.height * self.radius, 1 + int(self.softness * layer.height * self.radius) * 2
        reach = np.abs(linear).sum(axis=1).max() * max(sprite.pixels.shape) * (1 if sprite.endless else 0.6)
        reach += np.abs([*smear, *cast]).max() + blur
        low = np.clip(layer.place - reach, 0, (WIDTH, HEIGHT)).astype(int)
        high = np.clip(layer.place + reach, 0, (WIDTH, HEIGHT)).astype(int)
        if (high - low < 2).any():
            return alpha
        window, size = np.s_[low[1] : high[1], low[0] : high[0]], (int(high[0] - low[0]), int(high[1] - low[1]))
        shrink = max(1, round(1 / np.abs(linear).sum(axis=1).max()))
        margins = shrink, shrink, shrink, 0 if sprite.endless else shrink
        source = cv2.blur(cv2.copyMakeBorder(sprite.pixels, *margins, cv2.BORDER_CONSTANT), (shrink, shrink))
        offset = layer.place - low - linear @ (sprite.origin + shrink + 0.5 * (shrink % 2 == 0))
        shares = np.linspace(-0.5, 0.5, self.exposures) if np.abs(smear).max() > 1 else np.zeros(1)

        def exposed(pixels: Array, shift: Array) -> Array:
            warps = (np.column_stack([linear, offset + shift + smear * share]) for share in shares)
            takes = [cv2.warpAffine(pixels, warp, size, borderMode=cv2.BORDER_REPLICATE) for warp in warps]
            return np.asarray(np.sum(takes, axis=0, dtype=np.float32) / len(takes))

        laid = exposed(source, np.zeros(2)) if layer.opacity else np.zeros((size[1], size[0], 4), np.float32)
        alpha[window] = cover = laid[..., 3] / 255
        shade = exposed(np.ascontiguousarray(source[..., 3]), cast) / 255
        through = (1 - cv2.blur(shade, (blur, blur))[..., None] * self.shadow) * (1 - cover * layer.opacity)[..., None]
        picture[window] = picture[window] * through + laid[..., :3] * layer.opacity
        return alpha

    def draw_all(self, picture: Array, layers: Sequence[_Layer], faintest: float = 0.3) -> Array:
        """Gives the mask of them all."""
        covered = np.zeros((HEIGHT, WIDTH), bool)
        for layer in layers:
            alpha = self.draw(picture, layer)
            covered |= alpha > max(0.08, faintest * float(alpha.max()))
        return covered


class MotionScenes:
    """`hands` are photos of raised hands before a white wall."""

    def __init__(self, assets: Assets, hands: Sequence[Path], seed: int) -> None:
        self._assets, self._hands, self._dice, self._made = assets, hands, Dice(seed), 0
        self._floors: list[Picture] = []
        self._stock: dict[str, list[Sprite]] = {kind: [] for kind in ("disc", "slammer", "arm", "leg", "toy")}

    def _restock(self) -> None:
        assets, dice, stock = self._assets, self._dice, self._stock
        if dice.chance(0.3):
            self._floors.append(cv2.resize(assets.photo(dice), (384, 384), interpolation=cv2.INTER_AREA))
        else:
            self._floors.append(make_floor(assets, dice, 384, 380, dice.uniform(110, 260)).pixels)
        design = Series(assets, dice.getrandbits(48), 96).design()
        stock["disc"] += map(sprites.round_sprite, (design.front, design.reverse))
        stock["slammer"].append(sprites.round_sprite(slammer_face(assets, dice, 64)))
        photo = sprites.photographed_hand(dice.choice(self._hands)) if self._hands and dice.chance(0.55) else None
        stock["arm"].append(sprites.arm_sprite(assets, dice, photo))
        stock["leg"].append(sprites.leg_sprite(assets, dice))
        stock["toy"].append(sprites.toy_sprite(assets, dice))
        del self._floors[:-STOCK]
        for kept in stock.values():
            del kept[:-STOCK]

    def _pick(self, *kinds: str) -> Sprite:
        return self._dice.choice(self._stock[self._dice.choice(kinds)])

    def _ground(self, scene: _Compositor) -> Array:
        dice, floor = self._dice, self._dice.choice(self._floors)
        linear = scene.squash @ turned(dice.turn()) * scene.radius / 10 * dice.scale(0.7, 1.4)
        middle = np.array([dice.gauss(192, 50), dice.gauss(192, 50)])
        warp = np.column_stack([linear, (WIDTH / 2, HEIGHT / 2) - linear @ middle])
        ground = cv2.warpAffine(cv2.blur(floor, (2, 2)), warp, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
        if dice.chance(0.35):  # a plain mat, on which every shadow stands out
            plain, side = np.full_like(ground, dice.colour()), scene.direction()
            way = np.tensordot(side[::-1], np.mgrid[:HEIGHT, :WIDTH], 1) - side @ scene.anywhere() + dice.uniform(0, 90)
            ground = np.where(way[..., None] > 0, cv2.addWeighted(plain, 0.9, ground, 0.1, 0), ground)
        return ground[..., dice.sample(range(3), 3) if dice.chance(0.3) else [0, 1, 2]].astype(np.float32)

    def _lying(self, scene: _Compositor, count: int, near: Sequence[_Layer] = ()) -> list[_Layer]:
        dice, layers = self._dice, list[_Layer]()
        for _ in range(count):
            place = scene.anywhere()
            if (layers or near) and dice.chance(0.45):
                place = dice.choice([*near, *layers]).place + scene.direction() * dice.uniform(0, 2.5) * scene.radius
            lean = dice.uniform(0, 1.4) if dice.chance(0.08) else 0
            layers.append(
                scene.disc(self._pick("disc", "disc", "disc", "slammer"), place, dice.uniform(0.9, 1.2), lean)
            )
        return layers

    def _limb(self, scene: _Compositor, things: Sequence[_Layer], holding: float = 0.55) -> list[_Layer]:
        """What it holds, if anything, and then the limb."""
        dice, is_arm = self._dice, self._dice.chance(0.72)
        size = dice.choice([1, 1, dice.uniform(1, 1.6), dice.uniform(1.3, 2.8)]) if is_arm else dice.uniform(0.9, 1.5)
        back, tip = scene.direction(), scene.anywhere()
        if not is_arm or dice.chance(0.25):  # at the edge
            tip = (WIDTH / 2, HEIGHT / 2) + back * (WIDTH / 2, HEIGHT / 2) * dice.uniform(0.3, 1.1)
        elif dice.chance(0.15):  # only its fingers show
            middle = np.array([WIDTH, HEIGHT]) / 2
            tip = middle + back * ((middle / (np.abs(back) + 1e-6)).min() - dice.uniform(0, 3) * scene.radius * size)
        elif things and dice.chance(0.4):
            tip = dice.choice(things).place + scene.direction() * dice.uniform(0, 2) * scene.radius
        mirror = dice.choice([-1, 1]) * dice.uniform(0.8, 1.2)
        shape = np.column_stack([back, mirror * back[::-1] * (-1, 1)]) * scene.radius / 20 * size * dice.scale(0.7, 1.2)
        height = dice.uniform(0.3, 1.5) + 6 * (size - 1) * is_arm
        limb = _Layer(self._pick("arm" if is_arm else "leg"), tip, shape, height)
        if not is_arm or not dice.chance(holding):
            return [limb]
        grip = (back * dice.uniform(-0.5, 1.3) + scene.direction() * dice.uniform(0, 0.5)) * scene.radius * size
        held = scene.disc(self._pick("disc", "slammer"), tip + grip, size * dice.uniform(1, 1.2), dice.random() ** 3)
        return [replace(held, height=height), limb]

    def _flight(self, scene: _Compositor, limbs: Sequence[list[_Layer]]) -> tuple[_Layer, _Layer, bool]:
        """A loose thing now and before, and whether it is fast."""
        dice, fast = self._dice, self._dice.chance(0.65)
        place, way = scene.anywhere(), scene.direction()
        if limbs and dice.chance(0.6):  # just let go of
            limb = dice.choice(limbs)[-1]
            forward = -limb.shape[:, 0] / np.linalg.norm(limb.shape[:, 0])
            way = turned(dice.gauss(0, 0.8)) @ forward
            place = limb.place + way * dice.uniform(1.8, 5) * scene.radius
        step = way * scene.radius * (dice.scale(1.2, 12) if fast else dice.scale(0.08, 0.8))
        size = dice.choice([1, 1.15, dice.uniform(1, 2.2)]) if fast else dice.uniform(0.9, 1.2)
        sprite, smear = self._pick("disc", "slammer"), step * scene.shutter
        smear *= min(1, 6 * scene.radius / (np.linalg.norm(smear) + 1e-6))
        now = scene.disc(sprite, place, size, dice.uniform(0, 1.5) * dice.chance(0.6 if fast else 0.3))
        now = replace(
            now, smear=tuple(smear), height=0.2 + 5 * (size - 0.9) * fast, opacity=dice.choice([1, 1, 1, 0.7])
        )
        before = now.moved(-step, dice.gauss(0, 1 if fast else 0.15))
        return now, before, fast

    def _cast_shadow(self, scene: _Compositor, now: Array, earlier: Array, background: Array) -> None:
        """Of something out of view. That of a Slammer in a raised hand is the likest to a throw."""
        dice, height = self._dice, self._dice.uniform(1, 14)
        layers = self._limb(scene, [], holding=0.8)
        step = scene.direction() * scene.radius * dice.scale(0.1, 8)
        cast = scene.slant * height * scene.radius
        layers = [
            replace(layer.moved(-cast), opacity=0, height=height, smear=tuple(step * scene.shutter * 0.6))
            for layer in layers[: 1 if dice.chance(0.2) else 2]
        ]
        steps = dice.choices([(0, 1, None), (None, None, 0), (0, 1, 1), (0, 1, 2), (None, 0, 0)], [9, 2, 4, 3, 2])[0]
        for picture, back in zip((now, earlier, background), steps, strict=True):  # one that rests becomes background
            scene.draw_all(picture, [] if back is None else [layer.moved(-back * step) for layer in layers])

    def make(self) -> Moment:
        if self._made < STOCK // 4 or self._made % RESTOCK_EVERY == 0:
            self._restock()
        self._made += 1
        dice = self._dice
        scene = _Compositor(dice)
        now, stayed = self._ground(scene), self._lying(scene, dice.choice([0, 1, 1, 2, 4, 7]))
        scene.draw_all(now, stayed)
        background = now.copy()
        gone, came = (self._lying(scene, dice.choice([0, 0, 0, 1, 1, 2, 5]), stayed) for _ in range(2))
        for old in gone:
            if dice.chance(0.4):  # nudged, or another face in its place
                nudged = old.moved(scene.direction() * scene.radius * dice.scale(0.12, 0.8), dice.gauss(0, 0.4))
                came.append(nudged if dice.chance(0.7) else scene.disc(self._pick("disc"), old.place))
        changed = scene.draw_all(background, gone)
        if dice.chance(0.1):
            toy = scene.disc(self._pick("toy"), scene.anywhere(), dice.scale(0.8, 4))
            changed |= scene.draw_all(dice.choice([now, background]), [toy])
        loose = scene.draw_all(now, came)
        earlier = now.copy()
        limbs = [self._limb(scene, [*stayed, *came]) for _ in range(dice.choice([0, 1, 1, 1, 1, 2, 2, 3]))]
        fast, moving = np.zeros_like(loose), np.zeros_like(loose)
        for _ in range(dice.choice([0, 0, 1, 1, 1, 2, 3])):
            flying, flew, is_fast = self._flight(scene, [limb for limb in limbs if len(limb) == 1])
            mask = scene.draw_all(drawn := now.copy(), [flying])
            if not mask.any() or np.abs(drawn - now)[mask].mean() < LEAST_CONTRAST:
                continue
            now = drawn
            loose, fast = loose | mask, (fast & ~mask) | (mask & is_fast)
            moving |= mask | scene.draw_all(earlier, [flew] * dice.chance(0.85 if is_fast else 1))
        limb, held = np.zeros_like(loose), np.zeros_like(loose)
        for layers in limbs:
            resting = dice.chance(0.35)
            step = scene.direction() * scene.radius * (dice.uniform(0, 0.15) if resting else dice.scale(0.2, 9))
            layers = [replace(layer, smear=tuple(step * scene.shutter * 0.6)) for layer in layers]
            held |= scene.draw_all(now, layers[:-1])
            limb |= scene.draw_all(now, layers[-1:], 0.4)
            scene.draw_all(earlier, [layer.moved(-step) for layer in layers])
            if resting and dice.chance(0.4):  # it was there from the start
                changed |= scene.draw_all(background, [layer.moved(step * dice.uniform(-3, 3)) for layer in layers])
        if dice.chance(0.08):
            changed |= scene.draw_all(background, self._limb(scene, []))
        for _ in range(dice.choice([0, 1, 1, 2])):
            self._cast_shadow(scene, now, earlier, background)
        free = ~limb & ~held
        masks = {"limb": limb, "held": held & ~limb, "loose": loose & free, "fast": fast & free}
        masks |= {"moving": moving & free, "changed": (changed | loose) & free}
        return as_filmed([now, earlier, background], dice), masks


def as_filmed(scenes: Sequence[Array], dice: Dice) -> Array:
    """Each picture gets its own light, focus, noise and slip of the camera, the background the most."""
    light = (1 + dice.noise(WIDTH, HEIGHT, 90)[..., None] * dice.uniform(0, 0.15)) * dice.triangular(0.3, 1.3, 1)
    noise, slip = dice.scale(0.3, 4), dice.choice([0, 0, 0.15, 0.3, 0.6])
    colour, pictures = dice.choices([(1, 1, 1), (0, 0, 0), (0, 0, 1), (0, 1, 1)], [88, 7, 4, 1])[0], []
    for scene, drift, coloured in zip(scenes, (0, 0.35, 1), colour, strict=True):
        uneven = dice.noise(WIDTH, HEIGHT, dice.scale(25, 120), dice.choice([1, 1, 9])) * dice.choice(
            [0, 0, 0.03, 0.15]
        )
        gain = np.array([dice.gauss(1, 0.03 * drift) for _ in range(3)], np.float32) * dice.scale(0.8, 1.25) ** drift
        picture: Array = scene * (light * (1 + drift * uneven[..., None]) * gain)
        warp: Array = cv2.getRotationMatrix2D(
            (dice.uniform(0, WIDTH), HEIGHT / 2), dice.gauss(0, 0.3) * slip * drift, 1
        )
        warp[:, 2] += (dice.gauss(0, slip * drift), dice.gauss(0, slip * drift))
        picture = cv2.warpAffine(picture.astype(np.float32), warp, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (0, 0), dice.scale(0.5, 1.6) if dice.chance(0.1) else 0.4)
        picture = (
            picture + np.random.default_rng(dice.getrandbits(48)).standard_normal(picture.shape, np.float32) * noise
        )
        pictures.append(
            picture if coloured else np.repeat(picture @ np.array([[0.11], [0.59], [0.3]], np.float32), 3, axis=2)
        )
    filmed: Array = np.clip(np.dstack(pictures), 0, 255).astype(np.uint8)
    return filmed
