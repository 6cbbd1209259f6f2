import numpy as np
import pytest

from slamvision.geometry import Ellipse
from slamvision.synth.assets import assets_or_plain
from slamvision.synth.dice import Dice
from slamvision.vision.layouts import SERIES_SIGNS, SERIES_WAYS
from slamvision.vision.series_model import resemblance

torch = pytest.importorskip("torch", reason="needs the `train` extra")
replay = pytest.importorskip("slamvision.training.replay")
stills = pytest.importorskip("slamvision.training.still_fitting")
series = pytest.importorskip("slamvision.training.series_fitting")

SIDE = 40


def drawn(numbers):
    """The pixels within an ellipse, which is given from the picture's middle."""
    outline = Ellipse.from_log_shape(*numbers.tolist())
    places = np.mgrid[:SIDE, :SIDE][::-1].transpose(1, 2, 0) - (SIDE - 1) / 2 - (outline.x, outline.y)
    return torch.from_numpy(np.linalg.norm(places @ np.linalg.inv(outline.shape), axis=2) < 1).float()


@pytest.mark.parametrize("seed", range(8))
def test_an_outline_turns_with_its_picture(seed):
    numbers = torch.tensor([5.0, -2.0, 2.3, 0.5, 0.3])
    mask = drawn(numbers)[None]
    crops, turned, masks = replay.turned_faces(
        [mask[None], torch.cat([torch.ones(2), numbers])[None], mask], Dice(seed)
    )
    assert torch.equal(drawn(turned[0, 2:]), crops[0, 0]) and torch.equal(masks[0], crops[0, 0])
    votes = numbers[None, :, None, None].expand(1, 5, SIDE, SIDE)
    patches, *_, votes, _ = replay.turned_patches([mask[None], mask[None], mask, votes, mask], Dice(seed))
    assert torch.equal(drawn(votes[0, :, 0, 0]), patches[0, 0])


def test_the_store_keeps_the_latest_samples_with_their_targets():
    torch.manual_seed(1)
    store = replay.Replay(5, torch.device("cpu"))
    for first, kept in ((0, {0, 1, 2}), (3, {1, 2, 3, 4, 5})):
        numbers = torch.arange(first, first + 3)
        store.add([numbers[:, None, None, None].expand(3, 2, 2, 3), numbers])
        pictures, targets = store.draw(200)
        assert set(targets.tolist()) == kept
        assert torch.equal(pictures[:, 0, 0, 0], targets.float())


def test_a_pupil_learns_from_the_stream():
    torch.manual_seed(1)
    subject, dice = stills.SUBJECTS["finder"], Dice(1)
    pupil = stills.Pupil(subject, subject.network(), 3, torch.device("cpu"))
    pupil.replay.add(next(iter(stills.SampleStream(assets_or_plain(), "test")))["finder"])
    pictures, *targets = pupil.replay.draw(8)

    def loss():
        return sum(subject.loss(pupil.network(pictures), targets).values()).item()

    before = loss()
    for _ in range(24):
        pupil.step(1, 1.0, dice)
    assert loss() < 0.9 * before


def test_a_finished_run_is_taken_from_its_checkpoint(tmp_path):
    done, fresh = (stills.SUBJECTS["relief"].network() for _ in range(2))
    torch.save({"seconds": 60, "relief": done.state_dict()}, tmp_path / "stills.pt")
    stills.fit_stills({"relief": fresh}, assets_or_plain(), tmp_path / "stills.pt", 1, 60, 10)
    assert all(map(torch.equal, done.parameters(), fresh.parameters()))


def test_faces_are_compared_in_training_as_in_play_and_at_any_turn():
    first, second = np.random.default_rng(1).normal(0, 0.2, (2, SERIES_WAYS, len(SERIES_SIGNS), 8, 32))
    batches = (torch.from_numpy(maps).flatten(0, 1)[None] for maps in (first, second))
    assert series.resemblances(*batches).item() == pytest.approx(resemblance(first, np.roll(second, 5, axis=3)))


def test_photographed_faces_keep_their_order_wherever_they_lay():
    faces = [np.full((128, 128, 3), colour, np.uint8) for colour in np.eye(3) * 160 + 20]
    for seed in range(6):
        unrolled = series.photographed(faces, Dice(seed))
        assert [np.median(face[face[..., 3] > 0], axis=0)[:3].argmax() for face in unrolled] == [0, 1, 2]
