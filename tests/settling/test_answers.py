"""What each kind of answer does to the score."""

from pathlib import Path
from random import Random

import pytest
from settling.filmed import BORDER

from slamvision.pipeline.pipeline import NO_BORDER

STAKES = "--stakes 200 100,100"
CLEAR, UNSURE = "+200 -100 -100", "+200 ?100 -100"
UP, DOWN = "reverse_up", "artwork_up"


def powers(match):
    return [(each["flipped_power"], each["needs_review"]) for each in match["rounds"]]


@pytest.mark.parametrize("flags", ["", STAKES, "--match match.toml"])
def test_a_review_with_no_answer_changes_nothing(film, review, score, flags):
    film(CLEAR, UNSURE, "stack", "+100 -200 hidden", f"{CLEAR} slam?", "+100 -100 !200")
    plain = score(flags)
    assert review(flags).column("asks") == [None, "calls", None, "calls", "calls", None]
    assert score(flags) == plain == score()


@pytest.mark.parametrize("flags", ["", STAKES])
def test_a_flip_is_not_scored_until_people_have_said_which_disc_it_is(film, review, score, flags):
    film(UNSURE)
    page = review(flags).call(1, 1, UP)
    assert (page.questions(1), powers(score())) == ([None, "power", None], [(200, True)])
    page.call(1, 1, UP, 100)
    (only,) = score()["rounds"]
    assert (only["flipped_power"], only["needs_review"], only["advice"]) == (300, False, [])
    assert [(disc["state"], disc["power"]) for disc in only["discs"]] == [(UP, 200), (UP, 100), (DOWN, 100)]
    assert "the players called this round" in only["reasons"]


def test_a_sure_call_can_be_corrected_and_the_correction_undone(film, review):
    film(CLEAR)
    page = review().call(1, 0, "neutral")
    assert page.view["totals"] == [0, 0]
    assert (page.do("undo").view["totals"], page.view["can_undo"]) == ([200, 0], False)


def test_a_call_that_takes_anothers_disc_puts_that_one_in_question(film, review):
    film(CLEAR)
    page = review(STAKES).call(1, 1, UP, 200)
    assert (page.questions(1), page.column("flipped_power")) == (["power", None, None], [200])
    assert page.call(1, 0, UP, 100).view["totals"] == [300, 0]


def test_a_thing_that_leaves_the_pool_leaves_a_disc_missing(film, review):
    film(CLEAR)
    page = review(STAKES).call(1, 0, None)
    assert page.questions(1) == [None, None, None, "missing"]
    assert page.call(1, 3, "neutral").column("asks") == [None]


def test_with_no_stakes_a_hidden_disc_is_added_and_the_round_accepted(film, review):
    film("+100 -200 hidden")
    page = review().call(1, None, UP)
    assert page.send("accept", 1).status_code == 409
    assert page.call(1, 2, UP, 150).column("asks") == ["calls"]
    assert (page.do("accept", 1).column("asks"), page.view["totals"]) == ([None], [250, 0])


@pytest.mark.parametrize(("state", "power", "discs"), [(UP, 150, 3), (None, 100, 2)])
def test_a_disc_that_showed_later_is_called_or_is_counted_already(film, review, score, state, power, discs):
    film("+100 -200 later")
    page = review()
    (doubt,) = page.column("doubts")[0]
    page.do("call", 1, state=state, outline=doubt["outline"], disc={"power": 50})
    assert page.column("doubts") == [[{**doubt, "outline": None}]]  # it may be one of the others, turned over
    page.do("accept", 1)
    (only,) = score()["rounds"]
    assert (only["flipped_power"], only["needs_review"], len(only["discs"]), only["others"]) == (
        power,
        False,
        discs,
        [],
    )


def test_one_answer_says_that_the_rest_lie_artwork_up_and_leaves_a_flip_alone(film, review):
    film("?200 ?100 ?100")
    page = review().call(1, 2, UP).do("rest", 1)
    assert [(piece["state"], piece["question"]) for piece in page.column("pieces")[0]] == [
        (DOWN, None),
        (DOWN, None),
        (UP, "power"),
    ]


def test_striking_and_adding_rounds_move_the_turns_and_not_the_answers(film, review, score):
    film(f"{CLEAR} slam?", UNSURE)
    page = review(STAKES).call(2, 1, UP, 100).do("strike", 1)
    assert page.view["totals"] == [300, 0]
    page.do("add", after=0).call(1, 0, UP, 100).do("rest", 1)
    assert [(each["player"], each["time"]) for each in score()["rounds"]] == [("A", None), ("B", 20.0)]
    assert powers(score()) == [(100, False), (300, False)]
    assert page.do("restore", turn=1).do("accept", 2).column("flipped_power") == [100, 200, 300]


