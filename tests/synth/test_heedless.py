"""The truth of heedless films must follow from their shots alone."""

import math
from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from slamvision.evaluation.films import count, grade
from slamvision.judge.scoresheet import ScoredRound
from slamvision.rules import Mode
from slamvision.sighting import Look
from slamvision.synth.assets import assets_or_plain
from slamvision.synth.film_files import pictures
from slamvision.synth.film_script import FilmConditions, PuckRole, picture_motion
from slamvision.synth.films import FilmedRound
from slamvision.synth.heedless import HEEDLESS_KINDS, STACK_STAYS, heedless_table, stage_heedless

ASSETS = assets_or_plain()


@pytest.fixture(scope="module", params=[2, 5, 20])
def table(request):
    return heedless_table(ASSETS, request.param, discs=request.param)


@pytest.fixture(scope="module")
def films(table):
    every_kind = stage_heedless(ASSETS, 0, len(HEEDLESS_KINDS), kinds=HEEDLESS_KINDS, table=table)
    unhurried = stage_heedless(ASSETS, 0, len(HEEDLESS_KINDS), kinds=HEEDLESS_KINDS, table=table, unhurried=True)
    return [every_kind, unhurried, stage_heedless(ASSETS, 1, table=table), stage_heedless(ASSETS, 2, table=table)]


def shot_at(film, time):
    return film.shots[math.ceil(time * film.rate)]


def pool_of(shot):
    return {tag: puck for puck, tag in zip(shot.pucks, shot.tags, strict=True) if tag.role is PuckRole.POOL}


def test_the_stakes_are_equal_and_the_field_is_in_view(table):
    assert len({sum(design.power for design in stake) for stake in table.stakes}) == 1
    assert ((table.field > 0) & (table.field < (960, 540))).all()


def test_the_flipped_power_is_what_lies_reverse_up_and_clearly_inside(films):
    for film in films:
        border = film.table.border.astype(np.float32)
        for round_ in film.rounds:
            pool, power = pool_of(shot_at(film, round_.time)), 0
            assert len(pool) == len(film.table.pool) - (round_.kind == "fly")
            assert pool == pool_of(shot_at(film, round_.time + 0.1)), "still, untouched and the same objects"
            for tag, puck in pool.items():
                inside = cv2.pointPolygonTest(border, (puck.x, puck.y), True) - puck.radius
                assert abs(inside) > 5
                power += tag.design.power * (inside > 0 and puck.look is Look.REVERSE)
            assert power == round_.flipped_power
            assert power == 0 or round_.kind not in STACK_STAYS


def test_a_whole_stack_stands_untouched_until_the_slammer_lands(films):
    for film in films:
        for round_ in film.rounds:
            stack = pool_of(shot_at(film, round_.hit - 1 / film.rate))
            assert len(stack) == len(film.table.pool)
            assert not any(tag.touched for tag in stack)
            assert all(puck.look is Look.FRONT for puck in stack.values())
            assert all(upper.gap(lower) < 0.5 for lower, upper in pairwise(stack.values()))


def test_windows_hold_the_rest_and_players_alternate(films):
    for film in films:
        assert all(each.start < each.hit < each.time < each.end <= film.shots[-1].time for each in film.rounds)
        assert all(one.end < other.start and one.player != other.player for one, other in pairwise(film.rounds))


def test_unhurried_players_take_seconds_longer_over_a_round(films):
    hurried, unhurried = (film.shots[-1].time / len(film.rounds) for film in films[:2])
    assert unhurried > hurried + 2


def test_a_touched_puck_has_a_hand_near_it(films):
    for shot in films[0].shots[::3]:
        for puck, tag in zip(shot.pucks, shot.tags, strict=True):
            if tag.touched and math.hypot(puck.x, puck.y) < 150:
                tips = [bone[1] for limb in shot.limbs for body in limb.bodies() for bone in body.bones]
                assert min(math.dist(tip, (puck.x, puck.y)) for tip in tips) < 200


def test_a_table_serves_again_and_pictures_repeat(table):
    traits = FilmConditions(15, hand_held=True, dim=True, knees=True)
    one, other = (stage_heedless(ASSETS, 3, 1, table=table, traits=traits) for _ in range(2))
    assert one.rounds == other.rounds
    assert np.allclose(picture_motion(one.shots[0], table.camera), np.eye(2, 3))
    first, second = (list(islice(pictures(film), 3))[-1] for film in (one, other))
    assert first.shape == (540, 960, 3)
    assert np.array_equal(first, second)


def test_grading_tells_a_round_lost_in_silence_from_one_to_review():
    truths = [
        FilmedRound("AB"[index % 2], "plain", 10 * index, 10 * index + 2, 10 * index + 4, 50) for index in range(5)
    ]
    scored = [
        ScoredRound(1, Mode.TRAINING, player, time, 50, review, True, None, (), None, waits_for)
        for time, player, review, waits_for in [
            (2, "A", False, None),
            (17, "B", True, None),
            (22, "B", False, None),
            (36, "A", True, 2),  # it asks nothing itself, so it stands for no lost round
            (42, "A", True, None),
        ]
    ]
    marks = grade(truths, scored)
    assert [mark.mark for mark in marks] == ["right", "lost", "wrong unwarned", "lost in silence", "invented", "asked"]
    assert (count(marks)["rounds"], count(marks)["found"]) == (5, 3)
