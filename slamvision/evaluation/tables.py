"""Plays a generated table's rounds through the referee, and counts how the verdicts compare with the truth."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from pathlib import Path

from slamvision.api import Detector, score
from slamvision.arrays import Picture
from slamvision.enrolment.register import enrol_pair
from slamvision.geometry import Ellipse
from slamvision.judge.evidence import plain
from slamvision.judge.verdict import DiscCall, Verdict
from slamvision.pipeline.faces import silently
from slamvision.rules import Reason, State
from slamvision.sighting import Look
from slamvision.store.catalog_editor import CatalogEditor
from slamvision.synth.camera import jpeg
from slamvision.synth.tables import ROUND_KINDS, DrawnTable, Truth

CLEAR, PARTLY = 0.8, 0.3  # share of a face that shows
CLOSE_CALL = 1.5  # millimetres from the border, within which either call is fair
CONFIDENCE_BANDS = (0.0, 0.8, 0.95, 0.99, 1.0)

LEVELS = ("cold", "typed", "learned", "enrolled", "match")  # the last is typed, with the photos scored together


def is_find_of(outline: Ellipse, truth: Truth) -> bool:
    return (
        outline.distance(truth.outline) < 0.4 * truth.outline.radius
        and 0.7 < outline.radius / truth.outline.radius < 1.4
    )


def _state(truth: Truth) -> State:
    if truth.inside < 0:
        return State.NEUTRAL
    return State.REVERSE_UP if truth.look is Look.REVERSE else State.ARTWORK_UP


def _fair_scores(discs: Sequence[Truth]) -> set[int]:
    choices = [
        (0, disc.design.power) if abs(disc.inside) < CLOSE_CALL else (disc.design.power * (disc.inside > 0),)
        for disc in discs
        if disc.design and disc.look is Look.REVERSE
    ]
    return set(map(sum, product(*choices)))


def _is_right(call: DiscCall | None, truth: Truth) -> bool:
    if call is None or truth.design is None or call.state is not _state(truth):
        return False
    return call.state is not State.REVERSE_UP or call.power == truth.design.power


class Tally:
    def __init__(self) -> None:
        self.marks: dict[str, list[bool]] = defaultdict(list)
        self._confidences: list[tuple[float, bool]] = []

    def share(self, figure: str) -> float:
        return sum(self.marks[figure]) / len(self.marks[figure])

    def add(self, truths: Sequence[Truth], verdict: Verdict, pool_known: bool) -> None:
        discs = [truth for truth in truths if truth.design]
        outlines = [call.outline for call in verdict.discs] + [other.outline for other in verdict.others]
        self.marks["false find"].append(any(not any(is_find_of(o, truth) for truth in truths) for o in outlines))
        plain_calls = []
        for disc in discs:
            if disc.visible >= 0.5:
                self.marks["found"].append(any(is_find_of(outline, disc) for outline in outlines))
            if disc.visible >= PARTLY and abs(disc.inside) >= CLOSE_CALL:
                near = [call for call in verdict.discs if is_find_of(call.outline, disc)]
                call = min(near, key=lambda call: call.outline.distance(disc.outline), default=None)
                plain_calls.append(_is_right(call, disc))
                self._add_disc(disc, call, pool_known)
        if pool_known:
            right = verdict.flipped_power in _fair_scores(discs)
            self.marks["wrong unwarned"].append(not right and not verdict.needs_review)
            if len(plain_calls) == len(discs):
                figure = "clear right" if min(disc.visible for disc in discs) >= CLEAR else "overlap right"
                self.marks[figure].append(right and all(plain_calls) and not verdict.needs_review)

    def _add_disc(self, disc: Truth, call: DiscCall | None, pool_known: bool) -> None:
        assert disc.design is not None
        if call and call.reason is not Reason.AMBIGUOUS and (call.power or call.state is not State.REVERSE_UP):
            self._confidences += [(call.confidence, _is_right(call, disc))] * (pool_known or disc.inside > 0)
        if disc.visible >= CLEAR and disc.inside > 0:
            self.marks["side"].append(call is not None and call.state is _state(disc))
            named = call is not None and plain(call.name or "") == plain(disc.design.name)
            self.marks[f"name on {disc.look}"].append(named)
            if disc.look is Look.REVERSE:
                self.marks["power"].append(call is not None and call.power == disc.design.power)

    def figures(self) -> str:
        return ", ".join(f"{name} {self.share(name):.1%} ({sum(m)}/{len(m)})" for name, m in sorted(self.marks.items()))

    def calibration(self) -> str:
        """For each band of stated confidence: its mean, and how many calls were right."""
        bands = [
            [pair for pair in self._confidences if low < pair[0] <= high] for low, high in pairwise(CONFIDENCE_BANDS)
        ]
        return "; ".join(
            f"said {sum(said for said, _ in band) / len(band):.3f}, right {sum(right for _, right in band)}/{len(band)}"
            for band in bands
            if band
        )


def _save(picture: Picture, path: Path) -> Path:
    path.write_bytes(jpeg(picture, 85))
    return path


def write_table(table: DrawnTable, folder: Path) -> None:
    """What its players would bring: typed.toml, enrolled.toml with a catalog of close-ups, and two stake photos."""
    editor = CatalogEditor(folder / "close-ups.csv")
    for number, design in enumerate(table.pool):
        front = _save(table.close_up(design.front), folder / f"{number}-front.jpg")
        reverse = _save(table.close_up(design.reverse), folder / f"{number}-reverse.jpg")
        editor.add(design.name, design.power, front=front, reverse=reverse)
    editor.save()
    slammer = [
        _save(table.close_up(face), folder / f"slammer-{i}.jpg").name for i, face in enumerate(table.slammer_faces)
    ]
    for side, photo in zip(("reverses", "fronts"), table.stake_photos(), strict=True):
        _save(photo.picture, folder / f"{side}.jpg")
    for level in ("typed", "enrolled"):
        lines = [f"field = {table.field.round(1).tolist()}", f"slammer = {json.dumps(slammer)}"]
        lines += [f"field_size = [{table.camera.width}, {table.camera.height}]"]
        lines += ['catalog = "close-ups.csv"'] * (level == "enrolled")
        for player, stake in zip("AB", table.stakes, strict=True):
            discs = [design.name if level == "enrolled" else design.power for design in stake]
            lines += ["[[players]]", f'name = "{player}"', f"stake = {json.dumps(discs)}"]
        (folder / f"{level}.toml").write_text("\n".join(lines), "utf-8")


def detector_at(level: str, folder: Path) -> Detector:
    if level == "cold":
        return Detector()
    if level == "learned":
        enrol_pair(folder / "reverses.jpg", folder / "fronts.jpg", folder / "learned.csv")
        return Detector(match=folder / "typed.toml", catalog=folder / "learned.csv")
    return Detector(match=folder / f"{level}.toml")


def grade_table(table: DrawnTable, folder: Path, tallies: Mapping[str, Tally]) -> None:
    """Adds one round of each kind to the tally of each level. `folder` is for scratch files."""
    write_table(table, folder)
    photos = [table.round(kind) for kind in ROUND_KINDS]
    files = [_save(photo.picture, folder / f"{kind}.jpg") for kind, photo in zip(ROUND_KINDS, photos, strict=True)]
    for level, tally in tallies.items():
        for photo, verdict in zip(photos, _verdicts(level, folder, files), strict=True):
            tally.add(photo.truths, verdict, level != "cold")


def _verdicts(level: str, folder: Path, files: Sequence[Path]) -> list[Verdict]:
    if level == "match":
        rounds = score(files, match=folder / "typed.toml", on_warning=silently).rounds
        return [each.verdict for each in rounds if each.verdict]
    detector = detector_at(level, folder)
    return [detector.detect(file).verdict for file in files]
