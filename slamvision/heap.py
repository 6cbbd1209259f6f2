"""Keeps glibc's heap from growing over a match. Other systems are left alone."""

import ctypes
import os
import sys
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # see mallopt(3)
PICTURE_BYTES = 3_000_000  # between a 720p and a 1080p picture; what is kept off the heap takes longer to come by
SPARE_BYTES = 16_000_000  # at the heap's top; with the default, it would shrink and grow for every frame


def keep_pictures_off_heap() -> None:
    """Between lasting objects they leave gaps that add up. This holds for the process, so only our commands call it."""
    if (glibc := _glibc()) and "MALLOC_MMAP_THRESHOLD_" not in os.environ:
        glibc.mallopt(M_MMAP_THRESHOLD, PICTURE_BYTES)
        glibc.mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)
        glibc.mallopt(M_ARENA_MAX, 1)  # or each thread keeps gaps of its own


def trim_heap() -> None:
    """Hands the gaps that remain back to the system."""
    if glibc := _glibc():
        glibc.malloc_trim(ctypes.c_size_t(0))


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if hasattr(library, "gnu_get_libc_version") else None
