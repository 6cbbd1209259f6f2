"""The first still fixes what it shows, and later ones add what comes out of a pile."""

from dataclasses import replace

import pytest
from following.table import POWERS, STACK, THROW, Table, front, reverse, slammer

from slamvision.judge.setting import Known
from slamvision.judge.verdict import Question
from slamvision.rules import Disc, Reason

OWL = reverse("owl", 400, 200)
PILE = front("fox", 700, 400, covers=0.9)
FOX_ASIDE = front("fox", 850, 400)
ELK_UNDER = reverse("elk", 703, 404)


def reasons(table: Table) -> dict:
    return {call.power: call.reason for call in table.verdict.discs if call.reason}


def test_the_verdict_comes_as_soon_as_the_pile_is_uncovered(table):
    table.show(OWL, PILE, after=THROW)
    assert (table.results, table.examined) == ([], 0)
    assert table.steps[-1].advice == "one disc is hidden: uncover the pile in the middle"
    table.show(OWL, FOX_ASIDE, ELK_UNDER)
    assert (table.results, table.rulings[0].time, table.rulings[0].still.time) == ([250], 6, 8)


def test_a_disc_keeps_its_call_wherever_it_is_slid(table):
    table.show(reverse("owl", 200, 200), reverse("fox", 700, 400, covers=0.9), after=THROW)
    table.show(reverse("owl", 400, 200), reverse("fox", 1150, 400), front("elk", 703, 404))
    assert (table.results, reasons(table)) == ([150], {200: Reason.EDGE})


def test_a_disc_keeps_its_call_when_it_is_lifted_out_of_the_picture(table):
    table.show(front("owl", 400, 200), reverse("fox", 700, 400, covers=0.9), after=THROW)
    table.show(front("owl", 400, 200), ELK_UNDER)
    assert table.results == [200]


def test_a_disc_from_a_pile_lay_where_the_pile_did(table):
    table.show(OWL, PILE, after=THROW)
    table.show(OWL, FOX_ASIDE, reverse("elk", 1150, 400))
    assert table.results == [250]


def test_a_pile_at_the_border_leaves_its_hidden_disc_to_people(table):
    table.show(OWL, replace(PILE, x=1030), after=THROW)
    table.show(OWL, FOX_ASIDE, reverse("elk", 700, 500))
    assert [doubt.question for doubt in table.verdict.doubts] == [Question.BORDER]


def test_a_disc_that_is_dropped_back_is_off_the_field(table):
    table.show(OWL, FOX_ASIDE, after=THROW)
    assert "hidden or off the field" in table.steps[-1].advice
    table.show(OWL, FOX_ASIDE, reverse("elk", 600, 500))
    assert (table.results, reasons(table)) == ([200], {50: Reason.OFF_FIELD})


OUT_LEFT = ((190.0, 380.0), (90.0, 385.0))
OUT_RIGHT = ((1150.0, 300.0),)
SLAMMER = slammer(640, 600)


@pytest.mark.parametrize(
    ("outbound", "others", "elk", "result"),
    [
        pytest.param(OUT_LEFT, [SLAMMER], reverse("elk", 500, 550), None, id="a disc flew out"),
        pytest.param(OUT_LEFT + OUT_RIGHT, [], reverse("elk", 500, 550), None, id="so did the Slammer"),
        pytest.param(OUT_LEFT, [], reverse("elk", 500, 550), 250, id="only the Slammer did"),
        pytest.param(OUT_LEFT, [slammer(80, 390)], reverse("elk", 500, 550), 250, id="it came down there"),
        pytest.param(OUT_LEFT[::-1], [SLAMMER], reverse("elk", 500, 550), 250, id="it bounced back"),
        pytest.param(OUT_LEFT, [SLAMMER], ELK_UNDER, 250, id="this one lies where the pile did"),
        pytest.param(OUT_LEFT, [SLAMMER], front("elk", 500, 550), 200, id="it scores nothing either way"),
    ],
)
def test_a_disc_that_may_have_been_put_back_while_uncovering_is_left_to_people(table, outbound, others, elk, result):
    table.show(OWL, PILE, *others, after=replace(THROW, outbound=outbound))
    table.show(OWL, FOX_ASIDE, elk, *others)
    assert table.results == [result]


