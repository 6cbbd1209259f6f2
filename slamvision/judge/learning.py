"""What the rounds of a match say together: how many discs there are, which faces are one disc, and what is thrown."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from slamvision.judge.counting import Counting, can_be_halved
from slamvision.judge.evidence import PLAUSIBLE
from slamvision.judge.pairing import Attendance, Pairing
from slamvision.judge.recall import LearnedFace, distrusted, likeliest_power, recalled
from slamvision.judge.roster import Roster, SeenRound
from slamvision.judge.setting import PoolCount, Setting
from slamvision.judge.slams import Faces, judge_round
from slamvision.judge.verdict import DiscCall, PowerSource, Verdict
from slamvision.rules import Mode, Pool, State
from slamvision.sighting import Hearsay, Look

SURE_COUNT = 2.5  # nats by which it leads, for the referee to stop waiting for more discs


@dataclass(frozen=True)
class Pattern:
    """Of the faces in rounds that were played with one pool."""

    pool: Pool | None
    roster: Roster
    counting: Counting
    pairing: Pairing

    def hearsay(self, seen: SeenRound) -> dict[LearnedFace, Hearsay]:
        if seen.setting.mode is not Mode.TRAINING or seen.setting.pool != self.pool:
            return {}
        sides, numbers = self.pairing.for_reverse, self.roster.numbers
        powers = self.pairing.against_powers({numbers[face] for face in seen.known.values() if face in numbers})
        return {
            face: Hearsay(nats, sides.get(numbers[face], 0.0), powers.get(numbers[face], {}))
            for face, nats in self.counting.against_slammer(seen).items()
        }


@dataclass(frozen=True)
class Lesson:
    counts: tuple[PoolCount, ...] = ()
    partners: Mapping[LearnedFace, LearnedFace] = field(default_factory=dict)  # each way round
    pattern: Pattern | None = None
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
        hearsay, faces = self.pattern.hearsay(seen) if self.pattern else {}, {}
        for track, own in seen.faces.items():
            face, known = recalled(own, seen.recalls.get(track, ()), distrust=self.is_unequal), seen.known[track]
            face = distrusted(face) if self.powers and likeliest_power(face) not in self.powers else face
            faces[track] = replace(face, hearsay=hearsay[known]) if known in hearsay else face
        return faces

    def setting(self, setting: Setting) -> Setting:
        return replace(setting, counts=self.counts) if setting.pool is None else setting

    def verdict(self, seen: SeenRound) -> Verdict:
        evidence = replace(seen.evidence, slammer_known=seen.evidence.slammer_known or seen.aimed_with_special)
        verdict = judge_round(evidence, self.faces(seen), self.setting(seen.setting))
        if seen.evidence.stayed:
            return verdict
        known = {track.views[-1].outline: face for track, face in seen.known.items()}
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
    rounds = [seen for seen in rounds if seen.setting.pool == rounds[-1].setting.pool]
    scatters = [seen for seen in rounds if seen.is_scatter and (seen.recalls or not seen.setting.pool)]
    if not scatters:
        return Lesson()
    misses = [seen for seen in rounds if seen.thrown]
    roster = Roster([*scatters, *misses])
    counting = Counting(roster, scatters, misses, rounds)
    counts, slammer = counting.counts, counting.slammer
    size = counts[0].discs if counts else len(scatters[-1].setting.pool or ())
    showings = [seen.showing(size) for seen in scatters]
    shown = [Counter(f for f, s in zip(e.faces, e.case.sightings, strict=True) if s.is_disc) for e in showings]
    pattern = Pattern(scatters[-1].setting.pool, roster, counting, Pairing(Attendance(roster, scatters, size), slammer))
    lesson = Lesson(counts, _partners(shown), pattern)
    powers = roster.powers
    if not counts or counts[0].disc_as_slammer or len(powers) != size or any(c.cost < PLAUSIBLE for c in counts[1:]):
        return lesson
    return replace(lesson, powers=tuple(sorted(powers, reverse=True)))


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
