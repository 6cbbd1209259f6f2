import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slamvision.geometry import Ellipse, depth_in
from slamvision.judge.calls import judge
from slamvision.judge.hypotheses import detours
from slamvision.judge.learning import Lesson
from slamvision.judge.roster import SeenRound
from slamvision.judge.setting import Known, Setting
from slamvision.judge.slams import judge_round
from slamvision.judge.verdict import Kind, Question
from slamvision.round_evidence import DiscTrack, RoundEvidence
from slamvision.rules import Disc, Mode, OnBorder, Reason, State
from slamvision.sighting import Likeness, Look, Reading, Sighting

FIELD = np.array([(100, 100), (1100, 100), (1100, 700), (100, 700)], float)
POOL = (Disc(100, "A"), Disc(50, "B"), Disc(50, "B"))
DESIGNS = (Known("Żubr", 100, True, True), Known("Ryś", 50, True, True), Known("Jeż", 50, True, True))
NAMED = (Disc(100, "A", "Żubr"), Disc(50, "B", "Ryś"), Disc(50, "B", "Jeż"))
UNREAD = Reading()


def seen(look, x, y=400, *, reading=UNREAD, radius=50, minor=None, sure=0.999, **more):
    looks = {each: sure if each is look else (1 - sure) / 3 for each in Look}
    return Sighting(Ellipse(x, y, radius, minor or radius), looks, reading=reading, **more)


def front(x, **more):
    return seen(Look.FRONT, x, **more)


def reverse(x, power, **more):
    return seen(Look.REVERSE, x, reading=Reading({power: 0.999} if power else {}, labelled=True), **more)


def faint(sighting):
    return replace(sighting, looks={look: chance / 2 for look, chance in sighting.looks.items()})


def matching(design, look):
    return (Likeness(design, look, 10, 15),)


SLAMMER = seen(Look.SLAMMER, 900, 200, reading=None)


def verdict_on(*sightings, pool=POOL, field=FIELD, **more):
    return judge(sightings, Setting((1400, 800), pool, field=field, **more))


def questions(verdict):
    return {doubt.question for doubt in verdict.doubts}


def test_a_clear_round_needs_no_help():
    verdict = verdict_on(reverse(300, 100), reverse(500, 50), front(700), SLAMMER)
    assert (verdict.flipped_power, verdict.missing, verdict.needs_review) == (150, 0, False)
    assert [other.kind for other in verdict.others] == [Kind.SLAMMER]


def test_the_last_power_follows_by_elimination():
    verdict = verdict_on(reverse(300, None), reverse(500, 50), reverse(700, 50), SLAMMER)
    assert (verdict.discs[0].power, verdict.flipped_power, verdict.needs_review) == (100, 200, False)


def test_unread_reverses_need_no_review_when_all_flipped():
    verdict = verdict_on(reverse(300, None), reverse(500, None), reverse(700, None), SLAMMER)
    assert (verdict.flipped_power, verdict.needs_review) == (200, False)


def test_an_unread_power_that_matters_is_asked_about():
    verdict = verdict_on(reverse(300, None), reverse(500, 50), front(700), SLAMMER)
    assert questions(verdict) == {Question.POWER}
    assert (verdict.flipped_power, verdict.most_power, verdict.discs[0].power) == (100, 150, None)


@pytest.mark.parametrize(("chances", "shown"), [({50: 0.9}, 50), ({50: 0.33, 150: 0.33, 500: 0.33}, None)])
def test_a_likely_power_is_shown_but_not_scored(chances, shown):
    verdict = verdict_on(seen(Look.REVERSE, 300, reading=Reading(chances, True)), front(500), pool=None)
    assert (verdict.discs[0].power, verdict.flipped_power, questions(verdict)) == (shown, 0, {Question.POWER})


def test_a_hidden_disc_is_asked_about_with_its_place():
    verdict = verdict_on(reverse(300, 100, covers=0.9), front(700), SLAMMER)
    assert verdict.missing == 1
    assert verdict.doubts[0].advice == "one disc is hidden: uncover the pile at the left"


