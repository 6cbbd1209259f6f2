"""Wakes those who wait for a change. It may be told from any thread, and heard on any event loop."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class News:
    """A topic is the id of what changed, where there are several such things."""

    def __init__(self) -> None:
        self._listeners: dict[Callable[[], object], int | None] = {}

    def tell(self, topic: int | None = None) -> None:
        for listener, wanted in self._listeners.copy().items():
            if wanted == topic:
                with suppress(RuntimeError):  # its loop has just closed
                    listener()

    @contextmanager
    def listening(self, topic: int | None = None) -> Iterator[asyncio.Event]:
        """Many changes set the event once, so a slow listener skips states and holds nobody up."""
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self._listeners[wake] = topic
        try:
            yield changed
        finally:
            del self._listeners[wake]
