"""The mirror check, with a reader that can read a mark only where it is left of the disc's centre."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from slamvision import detect
from slamvision.evaluation.tables import write_table
from slamvision.geometry import Ellipse
from slamvision.pipeline.mirror import MOST_TRIES, MirrorCheck
from slamvision.round_evidence import Caveat
from slamvision.sighting import Likeness, Look, Reading, Sighting
from slamvision.synth.tables import DrawnTable

LEGIBLE = Reading({200: 0.99}, True, "Owl", 0.9, has_label=True)
PICTURE = cv2.circle(np.zeros((200, 400, 3), np.uint8), (80, 100), 5, (255, 255, 255), -1)


class MarkReader:
    def __init__(self, in_mirror=None, as_it_is=0):
        self.readings, self._in_mirror, self._as_it_is = 0, in_mirror, as_it_is

    def enrolled(self, pool):
        return (), int(self._in_mirror is not None)

    def recognise(self, picture, sighting, pool):
        identity = self._as_it_is if picture is PICTURE else self._in_mirror
        return replace(sighting, likenesses=(Likeness(0, sighting.side, 10, identity),))

    def examine(self, picture, sightings, pool):
        self.readings += 1
        (sighting,) = sightings
        legible = picture[round(sighting.outline.y), round(sighting.outline.x) - 20].any()
        return [replace(sighting, reading=LEGIBLE if legible else Reading())]


def disc(x, side=Look.REVERSE, **more):
    return Sighting(Ellipse(x, 100, 40, 40), {look: float(look is side) for look in Look}, **more)


def checked(*views):
    """The caveats, and the readings that the check cost."""
    reader = MarkReader()
    check = MirrorCheck(reader)
    for picture, sighting in views:
        check.check(picture, *MarkReader().examine(picture, [sighting], None), None)
    return check.caveats, reader.readings


def test_print_that_reads_only_in_a_mirror_is_pointed_out():
    assert checked((cv2.flip(PICTURE, 1), disc(299))) == ((Caveat.MIRRORED,), 1)


def test_print_that_nearly_reads_in_a_mirror_is_known_by_its_misspelt_label():
    check, misread = MirrorCheck(MarkReader()), Reading({500: 0.99}, True, "Iwo", 0.7)
    check.check_all(cv2.flip(PICTURE, 1), [disc(299, reading=misread)] * 3, None)
    assert check.is_surely_mirrored


def test_one_legible_reverse_ends_the_check():
    assert checked((PICTURE, disc(100)), (cv2.flip(PICTURE, 1), disc(299))) == ((), 0)


def test_a_legible_reverse_spares_the_others_of_its_photo_a_second_reading():
    reader = MarkReader()
    MirrorCheck(reader).check_all(PICTURE, [disc(299, reading=Reading()), disc(100, reading=LEGIBLE)], None)
    assert reader.readings == 0


def test_print_that_reads_neither_way_is_given_up():
    assert checked(*[(np.zeros_like(PICTURE), disc(100))] * 10) == ((), MOST_TRIES)


@pytest.mark.parametrize("sighting", [disc(299, Look.FRONT), disc(299, visible=0.5)])
def test_fronts_and_covered_reverses_say_nothing(sighting):
    assert checked((cv2.flip(PICTURE, 1), sighting)) == ((), 0)


@pytest.mark.parametrize("side", [Look.FRONT, Look.REVERSE])
@pytest.mark.parametrize(("as_it_is", "in_mirror", "is_mirrored"), [(15, 0, False), (8, 15, True)])
def test_enrolled_faces_prove_the_way_round_in_which_they_fit_far_better(side, as_it_is, in_mirror, is_mirrored):
    check = MirrorCheck(reader := MarkReader(in_mirror))
    check.check_all(PICTURE, [disc(100, side, likenesses=(Likeness(0, side, 10, as_it_is),))] * 2, None)
    check.check(cv2.flip(PICTURE, 1), disc(299, reading=Reading()), None)
    assert (check.is_surely_mirrored, reader.readings) == (is_mirrored, 0)


@pytest.mark.parametrize("side", [Look.FRONT, Look.REVERSE])
def test_an_enrolled_face_that_fits_both_ways_round_proves_nothing(side):
    check = MirrorCheck(reader := MarkReader(in_mirror=14, as_it_is=15))
    check.check(PICTURE, disc(100, side, reading=Reading(), likenesses=(Likeness(0, side, 10, 15),)), None)
    assert (check.caveats, reader.readings) == ((), 0)


def test_one_face_that_fits_only_in_a_mirror_raises_a_doubt_which_the_next_may_settle():
    check = MirrorCheck(MarkReader(in_mirror=8))
    check.check(PICTURE, disc(299, Look.FRONT), None)
    assert (check.caveats, check.is_surely_mirrored) == ((Caveat.MIRRORED,), False)
    check.check(PICTURE, disc(100, Look.FRONT, likenesses=(Likeness(0, Look.FRONT, 10, 15),)), None)
    assert check.caveats == ()


def test_a_sibling_whose_print_overruled_its_likeness_to_the_slammer_is_not_taken_for_mirrored():
    check, overruled = MirrorCheck(MarkReader(in_mirror=8, as_it_is=10)), Likeness(None, Look.SLAMMER, 10, 0)
    check.check(PICTURE, disc(100, reading=replace(LEGIBLE, name_confidence=0.7), likenesses=(overruled,)), None)
    assert check.caveats == ()


def test_a_qr_code_does_not_prove_the_way_round():
    reader = MarkReader()
    MirrorCheck(reader).check(PICTURE, disc(100, reading=replace(LEGIBLE, qr="name=Owl;power=200")), None)
    assert reader.readings == 1


def test_print_that_reads_almost_as_well_in_a_mirror_is_still_doubted():
    misread = Reading({500: 0.95}, labelled=True, name="Owl", name_confidence=0.6)
    check = MirrorCheck(MarkReader())
    check.check(cv2.flip(PICTURE, 1), disc(299, reading=misread), None)
    assert check.caveats == (Caveat.MIRRORED,)


def test_one_word_that_noise_spells_in_a_mirror_is_outweighed_by_the_next_reverse():
    check = MirrorCheck(MarkReader())
    check.check(cv2.flip(PICTURE, 1), disc(299, reading=Reading({200: 0.5}, labelled=True)), None)
    assert check.caveats == (Caveat.MIRRORED,)
    check.check(PICTURE, disc(100, reading=LEGIBLE), None)
    assert check.caveats == ()


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_mirrored_photo_is_read_the_right_way_round_with_a_note(assets, is_mirrored):
    table, warnings = DrawnTable(assets, 1, (1600, 1000)), []
    picture = table.stake_photos()[0].picture
    verdict = detect(cv2.flip(picture, 1) if is_mirrored else picture, on_warning=warnings.append).verdict
    assert sorted(call.power for call in verdict.discs) == sorted(design.power for design in table.pool)
    assert any("is mirrored" in warning for warning in warnings) == is_mirrored


def test_enrolled_fronts_give_a_mirror_away(assets, tmp_path):
    table, warnings = DrawnTable(assets, 1), []
    write_table(table, tmp_path)
    fronts = [(table.disc(design, False), design) for design in table.pool]
    for at, (puck, _) in enumerate(fronts):
        puck.x, puck.y, puck.face = 48 * (at % 3 - 1), 48 * (at // 3) - 24, cv2.flip(puck.face, 1)
    seen = detect(table.photograph(fronts).picture, match=tmp_path / "enrolled.toml", on_warning=warnings.append)
    assert sorted(call.name for call in seen.verdict.discs) == sorted(design.name for design in table.pool)
    assert any("is mirrored" in warning for warning in warnings) and not seen.verdict.needs_review