@pytest.mark.parametrize(("answer", "player"), [("accept", "A"), ("strike", "B")])
def test_after_what_may_as_well_have_been_no_slam_no_turn_is_sure_until_one_answer(
    film, review, score, run, answer, player
):
    film(CLEAR, f"{CLEAR} toss-up", CLEAR)
    page = review(STAKES)
    assert page.column("asks") == [None, "calls", None]
    assert powers(score()) == [(200, False), (0, True), (200, True)]
    assert score()["rounds"][2]["advice"] == ["whose turn it was depends on whether round 2 was a slam"]
    assert "! Runda 3: czyja była kolej" in run("score", "match.mp4", "--lang", "pl").out
    page.do(answer, 2)
    assert not any(each["needs_review"] for each in score()["rounds"])
    assert score()["rounds"][-1]["player"] == player


def test_a_likely_slam_leaves_the_later_turns_standing(film, review, score):
    film(f"{CLEAR} slam?", CLEAR)
    review(STAKES)
    assert powers(score()) == [(0, True), (200, False)]


def test_nobody_wins_while_an_answer_could_change_it(film, review):
    film(CLEAR, CLEAR, CLEAR, CLEAR, "+100 -100 -200", "?200 -100 -100")
    page = review(STAKES).call(6, 0, UP)
    assert (page.view["winner"], page.call(6, 0, UP, 200).view["winner"]) == (None, 1)


def test_the_field_is_dragged_in_every_round_or_in_one(film, review, score):
    film(CLEAR, "+100 -100 !200")
    narrow = [[140, 60], *BORDER[1:3], [140, 260]]  # leaves the first disc out
    page = review(STAKES).do("field", 1, border=narrow, whole_video=True)
    assert [each["discs"][0]["reason"] for each in score()["rounds"]] == ["off_field", "off_field"]
    assert powers(score()) == [(0, False), (0, False)]
    page.do("field", 2, border=[[40, -40], [440, -40], *BORDER[2:]], whole_video=False)
    assert (page.column("flipped_power"), page.questions(2)) == ([0, 100], [None, None, "side"])
    page.do("field", 1, border=[[70, 60], *BORDER[1:3], [70, 260]], whole_video=False)  # along its rim
    assert page.questions(1) == ["border", None, None]
    assert (
        page.send("field", 1, border=[BORDER[at] for at in (0, 2, 1, 3)], whole_video=True).json()["code"]
        == "bad_field"
    )


def test_a_field_that_is_drawn_answers_the_warning_that_none_was_found(film, review, score):
    film(CLEAR).border = None
    page = review("--first A")
    assert page.view["warnings"]["en"] == score()["warnings"] == [NO_BORDER.format("match.mp4")]
    assert page.do("field", 1, border=BORDER, whole_video=True).view["warnings"]["en"] == score()["warnings"] == []


def test_the_field_follows_a_camera_that_moved(film, review):
    film(CLEAR, CLEAR).drift = 20
    page = review().do("field", 1, border=[[50, 70], [400, 70], [200, 250]], whole_video=True)
    assert page.column("border")[1] == [pytest.approx(point, abs=0.01) for point in ([70, 70], [420, 70], [220, 250])]


def test_a_field_that_contradicts_peoples_call_asks_again(film, review):
    film(UNSURE)
    page = review().call(1, 1, UP, 100).do("field", 1, border=[[240, 60], *BORDER[1:3], [240, 260]], whole_video=True)
    assert (page.questions(1), page.view["totals"]) == ([None, "border", None], [0, 0])


def staked(*stakes):
    return [[{"power": power} for power in stake] for stake in stakes]


def agree(page, number):
    return page.do("consent", number, player=0, agrees=True).do("consent", number, player=1, agrees=True)


def takes(match):
    shown = (each["takes"] for each in match["rounds"])
    return [t and {name: sorted((d["owner"], d["power"]) for d in discs) for name, discs in t.items()} for t in shown]


def test_takeover_asks_for_the_stakes_both_consents_and_whose_disc_flipped(film, review, score):
    camera = film("+100 -100 -50 -50", "stack", "+50 -50")
    page = review("--players Ola Jan --mode takeover")
    assert page.column("asks") == ["stakes"] * 3
    assert page.send("stakes", 1, stakes=staked([100], [100, 50, 50])).json()["code"] == "unfair"
    page.do("stakes", 1, stakes=staked([100, 50], [100, 50])).do("consent", 1, player=0, agrees=True)
    assert (page.column("asks")[0], takes(score())[0]) == ("consent", None)
    assert page.do("consent", 1, player=1, agrees=True).questions(1) == ["identity", None, None, None, "identity"]
    assert page.call(1, 0, UP, 100, owner=1).column("takes")[0] is None
    assert page.do("accept", 1).column("asks") == [None, "stakes"]
    agree(page.do("stakes", 2, stakes=staked([100], [50, 50])), 2).do("accept", 2)
    page.do("stakes", 3, stakes=staked([50], [50])).do("consent", 3, player=0, agrees=True)
    assert page.do("consent", 3, player=1, agrees=False).column("asks") == [None] * 3
    assert takes(score()) == [
        {"Ola": [("Jan", 100)], "Jan": [("Jan", 50), ("Ola", 50), ("Ola", 100)]},
        {"Jan": [], "Ola": [("Jan", 50), ("Jan", 50), ("Ola", 100)]},
        None,
    ]
    assert (score()["totals"], camera.decoded) == ({"Ola": 50, "Jan": 0}, 1)


