"""What is a round, and what is none."""

from dataclasses import replace

import pytest
from following.table import BY_HAND, BY_ITSELF, STACK, THROW, Table, front, reverse, slammer

from slamvision.judge.following.motion import Motion
from slamvision.judge.verdict import Kind, Question
from slamvision.rules import Mode, State

SPREAD = reverse("owl", 400, 200), front("fox", 700, 300), reverse("elk", 800, 500)
LAID_OUT = reverse("owl", 400, 200), reverse("fox", 500, 200), reverse("elk", 600, 200)
FLAT_STACK, SPARE = replace(STACK, covers=0.1), front("bee", 410, 200)
OVER_STACK = (560, 300, 760, 720)
SUDDEN = Motion(seconds=0.6)


def test_a_slam_passes_through_the_phases_and_gets_one_verdict():
    table = Table()
    table.show()
    table.show(STACK)
    table.show(slammer(600, 280), hand=OVER_STACK)
    table.show(*SPREAD, slammer(300, 500), after=THROW)
    table.show(*SPREAD[1:])
    table.show(STACK)
    table.end()
    assert table.phases == ["waiting", "ready", "moving", "reading", "verdict", "clearing", "ready"]
    assert table.results == [250]
    assert table.rulings[0].time == 8


def test_a_miss_scores_nothing_and_leaves_the_stack_ready(table):
    table.show(STACK, slammer(300, 500), after=THROW)
    assert table.phases[-2:] == ["verdict", "ready"]
    assert [call.state for call in table.verdict.pool_calls] == [State.ARTWORK_UP] * 3
    table.show(STACK, after=replace(THROW, seconds=2.0))  # the Slammer flew out of the picture
    table.show(*SPREAD, after=THROW)
    assert table.results == [0, 0, 250]


@pytest.mark.parametrize("moved", [replace(STACK, x=660), replace(STACK, angle=1.0), replace(STACK, name="fox")])
def test_any_other_stack_is_uncovered(table, moved):
    table.show(moved, slammer(300, 500), after=THROW)
    assert (table.results, table.phases[-1]) == ([], "uncover")


@pytest.mark.parametrize(
    "stills",
    [
        pytest.param([(STACK, slammer(250, 600))], id="laying down the Slammer"),
        pytest.param([(front("fox", 500, 300, covers=0.9),)], id="restacking"),
        pytest.param([LAID_OUT, (STACK,)], id="laying out the stakes"),
        pytest.param([(front("fox", 640, 360), front("owl", 400, 300)), (STACK,)], id="a pause while reshuffling"),
        pytest.param([(), (STACK,)], id="picking the stack up"),
    ],
)
def test_handling_the_stack_is_no_round(table, stills):
    for things in stills:
        table.show(*things)
    table.end()
    assert table.results == []


def test_nothing_after_the_verdict_is_a_round(table):
    table.show(*SPREAD, after=THROW)
    table.show(replace(SPREAD[0], x=430), *SPREAD[1:])
    table.show(*SPREAD[1:], slammer(300, 500), after=THROW)  # tossed back
    table.show(front("owl", 640, 360), SPREAD[2], after=replace(BY_HAND, flights=4))
    table.show(STACK)
    table.end()
    assert table.results == [250]


def test_a_hand_that_aims_and_withdraws_is_only_remarked_on(table):
    table.show(slammer(600, 280), hand=OVER_STACK)
    table.show(STACK, after=SUDDEN)
    assert table.results == []
    assert "unseen round" in table.remarks[0]


def test_a_slammer_that_is_snatched_up_is_no_certain_miss(table):
    table.show(STACK, slammer(250, 600))
    table.show(STACK, after=replace(THROW, seconds=0.7))  # a hand as bright as the floor passes for a flying thing
    assert table.results == [None]
    assert "picked up" in table.verdict.doubts[0].advice


def test_an_unseen_miss_shows_when_the_other_player_aims(table):
    table.show(slammer(600, 280), hand=OVER_STACK)
    table.show(STACK, after=SUDDEN)
    table.show(slammer(600, 400), hand=(560, 0, 760, 380))
    table.show(*SPREAD, after=THROW)
    assert (table.results, [ruling.time for ruling in table.rulings]) == ([None, 250], [8, 12])
    assert "missed" in table.rulings[0].verdict.doubts[0].advice


@pytest.mark.parametrize(
    ("stack", "second_hand"), [(STACK, OVER_STACK), (replace(STACK, angle=1.0), (560, 0, 760, 380))]
)
def test_aiming_twice_or_at_another_stack_is_no_miss(table, stack, second_hand):
    table.show(slammer(600, 280), hand=OVER_STACK)
    table.show(stack)
    table.show(slammer(600, 340), hand=second_hand)
    table.show(*SPREAD, after=THROW)
    assert table.results == [250]


def test_only_the_top_of_a_stack_that_was_slammed_is_taken_for_a_front(table):
    table.show(front("fox", 500, 300, covers=0.9))
    table.show(*SPREAD, after=THROW)
    assert table.stack_tops == ["fox"]


def test_a_slammer_beside_the_stack_with_no_throw_seen_needs_review(table):
    table.show(STACK, slammer(740, 360))
    table.show(STACK)
    assert [doubt.question for doubt in table.verdict.doubts] == [Question.SLAM]


