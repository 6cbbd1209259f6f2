"""What other views of a face add to this one. Their errors are alike, so two never count double."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from statistics import fmean

from slamvision.judge.evidence import NAME_READ, PLAUSIBLE, SIDES, Likelihoods, either, plain, similarity
from slamvision.judge.setting import Setting
from slamvision.sighting import Likeness, Look, Reading, Sighting

MOST_VIEWS = 3  # more would make a misreading sure by repeating it
SECOND_OPINION = 0.5  # weight of each reading but the surest
ASSERTED = 0.5  # chance from which a reading claims a POWER
CONTESTED, CLEAN = 0.3, 0.985  # chances: of another POWER in one view, and of a reading that outweighs that
NAMED = 0.5  # the reader's confidence from which a name is believed
OTHER_NAME = 0.5  # similarity; a misreading of such a name stays above it
ONE_NAME = 0.8  # similarity
STACKED_FRONT = {look: 0.9997 if look is Look.FRONT else 0.0001 for look in Look}


# In nats. On generated tables, 3 of 380 pairs of reverses with different POWER passed 12. Blurred ones can pass 14.
SIBLING = 1.0  # against a reverse's being an unseen one of the same series
SAME_FRONT = 5.0  # fronts have no siblings, so their kinship tells
SAME_NAME = 0.1  # chance that a sibling bears the same name, which may be the series' title
SAME_CHANCE = 0.9  # from which another view is believed to show this face
DISTRUST = 0.95  # what is left of a lone reading, if it makes the stakes unequal or no disc has that POWER

Chances = Mapping[int, float]


@dataclass(eq=False)
class LearnedFace:
    """One side of one design, as whole views of it have shown it in this match."""

    views: tuple[Sighting, ...]
    topped_stack: bool = False

    def add(self, views: Sequence[Sighting], topped_stack: bool) -> None:
        self.views = tuple(_worth_keeping([*self.views, *views], MOST_VIEWS + 1))
        self.topped_stack |= topped_stack
        for name in ("evidence", "look"):
            vars(self).pop(name, None)

    @cached_property
    def evidence(self) -> Sighting:
        together = pooled(self.views[0], self.views[1:])
        return as_stacked_front(together) if self.topped_stack else together

    @cached_property
    def look(self) -> Look | None:
        """None while it is in doubt."""
        likelihoods = Likelihoods(self.evidence, Setting((0, 0)), None)
        best, rival, *_ = sorted(Look, key=likelihoods.look, reverse=True)
        is_sure = likelihoods.look(best) - likelihoods.look(rival) > PLAUSIBLE and not likelihoods.is_dubious()
        return best if is_sure else None

    @property
    def seems_front(self) -> bool:
        """A poor view does not undo what a good one has shown."""
        return self.look is Look.FRONT if self.look else any(view.sure_side is Look.FRONT for view in self.views)

    @property
    def power(self) -> int | None:
        """None while it is in doubt."""
        is_sure = self.look is Look.REVERSE and sureness(self.evidence) > 1 - math.exp(-PLAUSIBLE)
        return likeliest_power(self.evidence) if is_sure else None


@dataclass(frozen=True)
class Recall:
    """How well a sighting fits a learned face, in the terms of a `Likeness`."""

    face: LearnedFace
    kinship: float
    identity: float


def known_as(own: Sighting, recalls: Sequence[Recall]) -> LearnedFace | None:
    """The learned face that it shows."""
    recalls = _by_name(own, recalls)
    best = max(recalls, key=lambda recall: recall.identity, default=None)
    return best.face if best and _chance(best, recalls) > SAME_CHANCE and not quarrel(own, best.face.evidence) else None


def _chance(best: Recall, recalls: Sequence[Recall]) -> float:
    """One face may have been learned twice, so only those that read otherwise are rivals."""
    if best.face.seems_front:
        return float(best.kinship > SAME_FRONT)
    power = likeliest_power(best.face.evidence)
    rivals = [recall.identity for recall in recalls if likeliest_power(recall.face.evidence) != power]
    return math.exp(best.identity - either([best.identity, 0.0, best.kinship - SIBLING, *rivals]))


def quarrel(first: Sighting, second: Sighting) -> bool:
    """Their print shows them to be two discs. Under one name, it is likelier that one POWER was misread."""
    differ = min(sureness(first), sureness(second)) > SAME_CHANCE and likeliest_power(first) != likeliest_power(second)
    return (differ and not are_namesakes(first, second)) or _are_named_otherwise(first, second)


def sure_name(sighting: Sighting) -> str | None:
    reading = sighting.reading
    return reading.name if reading and reading.name_confidence > NAMED else None


def _are_named_otherwise(first: Sighting, second: Sighting) -> bool:
    """Siblings of one POWER differ in nothing else."""
    one, other = sure_name(first), sure_name(second)
    are_reverses = first.side is second.side is Look.REVERSE
    return bool(are_reverses and one and other and _lacks(second, one) and _lacks(first, other))


def read_alike(first: Sighting, second: Sighting) -> bool:
    """Two reverses bear one name, but for a letter or so."""
    one, other = sure_name(first), sure_name(second)
    return bool(first.side is second.side is Look.REVERSE and one and other and similarity(one, other) > ONE_NAME)


def never_reads_as(face: LearnedFace, other: LearnedFace) -> bool:
    """Its own name may be too fine to be read surely, but several views would come near the other's."""
    name, named = sure_name(other.evidence), [view for view in face.views if view.reading and view.reading.name]
    return name is not None and len(named) > 1 and all(_lacks(view, name) for view in named)


