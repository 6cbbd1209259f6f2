from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
import zxingcpp
from reports.made_up import PAYLOAD, call, circle, floor, payloads_in, verdict, with_code

from slamvision.judge.verdict import Doubt, Kind, OtherThing, Question, Verdict
from slamvision.reports.as_video import MovingMark, blurred_frames
from slamvision.reports.overlay import STYLES, draw_heading, marks_of, overlay, with_caption
from slamvision.reports.qr_blur import without_codes
from slamvision.rules import Reason, State


def only(*calls):
    return Verdict(calls, (), None, 0, 0, ())


def test_states_differ_in_words_and_in_line():
    lies = [(State.REVERSE_UP, None), (State.ARTWORK_UP, None), *((State.NEUTRAL, reason) for reason in Reason)]
    marks = marks_of(only(*(call(state, reason=reason) for state, reason in lies)))
    assert len({mark.label for mark in marks}) == len(lies)
    assert len({(mark.style.thickness, mark.style.dashes) for mark in marks}) == len({mark.style for mark in marks})


def test_what_is_in_doubt_is_marked_though_it_has_no_call():
    things = (OtherThing(circle(100), Kind.SPARE), OtherThing(circle(200), Kind.SPARE))
    asked = {Question.STRAY: 200, Question.SIDE: 300, Question.HIDDEN: 400}
    doubts = tuple(Doubt(question, "", circle(x)) for question, x in asked.items())
    labels = {mark.outline.x: mark.label for mark in marks_of(Verdict((), things, None, 0, None, doubts))}
    assert labels == {100: ("not staked",), 200: ("unsure",), 300: ("unsure",)}


def test_every_polish_letter_has_its_own_shape():
    drawn = [with_caption(floor(), [letter]) for letter in "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ?acelnosz"]
    assert not any(np.array_equal(one, other) for one, other in combinations(drawn, 2))


def test_an_overlay_leaves_the_picture_and_its_pixel_places_alone():
    picture = floor()
    drawn = with_caption(overlay(picture, verdict(), None, show_codes=False), ["a caption " * 30])
    assert np.array_equal(picture, floor())
    assert drawn.shape[1] == picture.shape[1]
    assert drawn.shape[0] > picture.shape[0]
    assert drawn[160, 100].tolist() == [120, 120, 120]
    assert drawn[160, 140].tolist() != [120, 120, 120]


def test_a_heading_hides_no_label():
    def marked(picture):
        return (picture == STYLES[State.REVERSE_UP].colour).all(axis=2).sum()

    upper = replace(call(State.REVERSE_UP), outline=circle(100, 95))
    seen, heading = only(upper, replace(call(State.ARTWORK_UP), outline=circle(100, 180))), ["Ola 300", "Round 4 " * 5]
    drawn = overlay(floor(), seen, None, show_codes=True, heading=heading)
    before = marked(drawn)
    draw_heading(drawn, heading)
    assert marked(drawn) == before


@pytest.mark.parametrize("size", [(1, 1), (8, 900)])
def test_discs_beyond_a_tiny_picture_and_endless_names_can_be_drawn(size):
    seen = only(call(State.REVERSE_UP, x=-30, name="\0Ż" * 100))
    drawn = overlay(np.zeros((*size, 3), np.uint8), seen, None, show_codes=False)
    assert with_caption(drawn, ["x"]).shape[1] == size[1]


@pytest.mark.parametrize(("side", "inverted"), [(68, False), (80, True), (190, False)])
def test_a_readable_code_is_blurred_even_on_no_known_disc(side, inverted):
    picture = with_code(floor(), side=side, inverted=inverted)
    assert payloads_in(picture) == {PAYLOAD}
    blurred = without_codes(picture, [])
    assert payloads_in(blurred) == set()
    assert np.array_equal(blurred[:, 260:], picture[:, 260:])


@pytest.mark.parametrize(("height", "radius", "blurred"), [(60, 60, True), (60, 30, False), (125, 90, False)])
def test_corner_marks_that_decode_to_nothing_are_blurred_only_if_they_fit_a_disc(height, radius, blurred):
    picture = floor(255)
    for x, y in ((40, 40), (100, 40), (40, 40 + height)):
        for reach, shade in ((7, 0), (5, 255), (3, 0)):
            picture[y - reach : y + reach, x - reach : x + reach] = shade
    assert zxingcpp.read_barcodes(picture, return_errors=True)
    assert (without_codes(picture, [circle(380, radius=radius)]) != picture).any() == blurred


def test_a_code_that_moves_is_blurred_in_every_frame():
    frames = [(index / 30, with_code(floor(), x=70 + 25 * index, side=130)) for index in range(12)]
    assert payloads_in(frames[3][1]) == {PAYLOAD}
    assert [payloads_in(picture) for _, picture in blurred_frames(frames, lambda *_: [])] == [set()] * 12


def test_a_mark_follows_its_disc_and_goes_with_it():
    picture = cv2.circle(floor(), (100, 160), 40, (20, 200, 240), cv2.FILLED)
    moving = MovingMark(marks_of(only(call(State.REVERSE_UP)))[0], picture)
    assert moving.in_frame(picture).outline == circle(100)
    assert moving.in_frame(np.roll(picture, 20, axis=1)).outline.x == pytest.approx(120, abs=3)
    assert moving.in_frame(floor()) is None
