"""Writes the demo's clip, its match file and its truth."""

import argparse
from pathlib import Path

from slamvision.synth.assets import Assets
from slamvision.synth.film_files import write_match_file, write_truth, write_video
from slamvision.synth.films import stage_match
from slamvision.synth.tables import Table

SEED = 14  # a plain mat on wood
ROUNDS = ("spread", "pile", "miss")
DISC_RADIUS = 48  # pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, help="a folder filled by scripts/gather_assets.py")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "samples")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    table = Table(Assets.load(arguments.assets, held_out=True), arguments.seed, radius=DISC_RADIUS)
    film = stage_match(table, ROUNDS)
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_video(film, arguments.out / "demo.mp4", preset="medium")
    write_match_file(film, arguments.out / "demo.toml")
    write_truth(film, arguments.out / "demo-truth.json")


if __name__ == "__main__":
    main()
