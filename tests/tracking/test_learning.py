"""A match of which the referee is told nothing."""

import random
from dataclasses import replace
from functools import partial

import pytest
from tracking.mat import (
    FIELD,
    OUT_AT_THE_TOP,
    PAST_THE_STACK,
    POWERS,
    SPREAD,
    STACK,
    STAKES,
    Mat,
    front,
    reverse,
    slammer,
)

from slamvision.evaluation.streams import ToldReader
from slamvision.judge.counting import can_be_halved
from slamvision.judge.recall import LearnedFace, Recall
from slamvision.judge.setting import PoolCount, Setting
from slamvision.judge.slams import judge_round
from slamvision.judge.verdict import Question
from slamvision.pipeline.rounds import Ruling
from slamvision.round_evidence import Caveat, DiscTrack, RoundEvidence
from slamvision.rules import Disc, State
from slamvision.sighting import Reading


class NamingReader(ToldReader):
    """Knows a face again by its name."""

    def __init__(self, names):
        self._names, self._album, self.held = names, {}, ()

    def recall(self, seen):
        if top := seen.evidence.stack:
            self._album.setdefault(self._names()[top], LearnedFace((top,))).add([], topped_stack=True)
        known = {track: self._album.get(self._names()[face]) for track, face in seen.faces.items()}
        held = {view: self._album.get(self._names()[view]) for view in seen.held or self.held}
        return replace(
            seen,
            recalls={track: [Recall(face, 10, 15)] for track, face in known.items() if face},
            held={view: [Recall(face, 10, 15)] if face else [] for view, face in held.items()},
        )

    def close_round(self, seen):
        for view in seen.faces.values():
            if view.visible == 1:
                self._album.setdefault(self._names()[view], LearnedFace((view,)))


class BareMat(Mat):
    def __init__(self, stakes=None):
        super().__init__(STACK, stakes=stakes)
        self._top = STACK

    def _reader(self):
        self.reader = NamingReader(lambda: self._names)
        return self.reader

    def hold(self, thing):
        """Before every throw from now on."""
        self.reader.held = (self.sight(thing),)
        del self._lying[thing]

    def play(self, *landing, next_top="owl", **more):
        self.throw(*landing, hitting=(self._top,), then=3, **more)
        self._top = replace(STACK, name=next_top)
        self.gather(self._top)

    @property
    def in_hindsight(self):
        return [self.keeper.in_hindsight(step, FIELD, ()).verdict for step in self.steps if isinstance(step, Ruling)]

    @property
    def final(self):
        return [None if verdict.doubts else verdict.flipped_power for verdict in self.in_hindsight]


def spread(*flipped, discs=("owl", "fox", "elk")):
    return [(reverse if name in flipped else front)(name, 400 + 150 * at, 560) for at, name in enumerate(discs)]


SLAMMER, MIRRORED = slammer(300, 400), (Caveat.MIRRORED,)


def test_a_power_that_is_read_later_settles_an_earlier_round():
    mat = BareMat()
    mat.play(reverse("owl", 400, 210, visible=0.5), front("fox", 440, 200), front("elk", 800, 500), SLAMMER)
    mat.play(*SPREAD)
    assert (mat.results, mat.final) == ([None, 250], [200, 250])


def test_later_rounds_question_a_sure_misreading_though_the_stakes_are_typed(monkeypatch):
    monkeypatch.setattr("tracking.mat.Reading", partial(Reading, name="Owl", name_confidence=0.9))
    mat = BareMat(STAKES)
    mat.play(*spread("fox"), SLAMMER)
    with monkeypatch.context() as blurred:
        blurred.setitem(POWERS, "owl", 150)
        mat.play(reverse("owl", 400, 300, visible=0.95), *spread()[1:], SLAMMER)
    mat.play(*spread("owl"), SLAMMER)
    assert (mat.results[1], mat.final[1]) == (150, None)


def test_a_disc_that_is_turned_over_after_all_have_shown_changes_nothing():
    mat, fox = BareMat(), front("fox", 440, 200, covers=0.9)
    mat.throw(reverse("owl", 400, 210, visible=0.5), fox, front("elk", 800, 500), SLAMMER)
    mat.put(reverse("fox", 600, 500), taking=[fox])
    mat.gather(STACK)
    mat.play(*SPREAD)
    mat.play(*SPREAD)
    assert (mat.results[0], mat.final[0]) == (None, 200)


@pytest.mark.parametrize(("at_first", "at_last", "final"), [(MIRRORED, (), 250), ((), MIRRORED, None)])
def test_the_last_word_on_a_mirror_holds_for_every_round(at_first, at_last, final):
    mat = BareMat()
    mat.reader.caveats = at_first
    mat.play(*SPREAD)
    mat.reader.caveats = at_last
    mat.play(*SPREAD)
    assert mat.final == [final] * 2