def test_a_spare_beside_the_mat_does_not_stand_in_for_a_hidden_disc():
    assert verdict_on(reverse(300, 100, covers=0.9), front(700), front(1300), SLAMMER).needs_review


def test_spares_and_coins_do_not_count():
    coin = seen(Look.OTHER, 500, 600, radius=28, reading=None)
    verdict = verdict_on(reverse(300, 100), front(500), front(700), reverse(1300, 50), coin, SLAMMER)
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)
    assert [other.kind for other in verdict.others] == [Kind.SPARE, Kind.OTHER, Kind.SLAMMER]


def test_an_ordinary_disc_is_the_slammer_when_it_does_not_fit_the_pool():
    verdict = verdict_on(reverse(300, 100), front(500), front(700), reverse(900, 500))
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)
    assert [other.kind for other in verdict.others] == [Kind.SLAMMER]


@pytest.mark.parametrize("flew", [False, True])
def test_no_disc_is_taken_for_a_slammer_that_was_seen_to_fly_out(flew):
    verdict = verdict_on(reverse(300, 100), front(500, covers=0.5), front(700), slammer_flew=flew)
    assert verdict.needs_review is not flew


def test_an_ordinary_slammer_that_fits_the_pool_is_asked_about_unless_enrolled():
    discs = reverse(300, 100), front(500), front(700)
    assert verdict_on(*discs, reverse(900, 50)).needs_review
    verdict = verdict_on(*discs, reverse(900, 50, likenesses=matching(None, Look.SLAMMER)), slammer_faces=2)
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)


def test_the_model_alone_is_never_certain_of_a_side():
    verdict = verdict_on(reverse(300, 100), reverse(500, 50), front(700, reading=None, sure=1.0), SLAMMER)
    assert questions(verdict) == {Question.SIDE}
    assert (verdict.discs[2].state, verdict.discs[2].reason) == (State.NEUTRAL, Reason.AMBIGUOUS)


def test_an_enrolled_face_overrules_the_model():
    fooled = front(300, reading=None, likenesses=matching(0, Look.REVERSE))
    others = [front(500 + 200 * i, reading=None, likenesses=matching(1 + i, Look.FRONT)) for i in range(2)]
    verdict = verdict_on(fooled, *others, SLAMMER, pool=NAMED, designs=DESIGNS)
    assert (verdict.discs[0].state, verdict.discs[0].name, verdict.needs_review) == (State.REVERSE_UP, "Żubr", False)


def test_a_sibling_of_an_enrolled_reverse_is_not_given_its_name():
    stranger = reverse(300, 50, likenesses=(Likeness(1, Look.REVERSE, 9, 4),))
    assert verdict_on(stranger, pool=None, designs=DESIGNS).discs[0].name is None


@pytest.mark.parametrize(("mode", "review"), [(Mode.TRAINING, False), (Mode.TAKEOVER, True)])
def test_which_of_two_equal_discs_flipped_matters_only_in_takeover(mode, review):
    verdict = verdict_on(reverse(300, 100), reverse(500, 50), front(700), SLAMMER, pool=NAMED, mode=mode)
    assert verdict.needs_review is review


def test_twins_of_one_owner_raise_no_doubt_in_takeover():
    assert not verdict_on(reverse(300, 100), reverse(500, 50), front(700), SLAMMER, mode=Mode.TAKEOVER).needs_review


@pytest.mark.parametrize(
    ("x", "on_border", "state", "reason"),
    [
        (155, OnBorder.NEUTRAL, State.REVERSE_UP, None),
        (151, OnBorder.NEUTRAL, State.NEUTRAL, Reason.AMBIGUOUS),
        (140, OnBorder.NEUTRAL, State.NEUTRAL, Reason.EDGE),
        (40, OnBorder.NEUTRAL, State.NEUTRAL, Reason.OFF_FIELD),
        (151, OnBorder.COUNTS, State.REVERSE_UP, None),
        (70, OnBorder.COUNTS, State.REVERSE_UP, None),
        (51, OnBorder.COUNTS, State.NEUTRAL, Reason.AMBIGUOUS),
        (40, OnBorder.COUNTS, State.NEUTRAL, Reason.OFF_FIELD),
    ],
)
def test_the_border(x, on_border, state, reason):
    verdict = verdict_on(reverse(x, 100), front(500), front(700), SLAMMER, on_border=on_border)
    assert (verdict.discs[0].state, verdict.discs[0].reason) == (state, reason)
    assert verdict.needs_review is (reason is Reason.AMBIGUOUS)
    assert verdict.flipped_power == 100 * (state is State.REVERSE_UP)


