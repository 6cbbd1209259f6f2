import csv
import json
import subprocess
from pathlib import Path

import pytest
from reports.made_up import floor

from slamvision.reports.video_writer import write_video


@pytest.fixture
def batch(run):
    write_video(Path("films/-own.mp4"), [(0, floor()), (0.1, floor())])
    Path("films/-own.toml").write_text('players = ["=Ewa", "Iga"]\nfirst = "Iga"')
    return lambda *options: run("batch", "films", "--match", "match.toml", "--json", *options)


def statuses(ran):
    return [line["status"] for line in ran.json]


def test_each_video_is_its_own_match_and_a_bad_one_stops_nothing(batch):
    Path("films/bad.mov").write_text("no video")
    Path("films/usual.mp4").write_bytes(Path("films/-own.mp4").read_bytes())
    ran = batch("--jobs", 1)
    assert (ran.status, statuses(ran)) == (1, ["scored", "failed", "scored"])
    assert ran.err.count("error: ") == 1
    rows = list(csv.DictReader(Path("films/slamvision-results/summary.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["video"], row["player_1"]) for row in rows] == [
        ("'-own.mp4", "'=Ewa"),
        ("bad.mov", ""),
        ("usual.mp4", "Ola"),
    ]
    assert "not a video" in rows[1]["note"]


@pytest.mark.parametrize("copy", ["final - Copy.mp4", "final (1).mp4"])
def test_a_copy_of_a_video_is_no_second_match(run, monkeypatch, copy):
    scored = json.dumps({"rounds": [], "totals": {}, "finished": False, "winner": None, "reason": "", "warnings": []})
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 0, scored, b""))
    for name in ("final.mp4", copy):
        write_video(Path("films", name), [(0, floor())])
    ran = run("batch", "films", "--json")
    assert ([line["video"] for line in ran.json], "counts once" in ran.err) == (["final.mp4"], True)


def test_only_what_changed_is_scored_again(batch):
    assert statuses(batch()) + statuses(batch()) == ["scored", "unchanged"]
    Path("films/-own.toml").write_text('players = ["Ewa", "Iga"]')
    assert statuses(batch("--reports")) + statuses(batch("--reports")) == ["scored", "unchanged"]
    assert Path("films/slamvision-results/-own.mp4.html").exists()


def test_flags_override_the_file_of_each_video(batch):
    (line,) = batch("--players", " -Ala", "Iga", "--stakes", "100", "2x50").json
    assert (line["status"], line["totals"]) == ("scored", {"-Ala": 0, "Iga": 0})


def test_other_models_score_a_video_again(batch, monkeypatch):
    scored = json.dumps({"rounds": [], "totals": {}, "finished": False, "winner": None, "reason": "", "warnings": []})
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 0, scored, b""))
    Path("mine").mkdir()
    Path("mine/face.onnx").write_text("tuned")
    runs = [batch(), batch("--models", "mine"), batch("--models", "mine")]
    Path("mine/face.onnx").write_text("tuned again")
    runs.append(batch("--models", "mine"))
    assert [status for ran in runs for status in statuses(ran)] == ["scored", "scored", "unchanged", "scored"]


def test_a_crash_fails_one_video_and_is_not_remembered(batch, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, -11, b"", b""))
    ran = batch()
    assert (ran.status, statuses(ran), statuses(batch())) == (1, ["failed"], ["failed"])
    assert "status -11" in ran.err


@pytest.mark.parametrize(("folder", "cause"), [("gone", "no such folder"), (".", "no video"), ("pile.png", "a file")])
def test_a_folder_without_videos_gets_one_line(run, folder, cause):
    status, _, err = run("batch", folder)
    assert status == 1
    assert cause in err
