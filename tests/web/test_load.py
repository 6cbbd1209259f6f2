"""The largest evening, against a real server: 16 pairs tap at once while 50 spectators watch."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import httpx2
from web.moves import Game, slam
from websockets.sync.client import connect

PAIRS, SPECTATORS, ROUNDS = 16, 50, 6
PATIENCE_SECONDS = 180  # bounds a test that has already failed


def play(client, tournament, pair):
    """Gives the calls that were tapped and the totals that they make. Each tap is also sent again, as on bad Wi-Fi."""
    chance, game = Random(pair["number"]), Game(client, players=pair["players"], tournament=tournament)
    taps, totals = [], [0, 0]
    for number in range(ROUNDS):
        letters, after = "".join(chance.choices("Ran", k=5)), game.match["last_event"]
        game.match = game.post(slam(letters), after=after).raise_for_status().json()
        assert game.post(slam(letters), after=after).json()["code"] == "stale"
        taps.append([call["state"] for call in slam(letters)["calls"]])
        totals[number % 2] += 200 * (letters[0] == "R") + 50 * letters[1:].count("R")
    return game.path, taps, totals


def final_totals(feed):
    pairs = {}
    while sum(pair["status"] == "played" for pair in pairs.values()) < PAIRS:
        pairs |= {pair["number"]: pair for pair in json.loads(feed.recv(PATIENCE_SECONDS))["pairs"]}
    return [pairs[number]["totals"] for number in range(1, PAIRS + 1)]


def test_no_tap_is_lost_or_counted_twice_and_every_spectator_sees_them_all(serve):
    server = serve("--phones")
    origin, _, token = server.url.partition("/?token=")
    options = {"base_url": origin, "headers": {"Authorization": f"Bearer {token}"}, "trust_env": False}
    with httpx2.Client(**options, timeout=PATIENCE_SECONDS) as client, ExitStack() as sockets:
        terms = {"players": [f"player {number}" for number in range(2 * PAIRS)], "power": 200}
        tournament = client.post("/api/tournaments", json=terms).json()
        path, ready = f"/api/tournaments/{tournament['id']}", [p for p in tournament["pairs"] if p["status"] == "ready"]
        watching = client.get(f"{path}/links").json()["spectators"][0]["url"].partition("?")[2].partition("#")[0]
        address = f"ws://127.0.0.1:{server.port}{path}/live?{watching}"
        feeds = [sockets.enter_context(connect(address, proxy=None, max_queue=None)) for _ in range(SPECTATORS)]
        with ThreadPoolExecutor(PAIRS) as phones:
            played = list(phones.map(lambda pair: play(client, tournament["id"], pair), ready))

        expected = [totals for _, _, totals in played]
        assert len(expected) == PAIRS
        assert [final_totals(feed) for feed in feeds] == [expected] * SPECTATORS
        server.kill()
        server.start()
        assert [pair["totals"] for pair in client.get(path).json()["pairs"][:PAIRS]] == expected
        for match, taps, _ in played:
            assert [[call["state"] for call in each["calls"]] for each in client.get(match).json()["rounds"]] == taps
