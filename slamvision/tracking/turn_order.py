"""Weighs each round by the arms of all the others. Players take turns, so a false or a lost round breaks the order."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from slamvision.arrays import Array
from slamvision.round_evidence import Arm, Caveat, RoundEvidence
from slamvision.tracking.turns import for_one_player

MOST_TURNS = 10  # that are weighed together

# Chances that a round was no slam, before the arms have their say: about their shares in generated matches.
NO_SLAM = {Caveat.MAYBE_MISS: 0.1, Caveat.NO_STACK: 0.1, Caveat.MAYBE_SLAM: 0.35, Caveat.FAINT_THROW: 0.6}
NO_SLAM |= {Caveat.UNWATCHED: 0.5, Caveat.TURN_PASSED: 0.9}  # the arms are all that speaks for the latter
NO_MISS, NO_SCATTER = 0.02, 0.002  # the same for a sure round
LOST = 0.01  # chance that a round before it was overlooked

# Players are told apart by their arms, or look alike, or change places. For each player, the chance of one look.
HABITS = np.array([(0.98, 0.02), (0.98, 0.98), (0.5, 0.5)])
HABIT_CHANCES = np.array([0.7, 0.2, 0.1])

SETTLED, UPSET = 0.03, 0.2  # chances of a slip, below which a doubt is dropped and above which one is raised
NEIGHBOURS = 2  # rounds to each side, among which the place of a slip may be unclear
NO_TURN = 0.7  # chance from which a round is struck; the model is cautious, and gives few true ones over a half
FEWEST_TURNS = 6  # for that; fewer arms may well alternate by luck


@dataclass(eq=False)
class _Turn:
    time: float
    number: int  # of the round that it was scored as
    player: int  # 0 or 1, by the score
    arm: Arm | None
    no_slam: float  # chance
    is_toss_up: bool  # it is asked about anyway
    place: int  # of the camera
    is_miss: bool


class TurnOrder:
    """A hidden Markov model. Its state is whether the score has the right player, which each slip changes."""

    def __init__(self) -> None:
        self._turns = deque[_Turn](maxlen=MOST_TURNS)
        self._place = 0

    def move_camera(self) -> None:
        """Arms look different from now on."""
        self._place += 1

    def add(self, evidence: RoundEvidence, caveats: Sequence[Caveat], number: int) -> None:
        """`caveats` are those of its verdict. Its `number` in the match skips the rounds that were not filmed."""
        no_slam = NO_MISS if evidence.stayed or len(evidence.tracks) < 2 else NO_SCATTER
        no_slam = max([no_slam, *(NO_SLAM.get(caveat, 0) for caveat in caveats)])
        player = (self._turns[-1].player + max(1, number - self._turns[-1].number)) % 2 if self._turns else 0
        is_toss_up = any(caveat.is_toss_up or caveat is Caveat.UNWATCHED for caveat in caveats)
        is_miss = evidence.stayed is not None or not evidence.tracks
        self._turns.append(
            _Turn(evidence.time, number, player, evidence.arm, no_slam, is_toss_up, self._place, is_miss)
        )

    def void_last(self) -> None:
        """It took no turn."""
        self._turns.pop()

    def strike_one_of(self, rounds: Sequence[RoundEvidence]) -> RoundEvidence | None:
        """The one that the arms show to have taken no turn, if any. The later turns become the other player's."""
        turns, by_time = list(self._turns), {each.time: each for each in rounds}
        doubtful = (at for at, turn in enumerate(turns) if turn.time in by_time and turn.no_slam > NO_SCATTER)
        places = [at for at in doubtful if _arms_bear_on(turns, at)]
        if len(turns) < FEWEST_TURNS or not places:
            return None
        looks, fits = _sortings(turns)
        whole = fits @ _chances(turns, looks)

        def any_false(*some: int) -> float:
            return float(1 - fits @ _chances(turns, looks, thrown=[turns[each] for each in some]) / whole)

        at = max(places, key=any_false)
        misses = [other for other in (at - 1, at + 1) if other in places and turns[other].is_miss and turns[at].is_miss]
        just_one = (2 * any_false(at, other) - any_false(at) - any_false(other) for other in misses)  # either may go
        if max(any_false(at), *just_one, 0) < NO_TURN:
            return None
        self._turns.remove(turns[at])
        for turn in turns[at + 1 :]:
            turn.player = 1 - turn.player
        return by_time[turns[at].time]

    def caveats_of(self, evidence: RoundEvidence) -> tuple[Caveat, ...]:
        """Its own, less a doubt that the arms settle, or with one that they raise."""
        turns = list(self._turns)
        at = next((at for at, turn in enumerate(turns) if turn.time == evidence.time), None)
        if at is None:
            return evidence.caveats
        looks, fits = _sortings(turns)
        whole, around = fits @ _chances(turns, looks), turns[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
        slips = {turn: float(1 - fits @ _chances(turns, looks, sound=turn) / whole) for turn in around}
        slip, others = slips[turns[at]], tuple(caveat for caveat in evidence.caveats if not caveat.is_about_throw)
        is_spread = sum(each for turn, each in slips.items() if not turn.is_toss_up) > 2 * UPSET  # as over unseen arms
        if slip > UPSET / (1 + is_spread) and not turns[at].is_toss_up:
            return Caveat.OUT_OF_TURN, *others
        return others if slip < SETTLED else evidence.caveats


def _arms_bear_on(turns: list[_Turn], at: int) -> bool:
    """One before that round can be compared with one after it. Its own stands for either."""
    shown = [each for each, turn in enumerate(turns) if turn.arm and turn.place == turns[at].place]
    return len(shown) > 1 and shown[0] <= at <= shown[-1]


def _sortings(turns: list[_Turn]) -> tuple[Array, Array]:
    """All ways to sort the arms into two looks, and how well each fits them."""
    looks = np.array(list(product((False, True), repeat=len(turns))))
    nats = np.zeros(len(looks))
    for (i, first), (j, second) in combinations(enumerate(turns), 2):
        if first.arm and second.arm and first.place == second.place:
            nats += for_one_player(first.arm, second.arm) * (looks[:, i] == looks[:, j])
    independent = 2 / max(2, len(turns))  # n arms make about n comparisons that tell something new
    return looks, np.exp(nats * independent)


def _chances(turns: list[_Turn], looks: Array, thrown: Sequence[_Turn] = (), sound: _Turn | None = None) -> Array:
    """Of each sorting, by the order of play. `thrown` were slams. So was `sound`, and none was lost just before it."""
    chances = np.ones((len(looks), *HABITS.shape)) * HABIT_CHANCES[:, None]
    for look, turn in zip(looks.T, turns, strict=True):
        own = np.where(look[:, None, None], HABITS, 1 - HABITS)[..., :: (-1) ** turn.player]
        chances = (1 - LOST) * chances + (turn is not sound) * LOST * chances[..., ::-1]
        anyone = (turn not in (*thrown, sound)) * turn.no_slam * own.mean(axis=2, keepdims=True)
        chances = (1 - turn.no_slam) * own * chances + anyone * chances[..., ::-1]
    return np.asarray(chances.sum(axis=(1, 2)))
