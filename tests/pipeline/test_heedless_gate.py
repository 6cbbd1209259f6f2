"""Whole matches that are played with no regard for the camera. Each bound is close to what is measured."""

import pytest

from slamvision.evaluation import films
from slamvision.evaluation.streams import score_stream
from slamvision.synth.assets import assets_or_plain
from slamvision.synth.heedless import heedless_table, stage_heedless


@pytest.fixture(scope="module")
def told():
    """Of 180 rounds with no pixels."""
    marks = []
    for table_seed in range(9000, 9010):
        table = heedless_table(assets_or_plain(), table_seed)
        for seed in range(3 * table_seed, 3 * table_seed + 3):
            film = stage_heedless(assets_or_plain(), seed, table=table)
            marks += films.grade(film.rounds, score_stream(film, seed))
    return films.count(marks)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """Of 30 rendered rounds, with the discs enrolled."""
    marks = []
    for seed in range(9000, 9005):
        films.write_film(stage_heedless(assets_or_plain(), seed), folder := tmp_path_factory.mktemp("film"))
        marks += films.grade_film(folder, "enrolled")
    return films.count(marks)


def test_the_tracker_finds_nearly_every_round_and_gets_most_right(told):
    assert told["rounds"] == 180
    assert told["found"] >= 178 and told["right"] >= 170 and told["invented"] <= 1


def test_the_whole_referee_holds_its_figures(filmed):
    assert filmed["rounds"] == 30
    assert filmed["found"] >= 29 and filmed["right"] >= 23 and filmed["invented"] <= 1
