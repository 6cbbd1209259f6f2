"""What players do in a match: lay out, stack, slam, uncover. Flights are drawn, not simulated."""

import math
from dataclasses import replace

from slamvision.synth import placing
from slamvision.synth.film_script import Piece, Point, Script, is_flipped, place_of
from slamvision.synth.things import DISC_RADIUS, Puck

AIM_HEIGHT = 70.0  # millimetres
COVERED_GAP = 0.9  # between centres, where 1 is touching


def lay_out(script: Script) -> None:
    for piece in script.discs:
        script.carry(piece, script.free_place(), flipped=True)
    script.withdraw()


def stack(script: Script, pause: bool = False) -> Point:
    dice = script.dice
    if script.slammer.puck:
        script.reach(place_of(script.slammer), 0.3)
        script.withdraw(holding=script.slammer)
    x, y = script.free_place()
    dice.shuffle(script.discs)
    script.discs.sort(key=lambda piece: -piece.puck.z if piece.puck else 0)  # a hand takes from the top
    for index, piece in enumerate(script.discs):
        script.carry(piece, (x + dice.gauss(0, 0.6), y + dice.gauss(0, 0.6)), flipped=False)
        if pause and index == len(script.discs) // 2 - 1:
            script.withdraw()
            script.wait(dice.uniform(0.8, 1.5))
    script.withdraw()
    return x, y


def lay_down_slammer(script: Script, stack_at: Point) -> None:
    places = [script.free_place(near=(-9 * stack_at[0], -9 * stack_at[1])) for _ in range(5)]
    script.carry(script.slammer, max(places, key=lambda place: math.dist(place, stack_at)))
    script.withdraw()


def aim(script: Script, at: Point, hover: float) -> None:
    slammer = script.slammer
    if slammer.puck:
        script.reach(place_of(slammer), 0.3)
    else:
        slammer.puck = script.face_up(slammer, script.dice.chance(0.5))
    script.reach((at[0] + script.dice.gauss(0, 15), at[1] + script.dice.gauss(0, 15)), 0.4, slammer, AIM_HEIGHT)
    if hover:
        script.wait(hover)


def scatter(script: Script, at: Point, piles: bool) -> dict[Piece, Puck]:
    """Where a hit leaves each disc."""
    dice, ends = script.dice, dict[Piece, Puck]()
    for index, piece in enumerate(script.discs):
        puck, placed = script.face_up(piece, dice.chance(0.45)), list(ends.values())
        puck.x, puck.y = script.free_place(placed, near=at)
        if piles and index in (1, 3):
            hidden = index == 1
            placing.put_beside(puck, placed[-1], dice.uniform(0.02, 0.08) if hidden else dice.uniform(0.3, 0.7), dice)
        ends[piece] = script.settled(puck, placed)
    return ends


def send_away(script: Script, ends: dict[Piece, Puck]) -> Piece:
    """The last disc is to end up out of the picture."""
    piece, heading = script.discs[-1], script.dice.turn()
    ends[piece] = replace(ends[piece], x=script.away * math.cos(heading), y=script.away * math.sin(heading))
    return piece


def throw(script: Script, ends: dict[Piece, Puck], slammer_stays: bool) -> None:
    """The hand lets go and leaves, while the Slammer and the discs that it hit fly to their places."""
    dice, slammer = script.dice, script.slammer
    assert slammer.puck is not None
    heading = dice.turn()
    x, y = script.away * math.cos(heading), script.away * math.sin(heading)
    if slammer_stays:
        x, y = script.free_place(list(ends.values()), near=(x, y))
    ends = {**ends, slammer: replace(slammer.puck, x=x, y=y, z=0.0, spin=dice.turn())}
    flights = {piece: (piece.puck, end, dice.uniform(0.5, 1)) for piece, end in ends.items() if piece.puck}
    grip, seconds = place_of(slammer), dice.uniform(0.7, 1.1)
    for share in script.steps(seconds):
        script.hand_at(grip, script.outside(), share * seconds / 0.25, AIM_HEIGHT)
        script.hand = script.hand if share * seconds < 0.25 else None
        for piece, (start, end, length) in flights.items():
            piece.puck = _in_flight(start, end, min(1.0, share / length))
    if not slammer_stays:
        slammer.puck = None


def _in_flight(start: Puck, end: Puck, share: float) -> Puck:
    if share == 1:
        return end
    way, turn = 1 - (1 - share) ** 2, min(1.0, share / 0.6)
    tumbles = start.look is not end.look
    lean = (math.pi * min(turn, 1 - turn) * 0.95) if tumbles else 0.4 * math.sin(math.pi * turn)
    hop = start.z * (1 - turn) ** 2 + 25 * math.sin(math.pi * turn) + end.z * turn
    return replace(
        start if tumbles and turn < 0.5 else end,
        x=start.x + (end.x - start.x) * way,
        y=start.y + (end.y - start.y) * way,
        z=hop + DISC_RADIUS * math.sin(lean),
        spin=start.spin + (end.spin - start.spin) * way,
        lean=lean,
    )


def uncover(script: Script, in_steps: bool, lost: Piece | None = None) -> None:
    """Slides away each disc that lies on another, and brings back one that was lost."""
    for piece in sorted(script.discs, key=lambda piece: -piece.puck.z if piece.puck else 0):
        puck = piece.puck
        if puck and any(puck.gap(low) < COVERED_GAP and low.z < puck.z for low in script.lying(but=piece)):
            script.carry(piece, script.free_place(near=place_of(piece)))
            if in_steps:
                script.withdraw()
                script.wait(1.0)
    if lost:
        script.carry(lost, script.free_place(), flipped=True)
    if script.hand:
        script.withdraw()
        script.wait(1.3)


def nudge(script: Script) -> None:
    piece = script.dice.choice(script.discs)
    x, y = place_of(piece)
    script.carry(piece, (x + 6, y - 5))
    script.withdraw()


def flipped_power(script: Script) -> int:
    return sum(piece.design.power for piece in script.discs if piece.design and is_flipped(piece))
