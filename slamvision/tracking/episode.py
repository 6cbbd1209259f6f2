"""Something that may be a slam: what lay there before its first sign, what flew, and what has come to lie since."""

import math
from collections.abc import Sequence
from itertools import combinations

from slamvision.sighting import PLAIN_VIEW, Look
from slamvision.tracking.observation import Flight, Observation
from slamvision.tracking.slams import (
    MAYBE_THROWN,
    SURELY_THROWN,
    Effect,
    Features,
    GapFits,
    Holding,
    Sure,
    burst,
    hit_time,
    is_past,
    thrown,
)
from slamvision.tracking.stays import ONE_PILE, Pile, Stay, Stays, discs_among

UNSEEN_SECONDS = {GapFits.ROUND: 6.5, GapFits.STACKING: 3.5, GapFits.THROW: 2.0}  # the quickest players need so long
SETTLED_SECONDS = 0.5  # a wobbling disc pauses for less
LYING_SECONDS = 0.15  # the same once all that was hit or thrown lies; a bouncing thing hangs in the air for less
FLAT = 0.8  # of the roundest disc's roundness; perspective leaves more, and a disc that may yet tip over has less
SUDDEN_SECONDS = 2.0  # spreading a stack by hand takes longer
SLIDE_SECONDS = 0.3  # a stack that moves for longer after the hit has left the mat
LOOK_SECONDS = 0.25  # from a change to the look that finds it
SWING_SECONDS = 0.5  # a hand that was by the stack so shortly before a flight may have thrown it
RELEASE_SECONDS = 0.2  # from a thing's being seen in a hand to its being seen in flight
AIMED_SECONDS = 1.5  # the same, to the discs' moving
FEW_PILES = 2  # a stack that is not known for one, and the Slammer
MOST_STAYS = 150  # of one episode; uncovering a pool of 20 takes about 60

SLIDE = 1.2  # radii; a stack that is pushed further comes apart
SKEW = 1.6  # radii by which its top may move meanwhile
ONE_PLACE = 0.25  # radii between two outlines of one face
APART = 1.9  # radii between discs that are laid side by side
FLURRY = 2.0  # flights within a moment; no hand that moves discs lets so many slip
PUSHED = 0.4  # share of the discs that a hand was last on; it moves the others through them
SAME_FRONT = 3.0  # nats


