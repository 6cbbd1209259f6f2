"""An example of the Python API: labels recordings, lists the pictures most in need of a look, and exports COCO."""

import argparse
from pathlib import Path

import slamvision

SHOWN = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="videos, photos, folders or a journal")
    parser.add_argument("--out", type=Path, required=True, help="a new folder, for the dataset and its export")
    parser.add_argument("--catalog", type=Path, help="your discs, for better names and POWER")
    options = parser.parse_args()
    folder = options.out / "dataset"

    print(slamvision.build_dataset(options.inputs, folder, catalog=options.catalog))
    for record in sorted(slamvision.Dataset(folder), key=lambda record: record.certainty)[:SHOWN]:
        flips = [label.power for label in record.labels if label.state == "reverse_up"]
        print(f"{record.certainty:4.0%} sure  {record.id}  flipped: {flips}")
    print(slamvision.export_dataset(folder, options.out / "coco", format="coco"))


if __name__ == "__main__":
    main()