def test_a_front_at_the_border_changes_no_training_score():
    assert not verdict_on(front(151), reverse(500, 50), reverse(700, 50), SLAMMER).needs_review


def test_with_no_field_a_disc_cut_by_the_picture_is_asked_about():
    assert questions(verdict_on(reverse(30, 100), front(500), pool=None, field=None)) == {Question.BORDER}


@pytest.mark.parametrize(("degrees", "reason"), [(15, None), (45, Reason.AMBIGUOUS), (75, Reason.EDGE)])
def test_a_leaning_disc(degrees, reason):
    leaning = reverse(300, 100, minor=50 * math.cos(math.radians(degrees)))
    assert verdict_on(leaning, front(500), front(700), SLAMMER).discs[0].reason is reason


def test_a_letter_on_the_mat_does_not_stand_in_for_a_hidden_disc():
    assert verdict_on(reverse(300, 100), reverse(500, 50), front(700, minor=35), SLAMMER).needs_review
    known = [reverse(300 + 200 * i, d.power, likenesses=matching(i, Look.REVERSE)) for i, d in enumerate(NAMED[:2])]
    assert verdict_on(*known, front(700), SLAMMER, pool=NAMED, designs=DESIGNS).needs_review
    assert verdict_on(*known, front(700), front(900), SLAMMER, pool=NAMED, designs=DESIGNS).needs_review


@pytest.mark.parametrize(("x", "visible"), [(700, 1.0), (20, 0.2)])
def test_what_the_models_doubt_does_not_fill_the_count(x, visible):
    verdict = verdict_on(reverse(300, 100), reverse(500, 50), faint(front(x, visible=visible)), SLAMMER)
    assert verdict.needs_review
    assert (verdict.flipped_power, verdict.most_power) == (150, 200)


def test_plain_art_that_looks_like_a_slammer_is_a_front_by_elimination():
    plain = replace(front(700), looks={Look.FRONT: 0.15, Look.REVERSE: 0.01, Look.SLAMMER: 0.82, Look.OTHER: 0.01})
    slammer = seen(Look.SLAMMER, 900, 200, reading=None, radius=70)
    assert not verdict_on(reverse(300, 100), reverse(500, 50), plain, slammer).needs_review


@pytest.mark.parametrize(("identity", "asked"), [(15, False), (2.5, True)])
def test_only_a_good_match_ends_that_doubt(identity, asked):
    known = [reverse(300 + 200 * i, d.power, likenesses=matching(i, Look.REVERSE)) for i, d in enumerate(NAMED[:2])]
    plain = faint(front(20, visible=0.2, likenesses=(Likeness(2, Look.FRONT, identity, identity),)))
    assert verdict_on(*known, plain, SLAMMER, pool=NAMED, designs=DESIGNS).needs_review is asked


def test_a_front_that_was_not_learned_is_no_stranger():
    designs = (*DESIGNS[:2], Known("Jeż", 50, has_reverse=True))
    known = [reverse(300 + 200 * i, d.power, likenesses=matching(i, Look.REVERSE)) for i, d in enumerate(NAMED[:2])]
    assert not verdict_on(*known, front(700, covers=0.05), SLAMMER, designs=designs).needs_review


@pytest.mark.parametrize(("x", "reason"), [(420, Reason.AMBIGUOUS), (900, None)])
def test_a_disc_far_from_the_others_is_seen_from_another_angle(x, reason):
    narrow = reverse(x, 100, minor=50 * math.cos(math.radians(40)))
    assert verdict_on(narrow, front(200), front(310)).discs[0].reason is reason


