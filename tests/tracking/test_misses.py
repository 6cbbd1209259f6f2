"""Throws that leave the stack standing. They score nothing, but to lose one swaps every later turn."""

from dataclasses import replace

import pytest
from tracking.mat import FIELD, HAND, PAST_THE_STACK, SPREAD, STACK, Mat, Thing, front, reverse, slammer

from slamvision.pipeline.rounds import Ruling
from slamvision.round_evidence import Arm, Caveat
from slamvision.rules import Disc
from slamvision.sighting import Look
from slamvision.tracking.observation import Arrival, Flight, Observation
from slamvision.tracking.turns import Turns

SLID = replace(STACK, x=STACK.x + 15)


def slip(mat, place=(20, 600), chance=0.3):
    """A fingertip at the picture's edge passes for a flight."""
    mat.wait(0.05, flights=(Flight(mat.time, place, chance, leaving=True),))


def test_a_miss_is_kept_though_a_fingertip_seems_to_fly_soon_after():
    mat = Mat(STACK)
    mat.wait(0.3, hiding=[STACK])
    mat.spot(0.999)
    for place in ((600, 300), (520, 200)):
        mat.wait(0.05, hiding=[STACK], flights=(Flight(mat.time, place, 0.9),))
    mat.wait(0.9)
    slip(mat)
    mat.wait(3)
    assert len(mat.end()) == 1


def test_a_quick_second_miss_is_no_bounce_of_the_first():
    mat = Mat(STACK)
    mat.throw(hitting=(), way=(*PAST_THE_STACK, (440, 120)), then=0.8)
    slip(mat, chance=0.7)
    mat.wait(0.45, hiding=[STACK])
    mat.throw(hitting=(), then=3)
    assert mat.end() == [0, 0]


@pytest.mark.parametrize("slips", [0, 1])
def test_a_stack_that_slides_under_an_aiming_hand_is_asked_about(slips):
    mat = Mat(STACK)
    mat.aim(1)
    mat.spot(0.2)
    for _ in range(slips):
        slip(mat)
    mat.put(SLID, taking=[STACK], then=3)
    assert mat.end() == [None]


def test_a_stack_that_is_squared_up_is_no_slam_though_the_hand_seems_to_hold_it():
    mat = Mat(STACK)
    mat.wait(0.4, hiding=[STACK], aim=(STACK.x + 20, STACK.y))
    mat.put(SLID, taking=[STACK], then=3)
    assert mat.end() == []


def test_a_throw_at_a_stack_that_was_taken_for_a_coin_is_asked_about():
    mat = Mat(Thing("owl", Look.OTHER, STACK.x, STACK.y))
    mat.throw(slammer(300, 500), hitting=(), then=3)
    assert mat.end() == [None]


@pytest.mark.parametrize(("chance", "results"), [(0.2, []), (0.3, [None]), (0.8, [None]), (0.999, [None])])
def test_a_throw_that_only_the_spotter_tells_of_is_never_sure(chance, results):
    mat = Mat(STACK)
    mat.spot(chance)
    mat.wait(3.5)
    assert mat.results == results


def test_a_slammer_that_flies_by_is_asked_about_though_the_spotter_says_nothing():
    mat = Mat(STACK)
    mat.throw(hitting=(), spotted=0, then=3.5)
    assert mat.results == [None]


@pytest.mark.parametrize(
    ("first", "chance", "pause", "results"),
    [
        (1, 0.8, 1.1, [250]),
        (-1, 0.8, 1.1, [None, 250]),
        (1, 0.8, 1.6, [None, 250]),
        (1, 0.5, 1.7, [250]),
        (1, 0.5, 3, [None, 250]),
        (1, 0.999, 1.1, [None, 250]),
    ],
)
def test_a_doubtful_throw_was_a_feint_if_the_same_side_soon_throws_again(first, chance, pause, results):
    mat = Mat(STACK)
    mat.spot(chance)
    slip(mat)
    reach(mat, first, pause)
    reach(mat, 1, then=0, seconds=0.1)
    mat.throw(*SPREAD)
    assert mat.end() == results


def test_a_doubtful_throw_is_no_feint_for_want_of_arms_to_tell_by():
    mat = Mat(STACK)
    mat.throw(hitting=(), spotted=0.5, then=1.8)
    mat.throw(*SPREAD, then=2)
    assert mat.end() == [None, 250]


def test_a_push_that_spreads_a_pile_is_no_throw_though_it_looks_like_one():
    mat = Mat(STACK)
    mat.throw(pile := front("fox", 655, 360, covers=0.9), slammer(300, 500))
    mat.spot(0.999)
    mat.put(*SPREAD[:3], taking=[pile], then=4)
    assert len(mat.end()) == 1


