"""Hands freed memory back to the system."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache


def trim_heap() -> None:
    """glibc keeps the gaps that pictures leave between lasting objects, and they add up over a match."""
    if trim := _malloc_trim():
        trim(ctypes.c_size_t(0))


@cache
def _malloc_trim() -> Callable[[ctypes.c_size_t], int] | None:
    """Only glibc has it; musl, macOS and Windows do not."""
    return getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