def test_a_tilted_camera_makes_no_disc_lean():
    verdict = verdict_on(reverse(300, 100, minor=38), front(500, minor=39), front(700, minor=40))
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)


def test_with_an_unknown_pool_any_pile_is_asked_about():
    assert not verdict_on(reverse(300, 100), front(500), pool=None).needs_review
    assert questions(verdict_on(front(500), SLAMMER, pool=None)) == {Question.HIDDEN}
    assert Question.HIDDEN in questions(verdict_on(reverse(300, 100), front(370, visible=0.8), pool=None))


@pytest.mark.parametrize("pool", [POOL, None])
def test_an_empty_picture_is_no_confident_zero(pool):
    assert questions(verdict_on(pool=pool)) == {Question.MISSING}


def test_depth_in_a_concave_border():
    notch = np.array([(0, 0), (10, 0), (10, 10), (5, 4), (0, 10)], float)
    assert depth_in(notch, np.array([(5, 1), (-2, 5), (5, -3)], float)).tolist() == [1, -2, -3]
    assert depth_in(notch, np.array([(5.0, 8.0)]))[0] < 0


def testdetours_equal_brute_force():
    costs = np.random.default_rng(1).uniform(0, 9, (5, 5))
    totals = {order: costs[range(5), order].sum() for order in itertools.permutations(range(5))}
    best = min(totals, key=totals.get)
    forced = [
        [min(t for order, t in totals.items() if order[row] == column) for column in range(5)] for row in range(5)
    ]
    assert detours(costs, np.array(best)) == pytest.approx(np.array(forced) - totals[best])


any_sighting = st.builds(
    seen,
    st.sampled_from(Look),
    st.integers(0, 1400),
    st.integers(0, 800),
    reading=st.sampled_from([None, UNREAD, Reading({50: 0.99}, True), Reading({500: 0.5, 100: 0.4})]),
    sure=st.floats(0.3, 1),
    visible=st.floats(0.1, 1),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(any_sighting, max_size=6), st.sampled_from(Mode))
def test_no_verdict_holds_a_disc_that_was_not_staked_or_one_twice(sightings, mode):
    verdict = verdict_on(*sightings, mode=mode)
    assert Counter(call.disc for call in verdict.pool_calls) == Counter(POOL)
    assert len(verdict.discs) + verdict.missing == len(POOL)
    assert len(verdict.discs) + len(verdict.others) == len(sightings)
    assert 0 <= verdict.flipped_power <= verdict.most_power <= 200
    assert verdict.needs_review or not verdict.missing


@pytest.mark.parametrize("pool", [POOL, None])
def test_print_fills_in_the_power_that_a_row_lacks(pool):
    designs = tuple(replace(known, power=None) for known in DESIGNS)
    flipped = reverse(300, 100, likenesses=matching(0, Look.REVERSE))
    others = [front(300 + 200 * design, likenesses=matching(design, Look.FRONT)) for design in (1, 2)]
    verdict = verdict_on(flipped, *others, SLAMMER, pool=pool, designs=designs)
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)


@pytest.mark.parametrize(
    ("sighting", "source"),
    [
        (reverse(300, 100), "print"),
        (seen(Look.REVERSE, 300, reading=Reading({100: 0.999}, True, qr="power=100", coded=True)), "qr"),
        (reverse(300, None, coded_design=0), "qr"),
        (reverse(300, None, likenesses=(Likeness(0, Look.REVERSE, 10, 14),)), "catalog"),
        (reverse(300, None), "elimination"),
    ],
)
def test_a_call_says_where_its_power_came_from(sighting, source):
    designs = DESIGNS if sighting.likenesses or sighting.coded_design is not None else ()
    call = verdict_on(sighting, reverse(500, 50), reverse(700, 50), SLAMMER, designs=designs).discs[0]
    assert (call.power, call.power_source) == (100, source)