@pytest.mark.parametrize("top", [SLID, front("fox", 655, 360, covers=0.9)])
def test_a_round_that_left_one_pile_keeps_its_time_when_the_pile_is_hit_again(top):
    mat = Mat(STACK)
    mat.throw(top, then=0)
    rest = mat.time
    mat.wait(0.9)
    slip(mat)
    mat.wait(0.9)
    mat.throw(*SPREAD, hitting=(top,), then=3)
    assert len(mat.end()) == 2
    assert mat.sheet.so_far().rounds[0].time == pytest.approx(rest, abs=0.2)


@pytest.mark.parametrize(
    ("fox", "pause", "results"),
    [(reverse, 0.6, [150]), (front, 0.6, [0]), (reverse, 2.5, [150]), (reverse, 5, [0, None])],
)
def test_spreading_a_stack_that_was_just_hit_shows_what_that_slam_did(fox, pause, results):
    mat = Mat(STACK)
    mat.aim(1)
    mat.throw(SLID, then=pause)
    mat.put(front("owl", 500, 360), fox("fox", 600, 360), front("elk", 700, 360), taking=[SLID], then=3)
    assert mat.end() == results


@pytest.mark.parametrize(("fox", "caveats"), [(reverse, [Caveat.SPREAD_LATE]), (front, [])])
def test_a_slid_stack_is_asked_about_after_all_if_spreading_it_much_later_shows_a_reverse(fox, caveats):
    mat = Mat(STACK)
    mat.aim(1)
    mat.throw(SLID, then=8)
    mat.put(front("owl", 500, 360), fox("fox", 600, 360), front("elk", 700, 360), taking=[SLID], then=3)
    mat.end()
    first = next(step for step in mat.steps if isinstance(step, Ruling))
    assert [doubt.caveat for doubt in mat.keeper.in_hindsight(first, FIELD, ()).verdict.doubts] == caveats


def test_a_stack_that_slid_is_not_taken_for_the_next_when_its_lowest_disc_is_the_first_to_show_again():
    mat = Mat(STACK)
    mat.throw(SLID, lowest := front("elk", 640, 372, visible=0.4), then=0.4)
    mat.put(front("elk", 640, 372), taking=[SLID, lowest], then=0.1)
    mat.put(front("owl", 400, 360), reverse("fox", 500, 360), then=3)
    assert mat.end() == [150]


def test_a_reverse_that_comes_out_of_a_stack_that_slid_counts_though_the_model_is_unsure_of_it():
    mat = Mat(STACK)
    mat.throw(SLID, then=0.6)
    discs = front("owl", 500, 360), reverse("fox", 600, 360, doubt=0.2), front("elk", 700, 360)
    mat.put(*discs, taking=[SLID], then=3)
    assert mat.end() == [150]


def test_a_stack_that_slid_may_be_hit_again_at_once():
    mat = Mat(STACK)
    mat.throw(SLID, then=0.9)
    mat.wait(0.5, hiding=[SLID])
    mat.throw(*SPREAD, hitting=(SLID,))
    assert mat.end() == [0, 250]


def reach(mat, side, then=1.5, seconds=0.2, sleeve=4.5):
    mat.wait(seconds, arm=Arm(1.0, (side, 0), (sleeve,) * 3))
    mat.wait(then)


def miss(mat, side, then=1.7, **arm):
    reach(mat, side, then=0, seconds=0.1, **arm)
    mat.throw(hitting=(), then=then)


@pytest.mark.parametrize(
    ("first", "between", "last", "results"),
    [
        (1, -1, 1, [0, None, 0]),
        (1, 1, -1, [0, 0]),  # the first player hands the Slammer over
        (1, -1, -1, [0, 0]),  # the second fetches it
        (1, 1, 1, [0, 0]),  # they sit side by side
    ],
)
def test_a_miss_of_which_only_the_arm_shows_is_noticed_by_the_sides_that_throws_come_from(
    first, between, last, results
):
    mat = Mat(STACK)
    miss(mat, first)
    reach(mat, between)
    miss(mat, last)
    assert mat.end() == results


@pytest.mark.parametrize(
    ("sides", "results"),
    [
        ((1, -1, -1, 1), [0, 0, None, 0, 0]),
        ((1, -1, 1, -1), [0, 0, 0, 0]),
        ((1, 1, 1, 1), [0, 0, 0, 0]),
        ((1, -1, -1, -1, -1), [0, 0, None, 0, 0, 0]),  # one has come round to the other's side
    ],
)
def test_a_miss_of_which_nothing_shows_is_noticed_once_the_players_have_been_told_apart(sides, results):
    mat = Mat(STACK)
    for side in sides:
        miss(mat, side)
        mat.wait(1)
    assert mat.end() == results


