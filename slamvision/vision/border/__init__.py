"""Finds the outer border of the mat or tape that marks the field, where one traced outline plainly is it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.geometry import IDENTITY, Ellipse, project, scaling
from slamvision.vision.border.guesses import BorderScene, Edges, guess_ovals, guess_quads
from slamvision.vision.border.tracing import Trace, is_inner_edge, trace_oval, trace_quad

SMALLEST_PICTURE = 64  # pixels
UNTILTED = 0.87  # a disc's height over its width, at 30°; up to there, stretching only blurs
MOST_STRETCH = 1.8  # at 56°
# Shares of the visible border:
PLAIN_EDGE = 0.75  # leaves room for a hand, and for print in the floor's own colour
PLAIN_OPEN_EDGE = 0.9  # three sides are weaker evidence than four
PLAIN_PARTING = 0.6
RIVAL_EDGE = 0.5  # too little to trust, too much to be chance
FAINT_EDGE = 0.4  # enough to ask about a disc beyond it
CLEARER = 0.1  # between the worst sides of two outlines: more than noise explains
MOST_OVERRUNS = 1  # one can be the floor's pattern; a joint or a rule makes two
OVERRUN_COST = 0.12  # in shares of a side
SAME_AREA = 0.93  # intersection over union
MOST_OBLONG = 1.85  # length over width; an A-sized mat stays under it
MOST_RETRACINGS = 4
AT_REST = 0.4  # mm that a corner may still move
SLACK = 2.0  # mm by which two traces of one border may differ


def find_border(picture: Picture, things: Sequence[Ellipse] = (), rough: Array | None = None) -> Array | None:
    """The outer border of the mat or tape as a polygon in pixels, or None where it is not plain.

    `things` are the round things already found. They give the scale and the tilt, and most must lie on the field.
    `rough` is where the mat's colours lie, if that is known.
    """
    return find_borders(picture, things, rough)[0]


def find_borders(picture: Picture, things: Sequence[Ellipse], rough: Array | None) -> tuple[Array | None, Array | None]:
    """The plain border, and the outermost outline that may be a faint one."""
    if min(picture.shape[:2]) < SMALLEST_PICTURE:
        return None, None
    picture, warp = _untilted(picture, things)
    scene = BorderScene(picture, [thing.transformed(warp[:2]) for thing in things])
    rough = None if rough is None else project(warp, rough)
    traces = [_borne_out(trace, rough) for trace in _traces(scene)]
    faint = max(filter(_may_be_border, traces), key=lambda trace: trace.area, default=None)
    plain, doubtful = (
        None if polygon is None or _is_a_strip(polygon) else project(np.linalg.inv(warp), polygon)
        for polygon in (_plain_border(scene, traces, rough), faint.polygon if faint else None)
    )
    return plain, doubtful


def _untilted(picture: Picture, things: Sequence[Ellipse]) -> tuple[Picture, Array]:
    """Stretched so that the discs are about round, and a tape is as wide on every side. Gives the map to it too."""
    size = picture.shape[1], picture.shape[0]
    extents = [np.linalg.norm(thing.shape, axis=1) / thing.major for thing in things]
    squash = np.median(extents or [np.ones(2)], axis=0)
    if squash.min() > UNTILTED * squash.max():
        return picture, IDENTITY
    width, height = (size * np.minimum(squash.max() / squash, MOST_STRETCH)).round().astype(int).tolist()
    return cv2.resize(picture, (width, height)), scaling(size, (width, height))


def _plain_border(scene: BorderScene, traces: Sequence[Trace], rough: Array | None) -> Array | None:
    plain = [trace for trace in traces if _is_plain(trace)]
    if not plain:
        return None
    outermost = max(plain, key=lambda trace: (trace.closed, trace.area))
    # A line of the floor can stand in for one side, so the outermost must beat those that it touches.
    touching = [trace for trace in plain if _depths(trace.polygon, outermost.polygon).min() < SLACK * scene.mm]
    touching.sort(key=_merit, reverse=True)
    best = next((trace for trace in touching if not is_inner_edge(scene, trace.polygon)), None)
    if best is None or any(_casts_doubt(scene, trace, best) for trace in traces):
        return None
    return _settled(scene, best, rough)


def _is_a_strip(border: Array) -> bool:
    """Rays printed on a mat cut it cleanly in half, and half a mat is a worse border than none."""
    sides = cv2.minAreaRect(border.astype(np.float32))[1]
    return max(sides) > MOST_OBLONG * min(sides)


def _traces(scene: BorderScene) -> list[Trace]:
    edges = Edges(scene)
    traces = [trace_quad(scene, guess) for guess in guess_quads(edges)]
    traces += [trace_oval(scene, guess) for guess in guess_ovals(edges)]
    return [trace for trace in traces if trace and scene.could_be_field(trace.polygon)]


def _borne_out(trace: Trace, rough: Array | None) -> Trace:
    """Joints of the floor that run on from a mat's sides cast no doubt on what has its own colours."""
    if rough is None:
        return trace
    shared = cv2.intersectConvexConvex(trace.polygon.astype(np.float32), rough.astype(np.float32))[0]
    is_mat = shared > SAME_AREA * (trace.area + cv2.contourArea(rough.astype(np.float32)) - shared)
    return replace(trace, overruns=0) if is_mat and trace.closed else trace


