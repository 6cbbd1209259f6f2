"""What is a slam, and what is none."""

import gc
import weakref
from dataclasses import replace
from itertools import product

import pytest
from tracking.mat import HAND, OUT_AT_THE_TOP, SPREAD, STACK, Mat, Thing, front, reverse, slammer

from slamvision.pipeline.rounds import FREE_FIELD, LET_SEE
from slamvision.round_evidence import Caveat
from slamvision.sighting import Look
from slamvision.tracking.observation import Arrival, Flight
from slamvision.tracking.slams import Effect, Features, GapFits, Sure, decide
from slamvision.tracking.tracker import Phase

SKEWED = replace(STACK, x=655)
OTHER_STACK = front("fox", 600, 400, covers=0.9)


@pytest.fixture
def mat():
    return Mat(STACK)


def advice(mat):
    return [doubt.advice for doubt in mat.verdict.doubts]


def test_a_slam_passes_through_the_phases_and_gets_one_verdict(mat):
    mat.throw(*SPREAD)
    mat.put(taking=SPREAD[:1])
    mat.gather(OTHER_STACK)
    assert mat.end() == [250]
    assert mat.phases == ["waiting", "ready", "moving", "reading", "verdict", "clearing", "ready"]


def test_the_verdict_comes_within_six_tenths_of_a_second_though_a_hand_rests_on_the_field(mat):
    mat.throw(*SPREAD, then=0)
    mat.wait(0.6, limbs=HAND)
    assert mat.results == [250]


@pytest.mark.parametrize(
    ("landing", "results"),
    [
        (SPREAD, [250]),
        (SPREAD[:3], []),  # the Slammer may come down on them
        ((*SPREAD[1:], Thing("coin", Look.OTHER, 400, 200)), []),
        ((replace(SPREAD[0], roundness=0.6), *SPREAD[1:]), []),
        ((replace(SPREAD[0], visible=0.7), *SPREAD[1:]), []),
        ((replace(SPREAD[0], misread=150), *SPREAD[1:]), []),  # nor is anyone asked so soon
    ],
)
def test_the_verdict_comes_sooner_only_if_nothing_is_left_to_fall_or_to_doubt(mat, landing, results):
    mat.throw(*landing, then=0.3)
    assert (mat.results, mat.status.phase is Phase.UNCOVER) == (results, False)


def test_a_miss_scores_nothing_and_the_same_stack_is_hit_again(mat):
    mat.throw(hitting=(), way=OUT_AT_THE_TOP, then=1.5)
    assert (mat.results, mat.status.phase) == ([0], Phase.READY)
    mat.throw(*SPREAD)
    assert mat.results == [0, 250]


@pytest.mark.parametrize(("thick", "results"), [(0.0, [200]), (0.4, [None])])
def test_a_disc_that_seems_to_have_flown_out_may_lie_under_one_that_looks_thick(mat, thick, results):
    landing = reverse("owl", 400, 200), front("fox", 700, 400, thick=thick), slammer(300, 500)
    mat.throw(*landing, way=((640, 340), *OUT_AT_THE_TOP), then=2)
    assert mat.end() == results


def test_a_slammer_that_falls_back_after_a_miss_is_no_second_throw(mat):
    mat.throw(hitting=(), way=OUT_AT_THE_TOP, then=0.7)
    mat.throw(slammer(500, 200), hitting=(), spotted=0, then=2)
    assert mat.end() == [0]


def test_a_stack_that_only_slid_is_all_artwork_up(mat):
    mat.throw(SKEWED, then=4.5)
    assert (mat.results, mat.status.phase) == ([0], Phase.READY)


@pytest.mark.parametrize("top", [front("fox", 655, 360, covers=0.9), reverse("elk", 640, 360), replace(STACK, x=760)])
def test_any_other_stack_is_uncovered(mat, top):
    mat.throw(top)
    assert (mat.results, mat.status.phase) == ([], Phase.UNCOVER)
    assert mat.end() == [None]


def test_practice_swings_are_no_slam(mat):
    for _ in range(2):
        mat.aim(1)
        mat.throw(hitting=(), chance=0.3, spotted=0, then=0)
    mat.aim(1)
    mat.throw(*SPREAD)
    assert mat.end() == [250]


def test_a_swing_that_looks_like_a_throw_waits_for_the_true_one(mat):
    mat.throw(hitting=(), chance=0.6, spotted=0.6, then=0.7)
    mat.throw(*SPREAD)
    assert mat.end() == [250]


