import base64
import csv
import html
import re
import shutil
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from reports.made_up import ADVICE, payloads_in

pytestmark = pytest.mark.usefixtures("made_up_verdicts")

TAKEOVER = 'mode = "takeover"\n[[rounds]]\nnumber = 1\nconsent = ["Ola", "Jan"]\n'


def add_to_match(lines):
    with Path("match.toml").open("a", encoding="utf-8") as file:
        file.write(lines)


def test_photos_follow_one_another(run):
    ran = run("score", "clear.png", "pile.png", "again.png", "--match", "match.toml", "--json")
    (match,) = ran.json
    assert (ran.status, [text for text in match["warnings"] if "no border" not in text]) == (0, [])
    keys = ("number", "mode", "player", "time", "flipped_power", "needs_review", "counted", "takes", "missing")
    assert [match["rounds"][1][key] for key in keys] == [2, "training", "Jan", None, 200, True, True, None, 1]
    assert (match["totals"], match["finished"], match["winner"]) == ({"Ola": 400, "Jan": 200}, False, None)


def test_the_table_has_advice_and_totals_and_the_first_player_is_said_to_be_assumed(run):
    _, out, err = run("score", "clear.png", "pile.png")
    assert f"! Round 2: {ADVICE}" in out
    assert out.endswith("A 200, B 200: 2 of 6 rounds played\n")
    assert "assumed that A slams first" in err


def test_a_skipped_input_says_how_to_keep_the_turns(run):
    arguments = ("score", "clear.png", "gone.jpg", "again.png", "--match", "match.toml", "--json")
    ran = run(*arguments)
    assert (ran.status, ran.err.count("error: ")) == (1, 1)
    assert "number = 2, unseen = true" in ran.err
    add_to_match("[[rounds]]\nnumber = 2\nunseen = true\n")
    assert [each["player"] for each in run(*arguments).json[0]["rounds"]] == ["Ola", "Jan", "Ola"]


def test_that_number_counts_a_struck_round_as_such_a_match_file_brings_it_back(run, monkeypatch):
    def strike_the_second(pipeline, held, is_over):
        if len(held) == 2 and not struck:
            struck.append(held.pop())
            yield struck[0]

    struck = []
    monkeypatch.setattr("slamvision.api.Pipeline.false_rounds", strike_the_second)
    monkeypatch.setattr("slamvision.api.Pipeline.in_hindsight", lambda *_, is_over: ())
    monkeypatch.setattr("slamvision.api.STRUCK", "{}: struck")
    ran = run("score", "clear.png", "pile.png", "gone.jpg", "again.png", "--no-answers")
    assert len(struck) == 1
    assert "number = 3, unseen = true" in ran.err


def test_nothing_is_written_when_no_input_can_be_used(run):
    assert run("score", "gone.mp4", "--report", "r.html") == (1, "", "error: gone.mp4: no such file\n")
    assert not Path("r.html").exists()


def test_a_takeover_that_cannot_go_on_keeps_the_rounds_so_far(run):
    add_to_match(TAKEOVER.replace('"Ola", "Jan"', '"Jan", "Ola"'))
    Path("match.toml").write_text(
        Path("match.toml").read_text("utf-8").replace('first = "Ola"', 'first = "Jan"'), "utf-8"
    )
    ran = run("score", "clear.png", "again.png", "--match", "match.toml", "--json")
    (only,) = ran.json[0]["rounds"]
    assert only["takes"]["Jan"] == [{"name": "Żubr", "power": 200, "owner": "Ola"}]
    assert ran.status == 1
    assert "round 2" in ran.err


@pytest.mark.parametrize("match", ["none", "training", "takeover"])
def test_the_lines_in_the_report_settle_the_review(run, match):
    add_to_match(TAKEOVER if match == "takeover" else "")
    run("score", "pile.png", "--report", "r.html", *([] if match == "none" else ["--match", "match.toml"]))
    if match == "none":
        Path("match.toml").write_text("")
    add_to_match(html.unescape(re.search("<pre>(.*)</pre>", Path("r.html").read_text("utf-8"), re.DOTALL)[1]))
    (settled,) = run("score", "pile.png", "--match", "match.toml", "--json").json[0]["rounds"]
    assert (settled["needs_review"], settled["flipped_power"], settled["advice"]) == (False, 200, [])


def test_the_report_says_how_to_settle_a_question_by_looking(run):
    run("score", "pile.png", "--first", "B", "--report", "r.html")
    assert "<code>slamvision review pile.png --first=B</code>" in Path("r.html").read_text("utf-8")


def test_a_copy_counts_once_with_a_note(run):
    shutil.copy("clear.png", "sent.png")
    (match,) = run("score", "clear.png", "sent.png", "again.png", "clear.png", "--json").json
    assert [(each["source"], each["player"]) for each in match["rounds"]] == [("clear.png", "A"), ("again.png", "B")]
    assert sum(text.endswith("counts once") for text in match["warnings"]) == 2


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--learn discs", 2, "ending in .csv"),
        ("--learn .", 2, "ending in .csv"),
        ("--learn discs.csv --csv discs.csv", 2, "another result"),
        ("--learn match.toml", 1, "match.toml: no header row"),
        ("--learn pile.png", 1, "pile.png: the file"),
    ],
)
def test_a_slip_in_the_catalog_to_learn_is_refused_before_the_work(run, flags, status, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = run("score", "clear.png", *flags.split())
    assert (ran.status, ran.out, cause in ran.err) == (status, "", True), ran.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_names_stay_text_and_the_report_stands_alone(run):
    Path("match.toml").write_text('players = ["=1+1", "<b>x</b>"]')
    run("score", "clear.png", "pile.png", "--match", "match.toml", "--csv", "r.csv", "--report", "r.html")
    rows = csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines())
    assert [(row["player"], row["needs_review"]) for row in rows] == [("'=1+1", "false"), ("<b>x</b>", "true")]
    page = Path("r.html").read_text("utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;x" in page
    pictures = [link for link in re.findall('(?:src|href)="([^"]*)', page) if not link.startswith("#")]
    assert len(pictures) == 2
    jpeg = base64.b64decode(pictures[0].removeprefix("data:image/jpeg;base64,"))
    assert payloads_in(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) == set()


@pytest.mark.parametrize(
    "option", ["--csv discs.csv", "--csv sub/../discs.csv", "--report pile.png", "--video old.mp4"]
)
def test_no_output_overwrites_an_input_or_a_recording(run, option):
    add_to_match('catalog = "discs.csv"')
    Path("sub").mkdir()
    Path("discs.csv").write_text("name,power\n")
    Path("old.mp4").write_text("the only copy")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    assert run("score", "clear.png", "--match", "match.toml", *option.split()).status == 2
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_the_video_joins_its_inputs_with_codes_blurred_and_may_be_written_again(run):
    for _ in range(2):
        assert run("score", "clear.png", "pile.png", "--video", "judged.mp4").status == 0
    with av.open("judged.mp4") as video:
        frames = [(frame.time, frame.to_ndarray(format="bgr24")) for frame in video.decode(video=0)]
    assert frames[-1][0] == pytest.approx(6, abs=0.1)
    assert [picture[300, 20, 0] for _, picture in (frames[0], frames[-1])] == pytest.approx([120, 60], abs=5)
    assert payloads_in(frames[0][1]) == set()
