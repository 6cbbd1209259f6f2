"""What the rounds of a match say together: how many discs there are, which faces are one disc, and what is thrown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_high

from slamvision.judge.calls import Case
from slamvision.judge.evidence import PLAUSIBLE, Likelihoods
from slamvision.judge.hypotheses import WEIGHED
from slamvision.judge.recall import LearnedFace, Recall, known_as, recalled
from slamvision.judge.setting import PoolCount, Setting
from slamvision.judge.slams import Faces, all_show, beside_stack, judge_round, scatter
from slamvision.judge.verdict import DiscCall, PowerSource, Verdict
from slamvision.round_evidence import DiscTrack, RoundEvidence
from slamvision.rules import Mode, State
from slamvision.sighting import Look, Sighting

# In nats.
DISC_AS_SLAMMER = 3.0
WILD_ROUND = 7.0  # the most that one round counts against a count, as the tracker may have lost its way in it
STACKED = 9.0  # against a disc's being the Slammer, once it has topped the stack
UNEQUAL_STAKES = 5.0  # against a pool that cannot be halved
SURE_COUNT = 2.5  # by which it leads, for the referee to stop waiting for more discs
UNSEEN = 4.5  # against a disc's not showing in one round; that is far commoner than a stray one in the field
DOUBLE = 2.0  # against one disc's having been followed as two

FEWEST_DISCS = 2


@dataclass(frozen=True, eq=False)
class SeenRound:
    evidence: RoundEvidence
    faces: Faces  # as each showed by itself
    setting: Setting
    recalls: Mapping[DiscTrack, Sequence[Recall]] = field(default_factory=dict)

    @property
    def is_scatter(self) -> bool:
        """One that shows what the pool is."""
        return not (self.evidence.stayed or self.evidence.caveats) and self.setting.mode is Mode.TRAINING

    @property
    def thrown(self) -> Sighting | None:
        """The Slammer, as a miss shows it: alone beside the stack."""
        beside = beside_stack(self.evidence, self.faces)
        return beside[0] if len(beside) == 1 and not self.evidence.caveats else None


@dataclass(frozen=True)
class Lesson:
    counts: tuple[PoolCount, ...] = ()
    partners: Mapping[LearnedFace, LearnedFace] = field(default_factory=dict)  # each way round
    stacked: Mapping[LearnedFace, float] = field(default_factory=dict)
    powers: tuple[int, ...] | None = None  # of the whole pool, once every disc has been read

    @property
    def is_counted(self) -> bool:
        return len({count.discs + count.disc_as_slammer for count in self.counts if count.cost < SURE_COUNT}) == 1

    @property
    def is_settled(self) -> bool:
        """So that one more round would change nothing."""
        return len(self.counts) == 1 and not self.counts[0].disc_as_slammer

    @property
    def is_unequal(self) -> bool:
        return self.powers is not None and not can_be_halved(self.powers)

    def faces(self, seen: SeenRound) -> Faces:
        faces = {}
        for track, own in seen.faces.items():
            recalls = seen.recalls.get(track, ())
            face, known = recalled(own, recalls, distrust=self.is_unequal), known_as(own, recalls)
            faces[track] = replace(face, stacked=self.stacked.get(known, 0.0)) if known else face
        return faces

    def setting(self, setting: Setting) -> Setting:
        return replace(setting, counts=self.counts) if setting.pool is None else setting

    def verdict(self, seen: SeenRound) -> Verdict:
        verdict = judge_round(seen.evidence, self.faces(seen), self.setting(seen.setting))
        if seen.evidence.stayed:
            return verdict
        known = {t.views[-1].outline: known_as(face, seen.recalls.get(t, ())) for t, face in seen.faces.items()}
        return replace(verdict, discs=tuple(self._named(call, known.get(call.outline)) for call in verdict.discs))

    def _named(self, call: DiscCall, face: LearnedFace | None) -> DiscCall:
        """A front takes the name and POWER of its reverse. They score nothing."""
        reverse = self.partners.get(face) if face and call.state is State.ARTWORK_UP else None
        if call.disc or not (reverse and reverse.power and reverse.evidence.reading):
            return call
        name = reverse.evidence.reading.name
        return replace(call, name=name, power=reverse.power, power_source=PowerSource.ELIMINATION)


def learn(rounds: Sequence[SeenRound]) -> Lesson:
    """From rounds that were played with the same discs."""
    thrown = [seen.thrown for seen in rounds if seen.thrown]
    rounds = [seen for seen in rounds if seen.is_scatter and (seen.recalls or not seen.setting.pool)]
    cases = [scatter(seen.evidence, Lesson().faces(seen), seen.setting) for seen in rounds]
    shown = [
        Counter(known_as(seen.faces[track], seen.recalls.get(track, ())) for track in tracks if track.first.is_disc)
        for seen, (_, tracks, _) in zip(rounds, cases, strict=True)
    ]
    partners = _partners(shown)
    copies = {face: max(each[face] for each in shown) for each in shown for face in each if face}
    topped = [face for face in copies if face.topped_stack and copies[face] == 1]
    stacked = dict.fromkeys([*topped, *(partners[face] for face in topped if face in partners)], STACKED)
    lesson = Lesson((), partners, stacked)
    if not rounds or any(seen.setting.pool for seen in rounds):
        return lesson
    reverses = [face for face, count in copies.items() if face.look is Look.REVERSE for _ in range(count)]
    powers = [power for face in reverses if (power := face.power)]
    counts = _counts([replace(seen, faces=lesson.faces(seen)) for seen in rounds], thrown, powers)
    best = counts[0]
    if best.disc_as_slammer or len(powers) != best.discs or any(c.cost < PLAUSIBLE for c in counts[1:]):
        return replace(lesson, counts=counts)
    return replace(lesson, counts=counts, powers=tuple(sorted(powers, reverse=True)))


def _partners(shown: Sequence[Counter[LearnedFace | None]]) -> dict[LearnedFace, LearnedFace]:
    """Where all the discs are known, a disc shows its front in just those rounds in which it hides its reverse."""
    most = max((each.total() for each in shown), default=0)
    whole = [each for each in shown if each.total() == most and None not in each]
    faces = {face for each in whole for face in each if face}
    by_rounds: dict[tuple[Look | None, tuple[int, ...]], list[LearnedFace]] = {}
    for face in faces:
        by_rounds.setdefault((face.look, tuple(each[face] for each in whole)), []).append(face)
    partners: dict[LearnedFace, LearnedFace] = {}
    for (look, rounds), fronts in by_rounds.items():
        reverses = by_rounds.get((Look.REVERSE, tuple(1 - count for count in rounds)), [])
        if look is Look.FRONT and len(fronts) == len(reverses) == 1:
            partners |= {fronts[0]: reverses[0], reverses[0]: fronts[0]}
    return partners


def _counts(rounds: Sequence[SeenRound], thrown: Sequence[Sighting], powers: Sequence[int]) -> tuple[PoolCount, ...]:
    shown = [sum(face.is_disc for face in seen.faces.values()) for seen in rounds]
    usual = median_high(shown)
    sizes = sorted({max(FEWEST_DISCS, size) for size in (*range(usual - 2, usual + 3), max(shown), max(shown) + 1)})
    kinds = (False,) if rounds[0].setting.slammer_faces else (False, True)
    counts = [PoolCount(size, disc_as_slammer) for size in sizes for disc_as_slammer in kinds]
    costs = [DISC_AS_SLAMMER * count.disc_as_slammer + UNEQUAL_STAKES * _is_unequal(count, powers) for count in counts]
    misses = (Likelihoods(face, rounds[0].setting, None) for face in thrown)
    for own in (
        *(list(_costs(seen, counts)) for seen in rounds),
        *([-miss.slammer_as(count) for count in counts] for miss in misses),
    ):
        costs = [total + min(cost - min(own), WILD_ROUND) for total, cost in zip(costs, own, strict=True)]
    weighed = (replace(count, cost=cost - min(costs)) for count, cost in zip(counts, costs, strict=True))
    return tuple(sorted((count for count in weighed if count.cost < WEIGHED), key=lambda count: count.cost))


def _costs(seen: SeenRound, counts: Sequence[PoolCount]) -> Iterator[float]:
    cases: dict[bool, tuple[Case, list[DiscTrack], list[DiscTrack]]] = {}
    for count in counts:
        if (are_enough := all_show(seen.evidence.tracks, count.discs)) not in cases:
            cases[are_enough] = scatter(seen.evidence, seen.faces, replace(seen.setting, counts=(count,)))
        case, tracks, _ = cases[are_enough]
        yield case.assignment(count, UNSEEN).cost - DOUBLE * len(tracks)


def _is_unequal(count: PoolCount, powers: Sequence[int]) -> bool:
    if len(powers) != count.discs + count.disc_as_slammer:
        return False
    pools = [[*powers[:at], *powers[at + 1 :]] for at in range(len(powers))] if count.disc_as_slammer else [powers]
    return not any(map(can_be_halved, pools))


def can_be_halved(powers: Sequence[int]) -> bool:
    """Into two equal stakes."""
    sums = {0}
    for power in powers:
        sums |= {total + power for total in sums}
    return sum(powers) / 2 in sums
