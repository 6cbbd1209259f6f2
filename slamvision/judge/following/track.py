"""One round thing, followed through the stills of one slam."""

from __future__ import annotations

from dataclasses import dataclass, replace

from slamvision.judge.following.pooling import sureness
from slamvision.judge.following.still import Glimpse, Still, is_disc, side_of, sure_side
from slamvision.judge.following.witness import Witness
from slamvision.judge.lie import Lie
from slamvision.sighting import Look, Sighting

BETTER_VIEW = 0.08  # share of the face; the mask wavers by less
PLAIN_VIEW = 0.8  # share of the face from which the first look at it stands
KNOWN_DESIGN = 6.0  # nats


@dataclass(eq=False)
class Track:
    first: Glimpse
    lie: Lie
    best: Glimpse  # the one that its evidence comes from
    last: Glimpse
    present: bool = True  # false while it is lifted away or hidden again
    moved: bool = False
    bystander: bool = False  # it lay there before the slam
    twins: tuple[Track, ...] = ()  # discs with the other side up that were gone when this one came

    @classmethod
    def of(cls, glimpse: Glimpse, lie: Lie) -> Track:
        return cls(glimpse, lie, glimpse, glimpse)

    @property
    def is_disc(self) -> bool:
        return is_disc(self.best.sighting)

    @property
    def side(self) -> Look | None:
        """None until a view has shown enough of it."""
        return sure_side(self.first.sighting) or sure_side(self.best.sighting)

    @property
    def is_settled(self) -> bool:
        """No later view will replace its best one."""
        return self.best.sighting.visible > 1 - BETTER_VIEW and self.best.still.hand is None

    def follow(self, glimpse: Glimpse, moved: bool) -> None:
        self.last, self.present, self.moved = glimpse, True, self.moved or moved
        if glimpse.sighting.visible > self.best.sighting.visible + BETTER_VIEW or self.best.still.hand is not None:
            self.best = glimpse

    def prefer_recognised(self, witness: Witness) -> None:
        """A wrong outline in a pile spoils the match. The latest view may mend that, and save a reading."""
        if self.last is self.best or self.last.sighting.visible < PLAIN_VIEW:
            return
        if not _is_recognised(witness.recognise(self.best)) and _is_recognised(witness.recognise(self.last)):
            self.best = self.last

    def reconsider(self, witness: Witness) -> None:
        """Where its evidence left a doubt, the latest view may be easier to read: glare moves with the disc."""
        if self.last.sighting.visible > self.best.sighting.visible - BETTER_VIEW:
            self.best = max(self.best, self.last, key=lambda glimpse: _telling(witness.examine(glimpse)))

    def sighting_in(self, still: Still, evidence: Sighting) -> Sighting:
        """Its evidence, at the place where it now lies."""
        first, looks = self.first.sighting, evidence.looks
        if first.visible > PLAIN_VIEW and (side := sure_side(first)) and first.looks[side] > looks[side]:
            looks = first.looks
        covers = self.last.sighting.covers if self.present else 0.0
        return replace(evidence, outline=self.last.outline_in(still), looks=looks, covers=covers)

    def may_be_turned(self, witness: Witness) -> bool:
        """Whether it may be the other side of a disc that has its call already."""
        gone = [twin for twin in self.twins if not twin.present]
        own = _design(witness.examine(self.best)) if gone else None
        return any(own is None or _design(witness.examine(twin.best)) in (own, None) for twin in gone)


def _identity(sighting: Sighting) -> float:
    return max((likeness.identity for likeness in sighting.likenesses), default=0.0)


def _is_recognised(sighting: Sighting) -> bool:
    return _identity(sighting) > KNOWN_DESIGN


def _design(sighting: Sighting) -> int | None:
    best = sighting.likenesses[0] if sighting.likenesses else None
    return best.design if best and best.identity > KNOWN_DESIGN else None


def _telling(sighting: Sighting) -> float:
    """Roughly in nats."""
    return max(_identity(sighting), KNOWN_DESIGN * sureness(sighting)) + sighting.looks[side_of(sighting)]