def test_each_call_says_which_pool_disc_it_is_and_whether_that_is_sure():
    verdict = verdict_on(reverse(300, 50), reverse(500, 100), front(700), SLAMMER, pool=NAMED)
    assert [(call.disc.power, call.identified) for call in verdict.discs] == [(50, False), (100, True), (50, False)]
    assert {call.disc for call in verdict.discs} == set(NAMED)


@pytest.mark.parametrize(("x", "asked"), [(500, set()), (1250, {Question.BORDER})])
def test_with_no_border_a_flipped_disc_that_seems_off_the_mat_is_asked_about(x, asked):
    verdict = verdict_on(reverse(x, 100), front(300), front(700), SLAMMER, field=None, rough_fields=(FIELD,))
    assert questions(verdict) == asked


@pytest.mark.parametrize(("narrow", "asked"), [(1, set()), (3, {Question.BORDER})])
def test_with_no_border_a_side_on_which_the_looks_for_the_mat_disagree_is_asked_about(narrow, asked):
    rough = (FIELD * (0.5, 1),) * narrow + (FIELD,) * (10 - narrow)
    verdict = verdict_on(reverse(700, 100), front(300), front(500), SLAMMER, field=None, rough_fields=rough)
    assert questions(verdict) == asked


def test_a_flip_that_may_be_the_slammer_s_twin_is_shown_as_a_flip():
    twins = (reverse(x, 50) for x in (300, 500, 700))
    verdict = verdict_on(*twins, pool=POOL[1:])
    assert (verdict.flipped_power, verdict.needs_review) == (100, False)
    assert [(call.state, call.power) for call in verdict.discs] == [(State.REVERSE_UP, 50)] * 2


def test_a_sibling_of_a_disc_that_serves_as_slammer_is_not_the_slammer():
    sibling = reverse(300, 100, likenesses=(Likeness(None, Look.SLAMMER, 10, 8),))
    verdict = verdict_on(sibling, reverse(500, 50), front(700), slammer_faces=2)
    assert (verdict.flipped_power, verdict.needs_review) == (150, False)


def test_half_a_front_with_no_print_needs_no_review_but_half_a_blurred_one_does():
    others = reverse(300, 100), reverse(500, 50), SLAMMER
    assert not verdict_on(*others, front(700, visible=0.5)).needs_review
    tiny = (replace(each, outline=each.outline.scaled(0.4).shifted(200, 200)) for each in (*others, front(700)))
    assert questions(verdict_on(*tiny)) == {Question.SIDE}


def test_a_front_may_have_a_logo_a_numbered_name_and_a_copyright():
    lines = ("MEGAMONY", "#094 CIENIAK", "TYP: DUCH", "©2013 Megamony")
    lettered = front(700, reading=Reading(name="Cieniak", name_confidence=0.8, lines=lines))
    assert not verdict_on(reverse(300, 100), lettered, pool=None).needs_review


def test_a_digit_that_fits_one_stake_is_shown_but_not_scored():
    digit = seen(Look.REVERSE, 300, reading=Reading(stake_fits={100: 0.95, 50: 0.001}, has_label=True), visible=0.7)
    verdict = verdict_on(digit, front(500), front(700), SLAMMER)
    assert (verdict.discs[0].power, questions(verdict)) == (100, {Question.POWER})


def test_portraits_on_the_mat_are_no_discs_and_fill_no_count():
    portraits = [front(x, y=600, flat=4.5) for x in (300, 500, 700)]
    flips = reverse(300, 100, flat=-1), reverse(500, 50, flat=-1)
    verdict = verdict_on(*portraits, *flips, front(700, flat=-1), SLAMMER)
    assert (verdict.flipped_power, verdict.needs_review) == (150, False)
    assert [call.y for call in verdict.discs] == [400] * 3
    assert verdict_on(*portraits, *flips, SLAMMER).needs_review


