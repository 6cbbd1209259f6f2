"""People's own call of a round, laid over the camera's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from slamvision.rules.discs import Call, Disc, Reason, State
from slamvision.rules.errors import AmbiguousError, InvalidError
from slamvision.rules.stakes import Pool


@dataclass(frozen=True)
class Mention:
    """A pool disc as people speak of it: by POWER, and by name or owner where that matters."""

    power: int
    name: str | None = None
    owner: str | None = None

    def fits(self, disc: Disc) -> bool:
        name_fits = self.name is None or disc.name in (None, self.name)
        return self.power == disc.power and name_fits and self.owner in (None, disc.owner)

    def __str__(self) -> str:
        return " ".join(part for part in (self.owner and f"{self.owner}'s", self.name, str(self.power)) if part)


def uncalled(pool: Pool) -> tuple[Call, ...]:
    """The calls for a round that nobody has seen."""
    return tuple(Call(disc, State.NEUTRAL, Reason.AMBIGUOUS) for disc in pool)


def overrule(
    calls: Sequence[Call],
    flipped: Sequence[Mention] | None,
    neutral: Sequence[Mention] | None,
    *,
    identity_matters: bool,
) -> tuple[Call, ...]:
    """Apply the lists that people gave. `flipped` is complete; `neutral` without it adds to the camera's calls.

    A disc keeps the reason AMBIGUOUS where the lists leave its side unknown.
    """
    wanted = Counter((mention, State.REVERSE_UP) for mention in flipped or ())
    wanted.update((mention, State.NEUTRAL) for mention in neutral or ())
    rest = list(calls)
    called: list[Call] = []
    # Precise mentions choose first, so that a bare POWER cannot take their disc.
    for mention, state in sorted(wanted, key=lambda each: (each[0].name is None, each[0].owner is None)):
        # On its own, a list of neutral discs is the answer to the camera's doubts.
        likeliest = Reason.AMBIGUOUS if flipped is None else state
        for call in _choose(mention, wanted[mention, state], state, likeliest, rest, identity_matters):
            rest.remove(call)
            called.append(Call(call.disc, state))
    if flipped is not None:
        rest = [
            call if neutral is None and _plainly_neutral(call) else Call(call.disc, State.ARTWORK_UP) for call in rest
        ]
    return (*called, *rest)


def _choose(
    mention: Mention, count: int, state: State, likeliest: State | Reason, calls: list[Call], identity_matters: bool
) -> list[Call]:
    def unlikeliness(call: Call) -> tuple[bool, bool, bool]:
        seen = Reason.AMBIGUOUS if call.reason is Reason.AMBIGUOUS else call.state
        return mention.name not in (None, call.disc.name), seen is not likeliest, seen not in (state, Reason.AMBIGUOUS)

    candidates = sorted((call for call in calls if mention.fits(call.disc)), key=unlikeliness)
    if len(candidates) < count:
        raise InvalidError(f"the call names {mention} more often than the pool holds it")
    chosen, passed_over = candidates[:count], candidates[count:]
    cut = unlikeliness(chosen[-1])
    if identity_matters and passed_over and unlikeliness(passed_over[0]) == cut:
        rivals = dict.fromkeys(f"{call.disc.owner}'s {call.disc}" for call in candidates if unlikeliness(call) == cut)
        if len(rivals) > 1:
            raise AmbiguousError(f"{mention} could be {' or '.join(rivals)}: give its name or owner")
    return chosen


def _plainly_neutral(call: Call) -> bool:
    return call.state is State.NEUTRAL and call.reason is not Reason.AMBIGUOUS
