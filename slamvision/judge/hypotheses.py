"""The plausible ways to explain a picture. A hypothesis gives every sighting a role."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import lap
import numpy as np

from slamvision.arrays import Array
from slamvision.judge.evidence import PLAUSIBLE, SIDES, Likelihoods, either, plain
from slamvision.judge.placement import Placement
from slamvision.judge.setting import PoolCount, Setting, throwing
from slamvision.rules import Disc
from slamvision.sighting import Look, Sighting

# How unlikely each thing is before anything is seen, in nats.
SPARE_BESIDE_FIELD = 1.5
SPARE_IN_FIELD = 6.0  # players clear the field
SPARE_COME_SINCE = 7.0  # where those that lay there before the slam have been left out
SPARE_ANYWHERE = 3.0  # where no field is known
PORTRAIT = 1.0  # a front that is printed on the mat; weighed only where there seem to be such, and one more is likely
CLUTTER = 2.0
CLUTTER_LIKE_A_DISC = 1.5  # more, in the field and of just the discs' size
SLAMMER_UNSEEN = 2.5  # it may bounce away, or be picked up
SLAMMER_AWAY = 0.5  # the same where the pool is only counted: some tables never show it, and that must prove little
UNSEEN = 4.5  # against a disc's not showing in one round; that is far commoner than a stray one in the field
FLOWN_UNSEEN = 3.5  # the same, where the Slammer could stand in for it; one in 20 rounds loses a disc, often unseen
SEEN_TO_FLY = 2.2  # for its being away, if something left the picture
SLAMMER_MISTAKEN = 6.0  # what is plainly a disc is the Slammer that is known to look otherwise
OTHER_DESIGN = 2.5  # a staked disc is none of the enrolled designs of its POWER
NEW_DESIGN = 1.0  # the same, where the pool is unknown
SECOND_SLAMMER = 3.0  # where the pool is unknown; a known pool allows only one
STAND_IN = 2.0  # a dubious thing has taken the place of an unseen disc
WEIGHED = 9.0  # hypotheses this unlikely still count towards a confidence
_NEVER = 1e4


@dataclass(frozen=True)
class Role:
    look: Look
    staked: bool = False
    disc: Disc | None = None  # where the pool is known
    power: int | None = None
    name: str | None = None


@dataclass(frozen=True)
class Hypothesis:
    roles: tuple[Role, ...]
    cost: float = 0.0  # nats behind the best hypothesis
    pool_size: int = 0  # where it is known or counted

    @property
    def plausible(self) -> bool:
        return self.cost < PLAUSIBLE


Options = dict[Role, float]  # with the weight of each


def unstaked(evidence: Likelihoods, lie: Placement, setting: Setting) -> Options:
    clutter = either([evidence.look(Look.OTHER), evidence.look(Look.SLAMMER) - (2 if evidence.disc_sized else 0.5)])
    clutter -= CLUTTER + CLUTTER_LIKE_A_DISC * (evidence.disc_sized and not lie.outside)
    options = {Role(Look.OTHER): either([clutter, evidence.phantom(), evidence.portrait() - PORTRAIT])}
    spare = SPARE_ANYWHERE if setting.field is None else SPARE_BESIDE_FIELD if lie.outside else SPARE_IN_FIELD
    if setting.spares_left_out:
        spare = SPARE_COME_SINCE
    for side in SIDES:
        twins = [evidence.known(index, side) - 3.5 for index in evidence.candidates()]
        options[Role(side)] = either([evidence.side(side), *twins]) - spare
    return options


def _as_disc(evidence: Likelihoods, disc: Disc, side: Look, setting: Setting, designs: list[int]) -> float:
    """`designs` are those of the catalog that the disc may be."""
    unknown = evidence.side(side) + evidence.power(disc.power, side) + evidence.name(disc.name)
    if not designs:
        return unknown
    pointed_at = set(evidence.candidates())
    weights = [evidence.known(index, side, disc.power) for index in designs if disc.name or index in pointed_at]
    if disc.name:
        return max(weights)
    return either([unknown - OTHER_DESIGN * any(setting.designs[index].has_front for index in designs), *weights])


def _designs_of(disc: Disc, setting: Setting) -> list[int]:
    return [
        index
        for index, known in enumerate(setting.designs)
        if known.power in (disc.power, None) and (not disc.name or plain(known.name or "") == plain(disc.name))
    ]


def detours(costs: Array, columns: Array) -> Array:
    """For each row and column, how much more the best assignment costs that joins them."""
    rows = np.argsort(columns)
    moves = costs[rows] - costs[rows, np.arange(len(rows))][:, None]  # the holder of one column takes another
    for via in range(len(moves)):
        moves = np.minimum(moves, moves[:, via, None] + moves[via])
    extra: Array = costs - costs[np.arange(len(columns)), columns][:, None] + moves[:, columns].T
    return extra


class Assignment:
    """Of sightings to the pool's discs, the Slammer, or neither. Without a pool, a count says how many discs it has."""

    def __init__(
        self,
        evidences: Sequence[Likelihoods],
        lies: Sequence[Placement],
        setting: Setting,
        missing_cost: float,
        count: PoolCount | None = None,
    ) -> None:
        self._evidences, self._offset = evidences, count.cost if count else 0.0
        self._discs: Sequence[Disc | None] = [None] * count.discs if count else setting.pool or ()
        designs = {disc: _designs_of(disc, setting) for disc in set(self._discs) if disc}
        self._cells: list[list[Options]] = []  # columns: the pool's discs, the Slammer, and "something else"
        for evidence, lie in zip(evidences, lies, strict=True):
            as_disc: dict[Disc | None, Options] = {
                disc: {
                    Role(side, True, disc, disc.power, disc.name): _as_disc(evidence, disc, side, setting, own)
                    for side in SIDES
                }
                for disc, own in designs.items()
            }
            if count:
                as_disc[None] = _as_any_disc(evidence, setting)
            slammer = {Role(Look.SLAMMER): as_slammer(evidence, setting, count)}
            self._cells.append([*(as_disc[disc] for disc in self._discs), slammer, unstaked(evidence, lie, setting)])
        rows, last = len(evidences), len(self._discs) + 1
        self._costs = costs = np.zeros((rows + last, rows + last))  # each row has a "something else" of its own
        if count and count.disc_as_slammer:  # or it would take the place of any disc that flew out unseen
            missing_cost = min(missing_cost, FLOWN_UNSEEN)
        costs[rows:, : last - 1], costs[rows:, last - 1] = missing_cost, slammer_unseen(setting, count)
        costs[rows + 1 : rows + 1 + setting.discs_flown(), : last - 1] = 0
        if count and count.disc_as_slammer and setting.slammer_flew:  # nothing tells it from a disc in flight
            costs[rows, : last - 1] = 0
            costs[rows + 1 :, last - 1] += SEEN_TO_FLY
        for row, options in enumerate(self._cells):
            weights = [-max(option.values()) for option in options]
            costs[row] = weights[:last] + weights[last:] * rows
        self._columns, self._best = self._solve(costs)

    def _options(self, row: int, column: int) -> Options:
        return self._cells[row][min(column, len(self._discs) + 1)]

    def _solve(self, costs: Array) -> tuple[Array, list[Role]]:
        columns = lap.lapjv(costs)[1]
        chosen = [self._options(row, columns[row]) for row in range(len(self._cells))]
        return columns, [max(options, key=options.__getitem__) for options in chosen]

    def _forced(self, row: int, column: int) -> list[Role]:
        costs = self._costs.copy()
        costs[row], costs[row, column] = _NEVER, 0
        return self._solve(costs)[1]

    def hypotheses(self) -> list[Hypothesis]:
        """The best first; then the best with each other role of each sighting, and with each disc unseen."""
        best, costs, rows = self._best, self._costs, len(self._cells)
        found, extra = [(best, 0.0)], detours(costs, self._columns)
        for row in range(rows):
            ways: dict[Role, tuple[float, int]] = {}
            for column in range(len(costs)):
                for role, weight in self._options(row, column).items():
                    way = (max(0.0, extra[row, column] - weight - costs[row, column]), column)
                    ways[role] = min(way, ways.get(role, way))
            for role, (cost, column) in ways.items():
                if role != best[row] and cost < WEIGHED:
                    roles = self._forced(row, column)
                    roles[row] = role
                    found.append((roles, cost))
        # Two strangers can stand in for one another, so that no other role of either leaves the disc unseen.
        for column in {disc: at for at, disc in enumerate(self._discs) if at in self._columns[:rows]}.values():
            if (cost := max(0.0, extra[rows, column])) < WEIGHED:
                found.append((self._forced(rows, column), cost))
        found += [(roles, STAND_IN) for roles in _without_stand_ins(best, self._evidences)]
        return [Hypothesis(tuple(roles), cost + self._offset, len(self._discs)) for roles, cost in found]