def test_a_pattern_in_the_floor_is_not_taken_for_an_uncovered_disc():
    table, pattern = Table(), reverse("owl", 100, 100, visible=0.3)
    table.show(STACK, pattern)
    table.show(OWL, PILE, pattern, after=THROW)
    table.show(OWL, FOX_ASIDE, ELK_UNDER, replace(pattern, sighted=False))
    assert table.results == [250]


def test_faces_in_plain_view_are_read_while_people_uncover(table):
    table.show(OWL, PILE, reverse("elk", 720, 400, visible=0.3, sighted=False), after=THROW)
    for _ in range(5):
        table.follower.use_spare_time()
    assert table.examined == 2


def test_a_disc_that_was_overlooked_is_not_off_the_field(table):
    elk = reverse("elk", 600, 500)
    table.show(OWL, FOX_ASIDE, replace(elk, sighted=False), after=THROW)
    table.show(OWL, FOX_ASIDE, elk)
    assert table.results == [250]


def test_a_disc_that_is_overlooked_later_stays(table):
    table.show(front("owl", 400, 200), PILE, after=THROW)
    table.show(front("owl", 400, 200, sighted=False), FOX_ASIDE, ELK_UNDER)
    assert table.results == [50]


def test_a_better_view_adds_the_power(table):
    table.show(OWL, front("fox", 700, 400), reverse("elk", 725, 400, visible=0.35), after=THROW)
    table.show(OWL, FOX_ASIDE, reverse("elk", 600, 550))
    assert table.results == [250]


def test_a_disc_that_is_turned_over_is_pointed_out(table):
    table.show(OWL, PILE, after=THROW)
    table.show(OWL, reverse("fox", 850, 400), front("elk", 703, 404))
    table.end()
    assert "turned over" in table.verdict.doubts[0].advice
    assert table.verdict.flipped_power == 200


def test_a_lifted_disc_that_is_put_back_ends_that_doubt(table):
    table.show(OWL, PILE, after=THROW)
    table.show(OWL, ELK_UNDER)
    assert table.results == []
    table.show(OWL, ELK_UNDER, FOX_ASIDE)
    assert table.results == [250]


def test_a_pile_that_is_gathered_unseen_needs_review(table):
    table.show(OWL, PILE, after=THROW)
    table.show(front("owl", 700, 400, covers=0.9))
    assert (table.results, table.verdict.flipped_power, table.verdict.missing) == ([None], 200, 1)
    assert table.phases[-1] == "ready"


def test_the_next_slam_ends_the_wait(table):
    table.show(replace(STACK, x=700), after=THROW)
    table.show(OWL, FOX_ASIDE, front("elk", 500, 500), slammer(300, 500), after=THROW)
    assert table.results == [None, 200]


def test_the_slammer_may_hide_an_unmoved_stack(table):
    table.show(slammer(645, 365), after=THROW)
    table.show(STACK)
    assert table.results == [0]


def test_with_unknown_stakes_a_pile_is_uncovered_too():
    table = Table(pool=None)
    table.show(STACK)
    table.show(OWL, PILE, after=THROW)
    assert table.phases[-1] == "uncover"
    table.show(OWL, FOX_ASIDE, ELK_UNDER)
    assert (table.results, table.verdict.missing) == ([250], None)


def test_a_stack_that_is_overlooked_at_first_loses_no_round(table):
    table.show(OWL, PILE, after=THROW)
    table.show(replace(STACK, sighted=False))
    table.show(STACK)
    table.show(OWL, FOX_ASIDE, front("elk", 500, 500), after=THROW)
    assert table.results == [None, 200]


def test_enrolled_faces_that_are_not_yet_matched_are_not_said_to_be_hidden():
    table = Table(pool=(Disc(200, "A", "owl"), Disc(150, "B", "fox"), Disc(50, "B", "elk")))
    table.designs = tuple(Known(name, power, True, True) for name, power in POWERS.items())
    table.show(STACK)
    table.show(OWL, PILE, after=THROW)
    assert table.steps[-1].advice.startswith("one disc is hidden")
