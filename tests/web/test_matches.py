import pytest
from web.moves import CONFIRM, CONSENT, MISS, STAKES, TERMS, UNDO, Game, correction, slam


def test_a_correction_is_a_new_event_and_the_score_follows(client):
    game = Game(client)
    assert game.play(slam("RRaaa"), slam("aRaan"))["totals"] == [250, 50]
    assert game.play(correction(0, "neutral"))["totals"] == [50, 50]
    assert game.play(UNDO)["totals"] == [250, 50]
    kinds = [entry["event"]["kind"] for entry in client.get(f"{game.path}/events").json()]
    assert kinds == ["start", "slam", "slam", "correction", "undo"]


def test_play_goes_on_past_a_doubt_but_nobody_wins_on_one(client):
    game = Game(client)
    match = game.play(slam("?Raaa"), *[MISS] * 5)
    assert (match["totals"], match["awaiting"], match["winner"]) == ([50, 0], "review", None)
    match = game.play(correction(0, "reverse_up"))
    assert (match["totals"], match["awaiting"], match["winner"]) == ([250, 0], "nothing", 0)


def test_a_doubtful_slam_scores_nothing_until_it_is_accepted_or_struck_out(client):
    game = Game(client)
    assert game.play(slam("Raaaa", question="slam"))["totals"] == [0, 0]
    assert game.play({"kind": "acceptance", "round": 1})["totals"] == [200, 0]
    match = game.play({"kind": "knock", "round": 1})
    assert (match["rounds"], match["coming"]["player"]) == ([], 0)


@pytest.mark.parametrize(("play_on", "awaiting"), [(True, "slam"), (False, "nothing")])
def test_a_tie_is_the_players_choice(client, play_on, awaiting):
    game = Game(client)
    assert game.play(*[MISS] * 6)["awaiting"] == "tie"
    assert game.play({"kind": "tie", "play_on": play_on})["awaiting"] == awaiting


def test_the_example_of_rule_21(client):
    game = Game(client, mode="takeover")
    assert game.play(*CONSENT, slam("RRaaa"), CONFIRM[0])["rounds"][0]["takers"] == [0, 0, 1, 1, 1]
    assert game.held() == [200, 200]
    assert game.play(CONFIRM[1])["awaiting"] == "stakes"
    assert game.held() == [250, 150]
    match = game.play({"kind": "stakes", "stakes": [STAKES[1][:1], STAKES[1][1:2]]})
    assert (match["awaiting"], match["consent"], game.held()) == ("consent", [None, None], [250, 150])


def test_a_correction_voids_the_confirmation_before_it(client):
    game = Game(client, mode="takeover")
    match = game.play(*CONSENT, slam("RRaaa"), CONFIRM[0], correction(0, "neutral"), CONFIRM[1])
    assert (match["awaiting"], match["rounds"][0]["confirmed"]) == ("confirmation", [1])


def test_naming_another_disc_puts_the_displaced_one_in_doubt(client):
    match = Game(client, mode="takeover").play(*CONSENT, slam("aRaaa"), correction(2, "reverse_up", instead_of=1))
    assert [call["question"] for call in match["rounds"][0]["calls"]] == [None, "identity", None, None, None]
    assert match["rounds"][0]["takers"] is None


@pytest.mark.parametrize(
    ("mode", "before", "refused"),
    [
        ("training", [], UNDO),
        ("training", [], slam("RR")),
        ("training", [], CONSENT[0]),
        ("training", [], {"kind": "stakes", "stakes": [[{"power": 50}], [{"power": 50}]]}),
        ("training", [MISS], correction(5, "neutral")),
        ("training", [MISS], correction(0, "neutral", round_=0)),
        ("training", [MISS, MISS], {"kind": "knock", "round": 1}),
        ("training", [slam("Raaaa"), *[MISS] * 5], MISS),
        ("takeover", CONSENT[:1], MISS),
        ("takeover", CONSENT, {"kind": "stakes", "stakes": STAKES}),
        ("takeover", [*CONSENT, slam("?aaaa")], CONFIRM[0]),
        ("takeover", [*CONSENT, MISS], {**CONSENT[0], "agrees": False}),
        ("takeover", [*CONSENT, MISS, *CONFIRM], correction(0, "neutral")),
    ],
)
def test_what_the_rules_forbid_is_refused_and_not_written(client, mode, before, refused):
    game = Game(client, mode=mode)
    match = game.play(*before)
    assert game.post(refused).json()["code"] == "against_rules"
    assert client.get(game.path).json() == match


def test_an_event_that_is_sent_twice_counts_once(client):
    game = Game(client)
    assert [game.post(MISS, after=1).status_code for _ in range(2)] == [201, 409]


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"stakes": [STAKES[0], STAKES[1][1:]]}, "unfair"),
        ({"stakes": [[], []]}, "against_rules"),
        ({"players": ["Ola", " Ola "]}, "against_rules"),
        ({"players": ["Ola", "\u200b"]}, "invalid"),
        ({"slammer": ["../journal.sqlite"]}, "invalid"),
        ({"stakes": [[{"power": 50, "qr": "https://redeem.example/1"}], [{"power": 50}]]}, "invalid"),
    ],
)
def test_bad_terms_start_no_match(client, terms, code):
    assert client.post("/api/matches", json=TERMS | terms).json()["code"] == code
    assert client.get("/api/matches/1").status_code == 404


def test_staked_discs_join_the_catalog_once(client):
    Game(client), Game(client)
    assert [disc["name"] for disc in client.get("/api/catalog").json()] == ["Żubr", "a", "b", "c", "d"]


def test_the_live_feed_brings_each_change(client):
    game = Game(client)
    client.patch("/api/table/setup", json={"step": "match", "match_id": game.match["id"]})
    with client.websocket_connect(f"ws://{client.base_url.netloc.decode()}/api/table/live") as feed:
        assert feed.receive_json()["match"]["totals"] == [0, 0]
        game.play(slam("Raaaa"))
        assert feed.receive_json()["match"]["totals"] == [200, 0]