def test_one_arm_twice_adds_no_round_with_no_time_for_a_throw_between():
    mat = Mat(STACK)
    for side in (1, -1, -1):
        miss(mat, side, then=1.4)
    assert mat.end() == [0, 0, None]


def swing(mat, side, then):
    """The fingertips that draw the Slammer back do not show, so it seems to fly."""
    reach(mat, side, then=0, seconds=0.1)
    mat.throw(hitting=(), way=[(STACK.x + side * gap, STACK.y) for gap in (60, 200)], then=then)


@pytest.mark.parametrize(
    ("before", "swings", "last", "pause", "results"),
    [
        (-1, 1, 1, 1.1, [0, 250]),
        (-1, 2, 1, 1.1, [0, 250]),
        (-1, 1, 1, 2.0, [0, 250]),
        (-1, 1, -1, 1.1, [0, 0, 250]),  # it did bounce back
        (-1, 1, -1, 5, [0, 0, 250]),
        (1, 1, 1, 1.1, [0, None, 250]),  # the players look alike
    ],
)
def test_a_slammer_that_goes_back_along_the_arm_was_swung_if_that_arm_throws_next(before, swings, last, pause, results):
    mat = Mat(STACK)
    reach(mat, before, then=0, seconds=0.1)
    mat.throw(hitting=(), way=((640, 300), (640, 150)), then=1.5)
    for _ in range(swings):
        swing(mat, 1, pause)
    reach(mat, last, then=0, seconds=0.1)
    mat.throw(*SPREAD)
    assert mat.end() == results


def test_a_last_miss_that_bounces_back_along_the_arm_is_sure():
    mat = Mat(STACK)
    swing(mat, 1, then=1.5)
    assert mat.end() == [0]


def test_the_turns_after_a_first_swing_that_may_have_been_a_miss_are_not_sure():
    mat = Mat(STACK)
    swing(mat, 1, then=1.1)
    reach(mat, 1, then=0, seconds=0.1)
    mat.throw(*SPREAD)
    assert mat.end() == [None, 250]
    assert mat.sheet.so_far().rounds[1].waits_for == 1


def test_players_on_one_side_are_told_apart_by_their_sleeves():
    mat = Mat(STACK)
    for sleeve in (3, 5.5, 5.5):
        miss(mat, 1, sleeve=sleeve)
        mat.wait(1)
    assert mat.end() == [0, 0, None, 0]


def test_players_who_sit_side_by_side_are_soon_not_asked_about_a_helper_across_the_mat():
    mat = Mat(STACK)
    for _ in range(6):
        reach(mat, -1)
        miss(mat, 1)
    assert mat.end() == [0, None, 0, None, 0, 0, 0, 0]


@pytest.mark.parametrize(("side", "results"), [(-1, [0, None]), (1, [0])])
def test_a_last_throw_of_which_only_the_arm_shows_is_asked_about(side, results):
    mat = Mat(STACK)
    miss(mat, 1)
    reach(mat, side)
    assert mat.end() == results


@pytest.mark.parametrize(("pause", "results"), [(1, [None]), (0, [])])
def test_an_arm_that_comes_to_a_new_stack_before_the_end_may_have_thrown(pause, results):
    mat = Mat()
    mat.put(STACK, then=pause)
    reach(mat, 1)
    assert mat.end() == results


def test_a_hand_that_lets_go_of_the_last_disc_has_thrown_nothing():
    mat = Mat()
    mat.put(STACK, then=0)
    mat.wait(0.1, hiding=[STACK], aim=(STACK.x, STACK.y - 150))
    slip(mat)
    mat.wait(3)
    assert mat.end() == []


def test_one_faint_flight_beside_the_stack_is_asked_about():
    mat = Mat(STACK)
    mat.throw(hitting=(), way=((520, 330),), chance=0.3, then=3)
    assert mat.end() == [None]


def test_an_arm_from_across_the_mat_before_the_first_throw_may_have_built_the_stack():
    mat = Mat(STACK)
    reach(mat, -1)
    miss(mat, 1)
    assert mat.end() == [0]


@pytest.mark.parametrize(("side", "results"), [(-1, [None, 0]), (1, [0])])
def test_a_first_throw_may_have_been_lost_if_the_other_arm_took_aim_before_it(side, results):
    mat = Mat(STACK)
    mat.wait(1)
    mat.wait(0.3, arm=Arm(1.0, (side, 0), (4.5,) * 3), aim=(STACK.x + 130 * side, STACK.y))
    mat.wait(1.5)
    miss(mat, 1)
    assert mat.end() == results


