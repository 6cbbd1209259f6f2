"""How the text models are made."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from reading.drawing import Reverse

from slamvision.synth.dice import Dice
from slamvision.text_tracks import Track
from slamvision.training.print_samples import LetteredFaces, PrintedLine, cores_of, strip_batches
from slamvision.vision.reading import finder, models
from slamvision.vision.reading.alphabet import CHARACTERS, plain
from slamvision.vision.reading.face import FlatFace, grid
from slamvision.vision.reading.recogniser import cut_strip, recognise
from slamvision.vision.runtime import open_model


@pytest.fixture(scope="module")
def faces(assets):
    return LetteredFaces(assets, ["KASZTAN", "JASKÓŁKA", "BADGER"])


def test_a_lettered_face_knows_where_its_print_is(faces):
    shots = [faces.make(Dice(seed)) for seed in range(30)]
    right = [
        plain(recognise(FlatFace(shot.picture, shot.outline), each.track).text) == plain(each.text)
        for shot in shots
        for each in shot.prints
        if each.track.height * shot.outline.minor > 12
    ]
    assert len(right) > 10
    assert np.mean(right) > 0.7


def test_every_label_can_be_spelled_in_its_strip(faces):
    batches = strip_batches(faces, Dice(1))
    for strips, texts in (next(batches) for _ in range(3)):
        assert set("".join(texts)) <= set(CHARACTERS[1:])
        assert max(map(len, texts)) <= strips.shape[2] // 8


@pytest.mark.parametrize("track", [Track(0.1, 0.2, 0.7, 0, 1.2, 0.3), Track(0, -0.7, 0, 1 / 0.7, 1.4, 0.28)])
def test_the_reader_grows_a_taught_core_back_into_its_track(monkeypatch, track):
    cores = cores_of([PrintedLine("", track, ())], grid(160, finder.FLAT_MARGIN))
    monkeypatch.setattr(models, "run", lambda *_: cores * 20 - 10)
    (find,) = finder.find_flat(FlatFace(*Reverse().photo()), 160)
    assert (find.track.length, find.track.height) == pytest.approx((track.length, track.height), rel=0.15)
    assert find.track.distances(track).max() < 0.05


@pytest.mark.parametrize(("network", "source"), [("detector", "det"), ("recogniser", "rec")])
def test_tuning_starts_from_the_very_model_that_was_published(tmp_path, network, source):
    torch = pytest.importorskip("torch")
    from slamvision.training import print_fitting
    from slamvision.training.networks import exported

    converted = getattr(print_fitting, f"pretrained_{network}")()
    (tmp_path / "ours.onnx").write_bytes(exported(converted))
    face = FlatFace(*Reverse().text("POWER 150", 0, 0.3).photo())
    picture = face.sample(grid(192, 1)) if source == "det" else cut_strip(face, Track(0, 0, 0, 0, 1, 0.33), 1.8, 224)
    batch = picture.transpose(2, 0, 1)[None].astype(np.float32)
    ours = converted(torch.from_numpy(batch))[0].detach().numpy()
    assert open_model(tmp_path / "ours.onnx").run(None, {"pictures": batch})[0][0] == pytest.approx(ours, abs=0.3)
    published = open_model(Path(str(files("rapidocr"))) / "models" / f"PP-OCRv6_{source}_small.onnx")
    theirs = published.run(None, {"x": batch / 127.5 - 1})[0][0]
    if source == "det":
        assert theirs.max() > 0.5
        assert 1 / (1 + np.exp(-ours.clip(-30))) == pytest.approx(theirs[0], abs=1e-3)
    else:
        assert "".join(CHARACTERS[each] for each in ours.argmax(1)).replace("\0", "").startswith("POW")
        ratios = ours[:, [CHARACTERS.index(" "), CHARACTERS.index("\0")]] @ (1, -1)  # the last and the first of theirs
        assert ratios == pytest.approx(np.log(theirs[:, -1] / theirs[:, 0]), abs=0.01)


@pytest.mark.parametrize("name", ["detector", "recogniser"])
def test_a_text_model_is_written_with_what_it_learned(monkeypatch, faces, tmp_path, name):
    torch = pytest.importorskip("torch")
    from slamvision.training import fitting, print_fitting
    from slamvision.training.networks import exported

    monkeypatch.setattr(fitting, "CHECKPOINT_STEPS", 1)
    monkeypatch.setattr(fitting, "WARM_UP_STEPS", 1)
    for _ in range(2):  # the second takes all from the checkpoint
        network = print_fitting.PRINT_FITTERS[name](faces, tmp_path / "checkpoint.pt", 1, steps=1)
    (tmp_path / "tuned.onnx").write_bytes(exported(network))
    picture = cut_strip(FlatFace(*Reverse().text("MOC 50", 0, 0.3).photo()), Track(0, 0, 0, 0, 1, 0.33), 1.8, 224)
    picture = np.pad(picture, ((0, 16), (0, 0), (0, 0))) if name == "detector" else picture
    batch = torch.from_numpy(picture).permute(2, 0, 1)[None].float()
    written = torch.from_numpy(open_model(tmp_path / "tuned.onnx").run(None, {"pictures": batch.numpy()})[0])
    (untuned,) = network.outputs(network.first_stage(batch), tuned=False)
    assert (written - network(batch)).abs().mean() < 0.1 * (written - untuned).abs().mean()
