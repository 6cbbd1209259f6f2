"""What the referee is doing, as the players see it."""

from enum import StrEnum


class Phase(StrEnum):
    WAITING = "waiting"  # for the stack
    READY = "ready"
    MOVING = "moving"
    READING = "reading"
    UNCOVER = "uncover"
    VERDICT = "verdict"
    CLEARING = "clearing"
