"""Each fault is planted, and the doctor must name it with a cure, in Polish too."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from slamvision import bundled_files, cli
from slamvision.capture.cameras import Camera
from slamvision.cli import checks, doctor
from slamvision.reports.language import speaking
from slamvision.store.journal import Journal
from slamvision.vision.reading import models as text_models
from slamvision.vision.reading import qr

DATA = Path("dane Łucji")
ENGLISH = re.compile(r"(?<![\w/-])(the|is|it|and|or|not|then|one|of|in|will|cannot|camera|version|designs?|Cure)\b")


def in_polish(name, status, detail, cure):
    with speaking("pl"):
        rows = list(doctor.rows_of(checks.Finding(name, status, detail, cure)))
    text = "\n".join(" ".join(row).strip() for row in rows)
    assert rows[0][1] != name
    assert ENGLISH.findall(re.sub(r"\(.*?\)", "", text)) == [], text  # libraries' own words stand in brackets
    return text


@pytest.fixture
def examine(run, monkeypatch):
    monkeypatch.setattr(cli, "COMMANDS", (doctor.add_doctor,))
    monkeypatch.setattr(checks, "list_cameras", lambda: [Camera(90, "USB\x1b Camera")])

    def examine(name):
        ran = run("doctor", "--json", "--data", DATA)
        (report,) = ran.json
        assert report["ok"] == (ran.status == 0) == all(check["status"] != "problem" for check in report["checks"])
        assert all((check["status"] == "ok") == (check["cure"] is None) for check in report["checks"])
        for check in report["checks"]:
            in_polish(**check)
        (check,) = (check for check in report["checks"] if check["name"] == name)
        return "{status}: {detail}; {cure}".format(**check)

    return examine


def test_a_sound_installation(examine, run):
    assert examine("models") == f"ok: {', '.join(file.name for file in bundled_files.model_files())}; None"
    status, out, err = run("doctor", "--data", DATA)
    assert (status, err) == (0, "")
    assert r"camera 90 (USB\x1b Camera)" in out
    assert not DATA.exists()


def test_the_table_follows_the_language_and_json_does_not(examine, run, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pl")
    DATA.touch()
    status, out, err = run("doctor", "--data", DATA)
    assert (status, err) == (1, "błąd: znaleziono 1 problem\n")
    assert re.search(r"problem +folder danych +nie da się zapisywać w .*\n +Rada: .*`slamvision play --data DIR`", out)
    assert run("doctor", "--data", DATA, "--lang", "en").err == "error: 1 problem found\n"
    assert run("doctor", "--data", DATA, "--json") == run("doctor", "--data", DATA, "--json", "--lang", "en")


def test_it_speaks_english_when_the_reader_of_translations_is_missing(tmp_path):
    code = """import sys; sys.modules["polib"] = None
