"""Teaches the finder or the face model that large print is no thing, and holds it to its other answers.

It takes about 20 minutes on one core, where `train.py stills`, whose scenes include such pages, takes ten hours.
"""

import argparse
from pathlib import Path

import cv2
import torch

from slamvision.bundled_files import MODELS, model_file
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.synth.crowds import Crowds, NearCrowds
from slamvision.synth.pages import PageCrowds
from slamvision.training.fitting import RECIPES
from slamvision.training.tuning import tune

PAGES, USUAL = 2000, 1400  # scenes
COURSES = {"finder": (3000, 3e-4, 24.0), "face": (2200, 5e-4, 8.0)}  # steps, rate, and weight of the old answers


def report(step: int, loss: float) -> None:
    if step % 100 == 0:
        print(f"{step} steps: {loss:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=COURSES)
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--out", type=Path, default=MODELS)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    assets, (steps, rate, memory) = Assets.load(options.assets), COURSES[options.model]
    pages, kinds = PageCrowds(assets, 1), (Crowds(assets, 2), NearCrowds(assets, 3))
    lessons, usual = [pages.make() for _ in range(PAGES)], [kind.make() for kind in kinds * (USUAL // 2)]
    model = model_file(f"{options.model}.onnx")
    tuned = tune(model, RECIPES[options.model], lessons, usual, steps, 1, report, rate, memory)
    write_atomically(options.out / model.name, tuned)


if __name__ == "__main__":
    main()
