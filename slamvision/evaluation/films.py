"""Writes a generated film with what its players would bring, and grades the referee's score of it."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from slamvision.api import score
from slamvision.evaluation.tables import write_table
from slamvision.judge.scoresheet import ScoredRound
from slamvision.judge.verdict import Verdict
from slamvision.synth.film_files import read_truth, write_truth, write_video
from slamvision.synth.films import PLAYERS, Film, FilmedRound

LEVELS = ("enrolled", "typed", "bare")  # at the last, the referee is told only who slams first
FIGURES = ("rounds", "found", "invented", "right", "asked", "wrong unwarned", "lost in silence")
FOUND = ("right", "asked", "wrong unwarned")
VIDEO, TRUTH, ABOUT = "match.mp4", "truth.json", "about.json"
BARE_TERMS = "".join(f'[[players]]\nname = "{name}"\n' for name in PLAYERS)


@dataclass(frozen=True)
class RoundGrade:
    """For one true round, or one that was invented."""

    mark: str  # one of FOUND, or "lost", "lost in silence" or "invented"
    kind: str  # of the round; for an invented one, of the true round that is nearest
    time: float
    note: str = ""


def write_film(film: Film, folder: Path) -> None:
    """The truth comes last, so that it marks a folder as complete."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "close-ups.csv").unlink(missing_ok=True)
    write_table(film.table, folder)
    for level in LEVELS:
        match_file = folder / f"{level}.toml"
        terms = BARE_TERMS if level == "bare" else match_file.read_text("utf-8")
        match_file.write_text(f'first = "{film.rounds[0].player}"\n{terms}', "utf-8")
    write_video(film, folder / VIDEO, crf=25, preset="ultrafast")
    (folder / ABOUT).write_text(json.dumps({"traits": describe(film)}) + "\n", "utf-8")
    write_truth(film, folder / TRUTH)


def is_written(folder: Path) -> bool:
    return (folder / TRUTH).exists() and (folder / ABOUT).exists()


def describe(film: Film) -> str:
    table = film.table
    parts = [f"{len(table.pool)} discs", f"tilt {math.degrees(table.camera.tilt):.0f}°", str(film.traits or "")]
    parts += ["disc as Slammer"] * (len(set(table.slammer_looks)) > 1) + ["spares"] * bool(table.spares)
    return ", ".join(filter(None, parts))


def read_traits(folder: Path) -> str:
    return str(json.loads((folder / ABOUT).read_text("utf-8"))["traits"])


def grade_film(folder: Path, level: str) -> list[RoundGrade]:
    result = score(folder / VIDEO, match=folder / f"{level}.toml", on_warning=lambda _: None)
    return grade(read_truth(folder / TRUTH), result.rounds)


def grade(truths: Sequence[FilmedRound], scored: Sequence[ScoredRound[Verdict]]) -> list[RoundGrade]:
    """A round to review between a lost round's neighbours stands for it, and so is not invented."""
    left = [(each.time, each) for each in scored if each.time is not None]

    def take(start: float, end: float, to_review: bool = False) -> ScoredRound[Verdict] | None:
        for index, (time, each) in enumerate(left):
            if start <= time <= end and (each.has_question or not to_review):
                return left.pop(index)[1]
        return None

    marks = []
    for index, (truth, got) in enumerate([(truth, take(truth.start, truth.end)) for truth in truths]):
        if got is None:
            after = truths[index - 1].time if index else -math.inf
            got = take(after, truths[index + 1].time if index + 1 < len(truths) else math.inf, to_review=True)
            mark = "lost" if got else "lost in silence"
        elif got.needs_review:
            mark = "asked"
        else:
            mark = (
                "right" if (got.player, got.flipped_power) == (truth.player, truth.flipped_power) else "wrong unwarned"
            )
        note = f"truly {truth.player} {truth.flipped_power}" + (f"; {_told(got)}" if got else "")
        marks.append(RoundGrade(mark, truth.kind, truth.time, note))
    for time, extra in left:
        nearest = min(((abs(truth.time - time), truth.kind) for truth in truths), default=(0, ""))
        marks.append(RoundGrade("invented", nearest[1], time, _told(extra)))
    return sorted(marks, key=lambda mark: mark.time)


def _told(scored: ScoredRound[Verdict]) -> str:
    advice = [doubt.advice for doubt in scored.verdict.doubts] if scored.verdict else []
    return "; ".join([f"scored {scored.player} {scored.flipped_power}", *advice, *scored.turn_advice])


def count(marks: Iterable[RoundGrade]) -> Counter[str]:
    """The FIGURES."""
    counts = Counter(mark.mark for mark in marks)
    counts["rounds"] = counts.total() - counts["invented"]
    counts["found"] = sum(counts[mark] for mark in FOUND)
    return counts
