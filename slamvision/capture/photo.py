"""A photo as a source of one frame."""

from pathlib import Path

import cv2

from slamvision.capture.frame import PictureFrame
from slamvision.capture.pictures import read_picture
from slamvision.capture.source import Frames, Source


class Photo(Source):
    def __init__(self, path: Path | str, *, mirror: bool = False) -> None:
        self.name = str(path)
        picture = read_picture(path)
        self._frame: PictureFrame | None = PictureFrame(cv2.flip(picture, 1) if mirror else picture)

    def frames(self) -> Frames:
        if self._frame:
            yield self._frame

    def close(self) -> None:
        self._frame = None
