"""Learns a user's discs from photos, into the catalog."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from slamvision.capture.pictures import read_picture, write_picture
from slamvision.enrolment.candidates import (
    Candidate,
    DiscPhoto,
    in_mirror,
    known_design,
    mirror_check,
    pair_up,
    shots_in,
    with_agreed_name,
)
from slamvision.errors import InputError
from slamvision.judge.learning import Lesson
from slamvision.judge.recall import LearnedFace
from slamvision.judge.verdict import place
from slamvision.pipeline.album import AlbumPage
from slamvision.pipeline.faces import enrolled_face
from slamvision.sighting import Look, Reading
from slamvision.store.catalog import Design
from slamvision.store.catalog_editor import CatalogEditor
from slamvision.vision.crops import rectify
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face

CROP_SIZE, CROP_MARGIN = 320, 1.2  # pixels and radii: a close-up like one that the user would take
WHOLE = 0.85  # share of a face that must show for it to be learned
PLAINLY = 0.9  # the model's chance from which it is believed that a disc lies the wrong way up
CLUTTER = 0.95  # and that a thing is a coin or a pattern, which would only confuse the pairing


@dataclass(frozen=True)
class Enrolled:
    name: str
    power: int | None
    new: bool  # false if the catalog had its design already
    place: str  # in the photo of the reverses
    check: str | None  # what the user should look at


@dataclass(frozen=True)
class Enrolment:
    discs: tuple[Enrolled, ...]
    warnings: tuple[str, ...] = ()


class _Register:
    """Adds candidates to a catalog. If that fails, the crops written so far go too."""

    def __init__(self, catalog: Path, detector: DiscDetector) -> None:
        self._editor, self._detector = CatalogEditor(catalog), detector
        self._folder = catalog.with_name(f"{catalog.stem}-faces")
        self._faces: dict[Path, Face | None] = {}
        self._written: list[Path] = []
        self.warnings: list[str] = []

    def enter(self, candidates: Sequence[Candidate]) -> Enrolment:
        with CatalogEditor.locked(self._editor.path) as self._editor:  # others may have written since it was checked
            try:
                discs = tuple(self._enter(candidate) for candidate in candidates)
                self._editor.save()
            except BaseException:
                for crop in self._written:
                    crop.unlink(missing_ok=True)
                raise
        return Enrolment(discs, tuple(self.warnings))

    def is_mirrored(self, photo: Path, shots: Sequence[DiscPhoto]) -> bool:
        """With a warning, also where it only may be."""
        check = mirror_check(shots, self._detector)
        if check.is_surely_mirrored:
            self.warnings.append(f"{photo}: the picture is mirrored, so its discs were learned the other way round")
        elif check.caveats:
            self.warnings.append(f"{photo}: the picture may be mirrored: check each name and POWER")
        return check.is_surely_mirrored

    def _face(self, photo: Path) -> Face | None:
        if photo not in self._faces:
            try:
                self._faces[photo] = enrolled_face(photo, self._detector)
            except InputError as error:
                self._faces[photo] = None
                self.warnings.append(str(error))
        return self._faces[photo]

    def _keep(self, shot: DiscPhoto | None, side: Look) -> Path | None:
        if shot is None:
            return None
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(self._folder, f"cannot make the folder for the faces ({error.strerror})") from error
        used = {
            photo.name for design in self._editor.catalog.designs for photo in (design.front, design.reverse) if photo
        }
        names = (f"{number:04}-{side}.jpg" for number in count(len(self._editor.catalog.designs) + 1))
        path = next(self._folder / name for name in names if name not in used and not (self._folder / name).exists())
        self._written.append(path)
        write_picture(path, rectify(shot.picture, shot.sighting.outline, CROP_SIZE, CROP_MARGIN))
        return path

    def _enter(self, candidate: Candidate) -> Enrolled:
        reading, codes = candidate.reading, [candidate.reading.qr] if candidate.reading.qr else []
        known = known_design(candidate, self._editor.catalog, self._face, self._detector)
        design: Design
        if known is None:
            front, reverse = self._keep(candidate.front, Look.FRONT), self._keep(candidate.reverse, Look.REVERSE)
            design = self._editor.add(reading.name, candidate.power, qr_payloads=codes, front=front, reverse=reverse)
            return Enrolled(design.name, design.power, True, candidate.place, candidate.check)
        design = self._editor.correct(  # only what is empty: the rest may be the user's own edits
            known,
            name=None if known.has_name else reading.name,
            power=None if known.power else candidate.power,
            qr_payloads=codes,
            front=None if known.front else self._keep(candidate.front, Look.FRONT),
            reverse=None if known.reverse else self._keep(candidate.reverse, Look.REVERSE),
        )
        check = None if known.power and known.has_name else candidate.check
        if candidate.power and design.power != candidate.power:
            check = f"check the POWER: the catalog says {design.power}, not {candidate.power}"
        return Enrolled(design.name, design.power, False, candidate.place, check)


def _discs_in(photo: Path, detector: DiscDetector) -> list[DiscPhoto]:
    shots = [shot for shot in shots_in(read_picture(photo), detector) if shot.sighting.looks[Look.OTHER] < CLUTTER]
    if not shots:
        raise InputError(photo, "no disc found in this picture")
    return shots


def _chance(shot: DiscPhoto | None, look: Look) -> float:
    return shot.sighting.looks[look] if shot else 0.0


def enrol_pair(reverses: Path, fronts: Path, catalog: Path, *, models: Path | None = None) -> Enrolment:
    """From two photos of the same discs: reverse up, then each turned over about where it lay."""
    detector = DiscDetector(models)
    register = _Register(catalog, detector)
    first, second = _discs_in(reverses, detector), _discs_in(fronts, detector)
    size, candidates = (first[0].picture.shape[1], first[0].picture.shape[0]), []
    pairs = pair_up(*([shot.sighting.outline for shot in shots] for shots in (first, second)))
    places = [place(shot.sighting.outline, size) for shot in first]
    if register.is_mirrored(reverses, [*first, *second]):
        first, second = in_mirror(first), in_mirror(second)
    for reverse, where, (partner, sure) in zip(first, places, pairs, strict=True):
        front = None if partner is None else second[partner]
        if front and _chance(front, Look.REVERSE) > 0.5 > _chance(reverse, Look.REVERSE):
            front, reverse = reverse, front  # it, or the two photos, came the other way round
        reading = reverse.reading
        if not reading.labelled and _chance(reverse, Look.REVERSE) < 0.5:
            if _chance(reverse, Look.FRONT) > 0.5:
                register.warnings.append(f"{reverses}: the disc {where} shows its reverse in neither photo; left out")
            continue
        if reverse.sighting.visible < WHOLE:
            register.warnings.append(f"{reverses}: the disc {where} is partly hidden; left out")
            continue
        remark = None
        if front and _chance(front, Look.REVERSE) > PLAINLY and front.reading.labelled:
            front, remark = None, "it was not turned over, so its front is not learned"
        elif front is None or not sure or front.sighting.visible < WHOLE:
            front, remark = None, "its front is not learned: spread the discs out, and turn each over in place"
        candidates.append(Candidate(front, reverse, reading, where, remark))
    if not candidates:
        raise InputError(reverses, "no disc with its whole reverse showing; spread them out, reverse up")
    if strays := [s for i, s in enumerate(second) if i not in dict(pairs) and _chance(s, Look.FRONT) > PLAINLY]:
        register.warnings.append(f"{fronts}: left out {len(strays)} with no reverse at the same place")
    return register.enter(candidates)


def enrol_from_play(album: Sequence[AlbumPage], lesson: Lesson, catalog: Path, detector: DiscDetector) -> Enrolment:
    """Each reverse whose POWER is sure, with its front where the rounds leave no other."""
    shots: dict[LearnedFace | None, DiscPhoto] = {
        page.face: DiscPhoto(page.patch.picture, page.patch.sighting) for page in album
    }
    candidates = [
        Candidate(shots.get(lesson.partners.get(face)), shot, with_agreed_name(reading, face.views), "in play")
        for face, shot in shots.items()
        if face and face.power and (reading := face.evidence.reading)
    ]
    if not candidates:
        return Enrolment((), (f"{catalog}: nothing was added, as play showed no new reverse that was surely read",))
    enrolment = _Register(catalog, detector).enter(candidates)
    checks = (f"{catalog}: {disc.name}: {disc.check}" for disc in enrolment.discs if disc.check)
    return replace(enrolment, warnings=(*enrolment.warnings, *checks))


def enrol_close_ups(
    catalog: Path,
    *,
    front: Path | None,
    reverse: Path | None,
    name: str | None = None,
    power: int | None = None,
    models: Path | None = None,
) -> Enrolment:
    """One disc from close-ups of either face or both. A typed name or POWER goes before what is read."""
    detector = DiscDetector(models)
    register = _Register(catalog, detector)

    def shot(photo: Path | None) -> DiscPhoto | None:
        if photo is None:
            return None
        picture = read_picture(photo)
        if (sighting := detector.close_up(picture)) is None:
            raise InputError(photo, "no whole disc found in this close-up")
        return DiscPhoto(picture, sighting)

    front_shot, reverse_shot = shot(front), shot(reverse)
    if reverse and reverse_shot and register.is_mirrored(reverse, [reverse_shot]):
        front_shot, reverse_shot = (in_mirror([each])[0] if each else None for each in (front_shot, reverse_shot))
    reading = reverse_shot.reading if reverse_shot else Reading()
    if name:
        reading = replace(reading, name=name, name_confidence=1.0)
    if power is not None:
        reading = replace(reading, powers={power: 1.0})
    return register.enter([Candidate(front_shot, reverse_shot, reading, "in the close-up")])
