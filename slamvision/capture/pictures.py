"""Photos on disk: telling them from videos, reading them upright, and writing them."""

import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from slamvision.arrays import Picture
from slamvision.errors import InputError

MAX_MEGAPIXELS = 120  # above the 108 of phone cameras; reading that many takes about 1 GB for a moment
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


def is_photo(path: Path | str) -> bool:
    """Whether the file begins like a photo, whatever its name. Raises InputError if it is unreadable or empty."""
    with open_file(path) as file:
        return _format_of(file.read(HEADER_BYTES)) is not None


def read_picture(path: Path | str) -> Picture:
    """The photo as a person sees it. Raises InputError if it cannot be used."""
    with open_file(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of odd EXIF data, and of sizes that we allow
        kind = _format_of(file.read(HEADER_BYTES))
        if kind is None:
            raise InputError(path, "not a picture (JPEG, PNG, WebP, HEIC, AVIF, BMP or TIFF)")
        if kind == "HEIF":
            _enable_heif()
        too_large = InputError(path, f"the picture is larger than the limit of {MAX_MEGAPIXELS} megapixels")
        try:
            image = Image.open(file, formats=[kind])
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return _to_bgr(image)
        except Image.DecompressionBombError:
            raise too_large from None
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the decoders raise half a dozen unrelated types for bad bytes
            raise InputError(path, "the picture is damaged or cut short") from error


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
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(path, "no such file") from None
    except OSError as error:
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


def _to_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:  # viewers show white there, whatever colour is stored
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    pixels = bytearray(image.tobytes("raw", "BGR"))  # a bytearray, so that callers may draw on it
    return np.frombuffer(pixels, np.uint8).reshape(image.height, image.width, 3)