def as_slammer(evidence: Likelihoods, setting: Setting, count: PoolCount | None) -> float:
    against = evidence.sighting.hearsay.against_slammer.get(throwing(count), 0.0)
    if count is None or setting.slammer_faces:
        return evidence.slammer() - SLAMMER_MISTAKEN * setting.slammer_away - against
    return evidence.slammer_as(count) - against


def slammer_unseen(setting: Setting, count: PoolCount | None) -> float:
    unseen = SLAMMER_AWAY if count else SLAMMER_UNSEEN * (not setting.slammer_away)
    return unseen - SEEN_TO_FLY * setting.slammer_flew


def _without_stand_ins(best: Sequence[Role], evidences: Sequence[Likelihoods]) -> list[list[Role]]:
    """A letter on the mat fills the count as well as the disc that was overlooked, so the count proves nothing."""
    return [
        [*best[:row], Role(Look.OTHER), *best[row + 1 :]]
        for row, evidence in enumerate(evidences)
        if best[row].staked and _may_stand_in(evidence, best[row])
    ]


def _may_stand_in(evidence: Likelihoods, role: Role) -> bool:
    return evidence.is_dubious() or (evidence.may_be_scenery() if role.disc else _may_be_slammer(evidence.sighting))


def _may_be_slammer(sighting: Sighting) -> bool:
    return sighting.is_slammer and min(sighting.hearsay.against_slammer.values(), default=0.0) < PLAUSIBLE


