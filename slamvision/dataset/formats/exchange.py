"""What passes between a dataset and any format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from slamvision.arrays import Array, Picture
from slamvision.dataset.documents import check_version, parse_record
from slamvision.dataset.folder import DATASET_VERSION
from slamvision.dataset.labels import MAX_LABELS, LabelledPicture
from slamvision.dataset.masks import polygon
from slamvision.errors import InputError
from slamvision.store.typed_text import quoted

SPLITS = ("train", "val")


@dataclass(frozen=True, eq=False)
class Outgoing:
    record: LabelledPicture
    picture: Picture
    split: str


@dataclass(frozen=True, eq=False)
class Drawn:
    """One annotation."""

    points: Array  # around what shows, with the picture's corner at 0, 0
    category: str
    attributes: Mapping[str, object] = field(default_factory=dict)
    area: float | None = None  # pixels, where the points are no polygon


@dataclass(eq=False)
class Incoming:
    name: str  # of the picture's file, as the annotations give it
    file: Path | None  # None if the picture did not come with them
    recording: str
    size: tuple[int, int] | None = None  # None where the points are shares of the picture's sides
    exported: LabelledPicture | None = None  # as it left slamvision, if that came along
    drawn: list[Drawn] = field(default_factory=list)
    whole: bool = True  # false once an annotation was skipped

    def add(self, drawn: Drawn) -> None:
        if len(self.drawn) >= MAX_LABELS:
            raise ValueError(f"a picture may have {MAX_LABELS} annotations at most")
        self.drawn.append(drawn)


def polygons_of(record: LabelledPicture) -> list[Array]:
    outlines = [label.outline for label in record.labels]
    return [polygon(outlines, index, record.size) for index in range(len(outlines))]


def packed(record: LabelledPicture) -> dict[str, object]:
    """Travels with an export, and brings back what the format has no place for."""
    return {"version": DATASET_VERSION, **record.model_dump(mode="json")}


def unpacked(source: Path, document: object) -> LabelledPicture:
    check_version(source, document, DATASET_VERSION)
    return parse_record(source, document)


def file_within(root: Path, *places: str) -> Path | None:
    """The first that exists. Annotations from strangers must not reach the other pictures on this computer."""
    for place in places:
        try:
            path = (root / place.replace("\\", "/")).resolve()
            if path.is_relative_to(root.resolve()) and path.is_file():
                return path
        except (OSError, ValueError, RuntimeError):
            raise InputError(root, f"{quoted(place)} is not a path") from None
    return None
