"""Every message has its Polish, and comes out in it whole."""

import ast
import ctypes
import plistlib
import re
import sys
from itertools import product
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest
from reports.made_up import circle

import slamvision
from slamvision.judge import verdict
from slamvision.judge.verdict import Doubt, Question
from slamvision.reports.language import VARIABLES, catalog, speaking, system_language
from slamvision.reports.messages import translated
from slamvision.reports.wording import advice_on
from slamvision.round_evidence import Caveat
from slamvision.rules import Disc, MatchPlan, RulesError

PACKAGE = Path(slamvision.__file__).parent
# Where the messages of the commands with `--lang` are made.
SPEAKING = """
    api.py bundled_files.py round_evidence.py capture/*.py judge/*.py pipeline/*.py rules/discs.py rules/position.py
    rules/rounds.py store/catalog.py store/catalog_sheet.py store/match_*.py store/text_files.py store/toml_values.py
    store/typed_text.py vision/runtime.py cli/__init__.py cli/batch*.py cli/console.py cli/exports.py cli/outputs.py
    cli/options.py cli/review.py cli/score.py cli/terms.py reports/own_*.py settling/*.py store/locks.py
    tracking/*.py web/settling/history.py enrolment/*.py store/catalog_editor.py cli/catalog.py cli/detect.py
    cli/history.py cli/play.py cli/doctor.py cli/checks.py errors.py store/data_folder.py store/journal_damage.py
    web/listening.py web/phones.py web/recovery.py web/unattended.py
"""
# Logs, and the text of `--help`.
UNSPOKEN_CALLS = {"debug", "compile", "add_argument", "add_command", "Parser", "ArgumentTypeError", "examples"}
# The beginnings of what only programmers meet, and of what is no message.
ENGLISH_ONLY = (
    *("seconds must be a finite", "second {} comes after", "is None, not a picture", "must be a BGR", "must be height"),
    *("a region needs", "no frame has been fed", "the size must be 1 pixel", "this call was not made"),
    *("only a neutral disc has", "nazwa krążka", "kod qr", "qr code", "slamvision format", "Capture screen"),
    *(
        "one JSON object",
        "one line of JSON",
        "annotated by slamvision",
        "cut and {}",
        "no {}row holds",
        "a name, or a number",
    ),
    *("slamvision {}, Python", "brew install", "install --force", "DLL load", " (while attempting", "timeout graceful"),
)
# Shown only within longer messages, which tests/cli tries whole.
PIECES = (" and let desktop apps", " and let your terminal", ", or run: ", "slamvision is already running")


@pytest.fixture(autouse=True)
def in_polish():
    with speaking("pl"):
        yield


def skeleton(form):
    return "".join(literal + "{}" * (name is not None) for literal, name, _, _ in Formatter().parse(form))


def fields(form):
    return {name for _, name, _, _ in Formatter().parse(form) if name}


def called(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]


def phrases_in(node):
    """Each string with words in it, with {} for what varies."""
    if called(node) in {*UNSPOKEN_CALLS, "_"} or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if isinstance(node, ast.FunctionDef) and re.search("ArgumentParser|Commands", ast.unparse(node.args)):
        return
    if isinstance(node, ast.JoinedStr):
        text = "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        parts = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
    else:
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        text, parts = re.sub(r"\{[\w:.]+\}", "{}", node.value) if is_text else "", ast.iter_child_nodes(node)
    if re.search(r"[a-z]{2} [a-z{]|\} [a-z]{2}", text):
        yield text
    for part in parts:
        yield from phrases_in(part)


def has_template(phrase, templates):
    """A phrase may be a part of a template, as some messages are put together in steps."""
    phrase = re.sub(r"^(\{\}: |round \{\}: (?!\{)|; )", "", phrase)
    if "{}" not in phrase and len(phrase.split()) > 4:
        return phrase in templates
    pattern = re.compile(".*".join(re.escape(piece.strip()) for piece in phrase.split("{}")))
    return any(map(pattern.search, templates)) or (
        "; " in phrase and all(has_template(part, templates) for part in phrase.split("; "))
    )


def test_every_message_has_polish():
    entries = catalog("pl", "messages").translated_entries()
    templates = {skeleton(form) for entry in entries for form in (entry.msgid, entry.msgid_plural)}
    assert not has_template("{}: the discs have melted at {} s", templates)
    lacking = [
        f"{path.relative_to(PACKAGE)}: {phrase}"
        for pattern in SPEAKING.split()
        for path in PACKAGE.glob(pattern)
        for phrase in phrases_in(ast.parse(path.read_text("utf-8")))
        if not phrase.startswith(ENGLISH_ONLY + PIECES) and not has_template(phrase, templates)
    ]
    assert not lacking, "add to slamvision/reports/locale/pl/messages.po:\n" + "\n".join(lacking)


def test_the_catalog_of_reports_holds_just_what_is_asked_of_it():
    paths = (*PACKAGE.glob("reports/*.py"), *PACKAGE.glob("cli/*.py"))
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    asked = {node.args[0].value for node in nodes if called(node) == "_"}
    assert asked == {entry.msgid for entry in catalog("pl", "reports").translated_entries()}


@pytest.mark.parametrize("domain", ["reports", "messages", "help"])
def test_no_translation_loses_a_field_or_a_plural(domain):
    entries = catalog("pl", domain)
    assert len({(entry.msgctxt, entry.msgid) for entry in entries}) == len(entries)
    for entry in entries:
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        sources = [entry.msgid, entry.msgid_plural, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]
        assert list(map(fields, forms)) == list(map(fields, sources)), entry.msgid