def test_an_arm_that_brings_the_last_disc_of_the_first_stack_has_not_taken_aim():
    mat = Mat(STACK)
    mat.wait(1)
    mat.wait(0.3, arm=Arm(1.0, (-1, 0), (4.5,) * 3), aim=(STACK.x - 130, STACK.y))
    mat.put(replace(STACK, name="fox"), taking=[STACK], then=1.5)
    miss(mat, 1)
    assert mat.end() == [0]


def test_feet_that_pass_for_flights_are_no_sure_miss():
    mat = Mat(STACK)
    mat.spot(0.3)
    for step in range(3):
        mat.wait(0.05, flights=tuple(Flight(mat.time, (600 - 60 * step, y), 0.8) for y in (250, 480)))
    mat.wait(3)
    assert mat.end() == [None]


def test_squaring_the_stack_up_while_a_foot_seems_to_fly_is_no_slam():
    mat = Mat(STACK)
    mat.wait(0.1, hiding=[STACK])
    slip(mat, chance=0.8)
    mat.put(SLID, taking=[STACK], then=0.25)
    mat.throw(*SPREAD, hitting=(SLID,), way=((650, 360), *PAST_THE_STACK))
    assert mat.end() == [250]


@pytest.mark.parametrize(("is_held_again", "results"), [(False, [None]), (True, [])])
def test_a_slammer_that_leaves_the_hand_is_asked_about_though_it_shows_only_once(is_held_again, results):
    mat = Mat(STACK)
    mat.aim(1)
    slip(mat, (560, 40), 0.5)
    mat.aim(1, 0.3 * is_held_again)
    mat.wait(4)
    assert mat.end() == results


def test_a_throw_at_a_thing_that_the_detector_overlooks_is_asked_about():
    mat = Mat()
    mat.wait(0.05, unexplained=True)
    mat.wait(1)
    mat.throw(hitting=(), way=((520, 330),), chance=0.5, spotted=0.2, then=4)
    assert mat.end() == [None]


@pytest.mark.parametrize("last_pause", [2.2, 2.6, 3.0])
def test_a_scatter_is_not_lost_to_the_question_about_the_miss_before_it(last_pause):
    mat = Mat()
    mat.wait(0.05, unexplained=True)
    for pause in (4, last_pause):
        mat.throw(hitting=(), then=pause)
    mat.throw(*SPREAD, hitting=(), then=4)
    assert len(mat.end()) == 3


def test_a_miss_is_noticed_among_spares_that_have_lain_there_from_the_start():
    mat = Mat(spares=[front(f"spare {x}", x, 120) for x in (300, 500, 800, 1000)])
    mat.put(STACK)
    mat.throw(slammer(300, 500), hitting=(), then=3)
    assert mat.end() == [0]


@pytest.mark.parametrize(("is_held", "results"), [(True, [0]), (False, [None])])
def test_a_disc_that_is_held_still_to_take_aim_leaves_no_doubt_which_is_the_stack(is_held, results):
    mat, other = Mat(front("owl", 640, 360)), front("ram", 780, 360)
    sighting = mat.sight(other)
    mat.wait(0.05, arrivals=(Arrival(sighting, mat.time, mat.time, by_hand=True),))
    mat.wait(2, **({"reached": frozenset([sighting]), "limbs": HAND, "aim": (780, 360)} if is_held else {}))
    mat.throw(slammer(300, 500), hitting=(other,), then=4)
    assert mat.end() == results


def test_a_miss_comes_before_the_hit_that_follows_it_at_once():
    mat = Mat(STACK)
    slip(mat)
    mat.spot(0.999)
    for _ in range(3):
        mat.wait(0.35, stirring=True)
        slip(mat)
    mat.throw(*SPREAD, then=4)
    assert mat.end() == [None, 250]


def test_a_stack_that_seems_to_slide_is_no_sure_slam_unless_the_slammer_shows():
    mat = Mat(STACK)
    mat.throw(SLID, way=((20, 600),), chance=0.3, spotted=0.8, then=4)
    assert mat.end() == [None]


def test_a_disc_that_rolls_by_late_does_not_make_two_rounds_of_one_throw():
    mat = Mat(STACK)
    mat.throw(*SPREAD[:2], way=(), then=0)
    mat.wait(1.2, stirring=True)
    mat.throw(SPREAD[2], hitting=(), spotted=0, then=4)
    assert mat.end() == [250]


def test_a_stack_that_has_not_shown_since_the_throw_is_not_taken_to_have_stayed():
    mat = Mat(STACK)
    slip(mat, (600, 300), 0.4)
    mat.wait(0.3, stirring=True)
    mat.spot(0.999)
    mat.wait(0.9, hiding=[STACK], stirring=True)
    mat.throw(*SPREAD, spotted=0, then=4)
    assert mat.end() == [250]


