"""Every release must open these files as it does now. A new format gets new fixtures; these never change."""

import shutil
from pathlib import Path

import pytest

from slamvision.capture.pictures import read_picture
from slamvision.rules import Disc, MatchPlan, Mention, Mode, OnBorder, RoundPlan
from slamvision.store import CatalogEditor, Design, read_catalog, read_match_file

CATALOG = Path(__file__).parent.parent / "fixtures/catalog-1"
MATCH = CATALOG.with_name("match-1")
FRONT, REVERSE = (CATALOG / f"catalog-faces/0001-{side}.jpg" for side in ("front", "reverse"))
HASHES = ("sha256:f3f212f3180555f1651de201b6ee7d6e", "sha256:4cced0c08b28930e3794f63e28edb126")


def greys(*pictures):
    return [read_picture(picture).mean() for picture in pictures]


def test_a_catalog_as_slamvision_wrote_it():
    catalog = read_catalog(CATALOG / "catalog.csv")
    bison = Design("Żubr", 200, HASHES, FRONT, REVERSE)
    assert catalog.designs == (bison, Design('Łoś, "król"', 100), Design("=1+1;@a", 50), Design("unnamed 1", None))
    assert catalog.with_qr("first code") == catalog.with_qr("drugi kod: żubr") == bison
    assert greys(bison.front, bison.reverse) == [40, 80]


def test_a_catalog_in_the_form_of_polish_excel():
    assert read_catalog(CATALOG / "excel.csv").designs == (Design("Żubr", 200, HASHES[:1], FRONT), Design("Ryś", 100))


@pytest.mark.parametrize("name", ["catalog.csv", "excel.csv"])
def test_a_new_row_leaves_the_old_ones_as_they_were(tmp_path, name):
    editor = CatalogEditor(shutil.copyfile(CATALOG / name, tmp_path / name))
    editor.add("Sowa", 50)
    editor.save()
    assert editor.path.read_bytes().startswith((CATALOG / name).read_bytes())
    assert read_catalog(editor.path).designs[-1] == Design("Sowa", 50)


def test_a_match_file_with_every_key():
    file = read_match_file(MATCH / "match.toml")
    assert file.plan == MatchPlan(
        players=("Ola", "Staś"),
        mode=Mode.TAKEOVER,
        first="Staś",
        stakes={"Ola": (Disc(200, "Ola", "Żubr"),), "Staś": (Disc(100, "Staś"), Disc(100, "Staś", "Lis"))},
        rounds=(
            RoundPlan(1, flipped=(), unseen=True),
            RoundPlan(
                2, ("Ola", "Staś"), {"Ola": (Disc(200, "Ola"),)}, (Mention(100, "Lis"),), (Mention(200, None, "Ola"),)
            ),
        ),
        void=(41.5,),
    )
    assert file.field == ((210, 95), (1700, 90), (1715, 990.5), (200, 1000))
    assert (file.field_size, file.on_border) == ((1920, 1080), OnBorder.COUNTS)
    assert greys(*file.slammer) == [120, 160]
    assert file.catalog.path.samefile(CATALOG / "catalog.csv")