def test_no_template_takes_the_message_of_another():
    for entry in catalog("pl", "messages"):
        if not entry.msgctxt:
            english, polish = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[2]
            values = {name: str(number) for number, name in enumerate(sorted(fields(english)), 5)}
            assert translated(english.format(**values)) == re.sub(r":\w+\}", "}", polish).format(**values)


def test_every_doubt_is_worded_with_no_english_left():
    outlines = [circle(x, y) for x, y in product((50, 150, 250), repeat=2)]
    doubts = [Doubt(Question.SLAM, caveat.advice, caveat=caveat) for caveat in Caveat]
    doubts += [verdict.doubt_about(each, at, (300, 300)) for each in verdict._ADVICE for at in outlines]
    doubts += [verdict.doubt_about_missing(count, at, (300, 300)) for count in range(3) for at in (None, outlines[0])]
    worded = advice_on(doubts)
    assert len(worded) == len({doubt.advice for doubt in doubts})
    assert [text for text in worded if re.search(r"\b(the|disc|say)\b", text)] == []


def test_a_doubt_with_unknown_advice_is_worded_from_its_kind():
    assert advice_on([Doubt(Question.LEAN, "prop it")]) == ["krążek może być na krawędzi (prop it)"]


@pytest.mark.parametrize(
    ("count", "words"),
    [
        *((1, "jeden krążek jest zakryty"), (2, "2 krążki są zakryte"), (5, "5 krążków jest zakrytych")),
        *((12, "12 krążków jest zakrytych"), (21, "21 krążków jest zakrytych"), (22, "22 krążki są zakryte")),
    ],
)
def test_plurals(count, words):
    doubt = verdict.doubt_about_missing(count, circle(10, 10), (300, 300))
    assert advice_on([doubt]) == [f"{words}: rozsuńcie kupkę u góry po lewej"]


@pytest.mark.parametrize(
    ("english", "polish"),
    [
        ("error: no such file: no such file", "błąd: no such file: nie ma takiego pliku"),
        ("nothing wins by 300 to 0", "nothing wygrywa 300 do 0"),
        ("{a}: b; c wins by 300 to 0", "{a}: b; c wygrywa 300 do 0"),
        ("camera 0: no picture came for 2.5 s; reconnecting", "kamera 0: brak obrazu od 2,5 s; łączę ponownie"),
        ("v1.2.mp4: round 2: the camera is unsure", "v1.2.mp4: runda 2: kamera nie ma pewności"),
        ("Jan takes what lies artwork up: nothing", "Jan zabiera to, co leży awersem do góry: nic"),
        (
            'm.toml: unknown key "frist" in the match file; did you mean "first"?',
            'm.toml: plik meczu: nieznany klucz "frist"; czy chodziło o "first"?',
        ),
        (
            "the disc at the top leans: say whether it is on its edge; take your hands off the field",
            "krążek u góry jest przechylony: powiedzcie, czy jest na krawędzi; zabierzcie ręce z pola",
        ),
        (
            "j: match 2 is damaged: event 3 is missing; match 4 is damaged: it has no events; tournament 1 is damaged",
            "j: mecz 2 jest uszkodzony: brakuje zdarzenia 3; mecz 4 jest uszkodzony: nie ma w nim żadnych zdarzeń; "
            "turniej 1 jest uszkodzony",
        ),
        (
            "error: av does not load (a.so: no such file); run `slamvision doctor`",
            "błąd: nie da się wczytać biblioteki av (a.so: no such file); uruchom `slamvision doctor`",
        ),
        ("words that nobody knows", "words that nobody knows"),
    ],
)
def test_messages_are_translated_in_their_parts_and_names_are_not(english, polish):
    assert translated(english) == polish


def test_unequal_stakes_get_their_help():
    with pytest.raises(RulesError) as refusal:
        MatchPlan(("Ola", "Jan"), stakes={"Ola": [Disc(100, "Ola")], "Jan": [Disc(50, "Jan")] * 3})
    assert translated(str(refusal.value)) == (
        "pula jest nierówna: Ola wystawia 100, a Jan 150, różnica to 50 POWER; "
        "będzie równo, gdy Ola wystawi 100, a Jan 2×50"
    )


@pytest.fixture
def unset(monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "pl_PL.UTF-8"}, "pl"),
        ({"LANG": "pl_PL.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "uk:pl:en"}, "pl"),
        ({"LANG": "de_DE", "LC_ALL": ""}, "en"),
    ],
)
def test_variables_choose_the_language(unset, monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language() == language


@pytest.mark.parametrize(("identifier", "language"), [(0x0415, "pl"), (0x0409, "en"), (0x1000, "en")])
def test_windows_is_asked_for_its_display_language(unset, monkeypatch, identifier, language):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    with monkeypatch.context() as patch:
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        patch.setattr(sys, "platform", "win32")
        assert system_language() == language


def test_macos_is_asked_for_its_preferred_languages(unset, monkeypatch, tmp_path):
    settings = tmp_path / "Library/Preferences/.GlobalPreferences.plist"
    settings.parent.mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "home", lambda: tmp_path)
        patch.setattr(sys, "platform", "darwin")
        assert system_language() == "en"
        settings.write_bytes(plistlib.dumps({"AppleLanguages": ["pl-PL", "en-PL"]}, fmt=plistlib.FMT_BINARY))
        assert system_language() == "pl"
