import math

import cv2
import numpy as np
import pytest

from slamvision.evaluation.tables import is_find_of
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, View
from slamvision.synth.dice import Dice
from slamvision.synth.tables import DrawnTable
from slamvision.vision.crops import rectify
from slamvision.vision.detector import DiscDetector


@pytest.fixture(scope="module")
def detector():
    return DiscDetector()


@pytest.mark.parametrize(("size", "radius"), [((1920, 1080), 20), ((1280, 720), 45), ((1200, 1600), 90)])
def test_touching_discs_are_found_once_at_any_size(detector, assets, size, radius):
    finds = []
    for seed in (1, 2, 3):
        photo = DrawnTable(assets, seed, size, radius).round("touching")
        sightings = detector.look_harder(photo.picture, detector.look(photo.picture)).sightings
        finds += [sum(is_find_of(s.outline, truth) for s in sightings) for truth in photo.truths]
    assert set(finds) == {1}


def test_an_overlapped_disc_keeps_its_whole_outline_and_says_what_shows(detector, assets):
    table = DrawnTable(assets, 1)
    lower, upper = (table.disc(design, False) for design in table.pool[:2])
    upper.x, upper.z = 20, 1.2
    photo = table.photograph([(lower, None), (upper, None)])
    sightings = detector.look(photo.picture).sightings
    for truth in photo.truths:
        nearest = min(sightings, key=lambda sighting: sighting.outline.distance(truth.outline))
        assert nearest.outline.distance(truth.outline) < 0.12 * truth.outline.radius
        assert nearest.visible == pytest.approx(truth.visible, abs=0.12)


@pytest.mark.parametrize("size", [200, 1600])
def test_a_close_up_is_one_disc(detector, assets, size):
    table = DrawnTable(assets, 2)
    picture = table.close_up(table.pool[0].reverse, size)
    (sighting,) = detector.look(picture).sightings
    assert sighting.outline.radius > 0.34 * size
    assert sighting.looks[Look.REVERSE] > 0.5
    assert detector.close_up(picture).outline.radius == pytest.approx(sighting.outline.radius, rel=0.05)


def test_a_close_up_with_no_shadow_shows_its_disc_and_bare_floor_shows_none(detector):
    dice, found = Dice(1), []
    for _ in range(30):
        floor, radius = np.full((400, dice.choice([400, 560]), 3), dice.colour(), np.uint8), dice.randint(130, 185)
        assert detector.close_up(floor) is None
        middle = (floor.shape[1] // 2 + dice.randint(-15, 15), 200 + dice.randint(-10, 10))
        disc = detector.close_up(cv2.circle(floor, middle, radius, dice.colour(), -1, cv2.LINE_AA))
        found.append(disc is not None and disc.outline.radius == pytest.approx(radius, rel=0.05))
    assert sum(found) >= 28


def test_a_guess_finds_a_disc_that_the_first_look_lacks_and_nothing_on_bare_floor(detector, assets):
    table = DrawnTable(assets, 1)
    photo = table.photograph([(table.disc(table.pool[0], False), None)])
    (truth,), nothing = photo.truths, View((1280, 720), ())
    guesses = [truth.outline.shifted(radii * truth.outline.radius, 0) for radii in (0.3, 3)]
    (found,) = detector.look_at(photo.picture, nothing, guesses).sightings
    assert is_find_of(found.outline, truth)


def test_circles_printed_on_the_floor_are_no_discs(detector, assets):
    printed = [
        table for seed in range(12) if len((table := DrawnTable(assets, seed, (640, 480), 28)).floor.circles) > 2
    ]
    assert len(printed) >= 3
    found = [s.outline for table in printed for s in detector.look(table.photograph([]).picture).sightings]
    assert [outline for outline in found if outline.radius < 120] == []  # a whole empty round mat looks like a close-up


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (64, 64)])
def test_odd_pictures_hold_nothing(detector, shape):
    assert detector.look(np.zeros((*shape, 3), np.uint8)).sightings == ()


def test_a_tilted_face_is_rectified_to_a_circle():
    outline = Ellipse(100, 80, 60, 30, math.radians(30))
    picture = np.repeat((outline.reach(np.mgrid[:160, :200][::-1].transpose(1, 2, 0)) < 1)[..., None], 3, 2)
    crop = rectify(picture.astype(np.uint8) * 255, outline, 50, 1.25)[..., 0] > 127
    assert (crop == (np.hypot(*(np.mgrid[:50, :50] - 24.5)) < 20)).mean() > 0.99
