"""Labelled films of matches that are played with no regard for the camera. Staging them draws no pixels."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from slamvision.synth import heedless_play as moves
from slamvision.synth.assets import Assets
from slamvision.synth.dice import POWERS, Dice
from slamvision.synth.film_script import FilmConditions, filmed
from slamvision.synth.films import PLAYERS, Film, FilmedRound
from slamvision.synth.heedless_limbs import LimbPath, Pose
from slamvision.synth.heedless_scene import MatchScene, PlayerHands, Trajectory
from slamvision.synth.tables import DrawnTable
from slamvision.synth.things import Point, towards

HEEDLESS_KINDS = (
    "plain",
    "feint",  # practice swings, with the Slammer kept in the hand
    "rush",  # the stacking hand is still leaving
    "miss",
    "dud",  # the hit only skews the stack
    "smear",  # one push spreads a pile
    "steps",  # a pile is uncovered disc by disc
    "grab",  # the flipped discs are snatched
    "point",  # a finger visits each disc
    "hover",  # a hand stays above the field's edge
    "lean",  # a hand rests on the field throughout
    "fly",  # one disc leaves the picture
    "roll",  # one disc rolls on its rim for seconds
    "two_hands",  # gather the discs afterwards
    "straighten",  # the stack is squared up or moved before the throw
    "idle",  # the Slammer is laid down and picked up again
)
STACK_STAYS = ("miss", "dud")
GRAB_SECONDS = 0.35
LEAST_RADIUS = 30 / 540  # of a disc, as a share of the picture's shorter side


def heedless_table(
    assets: Assets, seed: int, size: tuple[int, int] = (960, 540), discs: int | None = None
) -> DrawnTable:
    dice = Dice(f"table {seed}")
    count = dice.randint(2, 7) if dice.chance(0.85) else dice.randint(8, 20)
    count = discs or count
    tilt = math.radians(dice.uniform(0, 50))
    far_side = 1 + 0.2 * math.sin(tilt)  # discs look smaller there
    radius = LEAST_RADIUS * min(size) * far_side * (dice.uniform(1, 1.15) if count < 8 else 1)
    disc_slammer, spares = dice.chance(0.2), dice.choice([0, 0, 0, 1, 2, 4])
    stakes = _equal_stakes(count, dice)
    return DrawnTable(assets, seed, size, radius, stakes=stakes, tilt=tilt, disc_slammer=disc_slammer, spares=spares)


def _equal_stakes(count: int, dice: Dice) -> tuple[list[int], list[int]]:
    while True:
        powers, split = dice.choices(POWERS, (4, 4, 2, 2, 1), k=count), dice.randint(1, count - 1)
        if sum(powers[:split]) == sum(powers[split:]):
            return powers[:split], powers[split:]


def stage_heedless(
    assets: Assets,
    seed: int,
    rounds: int = 6,
    size: tuple[int, int] = (960, 540),
    kinds: Sequence[str] | None = None,
    *,
    table: DrawnTable | None = None,
    traits: FilmConditions | None = None,
    unhurried: bool = False,
) -> Film:
    """`kinds` are played in order, over and over. A `table` is left as it is, so it can serve many matches."""
    if unknown := set(kinds or ()) - set(HEEDLESS_KINDS):
        raise ValueError(f"unknown kinds of round: {', '.join(sorted(unknown))}")
    table = copy.copy(table or heedless_table(assets, seed, size))
    dice = table.dice = Dice(f"match {seed}")
    drawn = replace(FilmConditions.random(dice), wayward=Dice(f"manner {seed}").chance(0.5))
    match = _HeedlessMatch(MatchScene(table, traits or replace(drawn, unhurried=unhurried)))
    first, traits = dice.randrange(2), match.scene.traits
    played = [
        match.play(kinds[index % len(kinds)] if kinds else dice.choice(HEEDLESS_KINDS), (first + index) % 2)
        for index in range(rounds)
    ]
    length = match.finish()
    for _ in range(dice.randint(1, 2) if traits.sibling else 0):
        match.scene.walk_through(dice.uniform(0.5, max(0.5, length - 3)))
    shots = [match.scene.shot(index / traits.rate) for index in range(math.ceil(length * traits.rate) + 1)]
    played[:-1] = [replace(each, end=min(each.end, after.start - 0.02)) for each, after in pairwise(played)]
    hits = [each.hit for each in played if each.hit]
    return Film(table, filmed(shots, hits, traits, table.camera, dice), played, traits)


class _HeedlessMatch:
    def __init__(self, scene: MatchScene) -> None:
        self.scene, self.dice = scene, scene.dice
        self._time = 0.3  # when the last round is done with
        self._last = ""  # its kind

    def play(self, kind: str, turn: int) -> FilmedRound:
        scene, dice = self.scene, self.dice
        player, other = scene.players[turn], scene.players[1 - turn]
        start, earliest_hit = self._prepare(kind, player, other)
        avoid = self._linger(kind, other, start)
        hit = moves.throw(scene, player, start, kind, earliest_hit)
        if kind in STACK_STAYS:
            rest, pile = moves.skew(scene, hit) if kind == "dud" else hit, list[Trajectory]()
        else:
            rest, pile = moves.scatter(scene, hit, kind, avoid)
        rest = max(rest, moves.rebound(scene, hit, kind != "dud" and dice.chance(0.55), avoid))
        power = moves.flipped_power(scene)
        hand = dice.choice([player.helper, other.helper])
        if kind == "grab":
            flipped = [piece for piece in scene.discs if piece.flipped]
            done = moves.sweep(scene, player.helper, player.exit, rest, flipped, first_at=rest + GRAB_SECONDS)
            moves.go_home(scene, player.helper, done)
        elif kind == "point":
            done = moves.point_at_each(scene, hand, rest + dice.uniform(0, 0.3) + scene.pause())
        elif pile:
            uncover = moves.smear if kind == "smear" else moves.uncover_in_steps
            done = uncover(scene, hand, rest + dice.uniform(0.3, 0.8) + scene.pause(), pile) + dice.uniform(0.4, 0.9)
        else:
            done = rest + dice.uniform(0.6, 1.3)
        done = max(done, player.thrower.free) + scene.pause()
        if kind in ("hover", "lean"):
            moves.go_home(scene, other.helper, done)
        self._time, self._last = done, kind
        return FilmedRound(PLAYERS[turn], kind, start, rest, done + 1, power, hit)

    def _prepare(self, kind: str, player: PlayerHands, other: PlayerHands) -> tuple[float, float]:
        """Sees to it that a stack stands. Gives the time at which to aim, and the earliest for the hit."""
        scene, dice, time = self.scene, self.dice, self._time
        hand: LimbPath | None = None
        if self._last not in STACK_STAYS:
            two_hands = self._last == "two_hands" or (bool(self._last) and dice.chance(0.15))
            hand, time = moves.restack(scene, player, other, time, two_hands)
        if kind == "straighten" and hand:
            time = moves.go_home(scene, hand, time) + dice.uniform(0.2, 0.6)
        if kind == "straighten" or (kind == "rush" and not hand):
            hand = player.helper
            time = moves.straighten(scene, hand, time)
        if hand and kind == "rush":
            hand.go(time, dice.uniform(0.5, 0.7), hand.home)
            return max(self._time, time - 0.6), time + dice.uniform(0.25, 0.35)
        if hand:
            time = moves.go_home(scene, hand, time) + dice.uniform(-0.2, 0.5) + scene.pause()
        if scene.traits.wayward and dice.chance(0.3):
            time = moves.gesture(scene, dice.choice([player.thrower, player.helper, other.thrower, other.helper]), time)
        if kind == "idle":
            time = moves.lay_slammer_down(scene, player, time)
        return time, time

    def _linger(self, kind: str, player: PlayerHands, time: float) -> list[Point]:
        """Brings the hand that hovers or leans. Gives the places that it keeps discs from."""
        dice, hand, heading = self.dice, player.helper, player.seat + self.dice.gauss(0, 0.3)
        if kind == "hover":
            place = self.scene.places.beside(heading, -dice.uniform(0, 25))
            hand.go(time, 0.4, Pose(*place, dice.uniform(40, 90), 0.2, fidget=dice.uniform(3, 8)))
        if kind != "lean":
            return []
        place = self.scene.places.beside(heading, -dice.uniform(25, 50))
        hand.go(time, 0.35, Pose(*place, 2, 0, fidget=dice.uniform(0.3, 1.5)))
        back = math.atan2(hand.root[1] - place[1], hand.root[0] - place[0])
        spine = [towards(place, back, distance) for distance in (10, 45, 80)]
        return [towards(point, back + math.pi / 2, side) for point in spine for side in (-60, -30, 0, 30, 60)]

    def finish(self) -> float:
        """Gives the film's length."""
        scene, player = self.scene, self.scene.players[0]
        if self._last == "two_hands" or (self._last not in STACK_STAYS and self.dice.chance(0.5)):
            hand, time = moves.restack(scene, player, scene.players[1], self._time, self._last == "two_hands")
            return max(moves.go_home(scene, hand, time) + 0.3, self._time + 1)
        return self._time + 1
