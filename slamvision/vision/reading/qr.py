"""Decodes the QR code on a face."""

import re
from functools import cache
from typing import Any

import cv2
import numpy as np
import zxingcpp

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.vision.crops import rectify

LEAST_RADIUS = 28  # px; below it even a code that fills the face has modules of under two pixels
ENLARGEMENTS = (3.0, 2.0)  # the decoders want several pixels for each module
LARGEST_SIDE = 640  # px
MARGIN = 1.05  # radii
_FAR_EASTERN = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def read_code(picture: Picture, outline: Ellipse, mask: Array | None = None) -> str | None:
    if outline.major < LEAST_RADIUS:
        return None
    for enlargement in ENLARGEMENTS:
        side = round(min(2 * MARGIN * outline.major, LARGEST_SIDE / ENLARGEMENTS[0]) * enlargement)
        grey = cv2.cvtColor(rectify(picture, outline, side, MARGIN), cv2.COLOR_BGR2GRAY)
        if enlargement == ENLARGEMENTS[0]:
            grey = cv2.addWeighted(grey, 2.0, cv2.GaussianBlur(grey, (0, 0), enlargement), -1.0, 0)
        for content, corners in _zxing(grey):
            if _is_own(corners, side, mask):
                return content
    for content, corners in _zbar(grey):
        if _is_own(corners, side, mask):
            return content
    return None


def _zxing(grey: Array) -> list[tuple[str, Array]]:
    found = []
    for code in zxingcpp.read_barcodes(
        grey, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode), try_invert=True
    ):
        at = code.position
        corners = [(point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        found.append((_text(bytes(code.bytes), code.text), np.array(corners)))
    return found


def _zbar(grey: Array) -> list[tuple[str, Array]]:
    zbar = _load_zbar()
    if zbar is None:
        return []
    # Its other symbologies are the ones that print warnings.
    codes = zbar.decode(grey, symbols=[zbar.ZBarSymbol.QRCODE])
    return [(_ungarbled(code.data.decode(errors="replace")), np.array(code.polygon)) for code in codes if code.polygon]


@cache
def _load_zbar() -> Any:
    try:
        from pyzbar import pyzbar
    except (ImportError, OSError):  # it needs a system library
        return None
    return pyzbar


def _text(content: bytes, guess: str) -> str:
    """A code's bytes as UTF-8 where they are that, else as the decoder took them, unless it saw Chinese in them."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("iso8859-2") if _FAR_EASTERN.search(guess) else guess


def _ungarbled(guess: str) -> str:
    """zbar gives only its guess at the encoding, so the bytes have to be worked out from that."""
    for encoding in ("big5", "cp950", "shift_jis") if _FAR_EASTERN.search(guess) else ("latin-1",):
        try:
            return _text(guess.encode(encoding), guess)
        except UnicodeEncodeError:
            continue
    return guess


def _is_own(corners: Array, side: int, mask: Array | None) -> bool:
    """A code on a disc that lies over this one, or beside it, is not this one's."""
    middle = (corners.mean(axis=0) * 2 / side - 1) * MARGIN
    if np.linalg.norm(middle) > 0.95:
        return False
    if mask is None:
        return True
    column, row = ((middle + 1) / 2 * mask.shape[::-1]).astype(int)
    return bool(mask[row, column] > 0.5)


DECODERS = {"zxing": _zxing, "zbar": _zbar}  # each alone, for `slamvision doctor`
