"""Where a face has its print and its panels. The reverses of a series share that, whatever their words and colours."""

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.vision.matching.faces import ANGLES, RING_RADII, Face, blurred, in_rings

FAINT = 1.5  # grey levels; weaker strokes are noise
_TURNED = (np.arange(ANGLES)[:, None] + np.arange(ANGLES)) % ANGLES


class Layout:
    def __init__(self, face: Face) -> None:
        grey, shown = face.colours[..., 0], cv2.erode(face.window.shown, np.ones((3, 3)))
        strokes = np.abs(blurred(grey, 0.7) - blurred(grey, 2))
        ink, tone = (blurred(each * shown, 2.2) / (blurred(shown, 2.2) + 1e-3) for each in (strokes, grey))
        self._maps, self._shown = np.stack([in_rings(np.log(ink + FAINT)), in_rings(tone)]), in_rings(shown) > 0.9

    def fit(self, other: "Layout") -> float:
        """Up to 2: the correlations of ink and of tone, at the best turn. Light may be swapped for dark."""
        weights = (self._shown * RING_RADII)[:, None] * other._shown[:, _TURNED]  # rings × turns × angles
        weights /= weights.sum((0, 2), keepdims=True) + 1e-6

        def mean(maps: Array) -> Array:
            means: Array = (maps * weights).sum((1, 3), keepdims=True)
            return means

        ours, theirs = (maps - mean(maps) for maps in (self._maps[:, :, None], other._maps[:, :, _TURNED]))
        ink, tone = mean(ours * theirs) / np.sqrt(mean(ours**2) * mean(theirs**2) + 1e-4)
        return float((ink + np.abs(tone)).max())