def _open_options(evidence: Likelihoods, setting: Setting) -> Options:
    slammer = evidence.slammer() if setting.slammer_faces else evidence.look(Look.SLAMMER)
    return {Role(Look.OTHER): evidence.look(Look.OTHER), Role(Look.SLAMMER): slammer, **_as_any_disc(evidence, setting)}


def _as_any_disc(evidence: Likelihoods, setting: Setting) -> Options:
    options: Options = {}
    powers = [*evidence.reading.powers.items(), (None, 1 - sum(evidence.reading.powers.values()))]
    for side in SIDES:
        new = evidence.side(side) - NEW_DESIGN * bool(setting.designs)
        read = [(power, math.log(max(chance, 1e-9))) for power, chance in powers if side is Look.REVERSE] or [(None, 0)]
        for power, weight in read:
            options[Role(side, True, power=power)] = new + weight
        for index in evidence.candidates():
            listed = setting.designs[index].power
            for power, weight in [(listed, 0)] if listed else read:
                role = Role(side, True, power=power)
                options[role] = either([options.get(role, -math.inf), evidence.known(index, side) + weight])
    return options


def open_hypotheses(evidences: Sequence[Likelihoods], setting: Setting) -> list[Hypothesis]:
    """With no pool to constrain them, sightings are judged one by one."""
    options = [_open_options(evidence, setting) for evidence in evidences]
    slammer = Role(Look.SLAMMER)
    for option in sorted(options, key=lambda o: max(w for role, w in o.items() if role != slammer) - o[slammer])[1:]:
        option[slammer] -= SECOND_SLAMMER
    best = Hypothesis(tuple(max(option, key=option.__getitem__) for option in options))
    hypotheses = [best]
    for row, option in enumerate(options):
        for role, weight in option.items():
            cost = option[best.roles[row]] - weight
            if role != best.roles[row] and cost < WEIGHED:
                hypotheses.append(replace(best, roles=(*best.roles[:row], role, *best.roles[row + 1 :]), cost=cost))
    return hypotheses
