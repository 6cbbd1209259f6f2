"""Encodes pictures as H.264, with no sound and none of the recording's tags, such as where it was made."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np

from slamvision.arrays import Picture
from slamvision.errors import InputError
from slamvision.reports.own_files import VIDEO_SIGNATURE
from slamvision.store.locks import draft_beside
from slamvision.store.text_files import replace_file

FRAME_RATE = 30  # a second, as the file states it; each frame keeps its own time
TICK = Fraction(1, 90000)  # seconds; every usual frame rate is a whole number of these


def write_video(path: Path, frames: Iterable[tuple[float, Picture]], signature: str = VIDEO_SIGNATURE) -> None:
    """An MP4 of the first picture's size. A failed or interrupted run leaves no file."""
    try:
        with draft_beside(path) as draft:
            _encode(draft, frames, signature)
            replace_file(draft, path)
    except (av.FFmpegError, OSError) as error:
        raise InputError(path, f"cannot be written ({error.strerror})") from error


def _encode(path: Path, frames: Iterable[tuple[float, Picture]], signature: str) -> None:
    frames = iter(frames)
    first, tick = next(frames), -1
    with av.open(f"file:{path}", "w", format="mp4", container_options={"movflags": "faststart"}) as container:
        container.metadata["comment"] = signature
        stream = container.add_stream("h264", rate=FRAME_RATE, options={"preset": "veryfast", "crf": "23"})
        codec = stream.codec_context
        codec.height, codec.width = (side + side % 2 for side in first[1].shape[:2])  # H.264 needs even sides
        codec.pix_fmt, codec.time_base = "yuv420p", TICK
        codec.thread_type = "FRAME"  # it then encodes while the next picture is drawn
        codec.colorspace = av.video.reformatter.Colorspace.ITU601  # what the conversion uses
        for time, picture in chain([first], frames):
            planes = cv2.cvtColor(_fitted(picture, codec.width, codec.height), cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes.astype(np.uint8, copy=False), format="yuv420p")
            tick = max(tick + 1, round(time / TICK))
            frame.pts, frame.time_base = tick, TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _fitted(picture: Picture, width: int, height: int) -> Picture:
    if (zoom := min(width / picture.shape[1], height / picture.shape[0])) != 1:
        size = [max(1, int(side * zoom)) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    across, down = width - picture.shape[1], height - picture.shape[0]
    margins = down // 2, down - down // 2, across // 2, across - across // 2
    return cv2.copyMakeBorder(picture, *margins, cv2.BORDER_CONSTANT) if across or down else picture
