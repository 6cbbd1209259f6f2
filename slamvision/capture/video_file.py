"""A recording as a source. It is decoded to its end, past any damage, a few frames ahead."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from heapq import heappop, heappush
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Semaphore, Thread
from typing import Any, TypeVar

import av
from av.container import InputContainer

from slamvision.capture.decoded_frame import DecodedFrame, Display, open_container
from slamvision.capture.pictures import MAX_MEGAPIXELS, open_file
from slamvision.capture.source import Frame, Frames, Notice, NoticeKind, OnNotice, SlowMotion, Source, ignore
from slamvision.errors import InputError

Item = TypeVar("Item")

SKIM_MIN_RATE = 23  # frames per second; slower video has none to spare
SKIM_MAX_GAP_SECONDS = 0.11  # a longer run of skipped frames could hide a short rest
MISSING_SECONDS = 0.5  # sound headers overstate a duration by less
ASSUMED_RATE = 30  # frames per second, for bare streams that carry no times

PIXELS_PER_THREAD, MOST_THREADS = 1_000_000, 6  # of the decoder; one keeps ahead of the referee at 720p
QUEUE_FRAMES = 8  # lets decoding go on while the caller is busy with a picture
LARGE_FRAME = 1.5e6  # pixels, from which half as many wait
# FFmpeg would also play text files, and playlists that point anywhere.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,h264,hevc,mjpeg,yuv4mpegpipe"
SLOWED_MIN_FACTOR = 1.5  # a variable frame rate differs less from the camera's nominal one
HIGH_SPEED_RATE = 100  # frames per second; slow-motion modes start at 120, ordinary video ends at 60


def read_ahead(items: Generator[Item, None, None], depth: int) -> Generator[Item, None, None]:
    """Yield the same items, and raise the same error. Closing this generator ends the thread."""
    queue = SimpleQueue[tuple[Item] | BaseException | None]()
    room, abandoned = Semaphore(depth), Event()
    batch = max(1, depth // 2)  # waking the thread for each item would slow the caller

    def produce() -> None:
        try:
            with closing(items):
                for item in items:
                    queue.put((item,))
                    room.acquire()
                    if abandoned.is_set():
                        return
        except BaseException as error:
            queue.put(error)
        queue.put(None)

    thread = Thread(target=produce, name="slamvision-read-ahead", daemon=True)
    thread.start()
    try:
        for taken, message in enumerate(iter(queue.get, None), 1):
            if isinstance(message, BaseException):
                raise message
            if taken % batch == 0:
                room.release(batch)
            yield message[0]
    finally:
        abandoned.set()
        room.release()
        thread.join()


class Decoding:
    """One pass over an open container. It skims: it skips the frames that no other frame is built from."""

    def __init__(self, name: str, container: InputContainer, stream: av.VideoStream, mirror: bool) -> None:
        self._name = name
        self._container = container
        self._stream = stream
        self._mirror = mirror
        self._display: Display | None = None
        self._origin = (container.start_time or 0) / av.time_base
        self._interval = 1 / float(stream.guessed_rate or ASSUMED_RATE)
        self._time = -self._interval  # of the latest frame
        self._read_until = 0.0  # seconds, over all tracks
        self._damaged_from: float | None = None
        self._awaited: list[int] = []  # a heap of the timestamps sent to the decoder while skimming
        # Each thread puts off the end of skimming by a frame, so their number must not depend on the computer.
        stream.codec_context.thread_count = min(MOST_THREADS, 1 + stream.width * stream.height // PIXELS_PER_THREAD)
        stream.codec_context.thread_type = "AUTO"
        self._can_skim, self._skimming = self._interval < 1 / SKIM_MIN_RATE, False

    def skim(self, wanted: bool) -> None:
        if self._skimming != (skimming := wanted and self._can_skim):
            self._skimming = skimming
            self._stream.codec_context.skip_frame = "NONREF" if skimming else "DEFAULT"

    def run(self, strict: bool) -> Generator[Frame | Notice, None, None]:
        """Unless `strict`, the decoder paints over most damage in silence."""
        self._stream.codec_context.options = {"err_detect": "explode"} if strict else {}
        for packet in self._packets():
            for decoded in self._decode(packet):
                yield self._frame(decoded)
                if decoded.is_corrupt:
                    self._note_damage()
                elif decoded.key_frame:  # damage is handed down from frame to frame until here
                    yield from self._report_damage()
        yield from self._report_damage()
        if (promised := stated_duration(self._container, self._stream) or 0) - self._read_until > MISSING_SECONDS:
            last = max(self._time, 0)
            text = f"the file is cut short: {last:.1f} s of {promised:.1f} s could be read"
            yield Notice(self._name, NoticeKind.CUT_SHORT, text, (last, promised))

    def _packets(self) -> Iterator["av.Packet[Any] | None"]:
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base) - self._origin
                    self._read_until = max(self._read_until, end)
                if packet.size and packet.stream_index == self._stream.index:
                    yield packet
        except av.FFmpegError:
            self._note_damage()
        yield None  # asks the decoder for the frames that it still holds

    def _decode(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        if packet is not None and packet.is_corrupt:
            self._note_damage()
        if packet is not None and self._skimming:
            if packet.pts is None:
                self._stop_skimming()  # times will come from counting frames
            else:
                heappush(self._awaited, packet.pts)
        try:
            return self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._note_damage()
            return []

    def _frame(self, decoded: av.VideoFrame) -> Frame:
        previous = self._time
        if decoded.pts is not None and self._stream.time_base:
            self._time = float(decoded.pts * self._stream.time_base) - self._origin
            self._check_skimming(decoded.pts, self._time - previous)
        if self._time <= previous:  # no timestamp, or the clock starts anew where two recordings were joined
            self._origin -= previous + self._interval - self._time
            self._time = previous + self._interval
        if self._display is None:
            self._display = Display.of(decoded, float(self._stream.sample_aspect_ratio or 1), self._mirror)
        return DecodedFrame(decoded, self._time, self._display)

    def _check_skimming(self, timestamp: int, gap: float) -> None:
        skipped = 0
        while self._awaited and self._awaited[0] <= timestamp:
            skipped += heappop(self._awaited) < timestamp
        if skipped > 1 and gap > SKIM_MAX_GAP_SECONDS:
            self._stop_skimming()

    def _stop_skimming(self) -> None:
        self._can_skim = False
        self.skim(False)

    def _note_damage(self) -> None:
        if self._damaged_from is None:
            self._damaged_from = max(self._time, 0)

    def _report_damage(self) -> Iterator[Notice]:
        if self._damaged_from is not None:
            start, end = self._damaged_from, max(self._time, self._damaged_from)
            self._damaged_from = None
            text = f"frames are damaged or missing between {start:.1f} s and {end:.1f} s"
            yield Notice(self._name, NoticeKind.DAMAGED, text, (start, end))


def stated_duration(container: InputContainer, stream: av.VideoStream) -> float | None:
    """The seconds that the header promises."""
    if container.format.name == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg fits an AVI's duration to what is left of the file
    if not container.duration:
        return None
    counted_from_zero = container.format.name.startswith("matroska")
    return (container.duration - (container.start_time or 0) * counted_from_zero) / av.time_base


class VideoFile(Source):
    """Unless `every_frame` is set, frames that cost time and add little are left out."""

    def __init__(
        self, path: Path | str, *, on_notice: OnNotice = ignore, mirror: bool = False, every_frame: bool = False
    ) -> None:
        self.name = str(path)
        self._path = Path(path).absolute()
        self._on_notice = on_notice
        self._mirror = mirror
        self.every_frame = every_frame
        self._closed = False
        open_file(path).close()  # for its plain words on missing and empty files
        with self._open() as container:
            stream = self._video_of(container)
            self.duration = stated_duration(container, stream)
            self._ahead = QUEUE_FRAMES // (2 if stream.width * stream.height > LARGE_FRAME else 1)
            self.frame_rate = float(stream.average_rate) if stream.average_rate else None
            self.slow_motion = _slow_motion({**container.metadata, **stream.metadata}, self.frame_rate)

    def frames(self) -> Frames:
        # A change of `every_frame` takes effect a fixed number of frames later, however the threads are timed.
        wishes = deque([self.every_frame] * (self._ahead + 3))
        with closing(read_ahead(self._decode(wishes), self._ahead)) as items:
            for item in items:
                wishes.append(self.every_frame)
                if self._closed:
                    return
                if isinstance(item, Frame):
                    yield item
                else:
                    self._on_notice(item)

    def close(self) -> None:
        self._closed = True

    def _decode(self, wishes: deque[bool]) -> Generator[Frame | Notice, None, None]:
        for strict in (True, False):  # some cameras make a harmless slip in every frame
            any_frame = False
            with self._open() as container:
                decoding = Decoding(self.name, container, self._video_of(container), self._mirror)
                decoding.skim(not wishes[0])
                for item in decoding.run(strict):
                    any_frame = any_frame or isinstance(item, Frame)
                    if any_frame:
                        yield item
                        decoding.skim(not wishes.popleft())
            if any_frame:
                return
        raise InputError(self.name, "the video is damaged: none of its frames can be read")

    def _open(self) -> InputContainer:
        try:  # without the prefix, a colon in the name would be taken for a protocol
            return open_container(f"file:{self._path}", {"format_whitelist": CONTAINERS})
        except av.FFmpegError as error:
            raise InputError(self.name, "not a video or a picture, or too damaged to open") from error

    def _video_of(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            if stream.codec_context is None or stream.disposition & av.stream.Disposition.attached_pic:
                continue
            if stream.codec_context.width * stream.codec_context.height > MAX_MEGAPIXELS * 1e6:
                raise InputError(self.name, f"the frames are larger than the limit of {MAX_MEGAPIXELS} megapixels")
            return stream
        raise InputError(self.name, "the file holds no video that can be decoded")


def _slow_motion(tags: Mapping[str, str], frame_rate: float | None) -> SlowMotion | None:
    if tags.get("com.apple.quicktime.full-frame-rate-playback-intent") == "0":
        # An iPhone's original keeps real time at a high rate; its export is slowed, often only in part.
        return SlowMotion(1.0 if (frame_rate or 0) > HIGH_SPEED_RATE else None)
    try:
        factor = float(tags["com.android.capture.fps"]) / (frame_rate or 0)
    except (KeyError, ValueError, ZeroDivisionError):
        return None
    return SlowMotion(factor) if factor >= SLOWED_MIN_FACTOR else None