@pytest.mark.parametrize(("chance", "is_turn_sure"), [(0.15, False), (0.8, False), (0.95, True)])
def test_the_turns_after_a_faint_throw_are_not_sure(chance, is_turn_sure):
    mat = Mat(STACK)
    mat.throw(hitting=(), spotted=chance, then=4)
    mat.throw(*SPREAD, then=2)
    assert mat.end() == [None, 250]
    assert mat.sheet.so_far().rounds[1].needs_review is not is_turn_sure


def test_a_doubtful_throw_after_which_the_stack_is_gone_was_no_feint():
    mat = Mat(STACK)
    mat.spot(0.9)
    mat.put(lone := reverse("fox", 800, 300), taking=[STACK], then=0.9)
    mat.spot(0.6)
    slip(mat)
    mat.put(STACK, taking=[lone], then=0.9)
    mat.throw(*SPREAD, then=3)
    assert mat.end()[0] is None


def test_a_mirror_leaves_no_doubt_about_a_miss():
    mat = Mat(STACK)
    mat.keeper.caveats = (Caveat.MIRRORED,)
    mat.throw(hitting=(), then=3)
    assert mat.end() == [0]


def test_a_faint_throw_at_a_stack_that_is_found_only_afterwards_is_asked_about():
    mat = Mat()
    mat.wait(1, unexplained=True)
    mat.throw(slammer(300, 500), hitting=(), spotted=0.5, then=0)
    mat.wait(0.05, arrivals=(Arrival(mat.sight(STACK), 0, 0.5),))
    mat.wait(4)
    assert mat.end() == [None]


def test_a_miss_shows_that_a_stack_stood_though_it_was_not_found():
    turns = Turns()
    for time, side, has_stack in ((2, 1, False), (8, -1, False), (12, -1, True)):
        turns.update(Observation(time, arm=Arm(1.0, (side, 0), (4.5,) * 3)), has_stack, is_strewn=False)
        overlooked = turns.thrown(time, stack_stays=time == 8)
    assert 9 <= overlooked <= 11


@pytest.mark.parametrize(("chance", "results"), [(0, []), (0.3, [None])])
def test_fronts_that_come_out_from_under_a_hand_that_seemed_to_throw_are_asked_about(chance, results):
    mat = Mat(STACK)
    mat.wait(0.3, hiding=[STACK])
    mat.spot(chance)
    mat.wait(0.6, hiding=[STACK])
    mat.put(front("owl", 400, 200), front("fox", 600, 200), front("elk", 800, 200), taking=[STACK], then=4)
    assert mat.end() == results


def test_a_disc_that_is_slid_off_a_stack_that_slid_is_no_second_throw():
    mat = Mat(STACK)
    mat.throw(SLID, then=0.6)
    mat.put(front("owl", 500, 360), fox := reverse("fox", 655, 360, covers=0.9), taking=[SLID], then=1.2)
    mat.wait(0.2, hiding=[fox], aim=(655, 400))
    slip(mat, (655, 440), 0.8)
    mat.put(reverse("fox", 655, 500), front("elk", 655, 360), taking=[fox], then=3)
    assert mat.end() == [150]


def test_a_spread_soon_after_a_throw_that_seemed_to_do_nothing_is_no_sure_slam():
    mat = Mat(STACK)
    mat.spot(0.999)
    mat.wait(1.3)
    mat.aim(1)
    mat.put(front("owl", 500, 360), reverse("fox", 600, 360), front("elk", 700, 360), taking=[STACK], then=4)
    assert mat.end() == [None, None]


def test_a_swing_off_to_the_side_is_no_sure_miss_if_the_same_arm_throws_at_once():
    mat = Mat(STACK)
    reach(mat, 1, then=0, seconds=0.1)
    mat.throw(hitting=(), way=((640, 300), (640, 150)), then=0)
    mat.wait(0.9, stirring=True)
    reach(mat, 1, then=0, seconds=0.1)
    mat.throw(*SPREAD, then=4)
    assert mat.end() in ([250], [None, 250])


@pytest.mark.parametrize(("spotted", "waits_for"), [(0.999, None), (0, 1)])
def test_the_turns_after_a_scatter_with_neither_a_stack_nor_a_spotted_throw_are_not_sure(spotted, waits_for):
    mat = Mat()
    mat.throw(*SPREAD, hitting=(), spotted=spotted, then=2)
    mat.gather(STACK)
    mat.throw(*SPREAD)
    assert mat.end() == [None, 250]
    assert mat.sheet.so_far().rounds[1].waits_for == waits_for


