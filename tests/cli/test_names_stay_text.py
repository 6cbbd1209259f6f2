"""A name from a catalog, a match file or a file's name, through every output of the commands."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest

NAMES = ["=1+1", "a;@b", "<b>x</b>", "\x1b]0;x\x07\x1b[2J", "\x9b31m\u202ex"]


@pytest.mark.usefixtures("made_up_verdicts")
@pytest.mark.parametrize("name", NAMES)
def test_no_output_lets_a_name_act(run, name):
    photo = "photo.png" if os.name == "nt" else shutil.copy("pile.png", f"{name.replace('/', '')}.png")
    shutil.copy("pile.png", "photo.png")
    typed = json.dumps(name)
    players = f'[{{ name = {typed}, stake = [{typed}] }}, {{ name = "Jan", stake = [200] }}]'
    Path("match.toml").write_text(f'catalog = "discs.csv"\nplayers = {players}')
    runs = [
        run("catalog", "add", f"--name={name}", "--power", 200, "--catalog", "discs.csv"),
        run("catalog", "list", "--catalog", "discs.csv"),
        run("detect", photo, "--match", "match.toml"),
        run("detect", photo, "--match", "match.toml", "--json"),
        run("score", photo, "--match", "match.toml", "--csv", "rounds.csv", "--report", "report.html"),
        run("catalog", "remove", f"{name}y", "--catalog", "discs.csv"),
    ]
    assert [ran.status for ran in runs] == [0, 0, 0, 0, 0, 1]
    page, rounds, catalog = (Path(file).read_text("utf-8-sig") for file in ("report.html", "rounds.csv", "discs.csv"))
    for text in (*(ran.out + ran.err for ran in runs), page, rounds):
        assert text.replace("\n", "").isprintable()
    assert "<b>" not in page
    lines = (rounds + catalog).splitlines()
    cells = [cell for separator in ",;" for row in csv.reader(lines, delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
