"""What a round's many frames add up to, as hands uncover, snatch and gather its discs."""

from dataclasses import replace

import pytest
from tracking.mat import OUT_AT_THE_TOP, SPREAD, STACK, Mat, Thing, front, reverse, slammer

from slamvision.geometry import Ellipse
from slamvision.judge.verdict import Question
from slamvision.pipeline.background import LONG_AGO
from slamvision.sighting import Look
from slamvision.tracking.observation import Arrival, Flight
from slamvision.tracking.slams import flown_out
from slamvision.tracking.tracker import Phase

OWL, FOX, SLAMMER = reverse("owl", 400, 200), front("fox", 700, 300, covers=0.9), slammer(300, 500)
SLID_FOX, ELK = front("fox", 850, 300), reverse("elk", 700, 300)


@pytest.fixture
def mat():
    """The elk lies under the fox."""
    mat = Mat(STACK)
    mat.throw(OWL, FOX, SLAMMER)
    return mat


def questions(mat):
    return {doubt.question for doubt in mat.verdict.doubts}


def test_it_points_at_the_pile_and_rules_as_soon_as_that_is_uncovered(mat):
    assert (mat.status.phase, [place.x for place in mat.status.places]) == (Phase.UNCOVER, [700])
    mat.put(SLID_FOX, ELK, taking=(FOX,), then=0.05)
    assert mat.results == [250]


def test_one_push_may_move_every_disc(mat):
    mat.put(reverse("owl", 300, 300), SLID_FOX, reverse("elk", 900, 500), taking=(OWL, FOX))
    assert mat.end() == [250]


def test_a_pile_that_is_spread_at_once_is_no_second_slam_though_a_disc_slips_from_the_hand():
    mat = Mat(STACK)
    mat.throw(FOX, SLAMMER, then=0.7)
    mat.put(ELK, taking=(FOX,), then=0.05)
    mat.wait(0.05, hiding=[ELK], flights=(Flight(mat.time, (760, 300), 0.3),), aim=(760, 300))
    mat.put(SLID_FOX, reverse("elk", 600, 300), reverse("owl", 700, 300), taking=(ELK,), then=3)
    assert mat.end() == [250]


def test_a_disc_keeps_its_call_wherever_it_is_slid(mat):
    mat.put(reverse("owl", 60, 200), taking=(OWL,))
    mat.put(SLID_FOX, reverse("elk", 1200, 300), taking=(FOX,))
    assert mat.end() == [250]


def test_discs_that_are_snatched_after_a_third_of_a_second_are_scored():
    mat = Mat(STACK)
    mat.throw(*SPREAD, then=0.15)
    mat.put(taking=(SPREAD[0], SPREAD[2]))
    assert mat.results == [250]


def test_a_disc_that_is_snatched_between_two_looks_has_not_fallen(mat):
    mat.snatch(OWL)
    mat.put(SLID_FOX, ELK, taking=(FOX,))
    assert mat.end() == [250]


def test_a_finger_on_each_disc_changes_nothing():
    mat = Mat(STACK)
    mat.throw(*SPREAD, then=0)
    for thing in SPREAD:
        mat.wait(0.3, hiding=(thing,))
    assert mat.end() == [250]


def test_a_better_view_adds_the_power():
    mat, half = Mat(STACK), reverse("elk", 740, 300, visible=0.5)
    mat.throw(front("owl", 400, 200), FOX, half, SLAMMER)
    assert mat.results == []
    mat.put(reverse("elk", 900, 300), taking=(half,))
    assert mat.results == [50]


def test_a_pile_at_the_border_leaves_its_hidden_disc_to_people():
    mat, cover = Mat(STACK), replace(FOX, x=1035)
    mat.throw(OWL, cover, SLAMMER)
    mat.put(SLID_FOX, reverse("elk", 900, 500), taking=(cover,))
    assert (mat.results, questions(mat)) == ([None], {Question.BORDER})


def test_a_disc_that_is_turned_over_is_pointed_out(mat):
    mat.put(reverse("fox", 850, 300), ELK, taking=(FOX,))
    assert (mat.end(), Question.SIDE in questions(mat)) == ([None], True)


def test_a_pile_that_is_gathered_unseen_needs_review_and_the_next_slam_counts(mat):
    mat.gather(STACK)
    assert mat.results == [None]
    mat.throw(*SPREAD)
    assert mat.end() == [None, 250]


def test_a_hidden_disc_that_is_turned_onto_the_next_stack_is_not_counted(mat):
    mat.put(front("elk", 700, 300, covers=0.9), taking=(OWL, FOX))
    assert mat.end() == [None]


def test_discs_that_slip_from_the_hand_that_uncovers_them_are_no_new_slam(mat):
    mat.wait(0.2, hiding=(FOX,))
    mat.throw(SLID_FOX, ELK, hitting=(), way=((760, 300), (820, 300)), chance=0.4, then=0)
    mat.put(taking=(FOX,), then=3)
    assert len(mat.end()) == 1


@pytest.mark.parametrize(
    ("landing", "result"),
    [((OWL, SLID_FOX, SLAMMER), 200), ((OWL, SLID_FOX), None), ((OWL, FOX, SLAMMER), None)],
    ids=["it is off the field", "it may have been the Slammer", "a pile may hide it"],
)
def test_a_thing_that_is_seen_to_fly_out(landing, result):
    mat = Mat(STACK)
    mat.throw(*landing, way=OUT_AT_THE_TOP)
    assert (mat.end(), mat.verdict.missing) == ([result], 1)


