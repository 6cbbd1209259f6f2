"""The verdict on one settled picture, and what it adds to the evidence of its match."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.source import PictureFrame
from slamvision.errors import InputError
from slamvision.geometry import depth_in
from slamvision.judge.calls import judge
from slamvision.judge.roster import SeenRound
from slamvision.judge.setting import Setting
from slamvision.judge.slams import with_caveats
from slamvision.judge.verdict import Doubt, Kind, Question, Verdict
from slamvision.pipeline.events import SlamJudged
from slamvision.pipeline.faces import FaceReader, silently
from slamvision.pipeline.field import photo_fields, small_things
from slamvision.pipeline.mirror import MirrorCheck, mirrored
from slamvision.pipeline.patches import Patch, Patches
from slamvision.pipeline.siblings import with_siblings
from slamvision.round_evidence import DiscTrack, RoundEvidence
from slamvision.rules import Reason
from slamvision.sighting import Sighting, View

UNSEEN = (Question.HIDDEN, Question.MISSING)
MIRRORED = "{}: the picture is mirrored, so its print was read the other way round"
LIMB_ON_FIELD = Doubt(Question.HIDDEN, "a hand or a foot may hide discs: clear the field")
MOST_THINGS = 200  # each may cost a reading
LIMB_AREA = 2.0  # disc faces; a smaller patch of skin colour is no hand


def limb_on_field(view: View, field: Array | None) -> bool:
    if view.limbs is None or not view.sightings:
        return False
    scale = view.limbs.shape[1] / view.size[0]
    covered = view.limbs > 0.7
    if field is not None:
        covered &= cv2.fillPoly(np.zeros(covered.shape, np.uint8), [(field * scale).astype(np.int32)], 1) > 0
    radius = np.median([sighting.outline.radius for sighting in view.sightings]) * scale
    return bool(covered.sum() > LIMB_AREA * np.pi * radius**2)


def _may_lack_a_disc(verdict: Verdict) -> bool:
    """A spare beside the field fills the count as well as a disc that was overlooked in it."""
    stand_in = any(call.reason is Reason.OFF_FIELD and not call.name for call in verdict.discs)
    return stand_in or any(doubt.question in UNSEEN for doubt in verdict.doubts)


def _has_strays_in_field(verdict: Verdict, sightings: list[Sighting], field: Array | None) -> bool:
    """Players clear the field, so discs that were not staked may well be pictures on the mat."""
    others = {other.outline for other in verdict.others if other.kind is not Kind.SLAMMER}
    places = np.array([(s.outline.x, s.outline.y) for s in sightings if s.is_disc and s.outline in others])
    return len(places) > 0 and (field is None or bool((depth_in(field, places) > 0).any()))


def judge_photo(
    picture: Picture, source: str, faces: FaceReader, setting: Setting, warn: Callable[[str], None] = silently
) -> SlamJudged:
    """Where the setting has no field, one is looked for."""
    view, pool = faces.detector.look(picture), setting.pool
    if len(view.sightings) > MOST_THINGS:
        raise InputError(source, f"shows {len(view.sightings)} round things; the limit is {MOST_THINGS}")
    if setting.field_agreed:
        view = replace(view, sightings=small_things(view))
    elif small_things(view) == view.sightings:  # the rim of a close-up's disc is no border
        field, rough_fields = photo_fields(picture, view)
        setting = replace(setting, field=field, rough_fields=rough_fields)
    recognised = {sighting: faces.recognise(picture, sighting, pool) for sighting in view.sightings}
    sightings, mirror = list(recognised.values()), MirrorCheck(faces)
    verdict = None if pool is None else judge(sightings, setting)
    if verdict is None or not verdict.is_complete:  # looking harder and reading are the slow parts
        if verdict is None or _may_lack_a_disc(verdict):
            view = faces.detector.look_harder(picture, view)
        sightings = [recognised.get(s) or faces.recognise(picture, s, pool) for s in view.sightings]
        sightings = faces.read(picture, sightings, pool)
        mirror.check_all(picture, sightings, pool)
        if mirror.is_surely_mirrored:
            warn(MIRRORED.format(source))
            sightings = [mirror.other_way(picture, sighting, pool) for sighting in sightings]
        sightings = with_siblings(picture, sightings, faces.detector, setting)
        verdict = judge(sightings, setting)
        if _has_strays_in_field(verdict, sightings, setting.field):
            sightings = [faces.detector.with_relief(picture, sighting) for sighting in sightings]
            verdict = judge(sightings, setting)
        verdict = with_caveats(verdict, () if mirror.is_surely_mirrored else mirror.caveats, setting)
    if pool is None and limb_on_field(view, setting.field):  # a known pool shows by itself whether a disc is hidden
        verdict = replace(verdict, doubts=(*verdict.doubts, LIMB_ON_FIELD))
    is_found = setting.field is not None and not setting.field_agreed
    seen = {sighting.outline: sighting for sighting in sightings}
    frame, is_mirrored = PictureFrame(picture), mirror.is_surely_mirrored
    return SlamJudged(source, None, verdict, frame, setting.field, is_found, seen, is_mirrored, setting.rough_fields)


def as_round(judged: SlamJudged, setting: Setting, patches: Patches) -> SeenRound:
    """Each thing is a track of one view."""
    faces, picture = {DiscTrack((view,), view): view for view in judged.sightings.values()}, judged.picture
    picture = cv2.flip(picture, 1) if judged.is_mirrored else picture
    for view in faces.values():
        patches[view] = Patch.cut(picture, mirrored(view, picture.shape[1]) if judged.is_mirrored else view)
    return SeenRound(RoundEvidence(0.0, 0.0, tuple(faces), is_photo=True), faces, setting)
