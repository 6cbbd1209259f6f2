"""How many discs a match has, and which faces are those of the Slammer. It has two, and they show in no other role."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median_high

import numpy as np

from slamvision.arrays import Array
from slamvision.judge.evidence import SIDES
from slamvision.judge.hypotheses import SEEN_TO_FLY, UNSEEN, WEIGHED, as_slammer, slammer_unseen
from slamvision.judge.pairing import Attendance, Pairing
from slamvision.judge.recall import LearnedFace
from slamvision.judge.roster import Roster, SeenRound
from slamvision.judge.setting import PoolCount, throwing
from slamvision.round_evidence import DiscTrack
from slamvision.sighting import Look, Throwing

# In nats.
DISC_AS_SLAMMER = 3.0
WILD_ROUND = 7.0  # the most that one round counts against an account, as the tracker may have lost its way in it
STACKED = 9.0  # against a face's being the Slammer's, once it has topped the stack
HELD = 4.0  # against a face's not being the Slammer's, each time that a hand has aimed with it
UNEQUAL_STAKES = 5.0  # against a pool that cannot be halved
DOUBLE = 2.0  # against one disc's having been followed as two
MISTAKEN = 5.0  # against one face's having been taken for another, or not known again
MISPAIRED = 7.0  # the most that counts against the other faces, for not making whole discs
ANY_FACE = 9.0  # against the Slammer's having no faces of its own: players swap it, or the pool holds its twin

FEWEST_DISCS = 2
OFTEN_HELD = 2  # throws; a hand may once seem to hold the stack's top, but more often that was a Slammer that lay ready
MOST_PAIRINGS = 60
NONE = -1  # the number of a face that has never shown


@dataclass(frozen=True)
class _Round:
    """What one round costs, for each pair of faces that the Slammer may have, and if it may have any."""

    pairs: Array
    any_face: float
    looks: dict[int, float]  # against each face's being the Slammer's; the same in every round, so it counts once


@dataclass(frozen=True)
class _Account:
    count: PoolCount | None  # None where the stakes are known
    rounds: dict[tuple[DiscTrack, ...], _Round]  # by their tracks
    pairs: Array  # of all rounds, as in one
    any_face: float
    looks: Array

    @property
    def totals(self) -> Array:
        return np.asarray(self.pairs + self.looks[:, None] + self.looks)

    @property
    def cost(self) -> float:
        return min(float(self.totals.min()), self.any_face)


class Counting:
    def __init__(
        self, roster: Roster, scatters: Sequence[SeenRound], misses: Sequence[SeenRound], throws: Sequence[SeenRound]
    ) -> None:
        self._roster = roster
        numbers = np.array(
            [roster.numbers[face] for seen in throws if (face := seen.aimed_with) in roster.numbers], int
        )
        self._against_kind = {  # by whether an ordinary disc is the Slammer
            True: DISC_AS_SLAMMER + HELD * sum(seen.aimed_with_special for seen in throws),
            False: HELD / 2 * sum(seen.aimed_with_disc for seen in throws),  # a special one may bear a picture
        }
        holds = np.bincount(numbers, minlength=len(roster.faces) + 1)
        is_top = np.array([*(any(face.topped_stack for face in each) for each in roster.faces), False])
        self._is_top = is_top & (holds < OFTEN_HELD)
        held = HELD * holds * ~self._is_top
        if not held.any():  # a stranger may also be a face that was too blurred to be known
            held[NONE] = HELD / 2 * sum(seen.aimed_with_stranger for seen in throws)
        self._held = held.sum() - held[:, None] - held * (1 - np.eye(len(held)))
        fronts = [number for number in range(len(roster.faces)) if roster.look(number) is Look.FRONT]
        self._held[fronts, NONE] = self._held[NONE, fronts] = self._held[fronts, fronts]  # the stranger is its front
        self._alone = np.array([*(copies == 1 for copies in roster.copies), False])
        self._stacked = STACKED * self._alone * self._is_top
        counts = _conceivable(scatters)
        self._slammers = {(seen, n): list(_slammers(seen, n)) for seen in (*scatters, *misses) for n in counts}
        self._most: dict[SeenRound, float] = {}
        for (seen, _), slammers in self._slammers.items():
            most = min(rest + look for _, rest, look in slammers) + WILD_ROUND
            self._most[seen] = min(most, self._most.get(seen, most))
        accounts = sorted(self._with_pairings([*map(self._account, counts)], scatters), key=lambda each: each.cost)
        least = accounts[0].cost
        self._accounts = [account for account in accounts if account.cost < least + WEIGHED]
        self.counts = tuple(replace(a.count, cost=a.cost - least) for a in self._accounts if a.count)

    @property
    def slammer(self) -> set[int]:
        """Its likeliest faces."""
        totals = self._accounts[0].totals
        return {int(number) for number in np.unravel_index(totals.argmin(), totals.shape)} - {len(totals) - 1}

    def against_slammer(self, seen: SeenRound) -> dict[LearnedFace, dict[Throwing, float]]:
        """From the other rounds, for each face of this one: its being the Slammer, beside the Slammer's being none."""
        numbers = {f: self._roster.numbers[f] for f in seen.known.values() if f and f in self._roster.numbers}
        is_shown = np.isin(np.arange(len(self._alone)), list(numbers.values()))
        in_pool, against = MISTAKEN * (is_shown & self._alone), {}
        not_held = np.zeros(len(is_shown))  # even where players swap Slammers, this one was in the hand
        if (held := seen.aimed_with) in numbers and not self._is_top[numbers[held]]:
            not_held += MISTAKEN * (np.arange(len(is_shown)) != numbers[held])
        for account in self._accounts:
            pairs, any_face = account.pairs, account.any_face
            if own := account.rounds.get(seen.evidence.tracks):
                pairs, any_face = pairs - own.pairs, any_face - own.any_face
            looks = account.looks * ~is_shown
            others = pairs + looks[:, None] + looks + in_pool
            none = float((others + in_pool[:, None]).min())
            each = np.minimum(others.min(axis=1), self._stacked + np.minimum(none + MISTAKEN, any_face + not_held))
            against[throwing(account.count)] = each - min(none, any_face + not_held[NONE])
        return {face: {key: float(each[n]) for key, each in against.items()} for face, n in numbers.items()}

    def _account(self, count: PoolCount | None) -> _Account:
        weighed = {seen.evidence.tracks: self._weighed(seen, count) for seen in self._most}
        size, rounds = len(self._alone), weighed.values()
        looks = [[each.looks[number] for each in rounds if number in each.looks] or [0.0] for number in range(size)]
        sides = [*map(self._roster.look, range(size - 1)), None]
        same_side = np.array([[side is not None and side is other for other in sides] for side in sides])
        pairs = self._stacked[:, None] + self._stacked + MISTAKEN * same_side + sum(each.pairs for each in rounds)
        pairs += self._held
        pairs[range(size - 1), range(size - 1)] = np.inf
        kind = self._against_kind[count.disc_as_slammer] if count else 0.0
        unequal = UNEQUAL_STAKES * (self._unequal(count) if count else np.zeros(1))
        any_face = ANY_FACE + kind + sum(each.any_face for each in rounds) + float(unequal.min())
        return _Account(count, weighed, pairs + kind + unequal, any_face, np.array([*map(np.mean, looks)]))

    def _with_pairings(self, accounts: list[_Account], scatters: Sequence[SeenRound]) -> list[_Account]:
        """The other faces must make whole discs. That takes long to work out, so only the likeliest are tried."""
        least, pool = min(account.cost for account in accounts), scatters[-1].setting.pool
        likeliest = sorted(
            (float(totals[first, second]), at, first, second)
            for at, totals in enumerate(account.totals for account in accounts)
            for first, second in np.argwhere(np.triu(totals < least + WEIGHED)).tolist()
        )[:MOST_PAIRINGS]
        if len(likeliest) < 2:
            return accounts
        sizes = [account.count.discs if account.count else len(pool or ()) for account in accounts]
        attendances = {size: Attendance(self._roster, scatters, size) for size in {sizes[a] for _, a, *_ in likeliest}}
        misfits = np.zeros((len(accounts), *accounts[0].pairs.shape))
        tried = [Pairing(attendances[sizes[at]], faces).misfit for _, at, *faces in likeliest]
        best = min(zip(likeliest, tried, strict=True), key=lambda each: each[0][0] + each[1])[1]
        for (_, at, first, second), misfit in zip(likeliest, tried, strict=True):
            misfits[at, [first, second], [second, first]] = min(max(misfit - best, 0.0), MISPAIRED)
        return [replace(account, pairs=account.pairs + more) for account, more in zip(accounts, misfits, strict=True)]

    def _weighed(self, seen: SeenRound, count: PoolCount | None) -> _Round:
        size = len(self._alone)
        own, in_pool, looks = np.full(size, np.inf), np.zeros(size), dict[int, float]()
        other = any_face = math.inf
        for face, rest, look in self._slammers[seen, count]:
            number = self._roster.numbers[face] if face else NONE
            any_face = min(any_face, rest + look + self._stacked[number])
            other = min(other, rest + (look if face is None else MISTAKEN + max(look, 0.0)))
            if face:
                own[number], in_pool[number], looks[number] = min(own[number], rest), MISTAKEN, look
        in_pool *= self._alone
        one = own[:, None] + in_pool
        pairs = np.minimum(np.minimum(one, one.T), other + in_pool[:, None] + in_pool)
        return _Round(np.minimum(pairs, self._most[seen]), min(any_face, self._most[seen]), looks)

    def _unequal(self, count: PoolCount) -> Array:
        """For each pair of faces, whether all the other reverses have been read and make no two equal stakes."""
        roster = self._roster
        powers, pool = [*map(roster.power, range(len(roster.faces))), None], roster.powers

        def without(power: int | None) -> bool:
            rest = [*pool[: pool.index(power)], *pool[pool.index(power) + 1 :]] if power else pool
            return len(rest) == count.discs and not can_be_halved(rest)

        is_read, by_power = np.array([power is not None for power in powers]), {p: without(p) for p in set(powers)}
        unequal = np.array([by_power[power] for power in powers])
        return np.where(is_read[:, None], unequal[:, None], unequal)


