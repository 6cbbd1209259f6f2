"""All that the stills of one slam have shown. The first fixes what it shows, and uncovering adds the rest."""

from dataclasses import replace

from slamvision.judge.calls import judge
from slamvision.judge.following import rulings
from slamvision.judge.following.departures import may_have_lost_a_disc
from slamvision.judge.following.origins import UNDER, lie_of_newcomer
from slamvision.judge.following.pairing import Pair, pair
from slamvision.judge.following.slams import Slam
from slamvision.judge.following.staying import also_in, same_place, shift
from slamvision.judge.following.still import Glimpse, Still, is_disc, is_slammer, side_of
from slamvision.judge.following.track import PLAIN_VIEW, Track
from slamvision.judge.following.witness import Witness
from slamvision.judge.lie import Lie, lie_of
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Question, Verdict
from slamvision.rules import Pool
from slamvision.sighting import Look, Sighting

SURELY_DISC = 0.95  # the model's chance; anything less sure may be the Slammer


class Tally:
    def __init__(self, slam: Slam, witness: Witness, slammer: Sighting | None = None) -> None:
        """`slammer` is an earlier sighting of it, which shows that it is no ordinary disc."""
        self.slam, self._witness, self._slammer = slam, witness, slammer
        self.still = first = slam.first  # the latest that was added
        self._tracks = [Track.of(g := Glimpse(first, s), self._lie(g)) for s in first.sightings]
        spares = slam.spares(witness)
        self.spares = [Glimpse(first, spare) for spare in spares]
        for track in self._tracks:
            track.bystander = track.first.sighting in spares
        self._escaped = may_have_lost_a_disc(slam)
        self._unread: list[Track] = []  # in plain view, while others are still to be uncovered
        if slam.stack and not slam.stack.strays and not slam.caveats:
            witness.note_stack(slam.stack.top)

    @property
    def discs_seen(self) -> int:
        return sum(track.is_disc and not track.bystander for track in self._tracks)

    def add(self, still: Still) -> None:
        pairing = pair(self._tracks, still, self._witness)
        disturbed = [pair.track for pair in pairing.pairs if pair.moved] + pairing.gone
        disturbed = [track for track in disturbed if track.present]
        newcomers, vacated = pairing.newcomers, [track.last for track in disturbed]
        if len(still.discs) < len(self.still.discs):  # they are being gathered, and turned over on the way
            newcomers = []
        born = [Track.of(glimpse, self._origin(glimpse, disturbed)) for glimpse in newcomers]
        for paired in pairing.pairs:
            self._follow(paired)
        for track in pairing.gone:
            track.present = False
        self._tracks = [track for track in self._tracks if track.present or _is_remembered(track, born)]
        for track in born:
            track.twins = self._twins(track, disturbed, vacated)
        self._tracks += born
        self.still = still

    def _twins(self, newcomer: Track, disturbed: list[Track], vacated: list[Glimpse]) -> tuple[Track, ...]:
        """One that was found right under its cover can only be a disc that has just gone."""
        if not newcomer.is_disc:
            return ()
        uncovered = any(shift(place, newcomer.first) < UNDER for place in vacated)
        gone = [track for track in (disturbed if uncovered else self._tracks) if track.is_disc and not track.present]
        return tuple(track for track in gone if track.side is not side_of(newcomer.first.sighting))

    def _lie(self, glimpse: Glimpse) -> Lie:
        return lie_of(glimpse.sighting, glimpse.still.sightings, self._witness.setting(glimpse.still))

    def _origin(self, glimpse: Glimpse, disturbed: list[Track]) -> Lie:
        if not is_disc(glimpse.sighting):
            return self._lie(glimpse)
        first = self.slam.first
        return lie_of_newcomer(glimpse, first, self.still, self._tracks, disturbed, self._witness, self._escaped)

    def _follow(self, paired: Pair) -> None:
        track, glimpse = paired.track, paired.glimpse
        track.follow(glimpse, paired.moved)
        if not track.moved and track.first.sighting.visible < PLAIN_VIEW and track.best is glimpse:
            track.lie = self._lie(glimpse) if track.lie.doubt else track.lie  # the same place, seen better
        if any((rival.lie.reason is None) != (track.lie.reason is None) for rival in paired.rivals):
            track.lie = replace(track.lie, doubt=Question.BORDER)

    def read_one(self) -> None:
        """While people uncover, so that little is left to do when they have finished."""
        if self._unread:
            glimpse, enrolled = self._unread.pop().best, bool(self._witness.setting(self.still).designs)
            (self._witness.recognise if enrolled else self._witness.examine)(glimpse)

    def verdict(self, *, final: bool = False) -> Verdict:
        """Until it is final, faces go unread as long as too few of them show."""
        tracks = [track for track in self._tracks if not track.bystander]
        verdict = self._unmoved_stack(tracks) or self._judged(tracks, final)
        others = [t.sighting_in(self.still, t.best.sighting) for t in self._tracks if t.bystander and t.present]
        caveats = (*self.slam.caveats, *self.slam.first.caveats, *self.still.caveats, *self._witness.caveats())
        verdict = rulings.with_bystanders(verdict, others)
        return rulings.with_caveats(verdict, caveats, self._witness.setting(self.still))

    def _unmoved_stack(self, tracks: list[Track]) -> Verdict | None:
        stack, still = self.slam.stack, self.still
        if not stack or not also_in(stack.top, still, self._witness):
            return None
        beside = [track for track in tracks if not stack.holds(track.last.outline_in(still), still)]
        discs = [track for track in beside if track.is_disc]
        if len(discs) > 1 or (discs and not self._may_be_slammer(discs[0])):
            return None
        top = next((s for s in still.sightings if same_place(stack.top, Glimpse(still, s))), None)
        glimpse = Glimpse(still, top) if top else stack.top.place_in(still)
        others = [track.sighting_in(still, track.best.sighting) for track in beside]
        return rulings.unmoved_stack(glimpse.sighting, self._lie(glimpse), others, self._witness.setting(still))

    def _may_be_slammer(self, track: Track) -> bool:
        """An ordinary disc may be the Slammer. If so, it was not in the stack, or its close-ups say so."""
        likenesses = self._witness.examine(track.best).likenesses
        if self._witness.setting(self.still).slammer_faces:
            return bool(likenesses) and likenesses[0].look is Look.SLAMMER and likenesses[0].identity > 0
        return bool(self.slam.stack and self.slam.stack.strays) or side_of(track.best.sighting) is Look.FRONT

    def _judged(self, tracks: list[Track], final: bool) -> Verdict:
        witness, setting = self._witness, self._witness.setting(self.still)
        turned = [track for track in tracks if track.may_be_turned(witness)]
        tracks = _without_doubles([track for track in tracks if track not in turned], setting.pool)
        showing = sum(not is_slammer(track.best.sighting) for track in tracks)
        if setting.pool and showing < len(setting.pool) and not final:
            unmatched = replace(setting, designs=(), slammer_faces=0)  # or each face would seem a stranger
            verdict = rulings.awaiting_discs(self._judge(tracks, [t.best.sighting for t in tracks], unmatched))
            self._unread = [track for track in tracks if track.is_settled]
        else:
            verdict = self._read(tracks, setting)
        return rulings.with_turned(verdict, [track.last.outline_in(self.still) for track in turned], setting)

    def _read(self, tracks: list[Track], setting: Setting) -> Verdict:
        """Other views of the faces are called on only where there is a doubt."""
        witness = self._witness
        for track in tracks:
            track.prefer_recognised(witness)
        verdict = self._judge(tracks, [witness.examine(track.best) for track in tracks], setting)
        doubted = {doubt.outline for doubt in verdict.doubts if doubt.question is not Question.BORDER}
        if not doubted:
            return verdict
        for track in tracks:
            if track.last.outline_in(self.still) in doubted:
                track.reconsider(witness)
        return self._judge(tracks, [witness.recall(track.best) for track in tracks], setting)

    def _judge(self, tracks: list[Track], evidence: list[Sighting], setting: Setting) -> Verdict:
        sightings = [track.sighting_in(self.still, seen) for track, seen in zip(tracks, evidence, strict=True)]
        lies = [track.lie for track in tracks]
        setting = replace(setting, spares_left_out=self.slam.stack is not None and self.slam.before.hand is None)
        if self._slammer and all(s.printed > SURELY_DISC for s in sightings):
            return rulings.with_slammer_away(sightings, lies, self._slammer, setting)
        return judge(sightings, setting, lies)


def _is_remembered(gone: Track, born: list[Track]) -> bool:
    """What was hardly seen may be one of the newcomers, and must not be counted twice."""
    if gone.is_disc:
        plain = gone.side is not None or gone.best.sighting.visible > PLAIN_VIEW
        return plain or not any(track.is_disc for track in born)
    return is_slammer(gone.best.sighting) and all(track.is_disc for track in born)


def _without_doubles(tracks: list[Track], pool: Pool | None) -> list[Track]:
    """With all of the pool in view, a disc that seems gone is one of those, which was not recognised again."""
    present = [track for track in tracks if track.present and track.is_disc]
    if pool is None or len(present) != len(pool):
        return tracks
    slid = [track for track in present if track.moved or track.first.still is not tracks[0].first.still]

    def is_double(gone: Track) -> bool:
        same_side = [track for track in slid if gone.side in (track.side, None)]
        return bool(same_side) and all(track.lie == gone.lie for track in same_side)

    return [track for track in tracks if track.present or not track.is_disc or not is_double(track)]