def _lacks(view: Sighting, name: str) -> bool:
    """In any line, as one view may take the series' title for the name."""
    lines = (view.reading.name or "", *view.reading.lines) if view.reading else ()
    return all(similarity(name, line) < OTHER_NAME for line in lines)


def _by_name(own: Sighting, recalls: Sequence[Recall]) -> list[Recall]:
    """A name counts for its bearer only once a sibling has another, which shows that it is not the series' title."""
    kept = [recall for recall in recalls if not _are_named_otherwise(own, recall.face.evidence)]
    if len(kept) == len(recalls):
        return kept
    return [replace(r, identity=r.identity + NAME_READ * are_namesakes(own, r.face.evidence)) for r in kept]


def are_namesakes(first: Sighting, second: Sighting) -> bool:
    names = {plain(each.reading.name or "") if each.reading else "" for each in (first, second)}
    return len(names) == 1 and "" not in names


def recalled(own: Sighting, recalls: Sequence[Recall], distrust: bool = False) -> Sighting:
    """With the side of the faces that it is like, and the print of the one that it is."""
    face, together = known_as(own, recalls), own
    if face and face.topped_stack:
        together = as_stacked_front(own)
    elif others := _other_views(own, recalls):
        together = pooled(own, others)
    elif face and distrust:
        together = distrusted(own)
    sides = tuple(
        Likeness(None, look, recall.kinship, recall.identity)
        for recall in recalls
        if (look := recall.face.look) in SIDES
    )
    return replace(together, likenesses=(*own.likenesses, *sides))


def _other_views(own: Sighting, recalls: Sequence[Recall]) -> list[Sighting]:
    """Each counts by the chance that it shows this face. A face may have been learned from `own` alone."""
    recalls = _by_name(own, recalls)
    recalls = [recall for recall in recalls if any(view.outline != own.outline for view in recall.face.views)]
    best = max(recalls, key=lambda recall: recall.identity, default=None)
    if best is None or (chance := _chance(best, recalls)) < ASSERTED or quarrel(own, best.face.evidence):
        return []
    mistaken = (1 - chance) * (SAME_NAME if sure_name(own) and are_namesakes(own, best.face.evidence) else 1)
    return [_weakened(view, chance, mistaken) for view in best.face.views if view.outline != own.outline]


def distrusted(view: Sighting) -> Sighting:
    return _weakened(view, DISTRUST)


