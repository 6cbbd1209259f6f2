import numpy as np
import pytest

from slamvision.pipeline.arms import arm_in

STACK, RADIUS = (64, 36), 4
PICTURE = np.full((144, 256, 3), 90, np.uint8)


def limbs(*boxes):
    mask = np.zeros((72, 128), bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask


def test_the_arm_that_thrusts_at_the_stack_outweighs_one_that_rests_as_near_and_a_swaying_knee():
    resting = (70, 30, 128, 42)
    earlier, hand = limbs(resting, (0, 30, 40, 42), (50, 0, 70, 4)), limbs(resting, (0, 30, 58, 42), (50, 0, 70, 8))
    assert arm_in(PICTURE, earlier, hand, STACK, RADIUS).way == pytest.approx((-1, 0), abs=0.2)


@pytest.mark.parametrize("hand", [limbs(), limbs((50, 30, 62, 42)), limbs((0, 30, 58, 31))])
def test_a_patch_that_does_not_come_from_outside_or_a_flickering_strip_is_no_arm(hand):
    assert arm_in(PICTURE, limbs(), hand, STACK, RADIUS) is None
