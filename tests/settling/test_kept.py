"""The file beside the recording: when it is used, and that nothing in it is lost or misapplied."""

import errno
import json
import os
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random
from zipfile import ZipFile

import av
import cv2
import numpy as np
import pytest
from reports.made_up import payloads_in
from settling import filmed

from slamvision.cli import main
from slamvision.errors import InputError
from slamvision.reports.video_writer import write_video
from slamvision.settling import dossier
from slamvision.settling.review_file import read_review
from slamvision.store import read_catalog

KEPT = Path("match.mp4.review")
FIXTURE = Path(__file__).parents[1] / "fixtures/review-1"
TERMS = "--players Ola Jan --first Jan --stakes 200 100,100"


@pytest.fixture
def answered(film, review):
    """Jan's first slam flipped 300, as people say, and Ola's 200."""
    camera = film("+200 ?100 -100", "+200 -100 -100")
    review(TERMS).call(1, 1, "reverse_up", 100)
    return camera


def test_score_says_how_to_answer_and_writes_nothing(film, run):
    film("+200 ?100 -100")
    command = ["match.mp4", "--first=Ola K", "--players", "Ola K", "Jan"]
    err = run("score", *command).err
    assert shlex.split(err.splitlines()[-1].partition("run: ")[2].replace('"', "'")) == [
        "slamvision",
        "review",
        *command,
    ]
    assert not KEPT.exists()
    film("+200 -100 -100")
    assert "slamvision review" not in run("score", *command).err


@pytest.mark.parametrize(
    ("flags", "totals"),
    [
        ("", {"Ola": 200, "Jan": 300}),
        (TERMS, {"Ola": 200, "Jan": 300}),
        ("--players Jan Ola", {"Jan": 300, "Ola": 200}),
        ("--players Ewa Iga", {"Ewa": 200, "Iga": 300}),
    ],
)
def test_the_next_score_decodes_nothing(answered, score, flags, totals):
    match = score(flags)
    assert (match["totals"], match["warnings"], answered.decoded) == (totals, [], 1)


def test_discs_are_learned_from_the_video_and_the_answers_still_count(answered, score):
    assert score("--learn discs.csv")["totals"] == {"Ola": 200, "Jan": 300}
    assert (answered.decoded, answered.learned) == (2, Path("discs.csv"))


@pytest.mark.parametrize(
    ("name", "powers", "warnings"),
    [("Żubr", [500, 100], 0), ("Zubr.", [500, 100], 0), ("Łoś", [200, 100], 1), (None, [200, 100], 1)],
)
def test_a_power_that_people_corrected_is_not_learned_as_it_was_read(
    film, review, score, monkeypatch, name, powers, warnings
):
    def with_a_name(told, pool, verdict=filmed.verdict):
        first, *others = (plain := verdict(told, pool)).discs
        return replace(plain, discs=(replace(first, name=name), *others))

    monkeypatch.setattr(filmed, "verdict", with_a_name)
    film("+200 +100 -100").learns = [("Żubr", 200), ("Ryś", 100)]
    review().call(1, 0, "reverse_up", 500)
    assert sum("check the POWER" in text for text in score("--learn discs.csv")["warnings"]) == warnings
    assert [design.power for design in read_catalog(Path("discs.csv")).designs] == powers


def test_a_catalog_that_cannot_be_saved_loses_no_score(answered, run):
    answered.learning_fails = True
    ran = run("score", "match.mp4", "--learn", "discs.csv", "--json")
    assert (ran.status, ran.json[0]["totals"]) == (1, {"Ola": 200, "Jan": 300})
    assert ran.err == "error: discs.csv: cannot be saved\n"


def test_the_page_sets_the_terms_for_later_commands(film, review, score):
    film("+200 -100 -100")
    page = review()
    assert page.send("terms", players=["Ola", "ola"], first=1, mode="training").json()["code"] == "bad_names"
    page.do("terms", players=["Ola", "Jan"], first=1, mode="training")
    assert score()["totals"] == {"Ola": 0, "Jan": 200}
    overruled = score("--first Ola")
    assert (overruled["totals"], "go before" in overruled["warnings"][0]) == ({"Ola": 200, "Jan": 0}, True)
    assert review("--again").view["players"] == ["A", "B"]


def test_stakes_that_come_later_are_a_check(film, review, score):
    camera = film("+200 -100 -100", "stack", "+150 -100 -100", "+200 -100")
    review()
    rounds = score("--stakes 200 100,100")["rounds"]
    assert [(r["flipped_power"], r["needs_review"]) for r in rounds] == [
        (200, False),
        (0, False),
        (0, True),
        (200, True),
    ]
    assert camera.decoded == 1


def test_other_stakes_judge_it_again_and_reopen_an_answer_that_cannot_be(answered, score):
    answered.slams, answered.late = ("+200 ?150 -50", "+200 -150 -50"), 0.3
    match = score("--stakes 200 150,50")
    assert [(each["flipped_power"], each["needs_review"]) for each in match["rounds"]] == [(0, True), (200, False)]
    assert (answered.decoded, "judged again" in match["warnings"][0]) == (2, True)


def test_answers_outlive_a_new_judging(answered, review):
    answered.late = 0.4
    assert review(f"--again {TERMS}").view["totals"] == [200, 300]
    answered.slams = (None, "+200 -100 -100")
    assert "no longer finds" in review(f"--again {TERMS}").view["warnings"]["en"][0]
    answered.slams = ("+200 ?100 -100",)
    assert review(f"--again {TERMS}").view["totals"] == [0, 300]