def test_a_pool_that_is_known_from_other_rounds_shows_that_one_hides_a_disc():
    mat = BareMat()
    mat.play(*spread("owl")[:2], SLAMMER)
    mat.play(*SPREAD)
    mat.play(*spread("fox"), SLAMMER)
    mat.play(*spread("fox")[:2], SLAMMER)
    assert (mat.results[0], mat.results[2:], mat.final) == (200, [150, None], [None, 250, 150, None])
    assert mat.verdict.doubts[0].question is Question.MISSING


def test_overlapping_discs_need_no_uncovering_once_they_have_been_counted():
    mat = BareMat()
    mat.play(*SPREAD)
    mat.play(reverse("fox", 400, 200, covers=0.9), front("owl", 440, 200, visible=0.6), front("elk", 800, 500), SLAMMER)
    assert mat.results == [250, 150]


def test_the_first_verdict_waits_for_players_who_are_uncovering():
    mat, top = BareMat(), front("fox", 700, 300)
    mat.throw(front("owl", 400, 200), top, SLAMMER, then=1.5)
    mat.put(front("fox", 900, 300), reverse("elk", 700, 300), taking=[top], then=3)
    assert mat.results == [50]


def test_a_front_is_named_after_the_reverse_that_shows_whenever_it_does_not():
    mat = BareMat()
    for flipped in (["owl"], ["fox"], ["elk"]):
        mat.play(*spread(*flipped), SLAMMER)
    first = sorted(mat.in_hindsight[0].discs, key=lambda call: call.x)
    assert [(call.state, call.power) for call in first] == [
        (State.REVERSE_UP, 200),
        (State.ARTWORK_UP, 150),
        (State.ARTWORK_UP, 50),
    ]
    assert (mat.keeper.lesson.powers, mat.keeper.lesson.is_unequal) == ((200, 150, 50), False)


def test_discs_that_always_flip_together_are_not_paired():
    mat = BareMat()
    for flipped in (["owl", "fox"], []):
        mat.play(*spread(*flipped), SLAMMER)
    assert not mat.keeper.lesson.partners


def test_an_ordinary_disc_that_may_be_the_slammer_never_scores_unasked():
    mat, discs = BareMat(), ("owl", "fox", "elk", "bat")
    for flipped, top in ((["bat"], "fox"), (["owl"], "elk"), (["fox"], "owl"), (["elk"], "owl")):
        mat.play(*spread(*flipped, discs=discs), next_top=top)
    assert mat.results[0] is None
    assert mat.final[0] in (None, 0)
    assert mat.final[1:] == [200, 150, 50]


@pytest.mark.parametrize(("held", "final"), [(None, [None, None]), ("bat", [150, 0]), ("fox", [0, 500])])
def test_the_hand_that_aims_shows_which_disc_is_the_slammer(held, final):
    mat = BareMat()
    if held:
        mat.hold(front(held, 900, 100, visible=0.8))
    for flipped, top in ((["fox"], "elk"), (["bat"], "owl"), (["fox"], "elk")):
        mat.play(*spread(*flipped, discs=("owl", "fox", "elk", "bat")), next_top=top)
    assert mat.final[:2] == final


def test_a_face_that_the_hand_always_aims_with_is_the_slammers_though_it_once_passed_for_the_stack():
    mat = BareMat()
    mat.hold(front("bat", 900, 100, visible=0.8))
    for flipped, top in ((["fox"], "bat"), (["bat"], "owl"), (["fox"], "elk")):
        mat.play(*spread(*flipped, discs=("owl", "fox", "elk", "bat")), next_top=top)
    assert mat.final == [150, 0, 150]


def test_a_special_slammer_in_the_hand_shows_that_all_the_discs_are_the_pool():
    mat = BareMat()
    mat.hold(slammer(900, 100))
    for flipped in ("fox", "elk"):
        mat.play(*spread(flipped))
    assert mat.final == [150, 50]


def test_a_disc_in_the_hand_is_not_scored_when_it_stays_and_one_of_the_pool_flies_out_unseen():
    mat = BareMat()
    mat.hold(front("ram", 900, 100, visible=0.8))
    mat.play(*spread("elk", discs=("owl", "fox", "elk", "ram")))
    mat.play(*spread("elk", "fox", discs=("owl", "fox", "elk", "ram")))
    mat.play(*spread("ram", discs=("owl", "fox", "ram")))
    mat.play(*spread("ram", "fox", discs=("owl", "fox", "ram")))
    mat.play(*spread("elk", "fox", discs=("owl", "fox", "elk", "ram")))
    assert (mat.final[0], mat.final[1], mat.final[4]) == (50, 200, 200)
    assert mat.final[2] in (None, 0)
    assert mat.final[3] in (None, 150)


