from dataclasses import dataclass

import pytest

from slamvision.judge.scoresheet import Scoresheet
from slamvision.rules import Call, Disc, IllegalError, MatchPlan, Mention, Mode, Reason, RoundPlan, State, flipped_power

BOTH = ("A", "B")
BISON, WOLF, FOX = Disc(100, "A", "Żubr"), Disc(50, "B", "Wilk"), Disc(50, "B", "Lis")
POOL = (BISON, WOLF, FOX)
LYING = {
    "r": (State.REVERSE_UP, None),
    "a": (State.ARTWORK_UP, None),
    "e": (State.NEUTRAL, Reason.EDGE),
    "?": (State.NEUTRAL, Reason.AMBIGUOUS),
}


@dataclass(frozen=True)
class Verdict:
    pool_calls: tuple | None
    flipped_power: int
    most_power: int | None
    needs_review: bool


def seen(letters):
    calls = tuple(Call(disc, *LYING[letter]) for disc, letter in zip(POOL, letters, strict=True))
    doubt = sum(call.disc.power for call in calls if call.reason is Reason.AMBIGUOUS)
    return Verdict(calls, flipped_power(calls), flipped_power(calls) + doubt, doubt > 0)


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
    assert sheet.record(Verdict(None, 150, None, True), 6.2).time == 6.2
    for _ in range(5):
        sheet.record(Verdict(None, 100, 100, False))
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
