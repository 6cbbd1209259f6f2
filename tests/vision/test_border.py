import math

import cv2
import numpy as np
import pytest

from slamvision.geometry import Ellipse
from slamvision.pipeline import field
from slamvision.pipeline.field import search_field
from slamvision.sighting import Look, Sighting, View
from slamvision.synth.assets import BOLD_FONT, Assets, assets_or_plain
from slamvision.synth.camera import PinholeCamera
from slamvision.synth.fields import FieldScenes
from slamvision.synth.tables import DrawnTable
from slamvision.vision.border import find_border
from slamvision.vision.border.region import field_regions

ZOOM = 1.6  # pixels to the millimetre
OBLONG = np.array([(-150, -120), (150, -120), (150, 120), (-150, 120)], float)
ROUND = Ellipse(0, 0, 130, 130).rim(120)
WOOD, GREEN, WHITE, DARK, SKIN = (70, 110, 160), (70, 140, 40), (235, 235, 235), (35, 35, 40), (130, 160, 215)


class Sketch:
    """A floor drawn in millimetres."""

    def __init__(self, tilt=20, target=(0.0, 0.0), heading=1.0, roll=0.1):
        self.camera = PinholeCamera(960, 540, ZOOM, 700, math.radians(tilt), heading, roll, target)
        self.pixels = np.full((540, 960, 3), WOOD, np.uint8)
        self.discs = []

    def fill(self, shape, colour):
        corners = np.rint(self.camera.project(np.array(shape, float)) * 16).astype(np.int32)
        cv2.fillPoly(self.pixels, [corners], colour, cv2.LINE_8, 4)
        return self

    def tiles(self, pitch, joint):
        for at in np.arange(-1.5, 2) * pitch:
            strip = np.array([(at, -400), (at + joint, -400), (at + joint, 400), (at, 400)])
            self.fill(strip, DARK).fill(strip[:, ::-1], DARK)
        return self

    def border(self, places=((0, 0), (50, 30), (-45, -20))):
        for x, y in places:
            self.fill(Ellipse(x, y, 20, 20).rim(), (40, 40, 220))
            self.discs.append(fit_oval_to(self.camera.project(Ellipse(x, y, 20, 20).rim())))
        grain = np.random.default_rng(0).integers(0, 6, self.pixels.shape, np.uint8)
        return find_border(cv2.add(cv2.GaussianBlur(self.pixels, (0, 0), 0.8), grain), self.discs)

    def search(self, places):
        self.border(places)
        sightings = tuple(Sighting(disc, {Look.FRONT: 1.0}, 1.0, 0.0) for disc in self.discs)
        return search_field(cv2.GaussianBlur(self.pixels, (0, 0), 0.8), View((960, 540), sightings))

    def error(self, shape):
        return gap(self.border(), self.camera.project(shape)) / ZOOM


def fit_oval_to(rim):
    centre = rim.mean(axis=0)
    return Ellipse.from_shape(*centre, np.linalg.cholesky(2 * np.cov((rim - centre).T)))


def gap(found, truth):
    """The furthest that a corner of either polygon lies from the other, in pixels."""
    assert found is not None
    return max(
        abs(cv2.pointPolygonTest(polygon.astype(np.float32), point, True))
        for polygon, points in ((found, truth), (truth, found))
        for point in points.tolist()
    )


either_shape = pytest.mark.parametrize("shape", [OBLONG, ROUND], ids=["oblong", "round"])


@either_shape
@pytest.mark.parametrize("tilt", [0, 35])
def test_a_mat_is_found_within_a_millimetre(shape, tilt):
    assert Sketch(tilt).tiles(110, 4).fill(shape, GREEN).error(shape) < 1


@pytest.mark.parametrize(("shape", "corners"), [(OBLONG, 4), (ROUND, 32)])
def test_the_polygon_has_few_corners_and_needs_no_discs(shape, corners):
    assert Sketch().fill(shape, GREEN).border(places=()).shape == (corners, 2)


