"""What the players have settled so far on their way to a match. It is saved at every change."""

from enum import StrEnum
from typing import Annotated, TypeAlias

from pydantic import Field

from slamvision.rules import Mode, OnBorder
from slamvision.store.journal_values import MAX_DISCS_EACH, DiscFaces, FaceId, Id, Outline, PlayerName, Power, Value


class Step(StrEnum):
    CAMERA = "camera"
    FIELD = "field"
    REVERSES = "reverses"
    FRONTS = "fronts"
    SLAMMER = "slammer"
    SLAMMER_BACK = "slammer_back"
    MODE = "mode"
    MATCH = "match"


class OfferedDisc(DiscFaces):
    power: Power | None = None
    outline: Outline | None = Field(default=None, description="Where the camera read it")
    unsure: bool = Field(default=False, description="People should check its POWER")


Offer: TypeAlias = Annotated[tuple[OfferedDisc, ...], Field(max_length=MAX_DISCS_EACH)]


class Setup(Value):
    step: Step = Step.CAMERA
    players: tuple[PlayerName | None, PlayerName | None] = (None, None)
    stakes: tuple[Offer, Offer] = ((), ())
    slammer: tuple[FaceId, ...] = Field(default=(), max_length=2)
    mode: Mode = Mode.TRAINING
    on_border: OnBorder = OnBorder.NEUTRAL
    safety_shown: bool = False
    match_id: Id | None = Field(default=None, description="The match under the camera")
    tournament: Id | None = Field(default=None, description="That of the pair which is being set up")
