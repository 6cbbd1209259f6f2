"""Brings annotations from other tools into a dataset."""

import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from slamvision.api import File, OnWarning
from slamvision.arrays import Picture
from slamvision.capture.pictures import read_picture
from slamvision.dataset.folder import MARKER, Dataset, new_record
from slamvision.dataset.formats import coco, crops, yolo
from slamvision.dataset.formats.archives import unpack
from slamvision.dataset.formats.exchange import Incoming
from slamvision.dataset.formats.reconciling import reconciled
from slamvision.dataset.hooks import Intake, OnError, OnStep, log, quietly
from slamvision.dataset.labels import LabelledPicture, fault_of, make_id
from slamvision.dataset.sources import fingerprint
from slamvision.errors import InputError
from slamvision.store.typed_text import quoted

MOST_NAMED = 1000  # faults in the annotations; the others are only counted


def import_dataset(
    source: File,
    out: File,
    *,
    confirmed: bool = False,
    replace: bool = False,
    on_progress: OnStep = quietly,
    on_warning: OnWarning = log,
    on_error: OnError = log,
) -> Intake:
    """Add COCO, YOLO or crops to a dataset, from a folder, a zip file, or the file of annotations.

    `confirmed` says that a person has checked every picture. `replace` lets them overrule the dataset's own people.
    """
    given, counts = Path(source), Counter[str]()
    with ExitStack() as cleanup:
        root = given
        if given.is_file() and (given.suffix.lower() == ".zip" or zipfile.is_zipfile(given)):
            root = unpack(given, Path(cleanup.enter_context(TemporaryDirectory(prefix="slamvision-"))).resolve())
            on_error = partial(_name_by_archive, on_error, given, root)
        files = _annotation_files(root, given)
        dataset = Dataset(out, create=True)
        faults = _Faults(on_error)
        pictures = [each for file in files for each in _read(file, given.resolve().stem, dataset, faults.tell)]
        if faults.count > MOST_NAMED:
            on_error(InputError(given, f"{faults.count - MOST_NAMED} more faults like these were skipped"))
        if not (pictures or faults.count):
            on_warning(f"{given}: no picture was found in it")
        for done, incoming in enumerate(pictures):
            on_progress("pictures", done, len(pictures))
            try:
                counts[_take(incoming, dataset, given, confirmed, replace, on_warning, on_error)] += 1
            except InputError as error:
                if dataset.failed_to_save(error):
                    raise
                on_error(error)
            except ValueError as error:
                on_error(InputError(given, f"{quoted(incoming.name)}: {fault_of(error)}"))
    return Intake(**counts)


class _Faults:
    def __init__(self, on_error: OnError) -> None:
        self._on_error, self.count = on_error, 0

    def tell(self, error: InputError) -> None:
        self.count += 1
        if self.count <= MOST_NAMED:
            self._on_error(error)


def _name_by_archive(on_error: OnError, archive: Path, unpacked: Path, error: InputError) -> None:
    on_error(InputError(error.source.replace(str(unpacked), str(archive)), error.cause))


def _annotation_files(root: Path, given: Path) -> list[Path]:
    if not root.is_dir():
        if not root.exists():
            raise InputError(given, "no such file or folder")
        return [root]
    if (root / MARKER).exists():
        raise InputError(given, "this is a dataset already; export it first")
    for path in (root / yolo.DESCRIPTION, root / crops.SHEET):
        if path.is_file():
            return [path]
    if not (files := coco.files_in(root)):
        raise InputError(given, f"it holds no COCO annotations, no {yolo.DESCRIPTION} and no {crops.SHEET}")
    return files


def _read(file: Path, origin: str, dataset: Dataset, on_error: OnError) -> Iterator[Incoming]:
    try:
        if file.suffix.lower() in (".yaml", ".yml"):
            yield from yolo.read(file, origin, on_error)
        elif file.suffix.lower() == ".csv":
            yield from crops.read(file, origin, dataset, on_error)
        else:
            yield from coco.read(file, origin, on_error)
    except InputError as error:
        on_error(error)


def _take(
    incoming: Incoming,
    dataset: Dataset,
    source: Path,
    confirmed: bool,
    replace: bool,
    warn: OnWarning,
    on_error: OnError,
) -> str:
    """Gives the field of `Intake` that counts it."""
    stem, faults = PurePosixPath(incoming.name).stem, list[str]()
    picture_id = incoming.exported.id if incoming.exported else stem
    if not incoming.exported and stem not in dataset and incoming.file:
        picture_id = make_id(stem, fingerprint(incoming.file))
    known = dataset.read(picture_id) if picture_id in dataset else None
    picture, base = (None, incoming.exported or known) if known else _first_seen(incoming, picture_id, source)
    assert base is not None
    if (size := incoming.size or base.size) != base.size or (known and known.size != size):
        raise InputError(source, f"{quoted(incoming.name)} was annotated at {size[0]}×{size[1]}, which is not its size")
    record = reconciled(incoming, base, faults.append)
    for fault in faults:
        on_error(InputError(source, f"{quoted(incoming.name)}, {fault}"))
    if confirmed and incoming.whole and not faults:
        record = record.confirmed()
    if known and (record == known or not (record.is_touched or replace)):
        return "kept"
    if known and not replace and _would_overrule(record, known, incoming.exported):
        warn(f"{record.id}: a person has labelled this picture otherwise, so it is left as it is unless you replace it")
        return "kept"
    dataset.save(record, picture)
    return "updated" if known else "added"


def _would_overrule(record: LabelledPicture, known: LabelledPicture, exported: LabelledPicture | None) -> bool:
    """A change to an export of these very labels is a later word on them, and so is a bare confirmation."""
    only_confirms = known.status != "discarded" and known.confirmed() == record
    return known.is_touched and known != exported and not only_confirms


def _first_seen(incoming: Incoming, picture_id: str, source: Path) -> tuple[Picture, LabelledPicture]:
    if incoming.file is None:
        raise InputError(source, f"the picture {quoted(incoming.name)} is missing; export with the images")
    picture = read_picture(incoming.file)
    blank = new_record(picture_id, picture, incoming.file, incoming.recording)
    if incoming.exported and incoming.exported.size != blank.size:
        raise InputError(incoming.file, "the picture's size has changed since it was exported")
    return picture, incoming.exported or blank