def test_stakes_stay_with_their_player_through_a_swap_and_new_names(film, review, score):
    film("+100 -50 !50")
    page = review("--players Ola Jan --first Ola --mode takeover")
    agree(page.do("stakes", 1, stakes=staked([100], [50, 50])), 1).do("accept", 1)
    review("--players Jan Ola")
    assert takes(score("--players Ewa Iga")) == [{"Iga": [("Iga", 100)], "Ewa": [("Ewa", 50), ("Ewa", 50)]}]


def test_a_match_file_that_runs_out_of_stakes_goes_on_in_the_page(film, review, run):
    film("-200 +100 -100", "+100 -100")
    with Path("match.toml").open("a", encoding="utf-8") as file:
        file.write('mode = "takeover"\n[[rounds]]\nnumber = 1\nconsent = ["Ola", "Jan"]\n')
    page = review("--match match.toml")
    assert page.column("asks") == ["calls", "consent"]
    page.do("accept", 1)
    status, _, err = run("score", "match.mp4")
    assert (status, "round 2" in err, "slamvision review match.mp4" in err) == (1, True, True)
    agree(page.do("stakes", 2, stakes=staked([100], [100])), 2).call(2, 0, UP, 100, owner=0).do("accept", 2)
    assert page.column("asks") == [None, None]


def test_what_the_match_file_says_of_a_round_stays_with_it(film, review):
    film(CLEAR, UNSURE, CLEAR)
    with Path("match.toml").open("a", encoding="utf-8") as file:
        file.write("[[rounds]]\nnumber = 2\nflipped = [100]\n[[rounds]]\nnumber = 3\nunseen = true")
    page = review("--match match.toml")
    refused = page.send("strike", 1), page.send("add", after=1), page.send("call", 2, piece=0, state=DOWN)
    assert [each.json()["code"] for each in refused] == ["planned"] * 3
    assert page.do("rest", 3).do("strike", 4).column("flipped_power") == [200, 100, 0]
    assert page.column("asks") == [None] * 3


@pytest.mark.parametrize("seed", range(12))
def test_whatever_people_tap_the_questions_end_and_the_picture_agrees_with_the_score(film, review, score, seed):
    dice = Random(seed)
    film(UNSURE, "stack", "+100 -200 hidden", f"{CLEAR} slam?", "+100 -100 !200")
    page = review(STAKES * (seed % 2))
    for _ in range(8):
        round_ = dice.choice(page.view["rounds"])
        piece = dice.choice([None, *range(len(round_["pieces"]))])
        page.call(round_["number"], piece, dice.choice([UP, DOWN, "neutral", None]), dice.choice([None, 100, 200]))
    for _ in range(60):
        if not (round_ := next((each for each in page.view["rounds"] if each["asks"]), None)):
            break
        asked = [(at, each["question"]) for at, each in enumerate(round_["pieces"]) if each["question"]]
        if asked:
            page.call(round_["number"], asked[0][0], None if asked[0][1] == "stray" else DOWN)
        else:
            page.do("accept", round_["number"])
    flips = [sum(p["power"] for p in pieces if p["state"] == UP) for pieces in page.column("pieces")]
    assert powers(score()) == [(power, False) for power in flips]


def test_an_added_round_that_later_stakes_leave_open_says_what_is_asked(film, review, run):
    film("+100 -50 -50")
    review().do("add", after=1).call(2, None, UP, 50).do("accept", 2)
    assert "! Round 2: 2 discs are missing" in run("score", "match.mp4", "--stakes", "100", "50,50").out


def told_of_strike(match):
    return any("took no turn" in warning for warning in match["warnings"])


def test_a_round_that_the_referee_struck_can_be_restored_at_its_place(film, review, score):
    film(CLEAR, "stack toss-up", "+100 -200 -100").false = [2]
    plain, page = score(), review()
    assert (score(), powers(plain), told_of_strike(plain)) == (plain, [(200, False), (100, False)], True)
    assert page.view["struck"] == [{"turn": 1, "time": 20}]
    assert page.do("restore", turn=1).column("asks") == [None, "calls", None]
    page.do("accept", 2)
    for flags in ("", "--show-codes"):
        assert (powers(match := score(flags)), told_of_strike(match)) == (
            [(200, False), (0, False), (100, False)],
            False,
        )


def test_judging_again_strikes_nothing_new_once_people_have_answered(film, review, score):
    camera = film(CLEAR, "stack toss-up", "stack", "+100 -200 -100")
    before = review().do("strike", 3).do("accept", 2).view["rounds"]
    camera.false = [2]
    assert review("--again").view["rounds"] == before
    assert not told_of_strike(score())


def test_a_struck_round_is_back_for_terms_that_go_by_the_rounds_numbers(film, review, score):
    film(CLEAR, "stack toss-up", CLEAR).false = [2]
    review()
    Path("calls.toml").write_text('players = ["A", "B"]\n[[rounds]]\nnumber = 2\nflipped = []\n')
    assert [power for power, _ in powers(score("--match calls.toml"))] == [200, 0, 200]
