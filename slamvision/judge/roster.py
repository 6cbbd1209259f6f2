"""Which face showed in which round. The same few discs come back every time, so that pattern is evidence too."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from slamvision.arrays import Array
from slamvision.judge.calls import Case
from slamvision.judge.evidence import SIDES, Likelihoods, plain
from slamvision.judge.hypotheses import unstaked
from slamvision.judge.recall import (
    LearnedFace,
    Recall,
    known_as,
    likeliest_power,
    never_reads_as,
    quarrel,
    recalled,
    sure_name,
)
from slamvision.judge.setting import PoolCount, Setting
from slamvision.judge.slams import Faces, all_show, beside_stack, is_found_again, scatter
from slamvision.round_evidence import DiscTrack, RoundEvidence
from slamvision.rules import Mode
from slamvision.sighting import Look, Sighting

ALIKE = 8.0  # nats; siblings reach it too, but they soon show side by side


@dataclass(frozen=True)
class Showing:
    """A round as one picture, with the learned face of each thing that may be a disc."""

    case: Case
    faces: tuple[LearnedFace | None, ...]

    @cached_property
    def weights(self) -> tuple[Array, Array]:
        """Of each thing as a disc of the pool, and as something else that is not the Slammer."""
        case = self.case
        others = [max(unstaked(*each, case.setting).values()) for each in zip(case.evidences, case.lies, strict=True)]
        return np.array([max(map(evidence.side, SIDES)) for evidence in case.evidences]), np.array(others)


@dataclass(frozen=True, eq=False)
class SeenRound:
    evidence: RoundEvidence
    faces: Faces  # as each showed by itself
    setting: Setting
    recalls: Mapping[DiscTrack, Sequence[Recall]] = field(default_factory=dict)
    held: Mapping[Sighting, Sequence[Recall]] = field(default_factory=dict)  # by the hand that aimed

    @property
    def is_scatter(self) -> bool:
        """One that shows what the pool is. Nobody uncovers the piles of a photo, so it cannot count an unknown one."""
        if self.evidence.is_photo and self.setting.pool is None:
            return False
        is_sound = all(caveat.is_about_slam for caveat in self.evidence.caveats) and (
            not self.evidence.caveats or any(face.sure_side is Look.REVERSE for face in self.faces.values())
        )
        return not self.evidence.stayed and is_sound and self.setting.mode is Mode.TRAINING

    @cached_property
    def known(self) -> Mapping[DiscTrack, LearnedFace | None]:
        faces = {track: known_as(own, self.recalls.get(track, ())) for track, own in self.faces.items()}
        return {t: face if face and face.look not in (Look.SLAMMER, Look.OTHER) else None for t, face in faces.items()}

    @cached_property
    def lying(self) -> list[LearnedFace]:
        """Side by side, so each is of another disc."""
        tracks = self.evidence.tracks
        return [face for t, face in self.known.items() if face and t.present and not is_found_again(t, tracks)]

    @cached_property
    def thrown(self) -> tuple[Likelihoods, LearnedFace | None] | None:
        """The Slammer, as a miss shows it: alone beside the stack."""
        beside = beside_stack(self.evidence, self.faces)
        if len(beside) != 1 or self.evidence.caveats:
            return None
        track = next(track for track, face in self.faces.items() if face is beside[0])
        return Likelihoods(beside[0], self.setting, None), self.known[track]

    @cached_property
    def aimed_with(self) -> LearnedFace | None:
        """Only a front, as a finger may hide what tells a reverse from its siblings."""
        held = {known_as(view, recalls) for view, recalls in self.held.items()}
        faces = [face for face in held if face and face.seems_front]
        return faces[0] if len(faces) == 1 else None

    @property
    def aimed_with_disc(self) -> bool:
        """An ordinary one."""
        return bool(self.held) and all(view.sure_side for view in self.held)

    @property
    def aimed_with_stranger(self) -> bool:
        """A front that has never lain on the mat."""
        are_fronts = bool(self.held) and all(view.sure_side is Look.FRONT for view in self.held)
        return are_fronts and all(recall.kinship < 0 for recalls in self.held.values() for recall in recalls)

    @property
    def aimed_with_special(self) -> bool:
        """A Slammer that is no ordinary disc."""
        return bool(self.held) and all(view.is_surely_slammer for view in self.held)

    def showing(self, pool_size: int) -> Showing:
        """Once all the discs show, one that seems gone is one of them."""
        if (are_enough := all_show(self.evidence.tracks, pool_size)) not in self._showings:
            faces = {track: recalled(own, self.recalls.get(track, ())) for track, own in self.faces.items()}
            case, tracks, _ = scatter(self.evidence, faces, replace(self.setting, counts=(PoolCount(pool_size),)))
            self._showings[are_enough] = Showing(case, tuple(self.known[track] for track in tracks))
        return self._showings[are_enough]

    @cached_property
    def _showings(self) -> dict[bool, Showing]:
        return {}


class Roster:
    """Numbers the faces of some rounds. Those that seem to have been learned twice get one number."""

    def __init__(self, rounds: Sequence[SeenRound]) -> None:
        lying = [seen.lying for seen in rounds]
        apart = {frozenset(pair) for faces in lying for pair in combinations(faces, 2)}
        groups = {face: [face] for seen in rounds for face in seen.known.values() if face}
        for first, second in [*_alike(rounds), *_namesakes(list(groups))]:
            if first not in groups or second not in groups or groups[first] is groups[second]:
                continue
            pairs = [(one, other) for one in groups[first] for other in groups[second]]
            if not any(frozenset(pair) in apart or _differ(*pair) for pair in pairs):
                groups |= dict.fromkeys(joined := groups[first] + groups[second], joined)
        self.faces = list({id(group): group for group in groups.values()}.values())
        self.numbers = {face: number for number, group in enumerate(self.faces) for face in group}
        tallies = [Counter(self.numbers[face] for face in faces) for faces in lying]
        self.copies = [max(1, *(tally[number] for tally in tallies)) for number in range(len(self.faces))]

    def look(self, number: int) -> Look | None:
        return next((face.look for face in self.faces[number] if face.look), None)

    def power(self, number: int) -> int | None:
        """Only if every view leans to it."""
        sure = next((face.power for face in self.faces[number] if face.power), None)
        return sure if all(likeliest_power(face.evidence) in (sure, None) for face in self.faces[number]) else None

    def is_distinct(self, number: int) -> bool:
        """A reverse whose print is not that of any other."""
        own = self.faces[number]
        others = (face for face in self.numbers if face not in own and face.look is not Look.FRONT)
        return bool(self.power(number)) and all(any(quarrel(f.evidence, o.evidence) for f in own) for o in others)

    @cached_property
    def powers(self) -> list[int]:
        """Of each disc whose reverse has been read."""
        return [power for at, copies in enumerate(self.copies) if (power := self.power(at)) for _ in range(copies)]


def _alike(rounds: Sequence[SeenRound]) -> list[tuple[LearnedFace, LearnedFace]]:
    """The most alike first."""
    links = [
        (recall.identity, face, recall.face)
        for seen in rounds
        for track, face in seen.known.items()
        for recall in seen.recalls.get(track, ())
        if face and recall.identity > ALIKE
    ]
    return [link[1:] for link in sorted(links, key=lambda link: -link[0])]


def _namesakes(faces: Sequence[LearnedFace]) -> list[tuple[LearnedFace, LearnedFace]]:
    """Reverses only, as a front may bear its name too."""
    names = {face: plain(name) for face in faces if face.look is Look.REVERSE and (name := sure_name(face.evidence))}
    return [(first, second) for first, second in combinations(names, 2) if names[first] == names[second]]


def _differ(first: LearnedFace, second: LearnedFace) -> bool:
    are_named_apart = never_reads_as(first, second) or never_reads_as(second, first)
    return len({first.look, second.look} - {None}) > 1 or quarrel(first.evidence, second.evidence) or are_named_apart
