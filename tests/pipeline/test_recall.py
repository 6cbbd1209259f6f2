"""What other views of a face add to a doubtful one."""

import numpy as np
import pytest

from slamvision.geometry import Ellipse
from slamvision.judge.evidence import PLAUSIBLE, Likelihoods
from slamvision.judge.recall import LearnedFace, Recall, known_as, never_reads_as, pooled, recalled
from slamvision.judge.setting import Setting
from slamvision.pipeline.album import MOST_FACES, FaceAlbum
from slamvision.pipeline.patches import Patch
from slamvision.sighting import Look, Reading, Sighting
from slamvision.synth.assets import BOLD_FONT, Assets
from slamvision.synth.tables import DrawnTable

UNSURE = {Look.FRONT: 0.6, Look.REVERSE: 0.4, Look.SLAMMER: 0.0, Look.OTHER: 0.0}
SOMEWHERE = Ellipse(100, 100, 40, 40)


def read_as(powers, outline=SOMEWHERE, labelled=False, visible=1.0):
    return Sighting(outline, UNSURE, visible, reading=Reading(powers, labelled))


@pytest.fixture(scope="module")
def shots():
    """By side, design and take: the picture and the outline in it."""
    table = DrawnTable(Assets(((BOLD_FONT,),)), 2, (640, 480), radius=48)
    found = {}
    for flipped in (False, True):
        for index, design in enumerate(table.pool[:2]):
            for take, x in enumerate((-30, 30)):
                puck = table.disc(design, flipped)
                puck.x, puck.glare = x, 0
                photo = table.photograph([(puck, design)])
                found[flipped, index, take] = photo.picture, photo.truths[0].outline
    return found


def seen(shot, powers, **more):
    sighting = read_as(powers, shot[1], **more)
    return Patch.cut(shot[0], sighting), sighting


def recall(album, patch, sighting, **more):
    return recalled(sighting, album.recalls(patch), **more)


def test_views_that_agree_add_up_but_never_double():
    chance = pooled(read_as({100: 0.7}), [read_as({100: 0.7})]).reading.powers[100]
    assert 0.8 < chance < 1 - 0.3**2


def test_a_weak_reading_does_not_become_sure_by_repetition():
    assert pooled(read_as({100: 0.6}), [read_as({100: 0.6})] * 20).reading.powers[100] < 0.85


def test_views_that_disagree_leave_a_doubt():
    powers = pooled(read_as({200: 0.6}), [read_as({500: 0.999})]).reading.powers
    assert min(powers[200], powers[500]) >= 0.3


def test_a_view_that_wavers_between_two_other_powers_does_not_rule_out_the_surest_reading():
    powers = pooled(read_as({200: 0.95}), [read_as({100: 0.45, 500: 0.45})]).reading.powers
    assert powers == pytest.approx({200: 0.475, 100: 0.25, 500: 0.25})


def album_of(*views, topped_stack=False):
    album = FaceAlbum()
    for view in views:
        album.enter(*view, topped_stack=topped_stack)
    return album


def test_an_unread_reverse_gets_the_power_that_it_showed_before(shots):
    album = album_of(seen(shots[True, 0, 0], {200: 0.99}))
    assert recall(album, *seen(shots[True, 0, 1], {200: 0.3})).reading.powers[200] > 0.98
    assert recall(album, *seen(shots[True, 1, 1], {})).reading.powers == {}


def test_the_same_view_is_not_counted_twice(shots):
    view = seen(shots[True, 0, 0], {200: 0.7})
    assert recall(album_of(view, view), *view).reading.powers == {200: 0.7}


def test_a_sure_reading_is_not_overruled_by_a_likeness(shots):
    album = album_of(seen(shots[True, 0, 0], {200: 0.999}))
    assert recall(album, *seen(shots[True, 0, 1], {100: 0.999})).reading.powers == {100: 0.999}


def test_two_sure_readings_under_one_name_leave_a_doubt():
    own, other = (
        Sighting(Ellipse(x, 100, 40, 40), UNSURE, reading=Reading({power: 0.99}, True, name="Meteor"))
        for x, power in ((100, 200), (300, 100))
    )
    powers = recalled(own, [Recall(LearnedFace((other,)), 10, 14)]).reading.powers
    assert min(powers[100], powers[200]) > 0.4


def test_a_partly_hidden_face_is_not_learned(shots):
    assert album_of(seen(shots[True, 0, 0], {200: 0.99}, visible=0.8)).pages == []


def test_each_face_is_kept_once(shots):
    assert len(album_of(*(seen(shot, {}) for shot in shots.values())).pages) == 4


def test_unequal_stakes_cast_doubt_on_a_power_that_was_read_only_once(shots):
    once, again = (seen(shots[True, 0, take], {200: 0.999}) for take in (0, 1))
    assert recall(album_of(once), *once, distrust=True).reading.powers[200] < 0.96
    assert recall(album_of(once, again), *once, distrust=True).reading.powers[200] > 0.99


def test_a_face_that_topped_the_stack_is_a_front_unless_it_says_power(shots):
    album = album_of(seen(shots[False, 0, 0], {}), topped_stack=True)
    front = recall(album, *seen(shots[False, 0, 1], {100: 0.7}))
    assert (front.looks[Look.FRONT] > 0.99, front.reading.powers) == (True, {})
    assert recall(album, *seen(shots[False, 0, 1], {100: 0.7}, labelled=True)).looks == UNSURE
    assert recall(album, *seen(shots[True, 0, 1], {100: 0.7})).looks == UNSURE