@pytest.mark.parametrize(("landing", "results"), [((), [None]), ((slammer(300, 500),), [None]), (SPREAD, [250])])
def test_a_throw_at_a_stack_that_the_detector_overlooked_is_not_lost(landing, results):
    mat = Mat()
    mat.wait(0.05, unexplained=True)
    mat.wait(2)
    mat.throw(*landing, hitting=(), then=2)
    assert mat.end() == results


def test_what_is_left_over_from_gathering_is_no_overlooked_stack():
    mat = Mat()
    mat.wait(0.05, unexplained=True)
    mat.throw(hitting=(), way=((20, 400),), spotted=0, then=0)
    mat.put(STACK, then=3)
    assert mat.end() == []


def test_a_slam_is_not_taken_for_the_uncovering_of_a_round_that_showed_nothing(mat):
    mat.throw(then=1.5)
    mat.throw(*SPREAD, hitting=())
    assert mat.end() == [None, None]


def test_a_thing_that_lands_beside_the_stack_may_be_the_slammer_whatever_it_looks_like(mat):
    mat.wait(0.1, hiding=(STACK,))
    mat.throw(Thing("slammer", Look.OTHER, 400, 300), hitting=(), way=(), then=2)
    assert (mat.end(), advice(mat)[0]) == ([None], Caveat.MAYBE_MISS.advice)


def test_nobody_wins_while_a_round_may_have_been_no_slam(mat):
    mat.throw(hitting=(), way=((600, 300),), chance=0.5, spotted=0.5, then=4)
    for hit in (True, False, True, False, True):
        mat.throw(*SPREAD) if hit else mat.throw(hitting=(), way=OUT_AT_THE_TOP, then=2)
        mat.gather(STACK, then=2)
    score = mat.sheet.so_far()
    assert (mat.results, score.winner) == ([None, 250, 0, 250, 0, 250], None)
    assert score.warnings == ("round 1: if this was no slam, every later round is the other player's",)


def test_a_slammer_that_seems_to_fly_as_it_is_brought_in_is_no_miss(mat):
    mat.throw(hitting=(), way=((60, 500), (200, 450)), chance=0.5, spotted=0.5, then=0.8)
    mat.throw(*SPREAD)
    assert mat.end() == [250]


def test_a_doubtful_throw_with_no_sequel_is_a_round_to_review(mat):
    mat.throw(hitting=(), way=((600, 300),), chance=0.5, spotted=0.5, then=4)
    assert (mat.results, advice(mat)) == ([None], [Caveat.FAINT_THROW.advice])


def test_a_throw_while_the_other_hand_is_leaving_is_a_round():
    mat = Mat()
    mat.put(STACK, then=0)
    mat.throw(*SPREAD)
    assert mat.end() == [250]


@pytest.mark.parametrize(
    "steps",
    [
        [SKEWED],
        [OTHER_STACK],
        [],
        [front("owl", 400, 200), front("fox", 600, 200), front("elk", 800, 200)],
        [STACK, slammer(300, 500)],
    ],
    ids=["straightened", "rebuilt", "taken away", "laid out", "the Slammer laid down"],
)
def test_handling_the_stack_is_no_round(mat, steps):
    mat.put(*(thing for thing in steps if thing != STACK), taking=() if STACK in steps else (STACK,), then=3)
    assert mat.end() == []


def test_discs_that_scatter_with_no_throw_seen_are_a_round_to_review(mat):
    mat.put(*SPREAD[:3], taking=(STACK,))
    assert (mat.end(), advice(mat)) == ([None], [Caveat.MAYBE_SLAM.advice])


def test_a_hand_that_holds_the_stack_and_leaves_two_things_has_not_surely_thrown(mat):
    mat.aim(side=1)
    mat.put(front("owl", 560, 300, covers=0.9), reverse("letter", 690, 310, doubt=0.3), taking=(STACK,), then=3)
    assert (mat.end(), Caveat.MAYBE_SLAM.advice in advice(mat)) == ([None], True)


def test_a_slam_whose_stack_was_never_seen_is_a_round_to_review():
    mat = Mat()
    mat.throw(*SPREAD, hitting=())
    assert (mat.end(), advice(mat)) == ([None], [Caveat.NO_STACK.advice])


