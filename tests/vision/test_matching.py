import math

import cv2
import numpy as np
import pytest

from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.faces import Series
from slamvision.synth.reverses import rows
from slamvision.vision.crops import rectify
from slamvision.vision.matching.faces import MARGIN, SIZE, WHOLE, Face
from slamvision.vision.matching.gallery import SHORTLIST, EnrolledFace, Gallery, compare


def face_of(square, turn=0.0, shift=0.0, shown=None, light=lambda crop: crop):
    middle = (len(square) - 1) / 2
    outline = Ellipse(middle + shift, middle - shift, middle + shift, middle)
    return Face(light(rectify(square, outline, SIZE, MARGIN, turn)), shown)


def dim_with_glare(crop):
    glare = 130 * np.exp(-(((np.arange(SIZE) - 25) / 15) ** 2))[None, :, None]
    return np.clip(cv2.GaussianBlur(crop, (0, 0), 0.8) * (0.4, 0.5, 0.6) + glare, 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def designs(assets):
    series = Series(assets, 3, layout=rows)
    return [series.design(name, power) for name, power in [("Kot", 50), ("Kos", 50), ("Kot", 150), ("Lis", 500)]]


def gallery_of(designs):
    sides = [(i, Look.FRONT, d.front) for i, d in enumerate(designs)]
    sides += [(i, Look.REVERSE, d.reverse) for i, d in enumerate(designs)]
    return Gallery([EnrolledFace(index, look, face_of(square)) for index, look, square in sides])


@pytest.mark.parametrize("turn", [0.3, 1.6, 3.1, 5.0])
@pytest.mark.parametrize("look", [Look.FRONT, Look.REVERSE])
def test_a_face_is_told_from_its_siblings_at_any_turn_in_other_light(designs, turn, look):
    gallery = gallery_of(designs)
    for index, design in enumerate(designs):
        best, *rest = gallery.likenesses(face_of(getattr(design, look), turn, 5, light=dim_with_glare))
        assert (best.design, best.look) == (index, look)
        assert best.identity > max([0, *(other.identity for other in rest)]) + 4


def test_a_reverse_that_was_enrolled_off_centre_is_not_taken_for_its_sibling(designs):
    faces = [face_of(designs[0].reverse, shift=8), face_of(designs[1].reverse)]
    gallery = Gallery([EnrolledFace(index, Look.REVERSE, face) for index, face in enumerate(faces)])
    assert gallery.likenesses(face_of(designs[0].reverse, 1.0))[0].design == 0


def shadowed(crop):
    middles = ((10, 44), (80, 20), (60, 85))
    shade = np.any([np.hypot(*(np.mgrid[:SIZE, :SIZE] - np.reshape(at, (2, 1, 1)))) < 24 for at in middles], axis=0)
    return (crop * (1 - 0.45 * cv2.GaussianBlur(shade * 1.0, (0, 0), 0.7))[..., None]).astype(np.uint8)


@pytest.mark.parametrize("seed", range(5))
def test_a_shadow_on_its_close_up_does_not_lose_a_reverse_to_its_sibling(assets, seed):
    series = Series(assets, seed, layout=rows)
    own, sibling = series.design("Bazyl", 100), series.design("Pająk", 100)
    faces = [face_of(own.reverse, light=shadowed), face_of(sibling.reverse)]
    gallery = Gallery([EnrolledFace(index, Look.REVERSE, face) for index, face in enumerate(faces)])
    seen = face_of(own.reverse, 1.0, light=lambda crop: cv2.GaussianBlur(crop, (0, 0), 0.8))
    assert gallery.likenesses(seen)[0].design == 0


def test_a_reverse_that_was_outlined_a_little_off_is_found_among_many_siblings(assets):
    series = Series(assets, 3, layout=rows)
    own, *siblings = (series.design(f"Kot {number}", 50).reverse for number in range(2 * SHORTLIST))
    faces = [face_of(own, shift=5), *map(face_of, siblings)]
    gallery = Gallery([EnrolledFace(index, Look.REVERSE, face) for index, face in enumerate(faces)])
    assert gallery.likenesses(face_of(own, 1.0))[0].design == 0


def test_half_a_front_is_enough(designs):
    half = WHOLE * (np.arange(SIZE) < SIZE // 2)
    best = gallery_of(designs).likenesses(face_of(designs[2].front, 2.0, 4, half.astype(np.float32)))[0]
    assert (best.design, best.look, best.identity > 5) == (2, Look.FRONT, True)


def test_a_design_that_is_not_enrolled_matches_none(designs):
    gallery = gallery_of(designs[:3])
    assert all(like.identity < 0 for like in gallery.likenesses(face_of(designs[3].front, 1.0)))
    assert all(like.identity < like.kinship - 2 for like in gallery.likenesses(face_of(designs[3].reverse, 1.0)))


def test_the_turn_is_measured(designs):
    (comparison,) = compare(face_of(designs[0].front, 1.0, 4), [face_of(designs[0].front)])
    assert math.degrees(comparison.turn) == pytest.approx(math.degrees(1.0), abs=1)


def test_a_blank_face_matches_nothing(designs):
    blank = Face(np.full((SIZE, SIZE, 3), 128, np.uint8))
    assert max((like.identity for like in gallery_of(designs).likenesses(blank)), default=-1) < 0
