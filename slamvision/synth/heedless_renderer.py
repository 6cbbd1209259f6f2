"""Draws the shots of a heedless film quickly. What lies still is drawn once, and limbs and light at half size."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.canvas import SHIFT, fixed_point
from slamvision.synth.dice import shaded
from slamvision.synth.film_script import FilmConditions, Shot, picture_motion
from slamvision.synth.heedless_limbs import Stroke, strokes
from slamvision.synth.render import Renderer, backdrop
from slamvision.synth.tables import DrawnTable
from slamvision.synth.things import Puck

Box = tuple[int, int, int, int]  # left, top, right, bottom
Coat = tuple[float, tuple[float, ...]]  # a share of a stroke's width, and its colour

SHADOW_SHRINK = 8
ROUNDNESS = ((1.0, 0.72), (0.8, 0.9), (0.5, 1.02))  # shares of a limb's width, each with its brightness
LEAST_STREAK = 3.0  # pixels
NOISE_SLACK = 64  # pixels by which the one sheet of noise is larger than the picture


class HeedlessRenderer:
    """Motion blur comes from the shot before, which is the last one drawn unless another is given."""

    def __init__(self, table: DrawnTable, traits: FilmConditions) -> None:
        self._table, self._shutter = table, traits.shutter
        width, height = table.camera.width, table.camera.height
        self._margin = round(min(width, height) * (0.07 if traits.hand_held else 0.012 * traits.ringing) / 2) * 2
        self._camera = camera = replace(table.camera, width=width + 2 * self._margin, height=height + 2 * self._margin)
        self._ground = cv2.GaussianBlur(backdrop(table.floor, camera), (0, 0), table.optics.blur)
        self._renderer, self._scene = Renderer(self._ground, camera, table.lamp), self._ground.copy()
        self._lying: dict[Puck, Box] = {}
        self._faces: dict[int, Picture] = {}
        self._last = Shot(())
        self._half = camera.width // 2, camera.height // 2
        self._cover: Picture = np.zeros(self._half[::-1], np.uint8)
        self._coarse = camera.width // SHADOW_SHRINK, camera.height // SHADOW_SHRINK
        self._gain = cv2.convertScaleAbs(cv2.resize(table.optics.gain, self._half), alpha=128)
        self._random = np.random.default_rng(0)
        grain = self._random.standard_normal((height + NOISE_SLACK, width + NOISE_SLACK, 4), np.float32)
        noise = (0.9 * grain[..., 3:] + 0.45 * grain[..., :3]) * (table.optics.noise + 4 * traits.dim)
        self._noise = cv2.convertScaleAbs(np.maximum(noise, 0)), cv2.convertScaleAbs(np.minimum(noise, 0))

    @property
    def limb_cover(self) -> Picture:
        """Of the latest shot, from 0 to 255, with the margin of a camera that moves."""
        return cv2.resize(self._cover, (self._camera.width, self._camera.height))

    def picture(self, shot: Shot, before: Shot | None = None) -> Picture:
        self._last = before or self._last
        through, limbs = self._light_and_limbs(shot)
        picture = cv2.multiply(self._pucks(shot), through, scale=1 / 128)
        cv2.add(picture, limbs, picture)
        self._last = shot
        picture = self._framed(picture, shot)
        x, y = self._random.integers(NOISE_SLACK, size=2)
        brighter, darker = (sheet[y : y + picture.shape[0], x : x + picture.shape[1]] for sheet in self._noise)
        picture = cv2.add(picture, brighter)
        return cv2.subtract(picture, darker, picture)

    def _framed(self, picture: Picture, shot: Shot) -> Picture:
        camera, margin = self._table.camera, self._margin
        if not shot.roll and not any(shot.bump):
            return picture[margin : margin + camera.height, margin : margin + camera.width]
        motion = picture_motion(shot, camera)
        motion[:, 2] -= motion[:, :2] @ (margin, margin)
        return cv2.warpAffine(picture, motion, (camera.width, camera.height), borderMode=cv2.BORDER_REPLICATE)

    def _pucks(self, shot: Shot) -> Picture:
        before = {tag.key: puck for puck, tag in zip(self._last.pucks, self._last.tags, strict=True)}
        still, moving = list[Puck](), list[tuple[Puck, Puck]]()
        for puck, tag in zip(shot.pucks, shot.tags, strict=True):
            if before.get(tag.key) is puck and all(puck.gap(lower) > 1 for lower, _ in moving):
                still.append(puck)
            else:
                moving.append((puck, before.get(tag.key, puck)))
        self._lay(still)
        if not moving:
            return self._scene
        picture = self._renderer.picture
        picture[:] = self._scene
        for puck, last in moving:
            now, then = self._camera.project(np.array([(each.x, each.y, each.z) for each in (puck, last)]))
            streak = (now - then) * self._shutter
            if math.hypot(*streak) < LEAST_STREAK:
                self._draw(puck)
                continue
            window = _window(self._box(puck, float(np.abs(streak).max()) / 2))
            patch, owners = picture[window], self._renderer.owners[window]
            if patch.size:
                behind, owners[:] = cv2.cvtColor(patch, cv2.COLOR_BGR2BGRA), 0
                self._draw(puck)
                alone = cv2.copyTo(cv2.cvtColor(patch, cv2.COLOR_BGR2BGRA), owners)
                patch[:] = cv2.cvtColor(_over(behind, _streaked(alone, streak)), cv2.COLOR_BGRA2BGR)
        return picture

    def _lay(self, still: list[Puck]) -> None:
        """Redraws the lying scene where a puck came to rest or left."""
        boxes = {puck: self._lying.get(puck) or self._box(puck) for puck in still}
        changed = np.array(
            [box for puck, box in (self._lying | boxes).items() if (puck in boxes) != (puck in self._lying)]
        )
        self._lying = boxes
        if not len(changed):
            return
        (left, top), (right, bottom) = changed[:, :2].min(axis=0).tolist(), changed[:, 2:].max(axis=0).tolist()
        window = _window((left, top, right, bottom))
        self._renderer.picture[window] = self._ground[window]
        for puck, box in boxes.items():
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
                self._draw(puck)
        self._scene[window] = self._renderer.picture[window]

    def _draw(self, puck: Puck) -> None:
        if id(puck.face) not in self._faces:  # shrinking a face is most of the cost of drawing it
            side = round(2.6 * puck.radius * self._camera.zoom)
            face = cv2.resize(puck.face, (side, side), interpolation=cv2.INTER_AREA)
            self._faces[id(puck.face)] = cv2.GaussianBlur(face, (0, 0), self._table.optics.blur)
        self._renderer.add_puck(replace(puck, face=self._faces[id(puck.face)]), 1)

    def _box(self, puck: Puck, pad: float = 0.0) -> Box:
        """Holds the puck and its shadow."""
        lamp, top = self._table.lamp, puck.z + puck.thickness
        places = [(puck.x, puck.y, puck.z), (puck.x + top * lamp.slant[0], puck.y + top * lamp.slant[1], 0)]
        pixels = self._camera.project(np.array(places))
        pad += (puck.radius * (1.45 + puck.z / 300) + 2 * lamp.softness * (0.5 + top / 10)) * self._camera.zoom + 3
        (left, upper), (right, lower) = pixels.min(axis=0) - pad, pixels.max(axis=0) + pad
        return max(0, int(left)), max(0, int(upper)), max(0, int(right)), max(0, int(lower))

    def _light_and_limbs(self, shot: Shot) -> tuple[Picture, Picture]:
        """How much of the scene comes through, where 128 is all, and what the limbs add."""
        layer, shadows = self._limbs(shot)
        light, gain = 255 - cv2.blur(shadows, (5, 5)), self._gain
        if shade := shot.shade:
            x, y = self._camera.project(np.array([(shade.x, shade.y)]))[0] / SHADOW_SHRINK
            blot, radius = np.full_like(light, 255), round(shade.radius * self._camera.zoom / SHADOW_SHRINK)
            cv2.circle(
                blot,
                fixed_point(np.array([x, y])).tolist(),
                radius << SHIFT,
                255 * (1 - shade.depth),
                -1,
                cv2.LINE_AA,
                SHIFT,
            )
            light = cv2.multiply(light, cv2.blur(blot, (13, 13)), scale=1 / 255)
        self._cover = cv2.extractChannel(layer, 3)
        clear = cv2.multiply(cv2.resize(light, self._half), 255 - self._cover, scale=1 / 255)
        through = cv2.multiply(cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR), gain, scale=shot.light / 255)
        limbs = cv2.multiply(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), gain, scale=shot.light / 128)
        size = self._camera.width, self._camera.height
        return cv2.resize(through, size), cv2.resize(limbs, size)

    def _limbs(self, shot: Shot) -> tuple[Picture, Picture]:
        """Their colour times their cover, with that cover; and their shadows."""
        layer, shadows = np.zeros((*self._half[::-1], 4), np.uint8), np.zeros(self._coarse[::-1], np.uint8)
        if not shot.limbs:
            return layer, shadows
        camera, lamp, before = self._camera, self._table.lamp, {limb.key: limb for limb in self._last.limbs}
        tips = np.array([(limb.x, limb.y, limb.z) for limb in shot.limbs])
        lasts = np.array([(last.x, last.y, last.z) for last in (before.get(limb.key, limb) for limb in shot.limbs)])
        heights = tips[:, 2:] + np.array([[limb.shape[0].z] for limb in shot.limbs])
        now = camera.project(tips)
        falls = (camera.project(tips[:, :2] + heights * lamp.slant) - now).tolist()
        streaks = (now - camera.project(lasts)) * self._shutter / 2
        for limb, fall, streak in zip(shot.limbs, falls, streaks, strict=True):
            own = np.zeros_like(layer) if math.hypot(*streak) > LEAST_STREAK else layer
            for body in limb.bodies():
                bones = strokes(body, camera)
                _paint(shadows, bones, 1 / SHADOW_SHRINK, [(1, (200 * lamp.shadow,))], fall)
                _paint(own, bones, 1 / 2, [(share, (*shaded(body.colour, tone), 255)) for share, tone in ROUNDNESS])
            if own is not layer and (box := cv2.boundingRect(cv2.extractChannel(own, 3)))[2]:
                (x, y, width, height), pad = box, int(np.abs(streak).max() / 2) + 1
                window = _window((max(0, x - pad), max(0, y - pad), x + width + pad, y + height + pad))
                layer[window] = _over(layer[window], _streaked(own[window], streak))
        return cv2.blur(layer, (2, 2)), shadows


def _window(box: Box) -> tuple[slice, slice]:
    return slice(box[1], box[3]), slice(box[0], box[2])


def _over(lower: Picture, upper: Picture) -> Picture:
    """Both hold colour times cover, and cover."""
    clear = cv2.merge([255 - cv2.extractChannel(upper, 3)] * 4)
    return cv2.add(cv2.multiply(lower, clear, scale=1 / 255), upper)


def _paint(
    picture: Picture, bones: list[Stroke], scale: float, coats: Sequence[Coat], shift: Sequence[float] = (0, 0)
) -> None:
    """A long bone tapers in steps, as plain lines are far quicker than polygons."""
    lines, fine = [], scale * (1 << SHIFT)
    for (ax, ay, near), (bx, by, far) in bones:
        steps = 1 + min(7, int(abs(far - near) * scale / 2))
        ends = [
            (
                int((ax + (bx - ax) * step / steps + shift[0]) * fine),
                int((ay + (by - ay) * step / steps + shift[1]) * fine),
            )
            for step in range(steps + 1)
        ]
        lines += [
            (ends[step], ends[step + 1], 2 * scale * (near + (far - near) * (step + 0.5) / steps))
            for step in range(steps)
        ]
    for share, colour in coats:
        for start, end, width in lines:
            cv2.line(picture, start, end, colour, int(width * share) + 1, cv2.LINE_8, SHIFT)


def _streaked(patch: Array, streak: Array) -> Array:
    """Up to sixteen sub-exposures along a line, by doubling."""
    height, width = patch.shape[:2]
    for share in (1 / 4, 1 / 8, 1 / 16, 1 / 32):
        x, y = (round(value * share) for value in streak.tolist())
        if x or y:
            wide = cv2.copyMakeBorder(patch, abs(y), abs(y), abs(x), abs(x), cv2.BORDER_REPLICATE)
            one, other = (wide[abs(y) + sign * y :, abs(x) + sign * x :][:height, :width] for sign in (-1, 1))
            patch = cv2.addWeighted(one, 0.5, other, 0.5, 0)
    return patch
