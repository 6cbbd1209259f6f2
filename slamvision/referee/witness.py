"""Answers the state machine's questions from the pictures, each only once."""

from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.scoresheet import Scoresheet
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Verdict
from slamvision.referee.mirror import MirrorCheck
from slamvision.referee.recall import Recall
from slamvision.referee.sameness import Sameness, picture_of
from slamvision.referee.umpire import Umpire
from slamvision.rules import Pool
from slamvision.sighting import Sighting


class PictureWitness:
    def __init__(self, umpire: Umpire, sheet: Scoresheet[Verdict], caveats: tuple[str, ...] = ()) -> None:
        self._umpire, self._sheet, self._caveats = umpire, sheet, caveats
        self._mirror = MirrorCheck(umpire)
        self._recall = Recall()
        self._recalled: dict[Sighting, Sighting] = {}
        self._recognised: dict[tuple[Sighting, Pool | None], Sighting] = {}
        self._examined: dict[tuple[Sighting, Pool | None], Sighting] = {}
        self._sameness = Sameness()

    def setting(self, still: Still) -> Setting:
        round_ = self._sheet.coming_round()
        return self._umpire.setting(still.size, still.field, round_.pool, round_.mode)

    def recognise(self, glimpse: Glimpse) -> Sighting:
        pool = self._sheet.coming_round().pool
        key = glimpse.sighting, pool
        if key not in self._recognised:
            self._recognised[key] = self._umpire.recognise(picture_of(glimpse.still), glimpse.sighting, pool)
        return self._recognised[key]

    def examine(self, glimpse: Glimpse) -> Sighting:
        pool, picture = self._sheet.coming_round().pool, picture_of(glimpse.still)
        key = glimpse.sighting, pool
        if key not in self._examined:
            self._examined[key] = self._umpire.read(picture, self.recognise(glimpse), pool)
            self._mirror.check(picture, self._examined[key], pool)
            self._recall.note(picture, self._examined[key])
            self._recalled.clear()
        return self._examined[key]

    def recall(self, glimpse: Glimpse) -> Sighting:
        examined = self.examine(glimpse)
        if examined not in self._recalled:
            self._recalled[examined] = self._recall.recall(picture_of(glimpse.still), examined)
        return self._recalled[examined]

    def note_stack(self, top: Glimpse) -> None:
        self._recall.note_stack(picture_of(top.still), top.sighting)

    def resemblance(self, first: Glimpse, second: Glimpse) -> float:
        return self._sameness.resemblance(first, second)

    def lies_alike(self, first: Glimpse, second: Glimpse) -> bool:
        return self._sameness.lies_alike(first, second)

    def caveats(self) -> tuple[str, ...]:
        return (*self._caveats, *self._mirror.caveats)

    def forget(self) -> None:
        """After a verdict, so that memory does not grow with the match."""
        self._recognised.clear()
        self._examined.clear()
        self._recalled.clear()
        self._sameness.forget()