@pytest.mark.parametrize(("side", "is_turn_sure"), [(-1, True), (1, False)])
def test_an_unsure_miss_by_the_arm_in_turn_leaves_the_turns_sure_unless_that_arm_throws_again(side, is_turn_sure):
    mat = Mat(STACK)
    miss(mat, -1)
    mat.wait(1)
    reach(mat, 1, then=0, seconds=0.1)
    mat.throw(hitting=(), way=((640, 300),), chance=0.5, spotted=0.5, then=6)
    reach(mat, side, then=0, seconds=0.1)
    mat.throw(*SPREAD, then=2)
    assert mat.end()[:2] == [0, None]
    assert mat.sheet.so_far().rounds[-1].needs_review is not is_turn_sure


def test_a_stack_that_slid_may_still_be_spread_though_a_fingertip_seemed_to_begin_another_throw():
    mat = Mat(STACK)
    mat.throw(SLID, then=0)
    mat.wait(0.7, stirring=True)
    slip(mat)
    mat.wait(0.3, hiding=[SLID])
    mat.put(front("owl", 500, 360), reverse("fox", 600, 360), front("elk", 700, 360), taking=[SLID], then=4)
    assert mat.end() == [150]


def test_a_slam_under_the_hand_is_one_round_though_only_a_disc_that_rolls_by_later_is_seen_to_move():
    mat = Mat(STACK)
    mat.aim(1)
    mat.spot(0.999)
    mat.put(*SPREAD[:3], taking=[STACK], then=0)
    mat.wait(0.7, stirring=True)
    mat.throw(hitting=(), way=((600, 300), (590, 290), (580, 280)), chance=0.4, spotted=0, then=4)
    assert len(mat.end()) == 1


def test_the_turns_are_not_sure_after_a_throw_at_what_may_be_a_spare():
    mat = Mat(spares=(front("bat", 300, 150), front("ram", 950, 550)))
    mat.spot(0.99)
    mat.put(STACK, then=4)
    mat.throw(*SPREAD, then=4)
    mat.end()
    assert [each.waits_for for each in mat.sheet.so_far().rounds] == [None, 1]


def test_an_unspotted_scatter_with_no_stack_is_kept_though_the_players_never_keep_still_for_long():
    mat = Mat()
    mat.throw(*SPREAD, hitting=(), spotted=0, then=0)
    for _ in range(4):
        mat.wait(0.6)
        mat.wait(0.1, stirring=True)
    assert mat.keeper.tracker.has_round or mat.results == [None]


def test_a_stack_that_slid_is_waited_for_while_a_child_pauses_between_two_of_its_discs():
    mat = Mat(STACK)
    mat.throw(SLID, then=0.6)
    mat.put(front("owl", 500, 360), elk := front("elk", 655, 360, covers=0.9), taking=[SLID], then=1.2)
    mat.put(front("elk", 655, 500), reverse("fox", 655, 360), taking=[elk], then=3)
    assert mat.end() == [150]


@pytest.mark.parametrize(
    ("chance", "pause", "side", "results"),
    [
        (0.15, 4, 1, [0, 250]),
        (0.15, 4, -1, [0, None, 250]),
        (0.15, 6, 1, [0, None, 250]),  # and no second question, about a miss after it
        (0.95, 2, 1, [0, 250]),
        (0.95, 2, -1, [0, None, 250]),
    ],
)
def test_a_doubtful_throw_by_the_arm_in_turn_was_a_swing_if_that_arm_throws_next(chance, pause, side, results):
    mat = Mat(STACK)
    miss(mat, -1)
    mat.wait(1)
    reach(mat, 1, then=0, seconds=0.1)
    mat.spot(chance)
    slip(mat)
    mat.wait(pause)
    reach(mat, side, then=0, seconds=0.1)
    mat.throw(*SPREAD, then=2)
    assert mat.end() == results


def test_a_disc_that_rolls_past_the_first_to_land_is_no_throw_at_it():
    rolling = [(560 + 5 * step, 450) for step in range(20)]
    mat = Mat(STACK, stakes={"A": (Disc(200, "A"),), "B": (Disc(200, "B"),)})
    mat.spot(0.999)
    for x in (630, 620, 610):
        mat.wait(0.05, hiding=[STACK], flights=(Flight(mat.time, (x, 360), 0.4),))
    mat.put(front("fox", 500, 360), taking=[STACK], then=0.8)
    mat.spot(0.5)
    mat.throw(reverse("owl", 700, 440), hitting=(), way=rolling, chance=0.3, spotted=0, then=5)
    assert len(mat.end()) == 1


