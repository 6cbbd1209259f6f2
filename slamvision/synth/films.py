"""Labelled films of training matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from slamvision.synth import film_play as play
from slamvision.synth.film_play import Choreography, place_of
from slamvision.synth.film_script import RATE, FilmConditions, Shot
from slamvision.synth.tables import DrawnTable
from slamvision.synth.things import Point

PLAYERS = ("A", "B")
ROUND_KINDS = (
    "spread",  # no disc covers another
    "pile",
    "steps",  # the pile is uncovered disc by disc
    "miss",
    "pause",  # halfway through stacking
    "nudge",  # after the result
    "quick",  # no hovering, and the hand is back at once
    "rest",  # a hand stays on the field after the slam
    "idle",  # the Slammer is laid down first
    "light",
    "focus",
    "bump",
)
DROPPED = "dropped"  # a flipped disc flies out of the picture, and is put back while a pile is uncovered


@dataclass(frozen=True)
class FilmedRound:
    player: str
    kind: str
    start: float  # seconds; the hand comes to aim
    time: float  # the discs are at rest
    end: float  # they are gathered
    flipped_power: int
    hit: float | None = None  # the Slammer lands


@dataclass(frozen=True)
class Film:
    table: DrawnTable
    shots: list[Shot]
    rounds: list[FilmedRound]
    traits: FilmConditions | None = None  # of a heedless film

    @property
    def rate(self) -> int:
        return self.traits.rate if self.traits else RATE


def stage_match(table: DrawnTable, kinds: Sequence[str], lay_out: bool = False) -> Film:
    """Without `lay_out`, the film begins with the stack built."""
    script, rounds = Choreography(table), []
    if lay_out:
        script.wait(0.5)
        play.lay_out(script)
        script.wait(1.0)
    for index, kind in enumerate(kinds):
        script.choose_player(index)
        at = play.stack(script, pause=kind == "pause")
        if index == 0 and not lay_out:
            script.shots.clear()
        script.wait(0.3 if kind == "quick" else 0.9)
        _disturb(script, kind, at)
        rounds.append(film_slam(script, kind, at, PLAYERS[index % 2]))
    return Film(table, script.shots, rounds)


def _disturb(script: Choreography, kind: str, stack_at: Point) -> None:
    look, dice = script.look, script.dice
    if kind == "idle":
        play.lay_down_slammer(script, stack_at)
    elif kind == "light":
        script.look = replace(look, light=1.0 if look.light != 1 else dice.choice([0.7, 1.25]))
    elif kind == "focus":
        for share in script.steps(1.0):
            script.look = replace(look, defocus=round(8 * min(share, 1 - share), 1))
    elif kind == "bump":
        x, y = dice.uniform(-20, 20), dice.uniform(-12, 12)
        for share in script.steps(0.15):
            script.look = replace(look, bump=(look.bump[0] + x * share, look.bump[1] + y * share))
    else:
        return
    script.wait(0.9)


def film_slam(script: Choreography, kind: str, at: Point, player: str) -> FilmedRound:
    dice, start = script.dice, script.time
    play.aim(script, at, 0 if kind == "quick" else dice.uniform(0.3, 0.9))
    ends = {} if kind == "miss" else play.scatter(script, at, piles=kind not in ("spread", "rest"))
    lost = play.send_away(script, ends) if kind == DROPPED else None
    hit = script.time
    play.throw(script, ends, slammer_stays=dice.chance(0.6))
    if lost:
        lost.puck = None
    time, power = script.time, play.flipped_power(script)
    if kind == "rest":
        x, y = place_of(dice.choice(script.discs))
        script.reach((x, y), 0.15)
        script.wait(1.5)
        script.withdraw()
    script.wait(0.35 if kind == "quick" else 1.3)
    if kind != "miss":
        play.uncover(script, in_steps=kind == "steps", lost=lost)
    if kind == "nudge":
        play.nudge(script)
        script.wait(0.9)
    return FilmedRound(player, kind, start, time, script.time, power, hit)
