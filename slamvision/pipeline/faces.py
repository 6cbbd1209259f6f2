"""Says which face a sighting shows: by its likeness to the enrolled close-ups, and else by its print."""

import contextlib
import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from platformdirs import user_cache_path

from slamvision.arrays import Picture
from slamvision.bundled_files import model_files
from slamvision.capture.pictures import read_picture
from slamvision.errors import InputError
from slamvision.geometry import Ellipse
from slamvision.judge.evidence import SIDES, plain
from slamvision.judge.recall import quarrel
from slamvision.judge.setting import Known
from slamvision.rules import Pool
from slamvision.sighting import Look, Sighting
from slamvision.vision.crops import rectify
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import ANGLES, MARGIN, RINGS, SIZE, Face
from slamvision.vision.matching.gallery import EnrolledFace, Gallery
from slamvision.vision.reading import Reader
from slamvision.vision.runtime import READERS, chosen_threads

CACHE_VARIABLE = "SLAMVISION_CACHE"
CACHE_VERSION = 3  # raise it with whatever, other than a model, changes how a face is cut out
_RECORD = np.dtype([("crop", np.uint8, (SIZE, SIZE, 3)), ("spectrum", np.complex64, (ANGLES // 2 + 1, RINGS * 3))])

DECIDED = 6.0  # nats by which a face must lead every other reading before its print goes unread
WORTH_READING = 0.02  # the models' chance that it is a printed disc

_log = logging.getLogger(__name__)


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{file.absolute()} {status.st_size} {status.st_mtime_ns}"


def _cache_file(photo: Path, models: Path | None) -> Path | None:
    try:
        stamps = [_stamp(file) for file in (photo, *model_files(models))]
    except OSError:
        return None  # reading it will say why
    key = f"{CACHE_VERSION} {stamps}".encode(errors="surrogatepass")
    folder = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("slamvision", appauthor=False))
    return folder / "faces" / hashlib.sha256(key).hexdigest()[:32]


def _cut_out(photo: Path, detector: DiscDetector) -> Face:
    picture = read_picture(photo)
    height, width = picture.shape[:2]
    if sighting := detector.close_up(picture):
        return Face(rectify(picture, sighting.outline, SIZE, MARGIN))
    if abs(width - height) > 0.1 * width:
        raise InputError(photo, "no disc found in this close-up")
    scan = Ellipse((width - 1) / 2, (height - 1) / 2, width / 2, height / 2)  # cropped right to the rim
    return Face(rectify(picture, scan, SIZE, MARGIN))


def enrolled_face(photo: Path, detector: DiscDetector) -> Face:
    """The cache is only a shortcut: a missing, damaged or unwritable one changes no result."""
    cached = _cache_file(photo, detector.models)
    with contextlib.suppress(OSError, ValueError):
        if cached:
            (record,) = np.frombuffer(cached.read_bytes(), _RECORD)
            face = Face(record["crop"])
            face.spectrum = record["spectrum"]
            return face
    face = _cut_out(photo, detector)
    with contextlib.suppress(OSError):
        if cached:
            cached.parent.mkdir(parents=True, exist_ok=True)
            cached.write_bytes(np.array([(face.crop, face.spectrum)], _RECORD).tobytes())
    return face


class CatalogRow(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def power(self) -> int | None: ...

    @property
    def front(self) -> Path | None: ...

    @property
    def reverse(self) -> Path | None: ...


class CatalogRows(Protocol):
    @property
    def designs(self) -> Sequence[CatalogRow]: ...

    def with_qr(self, payload: str) -> CatalogRow | None: ...


def silently(warning: str) -> None:
    """For callers who want no warnings."""


class FaceReader:
    """Holds the models and the enrolled faces, each of which loads when it is first needed. It remembers no picture."""

    def __init__(
        self,
        detector: DiscDetector,
        catalog: CatalogRows | None = None,
        slammer: Sequence[Path] = (),
        warn: Callable[[str], None] = silently,
    ) -> None:
        self.detector, self._catalog, self._slammer, self._warn = detector, catalog, slammer, warn
        self._designs = catalog.designs if catalog else ()
        self._reader = Reader()
        self._faces: dict[Path, Face | None] = {}
        self._galleries: dict[Pool | None, tuple[Gallery, tuple[Known, ...]]] = {}

    @property
    def knows_slammer(self) -> bool:
        return bool(self._slammer)

    def get_ready(self, pool: Pool | None) -> None:
        self._gallery(pool)
        self._loading.result()

    def load_ahead(self) -> None:
        """Begins on the models, unless enrolled faces may spare the reading."""
        if not any(design.reverse for design in self._designs):
            _ = self._loading

    @cached_property
    def _loading(self) -> Future[None]:
        """Once, lest each reader load its own."""

        def load() -> None:
            self.detector.get_ready()
            self._reader.get_ready()

        return self._readers.submit(load)

    def enrolled(self, pool: Pool | None) -> tuple[tuple[Known, ...], int]:
        """The designs, and how many faces of the Slammer there are."""
        gallery, designs = self._gallery(pool)
        return designs, sum(entry.design is None for entry in gallery.entries)

    def recognise(self, picture: Picture, sighting: Sighting, pool: Pool | None) -> Sighting:
        """Adds its likenesses to the enrolled faces."""
        gallery = self._gallery(pool)[0]
        if not gallery.entries:
            return sighting
        return replace(sighting, likenesses=gallery.likenesses(Face.seen(picture, sighting)))

    def begin_reading(self, picture: Picture, sighting: Sighting, pool: Pool | None) -> Future[Sighting] | None:
        """Looks closer and adds what is printed on it. None if matching has decided."""
        if sighting.reading or self._is_known(sighting, pool):
            return None
        self.get_ready(pool)
        return self._readers.submit(self._read, picture, sighting, pool)

    def read(self, picture: Picture, sightings: Sequence[Sighting], pool: Pool | None) -> list[Sighting]:
        readings = [self.begin_reading(picture, sighting, pool) for sighting in sightings]
        try:
            return [reading.result() if reading else each for each, reading in zip(sightings, readings, strict=True)]
        finally:  # Ctrl+C must not wait for a whole table
            for reading in filter(None, readings):
                reading.cancel()

    @cached_property
    def _readers(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(min(READERS, chosen_threads() or READERS), "slamvision-face")

    def _read(self, picture: Picture, sighting: Sighting, pool: Pool | None) -> Sighting:
        first, sighting = sighting, self.detector.reconsider(picture, sighting)
        if max(first.printed, sighting.printed) < WORTH_READING:  # alone, the face model takes plain art for a Slammer
            return sighting
        gallery, designs = self._gallery(pool)
        names = [disc.name for disc in pool or () if disc.name] or [known.name for known in designs if known.name]
        powers = {disc.power for disc in pool or ()}
        reading = self._reader.read_sighting(picture, sighting, names=names, powers=powers)
        _log.debug("read a face: name %r, POWER %s", reading.name, dict(reading.powers))
        coded = self._catalog.with_qr(reading.qr) if self._catalog and reading.qr else None
        sighting = replace(sighting, reading=reading, coded_design=self._designs.index(coded) if coded else None)
        named = {
            i for i, known in enumerate(designs) if reading.name and plain(known.name or "") == plain(reading.name)
        }
        if gallery.entries and named - {likeness.design for likeness in sighting.likenesses}:
            sighting = replace(sighting, likenesses=gallery.likenesses(Face.seen(picture, sighting), named))
        if _is_like_slammers_reverse(sighting) and any(quarrel(sighting, own) for own in self._slammer_reverses):
            best, *others = sighting.likenesses
            likenesses = sorted([*others, replace(best, identity=0.0)], key=lambda like: -like.identity)
            return replace(sighting, likenesses=tuple(likenesses))
        return sighting

    @cached_property
    def _slammer_reverses(self) -> list[Sighting]:
        """With its print, if an ordinary disc is the Slammer. Little else tells it from the others of its series."""
        reverses = []
        for photo in self._slammer:
            with contextlib.suppress(InputError):  # it was warned of, or has been moved since its face was cut out
                face = self.detector.close_up(picture := read_picture(photo))
                if face and face.sure_side is Look.REVERSE:
                    reverses.append(replace(face, reading=self._reader.read_sighting(picture, face)))
        return reverses

    def examine(self, picture: Picture, sightings: Sequence[Sighting], pool: Pool | None) -> list[Sighting]:
        return self.read(picture, [self.recognise(picture, sighting, pool) for sighting in sightings], pool)

    def _is_known(self, sighting: Sighting, pool: Pool | None) -> bool:
        """A reverse is still worth reading with no stakes, as it may be any sibling, or if its row has no POWER."""
        if not _is_decided(sighting):
            return False
        best = sighting.likenesses[0]
        if best.design is None:  # and so is the Slammer's, if its siblings are unknown
            return not _is_like_slammers_reverse(sighting) or self._has_all_reverses(pool)
        return best.look is Look.FRONT or (pool is not None and self._designs[best.design].power is not None)

    def _has_all_reverses(self, pool: Pool | None) -> bool:
        enrolled = {plain(known.name) for known in self._gallery(pool)[1] if known.name and known.has_reverse}
        return pool is not None and all(plain(disc.name or "") in enrolled for disc in pool)

    def _face(self, photo: Path | None) -> Face | None:
        if photo and photo not in self._faces:
            try:
                self._faces[photo] = enrolled_face(photo, self.detector)
            except InputError as error:
                self._faces[photo] = None
                self._warn(f"{error}; going on without this face")
        return self._faces[photo] if photo else None

    def _gallery(self, pool: Pool | None) -> tuple[Gallery, tuple[Known, ...]]:
        """Stakes that are all named need only their own designs, however large the catalog."""
        if pool not in self._galleries:
            staked = {plain(disc.name or "") for disc in pool or ()}
            slammer = [self._face(photo) for photo in self._slammer]
            entries, designs = [EnrolledFace(None, Look.SLAMMER, face) for face in slammer if face], []
            for index, design in enumerate(self._designs):
                wanted = not staked or "" in staked or plain(design.name) in staked
                front, reverse = (self._face(photo) if wanted else None for photo in (design.front, design.reverse))
                entries += [
                    EnrolledFace(index, side, face) for side, face in zip(SIDES, (front, reverse), strict=True) if face
                ]
                designs.append(Known(design.name, design.power, front is not None, reverse is not None))
            self._galleries[pool] = Gallery(entries), tuple(designs)
        return self._galleries[pool]


def _is_like_slammers_reverse(sighting: Sighting) -> bool:
    is_like = any(best.look is Look.SLAMMER and best.identity > 0 for best in sighting.likenesses[:1])
    return is_like and sighting.is_disc and sighting.side is Look.REVERSE


def _is_decided(sighting: Sighting) -> bool:
    if not sighting.likenesses:
        return False
    best, *others = sighting.likenesses
    rivals = [other.identity for other in others if other.design != best.design]
    is_reverse = best.look is Look.REVERSE or (best.look is Look.SLAMMER and sighting.is_disc)
    sibling = best.kinship + DECIDED - 4 if is_reverse else 0.0  # one that was never enrolled
    return best.identity - max([0.0, *rivals]) > DECIDED and best.identity > sibling - 1
