"""Says which sighting of a new still is which of the things seen before."""

from collections.abc import Sequence
from dataclasses import dataclass

import lap
import numpy as np

from slamvision.judge.following.staying import also_in, same_place, stayed
from slamvision.judge.following.still import Glimpse, Still, is_disc, sure_side
from slamvision.judge.following.track import Track
from slamvision.judge.following.witness import Witness

# In nats.
VANISHED = 3.5  # against a disc's being gone while another has come; uncovered discs mostly stay in view
OTHER_SIDE = 6.0
OTHER_KIND = 2.0
IN_PLACE = 2.0
SAME_FACE = 6.0  # from here on the match overrules the model's word on the side
CLOSE_RIVAL = 2.5  # two pairings that differ by less may be the other way round


@dataclass(frozen=True)
class Pair:
    track: Track
    glimpse: Glimpse
    moved: bool
    rivals: tuple[Track, ...] = ()  # it may as well be one of these


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]
    newcomers: list[Glimpse]
    gone: list[Track]  # those that were present until now, too


def pair(tracks: Sequence[Track], still: Still, witness: Witness) -> Pairing:
    glimpses, pairs, loose = [Glimpse(still, sighting) for sighting in still.sightings], [], []
    for track in sorted(tracks, key=lambda track: -track.last.sighting.visible):
        if glimpse := next((g for g in glimpses if track.present and stayed(track.last, g, witness)), None):
            pairs.append(Pair(track, glimpse, moved=False))
            glimpses.remove(glimpse)
        else:
            loose.append(track)
    # One that still shows where it lay, though it was not sighted, must not be taken for a newcomer elsewhere.
    unsighted = [t for t in loose if t.bystander and not any(same_place(t.last, g) for g in glimpses)]
    idle = [track for track in unsighted if track.present and _is_overlooked(track, pairs, still, witness)]
    pairs += _pair_moved([track for track in loose if track not in idle], glimpses, witness)
    unpaired = [track for track in loose if all(pair.track is not track for pair in pairs)]
    newcomers = [glimpse for glimpse in glimpses if all(pair.glimpse is not glimpse for pair in pairs)]
    overlooked = [t for t in unpaired if t.present and _is_overlooked(t, pairs, still, witness)]
    pairs += [Pair(track, track.last.place_in(still), moved=False) for track in overlooked]
    return Pairing(pairs, newcomers, [track for track in unpaired if track not in overlooked])


def _is_overlooked(track: Track, pairs: Sequence[Pair], still: Still, witness: Witness) -> bool:
    taken = any(same_place(track.last, pair.glimpse) for pair in pairs)
    return not taken and also_in(track.last, still, witness)


def _pair_moved(tracks: Sequence[Track], glimpses: Sequence[Glimpse], witness: Witness) -> list[Pair]:
    if not tracks or not glimpses:
        return []
    weights = np.array([[_weight(track, glimpse, witness) for glimpse in glimpses] for track in tracks])
    columns = lap.lapjv(-np.maximum(weights, 0), extend_cost=True)[1]
    held = [max(0.0, weights[row, column]) if column >= 0 else 0.0 for row, column in enumerate(columns)]
    pairs = []
    for row, column in enumerate(columns):
        if held[row] > 0:
            rivals = []
            for other, own in enumerate(columns):
                swapped = weights[other, column] + (max(0.0, weights[row, own]) if own >= 0 else 0.0)
                if other != row and held[row] + held[other] - swapped < CLOSE_RIVAL:
                    rivals.append(tracks[other])
            track, glimpse = tracks[row], glimpses[column]
            slid = track.last.sighting.visible > 0.5 or not same_place(track.last, glimpse)
            pairs.append(Pair(track, glimpse, slid, tuple(rivals)))
    return pairs


def _weight(track: Track, glimpse: Glimpse, witness: Witness) -> float:
    """For their being the same thing with the same face up."""
    evidence = witness.resemblance(track.best, glimpse)
    expected = track.present and not track.bystander  # spares are cleared away
    weight = evidence + VANISHED * expected + IN_PLACE * same_place(track.last, glimpse)
    if track.is_disc != is_disc(glimpse.sighting):
        return weight - OTHER_KIND
    sides = {track.side, sure_side(glimpse.sighting)}
    return weight - OTHER_SIDE * (len(sides - {None}) == 2 and evidence < SAME_FACE)
