from dataclasses import replace

import numpy as np
import pytest

from slamvision.judge.setting import Setting
from slamvision.pipeline.siblings import with_siblings
from slamvision.sighting import Look, Reading, Sighting
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector

HALF = np.tile(np.arange(20) < 10, (20, 1)) * 1.0
UNDECIDED = {Look.FRONT: 0.5, Look.REVERSE: 0.5, Look.SLAMMER: 0.0, Look.OTHER: 0.0}
LABELLED, UNREAD = Reading({50: 0.99}, labelled=True), Reading()


@pytest.fixture(scope="module")
def detector():
    return DiscDetector()


def table_of(assets, seed):
    table = DrawnTable(replace(assets, held_out=True), seed, (1280, 720), 50)
    table.series.one_palette = False
    return table


def compared(detector, table, read, unread, read_mask=None, mask=HALF, reading=LABELLED, own=UNREAD):
    """The resemblance of each unread disc, of which the mask shows."""
    pucks = [replace(puck, x=50 * at - 75, spin=1.7 * at) for at, puck in enumerate([*read, *unread])]
    photo = table.photograph([(puck, None) for puck in pucks])
    masks = [read_mask] * len(read) + [mask] * len(unread)
    readings = [reading] * len(read) + [own] * len(unread)
    sightings = [
        Sighting(truth.outline, UNDECIDED, 1.0 if shown is None else shown.mean(), 0, shown, said)
        for truth, shown, said in zip(photo.truths, masks, readings, strict=True)
    ]
    seen = with_siblings(photo.picture, sightings, detector, Setting((1280, 720)))
    return [each.resemblance for each in seen[len(read) :]]


@pytest.mark.parametrize("read_mask", [None, np.tile(np.arange(20) < 14, (20, 1)) * 1.0], ids=["whole", "covered"])
def test_half_a_reverse_is_like_one_of_its_series_and_half_a_front_is_not(assets, detector, read_mask):
    nats = []
    for table in (table_of(assets, seed) for seed in range(1, 11)):
        first, second = table.series.design(), table.series.design()
        unread = [table.disc(second, True), table.disc(second, False)]
        nats.append(compared(detector, table, [table.disc(first, True)], unread, read_mask))
    reverses, fronts = np.array(nats).T
    assert (reverses > fronts).sum() >= 9
    assert np.median(reverses) > 3
    assert np.median(fronts) < -2


def test_one_sibling_is_enough_where_the_stakes_mix_series(assets, detector):
    table, stranger = table_of(assets, 1), table_of(assets, 2).series.design()
    first, second = (table.disc(table.series.design(), True) for _ in range(2))
    (nats,) = compared(detector, table, [table.disc(stranger, True), first], [second], mask=None)
    assert nats > 3


@pytest.mark.parametrize("is_blurred", [True, False])
def test_a_face_with_a_label_is_compared_too_if_its_print_is_blurred(assets, detector, is_blurred):
    table = table_of(assets, 1)
    pucks = [table.disc(table.series.design(), flipped) for flipped in (True, False)]
    (nats,) = compared(detector, table, pucks[:1], pucks[1:], mask=None, own=replace(LABELLED, is_blurred=is_blurred))
    assert nats < -2 if is_blurred else nats == 0


def test_a_face_of_which_nothing_shows_is_neither_like_nor_unlike(assets, detector):
    table = table_of(assets, 1)
    first, second = (table.disc(table.series.design(), True) for _ in range(2))
    assert compared(detector, table, [first], [second], mask=0 * HALF) == [pytest.approx(0, abs=1e-6)]


@pytest.mark.parametrize(("reading", "vouches"), [(Reading({50: 0.99}, qr="K-1"), True), (Reading({50: 0.6}), False)])
def test_a_reverse_with_no_label_vouches_for_others_if_it_is_sure(assets, detector, reading, vouches):
    table = table_of(assets, 1)
    first, second = (table.disc(table.series.design(), True) for _ in range(2))
    (nats,) = compared(detector, table, [first], [second], mask=None, reading=reading)
    assert nats > 3 if vouches else nats == 0
