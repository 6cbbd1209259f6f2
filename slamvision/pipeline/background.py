"""Remembers how the floor looked when it was last examined, and for each cell what has happened there since."""

import cv2
import numpy as np

from slamvision.arrays import Array, Picture, quantile
from slamvision.geometry import scaling
from slamvision.vision.segmenter import Segments, to_cells

STILL_SECONDS = 0.1  # a hand may be back after 0.3, and the segmenter sees motion for a moment after its end
BY_HAND_SECONDS = 0.18  # more patience beside a limb, which is likely to move things again
PART_SECONDS = 0.25  # for which part of a change waits for the rest, to save a look
LEAST_CHANGE = 0.12  # disc faces
WHOLE_CHANGE = 0.5  # disc faces; so much is worth a look of its own
NEAR = 0.5  # radii; things that are nearer to each other come to rest together
FIXTURE_SECONDS = 5.0  # no child keeps a limb so still for so long
RIGID = 6  # grey levels
LONG_AGO = -1e6


def grown(mask: Array, cells: float) -> Array:
    side = 2 * max(1, round(cells)) + 1
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)


def relaid(picture: Picture, warp: Array, beyond: Picture) -> Picture:
    """`beyond` fills what the picture does not reach."""
    return cv2.warpPerspective(picture, warp, beyond.shape[1::-1], beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)


class BackgroundModel:
    def __init__(self, picture: Picture, cells: tuple[int, int], time: float) -> None:
        self.picture = picture
        self._times = np.full((4, cells[1], cells[0]), LONG_AGO)
        self.clear_at, self.limb_at, self.stirred_at, self.came_after = self._times
        self._clear = np.ones(cells[::-1], bool)
        self.hand = self.changed = self.moving = ~self._clear
        self._time, self._last_checked, self._rigid_since = time, picture, np.full(cells[::-1], time)

    def lit_like(self, picture: Picture) -> Picture:
        """Cameras change their exposure whenever a sleeve comes in."""
        free = ~self.hand[2::4, 2::4]
        ratios = (picture[4::8, 4::8][free] + np.float32(4)) / (self.picture[4::8, 4::8][free] + np.float32(4))
        if len(ratios) < free.size / 5:
            return self.picture
        gains = np.sort(ratios, axis=0)[len(ratios) // 2]
        return self.picture if np.abs(gains - 1).max() < 0.02 else cv2.transform(self.picture, np.diag(gains))

    def idle(self, time: float) -> None:
        """This frame is like the last."""
        self._time = time

    def update(self, segments: Segments, time: float) -> None:
        self.clear_at[self._clear] = self.limb_at[self.hand] = self._time
        self.hand, self.moving = segments.hand, segments.moving > 0.5
        self.changed = (segments.changed > 0.5) & ~self.hand
        self._clear = ~(self.hand | self.changed | self.moving)
        self.clear_at[self._clear] = self.limb_at[self.hand] = self.stirred_at[self.moving] = self._time = time

    def outstayed(self, picture: Picture, watched: Array) -> Array:
        """Takes for floor what has passed for a limb without stirring, as a jacket or a patch of sun may."""
        earlier, self._last_checked = self._last_checked, picture
        change = cv2.cvtColor(to_cells(cv2.absdiff(picture, earlier)), cv2.COLOR_BGR2GRAY)
        self._rigid_since[grown(change > RIGID, 2) | ~self.hand] = self._time
        stale: Array = (self._time - self._rigid_since > FIXTURE_SECONDS) & watched
        self.hand, self.changed = self.hand & ~stale, self.changed | stale
        return stale

    def open_since(self) -> Array:
        """For each cell, from when it has shown what it shows now."""
        return np.asarray(self._times[:3].max(axis=0))

    def is_settled(self, cells: Array) -> bool:
        """Nearly all of these, as flat indices, are clear of limbs and show no change."""
        return bool(self._clear.take(cells).mean() > 0.9)

    def still_changes(self, radius: float, watched: Array, is_awaited: bool) -> tuple[Array, bool]:
        """The changes that have come to rest, and whether others are about to that are `watched` and clear of limbs."""
        due, waiting = np.zeros_like(self.changed), False
        least = LEAST_CHANGE * np.pi * radius**2
        if np.count_nonzero(self.changed) < least:
            return due, waiting
        count, labels = cv2.connectedComponents(grown(self.changed | self.moving, NEAR * radius).view(np.uint8))
        since = self.open_since()
        for label in range(1, count):
            around = labels == label
            cells = around & self.changed
            if np.count_nonzero(cells) < least:
                continue
            eager = is_awaited and np.count_nonzero(cells & watched) > WHOLE_CHANGE * least / LEAST_CHANGE
            by_hand = bool((around & self.hand).any())
            age = self._time - quantile(since[cells], 0.6)
            stirred = (
                np.count_nonzero(self.stirred_at[around] > self._time - (0.01 if eager else STILL_SECONDS)) >= least
            )
            if not stirred and age >= (0 if eager else BY_HAND_SECONDS if by_hand else STILL_SECONDS):
                due |= cells
            else:
                settled = cells & ~grown((since > self._time - PART_SECONDS) & ~self._clear, NEAR * radius)
                due |= settled & (np.count_nonzero(settled) > WHOLE_CHANGE * least / LEAST_CHANGE)
                waiting |= not by_hand and bool(np.count_nonzero(watched[cells]) > 2 * least)
        return due, waiting

    def absorb(self, picture: Picture, lit: Picture, examined: Array, kept: Array) -> None:
        """Takes what was examined, and the new light of all the floor but what is to be `kept`."""
        self.came_after[examined & self.changed] = self.clear_at[examined & self.changed]
        taken = (grown(examined, 2) | ~(kept | grown(~self._clear, 2))) & ~grown(self.hand, 1)
        mask = cv2.resize(taken.view(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        self.picture = cv2.copyTo(picture, mask, lit.copy())
        self.changed = self.changed & ~examined

    def move(self, warp: Array, picture: Picture) -> None:
        """Follows the small picture to its new place."""
        size, cells = (picture.shape[1], picture.shape[0]), (self.hand.shape[1], self.hand.shape[0])
        self.picture = relaid(self.picture, warp, picture)
        warp = scaling(size, cells) @ warp @ scaling(cells, size)
        masks = np.dstack([self._clear, self.hand]).view(np.uint8)
        self._clear, self.hand = cv2.warpPerspective(masks, warp, cells, flags=cv2.INTER_NEAREST).transpose(2, 0, 1) > 0
        for times in self._times:
            times[:] = cv2.warpPerspective(times, warp, cells, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
