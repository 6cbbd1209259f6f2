"""What scenes are made of on a plain install: drawn figures and textures, and one family of fonts."""

from pathlib import Path

import font_roboto

from slamvision.synth.assets import Assets

STYLES = ("Roboto", "RobotoMedium", "RobotoBold", "RobotoBlack", "RobotoBoldItalic")


def assets_or_plain(folder: Path | None = None) -> Assets:
    if folder is not None:
        return Assets.load(folder)
    return Assets(tuple((Path(font_roboto.font_files[style]),) for style in STYLES))
