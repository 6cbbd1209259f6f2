"""Measures how often the field's border is found: on generated rough tables, and on their floors with no field."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import depth_in
from slamvision.pipeline.field import found_field
from slamvision.synth.assets import Assets
from slamvision.synth.floors import make_floor
from slamvision.synth.render import backdrop
from slamvision.synth.rough_tables import RoughTable
from slamvision.vision.detector import DiscDetector

NEAR = 5.0  # millimetres


def mark(table: RoughTable, truth: Array | None, detector: DiscDetector) -> str:
    picture = table.round("border").picture
    if (found := found_field(picture, detector.look(picture))) is None:
        return "none found"
    if truth is None:
        return "wrong"
    gap = max(np.abs(depth_in(found, truth)).max(), np.abs(depth_in(truth, found)).max())
    return "right" if gap < NEAR * table.camera.zoom else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=96000, help="of the first table")
    options = parser.parse_args()
    assets, detector = Assets.load(options.assets, held_out=True), DiscDetector()
    marked, bare = Counter[str](), Counter[str]()
    for seed in range(options.seed, options.seed + options.tables):
        table = RoughTable(assets, seed)
        marked[mark(table, table.field, detector)] += 1
        floor = make_floor(assets, table.dice, len(table.floor.pixels), table.floor.reach, None)
        table.ground = backdrop(floor, table.camera)
        bare[mark(table, None, detector)] += 1
    print(f"With a mat or tape: {dict(marked)}\nWith none: {dict(bare)}")


if __name__ == "__main__":
    main()
