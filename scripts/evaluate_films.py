"""Referees generated matches that are played with no regard for the camera: enrolled, typed, and with no set-up."""

import argparse
import multiprocessing
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2

from slamvision.evaluation import films
from slamvision.evaluation.films import FIGURES, LEVELS, RoundGrade
from slamvision.evaluation.streams import score_stream
from slamvision.synth.assets import Assets, assets_or_plain
from slamvision.synth.heedless import HEEDLESS_KINDS, heedless_table, stage_heedless

Graded = tuple[str, dict[str, list[RoundGrade]]]  # a match's traits, and its marks at each level


def referee(
    seed: int, assets: Path | None, levels: Sequence[str], keep: Path | None, size: tuple[int, int], unhurried: bool
) -> Graded:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)) / (f"{seed}-unhurried" if unhurried else str(seed))
        if not films.is_written(folder):
            made_of = Assets.load(assets, held_out=True) if assets else assets_or_plain()
            films.write_film(stage_heedless(made_of, seed, size=size, unhurried=unhurried), folder)
        return films.read_traits(folder), {level: films.grade_film(folder, level) for level in levels}


def referee_streams(seed: int, matches: int, unhurried: bool) -> Graded:
    """A table takes longer to make than a match on it."""
    table, marks = heedless_table(assets_or_plain(), seed), list[RoundGrade]()
    for number in range(seed * matches, (seed + 1) * matches):
        film = stage_heedless(assets_or_plain(), number, table=table, unhurried=unhurried)
        marks += films.grade(film.rounds, score_stream(film, number))
    return f"{len(table.pool)} discs", {"no pixels": marks}


def use_one_thread() -> None:
    os.environ["SLAMVISION_THREADS"] = "1"
    cv2.setNumThreads(1)


def referee_all(arguments: argparse.Namespace) -> Iterator[Graded]:
    job = partial(
        referee, assets=arguments.assets, levels=arguments.levels, keep=arguments.keep, size=tuple(arguments.size)
    )
    if arguments.streams:
        job = partial(referee_streams, matches=arguments.streams)
    job = partial(job, unhurried=arguments.unhurried)
    if arguments.jobs is None:
        yield from map(job, arguments.seeds)
        return
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn"), use_one_thread) as pool:
        yield from pool.map(job, arguments.seeds)


def print_row(title: str, marks: Sequence[RoundGrade]) -> None:
    counts = films.count(marks)
    print(f"{title:<12}", *(f"{counts[figure]:>{len(figure)}}" for figure in FIGURES), sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, nargs="?", help="a folder filled by scripts/gather_assets.py")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(6), help="each gives a match of six rounds")
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument("--size", type=int, nargs=2, default=(960, 540), help="of a film; its discs grow with it")
    parser.add_argument("--unhurried", action="store_true", help="players pause for seconds between their moves")
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in, and to take them from next time")
    parser.add_argument("--jobs", type=int, help="so many processes, with one thread each")
    parser.add_argument(
        "--streams", type=int, metavar="N", help="draw nothing, but tell the tracker of N matches a seed"
    )
    arguments = parser.parse_args()
    by_level = defaultdict[str, list[RoundGrade]](list)
    for seed, (traits, graded) in zip(arguments.seeds, referee_all(arguments), strict=True):
        for level, marks in graded.items():
            by_level[level] += marks
            for mark in (mark for mark in marks if mark.mark != "right"):
                where = f"seed {seed} {level}, {mark.time:.1f} s, {mark.kind}"
                print(f"{where}: {mark.mark} ({mark.note}) [{traits}]", flush=True)
    everything = [mark for marks in by_level.values() for mark in marks]
    print(" " * 12, *FIGURES, sep="  ")
    for kind in HEEDLESS_KINDS:
        if marks := [mark for mark in everything if mark.kind == kind]:
            print_row(kind, marks)
    for title, marks in {**by_level, "all": everything}.items():
        print_row(title, marks)


if __name__ == "__main__":
    main()
