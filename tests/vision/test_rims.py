from dataclasses import replace

import cv2
import numpy as np
import pytest

from slamvision.evaluation.tables import is_find_of
from slamvision.geometry import Ellipse
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector
from slamvision.vision.rims import find_rims

USUAL = Ellipse(0, 0, 50, 42, 0.4)


@pytest.fixture(scope="module")
def detector():
    return DiscDetector()


def mat_with(*outlines):
    """Each has nearly the colour of the mat, whose grid it hides."""
    picture = np.full((360, 480, 3), (60, 50, 150), np.uint8)
    for at in range(0, 480, 45):
        picture[at : at + 2] = picture[:, at : at + 2] = 170
    for number, outline in enumerate(outlines, 1):
        cv2.fillConvexPoly(picture, outline.rim().round().astype(np.int32), (60, 50, 150 + 45 * number), cv2.LINE_AA)
    return picture


def test_a_faint_rim_beats_a_grid():
    disc = replace(USUAL, x=300, y=170)
    assert find_rims(mat_with(disc), USUAL, [], 3)[0].distance(disc) < 4
    assert find_rims(mat_with(), USUAL, [], 3) == []


def test_half_a_rim_is_enough_where_another_disc_hides_the_rest():
    lower, upper = replace(USUAL, x=200, y=170), replace(USUAL, x=240, y=180)
    assert find_rims(mat_with(lower, upper), USUAL, [upper], 3)[0].distance(lower) < 5


@pytest.mark.parametrize("swollen", [False, True])
def test_a_disc_that_was_overlooked_or_outlined_too_large_is_recovered(detector, assets, swollen):
    photo = DrawnTable(assets, 1).round("spread")
    view, truth = detector.look(photo.picture), photo.truths[0]
    (lost,) = (sighting for sighting in view.sightings if is_find_of(sighting.outline, truth))
    wrong = [replace(lost, outline=replace(lost.outline, major=1.6 * lost.outline.major))] * swollen
    faulty = replace(view, sightings=(*(s for s in view.sightings if s is not lost), *wrong))
    mended = detector.look_harder(photo.picture, faulty).sightings
    assert len(mended) == len(view.sightings)
    assert sum(is_find_of(sighting.outline, truth) for sighting in mended) == 1


def test_a_ring_of_a_disc_s_size_on_the_mat_is_not_added(detector, assets):
    table = DrawnTable(assets, 1)
    picture = table.photograph([(table.disc(table.pool[0], False), None)]).picture
    view = detector.look(picture)
    disc = min((s.outline for s in view.sightings), key=lambda outline: abs(outline.x - 640) + abs(outline.y - 360))
    ring = replace(disc, x=disc.x + 3 * disc.radius)
    cv2.polylines(picture, [ring.rim().round().astype(np.int32)], True, (20, 20, 20), 3, cv2.LINE_AA)
    assert find_rims(picture, disc, [disc], 1)[0].distance(ring) < 6
    assert len(detector.look_harder(picture, view).sightings) == len(view.sightings)


def test_a_black_disc_on_a_black_mat_is_found(detector, assets):
    table = DrawnTable(assets, 1)
    table.ground = np.full_like(table.ground, 28)
    plain, dark = (table.disc(design, True) for design in table.pool[:2])
    dark.x, dark.face = 60, cv2.cvtColor(dark.face, cv2.COLOR_BGR2GRAY)[..., None].repeat(3, axis=2) // 5
    photo = table.photograph([(plain, None), (dark, None)])
    view = detector.look_harder(photo.picture, detector.look(photo.picture))
    assert [sum(is_find_of(s.outline, truth) for s in view.sightings) for truth in photo.truths] == [1, 1]


def test_a_lone_disc_on_a_round_mat_is_not_taken_for_the_mat_s_print(detector, assets):
    table = DrawnTable(assets, 1)
    photo = table.photograph([(table.disc(table.pool[0], False), None)])
    assert [is_find_of(each.outline, photo.truths[0]) for each in detector.look(photo.picture).sightings] == [True]