def test_a_stack_that_slid_keeps_its_time_though_the_next_hand_comes_before_the_players_keep_still():
    mat = Mat(STACK)
    mat.throw(SLID, then=0)
    rest = mat.time
    mat.wait(1.5, stirring=True)
    slip(mat)
    mat.wait(0.9)
    mat.throw(*SPREAD, hitting=(SLID,), then=3)
    assert mat.end() == [0, 250]
    assert mat.sheet.so_far().rounds[0].time == pytest.approx(rest, abs=0.2)


@pytest.mark.parametrize(
    ("landing", "is_asked"), [((), False), ((SLID,), False), ((SLID, reverse("fox", 640, 250)), True)]
)
def test_the_order_of_the_arms_makes_no_sure_miss_of_a_throw_after_which_the_stack_has_moved(landing, is_asked):
    mat = Mat(STACK)
    miss(mat, -1)
    mat.wait(1)
    reach(mat, 1, then=0, seconds=0.1)
    mat.spot(0.999)
    mat.wait(0.4, hiding=[STACK])
    mat.put(*landing, taking=[STACK] if landing else [], then=4)
    mat.gather(STACK)
    miss(mat, -1)
    mat.end()
    doubtful = [step for step in mat.steps if isinstance(step, Ruling)][1]
    assert doubtful.verdict.needs_review
    assert mat.keeper.in_hindsight(doubtful, FIELD, ()).verdict.needs_review is is_asked


def test_a_slam_is_one_round_though_a_sibling_hides_the_stack_while_its_last_disc_rolls():
    mat, first = Mat(STACK), replace(SPREAD[2], y=600)
    mat.spot(0.999)
    for place in PAST_THE_STACK:
        mat.wait(0.05, hiding=[STACK], flights=(Flight(mat.time, place, 0.9),))
    mat.wait(0.6, hiding=[STACK])
    mat.wait(0.05, hiding=[STACK], arrivals=(Arrival(mat.sight(first), mat.time - 0.6, mat.time, True),))
    mat.wait(0.4, hiding=[STACK])
    mat.throw(*SPREAD[:2], SPREAD[3], spotted=0, then=4)
    assert mat.end() == [250]


@pytest.mark.parametrize(("side", "results"), [(1, [0, 250]), (-1, [0, None, 250])])
def test_a_faint_throw_by_an_unseen_arm_was_none_if_the_player_in_turn_throws_soon_after(side, results):
    mat = Mat(STACK)
    miss(mat, -1)
    mat.wait(1)
    mat.spot(0.3)
    mat.wait(2)
    reach(mat, side, then=0, seconds=0.1)
    mat.throw(*SPREAD, then=2)
    assert mat.end() == results


def test_a_pile_that_lost_only_its_top_is_spread_and_not_hit_again_though_the_hand_seems_to_aim():
    mat, pile = Mat(STACK), front("elk", 590, 360, covers=0.9)
    mat.throw(replace(STACK, x=690, covers=0), pile, then=0.6)
    mat.wait(0.2, hiding=[pile], aim=(pile.x, pile.y))
    mat.put(front("elk", 560, 250), reverse("fox", 590, 360), taking=[pile], then=3)
    assert mat.end() == [150]


def faint_miss(mat, side, chance, then):
    reach(mat, side, then=0, seconds=0.1)
    mat.spot(chance)
    slip(mat)
    mat.wait(then)


def hit(mat, side, top=STACK):
    reach(mat, side, then=0, seconds=0.1)
    mat.throw(*SPREAD, hitting=(top,), then=3)


@pytest.mark.parametrize("chances", [(0.85, 0.6), (0.85, 0.85), (0.6, 0.6)])
def test_two_faint_misses_of_a_quick_rally_are_no_swings_before_the_hit(chances):
    mat = Mat(STACK)
    miss(mat, -1, then=2.7)
    for side, chance in zip((1, -1), chances, strict=True):
        faint_miss(mat, side, chance, then=2)
    hit(mat, 1)
    assert mat.end() == [0, None, None, 250]
    assert [each.verdict.doubts[0].caveat for each in mat.sheet.so_far().rounds[1:3]] == [Caveat.MAYBE_MISS] * 2


@pytest.mark.parametrize("chance", [0.15, 0.5, 0.85])
def test_a_faint_throw_is_no_swing_if_the_other_arm_has_come_to_the_stack_since(chance):
    mat = Mat(STACK)
    miss(mat, -1, then=2.7)
    faint_miss(mat, 1, chance, then=1.7)
    reach(mat, -1)
    hit(mat, 1)
    assert mat.end() == [0, None, None, 250]


