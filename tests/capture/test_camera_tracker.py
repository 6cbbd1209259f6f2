"""Telling the camera's movement from the players'."""

import cv2
import numpy as np
import pytest

from slamvision.capture.camera_tracker import CameraTracker, GreyView
from slamvision.capture.source import PictureFrame
from slamvision.geometry import project
from slamvision.pipeline.background import grown

SIZE, MIDDLE = (480, 270), np.array([[240.0, 135.0]])
KNEES = ((30, 50), (30, 210), (450, 60), (450, 220))


def on_a_plain_floor(time, pan):
    """Knees sway, each its own way, beside a faint, dotted mat. Drawn four times as large, for smooth edges."""
    picture = np.full((4 * SIZE[1], 4 * SIZE[0], 3), 220, np.uint8)
    cv2.circle(picture, (round(4 * (240 + pan)), 4 * 135), 400, (235,) * 3, -1)
    for x, y in np.random.default_rng(0).uniform(-80, 80, (60, 2)):
        cv2.circle(picture, (round(4 * (240 + x + pan)), round(4 * (135 + y))), 12, (215,) * 3, -1)
    for number, (x, y) in enumerate(KNEES):
        sway = 5 * np.sin(time * np.array([1 + 0.3 * number, 2 - 0.4 * number]))
        for radius, grey in ((45, 60), (30, 110)):
            centre = np.rint(4 * np.add(sway, (x + pan, y))).astype(int).tolist()
            cv2.ellipse(picture, centre, (8 * radius, 4 * radius), 0, 0, 360, (grey,) * 3, -1)
    return GreyView(PictureFrame(cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA), time), SIZE)


def test_knees_that_sway_on_a_plain_floor_do_not_move_a_fixed_camera():
    tracker, shifts = CameraTracker(on_a_plain_floor(0, 0)), []
    for time in np.arange(1, 45) / 15:
        tracker.follow(view := on_a_plain_floor(time, 0))
        shifts.append(np.linalg.norm(project(tracker.from_first(view), MIDDLE) - MIDDLE))
    assert np.mean(shifts) < 0.1


def test_a_camera_that_pans_over_that_floor_is_still_followed():
    tracker = CameraTracker(on_a_plain_floor(0, 0))
    for step in range(1, 16):
        tracker.follow(view := on_a_plain_floor(step / 15, step))
    assert project(tracker.from_first(view), MIDDLE)[0] == pytest.approx((255, 135), abs=3)


def on_a_round_mat(time):
    """Its rim alone does not say where the points within it are. Gives the mask of the knees too."""
    picture = np.full((4 * SIZE[1], 4 * SIZE[0]), 200, np.uint8)
    cv2.circle(picture, (4 * 240, 4 * 135), 440, 120, -1)
    for x, y in KNEES[:2]:
        cv2.ellipse(picture, (4 * x, round(4 * (y + 6 * np.sin(time)))), (300, 150), 0, 0, 360, 40, -1)
    picture = cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA)
    return GreyView(PictureFrame(cv2.merge([picture] * 3), time), SIZE), grown(picture < 80, 2)


@pytest.mark.parametrize("are_known", [False, True])
def test_knees_move_what_lies_on_a_round_mat_unless_they_are_known(are_known):
    view, knees = on_a_round_mat(0)
    tracker = CameraTracker(view)
    for time in np.arange(1, 25) / 15:
        tracker.mind(knees & are_known, np.eye(3))
        view, knees = on_a_round_mat(time)
        tracker.follow(view)
    disc = MIDDLE - (70, 0)
    assert (np.linalg.norm(project(tracker.from_first(view), disc) - disc) < 0.5) == are_known


def test_a_floor_with_no_edge_is_taken_to_stay_whatever_limbs_come():
    ramp = cv2.merge([np.tile(np.linspace(80, 160, SIZE[0]), (SIZE[1], 1)).astype(np.uint8)] * 3)
    tracker = CameraTracker(GreyView(PictureFrame(ramp), SIZE))
    tracker.mind(np.ones(SIZE[::-1], bool), np.eye(3))
    tracker.follow(view := GreyView(PictureFrame(ramp, 1.0), SIZE))
    assert tracker.settle(view)


def in_dim_light(time, shift=0):
    """A plain mat on a plain floor, in so much noise that most landmarks are made of it."""
    picture = np.full((SIZE[1], SIZE[0], 3), 45.0)
    picture[40:230, 110 + shift : 370 + shift] = 20
    picture += np.random.default_rng(round(30 * time)).normal(0, 2.2, (SIZE[1], SIZE[0], 1))
    return GreyView(PictureFrame(picture.clip(0, 255).astype(np.uint8), time), SIZE)


@pytest.mark.parametrize("shift", [0, 6])
def test_noise_does_not_lose_a_plain_mat(shift):
    tracker = CameraTracker(in_dim_light(0))
    for time in (1, 2, 3):
        tracker.follow(view := in_dim_light(time, shift))
        assert tracker.settle(view)
    assert project(tracker.from_first(view), MIDDLE)[0] == pytest.approx((240 + shift, 135), abs=0.5)
