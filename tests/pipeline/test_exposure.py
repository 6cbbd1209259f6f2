import cv2
import numpy as np
import pytest

from slamvision.capture.source import PictureFrame
from slamvision.geometry import Ellipse
from slamvision.pipeline.exposure import FRAMES, LongExposure
from slamvision.pipeline.patches import Patch
from slamvision.pipeline.stabiliser import Keyframe
from slamvision.sighting import Sighting
from slamvision.vision.crops import rectify

PLACE = Ellipse(100, 80, 36, 30, 0.4)


def scene(text):
    picture = np.full((160, 200, 3), 60, np.uint8)
    cv2.ellipse(picture, ((PLACE.x, PLACE.y), (72, 60), np.degrees(PLACE.angle)), (150, 140, 120), -1)
    return cv2.GaussianBlur(cv2.putText(picture, text, (76, 88), 0, 0.8, (30, 30, 30), 2), (0, 0), 0.8)


def noisy(picture, seed):
    return np.clip(picture + np.random.default_rng(seed).normal(0, 10, picture.shape), 0, 255).astype(np.uint8)


def exposure_of(pictures):
    """The camera shakes, and its map is a pixel off."""
    exposure = LongExposure()
    for at, picture in enumerate(pictures):
        shake = np.vstack([cv2.getRotationMatrix2D((0, 0), at % 3, 1), (0, 0, 1)])
        shaken = cv2.warpAffine(picture, np.add(shake[:2], [[0, 0, at % 2], [0, 0, 0]]), (200, 160))
        exposure.add(Keyframe(PictureFrame(noisy(shaken, at + 1)), shake))
    return exposure


@pytest.fixture
def patch():
    return Patch.cut(noisy(scene("150"), 0), Sighting(PLACE, {}))


def error_of(patch):
    return np.abs(
        rectify(patch.picture, patch.sighting.outline, 64) - rectify(scene("150"), PLACE, 64).astype(int)
    ).mean()


def test_the_mean_of_shaken_frames_has_less_noise_than_one(patch):
    assert error_of(exposure_of([scene("150")] * FRAMES).of(patch, PLACE)) < 0.6 * error_of(patch)


def test_frames_in_which_a_hand_covers_the_face_are_left_out(patch):
    covered = cv2.circle(scene("150"), (90, 80), 25, (90, 120, 200), -1)
    assert error_of(exposure_of([scene("150"), covered] * (FRAMES // 2)).of(patch, PLACE)) < 0.75 * error_of(patch)
    assert exposure_of([covered] * FRAMES).of(patch, PLACE) is None