def _conceivable(scatters: Sequence[SeenRound]) -> list[PoolCount | None]:
    setting = scatters[-1].setting
    if setting.pool:
        return [None]
    shown = [sum(face.is_disc for face in seen.faces.values()) for seen in scatters]
    usual = median_high(shown)
    sizes = sorted({max(FEWEST_DISCS, size) for size in (*range(usual - 2, usual + 3), max(shown), max(shown) + 1)})
    return [PoolCount(size, kind) for size in sizes for kind in ((False,) if setting.slammer_faces else (False, True))]


def _slammers(seen: SeenRound, count: PoolCount | None) -> Iterator[tuple[LearnedFace | None, float, float]]:
    """Each thing as the Slammer, and then none: its face, what the rest of the round costs, and what its look does."""
    if seen.thrown:
        evidence, face = seen.thrown
        yield face, 0.0, max(map(evidence.side, SIDES)) - as_slammer(evidence, seen.setting, count)
        return
    size = count.discs if count else len(seen.setting.pool or ())
    showing = seen.showing(size)
    case, (as_disc, as_other) = showing.case, showing.weights
    usual = np.maximum(as_disc, as_other)
    unseen = [0.0] * case.setting.discs_flown() + [min(UNSEEN, case.missing_cost)] * size
    costs = np.tile(np.append(as_other - as_disc, unseen), (len(usual) + 1, 1))  # of joining the pool
    costs[range(len(usual)), range(len(usual))] = np.inf
    costs[:-1, -1] -= SEEN_TO_FLY * case.setting.slammer_flew  # if the Slammer shows, what flew was a disc
    rests = np.sort(costs)[:, :size].sum(axis=1) + (usual - as_other).sum() - np.append(usual - as_other, 0)
    rests -= DOUBLE * len(usual)
    for face, rest, evidence, weight in zip(showing.faces, rests.tolist(), case.evidences, usual, strict=False):
        yield face, rest, weight - as_slammer(evidence, case.setting, count)
    yield None, rests[-1], slammer_unseen(case.setting, count)


def can_be_halved(powers: Sequence[int]) -> bool:
    """Into two equal stakes."""
    sums = {0}
    for power in powers:
        sums |= {total + power for total in sums}
    return sum(powers) / 2 in sums
