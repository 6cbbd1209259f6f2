"""A rectified face, in the forms that matching needs."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.sighting import Sighting
from slamvision.vision.crops import rectify

SIZE = 88  # pixels; a letter is about 8 high
MARGIN = 1.1  # radii; room to align in
RADIUS = SIZE / 2 / MARGIN
RINGS, ANGLES = 14, 64
_CENTRE = (SIZE - 1) / 2
_DISTANCE = np.hypot(*(np.mgrid[:SIZE, :SIZE] - _CENTRE)) / RADIUS
WHOLE = (_DISTANCE < 0.93).astype(np.float32)  # the rim is worn, and mixed with the floor

# Brightness and two colour contrasts, which cameras record less faithfully.
_OPPONENTS = np.array([[0.2, 0.5, 0.3], [0, -0.35, 0.35], [-0.3, 0.15, 0.15]], np.float32)
_RING_RADII = np.linspace(0.08, 0.88, RINGS)[:, None]
_TURNS = np.arange(ANGLES) * 2 * np.pi / ANGLES
_PLACES = [(_RING_RADII * wave(_TURNS))[..., None].astype(np.float32) for wave in (np.cos, np.sin)]  # in radii
_POLAR = [_CENTRE + RADIUS * place for place in _PLACES]


def blurred(image: Array, sigma: float) -> Array:
    width = 2 * round(2.2 * sigma) + 1
    return cv2.GaussianBlur(image, (width, width), sigma, borderType=cv2.BORDER_CONSTANT)


def spread(image: Array, width: int) -> Array:
    """A wide blur, cheaply."""
    once = cv2.blur(image, (width, width), borderType=cv2.BORDER_CONSTANT)
    return cv2.blur(once, (width, width), borderType=cv2.BORDER_CONSTANT)


def dot(first: Array, second: Array) -> Array:
    return cv2.transform(first * second, np.ones((1, 3), np.float32))


def _in_rings(image: Array) -> Array:
    """Rings × angles × channels, weighed by their area."""
    rings: Array = cv2.remap(image, _POLAR[0], _POLAR[1], cv2.INTER_LINEAR) * np.sqrt(_RING_RADII)[..., None]
    return rings


def _frequencies(rings: Array) -> Array:
    return np.fft.rfft(rings, axis=1).transpose(1, 0, 2).reshape(ANGLES // 2 + 1, -1).astype(np.complex64)


class Window:
    """The part of a face that shows, with what is needed to filter within it."""

    def __init__(self, shown: Array) -> None:
        self.shown = shown
        self._shown = cv2.merge([shown] * 3)
        self._near = 1 / (spread(self._shown, 9) + 1e-3)
        self._far = 1 / (spread(shown, 17) + 1e-3)

    def detail(self, colours: Array, softness: float) -> Array:
        """Edges and strokes at an even contrast: what is left the same by other light, shadows and glare."""
        band = blurred((colours - spread(colours * self._shown, 9) * self._near) * self._shown, softness) * self._shown
        energy = spread(dot(band, band), 17) * self._far
        floor = 0.15 * cv2.mean(energy, self.shown.astype(np.uint8))[0] + 4  # keeps noise on a flat area small
        detail: Array = band * cv2.merge([1 / np.sqrt(np.maximum(energy, 0) + floor)] * 3)
        return detail


_WHOLE_WINDOW = Window(WHOLE)


class Face:
    def __init__(self, crop: Picture, shown: Array | None = None) -> None:
        self.crop = crop
        self.window = _WHOLE_WINDOW if shown is None else Window(shown)

    @classmethod
    def seen(cls, picture: Picture, sighting: Sighting) -> Face:
        crop = rectify(picture, sighting.outline, SIZE, MARGIN)
        if sighting.mask is None or sighting.visible > 0.97:
            return cls(crop)
        inner = round(2 * RADIUS)
        hidden = np.pad(cv2.resize(sighting.mask, (inner, inner)) < 0.6, (SIZE - inner) // 2) * (_DISTANCE < 0.9)
        grown = cv2.dilate(hidden.astype(np.float32), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9)))
        return cls(crop, WHOLE * (1 - grown))

    @cached_property
    def share(self) -> float:
        """Of the face, that is compared."""
        return float(self.window.shown.sum() / WHOLE.sum())

    @cached_property
    def colours(self) -> Array:
        return cv2.transform(self.crop.astype(np.float32), _OPPONENTS)

    @cached_property
    def fine(self) -> Array:
        return self.window.detail(self.colours, 1.0)

    @cached_property
    def coarse(self) -> Array:
        return blurred(self.fine, 1.4)

    @cached_property
    def half(self) -> Array:
        return cv2.resize(self.coarse, (SIZE // 2, SIZE // 2), interpolation=cv2.INTER_AREA)

    @cached_property
    def spectrum(self) -> Array:
        """Frequencies around each ring and channel, at unit energy: a turn only shifts their phases."""
        rings = _in_rings(self.coarse)
        return _frequencies(rings / (np.linalg.norm(rings) + 1e-6))

    @cached_property
    def tangents(self) -> Array:
        """Spectra of the face and of each way in which a slightly wrong outline changes it, made orthonormal."""
        slopes = [_in_rings(cv2.Sobel(self.coarse, -1, *order)) for order in ((1, 0), (0, 1))]
        ways = np.stack([_in_rings(self.coarse), *(slope * place for slope in slopes for place in (1, *_PLACES))])
        basis, sizes = np.linalg.qr(ways.reshape(len(ways), -1).T)
        return np.stack([*map(_frequencies, (basis * np.sign(sizes[0, 0])).T.reshape(ways.shape))], axis=2)
