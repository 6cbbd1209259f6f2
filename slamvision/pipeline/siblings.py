"""The reverses of a series are alike, and its fronts are not. So those that were read vouch for the others."""

import math
from collections.abc import Sequence
from dataclasses import replace

from slamvision.arrays import Picture
from slamvision.judge.evidence import NO_MATCH, either
from slamvision.sighting import PLAIN_VIEW, Likeness, Look, Sighting
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import EnrolledFace, Gallery
from slamvision.vision.series_model import resemblance

MOST_SIBLINGS = 3  # that a face is compared with
UNLIKE = Likeness(None, Look.REVERSE, NO_MATCH, NO_MATCH)


def with_siblings(picture: Picture, sightings: Sequence[Sighting], detector: DiscDetector) -> list[Sighting]:
    """Each face is laid over the whole ones, which finds a close likeness. The series model finds a loose one too."""
    read = [each for each in sightings if each.reading and each.reading.labelled]
    unread = [each for each in sightings if each.reading and each not in read]
    if not (read and unread):
        return list(sightings)
    siblings = sorted(read, key=lambda each: -each.visible)[:MOST_SIBLINGS]
    maps = [detector.series_maps(picture, each) for each in siblings]
    whole = [EnrolledFace(None, Look.REVERSE, Face.seen(picture, s)) for s in siblings if s.visible > PLAIN_VIEW]
    gallery = Gallery(whole) if whole else None

    def compared(sighting: Sighting) -> Sighting:
        own = detector.series_maps(picture, sighting)
        nats = either(resemblance(own, each) for each in maps) - math.log(len(maps))  # they may be of several series
        likes = [next(iter(gallery.likenesses(Face.seen(picture, sighting))), UNLIKE)] if gallery else []
        return replace(sighting, likenesses=(*sighting.likenesses, *likes), resemblance=nats)

    return [compared(each) if each in unread else each for each in sightings]
