"""A second, slower opinion on what a round thing is. It sees finer print than the face model, and knows more."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting
from slamvision.vision.crops import rectify
from slamvision.vision.face_model import looks_of
from slamvision.vision.layouts import LOOK_MARGIN, LOOK_SIZE, LOOKS
from slamvision.vision.logits import softmax
from slamvision.vision.runtime import open_model

OWN_SAY, FACE_MODELS_SAY = 0.65, 0.55  # weights of the two models' log chances; they err on different faces
LEAST_CHANCE = 1e-3  # neither model may rule anything out alone
BLANK = 114  # grey level of what is painted out
_PLACES = ((np.mgrid[:LOOK_SIZE, :LOOK_SIZE][::-1] + 0.5) * 2 / LOOK_SIZE - 1) * LOOK_MARGIN
_INSIDE = _PLACES * np.minimum(1, 0.85 / np.linalg.norm(_PLACES, axis=0))  # a mask fades at even a free rim


def look_crop(picture: Picture, outline: Ellipse, mask: Array | None, turn: float = 0.0) -> Picture:
    """The face with whatever covers it painted out, as that has a look of its own."""
    crop = rectify(picture, outline, LOOK_SIZE, LOOK_MARGIN, turn)
    if mask is not None:
        columns, rows = ((_INSIDE + 1) * len(mask) / 2 - 0.5).astype(np.float32)
        crop[cv2.remap(mask.astype(np.float32), columns, rows, cv2.INTER_LINEAR) < 0.5] = BLANK
    return crop


class LookModel:
    def __init__(self, encoder: Path, model: Path) -> None:
        self._encoder, self._session = open_model(encoder), open_model(model)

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
