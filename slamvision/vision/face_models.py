"""The close look at each find: what it is, where its rim runs and what shows of it; and two later opinions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting
from slamvision.vision import layouts
from slamvision.vision.crops import rectify
from slamvision.vision.layouts import LOOK_MARGIN, LOOK_SIZE, LOOKS
from slamvision.vision.runtime import open_model, reader_threads, sigmoid, softmax

MASK_SIZE = 32  # pixels across the face
CRISP_RADIUS = 56.0  # pixels; a larger disc gives a crisper crop than those that the model was trained on
BATCH = 16  # crops; bounds the memory
FACE = 0.93  # radii; the rim's own pixels are half face, half floor

OWN_SAY, FACE_MODELS_SAY = 0.65, 0.55  # weights of the two models' log chances; they err on different faces
LEAST_CHANCE = 1e-3  # neither model may rule anything out alone
BLANK = 114  # grey level of what is painted out
_PLACES = ((np.mgrid[:LOOK_SIZE, :LOOK_SIZE][::-1] + 0.5) * 2 / LOOK_SIZE - 1) * LOOK_MARGIN
_INSIDE = _PLACES * np.minimum(1, 0.85 / np.linalg.norm(_PLACES, axis=0))  # a mask fades at even a free rim


class FaceModel:
    def __init__(self, model: Path) -> None:
        self._session = open_model(model)

    def inspect(self, picture: Picture, outlines: Sequence[Ellipse]) -> list[Sighting]:
        sightings: list[Sighting] = []
        for start in range(0, len(outlines), BATCH):
            batch = outlines[start : start + BATCH]
            crops = np.stack([_crop(picture, rough) for rough in batch])
            numbers, masks = self._session.run(None, {"pictures": crops.transpose(0, 3, 1, 2).astype(np.float32)})
            sightings += map(_sighting, batch, numbers, masks)
        return sightings


def looks_of(logits: Array) -> dict[Look, float]:
    """From the logits of CLASSES. The last, of nothing being there, is left as the rest of 1."""
    return dict(zip(layouts.LOOKS, softmax(logits).tolist(), strict=False))


def _crop(picture: Picture, outline: Ellipse) -> Picture:
    crop = rectify(picture, outline, layouts.FACE_SIZE, layouts.FACE_MARGIN)
    return cv2.GaussianBlur(crop, (3, 3), 0.55) if outline.radius > CRISP_RADIUS else crop


def _sighting(rough: Ellipse, numbers: Array, mask_logits: Array) -> Sighting:
    correction = Ellipse.from_log_shape(*np.clip(numbers[layouts.CORRECTION], -0.5, 0.5))
    outline = correction.transformed(np.column_stack([rough.shape, (rough.x, rough.y)]))
    in_crop = (mask_places(outline) - (rough.x, rough.y)) @ np.linalg.inv(rough.shape)
    places = (in_crop / layouts.FACE_MARGIN + 1) * len(mask_logits) / 2 - 0.5
    columns, rows = places.astype(np.float32).transpose(2, 0, 1)
    mask = cv2.remap(sigmoid(mask_logits), columns, rows, cv2.INTER_LINEAR)
    looks = looks_of(numbers[layouts.CLASSES])
    return Sighting(outline, looks, shown_share(mask), float(sigmoid(numbers[layouts.COVERS])), mask)


def shown_share(mask: Array) -> float:
    return float((mask[np.linalg.norm(_unit_places(len(mask)), axis=-1) < FACE] > 0.5).mean())


def mask_places(outline: Ellipse, size: int = MASK_SIZE) -> Array:
    """Where each pixel of a mask lies in the picture."""
    places: Array = _unit_places(size) @ outline.shape + (outline.x, outline.y)
    return places


@cache
def _unit_places(size: int) -> Array:
    places: Array = (np.mgrid[:size, :size][::-1].transpose(1, 2, 0) + 0.5) * 2 / size - 1
    return places


def look_crop(picture: Picture, outline: Ellipse, mask: Array | None, turn: float = 0.0) -> Picture:
    """The face with whatever covers it painted out, as that has a look of its own."""
    crop = rectify(picture, outline, LOOK_SIZE, LOOK_MARGIN, turn)
    if mask is not None:
        columns, rows = ((_INSIDE + 1) * len(mask) / 2 - 0.5).astype(np.float32)
        crop[cv2.remap(mask.astype(np.float32), columns, rows, cv2.INTER_LINEAR) < 0.5] = BLANK
    return crop


def unrolled_rim(picture: Picture, outline: Ellipse) -> Picture:
    rows, columns = layouts.RELIEF_SIZE
    unit = np.linspace(*layouts.RELIEF_RADII, rows)[:, None, None] * Ellipse(0, 0, 1, 1).rim(2 * columns)
    x, y = (unit @ outline.shape + (outline.x, outline.y)).astype(np.float32).transpose(2, 0, 1)
    strip = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(strip, (columns, rows), interpolation=cv2.INTER_AREA)


class ReliefModel:
    def __init__(self, model: Path) -> None:
        self._session = open_model(model)

    def flatness(self, picture: Picture, outline: Ellipse) -> float:
        strip = unrolled_rim(picture, outline).transpose(2, 0, 1)[None].astype(np.float32)
        return float(self._session.run(None, {"pictures": strip})[0].item())


class LookModel:
    def __init__(self, encoder: Path, model: Path) -> None:
        self._encoder, self._session = open_model(encoder, reader_threads()), open_model(model, 1)

    def features(self, crop: Picture) -> Array:
        features: Array = self._encoder.run(None, {"pictures": crop.transpose(2, 0, 1)[None].astype(np.float32)})[0]
        return features

    def chances(self, crop: Picture) -> Array:
        """Of each of LOOKS, and last of nothing being there."""
        return softmax(self._session.run(None, {"features": self.features(crop)})[0][0])

    def reconsider(self, picture: Picture, sighting: Sighting) -> Sighting:
        """The sighting with both models' word on its look."""
        own = self.chances(look_crop(picture, sighting.outline, sighting.mask))
        first = np.array([*(sighting.looks[look] for look in LOOKS), 1 - sighting.real])
        both = OWN_SAY * np.log(own + LEAST_CHANCE) + FACE_MODELS_SAY * np.log(first + LEAST_CHANCE)
        return replace(sighting, looks=looks_of(both), reconsidered=True)
