"""The photos of one match help one another, with the real models."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import slamvision
from slamvision.capture.pictures import Photo
from slamvision.pipeline import field
from slamvision.store import read_catalog
from slamvision.synth.assets import BOLD_FONT, Assets
from slamvision.synth.tables import DrawnTable

PLACES = ((-55, -25), (0, 30), (55, -25))
STAKES = [{"name": "A", "stake": [200]}, {"name": "B", "stake": [150, 50]}]


@pytest.fixture(scope="module")
def table():
    return DrawnTable(Assets(((BOLD_FONT,),)), 7, (1280, 900), radius=60, stakes=[[200], [150, 50]], tilt=0.1)


@pytest.fixture
def shoot(table, tmp_path):
    def shoot(*flipped, without=None):
        things = []
        for design, (x, y) in zip(table.pool, PLACES, strict=True):
            puck = replace(table.disc(design, design.power in flipped), x=x, y=y, glare=0)
            things.append((puck, design))
        if without:
            things = [(puck, design) for puck, design in things if design.power != without]
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.png"
        cv2.imwrite(path, table.photograph([*things, (replace(table.slammer, x=-60, y=45), None)]).picture)
        return path

    return shoot


def scored(photos, **more):
    rounds = slamvision.score(photos, on_warning=lambda _: None, **more).rounds
    return [None if each.needs_review else each.flipped_power for each in rounds]


@pytest.fixture
def pile(table, tmp_path):
    """The 200 lies reverse up, with a front on its POWER."""
    under, top, third = (table.disc(design, design.power == 200) for design in table.pool)
    pucks = replace(under, x=0, y=0, spin=0, glare=0), replace(top, x=22, y=0, z=1), replace(third, x=65, y=-40)
    things = [*zip(pucks, table.pool, strict=True), (replace(table.slammer, x=-60, y=45), None)]
    cv2.imwrite(path := tmp_path / "pile.png", table.photograph(things).picture)
    return path


def test_a_covered_power_is_known_from_a_later_photo(table, shoot, pile):
    match = {"players": STAKES, "field": table.field.tolist()}
    assert scored([pile], match=match) == [None]
    later = [shoot(200, 50), shoot(150, 200)]
    assert scored([pile, *later], match=match) == [200, 250, 350]


def test_with_no_stakes_the_other_photos_show_that_a_disc_is_missing(shoot):
    short, others = shoot(200, without=50), [shoot(50), shoot(150), shoot(150, 50)]
    assert scored([short]) == [200]
    assert scored([short, *others]) == [None, 50, 150, 200]


def test_a_disc_beyond_a_mat_with_no_plain_border_is_asked_about(monkeypatch, table, shoot):
    rough = table.camera.project(np.array([(-150, -150), (40, -150), (40, 150), (-150, 150)], float))
    monkeypatch.setattr(field, "find_borders", lambda *_: (None, rough))
    assert scored([shoot(200, 50), shoot(200), shoot(150, 50)], match={"players": STAKES})[::2] == [None, None]
    monkeypatch.setattr(field, "find_borders", lambda *_: (None, None))
    assert scored([shoot(200, 50)], match={"players": STAKES}) == [250]


def test_a_picture_that_is_detected_owes_nothing_to_those_before_it(table, shoot, pile):
    detector = slamvision.Detector(match={"players": STAKES, "field": table.field.tolist()})
    detector.detect(shoot(200, 150, 50))
    assert detector.detect(pile).verdict.needs_review


def test_the_discs_of_photos_can_be_saved(shoot, tmp_path):
    scored([shoot(200, 50), shoot(150)], learn=(catalog := tmp_path / "discs.csv"))
    assert sorted(design.power for design in read_catalog(catalog).designs) == [50, 150, 200]


@pytest.mark.parametrize("mirror", [False, True])
def test_a_photo_that_waits_for_hindsight_keeps_its_pixels_though_its_file_is_gone(shoot, mirror):
    frame = next(Photo(path := shoot(), mirror=mirror).frames())
    picture = frame.picture
    frame.slim()
    path.unlink()
    assert frame.picture is not picture
    assert np.array_equal(frame.picture, picture)


def test_photos_in_which_discs_may_be_hidden_do_not_vouch_for_one_another(shoot, pile, tmp_path):
    cv2.imwrite(again := tmp_path / "turned.png", cv2.rotate(cv2.imread(pile), cv2.ROTATE_180))
    assert scored([pile, again]) == [None, None]


def test_photos_that_lack_a_disc_do_not_outvote_one_that_shows_it(shoot):
    short = [shoot(flipped, without=50) for flipped in (200, 150, 0)]
    assert scored([*short, shoot(50)]) == [None, None, None, 50]


def test_faces_from_mirrored_photos_are_saved_the_right_way_round(shoot, tmp_path):
    cv2.imwrite(mirrored := tmp_path / "selfie.png", cv2.flip(cv2.imread(shoot(200, 150, 50)), 1))
    catalog, warnings = tmp_path / "discs.csv", []
    assert scored([mirrored], learn=catalog) == [400]
    for design in read_catalog(catalog).designs:
        assert slamvision.detect(design.reverse, on_warning=warnings.append).verdict.discs[0].power == design.power
    assert (len(read_catalog(catalog).designs), warnings) == (3, [])


def test_a_catalog_with_no_stakes_asks_no_more_than_the_print_alone(shoot, tmp_path_factory):
    reverses, fronts, catalog = shoot(200, 150, 50), shoot(), tmp_path_factory.mktemp("discs") / "discs.csv"
    slamvision.enrol(reverses, fronts, catalog=catalog)
    verdict = slamvision.detect(shoot(200, 50), catalog=catalog).verdict
    assert (verdict.flipped_power, verdict.needs_review) == (250, False)
    assert {call.power_source for call in verdict.discs if call.state == "reverse_up"} <= {"print", "qr"}
