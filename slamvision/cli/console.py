"""Results go to standard output; progress, warnings and errors to standard error; pages to a browser."""

import errno
import io
import os
import shutil
import sys
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any, TextIO

from slamvision.reports.language import ENGLISH, speaking
from slamvision.reports.messages import translated
from slamvision.reports.wording import printable

REDRAW_SECONDS = 0.2  # of the progress line in a terminal
LOG_SECONDS = 10.0  # between progress lines in a log, where they pile up


def use_safe_encodings() -> None:
    """Files and pipes get UTF-8. A terminal keeps its own encoding, with `?` for what it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


class Console:
    """All that it prints is made printable first. It translates messages, and keeps their English for JSON."""

    def __init__(self, language: str = ENGLISH) -> None:
        self._language = language
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._progress_width = 0
        self._progress_at = time.monotonic()

    def out(self, lines: str | Iterable[str]) -> None:
        self.clear_progress()
        for line in [lines] if isinstance(lines, str) else lines:
            _write(sys.stdout, f"{printable(line)}\n")

    def say(self, message: str) -> None:
        """A line of standard output, translated on whichever thread."""
        self.out(self._translated(message))

    def note(self, text: object) -> None:
        self.clear_progress()
        _write(sys.stderr, f"{printable(self._translated(str(text)))}\n")

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
            self.note(f"warning: {text}")

    def error(self, error: object) -> None:
        self.errors.append(str(error))
        self.note(f"error: {error}")

    def field_was_found(self, source: str) -> None:
        self.warn(f"{source}: the field's border was found in the picture, as no match file gives one")

    def progress(self, source: str, second: float, duration: float | None) -> None:
        if self._is_progress_due():
            done = f"{min(second / duration, 1):4.0%} of {duration:.0f} s" if duration else f"{second:.0f} s"
            self._show_progress(f"{self._translated(done)}  {Path(source).name}")

    def step(self, what: str, done: int, total: int) -> None:
        if self._is_progress_due():
            self._show_progress(f"{done}/{total}  {what}")

    def hooks(self) -> dict[str, Any]:
        """For the functions that work through a dataset."""
        return {"on_progress": self.step, "on_warning": self.warn, "on_error": self.error}

    def _translated(self, message: str) -> str:
        with speaking(self._language):
            return translated(message)

    @cached_property
    def _is_terminal(self) -> bool:
        return sys.stderr.isatty()

    def _is_progress_due(self) -> bool:
        return time.monotonic() - self._progress_at >= (REDRAW_SECONDS if self._is_terminal else LOG_SECONDS)

    def _show_progress(self, text: str) -> None:
        self._progress_at = time.monotonic()
        line = printable(text)
        if not self._is_terminal:
            _write(sys.stderr, f"{line}\n")
            return
        line = line[: shutil.get_terminal_size().columns - 1].ljust(self._progress_width)
        _write(sys.stderr, f"\r{line}")
        self._progress_width = len(line)

    def clear_progress(self) -> None:
        if self._progress_width:
            _write(sys.stderr, f"\r{' ' * self._progress_width}\r")
            self._progress_width = 0


def _write(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from error
        raise


def on_interactive_desktop() -> bool:
    """Elsewhere a browser would open on nobody's screen, or take over the terminal."""
    if not sys.stdout.isatty() or os.environ.get("CI") or os.environ.get("SSH_CONNECTION"):
        return False
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_in_background(address: str) -> None:
    """For a server's own page: some browsers return only when they are closed."""
    import webbrowser

    Thread(target=webbrowser.open, args=(address,), daemon=True).start()
