from dataclasses import replace

import numpy as np

from slamvision.evaluation.tables import is_find_of
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector
from slamvision.vision.face_models import BLANK, look_crop


def test_it_tells_the_sides_where_the_face_model_has_no_idea(assets):
    detector, rights = DiscDetector(), []
    for seed in range(1, 9):
        photo = DrawnTable(replace(assets, held_out=True), seed, (1280, 720), 50).round("spread")
        for sighting in detector.look(photo.picture).sightings:
            undecided = replace(sighting, looks=dict.fromkeys(Look, 0.25))
            looks = detector.reconsider(photo.picture, undecided).looks
            discs = [truth for truth in photo.truths if truth.design and is_find_of(sighting.outline, truth)]
            rights += [max(looks, key=looks.get) is disc.look for disc in discs]
    assert len(rights) > 24
    assert np.mean(rights) > 0.9


def test_what_covers_a_face_is_painted_out():
    mask = np.tile(np.arange(20) < 10, (20, 1)).astype(float)
    crop = look_crop(np.full((200, 200, 3), 250, np.uint8), Ellipse(100, 100, 60, 60), mask)
    assert (crop[:, :55] == 250).all()
    assert (crop[:, 70:] == BLANK).all()
