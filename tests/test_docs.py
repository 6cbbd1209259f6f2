"""What the README and the docs show must work as shown."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from surface.commands import commands

import slamvision
from slamvision.cli import build_parser
from slamvision.store import read_match_file

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
COMMAND_LINES = sorted(
    {
        line
        for text in PAGES.values()
        for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
        for line in block.splitlines()
        if line.startswith("slamvision ")
    }
)


@pytest.mark.parametrize("page", sorted(page for page, text in PAGES.items() if ">>> " in text))
def test_python_examples_give_what_they_show(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8", verbose=False)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_command_lines_parse(line):
    assert build_parser().parse_args(shlex.split(line, comments=True)[1:]).run


def test_the_readme_s_match_file_is_fair(tmp_path):
    (tmp_path / "match.toml").write_text(re.search(r"```toml\n(.*?)```", PAGES["README.md"], re.DOTALL)[1], "utf-8")
    assert read_match_file(tmp_path / "match.toml").plan.players == ("Ola", "Jan")


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if page.startswith("docs/") and f"({page}" not in PAGES["README.md"]] == []


def test_every_option_is_documented():
    options = {option for command in commands().values() for option in command._option_string_actions} - {"-h"}
    assert {option for option in options if option not in PAGES["docs/commands.md"]} == set()


@pytest.mark.parametrize("name", slamvision.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(slamvision, name).__name__ == name
    assert f"`{name}" in PAGES["docs/api.md"]
