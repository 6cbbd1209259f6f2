"""Discs as photographed for enrolment: which front goes with which reverse, and whether the catalog has them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import lap
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.pictures import read_picture
from slamvision.geometry import Ellipse
from slamvision.judge.evidence import plain, similarity
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.mirror import MirrorCheck, mirrored
from slamvision.sighting import Likeness, Look, Reading, Sighting
from slamvision.store.catalog import Catalog, Design
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import EnrolledFace, Gallery
from slamvision.vision.reading import Reader

FURTHEST = 2.5  # radii that a disc may move as it is turned over
CLEARLY_NEAREST = 1.5  # square radii by which swapping two partners must be worse
SHIFTS_TRIED = 12  # discs whose every partner is tried as a clue to how the camera moved

SURE_POWER = 0.9  # chance below which the user is asked to check
USABLE_POWER = 0.6  # below which the cell is left empty: a wrong POWER would be trusted later
SURE_NAME = 0.7
SAME_FACE = 4.0  # nats
SIMILAR_NAME = 0.7


def _match(costs: Array) -> tuple[float, Array]:
    partners = lap.lapjv(costs, extend_cost=True, cost_limit=FURTHEST**2)[1]
    return sum(costs[row, column] if column >= 0 else FURTHEST**2 for row, column in enumerate(partners)), partners


def pair_up(first: Sequence[Ellipse], second: Sequence[Ellipse]) -> list[tuple[int | None, bool]]:
    """For each of the first: its partner's index, and whether that is beyond doubt. The camera may have shifted."""
    if not first or not second:
        return [(None, False)] * len(first)
    here, there = (
        np.array([(e.x, e.y) for e in group]) / np.median([e.radius for e in group]) for group in (first, second)
    )
    ratio = np.median([e.radius for e in second]) / np.median([e.radius for e in first])
    if 0.9 < ratio < 1.1:  # the same scale, which the radii only blur
        there = there * ratio

    def costs(shift: Array) -> Array:
        squares: Array = ((here[:, None] + shift - there[None]) ** 2).sum(axis=-1)
        return squares

    shifts = [
        np.zeros(2),
        there.mean(axis=0) - here.mean(axis=0),
        *(to - at for at in here[:SHIFTS_TRIED] for to in there),
    ]
    best = costs(min(shifts, key=lambda shift: _match(costs(shift))[0] + min(2.0, float(np.linalg.norm(shift)))))
    total, partners = _match(best)
    pairs: list[tuple[int | None, bool]] = []
    for row, column in enumerate(partners.tolist()):
        without = best.copy()
        without[row, column] = 1e6
        pairs.append((None, False) if column < 0 else (column, _match(without)[0] - total > CLEARLY_NEAREST))
    return pairs


@dataclass(frozen=True, eq=False)
class DiscPhoto:
    picture: Picture
    sighting: Sighting

    @cached_property
    def face(self) -> Face:
        return Face.seen(self.picture, self.sighting)

    @cached_property
    def reading(self) -> Reading:
        return Reader().read_sighting(self.picture, self.sighting)


def shots_in(picture: Picture, detector: DiscDetector) -> list[DiscPhoto]:
    view = detector.look_harder(picture, detector.look(picture))
    return [DiscPhoto(picture, detector.reconsider(picture, sighting)) for sighting in view.sightings]


def mirror_check(shots: Sequence[DiscPhoto], detector: DiscDetector) -> MirrorCheck:
    check = MirrorCheck(FaceReader(detector))
    for shot in (shot for shot in shots if shot.sighting.sure_side is Look.REVERSE):
        check.check(shot.picture, replace(shot.sighting, reading=shot.reading), None)
    return check


def in_mirror(shots: Sequence[DiscPhoto]) -> list[DiscPhoto]:
    """Of one picture."""
    picture = cv2.flip(shots[0].picture, 1)
    return [DiscPhoto(picture, mirrored(shot.sighting, picture.shape[1])) for shot in shots]