def test_old_faces_are_forgotten(shots):
    album, noise = album_of(seen(shots[True, 0, 0], {200: 0.99})), np.random.default_rng(0)
    for _ in range(MOST_FACES):
        album.enter(*seen((noise.integers(0, 255, (200, 200, 3), np.uint8), SOMEWHERE), {}))
    assert len(album.pages) == MOST_FACES
    assert recall(album, *seen(shots[True, 0, 1], {200: 0.3})).reading.powers == {200: 0.3}


def test_a_view_that_was_learned_as_a_face_of_its_own_still_gains_from_its_like():
    own, other = read_as({}), read_as({200: 0.99}, Ellipse(300, 100, 40, 40))
    recalls = [Recall(LearnedFace((own,)), 10, 15), Recall(LearnedFace((other,)), 10, 11)]
    assert 0.8 < recalled(own, recalls).reading.powers[200] < 0.9


@pytest.mark.parametrize(("identity", "is_sure"), [(11, False), (15, True)])
def test_a_power_that_is_taken_over_is_no_surer_than_the_likeness(identity, is_sure):
    other = read_as({50: 0.999}, Ellipse(300, 100, 40, 40))
    face = Likelihoods(recalled(read_as({}), [Recall(LearnedFace((other,)), 10, identity)]), Setting((0, 0)), None)
    assert (face.power(50, Look.REVERSE) - face.power(200, Look.REVERSE) > PLAUSIBLE) == is_sure


@pytest.mark.parametrize(("later", "is_known"), [(Reading({50: 0.3}), True), (Reading({50: 0.99}, True), False)])
def test_a_front_is_known_by_kinship_until_a_view_shows_that_it_is_a_reverse(later, is_known):
    face = LearnedFace((Sighting(SOMEWHERE, UNSURE | {Look.FRONT: 0.95, Look.REVERSE: 0.05}, reading=Reading()),))
    face.add([Sighting(Ellipse(300, 100, 40, 40), UNSURE, reading=later)], topped_stack=False)
    assert (known_as(read_as({}), [Recall(face, 10, 5)]) is face) == is_known


def named(name, power, lines=()):
    looks = {**UNSURE, Look.FRONT: 0.001, Look.REVERSE: 0.999}
    reading = Reading({power: 0.99} if power else {}, True, name, 0.9, lines)
    return Sighting(Ellipse(len(name), 100, 40, 40), looks, reading=reading)


@pytest.mark.parametrize(
    ("name", "lines", "is_same"),
    [("Złoty Blaze", (), False), ("Mage Źrebak", (), True), ("Pogsy", ("POGSY", "MEGA ZREBAK"), True)],
)
def test_siblings_of_one_power_are_told_apart_by_their_names(name, lines, is_same):
    face = LearnedFace((named("Mega Źrebak ", 50),))
    assert (known_as(named(name, 50, lines), [Recall(face, 10, 15)]) is face) == is_same


def test_an_unread_power_is_not_taken_from_a_sibling_of_another_name():
    recalls = [Recall(LearnedFace((named("Głaz", 500),)), 10, 15)]
    assert [bool(recalled(named(name, None), recalls).reading.powers) for name in ("Wiking", "Glaz ")] == [False, True]


@pytest.mark.parametrize(("surest", "is_sure"), [(0.97, False), (0.998, True)])
def test_a_view_that_reads_otherwise_is_not_forgotten_among_surer_ones_unless_one_is_clean(surest, is_sure):
    face = LearnedFace((read_as({150: 0.6, 50: 0.35}),))
    for chance in (surest, 0.9, 0.9, 0.9, 0.9):
        face.add([read_as({150: chance, 50: 1 - chance})], topped_stack=False)
    own = read_as({150: 0.9, 50: 0.1}, Ellipse(300, 100, 40, 40))
    for view in (face.evidence, recalled(own, [Recall(face, 10, 20)])):
        assert (view.reading.powers[150] > 0.9) is is_sure


def test_one_poor_view_of_another_power_leaves_a_doubt_and_does_not_win():
    powers = pooled(
        read_as({200: 0.98}), [read_as({200: 0.97}), read_as({200: 0.96}), read_as({50: 0.4})]
    ).reading.powers
    assert powers == pytest.approx({200: 0.59, 50: 0.4}, abs=0.01)


@pytest.mark.parametrize(
    ("readings", "are_two"),
    [(("Ksiąlę Wrozka", "Kaązę Wrózka"), True), (("Ksiąlę Wrozka",), False), (("Edycja", "Kapiten Mas"), False)],
)
def test_a_name_that_is_never_read_surely_still_tells_a_reverse_from_its_sibling(readings, are_two):
    def face(names, confidence):
        named = (Reading({200: 0.99}, True, name, confidence) for name in names)
        return LearnedFace(tuple(Sighting(SOMEWHERE, UNSURE, reading=reading) for reading in named))

    assert never_reads_as(face(readings, 0.2), face(["Kapitan Max"], 0.9)) is are_two
