"""Whether two faces are the reverses of one series, which share a layout whatever their words, art and colours."""

from pathlib import Path

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting
from slamvision.vision.crops import rectify
from slamvision.vision.layouts import SERIES_SIGNS, SERIES_SIZE, SERIES_WAYS
from slamvision.vision.runtime import open_model

CROP_SIZE = 64  # pixels; at the rim the angles lie further apart
_PLACES = np.linspace(0.05, 0.97, SERIES_SIZE[0])[:, None, None] * Ellipse(0, 0, 1, 1).rim(SERIES_SIZE[1])
_INSIDE = _PLACES * np.minimum(1, 0.88 / np.linalg.norm(_PLACES, axis=2, keepdims=True))  # a mask fades at the rim


def _at(square: Array, places: Array) -> Array:
    columns, rows = ((places + 1) * len(square) / 2 - 0.5).astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(square, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def unrolled_face(picture: Picture, outline: Ellipse, mask: Array | None) -> Picture:
    shown = np.ones(SERIES_SIZE, bool) if mask is None else _at(mask.astype(np.float32), _INSIDE) > 0.5
    return np.dstack([_at(rectify(picture, outline, CROP_SIZE), _PLACES), shown * np.uint8(255)])


def resemblance(first: Array, second: Array) -> float:
    """In nats, from two faces' maps: the mean of the odds for each way of being alike, at each turn."""
    spectra = np.fft.rfft(first) * np.fft.rfft(second).conj()
    nats = np.fft.irfft(np.einsum("wcrf,c->wf", spectra, SERIES_SIGNS))
    return float(np.logaddexp.reduce(nats, axis=None) - np.log(nats.size))


class SeriesModel:
    def __init__(self, model: Path) -> None:
        self._session = open_model(model, 1)

    def maps(self, picture: Picture, sighting: Sighting) -> Array:
        """Ways × channels × rings × angles."""
        face = unrolled_face(picture, sighting.outline, sighting.mask).transpose(2, 0, 1)[None].astype(np.float32)
        maps: Array = self._session.run(None, {"pictures": face})[0][0]
        return maps.reshape(SERIES_WAYS, -1, *maps.shape[1:])
