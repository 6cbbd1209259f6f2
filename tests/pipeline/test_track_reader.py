"""The closer look at a round's faces, and at what the hand held before it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from slamvision.capture.source import PictureFrame
from slamvision.geometry import Ellipse
from slamvision.judge.recall import likeliest_power
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.grips import Grips
from slamvision.pipeline.patches import Patch, Patches, resemblances_of
from slamvision.pipeline.stabiliser import Keyframe
from slamvision.pipeline.track_reader import TrackReader, _most_telling
from slamvision.round_evidence import DiscTrack
from slamvision.sighting import Likeness, Look, Reading, Sighting
from slamvision.synth.assets import BOLD_FONT, Assets
from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector


@pytest.fixture(scope="module")
def detector():
    return DiscDetector()


@pytest.fixture(scope="module")
def table():
    return DrawnTable(Assets(((BOLD_FONT,),)), 3, (640, 480), radius=56, stakes=[[200], [150, 50]], tilt=0)


@pytest.fixture
def shot(table, detector):
    def take(power, x, flipped=True):
        design = next(each for each in table.pool if each.power == power)
        puck = table.disc(design, flipped)
        puck.x, puck.y, puck.glare = x, 0, 0
        photo = table.photograph([(puck, design)])
        found = detector.look(photo.picture, 56).sightings
        return photo.picture, min(found, key=lambda each: each.outline.distance(photo.truths[0].outline))

    return take


@pytest.mark.parametrize("x", [45, 2], ids=["slid away", "just beneath"])
def test_each_disc_is_read_where_it_lies_in_the_end_though_siblings_were_mixed_up_on_the_way(shot, detector, x):
    patches, views = Patches(), []
    for picture, view in (shot(200, 0), shot(150, x), shot(200, -45)):
        patches[view] = Patch.cut(picture, view)
        views.append(view)
    tracks = [DiscTrack(tuple(views[:2]), views[0], moved=True), DiscTrack((views[2],), views[2], covers=(views[0],))]
    reader = TrackReader(FaceReader(detector), patches)
    reader.read_ahead(tracks, None)
    assert [likeliest_power(face) for face in reader.best(tracks, None).values()] == [150, 200]


def test_a_disc_that_was_turned_over_on_its_way_is_read_as_it_landed(shot, detector):
    patches, views = Patches(), []
    for picture, view in (shot(200, 0), shot(200, 45, flipped=False)):
        patches[view] = Patch.cut(picture, view)
        views.append(view)
    track = DiscTrack(tuple(views), views[0], moved=True)
    assert likeliest_power(TrackReader(FaceReader(detector), patches).best([track], None)[track]) == 200


def test_faces_that_are_read_together_are_read_as_each_alone(shot, detector):
    (left, first), (right, second) = shot(200, 0), shot(50, 0)
    views, faces = [first, replace(second, outline=second.outline.shifted(640, 0))], FaceReader(detector)
    together = faces.read(picture := np.hstack([left, right]), views, None)
    assert [face.reading for face in together] == [faces.read(picture, [view], None)[0].reading for view in views]
    assert [likeliest_power(face) for face in together] == [200, 50]


def test_a_face_is_found_in_an_outline_that_is_too_large_and_off_its_middle(shot):
    (picture, view), same, other = shot(200, 0, False), shot(200, 30, False), shot(50, 30, False)
    place = view.outline
    pile = Patch.cut(picture, replace(view, outline=Ellipse(place.x + 18, place.y - 9, 70, 70)))
    assert pile.shows(Patch.cut(*same)) > 6 > 0 > pile.shows(Patch.cut(*other))


def test_the_top_of_a_pile_is_known_again_wherever_it_is_slid_though_its_outline_was_too_large(shot):
    (picture, view), patches = shot(200, 0, False), Patches()
    top = replace(view, outline=Ellipse(view.outline.x + 18, view.outline.y - 9, 70, 70), covers=0.9)
    patches[top], nats = Patch.cut(picture, top), []
    for picture, later in (shot(200, 60, False), shot(50, 60, False)):
        patches[later] = Patch.cut(picture, later)
        nats.append(resemblances_of(later, [top], [], patches)[top])
    assert nats[0] > 6 > 0 > nats[1]


@pytest.mark.parametrize(
    ("hit", "plainness", "radii", "held"), [(1.0, 0.2, 3, 2), (3.0, 0.2, 3, 0), (1.0, 0.02, 3, 0), (1.0, 0.2, 12, 0)]
)
def test_only_what_is_held_steadily_by_the_stack_just_before_the_hit_is_looked_at(
    shot, detector, hit, plainness, radii, held
):
    (picture, view), patches = shot(200, 0, False), Patches()
    grips, place = Grips(detector, patches), view.outline
    for at in range(12):
        keyframe, stack = Keyframe(PictureFrame(picture), np.eye(3)), place.shifted(radii * place.radius, 0)
        grips.note(at / 15, (place.x, place.y), plainness, keyframe, stack)
    found = [patches[each].resemblances([Patch.cut(picture, view)])[0] for each in grips.held_before(hit)]
    assert [nats > 6 for nats in found] == [True] * held


def test_the_print_tells_a_disc_that_serves_as_slammer_from_its_siblings(table, shot, detector, tmp_path):
    own = next(each for each in table.pool if each.power == 200)
    cv2.imwrite(str(photo := tmp_path / "slammer.png"), table.close_up(own.reverse))
    faces, identities = FaceReader(detector, slammer=[photo]), []
    for picture, view in (shot(200, 0), shot(150, 0)):
        alike = replace(view, likenesses=(Likeness(None, Look.SLAMMER, 10, 14),))
        identities.append(faces.read(picture, [alike], None)[0].likenesses[0].identity)
    assert identities == [14, 0]


@pytest.mark.parametrize(
    ("side", "blank", "labelled", "power"),
    [
        (Look.FRONT, 2, False, None),
        (Look.FRONT, 1, False, 100),
        (Look.FRONT, 2, True, 100),
        (Look.REVERSE, 2, False, 100),
    ],
)
def test_a_bare_number_that_most_views_of_a_front_do_not_show_is_its_art(side, blank, labelled, power):
    looks = {look: 0.997 if look is side else 0.001 for look in Look}
    readings = [Reading({100: 0.8}, labelled), *[Reading()] * blank]
    views = [Sighting(Ellipse(100, 100, 40, 40), looks, reading=reading) for reading in readings]
    assert likeliest_power(_most_telling(views)) == power
