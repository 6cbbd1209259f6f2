"""What holds for every source."""

import threading
from contextlib import ExitStack
from itertools import islice, pairwise

import numpy as np
import pytest
from capture.clips import SIZE, assert_marked, marked_picture, write_clip
from capture.servers import CameraServer

from slamvision.capture.opening import open_source
from slamvision.capture.pictures import write_picture


@pytest.fixture(params=["photo", "video", "webcam", "http", "rtsp"])
def wanted(request, tmp_path, device):
    with ExitStack() as stack:
        if request.param == "photo":
            write_picture(tmp_path / "zdjęcie.png", marked_picture())
            yield str(tmp_path / "zdjęcie.png")
        elif request.param == "video":
            yield write_clip(tmp_path / "mecz żółwi.mp4", [marked_picture()] * 40)
        elif request.param == "webcam":
            yield "usb"
        else:
            yield stack.enter_context(CameraServer(request.param)).address()


@pytest.mark.filterwarnings("error::UserWarning", "error::DeprecationWarning")
def test_frames_are_upright_and_in_order(wanted, capfd):
    with open_source(wanted) as source:
        frames = list(islice(source.frames(), 3))
    assert len(frames) == (1 if source.name.endswith(".png") else 3)
    assert frames[0].time >= 0
    assert all(earlier.time < later.time for earlier, later in pairwise(frames))
    for frame in frames:
        assert frame.size == SIZE
        assert (frame.picture.shape, frame.picture.dtype) == ((64, 96, 3), np.uint8)
        assert_marked(frame.picture)
        assert (frame.luma.shape, frame.luma.dtype) == ((64, 96), np.uint8)
        assert np.allclose([frame.luma[16, 24], frame.luma[48, 72]], [87, 120], atol=3)
    assert capfd.readouterr().err == ""


def test_a_mirrored_camera_can_be_undone(wanted):
    with open_source(wanted, mirror=True) as source:
        assert_marked(next(source.frames()).picture[:, ::-1])


def test_closing_ends_the_frames_and_the_threads(wanted):
    threads_before = set(threading.enumerate())
    with open_source(wanted) as source:
        frames = source.frames()
        next(frames)
    assert list(frames) == []
    for thread in set(threading.enumerate()) - threads_before:
        if thread.name.startswith("slamvision"):
            thread.join(5)
            assert not thread.is_alive()