@pytest.mark.parametrize("covers", [0.0, 0.5])
def test_a_portrait_with_no_clear_relief_does_not_stand_in_for_a_hidden_disc(covers):
    portraits = [front(x, y=600, flat=flat) for x, flat in ((300, 4.5), (500, 3), (700, 0.4))]
    assert verdict_on(*portraits, reverse(300, 100, flat=-1, covers=covers), front(700, flat=-1), SLAMMER).needs_review


def test_a_disc_that_lies_on_a_portrait_is_no_pile():
    portraits = front(760, flat=4.5), front(500, y=600, flat=4.5)
    verdict = verdict_on(*portraits, reverse(300, 100, flat=-1), reverse(500, 50, flat=-1), front(700, flat=0), SLAMMER)
    assert (verdict.flipped_power, verdict.needs_review) == (150, False)


@pytest.mark.parametrize(("resemblance", "is_asked"), [(0, True), (-5, False), (5, True)])
def test_half_a_face_that_is_unlike_the_reverses_beside_it_is_a_front(resemblance, is_asked):
    half = front(700, visible=0.45, sure=0.85, resemblance=resemblance)
    assert verdict_on(reverse(300, 100), reverse(500, 50), half, SLAMMER).needs_review is is_asked


@pytest.mark.parametrize(("visible", "resemblance", "is_asked"), [(1.0, -5, False), (1.0, 0, True), (0.6, -5, True)])
def test_a_name_that_is_misread_as_the_label_makes_no_reverse_of_a_whole_front(visible, resemblance, is_asked):
    named = front(700, visible=visible, reading=Reading(lines=("POWZERO",), has_label=True), resemblance=resemblance)
    assert verdict_on(reverse(300, 100), reverse(500, 50), named, SLAMMER).needs_review is is_asked


def test_art_that_is_misread_as_a_power_is_not_scored_if_the_face_is_unlike_the_reverses():
    misread = front(700, reading=Reading({50: 0.85}, labelled=True, is_blurred=True), resemblance=-5)
    assert verdict_on(reverse(300, 100), reverse(500, 50), misread, SLAMMER).needs_review


def test_being_unlike_them_does_not_overrule_the_models_as_stakes_may_mix_series():
    half = seen(Look.REVERSE, 700, visible=0.45, sure=0.9, resemblance=-30)
    assert verdict_on(reverse(300, 100), front(500), half, SLAMMER).needs_review


def test_being_like_them_does_not_overrule_the_models_as_both_sides_may_share_a_frame():
    half = front(700, visible=0.45, sure=0.9, resemblance=30)
    assert verdict_on(reverse(300, 100), reverse(500, 50), half, SLAMMER).needs_review


@pytest.mark.parametrize(
    "witness", [{"likenesses": matching(0, Look.REVERSE)}, {"reading": Reading({100: 0.99}, True)}]
)
def test_a_stack_has_not_stayed_if_a_reverse_that_only_looks_like_a_front_comes_from_under_it(witness):
    top, below = front(500, likenesses=matching(1, Look.FRONT)), front(505, **witness)
    below = replace(below, looks={Look.FRONT: 0.55, Look.REVERSE: 0.45, Look.SLAMMER: 0, Look.OTHER: 0})
    moved = replace(top, outline=top.outline.shifted(200, 0))
    faces = {DiscTrack((top, moved), top, moved=True): moved, DiscTrack((below,), below, covers=(top,)): below}
    evidence = RoundEvidence(1, 2, tuple(faces), stack=top, stayed=top)
    designs = DESIGNS if below.likenesses else tuple(replace(each, has_reverse=False) for each in DESIGNS)
    assert judge_round(evidence, faces, Setting((1400, 800), NAMED[:2], designs=designs)).flipped_power == 100


@pytest.mark.parametrize(("name", "missing"), [("Mgietka", 1), ("Wilk", 0)])
def test_a_reverse_that_was_not_known_again_but_has_the_same_name_stands_in_for_no_other(name, missing):
    top, below = (
        seen(Look.REVERSE, x, reading=Reading({50: 0.999}, True, each, 0.9))
        for x, each in ((500, "Mgiełka"), (520, name))
    )
    faces = {DiscTrack((each,), each): each for each in (front(300), SLAMMER)}
    faces |= {DiscTrack((top,), top, present=False): top, DiscTrack((below,), below, covers=(top,)): below}
    verdict = judge_round(RoundEvidence(1, 2, tuple(faces)), faces, Setting((1400, 800), POOL))
    assert (verdict.missing, verdict.needs_review) == (missing, bool(missing))


