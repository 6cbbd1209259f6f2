"""What one device may ask of the server. Each limit lies far above what a club evening needs."""

import time
from collections.abc import Callable

MAX_BODY_BYTES = 256 * 2**10  # the largest stakes take a fifth of it
MAX_RECORDING_BYTES = 8 * 2**30  # over an hour of a phone's 1080p; a match takes a few minutes
RECORDING_TOO_LARGE = f"a recording may hold {MAX_RECORDING_BYTES // 2**30} GB at most"
MAX_RECORDING_FILES = 100  # a match has six photos, and a few more after a tie
MAX_RECORDING_SLAMS = 200  # their pictures wait in memory
MAX_RECORDINGS = 20  # known at once
REQUESTS_PER_SECOND = 200  # from one address; the live picture takes 14
REQUESTS_AT_ONCE = 2000  # opening the page takes under 100
_MOST_ADDRESSES = 4096  # that are remembered


class RequestRate:
    """Each request puts off the moment at which its address is owed nothing; too far off, and it is refused."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._clear_at: dict[str, float] = {}

    def allows(self, address: str) -> bool:
        now = self._clock()
        clear_at = max(now, self._clear_at.get(address, now)) + 1 / REQUESTS_PER_SECOND
        if clear_at - now > REQUESTS_AT_ONCE / REQUESTS_PER_SECOND:
            return False
        if len(self._clear_at) >= _MOST_ADDRESSES:
            self._clear_at = {}
        self._clear_at[address] = clear_at
        return True
