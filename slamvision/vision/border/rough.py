"""Where a mat with no plain border roughly lies: its colours are those around a disc on it, and not the margin's."""

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse

RADIUS = 6.0  # pixels of a disc in the shrunken picture
AROUND = (1.3, 3.0)  # radii
MARGIN = 0.04  # of the shorter side
BINS = np.array([32, 6, 6, 32])  # levels of Lab and of grain; shadows change lightness most
FLOOR_ODDS = 4.0
SMOOTH = 3.0  # grey levels of grain that a camera's noise may explain


def rough_field(picture: Picture, disc: Ellipse) -> Array:
    """A convex polygon. With no mat, or one that looks like the floor, it is about the whole picture."""
    scale = min(1.0, RADIUS / disc.radius)
    small = cv2.medianBlur(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 3)
    colours = np.dstack([cv2.cvtColor(small, cv2.COLOR_BGR2Lab), _grain(picture, scale)]) // BINS
    y, x = np.mgrid[: small.shape[0], : small.shape[1]]
    radii = np.hypot(x - disc.x * scale, y - disc.y * scale) / (disc.radius * scale)
    margin = np.minimum.reduce([x, y, x[:, ::-1], y[::-1]]) < max(1, MARGIN * min(x.shape))
    near, far = (_share(colours, sample) for sample in ((radii > AROUND[0]) & (radii < AROUND[1]), margin))
    mat = cv2.morphologyEx((FLOOR_ODDS * near > far).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    mat = cv2.morphologyEx(mat | (radii < AROUND[0]), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))  # across its print
    parts = cv2.connectedComponents(mat)[1]
    own = parts == parts.flat[radii.argmin()]
    hull: Array = cv2.convexHull(np.column_stack([x[own], y[own]]).astype(np.float32))[:, 0]
    return np.asarray((hull.astype(float) + 0.5) / scale)


def _grain(picture: Picture, scale: float) -> Array:
    """How rough the surface is, where 32 more is twice as rough. A carpet may have the mat's colour from afar."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    specks = cv2.absdiff(grey, cv2.blur(grey, (round(1 / scale) | 1,) * 2))
    small = cv2.medianBlur(cv2.resize(specks, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 7)
    return np.asarray(32 * np.log2(small + SMOOTH)).clip(0, 255).astype(np.uint8)


def _share(colours: Array, sample: Array) -> Array:
    """For each pixel, the share of the sample that has about its colour."""
    counts = np.zeros(256 // BINS + 2)
    np.add.at(counts, tuple(colours[sample].T), 1 / max(1, sample.sum()))
    for axis in range(len(BINS)):
        counts = counts + 0.3 * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
    share: Array = counts[tuple(np.moveaxis(colours, -1, 0))]
    return share
