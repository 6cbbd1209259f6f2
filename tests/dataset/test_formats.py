"""Exports as other tools read them, and as they come back."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import supervision
import zxingcpp
from dataset import made_up
from pycocotools.coco import COCO

from slamvision import Dataset, InputError, Intake, export_dataset, import_dataset
from slamvision.capture.pictures import read_picture

CLASSES = ["reverse_up", "artwork_up", "reverse_up", "other", "reverse_up", "neutral", "slammer", "reverse_up"]
pytestmark = pytest.mark.filterwarnings("ignore:__array__:DeprecationWarning")  # of pycocotools


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    root = tmp_path_factory.mktemp("exports")
    made_up.dataset(root / "set")
    for format in ("coco", "yolo", "crops"):
        assert export_dataset(root / "set", root / format, format=format) == {"train": 1, "val": 1}
    return root


@pytest.fixture
def copy(exports, tmp_path):
    return Path(shutil.copytree(exports, tmp_path / "copy"))


def true_masks():
    places = np.mgrid[: made_up.SIZE[1], : made_up.SIZE[0]][::-1].transpose(1, 2, 0)
    whole = [label.outline.reach(places) < 1 for label in made_up.LABELS]
    return [mask & ~np.any(whole[index + 1 :], axis=0) for index, mask in enumerate(whole)]


def overlap(masks):
    return min((one & other).sum() / (one | other).sum() for one, other in zip(masks, true_masks(), strict=True))


def test_pycocotools_reads_the_masks_of_what_shows(exports):
    coco = COCO(exports / "coco/annotations/instances_train.json")
    annotations = coco.loadAnns(coco.getAnnIds())
    assert [coco.cats[each["category_id"]]["name"] for each in annotations] == CLASSES
    assert overlap([coco.annToMask(each) > 0 for each in annotations]) > 0.95
    assert annotations[2]["attributes"] == {"kind": "disc", "name": made_up.MARKUP, "power": 100, "by": "person"}


@pytest.mark.parametrize("format", ["coco", "yolo"])
def test_supervision_reads_both_splits(exports, format):
    root, kind = exports / format, supervision.DetectionDataset
    for split in ("train", "val"):
        if format == "coco":
            loaded = kind.from_coco(
                f"{root}/images/{split}", f"{root}/annotations/instances_{split}.json", mask_rasterizer="supervision"
            )
        else:
            loaded = kind.from_yolo(f"{root}/images/{split}", f"{root}/labels/{split}", f"{root}/data.yaml")
        ((_, picture, detections),) = loaded
        assert picture.shape == (320, 480, 3)
        assert [loaded.classes[number] for number in detections.class_id] == CLASSES
        assert overlap(detections.mask) > 0.85  # it fills a polygon's edge pixels too


@pytest.mark.parametrize("format", ["coco", "yolo"])
def test_what_comes_back_keeps_its_labels(exports, tmp_path, format):
    archive = shutil.make_archive(tmp_path / "export", "zip", exports, format)
    assert import_dataset(archive, tmp_path / "new") == Intake(added=2)
    assert list(Dataset(tmp_path / "new")) == list(Dataset(exports / "set"))
    assert import_dataset(exports / format, tmp_path / "new") == Intake(kept=2)


def test_crops_come_back_with_their_labels(copy):
    def described(folder):
        fields = {"kind", "side", "reason", "name", "power", "by"}
        labels = ((record.recording, label) for record in Dataset(folder) for label in record.labels)
        return sorted(f"{recording} {label.model_dump(include=fields)}" for recording, label in labels)

    assert import_dataset(copy / "crops", copy / "new") == Intake(added=16)
    assert described(copy / "new") == described(copy / "set")
    assert import_dataset(copy / "crops", copy / "set") == Intake(kept=2)


def test_a_moved_crop_and_a_cell_changed_in_polish_excel_are_a_persons_word(copy):
    (crop,) = copy.glob("crops/*/reverse_up/one-1.jpg")
    crop.rename(crop.parents[1] / "artwork_up" / crop.name)
    with (copy / "crops/labels.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in csv.reader(file)]
    next(row for row in rows if row[0].endswith("one-5.jpg"))[rows[0].index("power")] = "150"
    with (copy / "crops/labels.csv").open("w", encoding="cp1250", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert import_dataset(copy / "crops", copy / "set", replace=True) == Intake(updated=1, kept=1)
    expected = list(made_up.LABELS)
    expected[0], expected[4] = (
        expected[0].changed(side="artwork_up", by="person"),
        expected[4].changed(power=150, by="person"),
    )
    assert list(Dataset(copy / "set").read("one").labels) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [("^", "sep=,\n"), ("^", "Our discs,,\n\n"), (",", ", "), (",", "|"), ("\n", "\n  \n"), (",1\n", ",1.0\n")],
)
def test_the_sheet_is_read_as_other_programs_save_it(copy, old, new):
    sheet, errors = copy / "crops/labels.csv", []
    sheet.write_text(re.sub(old, new, sheet.read_text("utf-8-sig").replace(",200,", ",150,")), "utf-8")
    import_dataset(sheet, copy / "set", replace=True, on_error=errors.append)
    first, *others = Dataset(copy / "set").read("one").labels
    assert (first.power, tuple(others), errors) == (150, made_up.LABELS[1:], [])


def test_an_emptied_file_sends_its_picture_back_to_the_review(copy):
    (text,) = copy.glob("yolo/labels/*/two.txt")
    text.write_text("")
    import_dataset(copy / "yolo", copy / "set")
    assert Dataset(copy / "set").read("two").status == "edited"


def test_names_stay_text_in_the_sheet_and_reach_no_path(exports):
    with (exports / "crops/labels.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert {"'=1+1", made_up.MARKUP} <= set(cells)
    assert not [cell for cell in cells if re.search(r"(^|;)[=+\-@]", cell)]
    assert all(re.fullmatch(r"[\w.-]+", path.name, re.ASCII) for path in exports.rglob("*"))


def test_codes_are_blurred_unless_they_are_asked_for(exports, tmp_path):
    def codes(folder):
        return {code.text for path in folder.rglob("*.jpg") for code in zxingcpp.read_barcodes(read_picture(path))}

    for format in ("coco", "yolo", "crops"):
        export_dataset(exports / "set", tmp_path / format, format=format, show_codes=True)
        assert (codes(exports / format), codes(tmp_path / format)) == (set(), {made_up.CODE})


def test_an_edited_yolo_file_changes_only_what_was_edited(copy):
    (text,) = copy.glob("yolo/labels/*/one.txt")
    lines = text.read_text().splitlines()
    text.write_text("\n".join([f"1{lines[0][1:]}", *lines[1:-1], "3 0.5 0.9 0.1 0.15"]))
    assert import_dataset(copy / "yolo/data.yaml", copy / "set") == Intake(updated=1, kept=1)
    first, *same, added = Dataset(copy / "set").read("one").labels
    assert (first, *same) == (made_up.LABELS[0].changed(side="artwork_up", by="person"), *made_up.LABELS[1:-1])
    assert (added.kind, added.by, added.outline.radius) == ("slammer", "person", pytest.approx(24, abs=0.1))


def test_yolo_may_come_back_without_its_images(copy):
    shutil.rmtree(copy / "yolo/images")
    (text,) = copy.glob("yolo/labels/*/one.txt")
    text.write_text(f"1{text.read_text()[1:]}")
    assert import_dataset(copy / "yolo", copy / "set") == Intake(updated=1, kept=1)
    assert Dataset(copy / "set").read("one").labels[0].side == "artwork_up"
    errors = []
    assert import_dataset(copy / "yolo", copy / "new", on_error=errors.append) == Intake()
    assert ["export with the images" in error.cause for error in errors] == [True, True]


def test_an_old_export_does_not_undo_a_later_review(copy):
    dataset, warnings = Dataset(copy / "set"), []
    reviewed = dataset.read("one").changed(labels=made_up.LABELS[1:3]).confirmed()
    dataset.save(reviewed)
    assert import_dataset(copy / "coco", dataset.folder, on_warning=warnings.append) == Intake(kept=2)
    assert (dataset.read("one"), [warning[:4] for warning in warnings]) == (reviewed, ["one:"])
    assert import_dataset(copy / "coco", dataset.folder, replace=True) == Intake(updated=1, kept=1)


def test_a_recording_is_on_one_side_and_a_damaged_picture_on_none(tmp_path):
    records = [made_up.record(f"p{number}", f"match {number % 4}", labels=()) for number in range(12)]
    dataset, errors = made_up.dataset(tmp_path / "set", *records), []
    dataset.picture_file("p3").write_bytes(b"\xff\xd8\xff cut")
    counts = export_dataset(dataset.folder, tmp_path / "out", format="coco", show_codes=True, on_error=errors.append)
    train, val = (
        {image["slamvision"]["recording"] for image in json.loads(path.read_text())["images"]}
        for path in sorted(tmp_path.glob("out/annotations/*"))
    )
    assert (len(train), len(val), train & val) == (3, 1, set())
    assert (sum(counts.values()), [Path(error.source).name for error in errors]) == (11, ["p3.jpg"])
    with pytest.raises(InputError, match="holds files already"):
        export_dataset(dataset.folder, tmp_path / "out", format="yolo")