@either_shape
def test_a_tape_counts_to_its_outer_edge_under_a_hand(shape):
    sketch = Sketch().fill(shape, WHITE).fill(shape * 0.88, WOOD)
    assert sketch.fill([(-35, 80), (35, 80), (45, 300), (-45, 300)], SKIN).error(shape) < 1


@either_shape
def test_print_on_a_mat_is_not_its_border(shape):
    assert Sketch().fill(shape, GREEN).fill(ROUND * 0.8, WHITE).fill(ROUND * 0.6, DARK).error(shape) < 1


@either_shape
def test_a_line_that_is_printed_near_the_rim_is_not_the_border(shape):
    assert Sketch().fill(shape, GREEN).fill(shape * 0.96, WHITE).fill(shape * 0.93, GREEN).error(shape) < 1


def test_a_crisp_edge_is_found_to_a_fraction_of_a_pixel():
    picture = np.full((540, 960, 3), WOOD, np.uint8)
    picture[70:470, 200:700] = GREEN
    corners = np.array([(199.5, 69.5), (699.5, 69.5), (699.5, 469.5), (199.5, 469.5)])
    assert gap(find_border(cv2.GaussianBlur(picture, (0, 0), 1)), corners) < 0.2


def test_a_rule_just_inside_a_gridded_mat_is_not_its_edge():
    sketch = Sketch().fill(OBLONG, GREEN)
    for x in range(-147, 148, 14):
        sketch.fill(OBLONG * (0.002, 1) + (x, 0), WHITE)
    for y in range(-117, 118, 13):
        sketch.fill(OBLONG * (1, 0.002) + (0, y), WHITE)
    assert sketch.error(OBLONG) < 1


def test_a_ring_on_a_mat_that_cannot_be_seen_is_no_border():
    assert Sketch().fill(ROUND * 0.8, WHITE).fill(ROUND * 0.77, WOOD).border() is None


def test_a_shadow_does_not_move_the_border():
    sketch = Sketch().fill(OBLONG, GREEN)
    light = np.interp(np.arange(960), [440, 460], [1, 0.5])
    sketch.pixels = (sketch.pixels * light[:, None]).astype(np.uint8)
    assert sketch.error(OBLONG) < 1


@either_shape
def test_a_border_is_completed_beyond_the_picture(shape):
    sketch = Sketch(target=(0, -60), roll=0.4).fill(shape, GREEN)
    assert sketch.camera.project(shape)[:, 1].max() > 545
    assert sketch.error(shape) < 1.2


def test_the_frame_stands_in_for_a_side_that_is_out_of_the_picture():
    border = Sketch(tilt=0, target=(0, -90), roll=0).fill(OBLONG, GREEN).border()
    in_picture = np.minimum(border, (959, 539))
    assert gap(in_picture, np.array([(239.5, 221.5), (719.5, 221.5), (719.5, 539), (239.5, 539)])) < ZOOM


@pytest.mark.parametrize("joint", [2, 6])
def test_a_tile_is_no_mat(joint):
    assert Sketch().tiles(220, joint).border() is None


def test_a_square_of_a_chequered_floor_is_no_mat():
    sketch = Sketch()
    for centre in [(0, 0), (-220, -220), (220, -220), (220, 220), (-220, 220)]:
        sketch.fill(np.sign(OBLONG) * 110 + centre, WHITE)
    assert sketch.border() is None


def test_a_coaster_is_too_small():
    assert Sketch().fill(ROUND * 0.4, GREEN).border(places=[(0, 0)]) is None


