"""Where the field lies in a picture: as the players agreed it, or as its mat shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.errors import InputError
from slamvision.geometry import Ellipse, depth_in
from slamvision.rules import OnBorder
from slamvision.sighting import Sighting, View
from slamvision.vision.border import find_border, find_borders, if_played_on
from slamvision.vision.detector import MAT_RADIUS

FIELD_REACH = (0.68, 1.2)  # of a picture's sides; beyond these both ways, a field was drawn on, say, 720p for 1080p
USUAL_OBLONG = 1.2  # a mat's length over the picture's shorter side
FEWEST_ON_ROUGH = 0.25  # share of the things; lower than for a border, as it only brings questions
SET_SIZE = "set field_size in the match file"


@dataclass(frozen=True, eq=False)
class AgreedField:
    border: Array | None = None  # None leaves it to be found in the picture
    size: tuple[int, int] | None = None  # of the picture that it was drawn on
    on_border: OnBorder = OnBorder.NEUTRAL

    @property
    def is_unsized(self) -> bool:
        return self.border is not None and self.size is None

    def within(
        self, size: tuple[int, int], source: str, warn: Callable[[str], None], other_sizes: bool = False
    ) -> Array | None:
        """The border in the pixels of a picture of that size. `other_sizes` says that the match has had such too."""
        if self.border is None or self.size == size:
            return self.border
        shape = "{}×{}".format(*size)
        if self.size is None:
            if (self.border.mean(axis=0) > size).any():
                raise InputError(source, f"the field lies outside this {shape} picture; set field_size")
            if other_sizes or self.may_not_fit(size):
                warn(f"{source}: the field may not be meant for {shape} pictures; {SET_SIZE}")
            return self.border
        scale, drawn = np.divide(size, self.size), "{}×{}".format(*self.size)
        if abs(scale[0] / scale[1] - 1) > 0.02:
            cause = f"is {shape}, but the field was drawn at {drawn}, which is another shape; draw the field again"
            raise InputError(source, cause)
        warn(f"{source}: the field was drawn at {drawn}, and is scaled to {shape}")
        return np.asarray(self.border * scale)

    def may_not_fit(self, size: tuple[int, int]) -> bool:
        """Whether a border that states no size of picture seems to belong to another one."""
        if self.border is None or self.size is not None:
            return False
        reach = self.border.max(axis=0) / size
        return bool(reach.max() < FIELD_REACH[0] or reach.min() > FIELD_REACH[1])


def found_field(picture: Picture, view: View) -> Array | None:
    return find_border(picture, [sighting.outline for sighting in small_things(view)])


def photo_fields(picture: Picture, view: View) -> tuple[Array | None, tuple[Array, ...]]:
    """The border, or else where a mat roughly lies, if one seems to."""
    things = [sighting.outline for sighting in small_things(view)]
    found, rough = find_borders(picture, things)
    found, rough = if_played_on(found, things), if_played_on(rough, things, FEWEST_ON_ROUGH)
    return found, (rough,) if found is None and rough is not None else ()


def search_field(picture: Picture, view: View) -> tuple[Array | None, Array]:
    """The border, and where the mat roughly lies. The things may be spares beside it, so they are no check."""
    found, rough = find_borders(picture, [sighting.outline for sighting in small_things(view)])
    return found, _usual_mat(view.size) if rough is None else rough


def _usual_mat(size: tuple[int, int]) -> Array:
    """Mats are about square, so the two ends of a picture that holds one are likely to be floor."""
    half = np.minimum(np.divide(size, 2), USUAL_OBLONG * min(size) / 2)
    return np.asarray(np.divide(size, 2) + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)])


def holds_play(border: Array, stacks: Sequence[Ellipse]) -> bool:
    """A knee beside the mat and a wedge of its print have plain borders too, but no stack stands well within them."""
    clear = [depth_in(border, np.array([(stack.x, stack.y)]))[0] > stack.radius for stack in stacks]
    return bool(2 * sum(clear) >= len(clear))


def small_things(view: View) -> tuple[Sighting, ...]:
    return tuple(sighting for sighting in view.sightings if sighting.outline.radius < MAT_RADIUS * min(view.size))