@pytest.mark.parametrize("chance", [0.5, 0.85])
def test_a_faint_throw_is_no_swing_if_a_disc_has_flipped_under_the_hand(chance):
    mat = Mat(STACK)
    miss(mat, -1, then=2.7)
    reach(mat, 1, then=0, seconds=0.1)
    mat.spot(chance)
    mat.wait(0.4, hiding=[STACK])
    mat.put(SLID, reverse("fox", 640, 250), taking=[STACK])
    mat.gather(STACK)
    hit(mat, 1)
    assert mat.end()[:2] == [0, None]


@pytest.mark.parametrize("seconds", [1.5, 3])
def test_a_stack_that_slid_from_under_a_resting_hand_may_be_hit_again(seconds):
    mat, slid = Mat(STACK), replace(STACK, x=700)
    mat.spot(0.999)
    for place in PAST_THE_STACK:
        mat.wait(0.05, hiding=[STACK], flights=(Flight(mat.time, place, 0.9),))
    mat.wait(0.4, hiding=[STACK])
    mat.wait(0.05, hiding=[STACK], arrivals=(Arrival(mat.sight(slid), mat.time - 0.4, mat.time, True),))
    mat.wait(seconds, hiding=[STACK])
    mat.throw(*SPREAD, hitting=(STACK, slid), then=3)
    assert mat.end()[1:] == [250]


def test_an_open_round_takes_no_discs_that_show_after_the_next_throw():
    mat, pile = Mat(STACK), front("elk", 650, 360, covers=0.9)
    mat.throw(pile, front("owl", 400, 200), then=1)
    mat.spot(0.999)
    mat.wait(1.2, hiding=[pile])
    mat.put(reverse("fox", 550, 360, visible=0.5), front("elk", 650, 500), taking=[pile], then=0)
    mat.wait(4)
    assert len(mat.end()) == 2
    assert 550 not in [call.x for call in mat.sheet.so_far().rounds[0].verdict.discs]


def test_the_other_arm_that_squares_the_stack_up_just_before_the_throw_has_not_missed():
    mat = Mat(STACK)
    miss(mat, -1, then=2.7)
    faint_miss(mat, -1, 0.3, then=1.1)
    hit(mat, 1)
    assert mat.end() == [0, 250]


@pytest.mark.parametrize("pushed", [(reverse("owl", 640, 400),), (reverse("owl", 640, 400), front("fox", 650, 410))])
def test_a_reverse_that_hardly_moves_in_a_rushed_slam_is_no_stack_that_slid(pushed):
    mat = Mat(STACK, stakes=None)
    mat.throw(owl := reverse("owl", 560, 420), fox := front("fox", 400, 200))
    mat.put(*pushed, taking=[fox, owl], then=0.1)
    mat.throw(reverse("owl", 600, 430), front("fox", 730, 420), hitting=pushed, way=((600, 380), (520, 200)), then=3)
    assert mat.end() in ([200, 200], [200, None])
    assert sorted(call.state for call in mat.verdict.discs) == ["artwork_up", "reverse_up"]


def test_a_disc_that_rolls_edge_on_for_a_while_does_not_end_its_slam_as_a_miss():
    mat = Mat(STACK)
    mat.spot(0.999)
    for place in PAST_THE_STACK:
        mat.wait(0.05, flights=(Flight(mat.time, place, 0.9),), stirring=True)
    mat.wait(1, stirring=True)
    mat.throw(*SPREAD, chance=0.4, spotted=0, then=4)
    assert mat.end() == [250]


@pytest.mark.parametrize(("chance", "later"), [(0.3, []), (0.999, [None])])
def test_the_last_disc_that_is_slid_onto_the_next_stack_is_no_faint_throw(chance, later):
    owl, fox, elk, thrown = SPREAD
    mat, pile = Mat(STACK), front("elk", 640, 360, covers=0.9)
    mat.throw(*SPREAD, front("bat", 900, 150, visible=0.4))
    mat.put(pile, taking=[owl, elk, thrown])
    mat.spot(chance)
    mat.put(front("fox", 640, 360, covers=0.9), taking=[pile, fox], then=7)
    assert mat.end()[1:] == later


def test_a_miss_keeps_its_own_time_though_something_has_stirred_since_the_hit_before_it():
    mat = Mat(STACK)
    mat.throw(SLID, then=0)
    mat.wait(1.8, stirring=True)
    missed_at = mat.time
    mat.spot(0.999)
    mat.wait(1.2, stirring=True)
    mat.wait(4)
    assert mat.end() == [0, None]
    hit, miss = (step.evidence.time for step in mat.steps if isinstance(step, Ruling))
    assert hit < missed_at - 1 < missed_at < miss
