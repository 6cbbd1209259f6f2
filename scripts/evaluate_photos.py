"""Measures the referee on generated tables whose layouts, fonts, art and photos no model was trained on."""

import argparse
import os
import tempfile
from pathlib import Path

from slamvision.evaluation.tables import LEVELS, Tally, grade_table
from slamvision.pipeline.faces import CACHE_VARIABLE
from slamvision.synth.assets import Assets
from slamvision.synth.rough_tables import RoughTable
from slamvision.synth.tables import DrawnTable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000, help="of the first table")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--radius", type=float, help="of a disc in pixels; by default about 6%% of the height")
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument("--rough", action="store_true", help="give each table a hardship; there are 12, in turn")
    options = parser.parse_args()
    assets, tallies = Assets.load(options.assets, held_out=True), {level: Tally() for level in options.levels}
    for seed in range(options.seed, options.seed + options.tables):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ[CACHE_VARIABLE] = scratch
            grade_table(
                (RoughTable if options.rough else DrawnTable)(assets, seed, tuple(options.size), options.radius),
                Path(scratch),
                tallies,
            )
    for level, tally in tallies.items():
        print(f"{level}: {tally.figures()}\n  confidence: {tally.calibration()}")


if __name__ == "__main__":
    main()
