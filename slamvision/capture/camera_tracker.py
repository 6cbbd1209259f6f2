"""Follows the camera's movement, by finding the background's edges again."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.source import Frame
from slamvision.geometry import IDENTITY, inverse, largest_shift, project

GRID_CELLS = 28  # along the longer side, for up to 450 landmarks
MIN_SLOPE = 1.0  # grey levels per pixel; below it, noise decides where an edge is
SURE_SLOPE = 4.0  # a fainter edge counts for less, as in dim light most of those on a plain floor are noise
MIN_AGREEMENT = 0.85  # cosine between the slopes of an edge and its match
MAX_SLOPE_RATIO = 4.0  # between an edge and its match; defocus and a lamp stay within it
MATCH_PIXELS = 0.6  # an edge this near to where the map puts it supports the map
DONE_PIXELS = 0.03  # a smaller step ends a fit
DOUBT_DECAY = 0.7  # per step; in five steps only edges that match are left
MIN_MATCHES = 12  # the map has eight unknowns
# In landmarks: how firmly shift, turn and zoom, then shear and tilt stay put where edges leave them open.
DAMPING = np.diag([0.1, 0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5])
ON_LIMB = 0.02  # of a landmark's say
LOCAL_MEAN = (9, 9)  # pixels; taking it away leaves edges, whatever the light

MIN_SUPPORT = 0.3  # of the landmarks; chance finds a tenth
SURE_SUPPORT = 0.6  # with less, a search may find a better map
FULL_SUPPORT = 0.97  # with more, no side of a mat can have been left behind
SUPPORT_NOISE = 0.01  # two equally good fits differ by a few landmarks
LOST_SUPPORT = 0.03  # a side of a mat that is left behind costs more
AS_GOOD = 0.65  # of a poor fit's support; on a plain floor, a map that bends to follow swaying knees gains the rest
MIN_SPREAD = 0.15  # of the picture; a hand or a pile that moves as one covers less
FOLLOW_STEPS = 5  # enough for the shake between two frames
SEARCH_STEPS = 10  # on each level of a search
SEARCH_DOUBT = 3.0  # pixels; else a fit may settle for three sides of a mat and give up on the fourth
SEARCH_LEVELS = 3  # each half the size of the one before
SEARCH_TURNS = (0, -5, 5, -10, 10)  # degrees; a fit makes up the rest
SEARCH_SECONDS = 0.3  # between searches, which cost as much as ten ordinary frames
SENTRIES = 100  # the steepest landmarks, whose grey levels alone say whether a fit is needed
SENTRY_PIXELS = 0.08  # by which half of them may seem to have moved since the last fit
UNMOVED_PIXELS = 0.2  # a fit is no more exact than this, so a fixed camera is reported as exactly fixed


@dataclass(frozen=True)
class Fit:
    warp: Array
    support: float  # the share of the landmarks, by their worth, that were found where the map puts them
    spread: float  # the share of the picture that those enclose


def relief(grey: Array) -> Array:
    """For each pixel: its height above its surroundings, and its slope along x and y, which is 8 times too large."""
    height = cv2.subtract(grey, cv2.blur(grey, LOCAL_MEAN), dtype=cv2.CV_16S)
    return cv2.merge([height, *cv2.spatialGradient(grey)])


class Landmarks:
    def __init__(self, relief: Array) -> None:
        height, width = relief.shape[:2]
        self._area = width * height
        x, y = _steepest_in_each_cell(relief)
        self._points = np.column_stack([x, y]).astype(np.float32)
        self._heights, slope_x, slope_y = relief[y, x].T.astype(np.float32)
        self._slopes = np.hypot(slope_x, slope_y)
        self._worths = np.minimum(self._slopes / (8 * SURE_SLOPE), 1) ** 2
        self._normal_x, self._normal_y = nx, ny = slope_x / self._slopes, slope_y / self._slopes
        self._unit = unit = max(width, height) / 2
        self._centring = np.array([[1 / unit, 0, -width / 2 / unit], [0, 1 / unit, -height / 2 / unit], [0, 0, 1]])
        self._uncentring = np.linalg.inv(self._centring)
        u, v = (x - width / 2) / unit, (y - height / 2) / unit
        outward = nx * u + ny * v
        # How far each edge moves across itself for a unit of each of the map's parameters.
        self._effects = np.column_stack(
            [nx, ny, outward, ny * u - nx * v, nx * u - ny * v, nx * v + ny * u, -outward * u, -outward * v]
        )
        self.spread = self._spread_of(self._points)
        self._trust = np.ones(len(x))

    def distrust(self, limbs: Array, to_mask: Array) -> None:
        """Those on limbs hardly steer a fit, or it would bend to follow a knee and keep only a mat's rim in place."""
        x, y = project(to_mask, self._points).round().astype(int).T
        self._trust = np.where(limbs.take(np.ravel_multi_index((y, x), limbs.shape, mode="clip")), ON_LIMB, 1.0)

    def sentries(self, warp: Array, luma: Array) -> tuple[Array, Array]:
        """Where the steepest lie in a picture, as flat indices, and by how many grey levels each may change."""
        steepest = np.argsort(self._slopes)[-SENTRIES:]
        x, y = project(warp, self._points[steepest]).round().astype(int).T
        places = np.asarray(np.ravel_multi_index((y, x), luma.shape, mode="clip"))
        return places, SENTRY_PIXELS * self._slopes[steepest] / 8

    def fit(self, relief: Array, warp: Array, steps: int, doubt: float = 0.0) -> Fit:
        """Improve a map that is right to a pixel or two. At first, edges `doubt` pixels off still have a say."""
        if len(self._points) < MIN_MATCHES:
            return Fit(warp, 0, 0)
        for step in range(steps):
            offsets, alike = self._offsets(relief, warp)
            if alike.sum() < MIN_MATCHES:
                return Fit(warp, 0, 0)
            scale = max(2 * float(np.sort(np.abs(offsets[alike]))[alike.sum() // 2]), MATCH_PIXELS / 4, doubt)
            weighted = self._effects.T * (self._trust * alike / (1 + (offsets / scale) ** 2) ** 2)
            change = inverse(weighted @ self._effects + DAMPING) @ (weighted @ offsets)
            if (np.abs(change).max() < DONE_PIXELS and doubt < MATCH_PIXELS) or step == steps - 1:
                break
            doubt *= DOUBT_DECAY
            warp = warp @ self._small_warp(change)
        found = alike & (np.abs(offsets) < MATCH_PIXELS)
        return Fit(warp, float(found @ self._worths / self._worths.sum()), self._spread_of(self._points[found]))

    def _offsets(self, relief: Array, warp: Array) -> tuple[Array, Array]:
        """How far across itself each edge lies from where the map puts it, and whether a like edge is there."""
        places = project(warp, self._points)[None]
        heights, slope_x, slope_y = cv2.remap(relief, places, None, cv2.INTER_LINEAR)[0].T.astype(np.float32)
        slopes = np.hypot(slope_x, slope_y) + 1e-3
        gain = slopes / self._slopes
        alike = slope_x * self._normal_x + slope_y * self._normal_y > MIN_AGREEMENT * slopes
        alike &= (gain < MAX_SLOPE_RATIO) & (gain > 1 / MAX_SLOPE_RATIO)
        usual_gain = np.sort(gain[alike])[alike.sum() // 2] if alike.any() else 1
        return 8 * (self._heights - heights / usual_gain) / self._slopes, alike

    def _small_warp(self, change: Array) -> Array:
        x, y, zoom, turn, stretch, shear, tilt_x, tilt_y = change / self._unit
        centred = [[1 + zoom + stretch, shear - turn, x], [shear + turn, 1 + zoom - stretch, y], [tilt_x, tilt_y, 1]]
        return np.asarray(self._uncentring @ np.array(centred) @ self._centring)

    def _spread_of(self, points: Array) -> float:
        return cv2.contourArea(cv2.convexHull(points)) / self._area if len(points) >= MIN_MATCHES else 0.0


def _steepest_in_each_cell(relief: Array) -> tuple[Array, Array]:
    margin = LOCAL_MEAN[0] // 2
    inner = relief[margin:-margin, margin:-margin].astype(np.float32)
    cell = max(max(inner.shape[:2]) // GRID_CELLS, 2)
    rows, columns = inner.shape[0] // cell, inner.shape[1] // cell
    slopes = (inner[..., 1] ** 2 + inner[..., 2] ** 2)[: rows * cell, : columns * cell]
    cells = slopes.reshape(rows, cell, columns, cell).swapaxes(1, 2).reshape(rows, columns, cell * cell)
    row, column = np.nonzero(cells.max(axis=2) > (8 * MIN_SLOPE) ** 2)
    down, across = np.divmod(cells.argmax(axis=2)[row, column], cell)
    return margin + column * cell + across, margin + row * cell + down


class GreyView:
    def __init__(self, frame: Frame, size: tuple[int, int]) -> None:
        self.frame = frame
        self.size = size
        self.pose = IDENTITY  # from the camera tracker's fixed ground to these pixels
        luma = frame.luma
        self.luma = luma if luma.shape[::-1] == size else cv2.resize(luma, size, interpolation=cv2.INTER_AREA)

    @cached_property
    def smooth(self) -> Array:
        """With less noise, and safe to resample."""
        return cv2.GaussianBlur(self.luma, (3, 3), 0)

    def warp_from(self, other: "GreyView") -> Array:
        return IDENTITY if self.pose is other.pose else np.asarray(self.pose @ inverse(other.pose))

    @cached_property
    def relief(self) -> Array:
        return relief(self.smooth)

    def sharpness(self, mask: Array | None) -> float:
        """Fine detail over brightness, so that more light does not pass for better focus."""
        detail = cv2.Laplacian(self.luma, cv2.CV_16S)
        return cv2.norm(detail, cv2.NORM_L2, mask) / max(cv2.norm(self.luma, cv2.NORM_L2, mask), 1)


class CameraTracker:
    """Frames are fitted to the latest rest, and rests to the first frame, so that errors do not add up."""

    def __init__(self, first: GreyView) -> None:
        self._first = self._latest = _Background(first)
        self._pose = first.pose
        self._drift = IDENTITY  # from the first frame to the ground on which poses are measured
        self._searched_at = -np.inf
        self._was_moving = False
        self._watch: tuple[Array, Array, Array] | None = None
        self._limbs: tuple[Array, Array] | None = None
        self._support = 1.0  # the best since a fit was last reconsidered

    def follow(self, view: GreyView) -> None:
        """Set the view's pose. If the background is not found, the last pose is kept."""
        view.pose = self._pose
        if not self._latest.is_telling or self._stands_still(view):
            return
        self._distrust_limbs(self._latest, self._latest.view.pose @ self._drift)
        search = abs(view.frame.time - self._searched_at) >= SEARCH_SECONDS
        guess = view.warp_from(self._latest.view)
        fit = self._latest.fit(view, guess)
        has_moved = fit.warp is not guess
        if (has_moved or self._was_moving) and fit.support < self._support - LOST_SUPPORT:
            fit = self._latest.reconsider(view, fit)
            self._support = fit.support
        self._support = max(self._support, fit.support)
        self._was_moving = has_moved
        if search and fit.support < SURE_SUPPORT:
            fit = self._latest.search(view, fit)
            if fit.support < SURE_SUPPORT:
                self._searched_at = view.frame.time
        if fit.support < SURE_SUPPORT and self._latest.support_at_rest(view) > AS_GOOD * fit.support:
            self._pose = view.pose = self._latest.view.pose
        elif _is_sound(fit) and fit.warp is not guess:
            self._pose = view.pose = fit.warp @ self._latest.view.pose
        self._watch = None
        if _is_sound(fit) and not has_moved:
            places, slack = self._latest.landmarks.sentries(guess, view.luma)
            self._watch = places, view.luma.take(places).astype(np.float32), slack

    def _stands_still(self, view: GreyView) -> bool:
        if self._watch is None:
            return False
        places, levels, slack = self._watch
        return bool(2 * np.count_nonzero(np.abs(view.luma.take(places) - levels) <= slack) > len(places))

    def settle(self, view: GreyView) -> bool:
        """Take a still view as the new background. False if it is not known where the camera now points."""
        self._distrust_limbs(self._first, IDENTITY)
        fit = self._first.locate(view, self.from_first(view))
        found = _is_sound(fit)
        if found:
            self._drift = np.linalg.inv(view.pose) @ fit.warp
        elif self._latest.is_telling:
            found = _is_sound(self._latest.fit(view, view.warp_from(self._latest.view)))
        else:
            found = not self._first.is_telling  # with nothing to go by, the camera is taken to be fixed
        self._latest = _Background(view)
        return found

    def mind(self, limbs: Array, to_mask: Array) -> None:
        """Where they are now, with their edges. `to_mask` leads from the first frame to that mask."""
        self._limbs = limbs, to_mask

    def _distrust_limbs(self, background: "_Background", from_first: Array) -> None:
        if self._limbs:
            limbs, to_mask = self._limbs
            background.landmarks.distrust(limbs, to_mask @ inverse(from_first))

    def recognises(self, view: GreyView) -> bool:
        """Whether it shows the same background from the same place."""
        view.pose = self._pose
        return not self._latest.is_telling or _is_sound(self._latest.fit(view, view.warp_from(self._latest.view)))

    def from_first(self, view: GreyView) -> Array:
        warp = view.pose @ self._drift
        return IDENTITY if largest_shift(warp, view.size) < UNMOVED_PIXELS else warp


def _is_sound(fit: Fit) -> bool:
    return fit.support >= MIN_SUPPORT and fit.spread >= MIN_SPREAD


class _Background:
    def __init__(self, view: GreyView) -> None:
        self.view = view
        self.landmarks = Landmarks(view.relief)
        self.is_telling = self.landmarks.spread >= MIN_SPREAD

    def fit(self, view: GreyView, guess: Array) -> Fit:
        return self.landmarks.fit(view.relief, guess, FOLLOW_STEPS)

    def support_at_rest(self, view: GreyView) -> float:
        """For the camera's not having moved."""
        return self.landmarks.fit(view.relief, IDENTITY, 1).support

    def reconsider(self, view: GreyView, fit: Fit) -> Fit:
        """Give a say to the edges that `fit` left behind, and keep the result if more of them match."""
        if fit.support >= FULL_SUPPORT:
            return fit
        other = self.landmarks.fit(view.relief, fit.warp, SEARCH_STEPS, SEARCH_DOUBT)
        return other if other.support > fit.support + SUPPORT_NOISE else fit

    def locate(self, view: GreyView, guess: Array) -> Fit:
        fit = self.reconsider(view, self.landmarks.fit(view.relief, guess, SEARCH_STEPS))
        return self.search(view, fit) if self.is_telling and fit.support < SURE_SUPPORT else fit

    def search(self, view: GreyView, best: Fit) -> Fit:
        """Look for a better fit than `best` anywhere, from coarse to fine."""
        greys = _pyramid(view.smooth)
        reliefs = [view.relief, *map(relief, greys[1:])]
        for degrees in SEARCH_TURNS:
            warp = self._rough_warp(greys[1], degrees)
            for level in reversed(range(SEARCH_LEVELS)):
                down, up = np.diag([0.5**level, 0.5**level, 1]), np.diag([2.0**level, 2.0**level, 1])
                fit = self._levels[level].fit(reliefs[level], down @ warp @ up, SEARCH_STEPS, SEARCH_DOUBT)
                warp = up @ fit.warp @ down
            if fit.support > best.support and _is_sound(fit):
                best = fit
            if _is_sound(best):
                break
        return best

    def _rough_warp(self, half: Array, degrees: float) -> Array:
        """The shift that goes best with this turn, by phase correlation at half size."""
        size = half.shape[::-1]
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
        turned = cv2.warpAffine(_edges(self._greys[1]), turn, size)
        shift, _ = cv2.phaseCorrelate(turned, _edges(half))
        turn[:, 2] = 2 * (turn[:, 2] + shift)
        return np.vstack([turn, [0, 0, 1]])

    @cached_property
    def _greys(self) -> list[Array]:
        return _pyramid(self.view.smooth)

    @cached_property
    def _levels(self) -> list[Landmarks]:
        return [self.landmarks, *(Landmarks(relief(grey)) for grey in self._greys[1:])]


def _pyramid(grey: Array) -> list[Array]:
    levels = [grey]
    while len(levels) < SEARCH_LEVELS:
        levels.append(cv2.pyrDown(levels[-1]))
    return levels


def _edges(grey: Array) -> Array:
    """Flattened, so that many faint edges count for more than a few strong ones."""
    return np.tanh(relief(grey)[..., 0].astype(np.float32) / 4)
