"""The masks of moments that are cut from films must fit their pictures, or the segmenter learns nonsense."""

import numpy as np
import pytest

from slamvision.synth.assets import assets_or_plain
from slamvision.synth.film_moments import film_moments
from slamvision.synth.moments import HEIGHT, WIDTH
from slamvision.vision.layouts import SEGMENTS


@pytest.fixture(scope="module")
def moments():
    return list(film_moments(assets_or_plain(), 1))


def test_every_kind_of_mask_occurs_and_things_share_only_their_edges(moments):
    for pictures, masks in moments:
        assert pictures.shape == (HEIGHT, WIDTH, 9)
        assert np.mean(sum(masks[name].astype(int) for name in ("limb", "held", "loose")) > 1) < 0.002
    assert {name for _, masks in moments for name, mask in masks.items() if mask.any()} == set(SEGMENTS)


@pytest.mark.parametrize(("name", "other"), [("loose", slice(6, 9)), ("fast", slice(3, 6))])
def test_a_marked_thing_is_not_in_the_background_or_the_earlier_frame(moments, name, other):
    changes = np.array([np.abs(each[..., :3] - each[..., other].astype(int)).mean(axis=2) for each, _ in moments])
    marked = np.array([masks[name] for _, masks in moments])
    assert np.median(changes[marked]) > 2 * np.median(changes[~marked])
