from dataclasses import replace

import pytest

from slamvision.geometry import Ellipse
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.verdict import DiscCall, Doubt, Question, Verdict
from slamvision.round_evidence import Caveat
from slamvision.rules import (
    Call,
    Disc,
    DiscCalled,
    IllegalError,
    MatchPlan,
    Mention,
    Mode,
    Reason,
    RoundCalled,
    RoundPlan,
    State,
    flipped_power,
)

BOTH = ("A", "B")
BISON, WOLF, FOX = Disc(100, "A", "Żubr"), Disc(50, "B", "Wilk"), Disc(50, "B", "Lis")
POOL = (BISON, WOLF, FOX)
LYING = {
    "r": (State.REVERSE_UP, None),
    "a": (State.ARTWORK_UP, None),
    "e": (State.NEUTRAL, Reason.EDGE),
    "?": (State.NEUTRAL, Reason.AMBIGUOUS),
}


def seen(letters):
    calls = tuple(Call(disc, *LYING[letter]) for disc, letter in zip(POOL, letters, strict=True))
    discs = tuple(
        DiscCall(Ellipse(50 * at, 50, 20, 20), call.state, call.reason, None, call.disc.power, 0.9, 1, call.disc, True)
        for at, call in enumerate(calls)
    )
    unsure = [call for call in discs if call.reason is Reason.AMBIGUOUS]
    doubts = tuple(Doubt(Question.SIDE, "", call.outline) for call in unsure)
    return Verdict(
        discs, (), 0, flipped_power(calls), flipped_power(calls) + sum(c.power for c in unsure), doubts, calls
    )


def with_no_pool(verdict):
    discs = tuple(replace(call, disc=None, identified=False) for call in verdict.discs)
    return replace(
        verdict, discs=discs, missing=None, most_power=None if verdict.doubts else verdict.most_power, pool_calls=None
    )


def doubted(verdict, doubt):
    return replace(verdict, doubts=(doubt, *verdict.doubts), flipped_power=0, most_power=200)


def sheet_for(*rounds, **settings):
    return Scoresheet(MatchPlan(first="A", stakes={"A": [BISON], "B": [WOLF, FOX]}, rounds=rounds, **settings))


def score(slams, *rounds, **settings):
    sheet = sheet_for(*rounds, **settings)
    for letters in slams.split():
        sheet.record(seen(letters))
    return sheet.finish()


def test_without_a_plan():
    sheet = Scoresheet()
    assert (sheet.coming_round().player, sheet.coming_round().pool) == ("A", None)
    assert sheet.record(with_no_pool(seen("rr?")), 6.2).time == 6.2
    for _ in range(5):
        sheet.record(with_no_pool(seen("raa")))
    result = sheet.finish()
    assert (result.totals, result.winner) == ({"A": 350, "B": 300}, "A")
    assert "assumed that A" in result.warnings[0]


@pytest.mark.parametrize(
    ("slams", "totals", "finished", "winner", "counted"),
    [
        ("raa ara", (100, 50), False, None, 2),
        ("raa ara aaa aaa aaa aaa rrr", (100, 50), True, "A", 6),
        ("raa a?a aaa aaa aaa aaa", (100, 0), True, "A", 6),
        ("raa ?aa aaa aaa aaa aaa", (100, 0), True, None, 6),
        ("aaa aaa aaa aaa aaa aaa", (0, 0), True, None, 6),
        ("aaa aaa aaa aaa aaa aaa raa", (0, 0), False, None, 6),
        ("aaa aaa aaa aaa aaa aaa ara raa rrr", (50, 100), True, "B", 8),
        ("?aa aaa aaa aaa aaa aaa ara raa", (50, 100), True, None, 8),
        ("?aa aaa aaa aaa aaa aaa raa ara", (100, 50), True, "A", 8),
    ],
)
def test_training(slams, totals, finished, winner, counted):
    result = score(slams)
    assert (tuple(result.totals.values()), result.finished, result.winner) == (totals, finished, winner)
    assert sum(each.counted for each in result.rounds) == counted
    assert len(result.warnings) == len(result.rounds) - counted


def test_a_void_drops_one_slam():
    sheet = sheet_for(void=(41.5, 90))
    assert [sheet.drop_if_void(time) for time in (None, 30, 42.1, 42.5)] == [False, False, True, False]
    assert [warning[:9] for warning in sheet.finish().warnings] == ["void = 90"]


def test_unseen_rounds_use_their_turn():
    result = score("ara", RoundPlan(1, unseen=True), RoundPlan(3, unseen=True, flipped=(Mention(100),)), RoundPlan(9))
    assert [(each.player, each.flipped_power, each.needs_review, each.verdict is None) for each in result.rounds] == [
        ("A", 0, True, True),
        ("B", 50, False, False),
        ("A", 100, False, True),
    ]
    assert "round 9" in result.warnings[0]


@pytest.mark.parametrize(
    ("letters", "flipped", "neutral", "a_takes"),
    [
        ("era", None, None, {BISON, WOLF}),
        ("r?a", None, None, None),
        ("a?a", (Mention(50),), None, {WOLF}),
        ("e?a", (), None, {BISON}),
        ("e?a", (), (), set()),
        ("???", (Mention(50),), None, None),
        ("???", (Mention(50), Mention(50, "Wilk")), None, {WOLF, FOX}),
        ("???", (Mention(50, "Lis"),), (Mention(100),), {BISON, FOX}),
        ("re?", None, (Mention(50),), {BISON}),
        ("??r", None, (Mention(100),), None),
    ],
)
def test_takeover_with_peoples_calls(letters, flipped, neutral, a_takes):
    (scored,) = score(letters, RoundPlan(1, BOTH, flipped=flipped, neutral=neutral), mode=Mode.TAKEOVER).rounds
    assert (scored.takes and set(scored.takes["A"])) == a_takes
    assert scored.needs_review == (a_takes is None)


