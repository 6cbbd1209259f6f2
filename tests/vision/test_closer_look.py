from dataclasses import replace

import cv2
import numpy as np
import pytest

from slamvision.evaluation.tables import is_find_of
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Sighting
from slamvision.synth.dice import Dice
from slamvision.synth.pages import page
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector
from slamvision.vision.face_models import mask_places, shown_share
from slamvision.vision.verifier import distinct_things


@pytest.fixture(scope="module")
def detector():
    return DiscDetector()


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


def test_large_letters_are_no_things(detector, assets):
    pages = (page(assets, Dice(seed), 720, 360).pixels for seed in range(24))
    assert sum(len(detector.look(each).sightings) for each in pages) <= 2


@pytest.mark.parametrize(("top_claims", "is_trimmed"), [(100, True), (0, False)])
def test_a_face_gives_up_what_lies_under_a_disc_that_is_surely_on_top(top_claims, is_trimmed):
    low, top, looks = Ellipse(0, 0, 50, 50), Ellipse(50, 0, 50, 50), dict.fromkeys(Look, 0.0) | {Look.FRONT: 1.0}
    sightings = []
    for own, other, up_to in ((low, top, 0), (top, low, top_claims)):
        places = mask_places(own)
        mask = 1.0 * ((other.reach(places) > 1) | (places[..., 1] < up_to))
        sightings.append(Sighting(own, looks, shown_share(mask), mask=mask))
    lower, upper = distinct_things([(1.0, each) for each in sightings])
    assert upper is sightings[1]
    assert lower.visible == pytest.approx(0.61 if is_trimmed else 0.8, abs=0.03)


def shown_beside(outline, *covers):
    mask = np.prod([cover.reach(mask_places(outline)) > 1 for cover in covers] or [np.ones((32, 32))], axis=0)
    return Sighting(
        outline, {Look.FRONT: 1.0, Look.REVERSE: 0, Look.SLAMMER: 0, Look.OTHER: 0}, shown_share(mask), 0, mask
    )


def test_in_a_fan_an_outline_across_two_discs_does_not_displace_a_surer_one():
    top, middle, bottom = (Ellipse(x, 100, 50, 50) for x in (100, 140, 180))
    fan = [shown_beside(top), shown_beside(middle, top), shown_beside(bottom, middle)]
    across = shown_beside(Ellipse(148, 100, 58, 58), top)
    assert distinct_things([(0.8, across), *zip((1.0, 0.85, 1.0), fan, strict=True)]) == fan


def test_round_art_does_not_displace_its_disc_by_being_a_little_surer():
    disc, art = (shown_beside(Ellipse(100, 100, radius, radius)) for radius in (50, 30))
    assert distinct_things([(0.999, art), (0.995, disc)]) == [disc]
