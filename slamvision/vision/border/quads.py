"""Guesses at a four-sided border: straight edges that close a figure and end at its corners."""

import math
from itertools import islice

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.vision.border.edges import Edges

ANGLES = 360  # Hough cells in half a turn: fine enough to stay within a pixel along a side
VOTE_SPREAD = 6  # cells either way: the error of an edge point's direction
FULL_VOTE = 60  # Sobel units: fainter edges, such as wood grain, count for less
FEWEST_VOTES = 0.2  # for each pixel of the shortest side
MOST_LINES = 44  # the search grows with the fourth power of this
MOST_CLOSED, MOST_OPEN = 4, 1  # guesses, with four sides and with three
MOST_TRIED = 80  # figures, best first, checked for size and for holding the discs
SHARPEST_CORNER = math.radians(55)  # what perspective can make of a right angle
LEAST_EDGE = 0.35  # share of a side
OVERRUN = 15  # pixels past a corner in which an edge counts against it
OVERRUN_COST = 2  # for each pixel, against 1 gained for a pixel of edge on a side
FRAME_LINES = 4  # the picture's own sides, of which one may close a field that runs out of it


def guess_quads(edges: Edges) -> list[Array]:
    """Corners in pixels of the full picture."""
    directions, offsets = _lines(edges)
    normals = np.column_stack([np.cos(directions), np.sin(directions)])
    tangents = normals[:, ::-1] * (-1, 1)
    feet = normals * offsets[:, None] + (edges.width / 2, edges.height / 2)
    sines = tangents @ normals.T
    crosses = np.abs(sines) > math.sin(SHARPEST_CORNER)
    meets = (offsets - offsets[:, None] * (normals @ normals.T)) / np.where(crosses, sines, 1)  # how far along a line

    reach = int(math.hypot(edges.width, edges.height) / 2) + OVERRUN
    points = feet[:, None] + tangents[:, None] * np.arange(-reach, reach + 1)[:, None]
    found, shown = (flags.cumsum(axis=1) for flags in edges.along(points, directions[:, None]))

    def between(totals: Array, margin: int = 0) -> Array:
        """Sums along each line between its meetings with every two others."""
        before, after = (
            np.take_along_axis(totals, (meets + reach + by).clip(0, 2 * reach).astype(int), 1)
            for by in (-margin, margin)
        )
        sums: Array = np.maximum(after[:, :, None] - before[:, None], after[:, None] - before[:, :, None])
        return sums

    hits, chances = between(found), between(shown)
    worth = 2 * hits - chances - OVERRUN_COST * (between(found, OVERRUN) - hits)
    is_frame = np.arange(len(offsets)) < FRAME_LINES
    side = ((hits >= LEAST_EDGE * chances) & (hits > 0)) | is_frame[:, None, None]
    side &= crosses[:, :, None] & crosses[:, None] & (np.abs(meets[:, :, None] - meets[:, None]) > edges.narrowest)
    first, second = np.nonzero(np.triu(side.sum(axis=0) >= 2))
    spans = side[:, first, second][first] & side[:, first, second][second]
    one, other = np.nonzero(np.triu(spans & spans.T))
    sides = np.column_stack([first[one], first[other], second[one], second[other]])
    sides = sides[is_frame[sides].sum(axis=1) <= 1]
    following = np.roll(sides, -1, axis=1)
    scores = worth[sides, np.roll(sides, 1, axis=1), following].sum(axis=1)
    is_open = is_frame[sides].any(axis=1)

    def best(kind: Array, count: int) -> list[Array]:
        figures = np.flatnonzero(kind & (scores > 0))
        figures = figures[np.argsort(-scores[figures])[:MOST_TRIED]]
        lines = sides[figures]
        quads = edges.enlarged(feet[lines] + tangents[lines] * meets[lines, following[figures]][..., None])
        return list(islice(filter(edges.scene.could_be_field, quads), count))

    return best(~is_open, MOST_CLOSED) + best(is_open, MOST_OPEN)


def _lines(edges: Edges) -> tuple[Array, Array]:
    """The frame, then the longest straight edges: directions, and distances from the picture's centre."""
    half_width, half_height = edges.width / 2, edges.height / 2
    reach = int(math.hypot(half_width, half_height)) + 2
    spread = np.arange(-VOTE_SPREAD, VOTE_SPREAD + 1)
    cells = (np.rint(edges.directions * ANGLES / math.pi).astype(int)[:, None] + spread) % ANGLES
    turns = np.arange(ANGLES) * math.pi / ANGLES
    cosines, sines = np.array([np.cos(turns), np.sin(turns)], np.float32)
    x, y = (edges.points - (half_width, half_height)).astype(np.float32).T[..., None]
    distances = (x * cosines[cells] + y * sines[cells] + (reach + 0.5)).astype(int)
    weights = np.repeat(np.minimum(edges.strengths / FULL_VOTE, 1) ** 0.5, len(spread))
    counts = np.bincount((cells * 2 * reach + distances).ravel(), weights, ANGLES * 2 * reach).reshape(ANGLES, -1)
    wrapped = np.vstack([counts[-VOTE_SPREAD:, ::-1], counts, counts[:VOTE_SPREAD, ::-1]]).astype(np.float32)
    wrapped[:VOTE_SPREAD], wrapped[-VOTE_SPREAD:] = (
        np.roll(part, 1, axis=1) for part in (wrapped[:VOTE_SPREAD], wrapped[-VOTE_SPREAD:])
    )
    votes = cv2.sepFilter2D(wrapped, -1, np.array([0.7, 1, 0.7]), np.array([0.1, 0.8, 0.1]))
    peaks = (votes == cv2.dilate(votes, np.ones((VOTE_SPREAD + 1, 7)))) & (votes > FEWEST_VOTES * edges.narrowest)
    row, column = np.divmod(np.flatnonzero(peaks[VOTE_SPREAD:-VOTE_SPREAD]), 2 * reach)
    best = np.argsort(-votes[row + VOTE_SPREAD, column])[:MOST_LINES]
    frame = [-half_width - 1, half_width, -half_height - 1, half_height]
    return np.r_[0, 0, math.pi / 2, math.pi / 2, turns[row[best]]], np.r_[frame, column[best] - reach]