def _is_plain(trace: Trace) -> bool:
    return (
        trace.edge >= (PLAIN_EDGE if trace.closed else PLAIN_OPEN_EDGE)
        and trace.parting >= PLAIN_PARTING
        and trace.overruns <= (MOST_OVERRUNS if trace.closed else 0)
    )


def _may_be_border(trace: Trace) -> bool:
    """A thin line that closes may be print, or else chalk, string or a narrow tape."""
    is_whole = trace.closed and trace.overruns <= MOST_OVERRUNS
    is_line = trace.weakest >= PLAIN_EDGE and not trace.overruns
    return is_whole and (is_line or (trace.edge >= FAINT_EDGE and trace.parting >= PLAIN_PARTING))


def _merit(trace: Trace) -> tuple[bool, float]:
    return trace.closed, trace.clarity - OVERRUN_COST * trace.overruns


def _settled(scene: BorderScene, trace: Trace, rough: Array | None) -> Array | None:
    """A side that lies askew, partly on a rule beside the edge, moves when it is traced again."""
    if len(trace.polygon) > 4:
        return trace.polygon
    for _ in range(MOST_RETRACINGS):
        again = trace_quad(scene, trace.polygon)
        if again is None or not _is_plain(_borne_out(again, rough)):
            return None
        if np.abs(again.polygon - trace.polygon).max() < AT_REST * scene.mm:
            return again.polygon
        trace = again
    return None


def _casts_doubt(scene: BorderScene, rival: Trace, best: Trace) -> bool:
    """Whether the best outline may be only print on a fainter mat, or a clearer one drawn out along a joint."""
    if rival.closed and rival.clarity > best.clarity + CLEARER:
        touches = _depths(rival.polygon, best.polygon).min() < SLACK * scene.mm
        if (
            touches
            and _depths(best.polygon, rival.polygon).min() < -SLACK * scene.mm
            and not is_inner_edge(scene, rival.polygon)
        ):
            return True
    if rival.weakest < (RIVAL_EDGE if rival.closed else PLAIN_EDGE) or rival.overruns > MOST_OVERRUNS:
        return False
    return bool(np.median(_depths(best.polygon, rival.polygon)) > SLACK * scene.mm)


def _depths(points: Array, polygon: Array) -> Array:
    """How far inside a polygon each point lies, in pixels."""
    outline = polygon.astype(np.float32)
    return np.array([cv2.pointPolygonTest(outline, point, True) for point in points.tolist()])
