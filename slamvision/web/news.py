"""Wakes those who wait for a change. It may be told from any thread, and heard on any event loop."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class News:
    def __init__(self) -> None:
        self._listeners: set[Callable[[], object]] = set()

    def tell(self) -> None:
        for listener in self._listeners.copy():
            with suppress(RuntimeError):  # its loop has just closed
                listener()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        """Many changes set the event once, so a slow listener skips states and holds nobody up."""
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self._listeners.add(wake)
        try:
            yield changed
        finally:
            self._listeners.discard(wake)
