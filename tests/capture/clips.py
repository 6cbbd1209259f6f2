"""Tiny generated videos."""

from fractions import Fraction

import av
import numpy as np

SIZE = (96, 64)
RED, GREY = (30, 40, 200), (120, 120, 120)


def marked_picture(size=SIZE):
    """Grey, with a red quarter at the top left."""
    picture = np.full((size[1], size[0], 3), GREY, np.uint8)
    picture[: size[1] // 2, : size[0] // 2] = RED
    return picture


def assert_marked(picture):
    height, width = picture.shape[:2]
    assert np.allclose(picture[height // 4, width // 4], RED, atol=8)
    assert np.allclose(picture[3 * height // 4, 3 * width // 4], GREY, atol=8)


def busy_pictures(count):
    texture = np.random.default_rng(0).integers(0, 255, (SIZE[1], SIZE[0], 3), np.uint8)
    return [np.roll(texture, index, axis=1) for index in range(count)]


def write_clip(path, pictures, *, times=None, codec="libx264", options=None, muxing=None, tags=None, prepare=None):
    with av.open(f"file:{path}", "w", container_options=muxing or {}) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=30, options=options or {})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.thread_count = 1
        time_base = stream.codec_context.time_base = Fraction(1, 3000 if times else 30)
        if prepare:
            prepare(stream)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            frame.pts, frame.time_base = round(times[index] / time_base) if times else index, time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
