"""A full disk is told apart from other failures, as the player can cure it and try again."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from slamvision.errors import InputError, SlamvisionError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class DiskFullError(SlamvisionError):
    def __str__(self) -> str:
        return "the disk is full, so this was not saved; free some space and try again"


@contextmanager
def noticing_full_disk() -> Iterator[None]:
    """Around `write_atomically`, which reports every failure alike."""
    try:
        yield
    except InputError as error:
        if isinstance(error.__cause__, OSError) and error.__cause__.errno in NO_ROOM:
            raise DiskFullError from error
        raise
