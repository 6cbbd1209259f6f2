"""Rebuilds a model. Run it again to go on from the last checkpoint.

`stills` are the finder and the face, look and relief models. They learn together, and on a GPU if there is one.
The name of one of them trains all four, and writes only that one; `look` writes the encoder too.
"""

import argparse
from pathlib import Path

import cv2
import torch

from slamvision.bundled_files import FIELD, MODELS, PRINT_MODELS, RELIEF, SEGMENTER, SERIES, SPOTTER
from slamvision.store.text_files import write_atomically
from slamvision.synth.assets import Assets
from slamvision.training.field_fitting import fit_field
from slamvision.training.networks import Encoder, exported
from slamvision.training.print_fitting import PRINT_FITTERS
from slamvision.training.print_samples import LetteredFaces
from slamvision.training.segmenter_fitting import fit_segmenter
from slamvision.training.series_fitting import fit_series
from slamvision.training.still_fitting import SUBJECTS, exported_still, fit_stills, new_networks, typical_pictures
from slamvision.training.throw_fitting import fit_spotter, recorded_matches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    models = ["stills", *SUBJECTS, "encoder", "field", "series", "segmenter", "spotter", *PRINT_FITTERS]
    parser.add_argument("model", choices=models)
    parser.add_argument("--assets", type=Path, required=True, help="a folder filled by gather_assets.py")
    parser.add_argument("--hands", type=Path, help="for the segmenter: a clone of the photos that the model card names")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for scenes and checkpoints")
    parser.add_argument("--out", type=Path, default=MODELS)
    parser.add_argument(
        "--start", type=Path, help="for the stills, the segmenter and the text models: a folder of models to go on from"
    )
    parser.add_argument("--minutes", type=float, default=600, help="for the stills: how long to train")
    parser.add_argument("--kept", type=int, default=2000, help="for the stills: scenes to keep, at 1.4 MB each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    assets = Assets.load(options.assets)
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)
    checkpoint, folder = options.work / f"{options.model}-{options.seed}.pt", options.out
    if options.model in ("stills", *SUBJECTS):
        networks, checkpoint = new_networks(assets, options.start), checkpoint.with_stem(f"stills-{options.seed}")
        fit_stills(networks, assets, checkpoint, options.seed, 60 * options.minutes, options.kept)
        for name in networks if options.model == "stills" else [options.model]:
            file = RELIEF.relative_to(MODELS) if name == RELIEF.stem else f"{name}.onnx"
            write_atomically(folder / file, exported_still(name, networks[name], assets))
        if options.model != "look":
            return
        options.model = "encoder"
    if options.model == "segmenter":
        hands = sorted(options.hands.glob("Dataset/*/*.JPG")) if options.hands else []
        if not hands:
            parser.error("the segmenter needs --hands, with the photos in its folder Dataset")
        start = options.start and options.start / SEGMENTER.relative_to(MODELS)
        model, folder = fit_segmenter(assets, hands, checkpoint, options.seed, start), folder / SEGMENTER.parent.name
    elif options.model == "field":
        model, folder = exported(fit_field(assets, checkpoint, options.seed)), folder / FIELD.parent.name
    elif options.model == "series":
        model, folder = exported(fit_series(assets, checkpoint, options.seed)), folder / SERIES.parent.name
    elif options.model == "spotter":
        matches = recorded_matches(assets, options.work)
        model, folder = exported(fit_spotter(matches, checkpoint, options.seed)), folder / SPOTTER.parent.name
    elif options.model in PRINT_FITTERS:
        folder /= PRINT_MODELS.name
        start = options.start and options.start / PRINT_MODELS.name / f"{options.model}.onnx"
        faces = LetteredFaces.load(options.assets)
        model = exported(PRINT_FITTERS[options.model](faces, checkpoint, options.seed, start))
    else:
        model = exported(Encoder(), typical_pictures(assets, "look"))
    write_atomically(folder / f"{options.model}.onnx", model)


if __name__ == "__main__":
    main()
