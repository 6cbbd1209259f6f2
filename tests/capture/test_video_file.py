import wave

import av
import cv2
import numpy as np
import pytest
from capture.clips import assert_marked, busy_pictures, marked_picture, write_clip

from slamvision.capture.opening import open_source
from slamvision.capture.source import NoticeKind
from slamvision.capture.video_file import SlowMotion, VideoFile, read_ahead
from slamvision.errors import InputError


def read(path, every_frame=True):
    notices = []
    return list(VideoFile(path, on_notice=notices.append, every_frame=every_frame).frames()), notices


def times_of(frames):
    return [frame.time for frame in frames]


@pytest.mark.parametrize("ending", ["mp4", "mkv", "ts", "flv"])
def test_times_are_the_files_own_and_start_at_zero(tmp_path, ending):
    times = [0, 0.03, 0.07, 0.5, 0.52, 1.4]
    frames, notices = read(write_clip(tmp_path / f"a.{ending}", busy_pictures(6), times=[5 + t for t in times]))
    assert times_of(frames) == pytest.approx(times, abs=0.002)
    assert notices == []


def test_a_bare_stream_is_timed_by_its_rate(tmp_path):
    frames, _ = read(write_clip(tmp_path / "a.h264", busy_pictures(12)), every_frame=False)
    assert times_of(frames) == pytest.approx(np.arange(12) / 30)


def test_joined_recordings_may_change_size_and_restart_their_clock(tmp_path):
    parts = [write_clip(tmp_path / "part.ts", [marked_picture(size)] * 5).read_bytes() for size in [(96, 64), (48, 32)]]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    frames, _ = read(tmp_path / "a.ts")
    assert [frame.size for frame in frames] == [(96, 64)] * 5 + [(48, 32)] * 5
    assert times_of(frames) == pytest.approx(np.arange(10) / 30, abs=0.002)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_rotation_and_mirror_tags_are_honoured(tmp_path, degrees, mirrored):
    stored = np.rot90(marked_picture()[:, ::-1] if mirrored else marked_picture(), -degrees // 90)
    path = write_clip(tmp_path / "a.mov", [stored] * 2, prepare=lambda s: s.set_display_rotation(degrees, mirrored))
    for frame in read(path)[0]:
        assert frame.size == (96, 64)
        assert_marked(frame.picture)
        assert cv2.absdiff(frame.luma, cv2.cvtColor(marked_picture(), cv2.COLOR_BGR2GRAY)).mean() < 2


def test_wide_pixels_are_made_square(tmp_path):
    path = write_clip(tmp_path / "a.mp4", [marked_picture((48, 64))], options={"x264-params": "sar=2/1"})
    frame = read(path)[0][0]
    assert (frame.size, frame.luma.shape, frame.picture.shape) == ((96, 64), (64, 96), (64, 96, 3))


def hlg_signal(nits):
    display = nits / 1000
    scene = display / (display @ [0.2627, 0.678, 0.0593]) ** (0.2 / 1.2)
    return [np.sqrt(3 * e) if e <= 1 / 12 else 0.17883277 * np.log(12 * e - 0.28466892) + 0.55991073 for e in scene]


def pq_signal(nits):
    power = (nits / 10_000) ** (2610 / 16384)
    return ((3424 + 32 * 2413 * power) / (4096 + 32 * 2392 * power)) ** (2523 / 32)


@pytest.mark.parametrize("rgb", [(200, 40, 30), (40, 170, 70), (50, 60, 210), (120, 120, 120)])
@pytest.mark.parametrize("transfer", ["bt709", "arib-std-b67", "smpte2084"])
def test_hdr_and_sdr_clips_show_the_same_colours(tmp_path, transfer, rgb):
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 203 * to_bt2020 @ (np.array(rgb) / 255) ** 2.4
    r, g, b = {"bt709": np.array(rgb) / 255, "arib-std-b67": hlg_signal(nits), "smpte2084": pq_signal(nits)}[transfer]
    kr, kb, matrix = (0.2126, 0.0722, "bt709") if transfer == "bt709" else (0.2627, 0.0593, "bt2020nc")
    y = kr * r + (1 - kr - kb) * g + kb * b
    frame = av.VideoFrame(64, 64, "yuv420p10le")
    codes = (64 + 876 * y, 512 + 448 * (b - y) / (1 - kb), 512 + 448 * (r - y) / (1 - kr))
    for plane, code in zip(frame.planes, codes, strict=True):
        plane.update(np.full(plane.buffer_size // 2, round(code), np.uint16))
    with av.open(tmp_path / "a.mp4", "w") as container:
        options = {"qp": "1", "x264-params": f"transfer={transfer}:colormatrix={matrix}"}
        stream = container.add_stream("libx264", 30, options, width=64, height=64, pix_fmt="yuv420p10le")
        container.mux([*stream.encode(frame), *stream.encode()])
    decoded = read(tmp_path / "a.mp4")[0][0]
    assert np.allclose(decoded.picture[32, 32, ::-1], rgb, atol=6)
    if rgb == (120, 120, 120):
        assert decoded.luma[32, 32] == pytest.approx(120, abs=3)


@pytest.mark.parametrize(("b_frames", "least", "most"), [(1, 30, 32), (7, 40, 59)])
def test_frames_are_skipped_only_while_that_leaves_short_gaps(tmp_path, b_frames, least, most):
    options = {"x264-params": f"bframes={b_frames}:b-adapt=0:b-pyramid=none:scenecut=0"}
    frames, notices = read(write_clip(tmp_path / "a.mp4", busy_pictures(60), options=options), every_frame=False)
    assert least <= len(frames) <= most
    assert np.diff(times_of(frames[-20:])).max() < 0.07
    assert notices == []


def test_a_damaged_frame_is_reported_and_the_rest_is_read(tmp_path, capfd):
    path = write_clip(tmp_path / "a.mp4", busy_pictures(60), options={"g": "15", "bf": "0", "sc_threshold": "0"})
    with av.open(path) as container:
        start, size = [(packet.pos, packet.size) for packet in container.demux()][20]
    data = bytearray(path.read_bytes())
    data[start : start + size] = b"\xff" * size
    path.write_bytes(data)
    frames, (notice,) = read(path)
    assert len(frames) >= 50
    assert frames[-1].time == pytest.approx(59 / 30)
    assert notice.kind is NoticeKind.DAMAGED
    assert notice.span[0] <= 20 / 30
    assert notice.span[1] == pytest.approx(1)
    assert capfd.readouterr().err == ""


def test_a_harmless_slip_in_every_frame_loses_none(tmp_path):
    path = write_clip(tmp_path / "a.h264", busy_pictures(10), options={"g": "1"})
    key_slice, overlong_note = b"\0\0\1\x65", b"\0\0\1\x06\x05\x70abc\x80"
    path.write_bytes(path.read_bytes().replace(key_slice, overlong_note + key_slice))
    assert len(read(path)[0]) == 10


def test_a_video_with_no_readable_frame_is_an_error(tmp_path):
    path = write_clip(tmp_path / "a.mp4", busy_pictures(5), muxing={"movflags": "faststart"})
    head, mark, frames = path.read_bytes().partition(b"mdat")
    path.write_bytes(head + mark + b"\xff" * len(frames))
    with pytest.raises(InputError, match="damaged"):
        read(path)


@pytest.mark.parametrize(("name", "muxing"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})])
def test_a_truncated_file_gives_what_is_left(tmp_path, name, muxing):
    path = write_clip(tmp_path / name, busy_pictures(60), options={"g": "1"}, muxing=muxing)
    assert read(path)[1] == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, notices = read(path)
    assert 25 <= len(frames) <= 31
    assert notices[-1].kind is NoticeKind.CUT_SHORT
    assert notices[-1].span == pytest.approx((frames[-1].time, 2), abs=0.05)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.mp4", "no such file"),
        ("empty.mp4", "is empty"),
        ("notes.txt", "not a video"),
        ("unfinished.mp4", "too damaged"),
        ("sound.mkv", "no video"),
        ("sound.wav", "not a video"),
    ],
)
def test_what_is_no_video_gets_its_cause(tmp_path, name, cause):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("A won.\n" * 200)
    (tmp_path / "unfinished.mp4").write_bytes(write_clip(tmp_path / "a.mp4", busy_pictures(3)).read_bytes()[:2000])
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    with av.open(tmp_path / "sound.wav") as wav, av.open(tmp_path / "sound.mkv", "w") as container:
        stream = container.add_stream("pcm_s16le", rate=8000)
        container.mux(stream.encode(next(wav.decode(audio=0))))
    with pytest.raises(InputError, match=cause):
        open_source(str(tmp_path / name))


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, None),
        ({"com.android.capture.fps": "30.000000"}, None),
        ({"com.android.capture.fps": "240.000000"}, SlowMotion(8)),
        ({"com.apple.quicktime.full-frame-rate-playback-intent": "0"}, SlowMotion(None)),
        ({"com.apple.quicktime.full-frame-rate-playback-intent": "1"}, None),
    ],
)
def test_slow_motion_tags_are_exposed(tmp_path, tags, expected):
    path = write_clip(tmp_path / "a.mp4", busy_pictures(3), tags=tags, muxing={"movflags": "use_metadata_tags"})
    assert VideoFile(path).slow_motion == expected


