"""Adds the fonts and words that the text models are tuned on to a folder that gather_assets.py filled. Needs npm.

Usage: python scripts/gather_lettering.py FOLDER. models/README.md credits each source.
"""

import random
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from gather_assets import unpack

from slamvision.vision.reading.alphabet import LETTERS

# None is, or derives from, a family that is held out for testing.
GOOGLE_FONTS = """
    acme alfa-slab-one amaranth anton archivo-black arvo audiowide baloo-2 bangers barlow-condensed bitter black-ops-one
    boogaloo bowlby-one bree-serif bubblegum-sans bungee cabin carter-one caveat-brush chakra-petch changa-one chango
    chewy cinzel coiny concert-one courgette creepster dela-gothic-one dynapuff exo-2 fira-sans fjalla-one fredoka
    fugaz-one galindo gloria-hallelujah gluten grandstander itim josefin-sans kalam kanit knewave lexend lilita-one
    londrina-solid luckiest-guy merriweather metal-mania mitr montserrat mouse-memoirs nunito orbitron oswald pacifico
    passion-one patrick-hand paytone-one permanent-marker pirata-one playfair-display poppins press-start-2p
    racing-sans-one raleway rammetto-one ranchers righteous rubik russo-one saira-stencil-one shrikhand sigmar-one
    signika skranji sniglet space-mono spicy-rice teko titan-one titillium-web ultra
"""
PERMISSIVE = re.compile(rb"SIL Open Font|Apache License", re.IGNORECASE)
WORD_LISTS = {"wpolish": ("polish", 60_000), "wamerican": ("american-english", 30_000)}


def gather_fonts(out: Path, scratch: Path) -> None:
    packages = [f"@expo-google-fonts/{family}" for family in GOOGLE_FONTS.split()]
    subprocess.run(["npm", "pack", "--silent", *packages], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    for path in scratch.glob("*.tgz"):
        with tarfile.open(path) as archive:
            files = {Path(each.name).name: data.read() for each in archive if (data := archive.extractfile(each))}
        if not PERMISSIVE.search(files.get("LICENSE_FONT", b"")):
            continue
        for name, content in files.items():
            if re.fullmatch(r"\w+_[4-9]00\w+\.ttf", name):
                folder = out / name.split("_")[0]
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)


def gather_words(out: Path, scratch: Path) -> None:
    unpack(list(WORD_LISTS), scratch)
    chosen = []
    for package, (name, count) in WORD_LISTS.items():
        text = (scratch / package / "usr/share/dict" / name).read_text("utf-8").upper()
        chosen += random.Random(1).sample(sorted(set(re.findall(rf"(?m)^[{LETTERS}]{{3,8}}$", text))), count)
    out.write_text("\n".join(chosen), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        gather_fonts(Path(sys.argv[1]) / "lettering", Path(temporary))
        gather_words(Path(sys.argv[1]) / "words.txt", Path(temporary))
