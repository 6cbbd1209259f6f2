"""A WebSocket that sends how something stands, at once and after each change."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from slamvision.errors import SlamvisionError
from slamvision.web.access import is_admitted
from slamvision.web.guard import POLICY_VIOLATION
from slamvision.web.news import News

GONE = 4004  # a close code: what was followed is not there, or cannot be read


async def feed(
    socket: WebSocket, news: News, topic: int | None, message: Callable[[], Awaitable[str]], pause: float = 0.0
) -> None:
    """`pause` is the least number of seconds between two messages. Whatever the other side sends is dropped."""

    async def send_changes() -> None:
        with news.listening(topic) as changed, suppress(WebSocketDisconnect, RuntimeError):
            try:
                while is_admitted(socket, socket.app.state.access):
                    changed.clear()
                    await socket.send_text(await message())
                    await asyncio.sleep(pause)
                    await changed.wait()
                await socket.close(POLICY_VIOLATION)
            except SlamvisionError:
                await socket.close(GONE)

    await socket.accept()
    sending = asyncio.create_task(send_changes())
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
    finally:
        sending.cancel()