def _weakened(view: Sighting, share: float, mistaken: float = 0.0) -> Sighting:
    if view.reading is None:
        return view
    powers = {power: share * chance for power, chance in view.reading.powers.items()}
    return replace(view, reading=replace(view.reading, powers=powers, stake_fits={}, mistaken=mistaken))


def pooled(own: Sighting, others: Sequence[Sighting]) -> Sighting:
    """`others` show the same face lying elsewhere."""
    views = [own, *_worth_keeping(others, MOST_VIEWS - 1)]
    readings = [view.reading for view in sorted(views, key=sureness, reverse=True) if view.reading]
    if len(views) == 1 or not readings:
        return own
    labelled, powers = any(reading.labelled for reading in readings), _powers([r.powers for r in readings])
    looks = {look: fmean(view.looks[look] for view in views) for look in Look}
    return replace(own, looks=looks, reading=replace(readings[0], powers=powers, labelled=labelled, stake_fits={}))


def _worth_keeping(views: Sequence[Sighting], most: int) -> list[Sighting]:
    """The surest of many readings are too sure, so the one that speaks most against them is kept too."""
    views = sorted(views, key=sureness, reverse=True)
    rivals = _rivals([view.reading.powers if view.reading else {} for view in views])
    against = [sum(each.values()) for each in rivals]
    return views[:most] + [views[at] for at in range(most, len(rivals)) if against[at] == max(against) > 0][:1]


def _rivals(opinions: Sequence[Chances]) -> list[Chances]:
    """What each sets against the first, which is the surest. Nothing counts against a clean reading."""
    if not (opinions and 0 < max(opinions[0].values(), default=0.0) < CLEAN):
        return []
    read = max(opinions[0], key=opinions[0].__getitem__)
    return [{power: c for power, c in each.items() if power != read and c > CONTESTED} for each in opinions]


def as_stacked_front(own: Sighting) -> Sighting:
    """It has topped a stack, so any number on it is artwork. The word POWER says that the stack was upside down."""
    if own.reading and (own.reading.labelled or own.reading.qr):
        return own
    return replace(own, looks=STACKED_FRONT, reading=Reading())


def sureness(sighting: Sighting) -> float:
    return max(sighting.reading.powers.values(), default=0.0) if sighting.reading else 0.0


def likeliest_power(sighting: Sighting) -> int | None:
    powers = sighting.reading.powers if sighting.reading else {}
    return max(powers, key=powers.__getitem__, default=None)


def _powers(opinions: Sequence[Chances]) -> Chances:
    """The surest comes first. A quarrel stays a doubt, however sure one side is."""
    claims = [chances for chances in opinions if max(chances.values(), default=0.0) > ASSERTED]
    if len({max(chances, key=chances.__getitem__) for chances in claims}) > 1:
        return {power: fmean(chances.get(power, 0.0) for chances in claims) for each in claims for power in each}
    if rival := max(_rivals(opinions), key=lambda each: sum(each.values()), default=None):
        share = min(ASSERTED, against := sum(rival.values()))  # two rivals must not rule the surest reading out
        kept = {power: (1 - share) * chance for power, chance in opinions[0].items()}
        return kept | {power: share * chance / against for power, chance in rival.items()}
    weakened = [{power: SECOND_OPINION * chance for power, chance in chances.items()} for chances in opinions[1:]]
    return reduce(_combined, weakened, opinions[0])


def _combined(first: Chances, second: Chances) -> Chances:
    """Dempster's rule, in which what either leaves unread agrees with anything."""
    first_unread, second_unread = (max(0.0, 1 - sum(chances.values())) for chances in (first, second))
    agreed = {
        power: (first.get(power, 0.0) + first_unread) * (second.get(power, 0.0) + second_unread)
        - first_unread * second_unread
        for power in {*first, *second}
    }
    total = sum(agreed.values()) + first_unread * second_unread
    return {power: share / total for power, share in agreed.items()}
