"""A frame, and what every source of frames offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self, TypeAlias

import cv2

from slamvision.arrays import Array, Picture
from slamvision.geometry import Box

LUMA_MAX_SIDE = 512  # pixels; a quarter of 720p and 1080p, where the smallest disc is still 10 pixels across


class Frame(ABC):
    """Most frames are only glanced at, so all views of the pixels are made on first use."""

    time: float  # seconds from the source's start
    size: tuple[int, int]  # width and height of the upright picture

    @property
    @abstractmethod
    def luma(self) -> Array:
        """A small upright grey copy, 8-bit, from 0 to 255."""

    @cached_property
    def coarse(self) -> Array:
        """The luma at half its size, with little noise left."""
        return cv2.pyrDown(self.luma)

    @cached_property
    def thumbnail(self) -> Picture:
        """In colour, at the luma's size."""
        return shrink(self.picture)

    @property
    @abstractmethod
    def picture(self) -> Picture:
        """The whole upright picture."""

    def glimpse(self) -> Picture:
        """The same, for a frame that is kept but seldom shown: it need not keep the picture too."""
        return self.picture

    def part(self, box: Box) -> Picture:
        """Of the picture, within which the box must lie."""
        left, top, right, bottom = box
        return self.picture[top:bottom, left:right]

    def slim(self) -> None:
        """Lets go of the picture, if it can be made again."""
        vars(self).pop("picture", None)


class PictureFrame(Frame):
    """A frame whose pixels are already BGR: a photo, or what a webcam or a browser delivers."""

    def __init__(self, picture: Picture, time: float = 0.0) -> None:
        self.time = time
        self.size = (picture.shape[1], picture.shape[0])
        self._picture = picture

    @cached_property
    def luma(self) -> Array:
        return cv2.cvtColor(self.thumbnail, cv2.COLOR_BGR2GRAY)

    @property
    def picture(self) -> Picture:
        return self._picture


def shrink(plane: Array) -> Array:
    """Halve until small. OpenCV halves several times faster than it averages by any other factor."""
    while max(plane.shape) > LUMA_MAX_SIDE and min(plane.shape[:2]) > 1:
        height, width = plane.shape[0] // 2, plane.shape[1] // 2
        plane = cv2.resize(plane[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return plane


Frames: TypeAlias = Generator[Frame, None, None]


class NoticeKind(StrEnum):
    OPENING = "opening"
    CONNECTED = "connected"
    LOST = "lost"
    DAMAGED = "damaged"
    CUT_SHORT = "cut_short"


@dataclass(frozen=True)
class Notice:
    """Something that people should hear of, though the frames go on."""

    source: str
    kind: NoticeKind
    text: str
    span: tuple[float, float] | None = None  # the seconds of a recording that it concerns

    def __str__(self) -> str:
        return f"{self.source}: {self.text}"


OnNotice: TypeAlias = Callable[[Notice], None]


def ignore(notice: Notice) -> None:
    """For callers who want no notices."""


@dataclass(frozen=True)
class SlowMotion:
    """The file's tags say that it is slow motion."""

    factor: float | None  # seconds of the file per real second; None where the tags do not tell


class Source(ABC):
    """Frames in order of time. Notices and errors reach the thread that iterates."""

    name: str  # safe to show: it holds no password
    live: bool = False  # endless, and drops the frames that the caller has no time for
    duration: float | None = None  # seconds
    frame_rate: float | None = None  # per second: as stated by a file, as measured for a live source
    slow_motion: SlowMotion | None = None
    every_frame: bool = False  # while it is set, a recording leaves none out to save time

    @abstractmethod
    def frames(self) -> Frames:
        """Raises InputError if there is no frame to be had."""

    @abstractmethod
    def close(self) -> None:
        """End `frames` for good. Any thread may call it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
