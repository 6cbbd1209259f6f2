import csv
from difflib import get_close_matches
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from slamvision.capture.pictures import read_picture, write_picture
from slamvision.enrolment.candidates import Candidate, pair_up, with_agreed_name
from slamvision.enrolment.register import enrol_close_ups, enrol_pair
from slamvision.errors import InputError
from slamvision.evaluation.tables import write_table
from slamvision.geometry import Ellipse
from slamvision.judge.evidence import plain
from slamvision.pipeline.faces import CACHE_VARIABLE, enrolled_face
from slamvision.sighting import Likeness, Look, Reading, Sighting
from slamvision.store.catalog import read_catalog
from slamvision.synth import reverses
from slamvision.synth.faces import Series
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.gallery import Gallery, compare


@pytest.fixture(scope="module")
def table(assets):
    return DrawnTable(assets, 1, (1600, 1000))


@pytest.fixture(scope="module")
def photos(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    write_table(table, folder)
    return folder


def enrol(photos, catalog):
    return enrol_pair(photos / "reverses.jpg", photos / "fronts.jpg", catalog)


def test_two_photos_teach_every_disc_with_its_own_front(table, photos, tmp_path):
    enrol(photos, tmp_path / "discs.csv")
    names, rows = [plain(design.name) for design in table.pool], read_catalog(tmp_path / "discs.csv").designs
    learned = {get_close_matches(plain(row.name), names, 1, 0.9)[0]: row for row in rows}  # but for a letter
    assert len(rows) == len(names)
    assert {name: design.power for name, design in learned.items()} == {plain(d.name): d.power for d in table.pool}
    detector = DiscDetector()
    for number, design in enumerate(table.pool):
        kept, true = (
            enrolled_face(p, detector) for p in (learned[plain(design.name)].front, photos / f"{number}-front.jpg")
        )
        assert compare(kept, [true])[0].fit > 0.8


def test_enrolling_again_adds_nothing_and_keeps_edits(photos, tmp_path):
    catalog = tmp_path / "discs.csv"
    enrol(photos, catalog)
    header, *rows = csv.reader(catalog.read_text("utf-8-sig").splitlines())
    rows[0][0] = "Mój ulubiony"
    with catalog.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([[*header, "od kogo"], *([*row, "babcia"] for row in rows)])
    edited, faces = catalog.read_bytes(), sorted((tmp_path / "discs-faces").iterdir())
    swapped = enrol_pair(photos / "fronts.jpg", photos / "reverses.jpg", catalog)
    assert [disc.new for disc in swapped.discs] == [False] * len(rows)
    assert (catalog.read_bytes(), sorted((tmp_path / "discs-faces").iterdir())) == (edited, faces)
    assert not enrol_close_ups(catalog, front=photos / "0-front.jpg", reverse=photos / "0-reverse.jpg").discs[0].new


def test_mirrored_photos_teach_the_discs_the_right_way_round(table, photos, tmp_path):
    for name in ("reverses.jpg", "fronts.jpg"):
        write_picture(tmp_path / name, cv2.flip(read_picture(photos / name), 1))
    enrolment = enrol(tmp_path, tmp_path / "discs.csv")
    assert [warning.partition(": ")[2][:23] for warning in enrolment.warnings] == ["the picture is mirrored"]
    assert sorted(disc.power for disc in enrolment.discs) == sorted(design.power for design in table.pool)
    again = enrol(photos, tmp_path / "discs.csv")
    assert (again.warnings, [disc.new for disc in again.discs]) == ((), [False] * len(table.pool))


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_mirrored_close_up_is_pointed_out(assets, table, tmp_path, is_mirrored):
    series = Series(assets, 3, layout=reverses.rows)
    series.qr_form = None  # a code reads the same in a mirror
    picture = table.close_up(series.design("Ryś", 200).reverse)
    write_picture(tmp_path / "selfie.png", cv2.flip(picture, 1) if is_mirrored else picture)
    warnings = enrol_close_ups(tmp_path / "c.csv", front=None, reverse=tmp_path / "selfie.png").warnings
    assert any("selfie.png" in warning and "mirrored" in warning for warning in warnings) == is_mirrored


def test_close_ups_teach_one_disc(table, photos, tmp_path):
    (disc,) = enrol_close_ups(tmp_path / "c.csv", front=photos / "1-front.jpg", reverse=photos / "1-reverse.jpg").discs
    assert (plain(disc.name), disc.power, disc.new) == (plain(table.pool[1].name), table.pool[1].power, True)


def test_a_front_alone_asks_for_what_it_cannot_show(photos, tmp_path):
    (disc,) = enrol_close_ups(tmp_path / "c.csv", front=photos / "1-front.jpg", reverse=None, name="Ćma").discs
    assert (disc.name, disc.power, disc.check) == ("Ćma", None, "fill in the POWER, which could not be read")


def test_a_photo_with_no_disc_writes_nothing(photos, tmp_path):
    write_picture(tmp_path / "floor.png", np.full((300, 400, 3), 90, np.uint8))
    with pytest.raises(InputError, match=r"floor\.png: no disc found"):
        enrol_pair(photos / "reverses.jpg", tmp_path / "floor.png", tmp_path / "c.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["floor.png"]


def test_a_damaged_cache_or_a_changed_photo_is_noticed(photos, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    photo = tmp_path / "face.png"
    write_picture(photo, read_picture(photos / "0-front.jpg"))
    first = enrolled_face(photo, DiscDetector()).crop
    assert (enrolled_face(photo, SimpleNamespace(models=None)).crop == first).all()
    (cached,) = (tmp_path / "cache" / "faces").iterdir()
    cached.write_bytes(b"torn")
    assert (enrolled_face(photo, DiscDetector()).crop == first).all()
    write_picture(photo, read_picture(photos / "1-front.jpg"))
    assert (enrolled_face(photo, DiscDetector()).crop != first).any()


def circles(*places):
    return [Ellipse(x, y, 40, 40) for x, y in places]


def test_pairing_survives_a_shifted_camera():
    before = circles((100, 100), (230, 110), (360, 90), (200, 260))
    after = circles((325, 265), (228, 105), (490, 95), (352, 108))
    assert pair_up(before, after) == [(1, True), (3, True), (2, True), (0, True)]


def test_pairing_admits_when_it_cannot_tell():
    fixed = [(500, 500), (700, 300), (100, 600)]
    pairs = pair_up(circles((100, 100), (200, 100), *fixed), circles((150, 55), (150, 145), *fixed))
    assert [sure for _, sure in pairs] == [False, False, True, True, True]


def test_a_sibling_that_passes_for_a_known_reverse_is_told_apart_by_its_print(table, photos, tmp_path, monkeypatch):
    catalog, other = tmp_path / "c.csv", next(i for i, d in enumerate(table.pool) if d.power != table.pool[0].power)
    enrol_close_ups(catalog, front=None, reverse=photos / "0-reverse.jpg", name="Mój ulubiony", power=75)
    monkeypatch.setattr(Gallery, "likenesses", lambda *_: (Likeness(0, Look.REVERSE, 10, 12),))
    again, sibling = (enrol_close_ups(catalog, front=None, reverse=photos / f"{i}-reverse.jpg") for i in (0, other))
    assert [(disc.new, disc.power) for disc in again.discs + sibling.discs] == [
        (False, 75),
        (True, table.pool[other].power),
    ]


@pytest.mark.parametrize(
    ("readings", "name", "check"),
    [
        ([("Głal", 0.69), ("Głaz", 0.99), ("Głaz", 0.95)], "Głaz", None),
        ([("Gwóżdż", 0.81), ("Gwóźdź", 0.55)], "Gwóżdż", "check the name"),
        ([("Pojek", 0.5), ("Pojek", 0.5)], "Pojek", "check the name"),
        ([(None, 0.0), ("Smok", 0.9)], "Smok", None),
        ([(None, 0.0)], None, "fill in the name, which could not be read"),
    ],
)
def test_a_name_from_play_is_that_of_most_views_and_is_flagged_if_they_differ(readings, name, check):
    readings = [Reading({100: 0.99}, name=text, name_confidence=chance) for text, chance in readings]
    agreed = with_agreed_name(readings[0], [Sighting(Ellipse(0, 0, 40, 40), {}, reading=each) for each in readings])
    assert (agreed.name, Candidate(None, None, agreed, "in play").check) == (name, check)
