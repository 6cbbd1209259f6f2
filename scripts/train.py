"""Rebuilds one model from a seed, on the CPU. Run it again to go on from the last checkpoint."""

import argparse
from pathlib import Path

import cv2
import torch

from slamvision.bundled_files import MODELS, PRINT_MODELS, RELIEF, SEGMENTER, SPOTTER
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.synth.crowds import NearCrowds
from slamvision.training.fitting import (
    RECIPES,
    exported_encoder,
    fit,
    fit_look,
    fit_relief,
    fit_segmenter,
    scene_shards,
    training_scenes,
)
from slamvision.training.networks import exported
from slamvision.training.print_fitting import PRINT_FITTERS
from slamvision.training.print_samples import LetteredFaces
from slamvision.training.throw_fitting import fit_spotter, recorded_matches

SHARDS, NEAR_SHARDS = 10, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=[*RECIPES, "look", "relief", "segmenter", "spotter", *PRINT_FITTERS])
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--hands", type=Path, help="for the segmenter: a clone of the photos that the model card names")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=MODELS)
    parser.add_argument(
        "--start", type=Path, help="for the finder, the face and the text models: a folder of models to go on from"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    assets = Assets.load(options.assets)
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)
    if options.model == "look":
        shards = scene_shards(NearCrowds, assets, options.work, options.seed, NEAR_SHARDS)
        write_atomically(options.out / "encoder.onnx", exported_encoder(shards[0]))
        write_atomically(options.out / "look.onnx", exported(fit_look(shards, options.seed)))
        return
    checkpoint = options.work / f"{options.model}-{options.seed}.pt"
    folder = options.out
    if options.model == "segmenter":
        hands = sorted(options.hands.glob("Dataset/*/*.JPG")) if options.hands else []
        if not hands:
            parser.error("the segmenter needs --hands, with the photos in its folder Dataset")
        model, folder = fit_segmenter(assets, hands, checkpoint, options.seed), folder / SEGMENTER.parent.name
    elif options.model == "spotter":
        matches = recorded_matches(assets, options.work)
        model, folder = exported(fit_spotter(matches, checkpoint, options.seed)), folder / SPOTTER.parent.name
    elif options.model in PRINT_FITTERS:
        folder /= PRINT_MODELS.name
        start = options.start and options.start / PRINT_MODELS.name / f"{options.model}.onnx"
        faces = LetteredFaces.load(options.assets)
        model = exported(PRINT_FITTERS[options.model](faces, checkpoint, options.seed, start))
    elif options.model == "relief":
        crowds = training_scenes(assets, options.work, options.seed, SHARDS)
        model, folder = exported(fit_relief(crowds, checkpoint, options.seed)), folder / RELIEF.parent.name
    else:
        crowds = training_scenes(assets, options.work, options.seed, SHARDS)
        start = options.start and options.start / f"{options.model}.onnx"
        model = fit(RECIPES[options.model], crowds, checkpoint, options.seed, start)
    write_atomically(folder / f"{options.model}.onnx", model)


if __name__ == "__main__":
    main()
