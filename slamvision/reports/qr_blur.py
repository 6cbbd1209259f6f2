"""Makes QR codes unreadable in what is passed on, as a code may be redeemable."""

from collections.abc import Iterable, Sequence
from math import inf

import cv2
import numpy as np
import zxingcpp

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.vision.crops import crop_to_picture, rectify

ENLARGEMENTS = (3.0, 2.0)  # a code that a decoder misses as it stands is often read when enlarged
LARGEST_FACE = 640  # pixels; enlarging further shows nothing new
LARGEST_PICTURE = 4096  # pixels; likewise, and it bounds the time
FACE_MARGIN = 1.05  # radii
SPREAD = 1.25  # of a code's size; decoders place corners roughly
MOST_SQUASHED = 2.0  # ratio of a code's sides, as on a disc that leans by 60°
CELLS = 3  # across a blurred code; the smallest code has 21 modules, so no sharpening brings them back


def without_codes(picture: Picture, faces: Sequence[Ellipse]) -> Picture:
    """A copy, with the codes blurred on these faces and anywhere else."""
    copy = picture.copy()
    blur(copy, [*codes_in(picture, faces), *small_codes_in(picture, faces), *codes_on(picture, faces)])
    return copy


def codes_in(picture: Picture, faces: Sequence[Ellipse]) -> list[Array]:
    """The four corners of each code that shows at the picture's own size."""
    return _corners(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _widest(faces))


def small_codes_in(picture: Picture, faces: Sequence[Ellipse]) -> list[Array]:
    zoom = min(ENLARGEMENTS[0], LARGEST_PICTURE / max(picture.shape[:2]))
    if zoom <= 1:
        return []
    grey = _sharpened(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 1.0)
    enlarged = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    return [corners / zoom for corners in _corners(enlarged, _widest(faces) * zoom)]


def codes_on(picture: Picture, faces: Iterable[Ellipse]) -> list[Array]:
    """Looks at each face as closely as our own reader does."""
    found = []
    for outline in faces:
        for zoom in ENLARGEMENTS:
            side = max(1, round(min(2 * FACE_MARGIN * outline.major, LARGEST_FACE / ENLARGEMENTS[0]) * zoom))
            grey = cv2.cvtColor(rectify(picture, outline, side, FACE_MARGIN), cv2.COLOR_BGR2GRAY)
            back = crop_to_picture(outline, side, FACE_MARGIN)
            found += [at @ back[:, :2].T + back[:, 2] for at in (*_corners(grey), *_corners(_sharpened(grey, zoom)))]
    return found


def blur(picture: Picture, codes: Iterable[Array]) -> None:
    """In place."""
    for corners in codes:
        middle = corners.mean(axis=0)
        area = cv2.convexHull((middle + (corners - middle) * SPREAD).round().astype(np.int32))
        x, y, width, height = cv2.boundingRect(area)
        left, top = max(x, 0), max(y, 0)
        patch = picture[top : max(y + height, 0), left : max(x + width, 0)]
        if patch.size:
            cells = cv2.resize(patch, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
            inside = cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), [area], 1, offset=(-left, -top)) > 0
            patch[inside] = cv2.resize(cells, patch.shape[1::-1])[inside]


def _sharpened(grey: Array, sigma: float) -> Array:
    return cv2.addWeighted(grey, 2.0, cv2.GaussianBlur(grey, (0, 0), sigma), -1.0, 0)


def _widest(faces: Sequence[Ellipse]) -> float:
    return max((2 * face.major for face in faces), default=inf)


def _corners(grey: Array, widest: float = inf) -> list[Array]:
    """With those that fail to decode, as a better decoder or the next frame may succeed."""
    formats, found = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode), []
    for code in zxingcpp.read_barcodes(grey, formats, try_invert=True, return_errors=True):
        at = code.position
        corners = np.array([(each.x, each.y) for each in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)])
        if code.valid or _could_be_a_code(corners, widest):
            found.append(corners.astype(float))
    return found


def _could_be_a_code(corners: Array, widest: float) -> bool:
    """The decoder also joins the corner marks of different discs' codes, and blurring that would smear the discs."""
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return bool(0 < sides.max() <= min(widest, MOST_SQUASHED * sides.min()))
