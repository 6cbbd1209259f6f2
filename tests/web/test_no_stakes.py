"""A training match in which nobody said what is staked."""

from unittest.mock import Mock

import numpy as np
import pytest
from web.moves import MISS, REDO, STAKES, UNDO, Game, correction

from slamvision.capture.source import PictureFrame
from slamvision.geometry import Ellipse
from slamvision.judge.verdict import DiscCall, Doubt, Question, Verdict
from slamvision.pipeline.events import SlamJudged
from slamvision.pipeline.pipeline import Pipeline
from slamvision.rules import Mode, Reason, State
from slamvision.store.journal_events import Evidence
from slamvision.web.camera import referee
from slamvision.web.camera.slams import slam_of

PLACES = [Ellipse(100 * at, 80, 30, 30) for at in (1, 2, 3)]
UP, DOWN, UNSURE = (State.REVERSE_UP, None), (State.ARTWORK_UP, None), (State.NEUTRAL, Reason.AMBIGUOUS)


def verdict_of(*discs, certain, doubt=None):
    """Each disc is a lie and a POWER. The doubt is about the last."""
    calls = tuple(DiscCall(place, *lie, None, power, 0.9) for place, (lie, power) in zip(PLACES, discs, strict=False))
    doubts = (Doubt(doubt, "", calls[-1].outline),) if doubt else ()
    return Verdict(calls, (), None, certain, None if doubt else certain, doubts)


def seen(*discs, **scores):
    evidence = Evidence(left=0, top=0, width=400, height=160, field=())
    return slam_of(verdict_of(*discs, **scores), None, Mode.TRAINING, evidence).model_dump(mode="json")


@pytest.fixture
def game(client):
    return Game(client, stakes=None)


def test_it_is_played_to_its_end_and_is_in_the_history(client, game):
    match = game.play(seen((UP, 200), (DOWN, None), certain=200), seen((UP, 50), (UP, 100), certain=150), *[MISS] * 4)
    assert (match["totals"], match["winner"], match["awaiting"]) == ([200, 150], 0, "nothing")
    assert [call["power"] for call in match["rounds"][0]["calls"]] == [200, None]
    assert client.get("/api/history/export.json").json()["rounds"][1]["flipped_discs"] == "50 + 100"


def test_a_flip_of_unread_power_is_asked_about_and_nobody_wins_meanwhile(game):
    match = game.play(seen((UP, 50), (UP, None), certain=50, doubt=Question.POWER), seen((UP, 100), certain=100))
    assert [call["question"] for call in match["rounds"][0]["calls"]] == [None, "identity"]
    match = game.play(*[MISS] * 4)
    assert (match["totals"], match["winner"]) == ([50, 100], None)
    assert game.play(correction(1, "reverse_up"))["awaiting"] == "review"
    match = game.play(correction(1, "reverse_up", power=150))
    assert (match["totals"], match["winner"]) == ([200, 100], 0)


def test_a_guessed_power_is_not_scored_by_saying_only_the_side(game):
    game.play(seen((UNSURE, 200), certain=0, doubt=Question.POWER))
    (round_,) = game.play(correction(0, "reverse_up"))["rounds"]
    assert (round_["needs_review"], round_["flipped_power"]) == (True, 0)


def test_a_hidden_disc_is_added_and_the_round_accepted(game):
    assert (
        game.play(seen((UP, 50), (DOWN, None), certain=50, doubt=Question.HIDDEN))["rounds"][0]["question"] == "calls"
    )
    match = game.play(correction(2, "reverse_up", power=500), {"kind": "acceptance", "round": 1})
    assert (match["totals"], match["rounds"][0]["needs_review"]) == ([550, 0], False)
    assert len(game.play(UNDO, UNDO)["rounds"][0]["calls"]) == 2


def test_a_wrong_power_and_a_wrong_side_are_corrected(game):
    game.play(seen((UP, 500), (UP, 100), (DOWN, None), certain=600))
    assert game.play(correction(0, "reverse_up", power=200))["totals"] == [300, 0]
    assert game.play(correction(1, "artwork_up"))["totals"] == [200, 0]


def test_power_that_no_call_shows_is_asked_about_once_a_correction_unsettles_it(game):
    assert game.play(seen((UP, 100), (UP, None), certain=150))["totals"] == [150, 0]
    (round_,) = game.play(correction(0, "neutral"))["rounds"]
    assert [call["question"] for call in round_["calls"]] == [None, "identity"]


