"""Follows the things on the mat, and gives the evidence of each slam exactly once."""

import logging
import math
from dataclasses import dataclass, replace
from enum import StrEnum

from slamvision.arrays import Array
from slamvision.round_evidence import Caveat, DiscTrack, RoundEvidence
from slamvision.sighting import Look
from slamvision.tracking import slams
from slamvision.tracking.episode import FEW_PILES, FLURRY, SETTLED_SECONDS, SUDDEN_SECONDS, UNSEEN_SECONDS, Episode
from slamvision.tracking.observation import SPOTTING_SECONDS, Observation, Sought
from slamvision.tracking.rounds import OpenRound
from slamvision.tracking.slams import (
    LEAST_FLIGHT,
    SURELY_THROWN,
    Effect,
    Features,
    GapFits,
    Holding,
    Row,
    Sure,
    burst,
    thrown,
)
from slamvision.tracking.stays import MOST_STRAYS, ONE_PILE, Pile, Stay, Stays, discs_among
from slamvision.tracking.throws import Throws
from slamvision.tracking.turns import Turns

CALM_SECONDS = 0.1  # with nothing loose in motion, before it is asked whether there was a slam
PAUSE_SECONDS = 0.6  # between the flights of two throws
DOUBT_SECONDS = 1.5  # after a change with no throw, in which the hand that made it shows what it is about
LONGEST_STIR_SECONDS = 10.0  # what moves for longer is no disc
LONGEST_PUSH_SECONDS = 1.5  # for which discs that are being uncovered hold up a verdict
SPREAD_SECONDS = 4.0  # after a hit, by which a stack that is spread to check it has come apart
STANDING_SECONDS = 0.6  # a lone pile that a hand has left for so long is the next stack
CLEARED_SECONDS = 2.0  # a pile that was lifted to uncover it is back sooner
TAKING_SECONDS = 1.5  # the next player needs so long to take the Slammer and aim
WIND_UP_SECONDS = 1.0  # a hand that has swung back is near again by then

_log = logging.getLogger(__name__)


class Phase(StrEnum):
    """What the referee is doing, as the players see it."""

    WAITING = "waiting"  # for the stack
    READY = "ready"
    MOVING = "moving"
    READING = "reading"
    UNCOVER = "uncover"
    VERDICT = "verdict"
    CLEARING = "clearing"


@dataclass(frozen=True)
class Progress:
    phase: Phase  # never UNCOVER, which takes a verdict to know
    over: tuple[RoundEvidence, ...] = ()  # nothing more will show of these
    settled: RoundEvidence | None = None  # the open round; the same object until more shows


