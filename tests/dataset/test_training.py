import numpy as np
import pytest
from dataset import made_up

from slamvision import InputError, train
from slamvision.bundled_files import MODELS, PRINT_MODELS, model_file
from slamvision.geometry import Ellipse
from slamvision.sighting import Sighting, View
from slamvision.synth.assets import assets_or_plain
from slamvision.synth.crowds import Crowds
from slamvision.synth.dice import Dice
from slamvision.synth.render import LIMB
from slamvision.training.course import scenes_of
from slamvision.vision.face_models import LookModel
from slamvision.vision.runtime import open_model

UNSEEN = View(made_up.SIZE, ())


@pytest.fixture
def recipes():
    pytest.importorskip("torch", reason="needs the `train` extra")
    from slamvision.training.fitting import RECIPES

    return RECIPES


def test_scenes_keep_labels_on_their_pixels_and_teach_no_guess():
    record = made_up.record()
    for scene in scenes_of(record, made_up.picture(), UNSEEN, 3, Dice(1)):
        picture, owners = scene.decode()
        for index in (1, 6):
            x, y = round(scene.labels[index].outline.x), round(scene.labels[index].outline.y)
            assert owners[y, x] == index + 1
            assert np.allclose(picture[y, x], (30 * index, 230, 255 - 30 * index), atol=8)
        assert [index for index, label in enumerate(scene.labels) if label.visible] == [1, 2, 6]


def test_hands_and_stacks_that_the_models_know_stay_in_the_lesson():
    limbs, slammer = np.zeros((80, 120), np.float32), made_up.LABELS[6]
    limbs[15:25, 25:35] = 1  # within the second disc
    limbs[55:, :12] = 1  # reaches over the Slammer from the picture's edge
    view = View(made_up.SIZE, (Sighting(slammer.outline, {}, covers=0.9),), limbs)
    (scene,) = scenes_of(made_up.record().confirmed(), made_up.picture(), view, 1, Dice(1))
    owners, front, covered = scene.decode()[1], scene.labels[1].outline, scene.labels[6].outline
    assert owners[round(front.y), round(front.x)] == 2
    assert owners[round(covered.y), round(covered.x - 0.9 * covered.radius)] == LIMB
    assert [index for index, label in enumerate(scene.labels) if label.covers] == [3, 6]


def test_a_false_find_is_a_lesson_once_the_picture_is_confirmed():
    true, false = made_up.LABELS[1].outline, Ellipse(440, 40, 30, 30)
    view = View(made_up.SIZE, (Sighting(true, {}), Sighting(false, {})))
    for record, count in ((made_up.record(), 0), (made_up.record().confirmed(), 1)):
        (scene,) = scenes_of(record, made_up.picture(), view, 1, Dice(1))
        assert len(scene.decoys) == count


@pytest.mark.parametrize("name", ["finder", "face"])
def test_a_converted_network_answers_as_onnx_runtime_does(recipes, name, tmp_path):
    import onnx
    import torch

    from slamvision.training.onnx_network import OnnxNetwork
    from slamvision.training.quantising import in_floats

    path, pictures = model_file(f"{name}.onnx"), made_up.picture()[None, 60:140, 80:160].transpose(0, 3, 1, 2)
    network = OnnxNetwork(model := in_floats(onnx.load(path)))
    (floats := tmp_path / "floats.onnx").write_bytes(model.SerializeToString())
    ours = network.outputs(network.first_stage(torch.from_numpy(pictures).float()))
    for one, other in zip(ours, open_model(floats).run(None, {"pictures": pictures.astype(np.float32)}), strict=True):
        assert one.detach().numpy() == pytest.approx(other, abs=1e-3)
    assert network.to_onnx() == model


@pytest.mark.parametrize("name", ["detector", "recogniser"])
def test_the_training_of_a_text_model_can_go_on_from_the_bundled_one(recipes, name):
    import onnx
    import torch

    from slamvision.training.onnx_network import OnnxNetwork
    from slamvision.training.quantising import in_floats

    path, pictures = PRINT_MODELS / f"{name}.onnx", made_up.picture()[None, 60:108, 80:176].astype(np.float32)
    pictures = (pictures if name == "recogniser" else np.tile(pictures, (1, 2, 1, 1))).transpose(0, 3, 1, 2)
    ours = OnnxNetwork(in_floats(onnx.load(path)))(torch.from_numpy(pictures))
    assert ours.detach().numpy() == pytest.approx(open_model(path).run(None, {"pictures": pictures})[0], abs=0.01)