def with_ram_as_slammer():
    """The rounds show that the pool is the owl, the fox and the elk."""
    mat, pool = BareMat(), ("owl", "fox", "elk")
    for flipped, thrown in ((["ram", "elk"], True), (["fox"], False), (["elk"], False), (["fox"], True), ([], False)):
        mat.play(*spread(*flipped, discs=(*pool, "ram") if thrown else pool))
    return mat


def test_the_slammer_is_the_disc_that_is_gone_whenever_one_too_few_show():
    """The elk's reverse has else shown only beside the Slammer's, so alone it may be that, with a disc flown out."""
    assert with_ram_as_slammer().final == [50, 150, None, 150, 0]


@pytest.mark.parametrize(("name", "final"), [("ram", 0), ("fox", None)])
def test_a_reverse_beside_the_stack_is_a_miss_if_the_other_rounds_know_it_as_the_slammer(name, final):
    mat = with_ram_as_slammer()
    mat.throw(reverse(name, 400, 560), hitting=(), then=3)
    mat.end()
    assert mat.final[5:] == [final]


@pytest.mark.parametrize(("way", "final"), [(OUT_AT_THE_TOP, 150), ((), None)])
def test_what_flew_out_was_a_disc_if_the_ordinary_slammer_shows(way, final):
    mat = with_ram_as_slammer()
    mat.play(*spread("fox", discs=("owl", "fox", "ram")), way=(*PAST_THE_STACK, *way))
    mat.play(*spread("fox"))
    assert mat.final[5] == final


@pytest.mark.parametrize("way", [OUT_AT_THE_TOP, ()], ids=["seen", "unseen"])
def test_a_new_reverse_may_be_the_ordinary_slammer_if_something_flew_out(way):
    mat, pool = BareMat(), ("owl", "fox", "elk")
    for flipped, thrown in ((["elk"], True), (["fox"], False), (["elk"], False), (["fox"], True), ([], False)):
        mat.play(*spread(*flipped, discs=(*pool, "ram") if thrown else pool))
    mat.play(*spread("ram", discs=("elk", "fox", "ram")), way=(*PAST_THE_STACK, *way))
    assert mat.final[5] in (None, 0)


def test_a_disc_that_is_found_twice_at_one_place_has_no_twin():
    mat = BareMat()
    mat.play(*spread("fox"), front("elk", 706, 560), SLAMMER)
    mat.play(*spread("elk"), SLAMMER)
    assert set(mat.keeper.lesson.pattern.roster.copies) == {1}


def test_a_reverse_that_looked_like_a_front_is_not_taken_for_the_next_stack_s_top():
    mat = BareMat()
    fox = reverse("fox", 550, 560, doubt=0.92)
    mat.throw(front("owl", 400, 560), fox, reverse("elk", 700, 560), SLAMMER, then=0.6)
    mat.put(front("fox", 640, 360), taking=[fox], then=3)
    mat.gather(STACK)
    for flipped in ("owl", "fox", "elk"):
        mat.play(*spread(flipped), SLAMMER)
    assert mat.final[0] in (None, 200)


def test_a_slammer_that_may_have_a_twin_in_the_pool_is_asked_about():
    mat = BareMat()
    mat.play(*spread("fox"), reverse("fox", 900, 200))
    mat.play(*spread("elk"), reverse("fox", 900, 200))
    mat.play(*spread("fox"))
    mat.play(*spread("owl"))
    assert mat.final[0] in (None, 150)
    assert mat.final[1] in (None, 50)
    assert mat.final[2] in (None, 150)


@pytest.mark.parametrize(("rounds", "first"), [(1, None), (4, 50)])
def test_a_front_that_looks_like_a_reverse_is_known_by_never_showing_with_its_own_reverse(rounds, first):
    mat = BareMat(STAKES)
    for flipped in (["elk"], ["fox"], ["owl"], ["fox", "elk"])[:rounds]:
        owl, fox, elk = spread(*flipped)
        mat.play(owl, fox if "fox" in flipped else replace(fox, doubt=0.97), elk, SLAMMER)
    assert mat.final[0] == first


@pytest.mark.parametrize(("later", "first"), [([], None), (["elk", "elk"], 150)])
def test_a_power_that_another_reverse_has_used_up_is_ruled_out(later, first):
    mat, (owl, fox, elk) = BareMat(STAKES), spread("fox")
    mat.play(owl, replace(fox, misread=50), elk, SLAMMER)
    for name in later:
        mat.play(*spread(name), SLAMMER)
    assert mat.final[0] == first


