"""Makes HDR video look as the same scene would in SDR. The curves are those of ITU-R BT.2100."""

from enum import IntEnum
from functools import cache

import cv2
import numpy as np

from slamvision.arrays import Array, Picture

WHITE_NITS = 203  # white paper in HDR, by ITU-R BT.2408
HLG_PEAK_NITS = 1000  # the reference display, whose system gamma follows
HLG_SYSTEM_GAMMA = 1.2
SDR_GAMMA = 2.4
KNEE = 0.75  # of white; brighter light is squeezed instead of cut, which keeps the print on glaring foil
BT2020_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]])
BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


class Transfer(IntEnum):
    """The HDR curves, by the number that video streams give them."""

    PQ = 16
    HLG = 18


def tone_map(rgb: Array, transfer: Transfer) -> Picture:
    """From 16-bit BT.2020 RGB to an ordinary picture."""
    light = _light_table(transfer)[rgb]
    if transfer is Transfer.HLG:
        light *= cv2.pow(cv2.transform(light, BT2020_LUMINANCE), HLG_SYSTEM_GAMMA - 1)[..., None]
        light *= HLG_PEAK_NITS / WHITE_NITS
    bgr = np.maximum(cv2.transform(light, BT2020_TO_BT709[::-1].copy()), 0)
    squeezed = np.minimum(bgr, KNEE) + (1 - KNEE) * np.tanh(np.maximum(bgr - KNEE, 0) / (1 - KNEE))
    return cv2.convertScaleAbs(cv2.pow(squeezed, 1 / SDR_GAMMA), alpha=255)


@cache
def grey_table(transfer: Transfer) -> Array:
    """The same mapping for 8-bit luma, as a look-up table."""
    greys = np.repeat(np.arange(256, dtype=np.uint16) * 257, 3).reshape(1, 256, 3)
    return tone_map(greys, transfer)[0, :, 1].copy()


@cache
def _light_table(transfer: Transfer) -> Array:
    """Linear light for each 16-bit code: for PQ in whites, for HLG as a share of the scene's peak."""
    signal = np.linspace(0, 1, 1 << 16)
    if transfer is Transfer.PQ:
        root = signal ** (1 / 78.84375)
        light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        light *= 10_000 / WHITE_NITS
    else:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return light.astype(np.float32)
