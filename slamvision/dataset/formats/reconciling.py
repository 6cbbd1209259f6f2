"""Turns annotations into labels. What comes back as it was exported gets its exact outline and its author again."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.dataset.formats.classes import ANY_DISC, class_named, described
from slamvision.dataset.formats.exchange import Drawn, Incoming, polygons_of
from slamvision.dataset.formats.shapes import fitted
from slamvision.dataset.labels import Label, LabelledPicture, Status, fault_of

UNMOVED = 1.0  # pixels by which a tool's rounding may shift a shape's box
SAME_THING = 0.6  # radii by which a shape may be moved and still keep its name and POWER
WHOLE = 0.9  # share of its ellipse from which a shape is taken to lie on top


def reconciled(incoming: Incoming, base: LabelledPicture, on_fault: Callable[[str], None]) -> LabelledPicture:
    """`base` is the picture's record before the other tool had it, with no labels if it comes from there."""
    scale = (1, 1) if incoming.size else base.size
    shapes = [drawn.points * scale for drawn in incoming.drawn]
    origins, ranked, whole = _origins(shapes, base), [], incoming.whole
    for index, (drawn, points) in enumerate(zip(incoming.drawn, shapes, strict=True)):
        at, gap = origins.get(index, (None, np.inf))
        try:
            class_name = class_named(drawn.category, drawn.attributes)
            if at is None:
                label = _new_label(drawn, points, class_name, base.size)
                area = drawn.area or cv2.contourArea(points.astype(np.float32))
                rank = len(base.labels) + min(WHOLE, area / (np.pi * label.outline.major * label.outline.minor))
                whole = whole and class_name != ANY_DISC
            else:
                was, rank = base.labels[at], at
                label = described(
                    was if gap <= UNMOVED else was.changed(outline=fitted(points)), class_name, drawn.attributes
                )
                label = was if label == was else label.changed(by="person")
        except ValueError as error:
            on_fault(f"annotation {index + 1}: {fault_of(error)}")
            whole = False
        else:
            ranked.append((rank, label))
    if not whole:  # a damaged annotation is no deletion
        lost = set(range(len(base.labels))) - {rank for rank, _ in ranked}
        ranked += [(at, base.labels[at]) for at in lost]
    labels = tuple(label for _, label in sorted(ranked, key=lambda pair: pair[0]))
    return base if labels == base.labels else base.changed(labels=labels, status=_status(base, labels, whole))


def _status(base: LabelledPicture, labels: Sequence[Label], whole: bool) -> Status:
    if not labels:  # an empty file, as a failed export leaves, must not pass for a checked empty field
        return "edited" if base.labels else base.status
    by_model = [label.by == "model" for label in labels]
    if whole and not any(by_model):
        return "confirmed"
    return "open" if all(by_model) and not base.labels else "edited"


def _new_label(drawn: Drawn, points: Array, class_name: str, size: tuple[int, int]) -> Label:
    if (points.max(axis=0) < 0).any() or (points.min(axis=0) > size).any():
        raise ValueError("the shape lies outside the picture")
    by = drawn.attributes.get("by")
    label = described(Label(outline=fitted(points)), class_name, drawn.attributes)
    return label.changed(by=by if by in ("model", "generator") else "person")


def _origins(shapes: Sequence[Array], base: LabelledPicture) -> dict[int, tuple[int, float]]:
    """For each shape, the label that it was exported from, and how far its box has moved."""
    exported, boxes = [_box(points) for points in polygons_of(base)], [_box(points) for points in shapes]
    gaps = ((float(np.abs(box - old).max()), i, j) for i, box in enumerate(boxes) for j, old in enumerate(exported))
    origins: dict[int, tuple[int, float]] = {}
    taken = set()
    for gap, i, j in sorted(
        each for each in gaps if each[0] < UNMOVED + SAME_THING * base.labels[each[2]].outline.radius
    ):
        if i not in origins and j not in taken:
            origins[i] = j, gap
            taken.add(j)
    return origins


def _box(points: Array) -> Array:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])
