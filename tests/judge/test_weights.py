import json
from dataclasses import asdict, replace

import pytest

from slamvision.errors import InputError
from slamvision.geometry import Ellipse
from slamvision.judge import weights
from slamvision.judge.setting import Setting
from slamvision.rules import Disc
from slamvision.sighting import Look, Reading, Sighting
from slamvision.synth.dice import Dice
from slamvision.training.weighing import FIRST_GUESS, Example, fit_weights

SETTING = Setting((1280, 720), (Disc(50, "A"), Disc(100, "B")))


def readings_that_are_right(share):
    dice, looks = Dice(1), {look: 0.97 if look is Look.REVERSE else 0.01 for look in Look}
    sighting = Sighting(Ellipse(0, 0, 50, 50), looks, reading=Reading({50: 0.8}, labelled=True))
    powers = [50 if dice.chance(share) else 100 for _ in range(40)]
    return [Example(sighting, sighting, SETTING, 50, Look.REVERSE, power) for power in powers]


def test_a_reader_that_errs_counts_for_less():
    good, poor = (fit_weights(readings_that_are_right(share)) for share in (1, 0.6))
    assert poor.reading < FIRST_GUESS.reading < good.reading
    assert poor.unread > FIRST_GUESS.unread > good.unread


def test_the_shipped_weights_were_fitted():
    fitted, guessed = asdict(weights.fitted_weights()), asdict(FIRST_GUESS)
    assert sum(fitted[name] != guessed[name] for name in guessed) > 0.8 * len(guessed)


@pytest.mark.parametrize("content", [None, "{", json.dumps({"side": 1})])
def test_damaged_weights_are_named(tmp_path, monkeypatch, content):
    monkeypatch.setattr(weights, "WEIGHTS_FILE", tmp_path / "weights.json")
    if content:
        weights.WEIGHTS_FILE.write_text(content)
    with pytest.raises(InputError, match=r"weights\.json.*install slamvision again"):
        weights.fitted_weights.__wrapped__()


def test_a_fit_of_one_weight_leaves_the_others():
    weights = fit_weights(readings_that_are_right(0.6), only=["reading"])
    assert weights.reading < FIRST_GUESS.reading
    assert replace(weights, reading=FIRST_GUESS.reading) == FIRST_GUESS