def with_agreed_name(reading: Reading, views: Sequence[Sighting]) -> Reading:
    """The name that most speaks for in these views of one face. It is the less sure, the more speaks for others."""
    votes = defaultdict[str, list[float]](list)
    for each in (view.reading for view in views):
        if each and each.name and each.name_confidence:
            votes[each.name].append(each.name_confidence)
    if not votes:
        return reading
    name = max(votes, key=lambda name: sum(votes[name]))
    share = sum(votes[name]) / sum(map(sum, votes.values()))
    return replace(reading, name=name, name_confidence=min(max(votes[name]), share))


@dataclass(frozen=True)
class Candidate:
    front: DiscPhoto | None
    reverse: DiscPhoto | None
    reading: Reading
    place: str
    remark: str | None = None

    @property
    def power(self) -> int | None:
        return next((power for power, chance in self.reading.powers.items() if chance > USABLE_POWER), None)

    @property
    def check(self) -> str | None:
        """What the user should look at."""
        checks = [self.remark] if self.remark else []
        if self.power is None:
            checks.append("fill in the POWER, which could not be read")
        elif self.reading.powers[self.power] < SURE_POWER:
            checks.append("check the POWER")
        if self.reading.name is None:
            checks.append("fill in the name, which could not be read")
        elif self.reading.name_confidence < SURE_NAME:
            checks.append("check the name")
        return "; ".join(checks) or None


def _likenesses(
    shot: DiscPhoto | None,
    side: Look,
    designs: Sequence[Design],
    face_of: Callable[[Path], Face | None],
    also: set[int],
) -> dict[int | None, Likeness]:
    if shot is None:
        return {}
    photos = [design.front if side is Look.FRONT else design.reverse for design in designs]
    entries = [EnrolledFace(i, side, face) for i, photo in enumerate(photos) if photo and (face := face_of(photo))]
    return {likeness.design: likeness for likeness in Gallery(entries).likenesses(shot.face, also)}


def _prints_differ(shot: DiscPhoto | None, photo: Path | None, detector: DiscDetector) -> bool:
    if shot is None or photo is None or (stored := detector.close_up(picture := read_picture(photo))) is None:
        return False
    both = shot.reading, DiscPhoto(picture, stored).reading
    powers = {power for each in both for power, chance in each.powers.items() if chance > SURE_POWER}
    names = [each.name for each in both if each.name and each.name_confidence > SURE_NAME]
    return len(powers) > 1 or (len(names) > 1 and similarity(*names) <= SIMILAR_NAME)


def known_design(
    candidate: Candidate,
    catalog: Catalog,
    face_of: Callable[[Path], Face | None],
    detector: DiscDetector,
) -> Design | None:
    """Faces go before readings, so a row that the user has corrected is still recognised."""
    reading, designs = candidate.reading, catalog.designs
    if reading.qr and (coded := catalog.with_qr(reading.qr)):
        return coded
    named = {i for i, design in enumerate(designs) if reading.name and plain(design.name) == plain(reading.name)}
    fronts = _likenesses(candidate.front, Look.FRONT, designs, face_of, named)
    pointed_at = named | {i for i, like in fronts.items() if i is not None and like.identity > SAME_FACE}
    reverses = _likenesses(candidate.reverse, Look.REVERSE, designs, face_of, pointed_at)
    for index in sorted({*pointed_at, *(i for i in reverses if i is not None)}, key=lambda i: i not in pointed_at):
        design, front, reverse = designs[index], fronts.get(index), reverses.get(index)
        same_front = front is not None and front.identity > SAME_FACE
        if candidate.front and design.front and face_of(design.front) and not (front and front.kinship > 0):
            continue  # one character may come in several designs
        same_reverse = reverse is not None and reverse.identity > max(SAME_FACE, reverse.kinship)
        power_fits = candidate.power is None or design.power in (candidate.power, None)
        name_fits = not reading.name or not design.has_name or similarity(design.name, reading.name) > SIMILAR_NAME
        if same_reverse and (same_front or (power_fits and name_fits)):
            return design
        # With no fronts to compare, only the two prints tell a row that was corrected from a sibling in the series.
        unproven = same_reverse and not (candidate.front and design.front)
        if unproven and not _prints_differ(candidate.reverse, design.reverse, detector):
            return design
        if power_fits and (index in named or (same_front and name_fits)):
            return design
    return None