def test_a_model_in_bytes_answers_nearly_as_in_floats(recipes, tmp_path):
    import torch

    from slamvision.training.fitting import channels_first
    from slamvision.training.networks import FaceNet, exported, load_exported

    samples = recipes["face"].samples([Crowds(assets_or_plain(), seed).make() for seed in range(3)], Dice(1))
    typical, unseen = channels_first(np.stack([next(samples)[0] for _ in range(80)])).split(64)
    load_exported(network := FaceNet(), model_file("face.onnx"), typical)
    (path := tmp_path / "bytes.onnx").write_bytes(exported(network, typical))
    with torch.no_grad():
        wanted = network.eval()(unseen)[0].numpy()
    for model in (path, model_file("face.onnx")):
        numbers = open_model(model).run(None, {"pictures": unseen.contiguous().numpy()})[0]
        assert np.abs(numbers - wanted).mean() < 0.06 * wanted.std()


def test_a_model_that_cannot_be_converted_is_refused_by_name(recipes):
    import torch

    from slamvision.training.onnx_network import OnnxNetwork

    for name, cause in (("encoder", "as it uses [A-Z]"), ("face", "not laid out like")):
        with pytest.raises(InputError, match=rf"{name}\.onnx: this model cannot be tuned.* {cause}"):
            OnnxNetwork.checked(model_file(f"{name}.onnx"), torch.zeros(1, 3, 32, 32))


def test_the_finder_and_the_face_model_learn_their_lesson(recipes, tmp_path):
    import torch

    from slamvision.training.tuning import tune

    assert {*recipes, "look", "encoder"} == {file.stem for file in MODELS.glob("*.onnx")}
    scenes = list(scenes_of(made_up.record().confirmed(), made_up.picture(), UNSEEN, 2, Dice(1)))
    for name, recipe in recipes.items():
        old, new = model_file(f"{name}.onnx"), tmp_path / f"{name}.onnx"
        new.write_bytes(tune(old, recipe, scenes, scenes, 6, 1, lambda *_: None))
        samples = recipe.samples(scenes, Dice(2))
        pictures, *targets = (np.stack(column) for column in zip(*(next(samples) for _ in range(16)), strict=True))
        losses = []
        for model in (old, new):
            given = {"pictures": pictures.transpose(0, 3, 1, 2).astype(np.float32)}
            outputs = [torch.from_numpy(each) for each in open_model(model).run(None, given)]
            parts = recipe.loss(outputs if outputs[1:] else outputs[0], [torch.from_numpy(each) for each in targets])
            losses.append(sum(parts.values()))
        assert losses[1] < 0.9 * losses[0]
        assert new.stat().st_size == pytest.approx(old.stat().st_size, rel=0.01)


def test_the_look_model_learns_its_lesson(recipes, tmp_path):
    from slamvision.training.samples import look_samples
    from slamvision.training.tuning import tune_look

    own = list(scenes_of(made_up.record().confirmed(), made_up.picture(), UNSEEN, 2, Dice(1)))
    tuned = tmp_path / "look.onnx"
    tuned.write_bytes(tune_look(None, own, [Crowds(assets_or_plain(), 1).make()], 12, 1, lambda *_: None))
    faces = [face for scene in own for face in look_samples(scene, Dice(2))]
    old, new = (LookModel(model_file("encoder.onnx"), path) for path in (model_file("look.onnx"), tuned))
    before, after = (-np.log([model.chances(crop)[look] for crop, look in faces]).mean() for model in (old, new))
    assert after < 0.9 * before


def test_gentle_training_changes_only_the_look_model(recipes, tmp_path):
    dataset = made_up.dataset(tmp_path, made_up.record().confirmed())
    models = train(dataset.folder, steps=2, gentle=True).models
    changed = [file.name for file in MODELS.glob("*.onnx") if file.read_bytes() != (models / file.name).read_bytes()]
    assert changed == ["look.onnx"]


def test_training_refuses_guesses_and_folders_that_it_would_spoil(recipes, tmp_path):
    guesses = [label.changed(by="model") for label in made_up.LABELS]
    dataset = made_up.dataset(tmp_path, made_up.record(labels=guesses, status="open"))
    for out, cause in ((None, "no label is confirmed"), (MODELS, "models to start from"), (tmp_path, "other files")):
        with pytest.raises(InputError, match=cause):
            train(dataset.folder, out)


def test_an_exported_segmenter_gives_the_chances_of_its_network(recipes, tmp_path, monkeypatch):
    import torch

    from slamvision.training.networks import SegmenterNet, exported
    from slamvision.vision import segmenter
    from slamvision.vision.layouts import SEGMENTS

    torch.manual_seed(0)
    pictures = np.random.default_rng(0).integers(100, 140, (3, 64, 96, 3), np.uint8)  # no cue comes near 255
    given, network = torch.from_numpy(segmenter.cues(*pictures))[None].float(), SegmenterNet()
    for _ in range(50):
        network(given)  # fits its batch norms
    (path := tmp_path / "segmenter.onnx").write_bytes(exported(network, given))
    monkeypatch.setattr(segmenter, "SEGMENTER", path)
    segments = segmenter.Segmenter().segment(*pictures)
    with torch.no_grad():
        wanted = network.eval()(given)[0].sigmoid().numpy()
    assert np.abs([getattr(segments, name) for name in SEGMENTS] - wanted).mean() < 0.1 * wanted.std()
