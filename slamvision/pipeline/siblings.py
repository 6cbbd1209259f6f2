"""The reverses of a series are alike, and its fronts are not. So those that were read vouch for the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slamvision.arrays import Picture
from slamvision.judge.evidence import NO_MATCH
from slamvision.sighting import PLAIN_VIEW, Likeness, Look, Resemblance, Sighting
from slamvision.vision.detector import DiscDetector
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import EnrolledFace, Gallery
from slamvision.vision.matching.layout import Layout

MOST_SIBLINGS = 3  # that a face is compared with
UNLIKE = Likeness(None, Look.REVERSE, NO_MATCH, NO_MATCH)

# What fronts and reverses reach equally often on generated tables, and how much more on a face that is all hidden.
EVEN_PATCHES, PATCHES_HIDDEN = 0.57, -0.1
EVEN_LAYOUT, LAYOUT_HIDDEN = 0.9, 0.35


def with_siblings(picture: Picture, sightings: Sequence[Sighting], detector: DiscDetector) -> list[Sighting]:
    """Each face is laid over them. That fails on many a half-hidden reverse, so looser likenesses are taken too."""
    read = [each for each in sightings if each.reading and each.reading.labelled]
    whole = sorted((each for each in read if each.visible > PLAIN_VIEW), key=lambda each: -each.visible)[:MOST_SIBLINGS]
    unread = [each for each in sightings if each.reading and each not in read]
    if not (whole and unread):
        return list(sightings)
    faces = [Face.seen(picture, each) for each in whole]
    gallery, layouts = Gallery([EnrolledFace(None, Look.REVERSE, face) for face in faces]), list(map(Layout, faces))
    siblings = [patches for each in whole if len(patches := detector.patches(picture, each))]

    def compared(sighting: Sighting) -> Sighting:
        face, hidden, resemblance = Face.seen(picture, sighting), 1 - sighting.visible, None
        if siblings and len(patches := detector.patches(picture, sighting)):
            similarity = max(float(np.mean((patches @ sibling.T).max(axis=1))) for sibling in siblings)
            fit = max(map(Layout(face).fit, layouts))
            resemblance = Resemblance(
                similarity - EVEN_PATCHES - PATCHES_HIDDEN * hidden, fit - EVEN_LAYOUT - LAYOUT_HIDDEN * hidden
            )
        like = next(iter(gallery.likenesses(face)), UNLIKE)
        return replace(sighting, likenesses=(*sighting.likenesses, like), resemblance=resemblance)

    return [compared(each) if each in unread else each for each in sightings]
