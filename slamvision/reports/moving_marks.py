"""Keeps a round's marks on their discs in later frames, through camera shake, until the discs are gathered."""

from dataclasses import replace

import cv2

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.reports.overlay import Mark

PATCH_RADIUS = 12  # pixels; enough to tell a disc from a hand or the bare mat
SEARCH_RADIUS = 24  # pixels at that scale: a disc may stray by its own radius
LEAST_LIKENESS = 0.75  # correlation; the same disc gives over 0.9
STEADY = 1.5  # pixels at that scale; a smaller shift is rounding, and would make the mark tremble


class MovingMark:
    def __init__(self, mark: Mark, picture: Picture) -> None:
        self._mark, self._width = mark, picture.shape[1]
        self._patch = _patch(picture, mark.outline, PATCH_RADIUS)

    def in_frame(self, picture: Picture) -> Mark | None:
        """None while the disc is hidden or gone. The frame may be of another size."""
        outline = self._mark.outline.scaled(picture.shape[1] / self._width)
        likeness = cv2.matchTemplate(_patch(picture, outline, SEARCH_RADIUS), self._patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, place = cv2.minMaxLoc(likeness)
        if best < LEAST_LIKENESS:
            return None
        across, down = (at - (SEARCH_RADIUS - PATCH_RADIUS) for at in place)
        step = outline.radius / PATCH_RADIUS if abs(across) + abs(down) > STEADY else 0
        return replace(self._mark, outline=replace(outline, x=outline.x + across * step, y=outline.y + down * step))


def _patch(picture: Picture, outline: Ellipse, half_side: int) -> Array:
    side = max(1, round(2 * half_side * outline.radius / PATCH_RADIUS))
    cut = cv2.getRectSubPix(picture, (side, side), (outline.x, outline.y))
    return cv2.resize(cut, (2 * half_side, 2 * half_side), interpolation=cv2.INTER_AREA)
