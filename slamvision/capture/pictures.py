"""Photos on disk: telling them from videos, reading them upright, and writing them."""

import io
import os
import struct
import warnings
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image

from slamvision.arrays import Picture
from slamvision.capture.source import Frames, PictureFrame, Source
from slamvision.errors import InputError

MAX_MEGAPIXELS = 120  # above the 108 of phone cameras; reading that many takes about 1 GB for a moment
MAX_SIDE = 32_000  # pixels; OpenCV's warps take no more than 32,766
MAX_PICTURE_BYTES = 2**29  # the most pixels fit uncompressed; some decoders take in the whole file first
STRIP_PIXELS = 2**18  # converted at a time, so that a large photo is in memory twice and not four times
HEADER_BYTES = 64  # enough for every signature, and for the brands of a HEIF file
QUALITY = 92  # percent; small print on a disc survives it
SIGNATURES = {
    b"\xff\xd8\xff": "JPEG",
    b"\x89PNG\r\n\x1a\n": "PNG",
    b"BM": "BMP",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
}
HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"mif1"}
WRITTEN_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
UPRIGHTING = {  # by the value of the EXIF orientation tag
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def is_photo(path: Path | str) -> bool:
    """Whether the file begins like a photo, whatever its name. Raises InputError if it is unreadable or empty."""
    with open_file(path) as file:
        return _format_of(file.read(HEADER_BYTES)) is not None


def read_picture(path: Path | str) -> Picture:
    """The photo as a person sees it. Raises InputError if it cannot be used."""
    with open_file(path) as file:
        return _decoded(file, path)


def _decoded(file: BinaryIO, path: Path | str) -> Picture:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of odd EXIF data, and of sizes that we allow
        kind = _format_of(file.read(HEADER_BYTES))
        if kind is None:
            raise InputError(path, "not a picture (JPEG, PNG, WebP, HEIC, AVIF, BMP or TIFF)")
        if file.seek(0, os.SEEK_END) > MAX_PICTURE_BYTES:
            raise InputError(path, f"the file is larger than the limit of {MAX_PICTURE_BYTES // 2**20} MB")
        if kind == "HEIF":
            _enable_heif()
        too_large = InputError(path, f"the picture is larger than the limit of {MAX_MEGAPIXELS} megapixels")
        try:
            image: Image.Image = Image.open(file, formats=[kind])
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            if max(image.size) > MAX_SIDE:
                raise InputError(path, f"the picture is longer than the limit of {MAX_SIDE} pixels")
            image.load()
            if (turn := _uprighting(image)) is not None:
                image = image.transpose(turn)
            return _to_bgr(image)
        except Image.DecompressionBombError:
            raise too_large from None
        except MemoryError:
            raise InputError(path, "there is not enough memory for this picture; make it smaller") from None
        except InputError:
            raise
        except Exception as error:  # the decoders raise half a dozen unrelated types for bad bytes
            raise InputError(path, "the picture is damaged or cut short") from error


def lies_on_its_side(path: Path | str) -> bool:
    """Whether a tag swaps the stored picture's width and height."""
    with open_file(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _uprighting(Image.open(file)) in [UPRIGHTING[tag] for tag in (5, 6, 7, 8)]
        except (OSError, ValueError, Image.DecompressionBombError):
            return False


def as_picture(given: Picture | Image.Image, source: str) -> Picture:
    """A BGR array as it is, or a PIL image as a person sees it. Raises InputError for anything else."""
    if isinstance(given, Image.Image) and min(given.size):
        turn = _uprighting(given)
        given = _to_bgr(given if turn is None else given.transpose(turn))
    if given is None:  # what OpenCV gives for a missing file or a dead camera
        raise InputError(source, "is None, not a picture; did reading it fail?")
    if not isinstance(given, np.ndarray):
        raise InputError(source, f"must be a BGR array or a PIL image with pixels, not {type(given).__name__}")
    if given.dtype != np.uint8 or given.shape[2:] != (3,) or given.size == 0:
        raise InputError(source, f"must be height × width × 3 of uint8, not {given.shape} of {given.dtype}")
    return given


def write_picture(path: Path | str, picture: Picture) -> None:
    """Save as JPEG, PNG or WebP, by the name's ending. Missing folders are made."""
    path = Path(path)
    kind = WRITTEN_FORMATS.get(path.suffix.lower())
    if kind is None:
        raise InputError(path, "a picture's name must end in .jpg, .png or .webp")
    height, width = picture.shape[:2]
    image = Image.frombytes("RGB", (width, height), picture.tobytes(), "raw", "BGR")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, kind, quality=QUALITY)
    except OSError as error:
        raise InputError(path, f"cannot be written ({error.strerror or error})") from error


def open_file(path: Path | str) -> BinaryIO:
    """Open a file that has something in it. Python, unlike OpenCV, takes accented paths on every system."""
    file = Path(path)
    try:
        if file.is_dir():
            raise InputError(path, "this is a folder, not a file")
        if file.stat().st_size == 0:
            raise InputError(path, "the file is empty")
        return file.open("rb")
    except OSError as error:
        if {"*", "?"} & set(str(path)) and not os.path.lexists(path):  # to Windows this is a bad name
            raise InputError(path, "no file matches this wildcard") from None
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            raise InputError(path, "no such file") from None
        raise InputError(path, f"cannot be read ({error.strerror})") from error


def _format_of(header: bytes) -> str | None:
    if header[:4] == b"RIFF" and header[8:12] == b"WEBP":
        return "WEBP"
    if header[4:8] == b"ftyp":  # shared with MP4 and MOV; the brand tells them apart
        brand = header[8:12]
        if brand == b"avif" or (brand == b"mif1" and b"avif" in header):
            return "AVIF"
        return "HEIF" if brand in HEIF_BRANDS else None
    return next((kind for signature, kind in SIGNATURES.items() if header.startswith(signature)), None)


def _enable_heif() -> None:
    import pillow_heif  # slow to import, and most photos do without it

    pillow_heif.register_heif_opener()


def _uprighting(image: Image.Image) -> Image.Transpose | None:
    """Pillow's own function writes all the tags again, and so fails on any odd one. Viewers pass over damaged tags."""
    try:
        return UPRIGHTING.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (OSError, SyntaxError, ValueError, struct.error):
        return None


def _to_bgr(image: Image.Image) -> Picture:
    picture = np.empty((image.height, image.width, 3), np.uint8)
    rows = STRIP_PIXELS // image.width
    for top in range(0, image.height, rows):
        strip = _as_rgb(image.crop((0, top, image.width, min(top + rows, image.height))))
        padded = np.frombuffer(strip.tobytes("raw", "RGBX"), np.uint8)  # as Pillow holds it
        cv2.cvtColor(padded.reshape(-1, image.width, 4), cv2.COLOR_RGBA2BGR, picture[top : top + rows])
    return picture


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:  # viewers show white there, whatever colour is stored
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


class _PhotoFrame(PictureFrame):
    """It keeps the file's bytes, which take a tenth of the picture's room."""

    def __init__(self, path: Path | str, mirror: bool) -> None:
        self._path, self._mirror, self.time = path, mirror, 0.0
        with open_file(path) as file:
            vars(self)["picture"] = picture = self._upright(file)
            file.seek(0)
            self._bytes = file.read()
        self.size = (picture.shape[1], picture.shape[0])

    @cached_property
    def picture(self) -> Picture:
        return self._upright(io.BytesIO(self._bytes))

    def _upright(self, file: BinaryIO) -> Picture:
        picture = _decoded(file, self._path)
        return cv2.flip(picture, 1) if self._mirror else picture


class Photo(Source):
    def __init__(self, path: Path | str, *, mirror: bool = False) -> None:
        self.name = str(path)
        self._frame: PictureFrame | None = _PhotoFrame(path, mirror)

    def frames(self) -> Frames:
        if self._frame:
            yield self._frame

    def close(self) -> None:
        self._frame = None
