"""The pixels around each sighting, kept for as long as a round may need a closer look; and how alike two are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import PLAIN_VIEW, Look, Sighting
from slamvision.vision.crops import rectify
from slamvision.vision.cutout import cut_out
from slamvision.vision.matching.faces import Face
from slamvision.vision.matching.gallery import compare, turn_scores, weigh

PATCH_MARGIN = 1.6  # radii; the models' crops take 1.25
GLANCE = 36  # pixels across a face, in a comparison with no search for a turn
SLACK = 2  # pixels each way, for the errors of the camera's map
_INNER = np.hypot(*(np.mgrid[:GLANCE, :GLANCE] - (GLANCE - 1) / 2)) < 0.4 * GLANCE  # all rims look alike
_PIXELS = np.arange((GLANCE + 2 * SLACK) ** 2).reshape(GLANCE + 2 * SLACK, -1)[:GLANCE, :GLANCE]  # as flat indices
_SHIFTS = _PIXELS[: 2 * SLACK + 1, : 2 * SLACK + 1].reshape(-1, 1)

SOUGHT = 40  # pixels across a face that is searched for
CORE = 24  # pixels across the square of it that is compared
SLID = 1.6  # radii; a face that is found so near an earlier one may be it, with another outline
SAME_FACE = 6.0  # nats
COMPARED = 2  # faces that are aligned with a new one; the colours alone speak for the rest
UNLIKE = -10.0  # nats; the most that two whole faces can say against being the same
NOT_SHORTLISTED = -3.0  # nats, likewise
COLOUR_GAP_PER_NAT = 3.5  # grey levels


@dataclass(frozen=True, eq=False)
class Patch:
    picture: Picture
    sighting: Sighting  # in these pixels
    roll: float = 0.0  # radians by which the camera had turned

    @classmethod
    def cut(cls, picture: Picture, sighting: Sighting) -> Patch:
        pixels, outline = cut_out(picture, sighting.outline, PATCH_MARGIN)
        return cls(pixels, replace(sighting, outline=outline))

    def slim(self) -> None:
        """Lets go of what was made for comparing, which is several times its size and seldom needed after its round."""
        for name in ("face", "_glance", "_cores"):
            vars(self).pop(name, None)

    @cached_property
    def face(self) -> Face:
        return Face.seen(self.picture, self.sighting)

    @cached_property
    def _colours(self) -> Array | None:
        shown = self.face.colours[self.face.window.shown > 0.5][::7]
        return np.quantile(shown, (0.2, 0.5, 0.8), axis=0) if len(shown) else None

    @cached_property
    def _glance(self) -> Array:
        return _detail(self.picture, self.sighting.outline)[SLACK:-SLACK, SLACK:-SLACK]

    @cached_property
    def _cores(self) -> Array:
        """A row for each turn, with no mean in any channel, and of length 1."""
        face, inner = (
            rectify(self.picture, self.sighting.outline, SOUGHT),
            slice((SOUGHT - CORE) // 2, (SOUGHT + CORE) // 2),
        )
        warps = (cv2.getRotationMatrix2D(((SOUGHT - 1) / 2,) * 2, degrees, 1) for degrees in range(0, 360, 12))
        cores = [cv2.warpAffine(face, warp, face.shape[:2])[inner, inner].astype(np.float32) for warp in warps]
        rows = np.array([(core - np.array(cv2.mean(core)[:3], np.float32)).ravel() for core in cores])
        units: Array = rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1)[:, None]
        return units

    def correlation(self, picture: Picture, place: Ellipse, roll: float, hidden: Array | None = None) -> float | None:
        """Of what it shows with that place of another picture, at the same angle. None if too little shows in both."""
        shown = _INNER
        for mask in (self.sighting.mask, hidden):
            if mask is not None:
                shown = shown & (cv2.erode(cv2.resize(mask, (GLANCE, GLANCE)), np.ones((3, 3), np.uint8)) > 0.5)
        if shown.sum() < 0.1 * _INNER.sum():
            return None
        face, around = self._glance[shown].ravel(), _detail(picture, place, roll - self.roll)
        laid = around.reshape(-1, 3).take(_SHIFTS + _PIXELS[shown], axis=0).reshape(len(_SHIFTS), -1)
        norms = np.sqrt(np.einsum("ij,ij->i", laid, laid))
        return float((laid @ face / (norms * np.linalg.norm(face) + 1e-3)).max())

    def resemblances(self, others: Sequence[Patch]) -> list[float]:
        """The evidence, in nats, that each shows the same face."""
        if not others:
            return []
        scores = turn_scores(self.face, np.stack([other.face.spectrum for other in others], axis=1)).max(axis=1)
        shortlist = np.argsort(-scores / np.sqrt([other.face.share + 0.05 for other in others]))[:COMPARED]
        return [self._resemblance(other, index in shortlist) for index, other in enumerate(others)]

    def _resemblance(self, other: Patch, aligned: bool) -> float:
        lesser, fuller = sorted([self.face, other.face], key=lambda face: face.share)
        colours = -self._colour_gap(other) / COLOUR_GAP_PER_NAT
        if not aligned:
            return colours + NOT_SHORTLISTED * lesser.share**2
        # A wrong outline spoils the match, but not the colours. Taking one disc for two would count it twice.
        return max(_identity(lesser, fuller), colours)

    def shows(self, other: Patch) -> float:
        """The same, wherever that face lies in it: a skewed stack is outlined too large, or off its top."""
        size, middle = other.sighting.outline, self.sighting.outline
        side, place = round(SOUGHT * PATCH_MARGIN), replace(size, x=middle.x, y=middle.y)
        around = rectify(self.picture, place, side, PATCH_MARGIN)
        x, y = place.shape @ ((_best_corner(around, other._cores) + CORE / 2 - side / 2) * 2 * PATCH_MARGIN / side)
        return _identity(Face.seen(self.picture, Sighting(place.shifted(x, y), {})), other.face)

    def _colour_gap(self, other: Patch) -> float:
        if self._colours is None or other._colours is None:
            return 0.0
        return float((np.abs(self._colours - other._colours) * (1, 3, 3)).mean())  # hues span less than brightness


Patches = WeakKeyDictionary[Sighting, Patch]


def resemblances_of(
    new: Sighting, anywhere: Sequence[Sighting], nearby: Sequence[Sighting], patches: Patches
) -> dict[Sighting, float]:
    """To earlier faces, in nats. Those `nearby` count only if they lay about there."""
    patch = patches[new]
    slid = [old for old in (*anywhere, *nearby) if old.outline.radii_to(new.outline) < SLID]
    others = list(dict.fromkeys([*anywhere, *slid]))
    nats = dict(zip(others, patch.resemblances([patches[other] for other in others]), strict=True))
    for old in slid:
        if nats[old] < SAME_FACE and old.visible > PLAIN_VIEW and new.visible > 0.6 and old in nearby:
            nats[old] = max(nats[old], patch.shows(patches[old]))
    is_known = any(nats[old] >= SAME_FACE and old.visible > PLAIN_VIEW for old in nats)  # a sliver fits any sibling
    if new.visible > PLAIN_VIEW and not is_known:  # it may have topped a pile
        for old in (old for old in anywhere if old.covers > 0.5 and old.side is new.side):
            nats[old] = max(nats[old], patches[old].shows(patch))
    return nats


def _identity(lesser: Face, fuller: Face) -> float:
    """Weighed as a reverse, on which one wrong letter tells a disc from its siblings."""
    (comparison,) = compare(lesser, [fuller])
    return max(weigh(comparison, lesser.share, Look.REVERSE)[1], UNLIKE * lesser.share**2) if comparison else 0.0


def _best_corner(picture: Picture, cores: Array) -> Array:
    """Of the square that correlates best with any of them. Aligning makes up the odd pixel."""
    windows = sliding_window_view(picture.astype(np.float32), (CORE, CORE, 3))[::2, ::2, 0]
    products = np.array([(row.reshape(len(row), -1) @ cores.T).max(axis=1) for row in windows])
    sums, squares = (
        (each[CORE:, CORE:] - each[CORE:, :-CORE] - each[:-CORE, CORE:] + each[:-CORE, :-CORE])[::2, ::2]
        for each in cv2.integral2(picture, sdepth=cv2.CV_64F)
    )
    fits = products / np.sqrt((squares - sums**2 / CORE**2).sum(axis=2) + 1)
    row, column = divmod(int(fits.argmax()), fits.shape[1])
    return np.array([2 * column, 2 * row])


def _detail(picture: Picture, outline: Ellipse, turn: float = 0.0) -> Array:
    side = GLANCE + 2 * SLACK
    crop = rectify(picture, outline, side, side / GLANCE, turn).astype(np.float32)
    detail: Array = cv2.GaussianBlur(crop, (0, 0), 0.7) - cv2.blur(crop, (7, 7))
    return detail
