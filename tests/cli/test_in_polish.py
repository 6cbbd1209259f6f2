import argparse
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import pytest

from slamvision.cli import build_parser, main
from slamvision.reports.language import catalog, current_language
from slamvision.store.data_folder import AlreadyPlayingError

pytestmark = pytest.mark.usefixtures("made_up_verdicts")

ENGLISH = re.compile(r"\b(the|of|is|and|disc|round|flipped|review|warning|error|wrote)\b", re.IGNORECASE)


def test_the_terminal_and_the_report_hold_no_english(run):
    status, out, err = run("score", "clear.png", "gone.jpg", "pile.png", "--lang", "pl", "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    prose = re.sub(r"<style>.*?</style>|<(?:pre|code)>.*?</(?:pre|code)>|<[^>]*>", " ", page, flags=re.DOTALL)
    assert status == 1
    assert ENGLISH.findall(out + err + prose) == []
    assert "! Runda 2: jeden krążek jest zakryty: rozsuńcie kupkę po lewej" in out
    assert out.endswith("A 200, B 200: rozegrano 2 z 6 rund\n")
    assert "błąd: gone.jpg: nie ma takiego pliku; pominięty plik" in err
    assert '<html lang="pl">' in page


def test_json_csv_and_what_programs_read_are_the_same_in_every_language(run):
    def written(language, *more):
        ran = run("score", "clear.png", "gone.jpg", "pile.png", "--lang", language, "--csv", "r.csv", *more)
        return ran, Path("r.csv").read_bytes()

    assert written("pl", "--json") == written("en", "--json")
    assert written("pl")[1] == written("en")[1]


def test_the_system_chooses_unless_the_flag_does(run, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pl")
    assert run("detect", "clear.png").out.startswith("clear.png: odwrócono 200 POWER\n")
    assert run("detect", "clear.png", "--lang", "en").out.startswith("clear.png: 200 POWER flipped\n")
    assert run("watch", "gone.mp4").err == "błąd: gone.mp4: nie ma takiego pliku\n"


def test_overlays_follow_the_language(run):
    for language in ("pl", "en"):
        run("detect", "pile.png", "--lang", language, "--overlay", language, "--json")
    assert Path("pl/pile.calls.jpg").read_bytes() != Path("en/pile.calls.jpg").read_bytes()


@pytest.mark.parametrize("flag", ["--video=out.mp4", "--clips=out", "--highlights=out.mp4"])
def test_all_that_is_drawn_in_a_film_is_polish(run, monkeypatch, flag):
    drawn, put_text = set(), cv2.putText
    monkeypatch.setattr(cv2, "putText", lambda picture, text, *more: drawn.add(text) or put_text(picture, text, *more))
    assert run("score", "pile.png", "--lang", "pl", flag).status == 0
    assert {"odwrócony: sprawdź", "awers"} <= drawn
    assert ENGLISH.findall(" ".join(drawn)) == []


def test_the_catalog_is_kept_in_polish(run):
    def edit(*words):
        return run("catalog", *words, "--catalog", "k.csv", "--lang", "pl")

    assert edit("add", "--name", "yes", "--power", "100").out.endswith("1 nowy wiersz w k.csv\n")
    assert edit("correct", "1", "--power", "200").out == "Poprawiono: yes (200 POWER)\n"
    assert [line.split() for line in edit("list").out.splitlines()] == [
        ["Nr", "Nazwa", "POWER", "Awers", "Rewers", "Kody", "QR"],
        ["1", "yes", "200", "nie", "nie", "0"],
    ]
    assert edit("correct", "1").err.startswith("błąd: podaj, co zmienić")


def test_the_history_is_told_in_polish(run):
    run("score", "clear.png", "pile.png", "--players", "Ola", "Jan", "--history", "--data", "dane")
    told = run("history", "--data", "dane", "--lang", "pl").out
    assert "niedokończony, 1 pytanie bez odpowiedzi" in told
    assert "Skuteczność" in told
    refusal = run("history", "--data", "dane", "--lang", "pl", "--player", "Olla").err
    assert refusal.endswith('w żadnym meczu nie gra "Olla"; czy chodziło o "Ola"?\n')


def test_play_speaks_polish_from_any_thread_and_its_server_does_not(run, monkeypatch):
    def serve(folder, on_address, on_phone_link, on_warning, **more):
        assert current_language() == "en"
        with ThreadPoolExecutor(1) as thread:
            thread.submit(on_address, "http://127.0.0.1:1/")
            thread.submit(on_phone_link, "https://127.0.0.1:2/")
            thread.submit(on_warning, "no picture from the camera, which is tried again: camera 0: its driver failed")

    monkeypatch.setattr("slamvision.web.server.serve", serve)
    monkeypatch.setenv("LANGUAGE", "pl")
    assert run("play", "--data", "dane")[1:] == (
        "Strona jest pod adresem http://127.0.0.1:1/ (Ctrl-C ją zamyka)\nNa telefonie otwórz https://127.0.0.1:2/\n",
        "uwaga: brak obrazu z kamery, próbuję ponownie: kamera 0: jej sterownik zawiódł\n",
    )
    assert run("play", "--data", "dane", "--lang", "en").out.startswith("The page is at http://127.0.0.1:1/ (Ctrl-C")


def test_a_second_play_points_to_the_first_in_polish(run, monkeypatch):
    def serve(folder, **more):
        raise AlreadyPlayingError(folder, "http://127.0.0.1:1/")

    monkeypatch.setattr("slamvision.web.server.serve", serve)
    assert run("play", "--data", "dane", "--lang", "pl")[1:] == (
        "Strona jest pod adresem http://127.0.0.1:1/\n",
        "dane: slamvision już działa z tym folderem danych i zostaje przy swoich opcjach\n",
    )


def help_texts(parser):
    yield from (text for group in parser._action_groups for text in (group.title, group.description))
    for action in parser._actions:
        yield action.help
        if isinstance(action, argparse._SubParsersAction):
            yield from (command.help for command in action._choices_actions)
            yield from (text for command in action.choices.values() for text in help_texts(command))


def test_the_catalog_of_help_holds_just_what_is_asked_of_it():
    asked = {"usage", "examples", (parser := build_parser()).description, *help_texts(parser)} - {None}
    assert asked == {entry.msgid for entry in catalog("pl", "help").translated_entries()}


@pytest.mark.parametrize("words", [(), ("score",), ("catalog", "add"), ("dataset", "synth")])
def test_help_follows_the_system(words, monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "pl")
    with pytest.raises(SystemExit, match="0"):
        main([*words, "--help"])
    assert (told := capsys.readouterr().out).startswith("użycie: slamvision")
    assert set(ENGLISH.findall(told)) <= {"review"}  # the command


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("score --lang pl", "błąd: brakuje argumentów: VIDEO|PHOTO"),
        ("score a.mp4 --lang=pl --players Ola", "błąd: argument --players: podaj dwie wartości"),
        ("score a.mp4 --lang pl --slowdown 0", "błąd: argument --slowdown: podaj liczbę większą od 0"),
        ("score a.mp4 --lang pl --mode x", "błąd: argument --mode: nie ma wyboru 'x'"),
        ("score a.mp4 --lang pl --fast", "błąd: nieznane argumenty: --fast"),
        ("score --lang pl --json", "error: the following arguments are required"),
    ],
)
def test_wrong_arguments_are_told_in_polish_unless_a_program_reads_them(words, complaint, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert complaint in capsys.readouterr().err
