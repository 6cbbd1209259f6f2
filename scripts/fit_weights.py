"""Fits the judge's weights to the bundled models, and tests them on series that played no part in the fit."""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

from slamvision.judge.weights import WEIGHTS_FILE, fitted_weights
from slamvision.pipeline.faces import CACHE_VARIABLE
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.training.weighing import FIRST_GUESS, calibration, examples_of, fit_weights
from slamvision.vision.runtime import THREADS_VARIABLE

HELD_OUT_EVERY = 5  # tables; it shares no factor with the number of hardships


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--work", type=Path, default=Path("build/weighing"), help="empty it when a model has changed")
    parser.add_argument("--tables", type=int, default=288)
    parser.add_argument("--seed", type=int, default=24000, help="of the first table")
    parser.add_argument(
        "--only",
        nargs="+",
        default=(),
        choices=asdict(FIRST_GUESS),
        metavar="WEIGHT",
        help="the others stay as they are",
    )
    options = parser.parse_args()
    os.environ |= {THREADS_VARIABLE: "1", CACHE_VARIABLE: str(options.work)}
    make = partial(examples_of, Assets.load(options.assets, held_out=True), options.work)
    with ProcessPoolExecutor() as pool:
        tables = list(pool.map(make, range(options.seed, options.seed + options.tables)))
    lessons = [each for at, table in enumerate(tables) if at % HELD_OUT_EVERY for each in table]
    held_out = [each for table in tables[::HELD_OUT_EVERY] for each in table]
    weights = fit_weights(lessons, fitted_weights() if options.only else FIRST_GUESS, options.only)
    for title, each in (("first guess", FIRST_GUESS), ("fitted", weights)):
        print(f"{title}, on the held-out series:", *calibration(held_out, each), sep="\n  ")
    write_atomically(WEIGHTS_FILE, json.dumps(asdict(weights), indent=2).encode() + b"\n")


if __name__ == "__main__":
    main()
