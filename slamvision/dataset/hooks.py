"""How the long steps speak to their caller, and what they give back."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from slamvision.errors import InputError

OnError: TypeAlias = Callable[[InputError], None]  # gets what is skipped
OnStep: TypeAlias = Callable[[str, int, int], None]  # what is being done, how many are done, and of how many


def log(message: object) -> None:
    logging.getLogger("slamvision").warning("%s", message)


def quietly(what: str, done: int, total: int) -> None:
    """For callers who want no progress."""


@dataclass(frozen=True)
class Intake:
    """What became of the pictures that a step was given."""

    added: int = 0
    updated: int = 0
    kept: int = 0  # in the dataset already, and left as they were
    duplicates: int = 0
