"""What the players settle on their way to a match, and reading their stakes and faces from the camera."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from slamvision.arrays import Array, Picture
from slamvision.enrolment.candidates import (
    SURE_POWER,
    Candidate,
    DiscPhoto,
    known_design,
    mirror_check,
    pair_up,
    shots_in,
)
from slamvision.enrolment.register import PLAINLY, WHOLE
from slamvision.errors import InputError
from slamvision.geometry import Ellipse, depth_in
from slamvision.judge.evidence import SIDES
from slamvision.pipeline.faces import enrolled_face
from slamvision.rules import Mode, OnBorder
from slamvision.sighting import Look
from slamvision.store.catalog import hash_qr
from slamvision.store.journal_events import MAX_DISCS_EACH, FaceId, Id, PlayerName, Value
from slamvision.store.typed_text import name_key
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import EnrolledFace, Gallery
from slamvision.web.camera.slams import ellipse_of, outline_of
from slamvision.web.collection import NUMBERED, Collection, OfferedDisc
from slamvision.web.errors import RefusedError

LIKELY = 0.5  # the model's chance
LEGIBLE_NAME = 0.5  # the reader's confidence; a garbled name would stay in the catalog
ALIKE_NAMES = 0.6  # the share of their letters that two readings of one name have in common
SAME_PLACE = 1.2  # radii; a disc that was turned over in place lies nearer than this to where it was read


class Step(StrEnum):
    CAMERA = "camera"
    FIELD = "field"
    REVERSES = "reverses"
    FRONTS = "fronts"
    SLAMMER = "slammer"
    SLAMMER_BACK = "slammer_back"
    MODE = "mode"
    MATCH = "match"


Offer: TypeAlias = Annotated[tuple[OfferedDisc, ...], Field(max_length=MAX_DISCS_EACH)]


class Setup(Value):
    step: Step = Step.CAMERA
    players: tuple[PlayerName | None, PlayerName | None] = (None, None)
    stakes: tuple[Offer, Offer] = ((), ())
    slammer: tuple[FaceId, ...] = Field(default=(), max_length=2)
    mode: Mode = Mode.TRAINING
    on_border: OnBorder = OnBorder.NEUTRAL
    safety_shown: bool = False
    match_id: Id | None = Field(default=None, description="The match under the camera")
    tournament: Id | None = Field(default=None, description="That of the pair which is being set up")


class StakeReader:
    """For one thread at a time."""

    def __init__(self, collection: Collection, detector: Callable[[], DiscDetector]) -> None:
        self._collection, self._detector = collection, detector
        self._face = cache(self._enrolled_face)

    def read(self, setup: Setup, picture: Picture, field: Array) -> dict[str, object]:
        """What the picture changes in the setup, at its present step."""
        shots = [shot for shot in shots_in(picture, self._detector()) if depth_in(field, _centre(shot)) > 0]
        match setup.step:
            case Step.REVERSES:
                return {"stakes": self._reverses(setup, shots, (field[:, 0].min() + field[:, 0].max()) / 2)}
            case Step.FRONTS:
                return {"stakes": self._fronts(setup, shots)}
            case Step.SLAMMER:
                return {"slammer": (self._slammer(setup, shots),)}
            case Step.SLAMMER_BACK:
                return {"slammer": (*setup.slammer[:1], self._slammer(setup, shots))}
        raise RefusedError(409, "wrong_step", f"nothing is read at the step {setup.step}")

    def _reverses(self, setup: Setup, shots: list[DiscPhoto], middle: float) -> tuple[Offer, ...]:
        """Each player has one half of the field. Discs that were typed or picked stay, unless they are now read."""
        stakes = [[disc for disc in stake if disc.outline is None] for stake in setup.stakes]
        found, may_be_mirrored = 0, bool(mirror_check(shots, self._detector()).caveats)
        for shot in sorted(shots, key=lambda shot: shot.sighting.outline.y):
            sighting = shot.sighting
            reading = shot.reading
            if reading.labelled or sighting.looks[Look.REVERSE] > LIKELY:
                found += 1
                disc = self._offered(Candidate(None, shot, reading, ""), found)
                disc = disc.model_copy(update={"unsure": disc.unsure or may_be_mirrored})
                stakes[bool(sighting.outline.x > middle)].append(disc)
        if not found:
            raise RefusedError(409, "no_reverses", "no disc lies reverse up in the field")
        return tuple(without_doubles(stake)[:MAX_DISCS_EACH] for stake in stakes)

    def _offered(self, candidate: Candidate, number: int) -> OfferedDisc:
        shot, reading, power = candidate.reverse, candidate.reading, candidate.power
        assert shot is not None
        name = reading.name if reading.name_confidence > LEGIBLE_NAME else None
        disc = OfferedDisc(name=name or f"{NUMBERED}{number}", power=power)
        sure = power is not None and reading.powers[power] >= SURE_POWER
        if (known := known_design(candidate, self._collection.catalog, self._face, self._detector())) and known.power:
            disc, sure = self._collection.offered(known), power in (known.power, None)
        seen = {
            "reverse": self._collection.keep(shot) if shot.sighting.visible > WHOLE else disc.reverse,
            "qr": hash_qr(reading.qr) if reading.qr else None,
            "outline": outline_of(shot.sighting.outline),
            "unsure": not sure,
        }
        return disc.model_copy(update=seen)

    def _fronts(self, setup: Setup, shots: list[DiscPhoto]) -> tuple[Offer, ...]:
        """A front that may be a neighbour's is not learned: it would be trusted in takeover."""
        places = {disc: ellipse_of(disc.outline) for stake in setup.stakes for disc in stake if disc.outline}
        pairs = pair_up(list(places.values()), [shot.sighting.outline for shot in shots])
        learned = {
            disc: disc.model_copy(update={"front": self._collection.keep(shots[partner])})
            for (disc, place), (partner, sure) in zip(places.items(), pairs, strict=True)
            if partner is not None and sure and _is_at(shots[partner], place) and self._is_turned(shots[partner], disc)
        }
        if not learned:
            raise RefusedError(409, "no_fronts", "no disc lies artwork up where its reverse was read")
        return tuple(tuple(learned.get(disc, disc) for disc in stake) for stake in setup.stakes)

    def _is_turned(self, shot: DiscPhoto, disc: OfferedDisc) -> bool:
        """The disc's own reverse tells better than the model, which takes some artwork for a reverse."""
        if shot.sighting.visible < WHOLE:
            return False
        photo = self._collection.photo(disc.reverse)
        if (reverse := self._face(photo) if photo else None) is None:
            return shot.sighting.looks[Look.FRONT] > PLAINLY
        if any(like.kinship > 0 for like in Gallery([EnrolledFace(0, Look.REVERSE, reverse)]).likenesses(shot.face)):
            return False
        return shot.sighting.looks[Look.FRONT] > PLAINLY or not shot.reading.labelled

    def _slammer(self, setup: Setup, shots: list[DiscPhoto]) -> str:
        """It is the one thing in the field that is not at a stake's place."""
        places = [ellipse_of(disc.outline) for stake in setup.stakes for disc in stake if disc.outline]
        others = [shot for shot in shots if shot.sighting.visible > WHOLE]
        if len(others) > 1:
            others = [shot for shot in others if not any(_is_at(shot, place) for place in places)]
        if len(others) > 1:
            others = [shot for shot in others if sum(shot.sighting.looks[side] for side in SIDES) < LIKELY]
        if len(others) != 1:
            raise RefusedError(409, "no_slammer", "cannot tell which thing is the Slammer; lay it apart from the discs")
        return self._collection.keep(others[0])

    def _enrolled_face(self, photo: Path) -> Face | None:
        try:
            return enrolled_face(photo, self._detector())
        except InputError:
            return None


