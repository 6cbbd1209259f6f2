"""How a disc lay that the first still did not show."""

from collections.abc import Sequence
from dataclasses import replace

from slamvision.judge.following.staying import also_in, shift
from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.following.track import Track
from slamvision.judge.following.witness import Witness
from slamvision.judge.lie import Lie, depth_in, lie_of
from slamvision.judge.piles import hiding_chance
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Question
from slamvision.rules import OnBorder, Reason
from slamvision.sighting import Sighting

UNDER = 1.0  # radii between centres; a disc that is found so near its cover was not moved
OVERLAPPED = 2.0  # radii between centres; nearer, it may have lain there partly covered
PEEP = 0.35  # radii; a disc that sticks out further from under its cover is sighted
MAY_HIDE = 0.03  # chance; a neat pile seen from above gets little more than a single disc
OFF_FIELD = Lie(Reason.OFF_FIELD, outside=True)


def lie_of_newcomer(
    glimpse: Glimpse,
    first: Still,
    previous: Still,
    tracks: Sequence[Track],
    disturbed: Sequence[Track],
    witness: Witness,
    escaped: bool,
) -> Lie:
    """`disturbed` are the tracks that have moved or gone since the previous still. `escaped`: a disc may be away."""
    still, setting = glimpse.still, witness.setting(glimpse.still)
    as_found = lie_of(glimpse.sighting, still.sightings, setting)
    if (previous is first and first.under_hand(glimpse.outline_in(first))) or also_in(glimpse, first, witness):
        return as_found
    if previous is not first and also_in(glimpse, previous, witness):  # it came out earlier, and was overlooked
        disturbed = [track for track in tracks if track.moved or not track.present]
    earlier = [track.first.sighting for track in tracks if track.first.still is first]
    covers = [track for track in disturbed if not track.is_disc or _may_hide(track, earlier)]
    near = [track for track in disturbed if shift(track.last, glimpse) < UNDER]
    if not disturbed:
        # A disc can be drawn from under a pile without moving its top, and a hand may have hidden more than it seemed.
        piled = first.hand is not None or any(_may_hide(track, earlier) for track in tracks)
        return replace(OFF_FIELD, doubt=Question.BORDER if piled and as_found.may_count else None)
    lies = {_under(track, witness.setting(track.first.still)) for track in near or covers or disturbed}
    if near and not any(track.moved for track in near):
        return as_found if Lie(as_found.reason) in lies or any(lie.doubt for lie in lies) else _unsure(as_found)
    if not near and not covers:
        return _unsure(as_found)
    if escaped and all(shift(track.last, glimpse) > OVERLAPPED for track in disturbed):  # drawn out, or put back?
        return Lie(doubt=Question.BORDER)
    return lies.pop() if len(lies) == 1 else Lie(doubt=Question.BORDER)


def _may_hide(track: Track, first_sightings: Sequence[Sighting]) -> bool:
    """One that came out of a pile may have brought another with it."""
    sighting = track.first.sighting
    return sighting not in first_sightings or hiding_chance(sighting, first_sightings) > MAY_HIDE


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
