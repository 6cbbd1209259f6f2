"""Collects the generator's illustrations, photos and fonts from Debian 12 packages, without installing them.

Usage: python scripts/gather_assets.py FOLDER. models/README.md credits each source.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

FONT_FAMILIES = """
    apropal b612 bajaderka bebas-neue cabin cabinsketch cantarell cherrybomb clear-sans comfortaa comic-neue
    courier-prime crosextra-caladea crosextra-carlito dancingscript dejavu-core dosis go karla kaushanscript lato
    league-spartan lemonada liberation2 lobster manrope national-park open-sans play quicksand roboto-slab
    roboto-unhinted sil-andika sora tuffy vollkorn yanone-kaffeesatz
"""
PHOTO_PACKAGES = ["sweethome3d-furniture", "python3-skimage", "lomiri-wallpapers-16.04"]
# Those packages also hold pictures under share-alike or unclear terms, so the usable ones are named.
PERMISSIVE_PHOTOS = re.compile(
    r"(astronaut|brick|camera|chelsea|grass|gravel|rocket|text)\.(png|jpg)"
    r"|(aitzgorri|friends|life|picosdeeuropa|Picture_0B|Picture_1A|seeding|sunset|umang|Wine)_by.*\.jpg"
)
DULL_ART = re.compile(r"/(special|logos|buttons|geography|computer|flags|cards)/")
POLISH = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"
ART_PIXELS, PHOTO_PIXELS = 256, 1024
Image.MAX_IMAGE_PIXELS = None  # the size is checked before anything is decoded


def unpack(packages: list[str], scratch: Path) -> None:
    subprocess.run(["apt-get", "download", "-qq", *packages], cwd=scratch, check=True)
    for archive in scratch.glob("*.deb"):
        subprocess.run(["dpkg", "-x", archive, scratch / archive.name.split("_")[0]], check=True)


def files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if not path.is_symlink())


def illustrations(scratch: Path) -> Iterator[Image.Image]:
    for path in files(scratch / "openclipart-png", "*.png"):
        image = Image.open(path)
        if not DULL_ART.search(path.as_posix()) and min(image.size) >= 60 and image.width * image.height < 2e6:
            yield image.convert("RGBA")
    emoji = files(scratch / "fonts-noto-color-emoji", "*.ttf")[0]
    font = ImageFont.truetype(emoji, 109)  # its only bitmap size
    for code in sorted(TTFont(emoji).getBestCmap()):
        if code >= 0x1F300:
            sheet = Image.new("RGBA", (140, 140))
            ImageDraw.Draw(sheet).text((0, 0), chr(code), font=font, embedded_color=True)
            yield sheet


def photos(scratch: Path) -> Iterator[Image.Image]:
    for package in PHOTO_PACKAGES:
        for path in files(scratch / package, "*"):
            if PERMISSIVE_PHOTOS.fullmatch(path.name):
                yield Image.open(path)
            elif path.suffix == ".sh3f" and path.stem != "Reallusion":  # skin maps, which are no floors
                with zipfile.ZipFile(path) as library:
                    textures = sorted(name for name in library.namelist() if name.lower().endswith(".jpg"))
                    distinct = dict.fromkeys(library.read(name) for name in textures)
                    yield from (Image.open(io.BytesIO(texture)) for texture in distinct)


def gather(out: Path, scratch: Path) -> None:
    font_packages = [f"fonts-{family}" for family in FONT_FAMILIES.split()]
    unpack(["openclipart-png", "fonts-noto-color-emoji", *PHOTO_PACKAGES, *font_packages], scratch)
    for kind in ("art", "photos", "fonts"):
        (out / kind).mkdir(parents=True, exist_ok=True)
    for package in font_packages:
        for path in files(scratch / package, "*.[ot]tf"):
            legible = not re.search("thin|hairline|light|smallcaps", path.name, re.IGNORECASE)
            if legible and all(ord(letter) in TTFont(path).getBestCmap() for letter in POLISH):
                (out / "fonts" / package).mkdir(exist_ok=True)
                shutil.copy(path, out / "fonts" / package)
    for number, image in enumerate(illustrations(scratch)):
        image = image.crop(image.getchannel("A").getbbox())
        image.thumbnail((ART_PIXELS, ART_PIXELS))
        if min(image.size) > 0.3 * max(image.size) and np.asarray(image)[..., 3].mean() > 40:
            image.save(out / "art" / f"{number:05}.png", compress_level=1)
    for number, image in enumerate(photos(scratch)):
        image.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
        if min(image.size) >= 128:
            image.convert("RGB").save(out / "photos" / f"{number:05}.jpg", quality=92)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        gather(Path(sys.argv[1]), Path(folder))
