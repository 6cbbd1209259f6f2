import csv
import json

import pytest
from reports.made_up import verdict

from slamvision.judge.scoresheet import Scoresheet
from slamvision.reports.as_csv import csv_bytes
from slamvision.reports.as_json import json_line
from slamvision.reports.language import speaking
from slamvision.reports.wording import advice_for, aligned, clock, printable

STEERING = "a\x1b[2J\r\n\x9b\u202e\udcff"


def test_steering_characters_are_spelt_out():
    assert printable(f"Żubr {STEERING}") == r"Żubr a\x1b[2J\r\n\x9b\u202e\udcff"


def test_json_keeps_such_text_whole_in_one_printable_line():
    line = json_line({"name": f"Żubr {STEERING}"})
    assert line.isprintable()
    assert "Żubr" in line
    assert json.loads(line) == {"name": f"Żubr {STEERING}"}


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2", "'-2"),
        ("a;=1,-2", "a;'=1,'-2"),
        ("\t=1", r"\t=1"),
        ("a-b", "a-b"),
    ],
)
def test_no_cell_is_a_formula(text, cell):
    assert list(csv.reader([csv_bytes([[text]]).decode("utf-8-sig")])) == [[cell]]


def test_columns_line_up_with_numbers_at_the_right():
    rows = [("Name", "POWER"), ("Z\u0307ubr", 50), ("猫", None), ("Lis", 500)]
    assert aligned(rows) == ["Name  POWER", "Z\u0307ubr     50", "猫", "Lis     500"]


@pytest.mark.parametrize(("seconds", "text"), [(6.24, "0:06.2"), (59.97, "1:00.0"), (3725, "62:05.0")])
def test_clock(seconds, text):
    assert clock(seconds) == text


@pytest.mark.parametrize(
    ("time", "language", "advice"),
    [
        (None, "en", "one disc is hidden: uncover the pile at the left"),
        (7.5, "en", "one disc is hidden"),
        (7.5, "pl", "jeden krążek jest zakryty"),
    ],
)
def test_nobody_is_told_to_uncover_the_discs_of_a_filmed_round(time, language, advice):
    (sheet := Scoresheet(None)).record(verdict(unsure=True), time)
    with speaking(language):
        assert advice_for(sheet.so_far().rounds[0]) == [advice]
