"""The camera's word on one slam, and what people should do about its doubts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar, Protocol

from slamvision.arrays import Array, Picture
from slamvision.errors import InputError, SlamvisionError
from slamvision.geometry import Ellipse
from slamvision.round_evidence import Caveat
from slamvision.rules import Call, Disc, Reason, State

SURE = 0.995  # confidence past which print could add nothing
SLIVER = 0.3  # share of a face; less may be an arc on the floor, which only the look model tells

_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("at the left", "in the middle", "at the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


class PowerSource(StrEnum):
    PRINT = "print"
    QR = "qr"
    CATALOG = "catalog"
    ELIMINATION = "elimination"  # the stakes leave no other


class Cutout(Protocol):
    def mask(self) -> Array: ...

    def crop(self, size: int) -> Picture: ...

    def qr(self) -> str | None: ...


@dataclass(frozen=True)
class DiscCall:
    outline: Ellipse
    state: State
    reason: Reason | None
    name: str | None
    power: int | None
    confidence: float  # that the state is right, and for a flip the POWER; if ambiguous, that the best guess is
    visible: float = 1.0
    disc: Disc | None = None  # the pool disc that it is taken for; None for an unknown pool, and for a whole stack
    identified: bool = False  # it can be no other disc of the pool
    power_source: PowerSource | None = None
    _cutout: ClassVar[Cutout | None] = None  # no field, so that neither pixels nor a payload get into `asdict` or a log

    @property
    def x(self) -> float:
        return self.outline.x

    @property
    def y(self) -> float:
        return self.outline.y

    @property
    def radius(self) -> float:
        return self.outline.radius

    @property
    def xyxy(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the whole disc, which may reach beyond the picture."""
        across, down = (math.hypot(*row) for row in self.outline.shape.tolist())
        return self.x - across, self.y - down, self.x + across, self.y + down

    @property
    def mask(self) -> Array:
        """What shows of it, as booleans of the picture's size."""
        return self._pixels.mask()

    def crop(self, size: int | None = None) -> Picture:
        """Its face as if seen from straight above, in BGR: `size` pixels across, or as many as it has."""
        if size is not None and size < 1:
            raise InputError("crop", f"the size must be 1 pixel or more, not {size}")
        return self._pixels.crop(size or round(2 * self.radius))

    def qr(self) -> str | None:
        """The payload of its QR code, if one can be read. It is a stranger's text, and may be redeemable."""
        return self._pixels.qr()

    def showing(self, cutout: Cutout) -> "DiscCall":
        call = replace(self)
        object.__setattr__(call, "_cutout", cutout)
        return call

    @property
    def _pixels(self) -> Cutout:
        if self._cutout is None:
            raise SlamvisionError("this call was not made from a picture")
        return self._cutout


class Kind(StrEnum):
    SLAMMER = "slammer"
    SPARE = "spare"  # a disc that was not staked
    OTHER = "other"


@dataclass(frozen=True)
class OtherThing:
    outline: Ellipse
    kind: Kind


class Question(StrEnum):
    """What a doubt is about."""

    HIDDEN = "hidden"
    MISSING = "missing"
    SIDE = "side"
    POWER = "power"
    IDENTITY = "identity"
    BORDER = "border"
    LEAN = "lean"
    STRAY = "stray"  # whether it belongs to the pool
    SLAM = "slam"  # about the slam itself, or how it was filmed


@dataclass(frozen=True)
class Doubt:
    question: Question
    advice: str
    outline: Ellipse | None = None
    caveat: Caveat | None = None  # which doubt about the slam it is


@dataclass(frozen=True)
class Verdict:
    discs: tuple[DiscCall, ...]
    others: tuple[OtherThing, ...]
    missing: int | None  # None for an unknown pool
    flipped_power: int  # only what is certain
    most_power: int | None  # the most that a review could make it; None for no bound
    doubts: tuple[Doubt, ...]  # those that could change the result
    pool_calls: tuple[Call, ...] | None = None

    @property
    def needs_review(self) -> bool:
        return bool(self.doubts)

    @property
    def is_complete(self) -> bool:
        """Reading the faces would change nothing."""
        settled = (call.name and call.confidence > SURE and call.visible > SLIVER for call in self.discs)
        return not self.needs_review and all(settled)

    def moved(self, move: Callable[[Ellipse], Ellipse]) -> "Verdict":
        """With its outlines in another picture."""
        return replace(
            self,
            discs=tuple(replace(call, outline=move(call.outline)) for call in self.discs),
            others=tuple(replace(other, outline=move(other.outline)) for other in self.others),
            doubts=tuple(replace(doubt, outline=doubt.outline and move(doubt.outline)) for doubt in self.doubts),
        )


_ADVICE = {
    Question.HIDDEN: "discs may be hidden: uncover the pile {place}",
    Question.SIDE: "cannot tell which side of the disc {place} is up: uncover it, or call it",
    Question.POWER: "cannot read the POWER of the disc {place}: uncover it, or call it",
    Question.IDENTITY: "cannot tell whose disc lies {place}: say which one it is",
    Question.BORDER: "cannot tell whether the disc {place} lies in the field: say whether it counts",
    Question.LEAN: "the disc {place} leans: say whether it is on its edge",
    Question.STRAY: "cannot tell whether the round thing {place} was staked: take away what is not in the pool",
}


def place(outline: Ellipse, size: tuple[int, int]) -> str:
    column, row = (min(2, max(0, int(3 * at / side))) for at, side in zip((outline.x, outline.y), size, strict=True))
    return _PLACES[row][column]


def doubt_about(question: Question, outline: Ellipse, size: tuple[int, int]) -> Doubt:
    return Doubt(question, _ADVICE[question].format(place=place(outline, size)), outline)


def doubt_about_missing(count: int, pile: Ellipse | None, size: tuple[int, int]) -> Doubt:
    """A count of 0 means that one only may be missing."""
    subject = "one disc may be" if count == 0 else "one disc is" if count == 1 else f"{count} discs are"
    if pile is None:
        return Doubt(Question.MISSING, f"{subject} missing: say whether hidden or off the field")
    return Doubt(Question.HIDDEN, f"{subject} hidden: uncover the pile {place(pile, size)}", pile)