def test_a_flip_that_is_sent_with_no_power_is_asked_about(game):
    assert game.play({"kind": "slam", "calls": [{"state": "reverse_up"}]})["rounds"][0]["needs_review"]


def test_stakes_may_be_shown_later(game):
    match = game.play(seen((UP, 50), certain=50), {"kind": "stakes", "stakes": STAKES}, MISS)
    assert [len(each["calls"]) for each in match["rounds"]] == [1, 5]
    assert game.play(correction(0, "reverse_up", power=100))["totals"] == [100, 0]
    assert game.post(correction(0, "reverse_up", 2, power=100)).json()["code"] == "against_rules"


@pytest.mark.parametrize("refused", [correction(2, "reverse_up", power=50), {"kind": "stakes", "stakes": [[], []]}])
def test_what_cannot_be_is_refused(game, refused):
    game.play(seen((UP, 50), certain=50))
    assert game.post(refused).json()["code"] == "against_rules"


def test_takeover_needs_stakes(client):
    assert client.post("/api/matches", json={"players": ["A", "B"], "mode": "takeover"}).status_code == 409


class TestWhatLaterRoundsShow:
    """The pipeline is a stand-in here; `tracking/test_learning.py` has what it learns."""

    SURE = verdict_of((UP, 200), (DOWN, None), certain=200)
    HIDING = verdict_of((UP, 200), (DOWN, None), certain=200, doubt=Question.HIDDEN)
    NOTHING = verdict_of((DOWN, None), certain=0)

    @pytest.fixture
    def film(self, client, table, game, monkeypatch):
        """Shows the camera a slam, after which it would judge the match's first slam as `first`."""
        picture, pipeline = np.zeros((160, 400, 3), np.uint8), Mock(Pipeline, field=None, is_reading=False)
        monkeypatch.setattr(referee, "Pipeline", lambda *_: pipeline)
        pipeline.finish.return_value = ()
        client.put("/api/camera/field", json={"points": [[0, 0], [399, 0], [399, 159]], "size": [400, 160]})
        client.patch("/api/table/setup", json={"step": "match", "match_id": game.match["id"]})

        def judged(verdict):
            return SlamJudged("", 0, verdict, PictureFrame(picture), None, False, {})

        def film(verdict, first=self.SURE):
            pipeline.feed.return_value = [judged(verdict)]
            pipeline.judged_anew = lambda slam: judged(first) if slam.verdict is self.SURE else slam
            table.referee.see(PictureFrame(picture, 0))
            return client.get(game.path).json()

        return film

    def test_nobody_wins_on_a_round_that_may_have_hidden_a_disc(self, game, film):
        before = film(self.SURE)["rounds"][0]
        assert film(self.NOTHING)["rounds"][0] == before
        game.play(*[MISS] * 3)
        match = film(verdict_of((UP, 500), certain=500), first=self.HIDING)
        first = match["rounds"][0]
        assert (match["totals"], match["winner"], match["awaiting"]) == ([200, 500], None, "review")
        assert (first["revised"], first["question"]) == (True, "calls")
        assert [first[name] for name in ("event", "evidence")] == [before["event"], before["evidence"]]
        assert (game.play(UNDO)["winner"], game.match["rounds"][0]) == (1, before)
        match = game.play(REDO, correction(2, "reverse_up", power=500), {"kind": "acceptance", "round": 1})
        assert (match["totals"], match["winner"]) == ([700, 500], 0)

    def test_another_power_is_asked_about_once(self, game, film):
        misread = verdict_of((UP, 100), (DOWN, None), certain=100)
        film(self.SURE)
        assert film(self.NOTHING, first=misread)["rounds"][0]["needs_review"]
        assert game.play({"kind": "acceptance", "round": 1})["totals"] == [100, 0]
        assert not film(self.NOTHING, first=self.HIDING)["rounds"][0]["needs_review"]

    @pytest.mark.parametrize("people", [correction(0, "reverse_up", power=150), UNDO])
    def test_what_people_have_said_stands(self, table, game, film, people):
        film(self.SURE)
        game.play(people)
        match = film(self.NOTHING, first=self.HIDING)
        assert (table.view.problem, [each for each in match["rounds"] if each["revised"]]) == (None, [])

    @pytest.mark.parametrize("number", [0, 1, 2])
    def test_a_corrected_round_or_one_that_is_not_there_is_not_revised(self, game, number):
        game.play(slam := seen((UP, 50), certain=50), correction(0, "neutral"))
        assert game.post({"kind": "revision", "round": number, "slam": slam}).json()["code"] == "against_rules"
