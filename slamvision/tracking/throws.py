"""The throws that the spotter has told of, until each has its round or is found to have been a feint."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from slamvision.round_evidence import Caveat
from slamvision.tracking.episode import FEW_PILES, Episode
from slamvision.tracking.observation import SPOTTING_SECONDS, Observation
from slamvision.tracking.slams import MAYBE_THROWN, SURELY_THROWN, Sure, hit_time
from slamvision.tracking.stays import Pile, Stay, discs_among
from slamvision.tracking.turns import TURN_SECONDS, Turns

EARLY_SECONDS, LATE_SECONDS = 0.8, 0.4  # by which a throw may lie before and after the signs of its episode
FEINT_SECONDS = 2.5  # a player who has drawn back throws so soon
QUICK_FEINT_SECONDS = 1.75  # the other player seldom does, so then the arms need not show whose it was
HESITATION_SECONDS = 5.0  # the same for one who swings several times, where the arms tell whose turn it is
UNAIDED = 0.25  # chance from which a throw is asked about though nothing was seen to move
LIKELY = 0.7  # the same though no stack stood
FAINT = 0.9  # chance below which most throws that were asked about in generated matches were none
FAINT_IN_TURN = 0.2  # the same for the arm whose turn it is; its throwing again is often noticed
NO_FEINT = 0.99  # chance


@dataclass(frozen=True)
class Spotted:
    time: float
    chance: float
    told_at: float
    top: Stay | None  # of the likeliest stack before it
    had_target: bool
    among_spares: bool = False  # its target may be one, and the arm have brought the stack
    among_played: bool = False  # discs of the open round still lay about
    is_sure: bool = False  # a miss in all but that its Slammer went back along the arm
    caveat: Caveat | None = None  # once it has a round

    @property
    def was_at_stack(self) -> bool:
        """A disc of the last slam passes for a Slammer while it still rolls, or as it is slid onto the next stack."""
        is_last_slams = self.top is not None and (self.top.played or (self.among_played and self.has_moved_stack))
        return self.had_target and not (is_last_slams and self.chance < FAINT)

    @property
    def has_moved_stack(self) -> bool:
        """Its top has not shown at its place since."""
        return not self.is_sure and self.top is not None and self.top.left and self.top.seen < self.time + LATE_SECONDS


class Throws:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self.open: list[Spotted] = []
        self._unaided: Spotted | None = None  # nothing moved, but a hand may still hide that the stack did
        self._lately = deque[tuple[float, Sequence[Pile], bool, bool]]()
        self._hit = self._claimed_until = self._moved_at = -math.inf

    def update(self, seen: Observation, piles: Sequence[Pile], has_round: bool, unknown_thing: bool) -> None:
        """An `unknown_thing` may be the stack."""
        self._lately.append((seen.time, piles, has_round, unknown_thing))
        if seen.flights or any(pile.may_be_stack and pile.top.latest in seen.departures for pile in piles):
            self._moved_at = seen.time
        if (unaided := self._unaided) and unaided.top and unaided.top.latest in seen.departures:
            self.open += [unaided] * (unaided.top.seen < unaided.time)
        while self._lately[0][0] < seen.time - SPOTTING_SECONDS - 0.1:
            self._lately.popleft()
        if not (throw := seen.throw) or throw.chance < MAYBE_THROWN or throw.time < self._claimed_until:
            return
        _, before, had_round, was_unknown = self._lately[0]
        stood = unknown_thing or was_unknown or any(pile.may_be_stack for pile in before)
        stood |= len(before) <= FEW_PILES and throw.chance > LIKELY
        is_uncovering = had_round and len(piles) > len(before) > 0
        top = before[0].top if before else None
        among_spares = bool(top and top.since < 0 and before[0].strays and not before[0].is_stack)
        had_target, among_played = stood and not is_uncovering, had_round and any(pile.top.played for pile in before)
        spotted = Spotted(throw.time, throw.chance, seen.time, top, had_target, among_spares, among_played)
        if throw.chance < UNAIDED and self._moved_at < throw.time - LATE_SECONDS:
            self._unaided = spotted
        else:
            self.open.append(spotted)

    def of(self, episode: Episode) -> Spotted | None:
        """The last sure one before its discs had landed, or else the last sure one in its time, or the likeliest."""
        during = [t for t in self.open if episode.began - EARLY_SECONDS < t.time < episode.stirred + LATE_SECONDS]
        sure = [throw for throw in during if throw.chance > SURELY_THROWN]
        causes = [throw for throw in sure if throw.time < episode.landed + LATE_SECONDS] or sure
        return max(causes or during, key=lambda throw: throw.time if causes else throw.chance, default=None)

    def chance_in(self, episode: Episode) -> float:
        throw = self.of(episode)
        return throw.chance if throw else 0.0

    def dismiss(self, episode: Episode, time: float) -> None:
        """The episode is no round. A Slammer that flew is asked about, though the arms were unlike any throw's."""
        stack, hit, throw = episode.stack, episode.hit, self.of(episode)
        if throw and discs_among(episode.results) == [episode.stayed]:  # the stack has only slid
            self.open[self.open.index(throw)] = replace(throw, top=episode.stayed)
        if not stack or hit <= self._claimed_until or throw:
            return
        if episode.was_let_go or (hit_time(episode.flights, stack.top.outline) and episode.saw_slammer(Sure.YES)):
            self.open.append(Spotted(hit, MAYBE_THROWN, time, stack.top, stack.is_stack and episode.stayed is not None))

    def defer(self, episode: Episode, *, is_followed: bool) -> bool:
        """A sure miss waits for the next throw, if one seems under way or its Slammer may have been drawn back."""
        stack, throw = episode.stack, self.of(episode)
        if not (stack and throw and episode.flights) or any(stay not in stack.stays for stay in episode.results):
            return False
        (x, y), top = episode.flights[-1].place, stack.top
        if not (is_followed or self._turns.leads_back(throw.time, (x - top.outline.x, y - top.outline.y))):
            return False
        self.open[self.open.index(throw)] = replace(throw, top=top, had_target=True, is_sure=True)
        return True

    def claim(self, episode: Episode) -> float:
        """The episode is a round. Gives the time of its hit, of which the spotter may not have told yet."""
        throw, is_scatter = self.of(episode), len(discs_among(episode.results)) > FEW_PILES
        self._hit = (
            throw.time if throw and not (is_scatter and throw.time < episode.hit - EARLY_SECONDS) else episode.hit
        )
        self._claimed_until = max(self._hit + TURN_SECONDS, episode.rest if is_scatter else 0)
        self.open = [each for each in self.open if not self._hit - TURN_SECONDS <= each.time < self._claimed_until]
        return self._hit

    def unclaimed(self, time: float, episode: Episode | None) -> Iterator[Spotted]:
        """Those that must have a round by then; tell the turns of each at once. The `episode` may yet claim its own."""
        waited = [each.time for each in self.open if time - each.time > self._patience(each) + SPOTTING_SECONDS + 0.05]
        before, asked = max([self._hit, *waited]), list[Spotted]()
        for throw in [each for each in self.open if each.time <= before and not (episode and self.of(episode) is each)]:
            self.open.remove(throw)
            same = [other for other in (*self.open, *asked) if abs(other.time - throw.time) < TURN_SECONDS]
            is_told_twice = any(other in asked or other.chance > throw.chance for other in same)
            if throw.was_at_stack and not is_told_twice and not self._is_feint(throw):
                asked.append(replace(throw, caveat=self._caveat(throw)))
                yield asked[-1]

    def _patience(self, throw: Spotted) -> float:
        """For how long after it the true throw may come, if it was a feint."""
        return HESITATION_SECONDS if throw.chance < FAINT and self._turns.has_passed(throw.time) else FEINT_SECONDS

    def _caveat(self, throw: Spotted) -> Caveat | None:
        faint = FAINT_IN_TURN if self._turns.has_passed(throw.time) else FAINT
        if throw.chance < faint or throw.among_spares or self._is_repeated(throw):
            return Caveat.FAINT_THROW
        return None if throw.is_sure else Caveat.MAYBE_MISS

    @property
    def _times(self) -> tuple[float, ...]:
        return self._hit, *(each.time for each in self.open)

    def last_before(self, time: float) -> float:
        return max((each for each in (self._turns.last_hit, *self._times) if each < time), default=-math.inf)

    def _sequels(self, throw: Spotted) -> list[float]:
        """The throws soon after it, until another arm comes to the stack."""
        later = self._hit, *(each.time for each in self.open if each.was_at_stack)
        soon = (time for time in later if 0 < time - throw.time < self._patience(throw))
        return [time for time in soon if self._turns.was_alone(throw.time, time)]

    def _is_repeated(self, throw: Spotted) -> bool:
        return any(self._turns.are_one(throw.time, time) for time in self._sequels(throw))

    def _kept_turn(self, throw: Spotted) -> bool:
        """The player whose turn it was throws next. Those who look alike also seem to throw twice."""
        is_late_hit = throw.chance < LIKELY and self._hit in self._sequels(throw) and self._turns.has_passed(self._hit)
        return is_late_hit or (self._is_repeated(throw) and self._turns.has_passed(throw.time))

    def _is_feint(self, throw: Spotted) -> bool:
        """A Slammer that is drawn back looks like one that flies, but its true throw follows from the same side."""
        if self._kept_turn(throw) and not throw.has_moved_stack:
            return True
        for time in self._times if throw.chance < NO_FEINT and not throw.is_sure else ():
            is_same = self._turns.are_one(throw.time, time)
            longest = FEINT_SECONDS if is_same and throw.chance < LIKELY else QUICK_FEINT_SECONDS
            if is_same is not False and 0 < time - throw.time < longest:
                return True
        return False
