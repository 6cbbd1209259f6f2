"""How a disc lay that the first still did not show."""

from collections.abc import Sequence
from dataclasses import replace

from slamvision.judge.following.staying import also_in, shift
from slamvision.judge.following.still import Glimpse, Still, Witness
from slamvision.judge.following.track import Track
from slamvision.judge.lie import Lie, depth_in, lie_of
from slamvision.judge.piles import hiding_chance
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Question
from slamvision.rules import OnBorder, Reason

UNDER = 1.0  # radii between centres; a disc that is found so near its cover was not moved
PEEP = 0.35  # radii; a disc that sticks out further from under its cover is sighted
MAY_HIDE = 0.1  # chance; what a plainly single disc stays under
OFF_FIELD = Lie(Reason.OFF_FIELD, outside=True)


def lie_of_newcomer(
    glimpse: Glimpse, previous: Still, tracks: Sequence[Track], disturbed: Sequence[Track], witness: Witness
) -> Lie:
    """`disturbed` are the tracks that have moved or gone since the previous still."""
    still, setting = glimpse.still, witness.setting(glimpse.still)
    as_found = lie_of(glimpse.sighting, still.sightings, setting)
    if previous.under_hand(glimpse.outline_in(previous)) or also_in(glimpse, previous, witness):
        return as_found
    earlier = [track.last.sighting for track in tracks if track.last.still is previous]
    covers = [t for t in disturbed if not t.is_disc or hiding_chance(t.last.sighting, earlier) > MAY_HIDE]
    near = [track for track in disturbed if shift(track.last, glimpse) < UNDER]
    if not disturbed:
        # A disc can be drawn from under a pile without moving its top, and a hand may have hidden more than it seemed.
        piled = previous.hand is not None or any(hiding_chance(s, earlier) > MAY_HIDE for s in earlier)
        return replace(OFF_FIELD, doubt=Question.BORDER if piled and as_found.may_count else None)
    lies = {_under(track, witness.setting(track.first.still)) for track in near or covers or disturbed}
    if near and not any(track.moved for track in near):
        return as_found if Lie(as_found.reason) in lies or any(lie.doubt for lie in lies) else _unsure(as_found)
    if not near and not covers:
        return _unsure(as_found)
    return lies.pop() if len(lies) == 1 else Lie(doubt=Question.BORDER)


def _unsure(lie: Lie) -> Lie:
    return replace(lie, doubt=lie.doubt or Question.BORDER)


def _under(cover: Track, setting: Setting) -> Lie:
    """The lie of a disc that this one hid."""
    if setting.field is None:
        return Lie()
    outline = cover.first.sighting.outline
    depths = depth_in(setting.field, outline.rim())
    decisive = depths.max() if setting.on_border is OnBorder.COUNTS else depths.min()
    if abs(decisive) < PEEP * outline.radius:
        return Lie(doubt=Question.BORDER)
    return Lie() if decisive > 0 else Lie(Reason.EDGE if depths.max() > 0 else Reason.OFF_FIELD)
