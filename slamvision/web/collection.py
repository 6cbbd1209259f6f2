"""The discs in the data folder: the catalog, and the pictures of their faces."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from slamvision.referee.enrolment import CROP_MARGIN, CROP_SIZE
from slamvision.referee.enrolment_shots import Shot
from slamvision.store.catalog import Catalog, Design, read_catalog
from slamvision.store.catalog_editor import CatalogEditor
from slamvision.store.journal import noticing_full_disk
from slamvision.store.journal_values import StakedDisc
from slamvision.store.text_files import write_atomically
from slamvision.vision.crops import rectify
from slamvision.web.camera.pictures import FINE, as_jpeg
from slamvision.web.setup import OfferedDisc

NUMBERED = "#"  # begins the stand-in name that tells apart discs whose own could not be read
_ID_DIGITS = 24


class Collection:
    def __init__(self, folder: Path) -> None:
        self._catalog, self._faces, self._editing = folder / "catalog.csv", folder / "faces", Lock()

    @property
    def catalog(self) -> Catalog:
        """Read anew each time, as people edit it in a spreadsheet."""
        return read_catalog(self._catalog) if self._catalog.exists() else Catalog(self._catalog)

    def offered(self, design: Design) -> OfferedDisc:
        front, reverse = (self._id_of(photo) if photo else None for photo in (design.front, design.reverse))
        return OfferedDisc(name=design.name, power=design.power, front=front, reverse=reverse)

    def keep(self, shot: Shot) -> str:
        """Gives the face's id."""
        jpeg = as_jpeg(rectify(shot.picture, shot.sighting.outline, CROP_SIZE, CROP_MARGIN), quality=FINE)
        face = _digest(jpeg)
        with noticing_full_disk():
            write_atomically(self._faces / f"{face}.jpg", jpeg)
        return face

    def photo(self, face: str | None) -> Path | None:
        """An id leads only to a face that was kept, or to a photo that the catalog names."""
        if face is None:
            return None
        if (kept := self._faces / f"{face}.jpg").exists():
            return kept
        photos = (photo for design in self.catalog.designs for photo in (design.front, design.reverse) if photo)
        return next((photo for photo in photos if self._id_of(photo) == face), None)

    def design(self, disc: StakedDisc) -> Design:
        codes = (disc.qr,) if disc.qr else ()
        return Design(disc.name or "", disc.power, codes, self.photo(disc.front), self.photo(disc.reverse))

    def enter(self, discs: Iterable[StakedDisc]) -> None:
        """Adds the named designs that are new, and fills the gaps of the others."""
        with self._editing, noticing_full_disk():
            editor = CatalogEditor(self._catalog)
            for new in (self.design(disc) for disc in discs if disc.name and not disc.name.startswith(NUMBERED)):
                old = next((row for row in editor.catalog.named(new.name) if row.power in (new.power, None)), None)
                old = old or editor.add(new.name, new.power)
                front, reverse = old.front or new.front, old.reverse or new.reverse
                editor.correct(old, power=new.power, qr_hashes=new.qr_hashes, front=front, reverse=reverse)
            if editor.catalog.designs:
                editor.save()

    def _id_of(self, photo: Path) -> str:
        return photo.stem if photo.parent == self._faces else _digest(bytes(photo))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_ID_DIGITS]