class SlamTracker:
    def __init__(self) -> None:
        self._stays = Stays()
        self._piles: list[Pile] = []
        self._episode: Episode | None = None  # not yet known to be a slam
        self._round: OpenRound | None = None
        self._scored: list[Stay] = []  # what the last verdict was about
        self._aimed_at = -WIND_UP_SECONDS
        self._turns = Turns()
        self._throws = Throws(self._turns)
        self._last_flight = -math.inf  # of a slam
        self._slammer_known = False
        self._unknown_thing = False  # on a field with no disc; the detector may have overlooked a stack
        self._closed_at = -math.inf  # when the last of what had a verdict came to lie
        self._changed_at = -math.inf  # when something last came or left
        self._calm_at, self._holding = 0.0, Holding()
        self._time: float | None = None

    def set_field(self, field: Array | None) -> None:
        self._stays.field = None if field is None else tuple(map(tuple, field.tolist()))
        self._piles = self._stays.piles()

    @property
    def sought(self) -> Sought:
        tops = [*(pile.top for pile in self._stacks), *(top for episode in self._episodes for top in episode.tops)]
        discs = self._round.sought if self._round else ()
        target = self._piles[0].top.outline if 0 < len(self._piles) <= 1 + MOST_STRAYS else None
        faces = tuple(stay.fullest for stay in discs), tuple(stay.fullest for stay in tops)
        is_cleared = self._round is not None and self._round.episode.is_gathered and not self._has_discs
        return Sought(*faces, self._is_bare or is_cleared, target, len(self._piles))

    @property
    def pictured(self) -> set[float]:
        """The times of the frames that a verdict may yet be shown on."""
        return {*(episode.shown_at for episode in self._episodes), *(throw.told_at for throw in self._throws.open)}

    @property
    def has_round(self) -> bool:
        return self._round is not None

    @property
    def tracks(self) -> tuple[DiscTrack, ...]:
        """Of the open round, as far as they have shown."""
        return self._round.evidence(self._slammer_known).tracks if self._round else ()

    @property
    def is_clearing(self) -> bool:
        return self._round is not None and self._round.episode.is_being_gathered

    @property
    def is_alert(self) -> bool:
        """A throw may come, and a miss may show in a single frame."""
        return bool(self._stacks) and not (self._episode and burst(self._episode.flights) >= FLURRY)

    @property
    def is_idle(self) -> bool:
        """Only hands are moving the discs that lie about."""
        return self.is_strewn and (not self._round or self._round.episode.is_settled) and not self.thrown_at

    @property
    def is_strewn(self) -> bool:
        """Discs lie about, so no throw will come for a second or two."""
        return sum(pile.top.is_disc + pile.top.played for pile in self._piles) > 1 and not self._stacks

    @property
    def thrown_at(self) -> float | None:
        """When a throw at the stack was seen whose effect is not yet known."""
        if (episode := self._episode) is None:
            return None
        is_thrown = thrown(episode.flights) is Sure.YES or self._throws.chance_in(episode) > SURELY_THROWN
        return episode.began if is_thrown and (episode.stack or self._follows_no_scatter(episode)) else None

    @property
    def unclear_stack(self) -> Stay | None:
        """What a hand has left where a stack is expected, but was not seen to be one."""
        lone = (pile for pile in self._piles if pile.top.by_hand and not pile.top.played and not pile.strays)
        return None if self._round else next((pile.top for pile in lone if not pile.is_stack), None)

    @property
    def _is_bare(self) -> bool:
        return not (self._round or self._has_discs)

    @property
    def _has_discs(self) -> bool:
        """Some are known to lie in the field."""
        return bool(discs_among([pile.top for pile in self._piles]))

    @property
    def _stacks(self) -> list[Pile]:
        return [pile for pile in self._piles if pile.may_be_stack]

    @property
    def _episodes(self) -> list[Episode]:
        return [episode for episode in (self._episode, self._round and self._round.episode) if episode]

    def update(self, seen: Observation) -> Progress:
        seen = replace(seen, flights=tuple(flight for flight in seen.flights if flight.chance >= LEAST_FLIGHT))
        if seen.aim and any(stay.spare and stay.holds(seen.aim) for stay in self._stays.lying):
            seen = replace(seen, aim=None)  # a limb rests by it
        are_apart = self.is_strewn and not self._episode and sum(pile.top.is_disc for pile in self._piles) > 1
        self._turns.update(seen, bool(self._stacks), are_apart)
        self._throws.update(seen, self._piles, self.has_round, self._unknown_thing)
        standing = (pile.top.latest for pile in self._stacks if seen.time > pile.top.since + STANDING_SECONDS)
        if self._stacks and not self._round and (seen.aim or not seen.reached.isdisjoint(standing)):
            self._aimed_at = seen.time
        over = self._break_off(seen) + self._make_way(seen)
        came, left = self._stays.update(seen)
        if not self._episode and (began := self._first_sign(seen, came, left)) is not None:
            self._episode = Episode(began, self._stays, left, self._piles, self._holding, self._unknown_thing)
        self._time, self._calm_at = seen.time, self._calm_at if seen.stirring else seen.time
        self._holding = self._holding.then(seen.time, seen.aim, [pile.top.outline for pile in self._stacks])
        if self._holding.apart == seen.time:
            self._turns.aimed(seen.time)
        for episode in self._episodes:
            episode.update(seen, came, left)
        if seen.arrivals or left:
            self._changed_at = seen.time
            self._slammer_known |= any(stay.fullest.is_surely_slammer for stay in came)
            if self._round:
                self._round.mark_played()
            self._piles = self._stays.piles()
        self._unknown_thing = self._is_bare and (self._unknown_thing or (seen.unexplained and not left))
        over += [*self._decide(seen), *self._end_round(seen), *self._overlooked(seen.time)]
        round_, is_calm = self._round, not 0 < seen.time - self._calm_at < LONGEST_PUSH_SECONDS
        is_settled = round_ and round_.episode.is_settled and is_calm and not self._is_in_play(round_, seen.time)
        return Progress(
            self._phase(seen), tuple(over), round_.evidence(self._slammer_known) if round_ and is_settled else None
        )

    def all_down(self, pool_size: int) -> RoundEvidence | None:
        """The open round, if nothing can change it though it has not lain for long enough to count as settled."""
        round_, time = self._round, self._time or 0.0
        if round_ is None or round_.episode.is_settled or not round_.episode.is_all_down(time, pool_size):
            return None
        return round_.evidence(self._slammer_known)

    def _is_in_play(self, round_: OpenRound, time: float) -> bool:
        """A pile whose top came down on it again looks like a stack that slid. Players who know better spread it."""
        return self.thrown_at is not None or (round_.has_slid and time - round_.episode.rest < SPREAD_SECONDS)

    def close(self) -> None:
        """The open round has its verdict."""
        if self._round:
            is_thrown = self.thrown_at is not None
            self._round.mark_played()
            self._closed_at = max([self._round.episode.rest, *(stay.since for stay in self._round.episode.results)])
            self._scored, self._round = self._round.episode.results, None
            if (episode := self._episode) and not (episode.unseen or is_thrown):
                is_scored = len(set(discs_among(episode.results)).intersection(self._scored)) > FEW_PILES
                if is_scored or not episode.stack or episode.stack.top.played:
                    self._episode = None  # it was the uncovering
            self._piles = self._stays.piles()

    def finish(self) -> list[RoundEvidence]:
        """There are no more frames."""
        over = []
        if episode := self._episode:
            row, is_cut = (
                self._row(episode, self._features(episode)),
                episode.stirred == self._time or _is_hidden(episode),
            )
            if row or (is_cut and self.thrown_at is not None):
                over = self._open_round(episode, row.caveat if row else None, Caveat.UNSETTLED if is_cut else None)
        self._episode = None
        over += self._closed() + self._overlooked(math.inf)
        if self._stacks and self._time and (overlooked := self._turns.overdue(self._stacks[0].top.since)):
            over.append(_miss(Caveat.TURN_PASSED, overlooked, self._time, self._stacks[0].top))
        return over

    def _first_sign(self, seen: Observation, came: list[Stay], left: list[Stay]) -> float | None:
        """When an episode began, if this frame tells of one."""
        round_ = self._round.episode if self._round else None
        if self._time is None or (round_ and not round_.is_settled):
            return None
        signs = [flight.time for flight in seen.flights] + [self._time] * bool(
            seen.unseen and self._changed_at > -math.inf
        )
        if round_ is None or round_.is_gathered or (self._round and self._round.has_slid):
            signs += [pile.top.seen for pile in self._stacks if pile.top in left]
            signs += [stay.after for stay in came if not stay.spare and (stay.fullest.is_slammer or not stay.by_hand)]
        stood = max((pile.top.since for pile in self._stacks), default=-math.inf)
        return (
            max(min(signs), stood, self._closed_at, seen.time - LONGEST_STIR_SECONDS - seen.unseen) if signs else None
        )

    def _break_off(self, seen: Observation) -> list[RoundEvidence]:
        """What showed before a gap stands. After a long one, the discs may be those of another slam."""
        over, episode = [], self._episode
        if seen.unseen < UNSEEN_SECONDS[GapFits.THROW]:
            return []
        if episode and episode.stirred != self._time and (row := self._row(episode, self._features(episode))):
            over = self._open_round(episode, row.caveat)
        if self._round:
            self._round.episode.is_settled = True
        return over + (self._closed() if seen.unseen >= UNSEEN_SECONDS[GapFits.STACKING] else [])

    def _make_way(self, seen: Observation) -> list[RoundEvidence]:
        """Another throw ends an episode that is still undecided."""
        episode = self._episode
        if episode is None or not seen.flights:
            return []
        signs = [flight.time for flight in episode.flights[-1:]] or [episode.began]
        last = max(*signs, throw.time if (throw := self._throws.of(episode)) else -math.inf)
        tops = [p.top for p in self._stacks if p.top.by_hand or p.top is episode.stayed or not episode.flights]
        stands = seen.time - last > PAUSE_SECONDS and (not episode.stack or any(top.seen > last for top in tops))
        if not (stands or (self._is_rebuilt(episode) and self.thrown_at is None and not episode.unseen)):
            return []
        features = self._features(episode)
        is_scatter = features.effect is Effect.SCATTERED and (features.throw is Sure.YES or not features.by_hand)
        if (is_scatter or self._calm_at <= last) and self._holding.apart < last + PAUSE_SECONDS:
            return []  # the last of its discs are still coming down, or one rolls edge-on and hardly shows
        if _is_hidden(episode) and throw and throw.chance > SURELY_THROWN and seen.time - throw.time < TAKING_SECONDS:
            return []  # what seems to stand is one of its discs, and the rest may yet show
        row, self._episode = self._row(episode, features), None
        is_handled = not (episode.flights or features.throw) and (features.by_hand or features.effect is Effect.CHANGED)
        if row is None or (is_handled and not features.unseen):
            self._throws.dismiss(episode, seen.time)
            return []
        if self._defer(episode, features, row, is_followed=True):
            return []
        over = self._open_round(episode, row.caveat)
        return over if features.effect is Effect.SLID else over + self._closed()  # or that is a hand come to spread it

    def _defer(self, episode: Episode, features: Features, row: Row, *, is_followed: bool = False) -> bool:
        is_sure_miss = features.effect is Effect.NONE and row.caveat is None
        is_deferred = is_sure_miss and self._throws.defer(episode, is_followed=is_followed)
        self._episode = None if is_deferred else self._episode
        return is_deferred

    def _is_rebuilt(self, episode: Episode) -> bool:
        return any(pile.top.by_hand and episode.came_later(pile.top) for pile in self._stacks)

    def _follows_no_scatter(self, episode: Episode) -> bool:
        """The open round has shown so little that its stack may have stayed, overlooked."""
        if (round_ := self._round) is None:
            return False
        shown = [stay for stay in discs_among(round_.episode.results) if not episode.came_later(stay)]
        is_one_pile = all(
            stay.radii_from(shown[0]) < ONE_PILE and stay.fullest.sure_side is not Look.REVERSE for stay in shown
        )
        return is_one_pile or len(shown) <= MOST_STRAYS * bool(round_.caveats)

    def _features(self, episode: Episode) -> Features:
        return episode.features(self._throws.chance_in(episode))

    def _row(self, episode: Episode, features: Features) -> Row | None:
        is_uncovering = features.throw < Sure.YES or not (features.stack or self._follows_no_scatter(episode))
        flew_apart = features.effect is Effect.SCATTERED and not features.by_hand
        is_slam = flew_apart or self._throws.chance_in(episode) > SURELY_THROWN
        is_plain_slam = flew_apart and features.throw is Sure.YES
        if self._round and ((is_slam and self._round.episode.is_swept) or (is_plain_slam and self._round.was_miss)):
            is_uncovering = False
        elif self._round and self._round.has_slid:
            is_spread = features.by_hand and features.effect in (Effect.SCATTERED, Effect.LAID_OUT)
            flew = features.stack and thrown(episode.flights)  # a disc that is slid off seems to fly too
            is_aimless = not (flew or self._throws.of(episode))
            is_uncovering = is_spread and (features.throw < Sure.YES or is_aimless)
        if is_uncovering and self._round and not self._round.episode.is_gathered and not features.unseen:
            return None
        if features.by_hand and features.effect is Effect.SCATTERED and self._may_spread_last_hit(episode):
            features = replace(features, throw=Sure.NO)  # players spread a stack that was hit, to see if any flipped
        if features.effect in (Effect.NONE, Effect.SLID) and self._follows_no_scatter(episode):
            features = replace(features, stack=max(features.stack, Sure.MAYBE))
        row = slams.decide(features)
        is_toss_up = row and row.caveat is Caveat.NO_STACK and not self._throws.of(episode)
        return replace(row, caveat=Caveat.MAYBE_SLAM) if row and is_toss_up else row

    def _may_spread_last_hit(self, episode: Episode) -> bool:
        is_unthrown = not (thrown(episode.flights) or self._throws.of(episode))
        is_soon = episode.began - self._throws.last_before(episode.began) < SPREAD_SECONDS
        return episode.began - self._last_flight < DOUBT_SECONDS or (is_unthrown and is_soon)

    def _decide(self, seen: Observation) -> list[RoundEvidence]:
        episode = self._episode
        if episode is None or seen.blind:
            return []
        age, calm = seen.time - episode.began - episode.unseen, seen.time - episode.stirred
        calm = math.inf if age > LONGEST_STIR_SECONDS else calm
        if calm < CALM_SECONDS:
            return []
        features = self._features(episode)
        row = self._row(episode, features)
        if calm < self._patience(episode, seen.time, features, row):
            return []
        if _is_hidden(episode) and (features.throw or features.unseen):
            return []
        if row:
            return [] if self._defer(episode, features, row) else self._open_round(episode, row.caveat)
        if age > SUDDEN_SECONDS or features.effect is not Effect.CHANGED or self._is_rebuilt(episode):
            _log.debug("no slam at %.2f s: %s", episode.began, features)
            self._throws.dismiss(episode, seen.time)
            self._episode = None
        return []

    def _patience(self, episode: Episode, time: float, features: Features, row: Row | None) -> float:
        """For how long all must be calm before the row is acted on."""
        if row and row.caveat is None and features.effect is Effect.SCATTERED:
            return CALM_SECONDS
        if row and features.effect is Effect.CHANGED and not features.throw:
            return DOUBT_SECONDS
        if row and row.caveat is Caveat.MAYBE_SLAM:
            landed = min((stay.since for stay in episode.results), default=episode.rest)
            if time - landed < SPOTTING_SECONDS:
                return SPOTTING_SECONDS  # the spotter may yet tell of its throw
        return SETTLED_SECONDS if features.throw is Sure.YES or (row and not row.caveat) else SPOTTING_SECONDS

    def _open_round(self, episode: Episode, *caveats: Caveat | None) -> list[RoundEvidence]:
        features = self._features(episode)
        _log.debug("a slam at %.2f s: %s", episode.began, features)
        if self._round:
            self._round.episode.cut_off(episode.began)
        hit, self._episode = self._throws.claim(episode), None
        over = self._closed() + self._overlooked(hit)
        top = episode.stack.top if episode.stack else None
        overlooked = self._turns.thrown(hit, features.effect is not Effect.SCATTERED, top)
        if overlooked and not episode.unseen:
            over.append(_miss(Caveat.TURN_PASSED, overlooked, episode.shown_at, top))
        doubts = [caveat for caveat in caveats if caveat]
        self._round = OpenRound(episode, doubts, self._time or 0.0, self._turns.last_arm)
        self._last_flight = episode.flights[-1].time if episode.flights else self._last_flight
        self._piles = self._stays.piles()
        self._holding = Holding() if self._holding.last < episode.rest else self._holding  # that aim is spent
        return over

    def _end_round(self, seen: Observation) -> list[RoundEvidence]:
        """Once its discs have been gathered. Until then, a block that is being uncovered looks like a new stack."""
        if self._round is None:
            return []
        episode = self._round.episode
        if episode.is_gathered:
            is_built = any(pile.is_stack and pile.top.by_hand for pile in self._piles)
            is_thrown = self._episode is not None and thrown(self._episode.flights) is Sure.YES and not self._piles
            is_over = is_built or seen.time - self._changed_at > (PAUSE_SECONDS if is_thrown else CLEARED_SECONDS)
        else:
            built = [pile.top for pile in self._piles if pile.is_stack and not pile.strays]
            is_new = (episode.is_touched or bool(self._round.caveats)) and not self._round.has_slid
            is_over = is_new and any(seen.time - max(top.reached, top.since) > STANDING_SECONDS for top in built)
        return self._closed() if is_over else []

    def _overlooked(self, time: float) -> list[RoundEvidence]:
        """A round for each throw that no episode has made one of."""
        over = []
        for throw in self._throws.unclaimed(time, self._episode):
            _log.debug("a throw at %.2f s with no effect, by a chance of %.2f", throw.time, throw.chance)
            is_faint = throw.caveat is Caveat.FAINT_THROW
            earlier = self._turns.thrown(throw.time, stack_stays=True, top=throw.top, is_faint=is_faint)
            if self._round and throw.chance > SURELY_THROWN:
                self._round.episode.cut_off(throw.time)
            over += self._closed()
            if earlier and throw.chance > SURELY_THROWN and not is_faint:
                over.append(_miss(Caveat.TURN_PASSED, earlier, throw.told_at, throw.top))
            miss = _miss(throw.caveat, throw.time + SETTLED_SECONDS, throw.told_at, throw.top)
            unseen = (Caveat.TOUCHED,) * throw.has_moved_stack  # arms may show that it was a turn, but not what it did
            over.append(replace(miss, arm=self._turns.last_arm, caveats=(*miss.caveats, *unseen)))
        return over

    def _closed(self) -> list[RoundEvidence]:
        over = [self._round.evidence(self._slammer_known)] if self._round else []
        self.close()
        return over

    def _phase(self, seen: Observation) -> Phase:
        if self.thrown_at is not None:
            return Phase.MOVING
        if self._round:
            return Phase.READING
        if any(pile.is_stack and len(pile.strays) <= 1 for pile in self._piles):
            return Phase.MOVING if seen.time - self._aimed_at < WIND_UP_SECONDS else Phase.READY
        if self._scored and not any(stay.left for stay in self._scored):
            return Phase.VERDICT
        return Phase.CLEARING if any(not stay.left for stay in discs_among(self._scored)) else Phase.WAITING


def _miss(caveat: Caveat | None, time: float, shown_at: float, stack: Stay | None) -> RoundEvidence:
    top = stack.fullest if stack else None
    return RoundEvidence(time, shown_at, (), (), top, top, caveats=(caveat,) if caveat else ())


def _is_hidden(episode: Episode) -> bool:
    """The stack's place has not shown since, nor have its discs."""
    stack = episode.stack
    is_unseen = stack is not None and not stack.top.left and stack.top.seen <= episode.rest
    return is_unseen and len(discs_among(episode.results)) < 2