@pytest.mark.parametrize(("later", "first"), [([], None), (["owl", "owl"], 350)])
def test_a_power_is_used_up_by_a_reverse_of_the_round_together_with_one_of_another(later, first):
    discs = ("yak", "fox", "owl", "elk", "ram")
    mat = BareMat({"A": (Disc(200, "A"), Disc(150, "A")), "B": (Disc(200, "B"), Disc(50, "B"), Disc(100, "B"))})
    yak, fox, *others = spread("yak", "fox", discs=discs)
    mat.play(replace(yak, blurred=True), replace(fox, misread=200), *others, SLAMMER)
    for name in later:
        mat.play(*spread(name, discs=discs), SLAMMER)
    assert mat.final[0] == first


def test_a_power_that_no_disc_of_the_pool_has_is_asked_about_however_surely_it_is_read():
    mat, (owl, fox, elk) = BareMat(), spread("fox")
    for flipped in (["owl"], ["fox"], ["elk"]):
        mat.play(*spread(*flipped), SLAMMER)
    mat.play(owl, replace(fox, misread=250, misread_by=0.995), elk, SLAMMER)
    assert mat.final == [200, 150, 50, None]


@pytest.mark.parametrize("seed", range(12))
def test_no_round_is_sure_and_wrong_however_the_discs_fall(seed):
    """Some tables throw a disc. One disc is hard to call on either side."""
    dice, pool = random.Random(seed), ("owl", "fox", "elk")
    mat, thrown, truths = BareMat(STAKES if seed % 2 else None), dice.choice([SLAMMER, "ram"]), []
    for _ in range(6):
        flipped = [name for name in (*pool, "ram") if dice.random() < 0.45]
        owl, fox, elk, ram = spread(*flipped, discs=(*pool, "ram"))
        fox = replace(fox, misread=50) if "fox" in flipped else replace(fox, doubt=dice.choice([0.1, 0.9]))
        slammers = [ram if thrown == "ram" else thrown] * (dice.random() < 0.6)
        mat.play(owl, fox, elk, *slammers, next_top=dice.choice(pool))
        truths.append(sum(POWERS[name] for name in flipped if name in pool))
    assert [final for final, truth in zip(mat.final, truths, strict=True) if final not in (None, truth)] == []


def test_a_slammer_that_is_seen_to_fly_out_is_none_of_the_discs():
    mat = BareMat()
    mat.play(*spread("fox"), way=(*PAST_THE_STACK, *OUT_AT_THE_TOP))
    assert mat.results == [150]


def test_a_miss_shows_that_the_slammer_is_no_disc():
    mat = BareMat()
    mat.play(*spread("fox"))
    assert mat.final == [None]
    mat.throw(SLAMMER, hitting=(), then=3)
    assert mat.final == [150, 0]


def test_powers_that_make_no_equal_stakes_are_not_taken_on_one_reading():
    mat, discs = BareMat(), ("owl", "fox", "ram")
    for flipped in (["owl"], ["fox"], ["ram"]):
        mat.play(*spread(*flipped, discs=discs), SLAMMER)
    assert (mat.keeper.lesson.is_unequal, mat.final) == (True, [None] * 3)


def test_halving():
    assert [can_be_halved(powers) for powers in ([50, 50], [500, 200, 200, 100], [100, 50], [200, 50, 50])] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("are_gone", "caveats", "is_toss_up"), [(True, (), True), (False, (), False), (False, (Caveat.NO_STACK,), True)]
)
def test_a_round_in_which_most_of_the_pool_never_showed_may_have_been_no_slam(are_gone, caveats, is_toss_up):
    mat = BareMat()
    views = [mat.sight(front(name, x, 400)) for name, x in (("owl", 600), ("ram", 400))]
    faces = {DiscTrack((view,), view, present=not are_gone): view for view in views}
    evidence = RoundEvidence(1.0, 1.0, tuple(faces), stack=views[0], caveats=caveats)
    doubts = judge_round(evidence, faces, Setting((1280, 720), field=FIELD, counts=(PoolCount(6),))).doubts
    assert any(doubt.caveat and doubt.caveat.is_toss_up for doubt in doubts) == is_toss_up


def test_if_the_hand_aims_with_an_unknown_front_no_front_on_the_mat_is_the_slammers():
    mat = BareMat()
    mat.hold(front("ram", 900, 100, visible=0.8))
    for flipped, more in (("fox", ()), ("elk", ("bat",)), ("owl", ()), ("fox", ("bat",)), ("elk", ("bat",))):
        mat.play(*spread(flipped, discs=("owl", "fox", "elk", *more)))
    assert mat.final[0] is None  # the bat is of the pool, and was missing


def test_a_slam_is_no_uncovering_of_a_miss_that_is_still_in_doubt():
    mat = with_ram_as_slammer()
    mat.throw(reverse("bat", 400, 560), hitting=(), then=2)
    mat.throw(*spread("owl"), then=3)
    mat.end()
    assert len(mat.final) == 7
    assert mat.final[5] in (None, 0)
