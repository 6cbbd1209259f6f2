"""Where two views differ in a way that noise, light, focus and the camera's own movement do not explain."""

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.view import View
from slamvision.capture.warps import largest_shift

MIN_CONTRAST = 7  # grey levels; compression changes a shrunken picture by less
NOISE_MARGIN = 13  # times the mean of the smaller half of the differences: four standard deviations
MAX_NOISE = 20  # grey levels; a larger difference everywhere is no noise
EDGE_SLACK = 0.12  # of an edge's contrast, which is a shift of about a third of a pixel
SHAKE_SLACK = 0.2  # the same once the camera has moved, as no map fits near and far things alike
STEADY_PIXELS = 0.05  # a smaller movement of the camera is not worth resampling for
RIM = 3  # pixels at the border, which smoothing and resampling spoil
LIGHT_SLACK = 0.25  # of a change of light; tone curves and gloss make it uneven
MAX_GAIN = 2.5  # in grey levels, which is seven times the light; beyond it the lens may as well be covered
LIGHT_CELL = 10  # pixels; light is the median over 5×5 cells, which a disc is too small to sway
BLACK_OFFSET = 4  # grey levels; keeps ratios of nearly black pixels in bounds
MIN_PIXELS = 4  # that differ within 5×5; the smallest disc covers 80
FOCUS_CELL = 16  # pixels; focus is compared cell by cell, so that a hand does not sway it
FOCUS_MIN_SLOPE = 3  # grey levels per 3×3; flatter cells say nothing about focus
FOCUS_CHANGE = 0.93  # the ratio of edge steepness below which one view counts as the softer
FOCUS_SLACK = 0.4  # of a change of focus; a lens blurs otherwise than we do, and zooms a little
BLUR_SIGMAS = (0.6, 0.9, 1.3, 1.8, 2.5, 3.5)  # pixels; up to a defocus that leaves no print legible
NEIGHBOURS = np.ones((3, 3), np.uint8)


def difference(earlier: View, later: View) -> Array:
    """A mask of `later`, 255 where something moved. Each harmless cause is tried only while something is left."""
    before, after = earlier.smooth, later.smooth
    slack = EDGE_SLACK
    warp = later.warp_from(earlier)
    if largest_shift(warp, later.size) > STEADY_PIXELS:
        before = _align(before, warp, after)
        slack = SHAKE_SLACK
    tolerance = cv2.convertScaleAbs(_slopes(after), alpha=slack, beta=MIN_CONTRAST)
    mask = _clusters(cv2.compare(cv2.absdiff(before, after), tolerance, cv2.CMP_GT))
    if not cv2.countNonZero(mask):
        return mask

    relit = _relight(before, after)
    gap = cv2.absdiff(relit, after)
    gaps = np.sort(gap[::8, ::8].astype(np.float32), axis=None)
    noise = min(NOISE_MARGIN * float(gaps[: gaps.size // 2 + 1].mean()), MAX_NOISE)
    tolerance = cv2.addWeighted(tolerance, 1, cv2.absdiff(relit, before), LIGHT_SLACK, max(noise - MIN_CONTRAST, 0))
    mask = _clusters(mask & cv2.compare(gap, tolerance, cv2.CMP_GT))
    if cv2.countNonZero(mask) and (refocused := _match_focus(relit, after)):
        sharp, blurred, soft = refocused
        tolerance = cv2.addWeighted(tolerance, 1, cv2.absdiff(sharp, blurred), FOCUS_SLACK, 0)
        mask = _clusters(mask & cv2.compare(cv2.absdiff(blurred, soft), tolerance, cv2.CMP_GT))
    return mask


def _align(before: Array, warp: Array, after: Array) -> Array:
    """`before` as the later camera would see it. Where only one of them sees, it is a copy of `after`."""
    aligned = after.copy()
    inner = np.s_[RIM:-RIM, RIM:-RIM]
    if after[inner].size:
        inset = np.array([[1.0, 0, RIM], [0, 1, RIM], [0, 0, 1]])
        warp = np.linalg.inv(inset) @ warp @ inset
        target = after[inner].copy()
        aligned[inner] = cv2.warpPerspective(
            before[inner], warp, target.shape[::-1], target, borderMode=cv2.BORDER_TRANSPARENT
        )
    return aligned


def _slopes(grey: Array) -> Array:
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, NEIGHBOURS)


def _clusters(mask: Array) -> Array:
    """Drop the specks."""
    if cv2.countNonZero(mask) < MIN_PIXELS:
        return np.zeros_like(mask)
    counts = cv2.boxFilter(mask & 1, -1, (5, 5), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(mask * (counts >= MIN_PIXELS))


def _relight(before: Array, after: Array) -> Array:
    """`before` under the light of `after`: flicker bands along either axis, then lamps and soft shadows."""
    height, width = before.shape
    ratio = (after + np.float32(BLACK_OFFSET)) / (before + np.float32(BLACK_OFFSET))
    bands = _row_medians(ratio[:, ::8])[:, None]
    bands = bands * _row_medians((ratio[::8] / bands[::8]).T)
    middles = np.s_[min(LIGHT_CELL, height) // 2 :: LIGHT_CELL, min(LIGHT_CELL, width) // 2 :: LIGHT_CELL]
    patches = cv2.resize(cv2.medianBlur(ratio[middles] / bands[middles], 5), (width, height))
    gain = np.clip(bands * patches, 1 / MAX_GAIN, MAX_GAIN)
    return cv2.convertScaleAbs((before + np.float32(BLACK_OFFSET)) * gain, beta=-BLACK_OFFSET)


def _row_medians(values: Array) -> Array:
    return np.sort(values, axis=1)[:, values.shape[1] // 2]  # several times faster than np.median


def _match_focus(first: Array, second: Array) -> tuple[Array, Array, Array] | None:
    """The sharper picture, that one blurred to match the softer, and the softer. None if their focus is the same."""
    first_steepness, second_steepness = _steepness(first), _steepness(second)
    telling = np.maximum(first_steepness, second_steepness) > FOCUS_MIN_SLOPE
    if not telling.any():
        return None
    ratio = _row_medians((second_steepness[telling] / first_steepness[telling])[None])[0]
    if FOCUS_CHANGE < ratio < 1 / FOCUS_CHANGE:
        return None
    sharp, soft = (first, second) if ratio < 1 else (second, first)
    blurred = [cv2.GaussianBlur(sharp, (0, 0), sigma) for sigma in BLUR_SIGMAS]
    return sharp, min(blurred, key=lambda candidate: cv2.norm(candidate, soft, cv2.NORM_L1)), soft


def _steepness(grey: Array) -> Array:
    """The steepest slope in each cell."""
    slopes = _slopes(grey)
    cell = min(FOCUS_CELL, *grey.shape)
    rows, columns = grey.shape[0] // cell, grey.shape[1] // cell
    by_row = slopes[: rows * cell, : columns * cell].reshape(rows, cell, -1).max(axis=1)
    return np.asarray(by_row.reshape(rows, columns, cell).max(axis=2) + 1.0)
