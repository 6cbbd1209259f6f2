"""The reverses of a series are alike, and its fronts are not. So those that were read vouch for the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slamvision.arrays import Picture
from slamvision.judge.evidence import NO_MATCH
from slamvision.sighting import PLAIN_VIEW, Likeness, Look, Sighting
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import MOST_KINSHIP, EnrolledFace, Gallery

MOST_SIBLINGS = 3  # that a face is compared with
UNLIKE = Likeness(None, Look.REVERSE, NO_MATCH, NO_MATCH)

# From the similarity of each patch to a sibling's nearest, to nats, set on generated tables.
EVEN, EVEN_SHOWN = 0.47, 0.1  # fronts and reverses reach it equally often; more on a whole face
SLOPE = 30.0
PATCHES_SAY = 1 / 3


def with_siblings(picture: Picture, sightings: Sequence[Sighting], detector: DiscDetector) -> list[Sighting]:
    """Each face is laid over them. That fails on many a half-hidden reverse, so its patches are sought in them too."""
    read = [each for each in sightings if each.reading and each.reading.labelled]
    whole = sorted((each for each in read if each.visible > PLAIN_VIEW), key=lambda each: -each.visible)[:MOST_SIBLINGS]
    unread = [each for each in sightings if each.reading and each not in read]
    if not (whole and unread):
        return list(sightings)
    gallery = Gallery([EnrolledFace(None, Look.REVERSE, Face.seen(picture, each)) for each in whole])
    siblings = [detector.patches(picture, each) for each in whole]

    def compared(face: Sighting) -> Sighting:
        like = next(iter(gallery.likenesses(Face.seen(picture, face))), UNLIKE)
        if len(patches := detector.patches(picture, face)):
            similarity = max(float(np.mean((patches @ sibling.T).max(axis=1))) for sibling in siblings)
            nats = min(MOST_KINSHIP, SLOPE * (similarity - EVEN - EVEN_SHOWN * face.visible))
            like = replace(like, kinship=(1 - PATCHES_SAY) * like.kinship + PATCHES_SAY * nats)
        return replace(face, likenesses=(*face.likenesses, like))

    return [compared(each) if each in unread else each for each in sightings]
