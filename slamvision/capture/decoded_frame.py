"""Frames from a video decoder, turned and toned the way a player would show them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import Any

import av
import cv2
import numpy as np
from av import VideoFrame
from av.container import InputContainer
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from slamvision.arrays import Array, Picture
from slamvision.capture.source import Frame, shrink
from slamvision.geometry import Box

# Cameras write tags in any encoding. PyAV 18 fails on those unless told otherwise; 19 copes, and refuses to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}

WHITE_NITS = 203  # white paper in HDR, by ITU-R BT.2408
HLG_PEAK_NITS = 1000  # the reference display, whose system gamma follows
HLG_SYSTEM_GAMMA = 1.2
SDR_GAMMA = 2.4
KNEE = 0.75  # of white; brighter light is squeezed instead of cut, which keeps the print on glaring foil
BT2020_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]])
BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])

# Formats whose first plane is luma alone, with its bits per sample.
LUMA_BITS = {f"yuv{j}{chroma}p": 8 for j in ("", "j") for chroma in (420, 422, 444)} | {
    f"yuv{chroma}p10le": 10 for chroma in (420, 422, 444)
}
BLOCK = 8  # pixels of a row that FFmpeg converts at once
VIDEO_RANGE_TO_FULL = np.clip((np.arange(256) - 16) * 255 / 219, 0, 255).round().astype(np.uint8)


def open_container(address: str, options: dict[str, str], timeout: float | None = None) -> InputContainer:
    container: InputContainer = av.open(address, "r", container_options=dict(options), timeout=timeout, **_ANY_TAGS)
    return container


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


@dataclass(frozen=True)
class Display:
    """How stored pixels are to be shown: stretched, transposed, then flipped."""

    pixel_aspect: float = 1.0
    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, frame: VideoFrame, pixel_aspect: float = 1.0, mirror: bool = False) -> "Display":
        """Read the display matrix; `frame.rotation` alone would take a mirror for a half turn."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        transpose = abs(b) > abs(a)
        x_sign, y_sign = (c, b) if transpose else (a, d)
        return cls(pixel_aspect, transpose, (x_sign < 0) != mirror, y_sign < 0)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = round(width * self.pixel_aspect)
        return (height, width) if self.transpose else (width, height)

    def stored(self, box: Box, size: tuple[int, int]) -> Box:
        """Where a box of the shown picture, which has that size, lies among square stored pixels."""
        left, top, right, bottom = box
        if self.flip_x:
            left, right = size[0] - right, size[0] - left
        if self.flip_y:
            top, bottom = size[1] - bottom, size[1] - top
        return (top, left, bottom, right) if self.transpose else (left, top, right, bottom)

    def show(self, pixels: Array) -> Array:
        if self.pixel_aspect != 1:
            pixels = cv2.resize(pixels, (round(pixels.shape[1] * self.pixel_aspect), pixels.shape[0]))
        if self.transpose:
            pixels = cv2.transpose(pixels)
        if self.flip_x:
            pixels = cv2.flip(pixels, 1)
        if self.flip_y:
            pixels = cv2.flip(pixels, 0)
        return np.ascontiguousarray(pixels)


def _samples(plane: VideoPlane, bits: int = 8) -> Array:
    rows = np.frombuffer(memoryview(plane), np.uint8 if bits == 8 else np.uint16).reshape(plane.height, -1)
    return rows[:, : plane.width]


class DecodedFrame(Frame):
    def __init__(self, decoded: VideoFrame, time: float, display: Display) -> None:
        self.time = time
        self.size = display.size(decoded.width, decoded.height)
        self._decoded = decoded
        self._display = display
        self._hdr = next((transfer for transfer in Transfer if transfer == decoded.color_trc), None)

    @cached_property
    def luma(self) -> Array:
        decoded = self._decoded
        bits = LUMA_BITS.get(decoded.format.name)
        if bits is None:
            return shrink(cv2.cvtColor(self.picture, cv2.COLOR_BGR2GRAY))
        luma = self._small_plane(0, bits)
        if decoded.color_range != ColorRange.JPEG:
            luma = cv2.LUT(luma, VIDEO_RANGE_TO_FULL)
        if self._hdr:
            luma = cv2.LUT(luma, grey_table(self._hdr))
        return self._display.show(luma)

    @cached_property
    def thumbnail(self) -> Picture:
        """The hues are only roughly right, as converting the whole picture would take ten times as long."""
        if (bits := LUMA_BITS.get(self._decoded.format.name)) is None:
            return shrink(self.picture)
        hues = [cv2.resize(self._display.show(self._small_plane(i, bits)), self.luma.shape[::-1]) for i in (2, 1)]
        return cv2.cvtColor(cv2.merge([self.luma, *hues]), cv2.COLOR_YCrCb2BGR)

    def _small_plane(self, index: int, bits: int) -> Array:
        small = shrink(_samples(self._decoded.planes[index], bits))
        return small if bits == 8 else cv2.convertScaleAbs(small, alpha=2 ** (8 - bits))

    def part(self, box: Box) -> Picture:
        """Converts only that, in the format that nearly all cameras record."""
        whole = self._decoded
        is_usual = whole.format.name in ("yuv420p", "yuvj420p") and whole.width % BLOCK == whole.height % 2 == 0
        if not is_usual or self._hdr or self._display.pixel_aspect != 1 or "picture" in vars(self):
            return super().part(box)
        left, top, right, bottom = self._display.stored(box, self.size)
        x, y = left - left % BLOCK, top - top % 2
        cut = VideoFrame(right + -right % BLOCK - x, bottom + bottom % 2 - y, whole.format.name)
        cut.colorspace, cut.color_range = whole.colorspace, whole.color_range
        for step, source, target in zip((1, 2, 2), whole.planes, cut.planes, strict=True):
            _samples(target)[:] = _samples(source)[y // step :, x // step :][: target.height, : target.width]
        return self._display.show(cut.to_ndarray(format="bgr24", threads=1)[top - y : bottom - y, left - x : right - x])

    @cached_property
    def picture(self) -> Picture:
        return self.glimpse()

    def glimpse(self) -> Picture:
        if "picture" in vars(self):
            return self.picture
        if self._hdr:
            return self._display.show(tone_map(self._decoded.to_ndarray(format="rgb48le"), self._hdr))
        return self._display.show(self._decoded.to_ndarray(format="bgr24", threads=1))