@pytest.mark.parametrize(("powers", "asked"), [({50: 0.35, 200: 0.3, 500: 0.2}, {Question.SIDE}), ({50: 0.99}, set())])
def test_a_label_with_no_plain_number_does_not_make_a_front_a_reverse(powers, asked):
    blurred = replace(front(700, reading=Reading(powers, True)), looks={**front(0).looks, Look.REVERSE: 0.1})
    assert questions(verdict_on(reverse(300, 100), reverse(500, 50), blurred, SLAMMER)) == asked


@pytest.mark.parametrize("held", [{}, {SLAMMER: ()}])
def test_a_slammer_in_the_aiming_hand_shows_that_none_of_the_discs_stands_in_for_a_hidden_one(held):
    faces = {DiscTrack((each,), each): each for each in (reverse(300, 100), front(500, covers=0.7), front(700))}
    round_ = SeenRound(RoundEvidence(1, 2, tuple(faces)), faces, Setting((1400, 800), POOL, field=FIELD), held=held)
    assert Lesson().verdict(round_).needs_review is (not held)


@pytest.mark.parametrize(("is_blurred", "is_asked"), [(False, False), (True, True)])
def test_blurred_print_that_another_stake_fits_too_is_asked_about(is_blurred, is_asked):
    reading = Reading({100: 0.96}, True, stake_fits={100: 1.0, 50: 0.38}, is_blurred=is_blurred)
    verdict = verdict_on(seen(Look.REVERSE, 300, reading=reading), front(500), front(700), SLAMMER)
    assert (Question.POWER in questions(verdict)) == is_asked


@pytest.mark.parametrize(
    "stand_in",
    [
        front(700, radius=36),
        replace(front(700), looks={Look.FRONT: 0.44, Look.REVERSE: 0.02, Look.SLAMMER: 0.0, Look.OTHER: 0.54}),
        seen(Look.SLAMMER, 700, sure=0.93),
        front(-15, visible=0.25),
    ],
    ids=["a small flower of the floor", "as likely a coin", "a dot on the mat", "a sliver at the picture's edge"],
)
def test_what_is_unlike_the_discs_does_not_prove_that_none_is_hidden(stand_in):
    assert verdict_on(reverse(300, 50), reverse(500, 50), front(700), SLAMMER).flipped_power == 100
    assert Question.MISSING in questions(verdict_on(reverse(300, 50), reverse(500, 50), stand_in, SLAMMER))


@pytest.mark.parametrize(
    ("line", "is_asked"), [("10", False), ("100", True), ("1OO", True), ("l00", True), ("1 00", True)]
)
def test_a_number_that_lacks_a_digit_on_a_whole_front_is_art(line, is_asked):
    drawn = front(500, reading=Reading({100: 0.7, 10: 0.1}, lines=(line,)))
    assert bool(verdict_on(front(300), drawn, pool=None).doubts) == is_asked


@pytest.mark.parametrize(("identity", "is_slammer"), [(0.1, False), (15, True)])
def test_a_faint_likeness_makes_no_slammer_of_a_reverse_beside_a_stack_that_slid(identity, is_slammer):
    like = Likeness(None, Look.SLAMMER, identity + 2, identity)
    top, beside = front(400), reverse(520, 100, likenesses=(like,))
    faces = {DiscTrack((view,), view): view for view in (top, beside)}
    evidence = RoundEvidence(1, 2, tuple(faces), stack=top, stayed=top)
    verdict = judge_round(evidence, faces, Setting((1400, 800), POOL[:2], slammer_faces=2))
    assert (verdict.flipped_power == 0 and not verdict.needs_review) == is_slammer