def test_tags_that_are_no_utf8_do_no_harm(tmp_path):
    path = write_clip(tmp_path / "a.mp4", busy_pictures(3), tags={"title": "Zolw"})
    path.write_bytes(path.read_bytes().replace(b"Zolw", "Żółw".encode("cp1250")))
    assert len(read(path)[0]) == 3


def test_reading_ahead_is_bounded_and_passes_errors_on():
    made = []

    def numbers():
        for number in range(100):
            made.append(number)
            yield number
        raise OSError("the disk is gone")

    ahead = read_ahead(numbers(), depth=2)
    assert next(ahead) == 0
    ahead.close()
    assert len(made) <= 4
    with pytest.raises(OSError, match="the disk is gone"):
        list(read_ahead(numbers(), depth=2))


@pytest.mark.parametrize("depth", [1, 2, 3, 8])
def test_reading_ahead_keeps_the_order_and_its_distance(depth):
    made = []
    for taken, number in enumerate(read_ahead((made.append(n) or n for n in range(50)), depth)):
        assert number == taken
        assert len(made) <= taken + depth + 2
    assert taken == 49


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
@pytest.mark.parametrize("size", [(96, 64), (90, 62)])
def test_a_part_of_a_frame_is_that_of_its_picture(tmp_path, size, degrees, mirrored):
    random = np.random.default_rng(0)
    noise = random.integers(0, 256, (*size[::-1], 3), np.uint8)
    path = write_clip(tmp_path / "a.mov", [noise], prepare=lambda s: s.set_display_rotation(degrees, mirrored))
    (frame,), (same,) = read(path)[0], read(path)[0]
    spans = [[sorted(random.choice(end + 1, 2, replace=False).tolist()) for end in frame.size] for _ in range(30)]
    for (left, right), (top, bottom) in [*spans, [(0, end) for end in frame.size]]:
        part, wanted = frame.part((left, top, right, bottom)), same.picture[top:bottom, left:right]
        assert cv2.absdiff(part, wanted).max() <= 3  # processors round differently
