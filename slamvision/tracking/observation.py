"""What the tracker is told of one frame. Places are in the first frame's pixels, and seconds are those of real life."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from slamvision.geometry import Ellipse
from slamvision.round_evidence import Arm
from slamvision.sighting import Sighting

Point = tuple[float, float]

SPOTTING_SECONDS = 0.85  # from a throw to its being told of


@dataclass(frozen=True, eq=False)
class Arrival:
    """A round thing has been found lying still."""

    sighting: Sighting
    after: float  # when its place was last seen without it
    since: float  # from when it has lain in the open; negative if the first look found it
    by_hand: bool = False  # the last thing that moved there was a limb
    resemblances: Mapping[Sighting, float] = field(default_factory=dict)  # nats for its being that face
    again: Sighting | None = None  # an earlier view of it, lying just so
    overlooked: bool = False  # the first frame shows it just so


@dataclass(frozen=True)
class Flight:
    """A small thing was here, and in the next frame it was not."""

    time: float
    place: Point
    chance: float  # that it was a round thing with no hand on it
    leaving: bool = False  # so near the picture's edge that the next frame may not show it


@dataclass(frozen=True)
class Throw:
    """Arms and things have moved as they do when the Slammer lands."""

    time: float
    chance: float


def blended(arms: Sequence[Arm]) -> Arm:
    """By their weights, which add up."""
    if not (total := sum(arm.weight for arm in arms)):
        return Arm(0.0, (0.0, 0.0), (0.0, 0.0, 0.0))
    traits = zip(*([arm.weight / total * each for each in (*arm.way, *arm.colour)] for arm in arms), strict=True)
    x, y, *colour = map(sum, traits)
    return Arm(total, (x, y), tuple(colour))


@dataclass(frozen=True)
class Sought:
    """The faces whose resemblance to the next arrivals matters to the tracker."""

    anywhere: tuple[Sighting, ...] = ()
    nearby: tuple[Sighting, ...] = ()  # only to what lies about where they did
    stack: bool = False  # one is awaited, and may show for a single frame between two hands
    target: Ellipse | None = None  # the likeliest stack, if few things lie in the field
    piles: int = 0


@dataclass(frozen=True, eq=False)
class Observation:
    time: float
    arrivals: tuple[Arrival, ...] = ()
    departures: frozenset[Sighting] = frozenset()  # each by its latest view, as in the next two
    covered: frozenset[Sighting] = frozenset()  # this frame does not show that they still lie there
    reached: frozenset[Sighting] = frozenset()  # a limb is near enough to move them
    flights: tuple[Flight, ...] = ()
    stirring: bool = False  # loose things move, or have stopped and are yet to be looked at
    aim: Point | None = None  # where a hand holds a round thing
    throw: Throw | None = None  # a moment ago
    arm: Arm | None = None
    limbs: Ellipse | None = None  # around what they hide of the field
    unexplained: bool = False  # something has come to lie in the field in which no round thing was found
    unseen: float = 0.0  # seconds before this frame for which the field did not show
    blind: bool = False  # nor does it now
