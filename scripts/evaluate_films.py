"""Referees generated matches whose art and layouts the models never saw, with the stakes given by POWER."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from slamvision.capture.opening import open_source
from slamvision.judge.scoresheet import ScoredRound, Scoresheet
from slamvision.judge.verdict import Verdict
from slamvision.referee.events import RoundScored
from slamvision.referee.referee import Referee
from slamvision.referee.umpire import Umpire
from slamvision.store.match_file import read_match_file
from slamvision.synth.assets import Assets
from slamvision.synth.film_files import write_match_file, write_video
from slamvision.synth.films import ROUND_KINDS, Film, stage_match
from slamvision.synth.tables import Table

ROUNDS = 4  # in each film, so that three films show every kind


def make_film(assets: Assets, seed: int) -> Film:
    kinds = [ROUND_KINDS[(seed + 3 * index) % len(ROUND_KINDS)] for index in range(ROUNDS)]
    return stage_match(Table(assets, seed), kinds, lay_out=seed % 2 == 1)


def referee(video: Path, match_file: Path) -> list[ScoredRound[Verdict]]:
    umpire = Umpire(read_match_file(match_file))
    with open_source(video) as source:
        events = Referee(umpire, Scoresheet(umpire.plan)).follow(source)
        return [event.round for event in events if isinstance(event, RoundScored)]


def grade(film: Film, scored: list[ScoredRound[Verdict]], name: str) -> Counter[str]:
    counts, left = Counter(rounds=len(film.rounds)), list(scored)
    for truth in film.rounds:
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
            print(f"{name} at {truth.time:.1f} s ({truth.kind}): {mark} {advice}")
    for extra in left:
        print(f"{name} at {extra.time:.1f} s: invented")
    counts["invented"] = len(left)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, help="a folder filled by scripts/gather_assets.py")
    parser.add_argument("--films", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the first film")
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in, and to take them from next time")
    arguments = parser.parse_args()
    assets, counts = Assets.load(arguments.assets, held_out=True), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for seed in range(arguments.seed, arguments.seed + arguments.films):
            film, video, match_file = make_film(assets, seed), folder / f"{seed}.mp4", folder / f"{seed}.toml"
            if not match_file.exists():
                write_video(film, video, preset="ultrafast")
                write_match_file(film, match_file)
            counts.update(grade(film, referee(video, match_file), video.name))
    print(", ".join(f"{key} {counts[key]}" for key in ("rounds", "found", "invented", "right", "wrong unwarned")))


if __name__ == "__main__":
    main()
