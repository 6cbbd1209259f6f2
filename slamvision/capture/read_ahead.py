"""Runs a generator in a thread, a few items ahead of its consumer."""

from collections.abc import Generator
from contextlib import closing, suppress
from queue import Empty, Queue
from threading import Event, Thread
from typing import TypeVar

Item = TypeVar("Item")


def read_ahead(items: Generator[Item, None, None], depth: int) -> Generator[Item, None, None]:
    """Yield the same items, and raise the same error. Closing this generator ends the thread."""
    queue: Queue[tuple[Item] | BaseException | None] = Queue(depth)
    abandoned = Event()

    def produce() -> None:
        ending = None
        try:
            with closing(items):
                for item in items:
                    queue.put((item,))
                    if abandoned.is_set():
                        return
        except BaseException as error:
            ending = error
        if not abandoned.is_set():
            queue.put(ending)

    thread = Thread(target=produce, name="slamvision-read-ahead", daemon=True)
    thread.start()
    try:
        while (message := queue.get()) is not None:
            if isinstance(message, BaseException):
                raise message
            yield message[0]
    finally:
        abandoned.set()
        with suppress(Empty):
            queue.get_nowait()  # makes room for the one item that the thread may still put
        thread.join()
