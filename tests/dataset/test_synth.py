import cv2
import numpy as np
import pytest

from slamvision import Dataset, Intake, evaluate, synth_dataset
from slamvision.capture.pictures import write_picture
from slamvision.store import CatalogEditor

MAGENTA, GREEN = (220, 30, 220), (60, 130, 20)


def test_generated_labels_agree_with_what_the_referee_sees(tmp_path):
    assert synth_dataset(tmp_path, count=1, seed=5) == Intake(added=1)
    assert synth_dataset(tmp_path, count=2, seed=5) == Intake(added=1, kept=1)
    result = evaluate(tmp_path)
    assert (result.unconfirmed, result.figures["found"].value) == (0, 1)
    assert result.figures["calls"].value >= 0.75


def test_scenes_show_the_users_own_discs_on_their_own_mat(tmp_path):
    write_picture(tmp_path / "face.png", cv2.circle(np.full((300, 300, 3), 40, np.uint8), (150, 150), 135, MAGENTA, -1))
    mat = cv2.rectangle(np.full((600, 1000, 3), 200, np.uint8), (380, 60), (930, 540), GREEN, -1)
    write_picture(tmp_path / "mat.jpg", mat)
    editor = CatalogEditor(tmp_path / "discs.csv")
    editor.add("Żubr", 150, front=tmp_path / "face.png", reverse=tmp_path / "face.png")
    editor.save()
    synth_dataset(
        tmp_path / "set", count=1, catalog=tmp_path / "discs.csv", mat=tmp_path / "mat.jpg", on_warning=pytest.fail
    )
    (record,) = dataset = Dataset(tmp_path / "set")
    picture, discs = dataset.picture(record).astype(int), [label for label in record.labels if label.kind == "disc"]
    assert {(label.name, label.power, label.reason, label.by) for label in discs} == {("Żubr", 150, None, "generator")}
    assert np.allclose([np.min(record.field, axis=0), np.max(record.field, axis=0)], [(456, 72), (1116, 648)], atol=5)
    for label in discs:
        blue, green, red = picture[round(label.outline.y), round(label.outline.x)]
        assert green + 20 < min(blue, red)
        assert 456 + label.outline.radius < label.outline.x < 1116 - label.outline.radius
    assert picture[85, 470].argmax() == 1


def test_discs_on_the_photo_of_the_mat_are_pointed_out(tmp_path, tables):
    warnings = []
    synth_dataset(tmp_path, count=0, mat=tables[0] / "monday/monday spread.jpg", on_warning=warnings.append)
    assert "use an empty mat" in warnings[0]
