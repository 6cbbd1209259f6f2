"""Which pile a throw was meant for, where no free still showed a stack and nothing else."""

from collections.abc import Sequence

from slamvision.judge.following.stack import Stack, discs_in_play, lone_stack_in, stack_of
from slamvision.judge.following.staying import also_in, unmoved
from slamvision.judge.following.still import Glimpse, Still, held_slammers, motion_up_to, side_of
from slamvision.judge.following.witness import Witness
from slamvision.sighting import Look

NEAR_STACK = 4.0  # radii; further off, a held Slammer may be on its way to being laid down
MOST_SPARES = 2  # discs, or rings in the mat, beside a stack that does not show its height


def stacked_at(before: Still, covered: Sequence[Still], after: Still, witness: Witness) -> int | None:
    """The last of `covered` with a stack that was then thrown at. Quick players stack and aim in one go."""
    for index in reversed(range(len(covered))):
        stack, thrown = lone_stack_in(covered[index]), motion_up_to([*covered[index + 1 :], after]).thrown
        if stack and thrown and not _is_spare(stack.top, before, after, witness):
            return index
    return None


def struck_pile(before: Still, after: Still, witness: Witness) -> Stack | None:
    """The one pile that a throw has scattered."""
    if len(after.discs) <= len(before.discs):
        return None
    gone = [disc for disc in discs_in_play(before) if not also_in(Glimpse(before, disc), after, witness)]
    stack = stack_of(gone, before)
    return stack if stack and not stack.strays else None


def aimed_pile(before: Still, covered: Sequence[Still], after: Still, witness: Witness) -> Stack | None:
    """Among a few fronts, the one that the Slammer was held over, if it was then hit or nothing was."""
    discs = [Glimpse(before, disc) for disc in discs_in_play(before)]
    aims = [(still, slammer) for still in covered for slammer in held_slammers(still)]
    if not aims or not 1 < len(discs) <= MOST_SPARES + 1 or any(side_of(d.sighting) is Look.REVERSE for d in discs):
        return None
    still, slammer = aims[-1]
    top = min(discs, key=lambda disc: disc.outline_in(still).distance(slammer))
    if top.outline_in(still).distance(slammer) >= NEAR_STACK * top.sighting.outline.radius:
        return None
    hit = not also_in(top, after, witness)
    return Stack(top, len(discs) - 1) if hit or set(after.discs) <= set(unmoved(before, after, witness)) else None


def _is_spare(disc: Glimpse, before: Still, after: Still, witness: Witness) -> bool:
    """It seemed to be alone, but the hand hid the stack: another disc is back, or has scattered."""
    if not (also_in(disc, before, witness) and also_in(disc, after, witness)):
        return False
    others = (Glimpse(before, other) for other in discs_in_play(before))
    hidden = [other for other in others if disc.still.under_hand(other.outline_in(disc.still))]
    scattered = len(after.discs) > len(before.discs)
    return any(scattered or also_in(other, after, witness) for other in hidden)