def test_an_aim_whose_hand_went_unnoticed_is_no_round(table):
    table.show(STACK, slammer(740, 360), after=SUDDEN)
    table.show(*SPREAD, after=THROW)
    assert table.results == [250]


def test_discs_that_scatter_at_once_need_no_flight_to_be_seen(table):
    table.show(*SPREAD, after=SUDDEN)
    assert table.results == [250]


def test_a_slam_that_was_gathered_before_any_clear_picture_needs_review(table):
    table.show(front("fox", 500, 300, covers=0.9), after=replace(THROW, seconds=6, handled_seconds=4))
    assert (table.results, table.verdict.flipped_power, table.verdict.most_power) == ([None], 0, 400)
    table.show(*SPREAD, after=THROW)
    assert table.results == [None, 250]


def test_a_slam_whose_stack_was_never_seen_needs_review(table):
    table.show(*SPREAD, after=THROW)
    table.show(front("owl", 500, 500), reverse("fox", 600, 150), front("elk", 900, 300), after=THROW)
    assert table.results == [250, None]


def test_a_stack_that_showed_only_beside_a_hand_is_enough(table):
    table.show(*SPREAD, after=THROW)
    table.show(STACK, hand=(800, 300, 1000, 720))
    table.show(front("owl", 500, 500), reverse("fox", 600, 150), front("elk", 900, 300), after=THROW)
    assert table.results == [250, 150]


def test_no_verdict_comes_while_a_hand_rests_on_the_field(table):
    table.show(*SPREAD[:2], after=THROW, hand=(740, 440, 900, 720))
    assert table.results == []
    table.show(*SPREAD, after=SUDDEN)
    assert (table.results, table.rulings[0].time) == ([250], 6)


def test_a_hand_that_stays_to_the_end_leaves_a_round_to_review(table):
    table.show(*SPREAD[:2], after=THROW, hand=(740, 440, 900, 720))
    table.end()
    assert table.results == [None]


def test_a_short_rest_is_enough_once_a_hand_comes(table):
    table.show(*SPREAD, after=THROW, lasts=False)
    assert table.results == []
    table.show(STACK)
    assert table.results == [250]


def test_a_pause_in_a_wobble_is_not_the_result(table):
    table.show(*SPREAD, after=THROW, lasts=False)
    table.show(front("owl", 420, 200), *SPREAD[1:], after=BY_ITSELF)
    assert (table.results, table.rulings[0].time) == ([50], 8)


def test_the_stack_is_followed_through_a_bump(table):
    table.bump = 50
    table.show(STACK, after=Motion(arm=False))
    table.show(STACK, slammer(300, 500), after=THROW)
    assert table.results == [0]


def test_a_spare_disc_in_the_field_is_not_scored():
    table, spare = Table(), reverse("fox", 1000, 120)
    table.show(replace(STACK, covers=0.1), spare)
    table.show(*SPREAD, spare, after=THROW)
    assert [other.kind for other in table.verdict.others] == [Kind.SPARE]
    table.show(replace(STACK, covers=0.1), spare)
    assert table.phases[-1] == "ready"
    table.show(replace(STACK, covers=0.1), spare, slammer(300, 500), after=THROW)
    assert table.results == [250, 0]


@pytest.mark.parametrize(
    ("aims", "after", "result"),
    [
        pytest.param(True, LAID_OUT, 400, id="a hit that covers the spare"),
        pytest.param(True, (SPARE, *SPREAD[1:], reverse("owl", 500, 500)), 250, id="a hit"),
        pytest.param(False, LAID_OUT, None, id="the same with no pause to aim"),
        pytest.param(True, (FLAT_STACK, SPARE, slammer(300, 500)), None, id="a miss"),
    ],
)
def test_a_spare_beside_a_stack_that_looks_flat_loses_no_round(aims, after, result):
    table = Table()
    table.show(FLAT_STACK, SPARE)
    if aims:
        table.show(SPARE, slammer(600, 280), hand=OVER_STACK)
    table.show(*after, after=replace(THROW, seconds=0.5))
    table.end()
    assert table.results == [result]


def test_a_recording_that_begins_with_spread_discs_has_no_round_yet():
    table = Table()
    table.show(*SPREAD)
    table.show(STACK)
    table.end()
    assert table.results == []


def test_a_flight_that_takes_too_long_is_taken_for_slow_motion(table):
    table.show(*SPREAD, after=replace(THROW, flight_seconds=9))
    assert "slow motion" in table.verdict.doubts[0].advice


@pytest.mark.parametrize(("mode", "result"), [(Mode.TRAINING, 0), (Mode.TAKEOVER, None)])
def test_a_missed_stack_at_the_border_matters_only_in_takeover(mode, result):
    table, stack = Table(mode=mode), replace(STACK, x=240)
    table.show(stack)
    table.show(stack, after=THROW)
    assert table.results == [result]


@pytest.mark.parametrize(("gap", "warned"), [(1.5, False), (3.0, True)])
def test_a_gap_that_may_hide_a_miss_is_pointed_out(table, gap, warned):
    table.show(STACK, after=Motion(seconds=gap, longest_gap=gap))
    assert table.results == []
    assert any("no picture came for 3 s" in remark for remark in table.remarks) == warned