def without_doubles(stake: Sequence[OfferedDisc]) -> Offer:
    """A disc that was typed and is now read is one disc. What people typed of it stands."""
    typed, read = [disc for disc in stake if disc.outline is None], [disc for disc in stake if disc.outline]
    merged: dict[int, OfferedDisc] = {}
    for is_same in (_has_its_name, _has_its_power, _is_in_doubt):
        for at, seen in enumerate(read):
            if at not in merged and (own := next((disc for disc in typed if is_same(disc, seen)), None)):
                typed.remove(own)
                known = {"name": own.name or seen.name, "power": own.power, "front": own.front or seen.front}
                merged[at] = seen.model_copy(update={**known, "unsure": own.power != seen.power})
    return (*typed, *(merged.get(at, seen) for at, seen in enumerate(read)))


def _has_its_name(typed: OfferedDisc, seen: OfferedDisc) -> bool:
    return typed.name is not None and name_key(typed.name) == name_key(seen.name or "")


def _has_its_power(typed: OfferedDisc, seen: OfferedDisc) -> bool:
    return typed.power == seen.power and _may_share_a_name(typed, seen)


def _is_in_doubt(typed: OfferedDisc, seen: OfferedDisc) -> bool:
    return seen.unsure and _may_share_a_name(typed, seen)


def _may_share_a_name(typed: OfferedDisc, seen: OfferedDisc) -> bool:
    """Print is misread by a letter or two."""
    names = name_key(typed.name or ""), name_key(seen.name or "")
    return not all(names) or names[1].startswith(NUMBERED) or SequenceMatcher(None, *names).ratio() > ALIKE_NAMES


def _centre(shot: DiscPhoto) -> Array:
    return np.array([[shot.sighting.outline.x, shot.sighting.outline.y]])


def _is_at(shot: DiscPhoto, place: Ellipse) -> bool:
    return shot.sighting.outline.distance(place) < SAME_PLACE * place.radius