def test_a_changed_video_gets_no_answer_of_the_old_one_and_loses_none(answered, score, review):
    Path("match.mp4").write_text("never decodeD")
    match = score()
    assert (match["rounds"][0]["needs_review"], "has changed" in match["warnings"][0]) == (True, True)
    assert not review().view["can_undo"]
    Path("match.mp4").write_text("never decoded")
    assert score(TERMS)["totals"] == {"Ola": 200, "Jan": 300}


def test_a_damaged_file_is_named_and_left_alone(answered, run, score):
    good, dice = KEPT.read_bytes(), Random(1)
    whole = read_review(KEPT)
    for place in [*dice.sample(range(len(good)), 40), *range(60), *range(len(good) - 200, len(good))]:
        KEPT.write_bytes(good[:place] + bytes([good[place] ^ 16]) + good[place + 1 :])
        try:
            assert read_review(KEPT) == whole
        except InputError as error:
            assert "damaged" in error.cause  # or the byte meant nothing
    for bad in (b"", good[: len(good) // 2]):
        KEPT.write_bytes(bad)
        for command in ("score", "review"):
            status, out, err = run(command, "match.mp4")
            assert (status, out, err.startswith(f"error: {KEPT}: "), KEPT.read_bytes()) == (1, "", True, bad)
    assert score("--no-answers")["rounds"][0]["needs_review"]


def test_a_newer_format_is_refused(film, run):
    film()
    with ZipFile(KEPT, "w") as archive:
        archive.writestr("review.json", '{"version": 2}')
    assert "version 2 is newer" in run("review", "match.mp4").err


def test_a_read_only_folder_is_refused_before_any_work(film, run, monkeypatch):
    def refuse(**_):
        raise OSError(30, "Read-only file system")

    camera = film("stack")
    monkeypatch.setattr(dossier, "TemporaryFile", refuse)
    status, _, err = run("review", "match.mp4")
    assert (status, camera.decoded) == (1, 0)
    assert "answers cannot be kept here (Read-only file system); copy the recording" in err


def test_an_answer_that_was_not_saved_is_not_shown_and_overwrites_no_other(film, review, score):
    film("+200 ?100 -100")
    first, second = review(), review()
    stale = dict(second.view)
    second.call(1, 1, "reverse_up", 100)
    assert "another review" in first.send("strike", 1).json()["detail"]
    assert first.client.get("/api/match").json() == first.view
    second.view = stale
    assert second.send("strike", 1).json()["code"] == "stale"
    assert score()["totals"]["A"] == 300


def test_a_full_disk_loses_no_earlier_answer(answered, review, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    page, before = review(), KEPT.read_bytes()
    monkeypatch.setattr(os, "fsync", refuse)
    assert page.send("strike", 1).json()["code"] == "disk_full"
    assert (KEPT.read_bytes(), page.client.get("/api/match").json()) == (before, page.view)


def test_no_code_can_be_read_from_what_is_kept(answered):
    assert payloads_in(answered.picture)
    for jpeg in read_review(KEPT)[1]:
        assert payloads_in(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) == set()


def test_the_report_and_the_overlay_show_the_settled_calls(answered, score):
    def colour_of_the_rim(flags):
        score(f"--overlay out --report r.html --lang en {flags}")
        return cv2.imread("out/match-round-1.calls.jpg")[130:191, 170:231].reshape(-1, 3).astype(int)

    def green(pixels):
        return ((pixels[:, 1] > 200) & (pixels[:, 2] < 130)).sum()

    assert green(colour_of_the_rim("--no-answers")) < 50 < green(colour_of_the_rim(""))
    page = Path("r.html").read_text("utf-8")
    assert ("needs review" in page.lower(), page.count("As settled"), page.count("The camera saw")) == (False, 1, 1)


def test_batch_scores_a_video_again_once_it_has_answers(film, review, run, monkeypatch, capsys):
    def in_process(command, **_):
        status = main([str(word) for word in command[command.index("score") :]])
        return subprocess.CompletedProcess(command, status, *(text.encode() for text in capsys.readouterr()))

    camera = film("+200 ?100 -100")
    monkeypatch.setattr(subprocess, "run", in_process)
    Path("match.toml").unlink()
    assert "run: slamvision review match.mp4" in run("batch", ".", "--jobs=1").err
    review(TERMS).call(1, 1, "reverse_up", 100)
    (line,) = run("batch", ".", "--json", "--jobs=1").json
    assert (line["status"], line["totals"], camera.decoded) == ("scored", {"Ola": 0, "Jan": 300}, 2)
    for again in ((), ("--force",)):
        assert "in the history as match 1" in run("batch", ".", "--history", "--data=data", "--jobs=1", *again).err


def test_the_replay_slows_the_throw(film, review):
    film("stack")
    write_video(Path("match.mp4"), [(at / 10, np.full((48, 64, 3), 2 * at, np.uint8)) for at in range(120)])
    page = review()
    Path("replay.mp4").write_bytes(page.client.get("/api/slams/0/replay").content)
    with av.open("replay.mp4") as video:
        shown = {round(frame.time, 1): frame.to_ndarray(format="bgr24").mean() / 20 for frame in video.decode(video=0)}
    assert [shown[0.0], shown[10.0], shown[13.0]] == pytest.approx([7.5, 10.0, 11.5], abs=0.4)  # seconds of the film
    part = page.client.get("/api/slams/0/replay", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.content) == (206, b"ftyp")
    assert page.client.get("/api/slams/1/replay").status_code == 404


def test_format_1_gives_what_its_release_gave(run):
    shutil.copytree(FIXTURE, "kept")
    for name, shown in json.loads((FIXTURE / "shown.json").read_text("utf-8")).items():
        (match,) = run("score", f"kept/{name}", "--json").json
        rounds = [
            [each[key] for key in ("player", "flipped_power", "needs_review", "takes")] for each in match["rounds"]
        ]
        assert {"rounds": rounds, "totals": match["totals"], "winner": match["winner"]} == shown