class Episode:
    def __init__(
        self,
        began: float,
        stays: Stays,
        left: Sequence[Stay],
        piles: Sequence[Pile],
        holding: Holding,
        unknown_thing: bool,
    ) -> None:
        """`left` have just been found gone, and `piles` are from before that. An `unknown_thing` may be the stack."""
        self.began = self.rest = self.stirred = self.shown_at = self._shown_again = self._limb_at = began
        self.flights: list[Flight] = []
        self.unseen = 0.0
        self.version = 0  # counts the changes to its evidence
        self._is_over = self.is_slam = self.is_settled = self.has_unexplained = False
        self.seen_bare = False  # since the rest, with no limb on the field to hide a disc
        self._stays, self._piles = stays, [pile.without_held() for pile in piles if pile.top.since <= began]
        self._before = [stay for stay in (*stays.lying, *left) if stay.since <= began]
        self._came = [stay for stay in stays.lying if stay.since > began]
        self._trusted: set[Stay] = set()
        self._most_shown, self._least_hidden = 0, 0.0
        self._holding, self._unknown_thing, self._aimed_at = holding, unknown_thing, holding.last

    def update(self, seen: Observation, came: Sequence[Stay], left: Sequence[Stay]) -> None:
        self._limb_at = seen.time if seen.limbs else self._limb_at
        for stay in filter(self._is_snatched, left):
            stay.reached = seen.time
        fell = [stay for stay in left if stay in self._came and not stay.was_handled]
        if discs_among(fell) and self.is_settled and self._is_one_pile:  # it has been hit again
            self._is_over |= any(stay.fullest.visible > PLAIN_VIEW for stay in fell)
            fell = []
        if self._is_over:
            return
        held = [stay for stay in left if stay.by_hand and not self.is_slam]
        stays = dict.fromkeys([*self._came, *(stay for stay in came if not self._is_top_again(stay))])
        self._came = [stay for stay in stays if stay not in (*fell, *held, *self._before) and not stay.spare]
        del self._came[MOST_STAYS:]
        self.unseen += seen.unseen
        self._aimed_at = seen.time if seen.aim else self._aimed_at
        if self._unknown_thing and any(stay.by_hand for stay in discs_among(came)):  # it may have brought the stack
            is_aimed = self.began - self._holding.last < SWING_SECONDS and thrown(self.flights) is Sure.YES
            self._unknown_thing = is_aimed or burst(self.flights) >= FLURRY
        if discs_among(fell) and not self.is_touched:
            self.is_settled, self.stirred = False, seen.time
        if not self.is_settled:
            self.flights += seen.flights
            if (
                seen.aim
                and not self.tops
                and all(f.leaving and seen.time - f.time < RELEASE_SECONDS for f in self.flights)
            ):
                self.flights = []  # the discs in a hand showed at the picture's edge before the hand did
            self.stirred = (
                seen.time
                if seen.stirring or seen.flights or seen.unseen or (came and not self.is_slam)
                else self.stirred
            )
            self._shown_again = seen.time if seen.unseen else self._shown_again
            self.rest = self._last_motion
            self.settle(seen.time)
        self.seen_bare = self.seen_bare or (not seen.limbs and seen.time - self.stirred > LOOK_SECONDS)
        self.has_unexplained |= seen.unexplained and not self.is_touched  # later, it is being carried off
        self.version += bool(seen.arrivals or left)
        self._note_shown(seen)

    def _is_snatched(self, gone: Stay) -> bool:
        """A quick hand is there and back between two looks. A disc that has lain so long does not fall by itself."""
        had_settled = self.is_slam and gone in self._came and gone.seen - gone.since >= SETTLED_SECONDS
        return had_settled and self._limb_at >= gone.seen and not self._is_one_pile

    @property
    def landed(self) -> float:
        """When the last thing came to lie with no hand on it."""
        return max((stay.since for stay in self._came if not stay.by_hand), default=-math.inf)

    @property
    def _last_motion(self) -> float:
        return max([self._shown_again, self.landed, *(flight.time for flight in self.flights[-1:])])

    @property
    def first_rest(self) -> float:
        """What flies after a pause, once all has landed, is a hand on its way to the next throw."""
        rest = max(self.hit, self._shown_again, self.landed)
        for flight in self.flights:
            rest = flight.time if 0 < flight.time - rest < SETTLED_SECONDS else rest
        return min(rest, self.rest)

    @property
    def _is_one_pile(self) -> bool:
        discs = discs_among(self._came)
        return self.stayed is not None or all(stay.radii_from(discs[0]) < ONE_PILE for stay in discs)

    def _is_top_again(self, stay: Stay) -> bool:
        """Found a second time, as a passing shadow may have it."""
        standing = (top for top in self.tops if not top.left and stay.radii_from(top) < ONE_PLACE)
        return any((stay.resemblance(top) or 0) > SAME_FRONT for top in standing)

    def settle(self, time: float) -> None:
        self.is_settled = self.is_slam and (self.is_touched or time - self.stirred >= SETTLED_SECONDS)

    def is_all_down(self, time: float, pool_size: int) -> bool:
        """The whole pool lies flat and in the open beside the Slammer, so nothing is left to fall or to hit it."""
        discs = discs_among(self._came)
        if time - self.stirred < LYING_SECONDS or not len(self._came) > pool_size <= len(discs):
            return False
        roundness = [disc.outline.minor / disc.outline.major for disc in discs]
        all_show = all(stay.seen == time and stay.fullest.visible > PLAIN_VIEW for stay in self._came)
        return all_show and min(roundness) > FLAT * max(roundness)

    def _note_shown(self, seen: Observation) -> None:
        """Uncovering never shows fewer discs. Gathering does, and turns them over on the way."""
        shown = {stay for stay in self._came if stay.seen == seen.time}
        count, hidden = sum(stay.is_disc for stay in shown), seen.limbs.radius if seen.limbs else 0.0
        if count < self._most_shown:
            return
        new = shown - self._trusted if count > 1 or not self.is_touched else set()
        if new or count > self._most_shown or (hidden <= self._least_hidden and self._trusted >= shown):
            self.shown_at, self._least_hidden = seen.time, hidden
        self._trusted |= new
        self._most_shown = count
        self.version += bool(new)

    def cut_off(self, time: float) -> None:
        """What came after this belongs to the next slam."""
        self._came = [stay for stay in self._came if stay.since < time]
        self.flights = [flight for flight in self.flights if flight.time < time]
        self.rest = min(self.rest, self._last_motion)
        self.version += 1

    def came_later(self, stay: Stay) -> bool:
        return stay not in self._before

    def has_landed(self, stay: Stay) -> bool:
        """It has lain there since the slam, though a hand may have hidden it."""
        if stay.by_hand and self.is_touched and stay.since > self.stirred:
            return stay.after <= self.rest and stay in self._trusted
        return stay.after <= max(self.stirred, self.rest)

    @property
    def is_touched(self) -> bool:
        return any(stay.left and stay.was_handled and stay.after <= self.rest for stay in self._came)

    @property
    def is_gathered(self) -> bool:
        """Of several discs, at most one is left. A stack that slid is not gathered, but spread or hit again."""
        shown = discs_among([stay for stay in self._came if not stay.left])
        return self.is_touched and len(shown) <= 1 < self._most_shown and not self.stayed

    @property
    def is_swept(self) -> bool:
        """All that had landed is gone, though it lay in several places. What lies there now may be another slam's."""
        landed = discs_among([stay for stay in self._came if stay.since <= self.stirred])
        return all(stay.left for stay in landed) and any(stay.radii_from(landed[0]) > APART for stay in landed)

    @property
    def is_being_gathered(self) -> bool:
        """Uncovering takes up one disc at a time."""
        return len(discs_among([stay for stay in self._came if not stay.left])) < self._most_shown - 1

    @property
    def tops(self) -> list[Stay]:
        return [pile.top for pile in self._piles if pile.may_be_stack]

    @property
    def stack(self) -> Pile | None:
        """The pile that was scattered, or else the likeliest to have been missed."""
        is_scattered = len(discs_among(self._came)) > 1
        struck = [p for p in self._piles if p.top.left and is_scattered and not (p.strays and p.top.played)]
        if not struck:
            is_elsewhere = sum(not stay.by_hand for stay in discs_among(self._came)) > 2
            struck = [p for p in self._piles if p.may_be_stack and not (is_elsewhere and self._stirred_at(p) is None)]
        moved = [p for p in struck if is_scattered or any(stay.radii_from(p.top) < SKEW for stay in self._came)]
        first = min(filter(None, map(self._stirred_at, moved)), default=None)
        is_hit = first is not None and not any(first - RELEASE_SECONDS < flight.time < first for flight in self.flights)
        ranks = {
            pile: (pile.top.left and pile not in moved, not (is_hit and self._stirred_at(pile) == first))
            for pile in struck
        }  # what is gone with no trace was the Slammer, held still above the mat
        return min(struck, key=ranks.__getitem__, default=None)

    def _stirred_at(self, pile: Pile) -> float | None:
        """When something first flew from there. Nothing does from a spare, or from a Slammer that lay ready."""
        return next((flight.time for flight in self.flights if pile.top.holds(flight.place)), None)

    @property
    def hit(self) -> float:
        """When the Slammer came down, as far as is known. A disc may still roll by once the others have landed."""
        stack, discs = self.stack, discs_among(self._came)
        landed = [stay.since for stay in discs if not stay.by_hand]
        landed += sorted(stay.since for stay in discs)[FEW_PILES:]  # so many came from the stack, under a hand or not
        flew = (stack and hit_time(self.flights, stack.top.outline)) or next((f.time for f in self.flights), self.began)
        return min([flew, *landed])

    @property
    def bystanders(self) -> list[Stay]:
        stacked = self.stack.stays if self.stack else ()
        return [s for s in self._before if s not in stacked and (not s.left or s.seen > self.began - LOOK_SECONDS)]

    @property
    def results(self) -> list[Stay]:
        stacked = [stay for stay in self.stack.stays if stay.seen > self.rest] if self.stack else []
        return [*stacked, *(stay for stay in self._came if stay in self._trusted or self.has_landed(stay))]

    @property
    def stayed(self) -> Stay | None:
        """The top of a stack that stayed or only slid."""
        if not (stack := self.stack):
            return None
        old, landed = stack.top, discs_among([stay for stay in self._came if self.has_landed(stay)])
        slid = next((s for s in self._came if self.has_landed(s) and _has_slid(old, s, self.flights)), None)
        stands = old.seen > self.rest and (self.is_slam or not (slid and old.left))
        if (top := old if stands else slid) is None:
            return None
        under = [stay for stay in landed if stay is not top and stay.radii_from(top) < ONE_PILE]
        if any(stay.fullest.sure_side is Look.REVERSE or stay.fullest.visible > top.latest.visible for stay in under):
            return None
        if top.left and any(s.fullest.side is Look.REVERSE and not self.has_landed(s) for s in discs_among(self._came)):
            return None  # players have spread it
        return top if len(landed) - len(under) - (top in landed) <= 1 else None  # that one may be the Slammer

    def features(self, chance: float) -> Features:
        """`chance` is the spotter's, for a throw in its time."""
        stack, in_field = self.stack, self._stays.in_field
        discs = discs_among([stay for stay in self._came if in_field(stay)])
        left = discs_among([stay for stay in self._before if stay.left and not stay.spare and in_field(stay)])
        by_hand = sum(s.by_hand for s in discs) > PUSHED * len(discs) if discs else all(s.was_handled for s in left)
        effect = self._effect(discs, left, by_hand)
        slammers = [stay for stay in self._came if stay.fullest.is_slammer]
        is_plain = any(not slammer.by_hand for slammer in slammers) or burst(self.flights) >= FLURRY
        if stack and effect is Effect.CHANGED:  # it ran on with no hand on it
            is_plain |= sum(stack.top.holds(flight.place) for flight in self.flights) > 1
        stood = Sure.YES if stack and stack.is_stack else Sure.MAYBE if stack or self._unknown_thing else Sure.NO
        is_played = stack and stack.top.played and not (stack.may_be_stack and chance > SURELY_THROWN)
        if is_played:  # it was hit again as it lay, or is being uncovered
            stood = Sure.MAYBE if effect is Effect.SCATTERED and is_plain else Sure.NO
            by_hand = True
        if effect is Effect.SCATTERED:
            flipped = any(stay.fullest.sure_side is Look.REVERSE for stay in self._came)
            is_spotted = chance > SURELY_THROWN and not is_played
            throw = self._throw_that_hit(slammers, flipped or not by_hand, is_spotted)
        else:  # the spotter knows only generated arms, so its word alone is not enough
            throw = Sure.YES if chance > SURELY_THROWN and self.saw_slammer(Sure.MAYBE) else Sure(chance > MAYBE_THROWN)
        unseen = next((fits for fits, least in UNSEEN_SECONDS.items() if self.unseen >= least), GapFits.NOTHING)
        return Features(stood, throw, effect, by_hand and not is_plain, unseen)

    def _throw_that_hit(self, slammers: Sequence[Stay], unlike_a_hand: bool, is_spotted: bool) -> Sure:
        """A hand that spreads a stack turns no disc over, and is on them until they stop."""
        is_more_than_a_push = unlike_a_hand or is_spotted or bool(self.flights)  # a hand that slides the stack holds it
        aimed = is_more_than_a_push and self.began - self._holding.last < AIMED_SECONDS
        signs = thrown(self.flights) + aimed + any(not slammer.by_hand for slammer in slammers)
        signs += (unlike_a_hand and bool(signs or self.flights)) + is_spotted
        return Sure.YES if is_spotted and not self.stack else Sure(min(signs, Sure.YES))

    def saw_slammer(self, least: Sure) -> bool:
        """It flew by the stack, that surely, or it has landed."""
        stack = self.stack
        flew = thrown(self.flights) >= least and (not stack or is_past(self.flights, stack.top.outline))
        return flew or any(stay.fullest.is_slammer and not stay.by_hand for stay in self._came)

    @property
    def was_let_go(self) -> bool:
        """What a hand held by the stack has flown, and is in no hand since."""
        first = self.flights[0].time if thrown(self.flights) else math.inf
        return first - self._holding.apart < RELEASE_SECONDS and self._aimed_at <= first

    def _effect(self, discs: list[Stay], left: list[Stay], by_hand: bool) -> Effect:
        stack = self.stack
        if stack and (stayed := self.stayed):
            return Effect.NONE if stayed is stack.top else Effect.SLID
        kept = [stay for stay in discs_among(self.bystanders) if stay.played and not stay.left]
        if not any(first.radii_from(second) > SLIDE for first, second in combinations(discs, 2)):
            if not stack and len(left) > 1:
                return Effect.LAID_OUT  # they are being gathered
            return Effect.NONE if (kept or self._unknown_thing) and not left and not stack else Effect.CHANGED
        apart = all(first.radii_from(second) > APART for first, second in combinations(discs, 2))
        tidy = apart and len({stay.fullest.side for stay in discs}) == 1
        slow = max(stay.since for stay in discs) - self.began - self.unseen > SUDDEN_SECONDS
        is_struck = stack is not None and stack.top.left and not stack.top.played
        shuffled = len(discs) <= max(len(kept), 0 if self.unseen or is_struck else len(left))
        if (shuffled and (by_hand or kept)) or (by_hand and thrown(self.flights) < Sure.YES and (tidy or slow)):
            return Effect.LAID_OUT
        return Effect.SCATTERED


def _has_slid(old: Stay, new: Stay, flights: Sequence[Flight]) -> bool:
    there = [f.time for f in flights if math.dist(f.place, (old.outline.x, old.outline.y)) < SLIDE * old.outline.radius]
    is_brief = not there or there[-1] - there[0] < SLIDE_SECONDS
    is_soon = new.by_hand or new.since - min(there, default=max(old.seen, old.reached)) < 1.5 * SLIDE_SECONDS
    return is_brief and is_soon and new.radii_from(old) < SKEW and (new.resemblance(old) or 0) > SAME_FRONT
