"""In every round a disc shows one of its two faces. So the rounds say which side a face is, and whose reverse."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product
from statistics import fmean

import lap
import numpy as np

from slamvision.arrays import Array
from slamvision.judge.evidence import PLAUSIBLE, Likelihoods
from slamvision.judge.hypotheses import detours
from slamvision.judge.roster import Roster, SeenRound
from slamvision.sighting import Look

# In nats, for each round.
BOTH_SHOW = 6.0
NEITHER_SHOWS = 2.5  # a face may have been learned twice
ONE_UNKNOWN = 0.5  # the same, where some disc was not known again, or did not show
STRAY = 2.5  # against a face's being of no disc of the pool
PLAIN_STRAY = 5.0  # the same for a reverse whose print tells it from all the others, so that it was not learned twice

MOST = 8.0  # nats that the pattern may say about one face
OPEN_SIDE = 6.0  # nats; a face whose own looks say less is tried both ways
OTHER_DISCS = 0.3  # share of the showings; if more fit no disc, the discs have been changed
MOST_OPEN = 7  # such faces; each doubles the time
_NEVER = 1e4


class Attendance:
    """Which faces showed in each round, if the pool has that size."""

    def __init__(self, roster: Roster, rounds: Sequence[SeenRound], size: int) -> None:
        self.size, self.pool = size, rounds[-1].setting.pool
        self.views: dict[int, list[Likelihoods]] = {}
        tallies = []
        for showing in (seen.showing(size) for seen in rounds):
            known = [(roster.numbers[f], e) for f, e in zip(showing.faces, showing.case.evidences, strict=True) if f]
            for number, evidence in known:
                self.views.setdefault(number, []).append(evidence)
            tallies.append(Counter(number for number, _ in known))
        # The second copy of a design shows in the rounds that have two of it.
        copies = [(number, copy) for number in self.views for copy in range(roster.copies[number])]
        self.numbers, self.copies = np.array(copies, int).reshape(-1, 2).T
        self.shown = np.array([[tally[n] > copy for tally in tallies] for n, copy in copies]).reshape(-1, len(rounds))
        self.strays = np.array([PLAIN_STRAY if roster.is_distinct(n) and not copy else STRAY for n, copy in copies])
        self.leanings = {  # nats for each face's being a reverse, by itself
            number: fmean(view.side(Look.REVERSE) - view.side(Look.FRONT) for view in views)
            for number, views in self.views.items()
        }


class Pairing:
    """Of the faces that are not the Slammer's."""

    def __init__(self, attendance: Attendance, slammer: Collection[int]) -> None:
        kept = ~np.isin(attendance.numbers, list(slammer)) | (attendance.copies > 0)
        self._size, self._pool, self._views, self._numbers = (
            attendance.size,
            attendance.pool,
            attendance.views,
            attendance.numbers[kept],
        )
        self._leanings = {number: attendance.leanings[number] for number in self._numbers.tolist()}
        shown = np.vstack(
            [attendance.shown[kept], np.zeros(attendance.shown.shape[1])]
        )  # the last is a face that never showed
        gaps = np.where(shown.sum(axis=0) >= attendance.size, NEITHER_SHOWS, ONE_UNKNOWN)
        self._pairs = BOTH_SHOW * shown @ shown.T + ((1 - shown) * gaps) @ (1 - shown).T
        self._strays = np.append(attendance.strays[kept], 0) * shown.sum(axis=1)

    @property
    def misfit(self) -> float:
        """In nats. A face whose side is open may be either, or neither."""
        leanings = np.array([self._leanings[number] for number in self._numbers.tolist()])
        strays = self._strays * np.append(np.abs(leanings) >= OPEN_SIDE, True)
        return self._paired(leanings < OPEN_SIDE, leanings > -OPEN_SIDE, strays)[0]

    @cached_property
    def _ways(self) -> list[tuple[float, set[int]]]:
        """The cost of each way to choose the reverses."""
        leanings = self._leanings
        open_ = sorted((n for n in leanings if abs(leanings[n]) < OPEN_SIDE), key=lambda n: abs(leanings[n]))
        open_, others = open_[:MOST_OPEN], open_[MOST_OPEN:]
        if others and abs(leanings[others[0]]) < PLAUSIBLE:
            return []
        sure = {number for number, nats in leanings.items() if nats > 0 and number not in open_}
        ways = [{n for n, flips in zip(open_, way, strict=True) if flips} for way in product((0, 1), repeat=len(open_))]
        misfits = [self._matched(sure | way)[0] for way in ways]
        if min(misfits) > MOST + OTHER_DISCS * self._strays.sum():
            return []
        return [(cost - sum(leanings[n] for n in way), sure | way) for cost, way in zip(misfits, ways, strict=True)]

    def _matched(self, reverses: Collection[int]) -> tuple[float, list[int]]:
        is_reverse = np.isin(self._numbers, list(reverses))
        return self._paired(~is_reverse, is_reverse, self._strays)

    def _paired(self, is_front: Array, is_reverse: Array, strays: Array) -> tuple[float, list[int]]:
        """Makes as many discs as the pool has, of which some have a face that never showed. Gives their reverses."""
        size = self._size
        rows, columns = (np.append(np.flatnonzero(side), [-1] * size) for side in (is_front, is_reverse))
        costs = np.full((len(rows) + len(columns) - size,) * 2, _NEVER)
        costs[: len(rows), : len(columns)] = self._pairs[np.ix_(rows, columns)]
        costs[: len(rows), len(columns) :] = strays[rows, None]
        costs[len(rows) :, : len(columns)] = strays[columns]
        cost, _, holders = lap.lapjv(costs)
        return cost, [int(copy) for copy, row in zip(columns, holders, strict=False) if copy >= 0 and row < len(rows)]

    @cached_property
    def for_reverse(self) -> dict[int, float]:
        """Nats from the pattern alone, for each face whose side is open."""
        nats = {}
        for number, own in self._leanings.items():
            as_front, as_reverse = (
                min((cost for cost, reverses in self._ways if (number in reverses) == flipped), default=None)
                for flipped in (False, True)
            )
            if as_front is not None and as_reverse is not None:
                nats[number] = min(MOST, max(-MOST, as_front - as_reverse - own))
        return nats

    @cached_property
    def _reverses(self) -> list[int]:
        """The copies that are surely reverses, and seem to be of the pool."""
        copies = self._matched(min(self._ways, key=lambda way: way[0])[1])[1] if self._ways else []
        return [copy for copy in copies if self._leanings[self._numbers[copy]] >= OPEN_SIDE]

    def against_powers(self, shown: Collection[int]) -> dict[int, dict[int, float]]:
        """For each reverse of a round, nats against each staked POWER, as other reverses have used it up.

        What those of the round say of one another is left out, as that is weighed in the round.
        """
        copies = self._reverses if self._pool else []
        own = [copy for copy in copies if self._numbers[copy] in shown]
        if not own:
            return {}
        among_all, in_round, against = self._power_costs(copies), self._power_costs(own), {}
        for number, costs in in_round.items():
            nats = {power: among_all[number][power] - cost for power, cost in costs.items()}
            against[number] = {power: min(MOST, cost - min(nats.values())) for power, cost in nats.items()}
        return against

    def _power_costs(self, copies: Sequence[int]) -> dict[int, dict[int, float]]:
        """Of each staked POWER for each of those reverses, if they share the stakes out among them."""
        powers, numbers = [disc.power for disc in self._pool or ()], self._numbers[copies].tolist()
        costs = np.zeros((len(powers) + len(copies),) * 2)
        for row, (copy, number) in enumerate(zip(copies, numbers, strict=True)):
            read = {p: -fmean(view.power(p, Look.REVERSE) for view in self._views[number]) for p in set(powers)}
            costs[row, : len(powers)] = [min(MOST, read[power]) for power in powers]
            costs[row, len(powers) :] = min(MOST, 2 * self._strays[copy])  # it is another of them, learned twice
        extra = detours(costs, lap.lapjv(costs)[1])[:, : len(powers)]
        return {
            number: {power: float(extra[row, np.equal(powers, power)].min()) for power in set(powers)}
            for row, number in enumerate(numbers)
        }
