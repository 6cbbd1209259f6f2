"""From sightings to a verdict. A round needs review exactly when another plausible hypothesis has another result."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from slamvision.judge.evidence import Likelihoods, either, plain, usual_radius
from slamvision.judge.hypotheses import Assignment, Hypothesis, Role, open_hypotheses
from slamvision.judge.placement import Placement, likeliest_pile, placement_of
from slamvision.judge.recall import ASSERTED
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import (
    DiscCall,
    Doubt,
    Kind,
    OtherThing,
    PowerSource,
    Question,
    Verdict,
    doubt_about,
    doubt_about_missing,
)
from slamvision.rules import Call, Mode, Reason, State, total_power
from slamvision.sighting import Look, Sighting

LIKELY = 0.75  # confidence from which a doubted POWER is shown, though not scored
MISSING_UNDER_PILE = 1.5  # nats against an unseen disc, where there is a pile to hide it
MISSING_IN_THE_OPEN = 6.5  # where there is none; it may still have left the picture, which makes it neutral
ON_MAT = 1.0  # nats for a thing's being printed on the mat, from which a disc that overlaps it makes no pile
SURE_OF_DESIGN = 2.0  # nats; a name decides nothing, so it needs less than a call
SURE_OF_PRINT = 0.3  # the reader's confidence


def judge(sightings: Sequence[Sighting], setting: Setting, lies: Sequence[Placement] | None = None) -> Verdict:
    """`lies` may be given for discs that have been moved since they came to rest."""
    return Case(
        sightings, setting, lies or [placement_of(sighting, sightings, setting) for sighting in sightings]
    ).verdict()


def _state(role: Role, lie: Placement) -> State | None:
    if not role.staked:
        return None
    if not lie.may_count:
        return State.NEUTRAL
    return State.REVERSE_UP if role.look is Look.REVERSE else State.ARTWORK_UP


def _score(role: Role, lie: Placement) -> int | None:
    """None for a flip of unknown POWER."""
    return role.power if _state(role, lie) is State.REVERSE_UP else 0


def _source_of(power: int, evidence: Likelihoods, setting: Setting) -> PowerSource:
    reading, sighting = evidence.reading, evidence.sighting
    is_read = reading.powers.get(power, 0.0) > ASSERTED
    coded = None if sighting.coded_design is None else setting.designs[sighting.coded_design].power
    if coded == power or (is_read and reading.coded):
        return PowerSource.QR
    if is_read:
        return PowerSource.PRINT
    alike = {like.design for like in sighting.likenesses if like.identity > 0}
    named = {
        at
        for at, known in enumerate(setting.designs)
        if reading.name and plain(known.name or "") == plain(reading.name)
    }
    is_listed = any(at is not None and setting.designs[at].power == power for at in alike | named)
    return PowerSource.CATALOG if is_listed or setting.pool is None else PowerSource.ELIMINATION


class Case:
    """The things of one round, as they lay."""

    def __init__(self, sightings: Sequence[Sighting], setting: Setting, lies: Sequence[Placement]) -> None:
        self.sightings, self.setting, self.lies = sightings, setting, lies
        radius = usual_radius(sightings)
        self.evidences = [Likelihoods(sighting, setting, radius) for sighting in sightings]
        in_field = (e for e, lie in zip(self.evidences, lies, strict=True) if lie.reason is not Reason.OFF_FIELD)
        self.pile, hiding = likeliest_pile([each.sighting for each in in_field if each.flatness() < ON_MAT])
        self.missing_cost = min(MISSING_IN_THE_OPEN, MISSING_UNDER_PILE - math.log(max(hiding, 1e-6)))
        self._is_open = setting.pool is None and not setting.counts

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        if self._is_open:
            return open_hypotheses(self.evidences, self.setting)
        things = self.evidences, self.lies, self.setting, self.missing_cost
        return [each for count in self.setting.counts or [None] for each in Assignment(*things, count).hypotheses()]

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    @cached_property
    def plausible(self) -> list[Hypothesis]:
        return [hypothesis for hypothesis in self.hypotheses if hypothesis.plausible]

    def _unseen(self, hypothesis: Hypothesis) -> int:
        return max(0, hypothesis.pool_size - sum(role.staked for role in hypothesis.roles))

    def _missing(self, hypothesis: Hypothesis) -> int:
        """A disc that was seen to fly out is off the field."""
        slammer_shows = any(role.look is Look.SLAMMER for role in hypothesis.roles)
        return max(0, self._unseen(hypothesis) - self.setting.discs_flown(slammer_shows))

    def _result(self, hypothesis: Hypothesis) -> Hashable:
        """All that the players get from that hypothesis."""
        pairs = list(zip(hypothesis.roles, self.lies, strict=True))
        if self.setting.mode is Mode.TAKEOVER:
            return frozenset(Counter((role.disc, _state(role, lie)) for role, lie in pairs if role.staked).items())
        scores = [_score(role, lie) for role, lie in pairs]
        return sum(score or 0 for score in scores), scores.count(None), self._missing(hypothesis)

    def _roles(self, row: int) -> set[Role]:
        return {hypothesis.roles[row] for hypothesis in self.plausible}

    def _confidence(self, row: int) -> float:
        lie, costs = self.lies[row], dict[Hashable, float]()
        for hypothesis in self.hypotheses:
            call = (_state(hypothesis.roles[row], lie), _score(hypothesis.roles[row], lie))
            costs[call] = min(hypothesis.cost, costs.get(call, math.inf))
        return min(0.999, (0.6 if lie.doubt else 1) / sum(math.exp(-cost) for cost in costs.values()))

    def _call(self, row: int, is_settled: bool) -> DiscCall:
        """In a round that `is_settled`, things can only swap roles that score alike, so no flip is left ambiguous."""
        sighting, lie, role, roles = self.sightings[row], self.lies[row], self.best.roles[row], self._roles(row)
        state, reason = _state(role, lie), lie.reason
        staked = [other for other in roles if other.staked]
        # That a front may be no pool disc leaves its side as sure as it was.
        states = {_state(other, lie) for other in (roles if state is State.REVERSE_UP else staked)}
        if state is None or lie.doubt or (len(states) > 1 and not (is_settled and state is State.REVERSE_UP)):
            state, reason = State.NEUTRAL, Reason.AMBIGUOUS
        name = role.name if len({other.name for other in staked}) == 1 else None
        if not any(other.name for other in staked):
            name = name_of(self.evidences[row], role, self.setting)
        confidence = self._confidence(row)
        likely = state is State.REVERSE_UP and confidence > LIKELY
        power = role.power if likely or len({other.power for other in staked} - {None}) == 1 else None
        identified = role.disc is not None and all(other.disc == role.disc for other in staked)
        call = DiscCall(sighting.outline, state, reason, name, power, confidence, sighting.visible, role.disc)
        source = _source_of(power, self.evidences[row], self.setting) if power else None
        return replace(call, identified=identified, power_source=source)

    def _question(self, row: int, rivals: Sequence[Hypothesis]) -> Question | None:
        """What is in doubt about one sighting, given the plausible hypotheses with another result."""
        role, lie, takeover = self.best.roles[row], self.lies[row], self.setting.mode is Mode.TAKEOVER
        any_side = takeover or lie.doubt is Question.LEAN  # what seems to lean may show either side, or be no disc
        if lie.doubt and any(other.staked and (any_side or other.look is Look.REVERSE) for other in self._roles(row)):
            return lie.doubt
        if _score(role, lie) is None:
            return Question.POWER
        for other in (hypothesis.roles[row] for hypothesis in rivals):
            if other.staked != role.staked:
                if lie.may_count or takeover:
                    return Question.STRAY
            elif _state(other, lie) != _state(role, lie):
                return Question.SIDE
            elif _score(other, lie) != _score(role, lie):
                return Question.POWER
            elif takeover and other.disc != role.disc:
                return Question.IDENTITY
        return None

    def _doubts(self) -> tuple[list[Doubt], set[int]]:
        """The doubts, and the rows that they are about."""
        size, result, missing = self.setting.size, self._result(self.best), self._missing(self.best)
        rivals = [hypothesis for hypothesis in self.plausible if self._result(hypothesis) != result]
        pile = self.pile.outline if self.pile else None
        doubts, rows = [], set()
        if missing or any(self._missing(hypothesis) for hypothesis in rivals):
            doubts.append(doubt_about_missing(missing, pile, size))
        elif self._is_open and pile:
            doubts.append(doubt_about(Question.HIDDEN, pile, size))
        elif self.setting.pool is None and not any(role.staked for role in self.best.roles):
            doubts.append(Doubt(Question.MISSING, "no disc is in the picture: check that the camera sees the field"))
        elif self._is_open and sum(role.staked for role in self.best.roles) == 1:
            lone = next(s for s, role in zip(self.sightings, self.best.roles, strict=True) if role.staked)
            doubts.append(doubt_about(Question.HIDDEN, lone.outline, size))  # every pool has two or more
        for row, sighting in enumerate(self.sightings):
            if question := self._question(row, rivals):
                doubts.append(doubt_about(question, sighting.outline, size))
                rows.add(row)
        return doubts, rows

    def _pool_calls(self, calls: dict[int, DiscCall], doubted: set[int]) -> tuple[Call, ...] | None:
        if self.setting.pool is None:
            return None
        seen = [
            Call(disc, call.state, call.reason)
            for row, call in calls.items()
            if (disc := self.best.roles[row].disc) and row not in doubted
        ]
        unseen = Counter(self.setting.pool) - Counter(call.disc for call in seen)
        flew = self.setting.flown and unseen.total() == self._unseen(self.best) and not self._missing(self.best)
        reason = Reason.OFF_FIELD if flew else Reason.AMBIGUOUS
        return (*seen, *(Call(disc, State.NEUTRAL, reason) for disc in unseen.elements()))

    def verdict(self) -> Verdict:
        roles, pool = self.best.roles, self.setting.pool
        doubts, doubted = self._doubts()
        calls = {row: self._call(row, not doubts) for row, role in enumerate(roles) if role.staked}
        kinds = {Look.SLAMMER: Kind.SLAMMER, Look.OTHER: Kind.OTHER}
        others = tuple(
            OtherThing(sighting.outline, kinds.get(role.look, Kind.SPARE))
            for sighting, role in zip(self.sightings, roles, strict=True)
            if not role.staked
        )
        scores = [[_score(role, lie) or 0 for role in self._roles(row)] for row, lie in enumerate(self.lies)]
        most: int | None
        if not doubts:
            flipped = most = sum(_score(role, lie) or 0 for role, lie in zip(roles, self.lies, strict=True))
        else:
            flipped = sum(min(score) for score, lie in zip(scores, self.lies, strict=True) if not lie.doubt)
            unseen = max(
                total_power(pool or ()) - sum(r.power or 0 for r in each.roles if r.staked) for each in self.plausible
            )
            most = None if pool is None else min(total_power(pool), sum(map(max, scores)) + unseen)
        missing = None if pool is None else self._unseen(self.best)
        return Verdict(
            tuple(calls.values()), others, missing, flipped, most, tuple(doubts), self._pool_calls(calls, doubted)
        )


def name_of(evidence: Likelihoods, role: Role, setting: Setting) -> str | None:
    """An enrolled design's if one stands out, else the printed one. Never that of a merely nearest design."""
    side = role.look
    weights: dict[str | None, float] = {}
    for index in evidence.candidates():
        known = setting.designs[index]
        if role.power is None or known.power in (role.power, None):
            weights[known.name] = max(evidence.known(index, side), weights.get(known.name, -1e9))
    if weights:
        best = max(weights, key=weights.__getitem__)
        rivals = [evidence.side(side), *(w for name, w in weights.items() if name != best)]
        if weights[best] - either(rivals) > SURE_OF_DESIGN:
            return best
    printed = side is Look.REVERSE and evidence.reading.name_confidence > SURE_OF_PRINT
    return evidence.reading.name if printed else None
