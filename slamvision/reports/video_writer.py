"""Encodes pictures as H.264, with no sound and none of the recording's tags, such as where it was made."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from uuid import uuid4

import av
import cv2

from slamvision.arrays import Picture
from slamvision.errors import InputError
from slamvision.reports.own_files import VIDEO_SIGNATURE
from slamvision.store.text_files import replace_file

TICK = Fraction(1, 90000)  # seconds; every usual frame rate is a whole number of these


def write_video(path: Path, frames: Iterable[tuple[float, Picture]]) -> None:
    """An MP4 of the first picture's size. A failed or interrupted run leaves no file."""
    draft = path.absolute().with_name(f".{uuid4().hex[:8]}.tmp")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            _encode(draft, frames)
            replace_file(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except (av.FFmpegError, OSError) as error:
        raise InputError(path, f"cannot be written ({error.strerror})") from error


def _encode(path: Path, frames: Iterable[tuple[float, Picture]]) -> None:
    frames = iter(frames)
    first, tick = next(frames), -1
    with av.open(f"file:{path}", "w", format="mp4", container_options={"movflags": "faststart"}) as container:
        container.metadata["comment"] = VIDEO_SIGNATURE
        stream = container.add_stream("h264", rate=30, options={"preset": "veryfast", "crf": "23"})
        codec = stream.codec_context
        codec.height, codec.width = (side + side % 2 for side in first[1].shape[:2])  # H.264 needs even sides
        codec.pix_fmt, codec.time_base = "yuv420p", TICK
        codec.colorspace = av.video.reformatter.Colorspace.ITU601  # what the conversion uses
        for time, picture in chain([first], frames):
            frame = av.VideoFrame.from_ndarray(_fitted(picture, codec.width, codec.height), format="bgr24")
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
