"""Notices a mirrored picture, in which a 200 may well be read as 500."""

from collections.abc import Sequence
from dataclasses import replace

import cv2

from slamvision.arrays import Picture
from slamvision.judge.recall import likeliest_power, sureness
from slamvision.pipeline.faces import DECIDED, FaceReader
from slamvision.round_evidence import Caveat
from slamvision.rules import Pool
from slamvision.sighting import PLAIN_VIEW, Look, Reading, Sighting

LEAD = 1.0  # legibility by which one way round must lead, summed over the reverses tried
MATCHED = 3.0  # the most legibility there is: the word POWER, a name and a number
MIRROR_LEAD = 2.0  # the same to end the check against the picture, as noise can spell a word in a mirror
SUSPICION = 0.3  # a lesser lead, which warns while more reverses may yet settle it
PLAIN = 2.85  # legibility above what mirrored print reaches: 2.69 at most on 138 synthetic reverses
MISSPELT = 0.5  # of a label's legibility: "MOC" reads as "NOC" in a mirror
MOST_TRIES = 6  # each costs a reading


class MirrorCheck:
    """Matches faces and reads reverses both ways round, until one way has proved the better."""

    def __init__(self, faces: FaceReader) -> None:
        self._faces = faces
        self._lead = 0.0  # of the picture as it is
        self._tries = 0

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        enough = SUSPICION if self._tries < MOST_TRIES else LEAD
        return (Caveat.MIRRORED,) if self._lead <= -enough else ()

    @property
    def is_surely_mirrored(self) -> bool:
        return self._lead <= -MIRROR_LEAD

    def check(self, picture: Picture, examined: Sighting, pool: Pool | None) -> None:
        if self.is_surely_mirrored or self._lead >= LEAD:
            return
        is_unknown_reverse = examined.sure_side is Look.REVERSE and not _is_matched(examined)
        if _is_plainly_printed(examined):
            self._lead = LEAD
        elif abs(gain := self._gain_in_mirror(picture, examined, pool)) > DECIDED:
            self._lead += -LEAD if gain > 0 else LEAD  # symmetric art may by chance be aligned one way only
        elif is_unknown_reverse and examined.visible > PLAIN_VIEW and self._tries < MOST_TRIES:
            self._tries += 1
            self._lead += _legibility(examined, pool) - _legibility(self.other_way(picture, examined, pool), pool)

    def check_all(self, picture: Picture, examined: Sequence[Sighting], pool: Pool | None) -> None:
        """The most legible first, as it may spare the others their second reading."""
        for sighting in sorted(examined, key=lambda each: -_legibility(each, pool)):
            self.check(picture, sighting, pool)

    def _gain_in_mirror(self, picture: Picture, examined: Sighting, pool: Pool | None) -> float:
        """In likeness to the enrolled faces. A match alone proves nothing, as small print hardly spoils a symmetry."""
        if not any(self._faces.enrolled(pool)):
            return 0.0
        turned = self._faces.recognise(cv2.flip(picture, 1), mirrored(examined, picture.shape[1]), pool)
        as_it_is = self._faces.recognise(picture, examined, pool) if examined.reading else examined
        return _identity(turned) - _identity(as_it_is)  # anew, as its print may have overruled its likeness

    def other_way(self, picture: Picture, sighting: Sighting, pool: Pool | None) -> Sighting:
        """Matched and read as a mirror shows it, but at its own place."""
        (turned,) = self._faces.examine(cv2.flip(picture, 1), [mirrored(sighting, picture.shape[1])], pool)
        return replace(turned, outline=sighting.outline, mask=sighting.mask)


def mirrored(sighting: Sighting, width: int) -> Sighting:
    outline = replace(sighting.outline, x=width - 1 - sighting.outline.x, angle=-sighting.outline.angle)
    mask = None if sighting.mask is None else cv2.flip(sighting.mask, 1)
    return replace(sighting, outline=outline, mask=mask, reading=None, likenesses=(), coded_design=None)


def _identity(sighting: Sighting) -> float:
    return max([0.0, *(like.identity for like in sighting.likenesses)])


def _is_matched(sighting: Sighting) -> bool:
    return any(like.look is Look.REVERSE and like.identity > DECIDED for like in sighting.likenesses)


def _is_plainly_printed(sighting: Sighting) -> bool:
    """A QR code reads the same in a mirror, so what it says proves nothing."""
    is_print = sighting.reading is not None and sighting.reading.qr is None
    return is_print and _legibility(replace(sighting, likenesses=())) > PLAIN


def _legibility(sighting: Sighting, pool: Pool | None = None) -> float:
    if _is_matched(sighting):
        return MATCHED
    reading = sighting.reading or Reading()
    is_staked = pool is None or any(disc.power == likeliest_power(sighting) for disc in pool)
    label = reading.labelled * (1.0 if reading.has_label or reading.coded else MISSPELT)
    return label + reading.name_confidence + sureness(sighting) * is_staked
