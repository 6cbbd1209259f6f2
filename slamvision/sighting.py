"""What one picture shows: the vision's output and the judge's input."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from slamvision.arrays import Array
from slamvision.geometry import Ellipse

TELLING_VIEW = 0.4  # share of a face; the side of a smaller part is a guess
PLAIN_VIEW = 0.8  # share of a face from which the first look at it stands
SURE_LOOK = 0.9  # the model's chance
SURELY_THERE = 0.9  # the models' chance of any round thing; which kind is no test, as plain art looks like a Slammer

Throwing = tuple[int, bool] | None  # how many discs are thrown at, and whether with a disc; None if the stakes say


class Look(StrEnum):
    """What a round thing looks like, whatever the game makes of it."""

    FRONT = "front"
    REVERSE = "reverse"
    SLAMMER = "slammer"
    OTHER = "other"  # a coin, a cap, a chip


@dataclass(frozen=True)
class Reading:
    """What is printed or coded on a face."""

    powers: Mapping[int, float] = field(default_factory=dict)  # chance of each POWER; the rest of 1 is "unread"
    labelled: bool = False  # the word POWER, or a QR field, says that the number is the POWER
    name: str | None = None
    name_confidence: float = 0.0
    lines: tuple[str, ...] = ()  # all text that was read
    qr: str | None = field(default=None, repr=False)  # the payload; never shown, stored or opened
    coded: bool = False  # the POWER is that in the payload
    stake_fits: Mapping[int, float] = field(default_factory=dict)  # 0 to 1 for each staked POWER, where it is in doubt
    has_label: bool = False  # the word POWER was read, with a number or not
    is_blurred: bool = False  # the POWER's digits are too small or too faint for people to be sure of them
    mistaken: float = 0.0  # the chance that it is a sibling's print, where it was taken over from a view like this one


@dataclass(frozen=True)
class Likeness:
    """How well a sighting fits one enrolled face. Evidence is in nats, against "a face that was never enrolled"."""

    design: int | None  # index in the catalog; None for the Slammer, and for a face that was learned from play
    look: Look
    kinship: float  # evidence that it is this face or one laid out like it, as the reverses of a series are
    identity: float  # evidence that it is this very face


@dataclass(frozen=True, eq=False)
class Hearsay:
    """What the pattern of the match's rounds says of a face, in nats."""

    against_slammer: Mapping[Throwing, float] = field(default_factory=dict)
    for_reverse: float = 0.0
    against_powers: Mapping[int, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Sighting:
    outline: Ellipse  # of the whole face, also where it is hidden
    looks: Mapping[Look, float]  # the model's chances; the rest of 1 is "no round thing at all"
    visible: float = 1.0  # share of the face that shows
    covers: float = 0.0  # chance that it lies on another disc, as the top of a pile or a stack does
    mask: Array | None = None  # chance that each pixel of the rectified face shows, at any resolution
    reading: Reading | None = None  # None until it has been read
    likenesses: tuple[Likeness, ...] = ()  # the enrolled faces that came nearest, best first
    coded_design: int | None = None  # the catalog's design with its QR code
    reconsidered: bool = False  # `looks` holds the look model's word too
    hearsay: Hearsay = Hearsay()
    flat: float | None = None  # nats for its being printed on the mat; None until its rim has been looked at
    resemblance: float = 0.0  # nats for its being of one series with the sure reverses beside it

    @property
    def real(self) -> float:
        """The model's chance that a round thing is there."""
        return sum(self.looks.values())

    @property
    def printed(self) -> float:
        """The model's chance that it is a disc, either side up."""
        return self.looks[Look.FRONT] + self.looks[Look.REVERSE]

    @property
    def is_disc(self) -> bool:
        return self.printed > 0.5

    @property
    def is_slammer(self) -> bool:
        return self.looks[Look.SLAMMER] > 0.5

    @property
    def is_surely_slammer(self) -> bool:
        return self.visible > TELLING_VIEW and self.looks[Look.SLAMMER] > SURE_LOOK

    @property
    def side(self) -> Look:
        return max(Look.FRONT, Look.REVERSE, key=self.looks.__getitem__)

    @property
    def sure_side(self) -> Look | None:
        return self.side if self.visible > TELLING_VIEW and self.looks[self.side] > SURE_LOOK else None


@dataclass(frozen=True, eq=False)
class View:
    size: tuple[int, int]  # width and height of the picture
    sightings: tuple[Sighting, ...]
    limbs: Array | None = None  # chance that a hand, arm, knee or foot is at each place, at a lower resolution
