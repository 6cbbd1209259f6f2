"""What webcams and streams share: the newest frame only, time-outs, and reconnecting."""

import time
from abc import abstractmethod
from collections import deque
from contextlib import closing
from threading import Condition, Event, Thread

from slamvision.capture.frame import Frame
from slamvision.capture.source import Frames, Notice, NoticeKind, OnNotice, Source, ignore
from slamvision.errors import InputError

TIMEOUT_SECONDS = 5.0  # without a frame; Wi-Fi hiccups are shorter
OPENING_TIMEOUTS = 4  # the first frame may take this many: drivers start slowly, and streams wait for a key frame
RETRY_SECONDS = 0.5  # between attempts to reconnect
RELEASE_SECONDS = 0.5  # for a reader to let go of its device; one that hangs is left behind
WAKE_SECONDS = 0.2  # on Windows, Ctrl+C does not interrupt a wait
RATE_FRAMES = 30  # the frame rate is measured over this many


class LiveSource(Source):
    """Failing to connect at first is an error. A connection lost later is tried again until `close`."""

    live = True

    def __init__(self, name: str, on_notice: OnNotice = ignore, timeout: float = TIMEOUT_SECONDS) -> None:
        self.name = name
        self._on_notice = on_notice
        self._timeout = timeout
        self._started = time.perf_counter()
        self._closed = Event()
        self._reader: _Reader | None = None

    @abstractmethod
    def _connect(self) -> Frames:
        """One connection's frames, timed by `_now`. It runs in a thread, and raises InputError when it fails."""

    def _now(self) -> float:
        # MJPEG carries no times and cameras restart theirs, so the time of arrival is the one steady clock.
        return time.perf_counter() - self._started

    def frames(self) -> Frames:
        self._notify(NoticeKind.OPENING, "opening")
        ever_connected = False
        while not self._closed.is_set():
            connected = False
            self._reader = reader = _Reader(self._connect())
            try:
                while frame := self._next_frame(reader, self._timeout * (1 if connected else OPENING_TIMEOUTS)):
                    if not connected:
                        connected = ever_connected = True
                        self._notify(NoticeKind.CONNECTED, f"connected, {frame.size[0]}×{frame.size[1]}")
                    self.frame_rate = reader.rate
                    yield frame
            except InputError as error:
                if not ever_connected:
                    raise
                if connected:
                    self._notify(NoticeKind.LOST, f"{error.cause}; reconnecting")
            finally:
                reader.stop()
            self._closed.wait(RETRY_SECONDS)

    def close(self) -> None:
        self._closed.set()
        if self._reader:
            self._reader.stop()

    def _next_frame(self, reader: "_Reader", patience: float) -> Frame | None:
        deadline = self._now() + patience
        while not self._closed.is_set():
            if frame := reader.take(WAKE_SECONDS):
                return frame
            if reader.ended and not self._closed.is_set():
                raise reader.error or InputError(self.name, "it stopped sending pictures")
            if self._now() > deadline:
                raise InputError(self.name, f"no picture came for {patience:g} s")
        return None

    def _notify(self, kind: NoticeKind, text: str) -> None:
        self._on_notice(Notice(self.name, kind, text))


class _Reader:
    """A thread that drains one connection, so that no buffer fills up with old frames."""

    def __init__(self, frames: Frames) -> None:
        self.rate: float | None = None
        self.error: BaseException | None = None
        self._newest: Frame | None = None
        self._running = True
        self._news = Condition()
        self._thread = Thread(target=self._read, args=(frames,), name="slamvision-reader", daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return not self._running and self._newest is None

    def take(self, seconds: float) -> Frame | None:
        with self._news:
            self._news.wait_for(lambda: self._newest or not self._running, seconds)
            frame, self._newest = self._newest, None
            return frame

    def stop(self) -> None:
        if self._running:
            self._end()
            self._thread.join(RELEASE_SECONDS)

    def _end(self) -> None:
        with self._news:
            self._running = False
            self._news.notify_all()

    def _read(self, frames: Frames) -> None:
        times: deque[float] = deque(maxlen=RATE_FRAMES)
        try:
            with closing(frames):
                for frame in frames:
                    times.append(frame.time)
                    if times[-1] > times[0]:
                        self.rate = (len(times) - 1) / (times[-1] - times[0])
                    with self._news:
                        if not self._running:
                            return
                        self._newest = frame
                        self._news.notify_all()
        except BaseException as error:
            self.error = error
        finally:
            self._end()
