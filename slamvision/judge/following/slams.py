"""Whether there was a slam between two stills with a free field."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from slamvision.judge.following.motion import Point
from slamvision.judge.following.stack import Stack, discs_in_play, lone_stack_in, stack_in
from slamvision.judge.following.staying import also_in, unmoved
from slamvision.judge.following.still import Glimpse, Still, is_slammer, motion_up_to, side_of
from slamvision.judge.following.target import aimed_pile, stacked_at, struck_pile
from slamvision.judge.following.witness import Witness
from slamvision.sighting import Look, Sighting

BESIDE_STACK = 4.0  # radii between centres; nobody lays the Slammer down where it is in the way
AIMING = 7.0  # radii; a Slammer that is held high seems far to the side
SUDDEN_SECONDS = 2.2  # from the last pause to the result; spreading discs by hand takes longer
HANDLED_SECONDS = 1.5  # the arm that threw is gone sooner, so this one came back
LONGEST_FLIGHT_SECONDS = 6.0  # even a disc that rolls has fallen by then
PICK_UP_SECONDS = 1.5  # a Slammer that lay on the mat is not picked up, thrown and at rest any sooner
RESTACK_SECONDS = 2.5  # nobody gathers the pool, stacks it and slams in less
UNWATCHED_SECONDS = 2.0  # with no frame for longer, a stack may have been hit and its discs touched

MAYBE_MISS = "cannot tell a miss from the Slammer being laid down: say whether this was a slam"
MAYBE_TAKEN = "cannot tell a miss from the Slammer being picked up: say whether this was a slam"
MAYBE_SLAM = "the discs moved, but no throw was seen: say whether this was a slam"
NO_STACK = "no stack was seen before this: say whether it was a slam"
TOUCHED = "no clear picture came before the discs were touched: say what flipped"
UNWATCHED = "the discs moved while no picture came: say whether this was a slam, and what flipped"
SLOW_MOTION = "this looks like slow motion, in which a pause may pass for the rest: give the slowdown"


@dataclass(frozen=True)
class Slam:
    before: Still
    first: Still  # the first picture of its result
    stack: Stack | None
    caveats: tuple[str, ...]
    outbound: tuple[Point, ...] = ()

    def spares(self, witness: Witness) -> list[Sighting]:
        """The things of the first picture that lay there before, and so were not in the stack."""
        kept = unmoved(self.before, self.first, witness)
        return [sighting for sighting in kept if not (self.stack and self.stack.holds(sighting.outline, self.first))]


class Change:
    """From one still to a free one. `covered` are those between them, in which a hand was over the field."""

    def __init__(self, before: Still, covered: Sequence[Still], after: Still, witness: Witness) -> None:
        stack = lone_stack_in(before)
        if not stack and (index := stacked_at(before, covered, after, witness)) is not None:
            before, covered, stack = covered[index], covered[index + 1 :], lone_stack_in(covered[index])
        self._before, self._covered, self._after, self._witness = before, covered, after, witness
        self.motion = motion_up_to([*covered, after])
        if not stack and self.motion.thrown:
            stack = (
                struck_pile(before, after, witness) or stack_in(before) or aimed_pile(before, covered, after, witness)
            )
        self.stack = stack or stack_in(before)

    @cached_property
    def _kept(self) -> list[Sighting]:
        return unmoved(self._before, self._after, self._witness)

    @cached_property
    def _new_discs(self) -> list[Sighting]:
        return [disc for disc in self._after.discs if disc not in self._kept]

    @cached_property
    def landed_slammer(self) -> Sighting | None:
        return next((s for s in self._after.sightings if is_slammer(s) and s not in self._kept), None)

    @property
    def _slammer_lay_idle(self) -> bool:
        idle = any(is_slammer(kept) and kept not in self._after.spares for kept in self._kept)
        return idle and not self._slammer_used

    @property
    def _slammer_was_snatched(self) -> bool:
        """It lay in view, and was gone too soon for an ordinary throw."""
        lay = self._before.hand is None and any(map(is_slammer, self._before.sightings))
        gone = not any(map(is_slammer, self._after.sightings))
        return lay and gone and not self._covered and self.motion.seconds < PICK_UP_SECONDS

    @property
    def _slammer_is_beside_stack(self) -> bool:
        if not (self.stack and (slammer := self.landed_slammer)):
            return False
        place = self.stack.top.outline_in(self._after)
        return place.distance(slammer.outline) < BESIDE_STACK * place.radius

    @cached_property
    def _aimed(self) -> bool:
        """In the last pause before the result, a hand was over the stack or held something near it."""
        still = next((still for still in reversed(self._covered) if not self._shows_result(still)), None)
        if not (self.stack and still):
            return False
        place = self.stack.top.outline_in(still)
        held = [s for s in still.sightings if still.by_hand(s.outline) and not self.stack.holds(s.outline, still)]
        held = [s for s in held if not also_in(Glimpse(still, s), self._after, self._witness)]
        return still.by_hand(place) or any(place.distance(s.outline) < AIMING * place.radius for s in held)

    @property
    def _slammer_used(self) -> bool:
        return self._aimed or self.landed_slammer is not None

    @cached_property
    def _first(self) -> Still:
        return next((still for still in self._covered if self._shows_result(still)), self._after)

    @property
    def _sudden(self) -> bool:
        return self._first.motion.seconds < SUDDEN_SECONDS

    @property
    def may_hide_a_miss(self) -> bool:
        """The Slammer came and was not seen to be thrown."""
        slammer = self.landed_slammer
        return self._aimed or bool(self.stack and slammer and self._after.in_field(slammer.outline))

    @cached_property
    def _stayers(self) -> list[Sighting]:
        return [disc for disc in discs_in_play(self._after) if disc in self._kept]

    @property
    def unwatched(self) -> bool:
        """A whole slam fits between two of its frames."""
        gap = UNWATCHED_SECONDS + (0 if self.stack else RESTACK_SECONDS)
        return self.motion.longest_gap > gap and not self.motion.thrown

    @property
    def _scattered_anew(self) -> bool:
        scattered = len(self._new_discs) > 1 and not lone_stack_in(self._after)
        return scattered and not self._stayers and not self._slammer_lay_idle

    def slam(self) -> Slam | None:
        if not self.motion.arm and not self.motion.thrown:
            return None
        if self.stack and not self.stack.strays:
            intact = also_in(self.stack.top, self._after, self._witness)
            caveats = self._beside_stack() if intact else self._on_stack()
        else:
            caveats = self._among_discs()
        if self.unwatched and (caveats is not None or self._scattered_anew):
            caveats = (UNWATCHED,)
        return None if caveats is None else self._slam(caveats)

    def fresh_slam(self) -> Slam | None:
        """While a pile is being uncovered, a flicked disc must not pass for the next slam."""
        if self.unwatched and self.motion.longest_gap > UNWATCHED_SECONDS + RESTACK_SECONDS:
            return self.slam() if self._scattered_anew else None
        had_time = self.motion.seconds > RESTACK_SECONDS or self._slammer_used or len(self._new_discs) > 2
        stacked = self.stack and not self.stack.strays
        if not (self.motion.thrown and self.motion.arm and had_time) or self._slammer_lay_idle:
            return None
        return self.slam() if stacked or not self._stayers else None

    # Each of the next three gives the caveats of the slam, or None if there was none.

    def _beside_stack(self) -> tuple[str, ...] | None:
        if self.motion.thrown and self._slammer_was_snatched:
            return (MAYBE_TAKEN,)
        if self.motion.thrown:
            return (MAYBE_MISS,) if self._slammer_lay_idle else ()
        if self.motion.flights and (self.landed_slammer or (self._aimed and self._sudden)):
            return () if self._aimed and self._sudden else (MAYBE_MISS,)
        if self._aimed and self._sudden and self.landed_slammer:
            return (MAYBE_MISS,)
        return (MAYBE_MISS,) if self._slammer_is_beside_stack else None

    def _on_stack(self) -> tuple[str, ...] | None:
        if self.motion.thrown:
            return (MAYBE_SLAM,) if self._slammer_lay_idle else ()
        if len(self._new_discs) > 1 and not lone_stack_in(self._after):
            if self._slammer_lay_idle or (_laid_out(self._new_discs) and not (self._sudden and self._slammer_used)):
                return (MAYBE_SLAM,) if self.motion.free_flights else None
            return () if self._sudden or self.landed_slammer else (MAYBE_SLAM,)
        if self._slammer_is_beside_stack or (self._sudden and self._aimed):
            return () if self._sudden and self._aimed else (MAYBE_SLAM,)
        return None

    def _among_discs(self) -> tuple[str, ...] | None:
        if not self.motion.thrown or self._slammer_lay_idle:
            return None
        more = len(self._after.discs) > len(self._before.discs)
        if self.stack and not self._new_discs and not stack_in(self._before):  # only the aim says that it is one
            return (NO_STACK,)
        if self.stack and (self.landed_slammer or more):
            return () if self.landed_slammer or self.stack.strays == 1 else (NO_STACK,)
        if self.stack and self.stack.strays == 1 and len(self._after.discs) == len(self._before.discs):
            return (MAYBE_MISS,)  # the other disc may be the Slammer
        if len(self._stayers) >= len(self._new_discs):
            return None
        burst = more and self._sudden and len(self._new_discs) > 2  # no hand lays out so fast
        if lone_stack_in(self._after) or (_laid_out(self._new_discs) and not (self.landed_slammer or burst)):
            return None
        if self.landed_slammer and self._before.hand is not None:  # the recording began with the hand over the stack
            return ()
        flipped = any(side_of(disc) is Look.REVERSE for disc in self._new_discs)
        return (NO_STACK,) if self.landed_slammer or flipped or burst else None

    def _slam(self, caveats: tuple[str, ...]) -> Slam:
        first, stills = self._first, [*self._covered, self._after]
        motion = motion_up_to(stills[: stills.index(first) + 1])
        missed = self.stack and also_in(self.stack.top, self._after, self._witness)
        if motion.handled_seconds > HANDLED_SECONDS and not missed:
            caveats += (TOUCHED,)
        if motion.flight_seconds > LONGEST_FLIGHT_SECONDS:
            caveats += (SLOW_MOTION,)
        return Slam(self._before, first, self.stack, caveats, motion.outbound)

    def _shows_result(self, still: Still) -> bool:
        """A hand may hold a Slammer that looks like a disc, but that one does not stay where it is."""
        return any(also_in(Glimpse(self._after, disc), still, self._witness) for disc in self._new_discs)


def _laid_out(discs: Sequence[Sighting]) -> bool:
    """As stakes are shown: side by side, all the same way up."""
    apart = all(a.outline.distance(b.outline) > 1.9 * a.outline.radius for a, b in combinations(discs, 2))
    return apart and len({side_of(disc) for disc in discs}) == 1
