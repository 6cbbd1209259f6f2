"""The result of one check."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"  # slamvision works, but without something
    PROBLEM = "problem"


Outcome = tuple[Status, str, str | None]


@dataclass(frozen=True)
class Finding:
    name: str
    status: Status
    detail: str
    cure: str | None


def ok(detail: str) -> Outcome:
    return Status.OK, detail, None


def warning(detail: str, cure: str) -> Outcome:
    return Status.WARNING, detail, cure


def problem(detail: str, cure: str) -> Outcome:
    return Status.PROBLEM, detail, cure
