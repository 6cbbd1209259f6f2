"""A slam, from its rest until its verdict: which of the things that show later is which of those that were moved."""

from collections.abc import Sequence
from dataclasses import dataclass

import lap
import numpy as np

from slamvision.round_evidence import Arm, Caveat, DiscTrack, RoundEvidence
from slamvision.sighting import SURELY_THERE, Look, Sighting
from slamvision.tracking.episode import Episode
from slamvision.tracking.slams import flown_out
from slamvision.tracking.stays import ONE_PILE, Stay, discs_among

# In nats.
STAYS_IN_VIEW = 3.5  # against one disc's being gone while another has come
OTHER_SIDE = 6.0
OTHER_KIND = 2.0
IN_PLACE = 2.0
SAME_FACE = 6.0  # from here on the resemblance overrules the model's word on the side
CLOSE_RIVAL = 2.5  # two pairings that differ by less may be the other way round
NEVER = -100.0

SAME_PLACE = 0.4  # radii; the outline of a half hidden disc is no surer

LONGEST_FLIGHT_SECONDS = 8.0  # even a disc that rolls has fallen by then
HANDLED_SECONDS = 1.5  # the arm that threw is gone sooner, so one that hides all the discs for longer came back
MAY_BE_SAME = -2.0  # nats, for a link that was not made


@dataclass(eq=False)
class Chain:
    stays: list[Stay]
    rivals: list[Stay]  # its later stays may as well follow these


def link_weight(earlier: Stay, later: Stay) -> float:
    """For their being the same thing with the same face up."""
    resemblance = later.resemblance(earlier)
    if resemblance is None or earlier.seen >= later.seen or earlier.seen > later.since:
        return NEVER
    may_vanish = earlier.spare or earlier.fullest.real < SURELY_THERE  # a fingertip may pass for a disc
    weight = resemblance + STAYS_IN_VIEW * (not may_vanish) + IN_PLACE * (later.radii_from(earlier) < SAME_PLACE)
    if earlier.is_disc != later.is_disc:
        return weight - OTHER_KIND
    sides = {earlier.fullest.sure_side, later.fullest.sure_side}
    return weight - OTHER_SIDE * (len(sides - {None}) == 2 and resemblance < SAME_FACE)


def link(stays: Sequence[Stay]) -> list[Chain]:
    """All links are chosen together and anew, as a disc that was thought moved may show again where it lay."""
    if not stays:
        return []
    weights = np.array([[link_weight(earlier, later) for later in stays] for earlier in stays])
    following = lap.lapjv(-np.maximum(weights, 0))[1]
    held = np.maximum(weights[np.arange(len(stays)), following], 0)
    links = {row: int(column) for row, column in enumerate(following) if held[row] > 0}
    chains = []
    for head in sorted(set(range(len(stays))) - set(links.values())):
        chain, row = Chain([stays[head]], []), head
        while row in links:
            swapped = weights[:, links[row]] + np.maximum(weights[row, following], 0) * (held > 0)
            close = np.flatnonzero(held[row] + held - swapped < CLOSE_RIVAL).tolist()
            chain.rivals += [stays[other] for other in close if other != row]
            row = links[row]
            chain.stays.append(stays[row])
        chains.append(chain)
    return chains


class OpenRound:
    def __init__(self, episode: Episode, caveats: Sequence[Caveat], time: float, arm: Arm) -> None:
        self._arm, flights = arm, episode.flights
        is_slow = bool(flights) and flights[-1].time - flights[0].time > LONGEST_FLIGHT_SECONDS
        self.episode, self.caveats = episode, (*caveats, *(Caveat.SLOW_MOTION,) * is_slow)
        self._evidence: tuple[int, RoundEvidence] | None = None
        episode.is_slam = True
        episode.settle(time)
        self.was_miss = episode.stayed is not None
        self.has_slid = episode.stack is not None and episode.stayed not in (None, episode.stack.top)
        for stay in episode.bystanders:
            stay.spare = stay.spare or not (stay.left or caveats)
        self.mark_played()

    def mark_played(self) -> None:
        """Its discs are no stack, unless they are the one that stood, or may be the next."""
        results = self.episode.results
        discs = discs_among(results)
        is_one_pile = all(stay.radii_from(discs[0]) < ONE_PILE for stay in discs)
        may_be_next = is_one_pile if self.caveats else len(discs) == 1 and discs[0].by_hand
        played = not self.episode.stayed and not may_be_next
        for stay in results:
            stay.played = played

    @property
    def sought(self) -> list[Stay]:
        """What a thing that shows next may be."""
        return [*self.episode.results, *discs_among(self.episode.bystanders)]

    def evidence(self, slammer_known: bool) -> RoundEvidence:
        """Once it has settled, the same object until more shows."""
        if not self.episode.is_settled:
            self._evidence = None
            return self._collect(slammer_known)
        if self._evidence is None or self._evidence[0] != self.episode.version:
            self._evidence = self.episode.version, self._collect(slammer_known)
        return self._evidence[1]

    def _collect(self, slammer_known: bool) -> RoundEvidence:
        episode = self.episode
        results, stayed, stack = episode.results, episode.stayed, episode.stack.top if episode.stack else None
        if stayed and stayed.fullest.sure_side is Look.REVERSE and not (episode.stack and episode.stack.is_stack):
            stayed = None  # it was a disc of the last round
        chains = link([*episode.bystanders, *results])
        own = [chain for chain in chains if chain.stays[0] in results]
        landed = [stay.outline for stay in results if episode.has_landed(stay)]
        first_seen = min((stay.since for stay in results), default=episode.rest)
        was_touched = not stayed and first_seen > episode.rest + HANDLED_SECONDS
        can_count = episode.seen_bare and not episode.has_unexplained  # or a missing disc may well lie in the field
        return RoundEvidence(
            episode.first_rest if stayed else episode.rest,
            episode.shown_at,
            tuple(self._track(chain, own) for chain in own),
            tuple(chain.stays[-1].fullest for chain in chains if chain not in own and not chain.stays[-1].left),
            stack.fullest if stack else None,
            stayed.fullest if stayed else None,
            flown_out([f for f in episode.flights if f.time >= stack.seen], stack.outline, landed)
            if stack and can_count
            else 0,
            slammer_known,
            (*self.caveats, *(Caveat.TOUCHED,) * was_touched),
            episode.hit,
            self._arm,
        )

    def _track(self, chain: Chain, chains: Sequence[Chain]) -> DiscTrack:
        head, tail, has_landed = chain.stays[0], chain.stays[-1], self.episode.has_landed
        covers: tuple[Sighting, ...] | None = None
        twins: tuple[Sighting, ...] = ()
        if not has_landed(head):
            moved = [other.stays[0] for other in chains if other.stays[0].seen <= head.since]
            covers = tuple(stay.fullest for stay in moved if has_landed(stay))
            gone = [other.stays[-1] for other in chains if other.stays[-1].seen <= head.since]
            twins = tuple(stay.fullest for stay in discs_among(gone) if head.is_disc and _may_be_same(stay, head))
        return DiscTrack(
            tuple(view for stay in chain.stays for view in stay.views),
            head.fullest,
            tail.seen >= self.episode.shown_at,
            tail is not head,
            covers,
            twins,
            tuple(other.stays[0].fullest for other in chains if set(other.stays) & set(chain.rivals)),
            head.by_hand,
        )


def _may_be_same(gone: Stay, newcomer: Stay) -> bool:
    """Turned over, or seen too poorly to be known again."""
    return gone.fullest.sure_side is not newcomer.fullest.side or link_weight(gone, newcomer) > MAY_BE_SAME
