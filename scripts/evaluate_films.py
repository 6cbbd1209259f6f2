"""Referees generated matches whose art and layouts the models never saw, enrolled and with the stakes typed."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from slamvision.capture.opening import open_source
from slamvision.evaluation.tables import write_table
from slamvision.judge.scoresheet import ScoredRound, Scoresheet
from slamvision.judge.verdict import Verdict
from slamvision.referee.events import RoundScored
from slamvision.referee.referee import Referee
from slamvision.referee.umpire import Umpire
from slamvision.store.match_file import read_match_file
from slamvision.synth.assets import Assets
from slamvision.synth.film_files import read_truth, write_truth, write_video
from slamvision.synth.films import PLAYERS, ROUND_KINDS, Film, FilmedRound, stage_match
from slamvision.synth.tables import Table

ROUNDS = 4  # in each film, so that three films show every kind
LEVELS = ("enrolled", "typed")
FIGURES = ("rounds", "found", "invented", "right", "asked", "wrong unwarned")
CAMERAS = (((1280, 720), 44.0), ((1920, 1080), 60.0))  # in turn: the picture's size and a disc's radius, as in the exam


def make_film(assets: Assets, seed: int) -> Film:
    kinds = [ROUND_KINDS[(seed + 3 * index) % len(ROUND_KINDS)] for index in range(ROUNDS)]
    return stage_match(Table(assets, seed, *CAMERAS[seed % len(CAMERAS)]), kinds, lay_out=seed % 4 in (1, 2))


def write_film(film: Film, folder: Path) -> None:
    """The truth comes last, so that it marks a folder as complete."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "close-ups.csv").unlink(missing_ok=True)
    write_table(film.table, folder)
    for level in LEVELS:
        match_file = folder / f"{level}.toml"
        match_file.write_text(f'first = "{PLAYERS[0]}"\n{match_file.read_text("utf-8")}', "utf-8")
    write_video(film, folder / "match.mp4")
    write_truth(film, folder / "truth.json")


def referee(video: Path, match_file: Path) -> list[ScoredRound[Verdict]]:
    umpire = Umpire(read_match_file(match_file))
    with open_source(video) as source:
        events = Referee(umpire, Scoresheet(umpire.plan)).follow(source)
        return [event.round for event in events if isinstance(event, RoundScored)]


def grade(truths: Sequence[FilmedRound], scored: list[ScoredRound[Verdict]], name: str) -> Counter[str]:
    counts, left = Counter(rounds=len(truths)), list(scored)
    for truth in truths:
        got = next((r for r in left if r.time is not None and truth.start <= r.time <= truth.end), None)
        left = [other for other in left if other is not got]
        if got is None:
            mark = "lost"
        elif got.needs_review:
            mark = "asked"
        else:
            right = (got.player, got.flipped_power) == (truth.player, truth.flipped_power)
            mark = "right" if right else "wrong unwarned"
        counts.update({mark: 1, "found": got is not None})
        if mark != "right":
            advice = "; ".join(doubt.advice for doubt in got.verdict.doubts) if got and got.verdict else ""
            print(f"{name}, at {truth.time:.1f} s ({truth.kind}): {mark} {advice}", flush=True)
    for extra in left:
        print(f"{name}, at {extra.time:.1f} s: invented", flush=True)
    counts["invented"] = len(left)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, help="a folder filled by scripts/gather_assets.py")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(6), help="even ones give 720p, odd ones 1080p")
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in, and to take them from next time")
    arguments = parser.parse_args()
    counts = {level: Counter[str]() for level in arguments.levels}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in arguments.seeds:
            folder = (arguments.keep or Path(scratch)) / str(seed)
            if not (folder / "truth.json").exists():
                write_film(make_film(Assets.load(arguments.assets, held_out=True), seed), folder)
            for level in counts:
                scored = referee(folder / "match.mp4", folder / f"{level}.toml")
                counts[level].update(grade(read_truth(folder / "truth.json"), scored, f"film {seed} {level}"))
    for level, count in {**counts, "all": sum(counts.values(), Counter[str]())}.items():
        print(f"{level}:", ", ".join(f"{figure} {count[figure]}" for figure in FIGURES))


if __name__ == "__main__":
    main()
