"""Pictures on their way to a page or the journal."""

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.store.journal_values import Evidence

FINE, QUICK = 92, 75  # JPEG quality, for what is kept and for what is only glanced at
FIELD_MARGIN = 0.12  # of the field's longer side; about a disc, so that one across the border shows
BLANK = 60  # the grey that replaces the room


def as_jpeg(picture: Picture, *, quality: int = QUICK, longest: int | None = None) -> bytes:
    small = shrunk(picture, longest) if longest else picture
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def shrunk(picture: Picture, longest: int) -> Picture:
    scale = longest / max(picture.shape[:2])
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return picture if scale >= 1 else cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


class FieldCrop:
    """Keeps the field and a narrow margin. The rest is blanked, as children are in the room."""

    def __init__(self, field: Array, size: tuple[int, int]) -> None:
        margin = max(1, round(FIELD_MARGIN * float(np.ptp(field, axis=0).max())))
        points, kept = [field.round().astype(np.int32)], np.zeros(size[::-1], np.uint8)
        cv2.polylines(cv2.fillPoly(kept, points, 1), points, True, 1, 2 * margin)
        left, top, width, height = cv2.boundingRect(kept) if kept.any() else (0, 0, 1, 1)
        self._box = np.s_[top : top + height, left : left + width]
        self._kept = kept[self._box]
        self.evidence = Evidence(left=left, top=top, width=width, height=height, field=field.round(1).tolist())

    def of(self, picture: Picture) -> Picture:
        return cv2.copyTo(picture[self._box], self._kept, np.full_like(picture[self._box], BLANK))
