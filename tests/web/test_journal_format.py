"""A journal of version 1, and its export, as this release wrote them. Later releases must open it whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from slamvision.web.table import Table

FIXTURE = Path(__file__).parents[1] / "fixtures/journal-1"


@pytest.fixture(params=["as written", "without its index"])
def table(request, tmp_path):
    shutil.copy(FIXTURE / "journal.sqlite", tmp_path)
    if request.param == "without its index":
        with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as database:
            database.executescript(
                "DROP TABLE summaries; DROP TABLE records; DELETE FROM settings WHERE name = 'index'"
            )
    with closing(Table(tmp_path)) as table:
        yield table


def test_every_match_gives_the_same_export(client):
    now, then = client.get("/api/history/export.json").json(), json.loads((FIXTURE / "history.json").read_bytes())
    assert now.pop("version") == then.pop("version")
    for subject, rows in then.items():  # columns may have been added since
        assert [{name: row[name] for name in rows[0]} for row in now[subject]] == rows


def test_every_kind_of_event_is_read_with_corrections_and_pictures(client):
    events = [entry["event"] for match in range(1, 7) for entry in client.get(f"/api/matches/{match}/events").json()]
    kinds = "start stakes consent slam miss knock correction acceptance confirmation tie stop undo"
    assert {event["kind"] for event in events} == set(kinds.split())
    first = client.get("/api/matches/1").json()["rounds"][0]
    assert [(each["disc"], each["was"], each["state"]) for each in first["corrections"]] == [
        (1, "reverse_up", "neutral")
    ]
    assert (first["evidence"]["left"], first["calls"][1]["outline"]["x"]) == (100, 120)
    assert client.get(f"/api/matches/1/events/{first['event']}/picture").content.startswith(b"\xff\xd8")
    assert client.get("/api/matches/4").json()["recording"] == ["mecz ż.mp4"]


def test_its_tournament_is_played_to_the_end(client):
    pairs = client.get("/api/tournaments/1").json()["pairs"]
    assert [(pair["players"], pair["status"], pair["totals"], pair["under_camera"]) for pair in pairs] == [
        (["Iga", "Ola"], "played", [50, 100], False),
        (["Jan", "Ewa"], "walkover", None, False),
        (["Ola", "Ewa"], "playing", [200, 0], True),
    ]
    for _ in range(5):
        client.post("/api/matches/6/events", json={"kind": "miss"}).raise_for_status()
    assert client.get("/api/tournaments/1").json()["winners"] == ["Ola"]
