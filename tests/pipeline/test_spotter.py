"""The spotter of throws, and how it is made."""

import numpy as np
import pytest

from slamvision.pipeline import throws
from slamvision.pipeline.throws import ThrowSpotter
from slamvision.tracking.slams import SURELY_THROWN

pytest.importorskip("torch")

from slamvision.training import throw_fitting
from slamvision.training.networks import exported


@pytest.fixture(scope="module")
def match(assets, tmp_path_factory):
    """Of a seed that the bundled model was not fitted to."""
    return throw_fitting.recorded_match(assets, tmp_path_factory.mktemp("cues"), 9000)


def surely_thrown(rows):
    spotter = ThrowSpotter()
    told = [spotter.feed(time, np.float32(cues)) for time, *cues in rows] + [spotter.feed(rows[-1, 0] + 2, None)]
    return [throw.time for throw in told if throw and throw.chance > SURELY_THROWN]


def test_each_throw_is_told_of_once_and_at_its_time(match):
    rows, hits = match
    assert surely_thrown(rows) == pytest.approx(list(hits), abs=0.3)


def test_a_new_spotter_learns_the_throws_of_its_match(match, tmp_path, monkeypatch):
    model = exported(throw_fitting.fit_spotter([match], tmp_path / "spotter.pt", seed=1, steps=250))
    (path := tmp_path / "spotter.onnx").write_bytes(model)
    monkeypatch.setattr(throws, "SPOTTER", path)
    rows, hits = match
    told = surely_thrown(rows)
    assert sum(any(abs(time - hit) < 0.3 for time in told) for hit in hits) >= 5 and len(told) < 2 * len(hits)
