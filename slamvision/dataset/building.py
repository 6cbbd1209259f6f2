"""From recordings to pre-labelled pictures, one at a time."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from slamvision.api import File, OnWarning, paths_of
from slamvision.arrays import Picture
from slamvision.capture.events import Rest
from slamvision.capture.opening import open_source
from slamvision.capture.pictures import is_photo, read_picture
from slamvision.dataset.duplicates import Duplicates
from slamvision.dataset.folder import Dataset, new_record
from slamvision.dataset.hooks import Intake, OnError, OnStep, log, quietly
from slamvision.dataset.journal_labels import is_journal, journal_rounds, merged
from slamvision.dataset.labeller import Labeller
from slamvision.dataset.labels import LabelledPicture, make_id, plain_line
from slamvision.dataset.sources import files_under, fingerprint, settled_rests
from slamvision.errors import InputError
from slamvision.store.text_files import write_atomically

PAUSE_SECONDS = 1.5  # a shorter rest with a hand over the field is someone taking aim or gathering the discs


def build_dataset(
    inputs: File | Iterable[File],
    out: File,
    *,
    match: File | None = None,
    catalog: File | None = None,
    models: File | None = None,
    recording: str | None = None,
    relabel: bool = False,
    on_progress: OnStep = quietly,
    on_warning: OnWarning = log,
    on_error: OnError = log,
) -> Intake:
    """Add the settled, distinct pictures of videos, photos, folders and journals to a dataset, with the model's labels.

    A second run adds only what is new. `relabel` also renews the labels that no person has touched.
    """
    labeller = Labeller(match, catalog, models, on_warning)
    files: list[Path] = []
    for given in paths_of(inputs):
        try:
            if not (found := list(files_under(given))):
                on_error(InputError(given, "no photo, video or journal in this folder"))
            files += found
        except OSError as error:
            on_error(InputError(error.filename or given, f"cannot be read ({error.strerror})"))
    if not files:
        return Intake()
    dataset = Dataset(out, create=True)
    builder = _Builder(dataset, labeller, plain_line(recording or ""), relabel, on_error)
    for done, path in enumerate(files):
        on_progress(path.name, done, len(files))
        try:
            if is_photo(path):
                builder.take_photo(path)
            elif is_journal(path):
                builder.take_journal(path)
            else:
                builder.take_video(path, on_warning, on_progress)
        except InputError as error:
            if dataset.failed_to_save(error):
                raise
            on_error(error)
    return Intake(**builder.counts)


class _Builder:
    def __init__(self, dataset: Dataset, labeller: Labeller, recording: str, relabel: bool, on_error: OnError) -> None:
        self._dataset, self._labeller, self._recording, self._relabel = dataset, labeller, recording, relabel
        self._duplicates, self._on_error = Duplicates(dataset), on_error
        self.counts = Counter[str]()

    def take_photo(self, path: Path) -> None:
        picture_id, folder = make_id(path.stem, fingerprint(path)), path.resolve().parent
        if self._is_wanted(picture_id):
            self._take(picture_id, read_picture(path), path, make_id(folder.name, str(folder)))

    def take_video(self, path: Path, warn: OnWarning, on_progress: OnStep) -> None:
        content = fingerprint(path)
        finished = self._dataset.folder / "finished" / content
        if finished.exists() and not self._relabel:
            self.counts["kept"] += len(finished.read_bytes().split())
            return
        ids = []
        with open_source(path, on_notice=lambda notice: warn(str(notice))) as video:
            for rest in settled_rests(video):
                on_progress(f"seconds of {path.name}", int(rest.time), round(video.duration or rest.time))
                picture_id = make_id(path.stem, content, round(rest.time, 2))
                if self._is_wanted(picture_id):
                    recording = make_id(path.stem, content)
                    self._take(picture_id, rest.frame.picture, path, recording, rest)
                ids.append(picture_id)
        if not ids:
            warn(f"{path}: nothing comes to rest in this video")
        write_atomically(finished, "".join(f"{each}\n" for each in ids if each in self._dataset).encode())

    def take_journal(self, path: Path) -> None:
        for played in journal_rounds(path, self._on_error):
            record = played.record
            try:
                known = self._dataset.read(record.id) if record.id in self._dataset else None
            except InputError as error:
                self._on_error(error)
                continue
            by_players = [label for label in record.labels if label.by == "person"]
            # Until it is reviewed, a picture follows the journal, where corrections may come and be undone.
            if known and (known.status != "open" or not (self._relabel or by_players or known.is_touched)):
                self.counts["kept"] += 1
            elif not known and not by_players and self._duplicates.has(played.picture):
                self.counts["duplicates"] += 1
            else:
                record = record.changed(recording=self._recording or record.recording)
                self._keep(merged(self._labeller.label(record, played.picture), record.labels), played.picture)

    def _is_wanted(self, picture_id: str) -> bool:
        if picture_id not in self._dataset:
            return True
        try:
            known = self._dataset.read(picture_id)
        except InputError as error:  # it may hold a person's work, so it is not written afresh
            self._on_error(error)
            return False
        wanted = self._relabel and not known.is_touched
        self.counts["kept"] += not wanted
        return wanted

    def _take(self, picture_id: str, picture: Picture, path: Path, recording: str, rest: Rest | None = None) -> None:
        if known := picture_id in self._dataset:
            record = self._dataset.read(picture_id)
        elif self._duplicates.has(picture):
            self.counts["duplicates"] += 1
            return
        else:
            record = new_record(picture_id, picture, path, self._recording or recording)
        if rest:
            record = record.changed(time=round(rest.time, 2))
        record = self._labeller.on_match_terms(record, path, rest.from_first if rest else None)
        if known or not (rest and rest.duration < PAUSE_SECONDS and self._labeller.shows_hand(record, picture)):
            self._keep(self._labeller.label(record, picture), picture)

    def _keep(self, record: LabelledPicture, picture: Picture) -> None:
        known = self._dataset.read(record.id) if record.id in self._dataset else None  # a review may be going on
        if known and (known.status != "open" or known == record):
            self.counts["kept"] += 1
            return
        self._dataset.save(record, None if known else picture)
        self._duplicates.remember(record.id, picture)
        self.counts["updated" if known else "added"] += 1