from slamvision import cli; sys.exit(cli.main(["doctor", "--data", ".", "--lang", "pl"]))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert ("data_folder" in done.stdout, done.stderr) == (True, "")


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_each_system_s_cures_are_in_polish(monkeypatch, system):
    monkeypatch.setattr(checks, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(checks, "list_cameras", list)
    monkeypatch.setattr(checks, "_reads_a_code", lambda decoder: False)
    assert "Rada: podłącz kamerę" in in_polish("cameras", *checks.cameras())
    assert re.search("Rada: (zainstaluj|brew install zbar)", in_polish("second_qr_reader", *checks.second_qr_reader()))


def test_cameras_keep_their_names_in_polish(monkeypatch):
    monkeypatch.setattr(checks, "list_cameras", lambda: [Camera(90, "HD: the camera"), Camera(91, "")])
    assert in_polish("cameras", *checks.cameras()) == "ok kamery kamera 90 (HD: the camera), kamera 91"


def test_the_command_for_a_damaged_match_is_the_same_in_polish(tmp_path, monkeypatch):
    Journal(tmp_path / "journal.sqlite").close()
    damage = {number: f"match {number} is damaged: event 2 is missing" for number in range(1, 13)}
    monkeypatch.setattr("slamvision.store.journal_damage.damaged_matches", lambda journal: damage)
    told = in_polish("journal", *checks.journal(tmp_path))
    assert told.endswith(f'uruchom: slamvision history --data "{tmp_path}" --delete-damaged 1')


def test_two_opencv_wheels(examine, run, monkeypatch):
    Path("opencv_python-4.10.0.dist-info").mkdir()
    Path("opencv_python-4.10.0.dist-info/METADATA").write_text("Name: opencv-python\nVersion: 4.10.0\n")
    monkeypatch.syspath_prepend(Path.cwd())
    found = examine("opencv")
    assert found.startswith("problem")
    assert "opencv-python 4.10.0 overwrite each other" in found
    assert "uninstall -y opencv-python-headless opencv-python," in found
    assert "Cure: " in run("doctor", "--data", DATA).out


def test_it_still_reports_when_opencv_does_not_load(tmp_path):
    code = """import sys; sys.modules["cv2"] = None
from slamvision import cli; from slamvision.cli import doctor
cli.COMMANDS = (doctor.add_doctor,); sys.exit(cli.main(["doctor", "--data", "."]))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=tmp_path)
    lines = [line.split()[:2] for line in done.stdout.splitlines()]
    assert ["problem", "opencv"] in lines
    assert ["ok", "data_folder"] in lines
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


def test_a_library_that_lacks_a_windows_runtime(examine, monkeypatch):
    Path("needs_a_dll.py").write_text("raise ImportError('DLL load failed while importing it')")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(checks, "MODULES", ("needs_a_dll",))
    assert "Visual C++" in examine("libraries")


def test_a_clip_that_cannot_be_decoded(examine, monkeypatch):
    Path("demo.mp4").write_text("no video")
    monkeypatch.setattr(checks, "SAMPLES", Path())
    assert examine("video").startswith("problem: demo.mp4: not a video")


def test_a_damaged_model_of_any_name(examine, monkeypatch):
    bundled = Path(shutil.copytree(bundled_files.MODELS, "bundled"))
    for module in (bundled_files, checks):
        monkeypatch.setattr(module, "MODELS", bundled)
    (bundled / "third.onnx").write_bytes(b"cut short")
    assert examine("models") == f"problem: {bundled / 'third.onnx'}: not a usable ONNX model; {checks.REINSTALL}"
    for name in ("third.onnx", "finder.onnx"):
        (bundled / name).unlink()
    assert "finder.onnx: cannot read the model" in examine("models")


def test_the_user_s_own_models(examine, monkeypatch):
    monkeypatch.setenv("SLAMVISION_MODELS", "mine")
    assert examine("models").startswith("warning: SLAMVISION_MODELS names mine")
    Path("mine").mkdir()
    Path("mine/face.onnx").write_bytes(b"cut short")
    assert examine("models").endswith("not a usable ONNX model; replace that file, or unset SLAMVISION_MODELS")


def test_a_lost_text_model(examine, monkeypatch):
    monkeypatch.setattr(text_models, "UPSIDE_DOWN", "lost.onnx")
    assert checks.REINSTALL in examine("text_models")
    monkeypatch.setattr(text_models, "RECOGNISER", "gone.onnx")
    assert examine("text_models").endswith(f"(No such file or directory); {checks.REINSTALL}")


def test_only_the_first_qr_reader_is_needed(examine, monkeypatch):
    monkeypatch.setattr(qr, "_load_zbar", lambda: None)
    assert examine("second_qr_reader").startswith("warning")
    monkeypatch.setitem(qr.DECODERS, "zxing", lambda grey: [])
    assert examine("qr_reader").startswith("problem")


def test_cameras_that_are_absent_or_barred(examine, monkeypatch):
    Path("video90").touch()
    monkeypatch.setattr(checks, "DEVICES", Path())
    monkeypatch.setattr(checks, "os", SimpleNamespace(R_OK=4, W_OK=2, access=lambda *_: False))
    assert "usermod" in examine("cameras")
    monkeypatch.setattr(checks, "list_cameras", list)
    assert examine("cameras").startswith("warning: none was found")


def test_a_data_folder_that_is_full_or_a_file(examine, monkeypatch):
    monkeypatch.setattr(checks, "LOW_SPACE_MB", 2**60)
    assert "make room" in examine("data_folder")
    DATA.touch()
    assert examine("data_folder").startswith("problem: cannot write")


@pytest.mark.parametrize(
    ("row", "found"),
    [("Lis,50,", "ok: 1 design"), ("Lis,50,gone.jpg", "warning: 1 picture"), ("Lis,dużo,", "is not a POWER")],
)
def test_the_catalog(tmp_path, row, found):
    (tmp_path / "catalog.csv").write_text(f"name,power,front\n{row}\n", "utf-8")
    assert found in "{}: {}".format(*checks.catalog(tmp_path))
    in_polish("catalog", *checks.catalog(tmp_path))


def test_the_journal_is_checked_and_left_alone(tmp_path):
    path = tmp_path / "journal.sqlite"
    Journal(path).close()
    sound = path.read_bytes()
    assert (checks.journal(tmp_path)[0], path.read_bytes()) == ("ok", sound)
    in_polish("journal", *checks.journal(tmp_path))
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    assert checks.journal(tmp_path)[2] == "update slamvision"
    in_polish("journal", *checks.journal(tmp_path))
    for damaged in (b"no database" * 20, sound[:4096].ljust(len(sound), b"\xff")):
        path.write_bytes(damaged)
        assert "is damaged" in checks.journal(tmp_path)[1]
        in_polish("journal", *checks.journal(tmp_path))
        assert path.read_bytes() == damaged