def test_a_sheet_beside_the_discs_is_not_their_field():
    assert Sketch().fill(OBLONG * 0.7 - (120, 0), WHITE).border(places=[(80, 0), (130, 40)]) is None


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (70, 900), (540, 960)])
def test_a_blank_picture_has_no_border(size):
    assert find_border(np.zeros((*size, 3), np.uint8)) is None


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_generated_tables(seed):
    table = DrawnTable(Assets(((BOLD_FONT,),)), seed, (960, 540))
    photo = table.round("border")
    border = find_border(photo.picture, [truth.outline for truth in photo.truths])
    assert gap(border, table.field) < 1.5 * table.camera.zoom  # the mat is painted a little beyond its field


@either_shape
def test_a_narrow_tape_is_found_from_a_steep_camera(shape):
    sketch = Sketch(52, heading=0.0, roll=0.0)
    assert sketch.fill(shape, WHITE).fill(shape * 0.9, WOOD).error(shape) < 1.5


def test_spares_beyond_a_tape_do_not_tell_against_it():
    sketch = Sketch().fill(ROUND, WHITE).fill(ROUND * 0.88, WOOD)
    found, _ = sketch.search([(0, 0), (-190, 10), (190, -10), (-20, 185)])
    assert gap(found, sketch.camera.project(ROUND)) < ZOOM


def test_a_worn_tape_is_followed_across_its_gaps():
    sketch = Sketch().fill(ROUND, WHITE).fill(ROUND * 0.88, WOOD)
    for start in range(0, 120, 30):
        sketch.fill([(0, 0), *ROUND[start : start + 10] * 1.1], WOOD)
    assert sketch.error(ROUND) < 1


@pytest.mark.parametrize(
    ("stacks", "holds"),
    [([], True), ([(0, 0), (20, 10), (145, 0)], True), ([(140, 110), (135, 105)], False), ([(400, 0)], False)],
)
def test_a_border_is_the_field_s_only_if_the_stacks_stand_well_within_it(stacks, holds):
    assert field.holds_play(OBLONG, [Ellipse(x, y, 20, 20) for x, y in stacks]) is holds


@either_shape
def test_a_tape_that_is_too_narrow_to_tell_from_print_still_says_roughly_where_the_field_ends(shape):
    found, rough = Sketch().fill(shape, WHITE).fill(shape * 0.955, WOOD).search([(0, 0)])
    assert found is None
    assert gap(rough, Sketch().camera.project(shape)) < 7 * ZOOM  # the tape's width


def test_where_the_floor_gives_no_hint_the_ends_of_the_picture_are_in_doubt():
    found, rough = Sketch().search([(0, 0)])
    assert found is None
    assert [cv2.pointPolygonTest(rough.astype(np.float32), (x, 270), False) for x in (100, 480, 860)] == [-1, 1, -1]


def test_the_model_sees_new_scenes_fields_where_their_labels_are():
    scenes, overlaps = FieldScenes(assets_or_plain(), 7), []
    for picture, label in (scenes.make() for _ in range(30)):
        if label.any() and (region := next(field_regions(picture), None)):
            seen = cv2.fillPoly(np.zeros_like(label), [region.hull.round().astype(np.int32)], 1)
            overlaps.append(np.minimum(seen, label).sum() / np.maximum(seen, label).sum())
    assert len(overlaps) > 15 and np.median(overlaps) > 0.95


@either_shape
def test_an_upright_picture_has_the_same_border(shape):
    sketch = Sketch().fill(shape, GREEN)
    upright = cv2.GaussianBlur(cv2.transpose(sketch.pixels), (0, 0), 0.8)
    assert gap(find_border(upright), sketch.camera.project(shape)[:, ::-1]) < ZOOM


@pytest.mark.parametrize("size", [(64, 64), (65, 3000), (3000, 70), (540, 960), (2200, 1300)])
def test_any_blotches_give_a_convex_border_or_none(size):
    for seed in range(8):
        blotches = np.random.default_rng(seed).integers(0, 256, (seed + 2, seed + 2, 3), np.uint8)
        border = find_border(cv2.resize(blotches, size, interpolation=cv2.INTER_NEAREST))
        assert border is None or cv2.isContourConvex(border.astype(np.float32))
