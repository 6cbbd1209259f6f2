"""What is known before a slam."""

from dataclasses import dataclass

from slamvision.arrays import Array
from slamvision.rules import Mode, OnBorder, Pool
from slamvision.sighting import Throwing


@dataclass(frozen=True)
class Known:
    """A design of the catalog, and which of its faces are enrolled."""

    name: str | None
    power: int | None
    has_front: bool = False
    has_reverse: bool = False


@dataclass(frozen=True)
class PoolCount:
    """One account of a pool that nobody has stated."""

    discs: int
    disc_as_slammer: bool = False
    cost: float = 0.0  # nats behind the likeliest account


def throwing(count: PoolCount | None) -> Throwing:
    return (count.discs, count.disc_as_slammer) if count else None


@dataclass(frozen=True, eq=False)
class Setting:
    size: tuple[int, int]  # of the picture
    pool: Pool | None = None
    mode: Mode = Mode.TRAINING
    field: Array | None = None  # the border's points, in pixels; None makes all of the picture field
    on_border: OnBorder = OnBorder.NEUTRAL
    designs: tuple[Known, ...] = ()
    slammer_faces: int = 0  # how many are enrolled
    spares_left_out: bool = False  # what lay there before the slam is not among the sightings
    slammer_away: bool = False  # it is no ordinary disc, and is not among them either
    flown: int = 0  # things that were seen to fly out of the picture, unless a disc may as well be hidden
    field_agreed: bool = True  # false for a border that was found in the picture
    rough_fields: tuple[Array, ...] = ()  # with no border: where the mat seemed to lie, in one picture each
    counts: tuple[PoolCount, ...] = ()  # of an unknown pool, as play has shown it; the likeliest first
    slammer_flew: bool = False  # something flew out of the picture that may have been it

    def discs_flown(self, slammer_shows: bool = False) -> int:
        return max(0, self.flown - (self.slammer_flew and not slammer_shows))