def test_a_spare_in_the_field_is_not_scored():
    mat = Mat(reverse("fox", 950, 150))
    mat.put(STACK)
    mat.throw(*SPREAD)
    assert (mat.results, [other.kind for other in mat.verdict.others]) == ([250], ["slammer", "spare"])


@pytest.mark.parametrize(("by_hand", "results"), [(True, [200]), (False, [None])])
def test_a_late_disc_surely_lay_under_one_off_the_field_only_if_a_hand_brings_it(mat, by_hand, results):
    outside = front("fox", 1200, 300)
    mat.throw(SPREAD[0], outside, SPREAD[3], then=0.7)
    mat.put(replace(outside, y=500), taking=[outside], then=0.2)
    mat.wait(0.05, arrivals=(Arrival(mat.sight(SPREAD[2]), mat.time - 0.1, mat.time, by_hand),))
    assert mat.end() == results


def test_a_pause_in_a_wobble_is_not_the_result(mat):
    wobbling = front("elk", 800, 500)
    mat.throw(*SPREAD[:2], wobbling, then=0.3)
    mat.throw(SPREAD[2], hitting=(wobbling,), way=())
    assert mat.end() == [250]


@pytest.mark.parametrize(
    ("seconds", "then", "results"),
    [(1, [STACK], []), (3, [STACK], [None]), (3, SPREAD, [None]), (9, [OTHER_STACK], [None]), (9, [], [None])],
)
def test_play_that_may_have_gone_on_unseen_is_a_round_to_review(mat, seconds, then, results):
    mat.skip(seconds, *then)
    assert mat.end() == results


@pytest.mark.parametrize(("seconds", "then", "more"), [(4, [STACK], []), (9, [STACK], [None]), (60, SPREAD, [])])
def test_after_a_verdict_only_a_gap_with_room_for_a_whole_round_is_one(mat, seconds, then, more):
    mat.throw(*SPREAD)
    mat.skip(seconds, *then)
    assert mat.end() == [250, *more]


def test_within_two_seconds_it_points_at_the_hand_that_hides_the_result(mat):
    mat.wait(0.05, hiding=(STACK,), flights=(Flight(mat.time, (600, 300), 0.9),))
    mat.wait(1.9, hiding=(STACK,))
    assert (mat.status.advice, mat.status.places) == (FREE_FIELD, (HAND,))


def test_within_two_seconds_it_says_that_the_field_does_not_show(mat):
    mat.wait(1.9, blind=True)
    assert mat.status.advice == LET_SEE


def test_a_recording_that_ends_in_motion_needs_review(mat):
    mat.throw(*SPREAD[:2], then=0)
    mat.wait(0.1, stirring=True)
    assert (mat.end(), advice(mat)[0]) == ([None], Caveat.UNSETTLED.advice)


def test_no_scattering_of_a_stack_is_passed_over():
    for stack, throw, by_hand, unseen in product((Sure.MAYBE, Sure.YES), Sure, (False, True), GapFits):
        row = decide(Features(stack, throw, Effect.SCATTERED, by_hand, unseen))
        assert row and (row.caveat or (throw and not unseen))


def test_nothing_of_an_earlier_round_is_kept(mat):
    mat.throw(*SPREAD)
    seen = weakref.ref(mat._lying[SPREAD[0]])
    mat.gather(STACK)
    mat.throw(*SPREAD)
    mat.gather(STACK, then=3)
    mat.steps, mat._names = [], {}
    gc.collect()
    assert seen() is None


def test_the_next_stack_is_watched_for_as_soon_as_the_discs_of_an_open_round_are_gathered():
    mat = Mat(STACK)
    mat.throw(*SPREAD[:2])
    assert not mat.keeper.tracker.sought.stack
    mat.gather(then=0.1)
    assert mat.keeper.tracker.has_round and mat.keeper.tracker.sought.stack


def test_a_round_that_stays_open_until_the_next_throw_keeps_its_own_time(mat):
    mat.throw(then=2)
    mat.put(OTHER_STACK)
    next_throw = mat.time
    mat.throw(*SPREAD[:2], hitting=(), way=((600, 400), (520, 200)), then=0)
    mat.throw(*SPREAD[2:], hitting=(OTHER_STACK,), spotted=0, then=2)
    mat.end()
    first, second = mat.sheet.so_far().rounds
    assert first.time < next_throw < second.time
