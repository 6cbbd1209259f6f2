"""Players take turns, so their arms tell of rounds that were none, and of some that were overlooked."""

import pytest
from tracking.mat import FIELD, STACK, Mat
from tracking.test_misses import miss, reach

from slamvision.pipeline.rounds import Ruling
from slamvision.round_evidence import Arm, Caveat, RoundEvidence
from slamvision.tracking.turn_order import MOST_TURNS, TurnOrder

ARMS = {"L": Arm(1.0, (-1, 0), (4.5,) * 3), "R": Arm(1.0, (1, 0), (4.5,) * 3), "_": None}


def doubted(throws, tracks=()):
    """Of sure rounds from the left, the right or nowhere. + is a round with no film, and | a move of the camera."""
    order, rounds = TurnOrder(), []
    for number, throw in enumerate(throws.replace("|", ""), 1):
        if "|" in throws and number == throws.index("|") + 1:
            order.move_camera()
        if throw in ARMS:
            rounds.append(RoundEvidence(5.0 * number, 0, tracks, arm=ARMS[throw]))
            order.add(rounds[-1], (), number)
    return "".join("?" if Caveat.OUT_OF_TURN in order.caveats_of(each) else "." for each in rounds)


@pytest.mark.parametrize(
    ("throws", "asked"),
    [
        ("LRLRLR", "......"),
        ("LR_LRL", ".???.."),  # a shadow passed for a miss
        ("LRLLRLR", "..??..."),  # or a practice swing, or a round was lost
        ("LLRLR", "??..."),  # the second round was lost
        ("LRLRR", "...??"),
        ("LRL+LRLR", "......."),
        ("LRL|LRLR", "......."),
        ("LRLLLRLR", "........"),  # one throw with the other hand
        ("LLLLLL", "......"),  # side by side
        ("L_L_L_", "......"),
    ],
)
def test_sure_rounds_are_doubted_only_where_the_order_of_the_arms_breaks(throws, asked):
    assert doubted(throws) == asked


@pytest.mark.parametrize(("throws", "asked"), [("LR__RL", "..???."), ("LR__LR", "......")])
def test_a_round_that_was_lost_somewhere_among_unseen_arms_is_asked_about(throws, asked):
    assert doubted(throws, tracks=(None, None)) == asked


@pytest.mark.parametrize(
    ("throws", "left"),
    [
        ("LRrLRLR", "LRLRLR"),  # a swing after the miss
        ("LRlLRLR", "LRLRLR"),  # or before it
        ("lLRLRlLR", "LRLRLR"),
        ("LRlRLR", "LRlRLR"),
        ("LRlrLRLR", "LRlrLRLR"),
        ("lrlrlr", "lrlrlr"),
        ("LLllLL", "LLllLL"),
        ("-RLRLR", "-RLRLR"),  # no earlier arm tells
        ("LLlLLLL", "LLlLLLL"),  # side by side
        ("LLL-LLL", "LLLLLL"),  # so one arm seems to throw twice anyway
        ("LR-LRLR", "LRLRLR"),
        ("LRL-LRL", "LRL-LRL"),
        ("LRLRLR-", "LRLRLR-"),  # no later arm tells
        ("LRrLR", "LRrLR"),  # too few
        ("LRLLRLR", "LRLLRLR"),  # a round may as well have been lost
    ],
)
def test_a_doubtful_round_is_struck_where_the_players_take_turns_only_without_it(throws, left):
    """l and r are faint throws, and - a turn that seems to have passed."""
    order, rounds = TurnOrder(), {}
    for number, throw in enumerate(throws, 1):
        rounds[evidence := RoundEvidence(5.0 * number, 0, (), arm=ARMS.get(throw.upper()))] = throw
        order.add(evidence, [Caveat.TURN_PASSED] if throw == "-" else [Caveat.FAINT_THROW] * throw.islower(), number)
    while struck := order.strike_one_of(list(rounds)):
        del rounds[struck]
    assert "".join(rounds.values()) == left
    assert left == throws or not any(map(order.caveats_of, rounds))


def test_a_toss_up_keeps_its_own_reason():
    order, evidence = TurnOrder(), RoundEvidence(5.0, 0, ())
    order.add(evidence, [Caveat.FAINT_THROW], 1)
    assert order.caveats_of(evidence) == ()


def test_a_round_that_is_no_longer_remembered_stays_as_it_was():
    assert doubted("LL" + "RL" * MOST_TURNS) == "." * (2 * MOST_TURNS + 2)


def played(throws):
    """L and R miss from the left and the right. Of l and r only the spotter tells."""
    mat = Mat(STACK)
    for throw in throws:
        side = 1 if throw in "Rr" else -1
        if throw.isupper():
            miss(mat, side, then=4)
        else:
            reach(mat, side, then=0, seconds=0.1)
            mat.spot(0.95)
            mat.wait(4)
    mat.end()
    return mat


def in_hindsight(mat):
    rulings = (step for step in mat.steps if isinstance(step, Ruling))
    return "".join("?" if mat.keeper.in_hindsight(each, FIELD, ()).verdict.doubts else "." for each in rulings)


@pytest.mark.parametrize(("throws", "asked"), [("RlR", "..."), ("RlL", ".??."), ("RrR", ".?."), ("RlrL", "....")])
def test_a_doubtful_miss_is_settled_between_throws_of_the_other_player(throws, asked):
    assert in_hindsight(played(throws)) == asked


def test_a_void_throw_settles_none():
    mat = played("RlR")
    mat.keeper.order.void_last()
    assert in_hindsight(mat) == ".?."


@pytest.mark.parametrize(("throws", "waits_for"), [("LRlR", None), ("LRrL", 3), ("RRRrR", None)])
def test_a_doubtful_throw_out_of_turn_casts_doubt_on_whose_the_next_one_was(throws, waits_for):
    assert played(throws).sheet.so_far().rounds[-1].waits_for == waits_for


def test_a_sure_miss_is_doubted_once_later_throws_show_that_it_took_no_turn():
    mat = Mat(STACK)
    for side in (-1, 1, None, -1, 1, -1):
        miss(mat, side, then=4) if side else mat.throw(hitting=(), then=4)
    assert mat.end()[:3] == [0, 0, 0]
    assert in_hindsight(mat)[2] == "?"
