"""Takes frames from a source, so that the live picture goes on while the referee thinks."""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing
from threading import Condition, Thread

from slamvision.capture.frame import Frame
from slamvision.capture.source import Source
from slamvision.capture.stillness import LOOK_SECONDS
from slamvision.errors import SlamvisionError

MOST_WAITING = 40  # frames: over two seconds at full rate, and 250 MB at 1080p
STOP_SECONDS = 10.0  # for a thread to finish the frame that it is at


class Feed:
    def __init__(self, source: Source, on_frame: Callable[[Frame], None], on_failure: Callable[[str], None]) -> None:
        self.source, self._on_frame, self._on_failure = source, on_frame, on_failure
        self.latest: Frame | None = None
        self._waiting = deque[Frame]()
        self._news, self._open = Condition(), True
        jobs = (self._receive, self._hand_on) if source.live else (self._receive,)
        self._threads = [Thread(target=self._guarded, args=(job,), name="slamvision-feed", daemon=True) for job in jobs]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def skip_to_now(self) -> None:
        with self._news:
            self._waiting.clear()

    def close(self) -> None:
        self._end()
        for thread in self._threads:
            thread.join(STOP_SECONDS)

    def _end(self) -> None:
        with self._news:
            self._open = False
            self._news.notify_all()
        self.source.close()

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:  # the page must hear of it, or it would wait for ever
            if not isinstance(error, SlamvisionError):
                logging.getLogger(__name__).exception("the camera's thread failed")
            if self._open:
                self._end()
                self._on_failure(str(error))

    def _receive(self) -> None:
        with closing(self.source.frames()) as frames:
            for frame in frames:
                self.latest = frame
                if not self.source.live:
                    self._on_frame(frame)
                    continue
                with self._news:
                    self._keep(frame)
                    self._news.notify_all()

    def _keep(self, frame: Frame) -> None:
        """While the referee is behind, frames are thinned evenly. Dropping the oldest could hide a whole slam."""
        waiting = self._waiting
        if not waiting or frame.time - waiting[-1].time >= LOOK_SECONDS:  # the motion gate would skip any other
            waiting.append(frame)
        if len(waiting) > MOST_WAITING:
            del waiting[min(range(1, MOST_WAITING), key=lambda at: waiting[at + 1].time - waiting[at - 1].time)]

    def _hand_on(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._waiting or not self._open)
                if not self._open:
                    return
                frame = self._waiting.popleft()
            self._on_frame(frame)