def test_in_training_any_disc_of_the_called_power_will_do():
    (scored,) = score("???", RoundPlan(1, flipped=(Mention(50),))).rounds
    assert (scored.flipped_power, scored.needs_review) == (50, False)


def test_only_rounds_without_consent_score_in_takeover():
    result = score("raa raa", RoundPlan(1, BOTH), mode=Mode.TAKEOVER)
    assert [each.mode for each in result.rounds] == [Mode.TAKEOVER, Mode.TRAINING]
    assert (result.totals, result.finished, result.winner) == ({"A": 0, "B": 100}, False, None)


def test_a_lost_stake_is_an_error_only_if_play_goes_on():
    sheet = sheet_for(RoundPlan(1, BOTH), mode=Mode.TAKEOVER)
    sheet.record(seen("rra"))
    assert len(sheet.finish().rounds) == 1
    with pytest.raises(IllegalError, match="round 2: B no longer owns Wilk 50"):
        sheet.coming_round()


def test_won_discs_can_be_staked():
    stakes = {"A": [Disc(50, "A", "Wilk")], "B": [FOX]}
    sheet = sheet_for(RoundPlan(1, BOTH), RoundPlan(2, BOTH, stakes), mode=Mode.TAKEOVER)
    sheet.record(seen("rra"))
    assert sheet.coming_round().pool == (*stakes["A"], FOX)


def test_stakes_carry_over_a_doubt_with_a_warning():
    assert "under review" in score("?ra aaa", RoundPlan(1, BOTH), RoundPlan(2, BOTH), mode=Mode.TAKEOVER).warnings[0]


@pytest.mark.parametrize(
    "doubt",
    [
        Doubt(Question.SLAM, "", caveat=Caveat.MAYBE_SLAM),
        Doubt(Question.SLAM, "", caveat=Caveat.MIRRORED),
        Doubt(Question.BORDER, "the field may be meant for pictures of another size"),
    ],
)
def test_neutral_alone_leaves_a_doubt_about_the_whole_round_open(doubt):
    sheet = sheet_for(RoundPlan(1, BOTH, neutral=(Mention(50),)), mode=Mode.TAKEOVER)
    scored = sheet.record(doubted(seen("r?a"), doubt))
    assert (scored.needs_review, scored.takes, scored.flipped_power) == (True, None, 0)
    assert "say what flipped" in sheet.finish().warnings[0]
    sheet.match.push(RoundCalled(1, flipped=[100]))
    assert set(sheet.finish().rounds[0].takes["A"]) == {BISON}


@pytest.mark.parametrize(
    ("letters", "neutral", "power", "needs_review"),
    [("rra", 100, 50, False), ("?ra", 100, 50, False), ("?ra", 50, 0, True), ("rra", 500, 150, False)],
)
def test_neutral_counts_with_no_stakes_and_answers_only_for_its_discs(letters, neutral, power, needs_review):
    sheet = Scoresheet(MatchPlan(rounds=(RoundPlan(1, neutral=(Mention(neutral),)),)))
    scored = sheet.record(with_no_pool(seen(letters)))
    assert (scored.flipped_power, scored.needs_review) == (power, needs_review)


def test_with_no_stakes_only_flipped_settles_a_pile():
    pile = doubted(with_no_pool(seen("raa")), Doubt(Question.HIDDEN, ""))
    rounds = RoundPlan(1, neutral=(Mention(50),)), RoundPlan(2, flipped=(Mention(200, "Orzeł", "B"), Mention(50)))
    sheet = Scoresheet(MatchPlan(rounds=rounds))
    assert sheet.record(pile).needs_review
    assert (sheet.record(pile).flipped_power, sheet.so_far().rounds[1].needs_review) == (250, False)


def test_the_score_follows_what_a_program_pushes_and_pops():
    sheet = sheet_for()
    for letters in ("?aa", "ara", *["aaa"] * 4):
        sheet.record(seen(letters))
    before = sheet.finish()
    sheet.match.push(DiscCalled(1, BISON, "reverse_up"))
    assert (before.winner, sheet.finish().winner, sheet.finish().totals) == (None, "A", {"A": 100, "B": 50})
    sheet.match.pop()
    assert sheet.finish() == before


def test_an_earlier_verdict_is_revised_unless_people_have_called_that_round():
    sheet, first, second = sheet_for(), seen("?aa"), seen("a?a")
    sheet.record(first), sheet.record(second)
    sheet.match.push(DiscCalled(2, WOLF, "reverse_up"))
    assert [each.flipped_power for each in sheet.revise(first, seen("raa")).rounds] == [100]
    assert sheet.revise(second, seen("aaa")) is None
    assert sheet.so_far().totals == {"A": 100, "B": 50}


def test_after_a_struck_slam_the_later_ones_move_up_and_change_players():
    sheet, swing = sheet_for(void=(20.0,)), seen("aaa")
    sheet.record(seen("raa"), 5), sheet.record(swing, 10), sheet.record(seen("ara"), 15)
    assert sheet.drop_if_void(20)
    sheet.record(seen("arr"), 25)
    assert [each.time for each in sheet.strike(swing).rounds] == [5, 10]
    score = sheet.finish()
    rounds = [(each.player, each.time, each.flipped_power) for each in score.rounds]
    assert (rounds, score.warnings) == ([("A", 5, 100), ("B", 15, 50), ("A", 25, 100)], ())
