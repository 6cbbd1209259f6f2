"""Takes a close look at each find: what it is, where exactly its rim runs, and which part of it shows."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting
from slamvision.vision import layouts
from slamvision.vision.crops import rectify
from slamvision.vision.logits import sigmoid, softmax
from slamvision.vision.runtime import open_model

MASK_SIZE = 32  # pixels across the face
CRISP_RADIUS = 56.0  # pixels; a larger disc gives a crisper crop than those that the model was trained on
BATCH = 16  # crops; bounds the memory
_UNIT = (np.mgrid[:MASK_SIZE, :MASK_SIZE][::-1].transpose(1, 2, 0) + 0.5) * 2 / MASK_SIZE - 1
_FACE = np.linalg.norm(_UNIT, axis=-1) < 0.93  # the rim's own pixels are half face, half floor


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
    in_crop = (_UNIT @ outline.shape + (outline.x - rough.x, outline.y - rough.y)) @ np.linalg.inv(rough.shape)
    places = (in_crop / layouts.FACE_MARGIN + 1) * len(mask_logits) / 2 - 0.5
    columns, rows = places.astype(np.float32).transpose(2, 0, 1)
    mask = cv2.remap(sigmoid(mask_logits), columns, rows, cv2.INTER_LINEAR)
    looks = looks_of(numbers[layouts.CLASSES])
    return Sighting(outline, looks, float((mask[_FACE] > 0.5).mean()), float(sigmoid(numbers[layouts.COVERS])), mask)