def test_a_flicker_at_the_edge_does_not_stand_for_a_disc_that_was_overlooked():
    mat = Mat(STACK)
    mat.throw(OWL, SLID_FOX, SLAMMER, way=((600, 300), *OUT_AT_THE_TOP), chance=0.4)
    assert mat.end() == [None]


def test_a_thing_that_flew_in_before_the_hit_is_no_disc_that_flew_out():
    mat = Mat(STACK)
    mat.throw(OWL, SLID_FOX, SLAMMER, way=((40, 360), (600, 340), (520, 200)))
    assert mat.end() == [None]


def test_a_disc_that_is_missing_and_was_not_seen_to_fly_is_asked_about():
    mat = Mat(STACK)
    mat.throw(OWL, SLID_FOX, SLAMMER)
    assert (mat.end(), Question.MISSING in questions(mat)) == ([None], True)


def test_with_unknown_stakes_a_pile_is_uncovered_too():
    mat = Mat(STACK, stakes=None)
    mat.throw(OWL, FOX, SLAMMER)
    assert mat.status.phase is Phase.UNCOVER
    mat.put(SLID_FOX, ELK, taking=(FOX,))
    assert mat.end() == [250]


def test_a_thing_that_is_not_known_again_where_it_lies_counts_once():
    mat, dim = Mat(STACK), Thing("shaded", Look.SLAMMER, SLAMMER.x + 2, SLAMMER.y)
    mat.throw(OWL, FOX, SLAMMER, dim)
    mat.put(SLID_FOX, ELK, taking=(FOX,))
    assert (mat.end(), len(mat.verdict.others)) == ([250], 1)


def test_a_disc_that_is_found_twice_and_then_nudged_does_not_stand_in_for_a_hidden_one():
    mat, owl = Mat(STACK), front("owl", 400, 200)
    mat.throw(owl, FOX, front("shaded", owl.x + 4, owl.y), SLAMMER, then=0.3)
    mat.put(replace(owl, y=owl.y + 6), taking=(owl,))
    assert mat.end() == [None]


def test_a_disc_that_is_taken_for_either_side_in_turn_does_not_stand_in_for_a_hidden_one():
    mat = Mat(STACK)
    mat.throw(OWL, FOX, reverse("elk", FOX.x + 2, FOX.y), SLAMMER)
    assert mat.end() == [None]


@pytest.mark.parametrize("order", [1, -1])
def test_the_print_decides_a_disc_that_is_taken_for_either_side(order):
    mat = Mat(STACK)
    mat.throw(OWL, FOX, *[front("elk", 800, 500), reverse("elk", 802, 500)][::order], SLAMMER, then=3)
    assert mat.end() == [250]


def test_a_front_that_is_not_known_again_is_no_extra_disc_wherever_it_may_have_come_from():
    mat = Mat(STACK)
    mat.throw(OWL, FOX, SLAMMER, way=OUT_AT_THE_TOP)
    mat.put(front("blurred", 950, 550), ELK, taking=(FOX,))
    assert mat.end() == [250]


def test_a_disc_that_was_taken_away_is_not_a_later_one_with_another_power():
    mat, like_a_disc = Mat(STACK), front("ram", 300, 500)
    mat.throw(OWL, FOX, then=0.3)
    mat.put(SLID_FOX, ELK, like_a_disc, taking=(OWL, FOX))
    assert mat.end() in ([250], [None])


def test_a_slam_is_no_uncovering_though_the_hand_that_swept_the_discs_away_hid_that_they_are_gone(mat):
    swept = OWL, FOX, SLAMMER
    mat.wait(1, hiding=swept)
    mat.spot(0.999)
    mat.wait(0.1, hiding=swept, flights=(Flight(mat.time, (640, 360), 0.9),))
    mat.put(reverse("fox", 500, 450), front("owl", 900, 500), front("elk", 600, 150), taking=swept, then=2)
    assert mat.end() == [None, None]


def test_a_spare_that_a_knee_has_hidden_from_the_start_is_not_the_disc_that_comes_out_of_a_pile():
    mat = Mat(STACK)
    mat.throw(top := front("owl", 400, 200, covers=0.9), front("elk", 800, 500), slammer(300, 500), then=0.1)
    spare = reverse("bat", 1200, 400, visible=0.4)
    mat.wait(0.05, arrivals=(Arrival(mat.sight(spare), LONG_AGO, mat.time, by_hand=True),))
    mat.wait(1)
    mat.put(front("owl", 400, 400), reverse("fox", 400, 200), taking=[top, spare], then=3)
    assert mat.end() == [150]


def test_a_slam_with_no_hand_on_its_discs_is_no_uncovering_though_the_spotter_is_unsure(mat):
    swept = OWL, FOX, SLAMMER
    mat.wait(1, hiding=swept)
    mat.throw(reverse("fox", 500, 450), front("owl", 900, 500), front("elk", 600, 150), hitting=swept, spotted=0.8)
    assert len(mat.end()) == 2


def test_a_slammer_that_comes_in_by_a_stack_near_the_edge_is_no_disc_that_flew_out():
    stack = Ellipse(640, 200, 40, 40)
    assert flown_out([Flight(1.0, (630, 90), 0.9, leaving=True), Flight(1.03, (660, 200), 0.4)], stack, []) == 0
