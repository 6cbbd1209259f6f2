"""What heedless players do: gather, stack, throw and uncover. Each move takes a time and gives its end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from slamvision.synth.dice import Dice
from slamvision.synth.heedless_limbs import LimbPath, Pose
from slamvision.synth.heedless_scene import APART, MatchScene, PlayerHands, Trajectory
from slamvision.synth.things import DISC_RADIUS, Point, Puck, towards

HANDFUL = 55.0  # millimetres around the fingertips
STACK_DEPTH = 45.0  # how much further from the border a stack stands than a disc may lie
PILE_KINDS = ("smear", "steps")
NEUTRAL_CHANCE = 0.15


@dataclass(frozen=True)
class Manner:
    """How one throw is made."""

    farthest: float = 50.0  # millimetres, from the target to where the hand aims
    release: float = 0.65  # of the downstroke's time
    follows_through: bool = True
    lingers: float = 0.0  # seconds
    retreat: float | None = None  # seconds, if not the usual
    hesitates: bool = False  # the arm first goes back with the Slammer
    highest: float = 200.0  # millimetres

    @classmethod
    def random(cls, dice: Dice) -> "Manner":
        lingers, retreat = dice.scale(0.15, 1.2) * dice.chance(0.35), dice.scale(0.2, 1)
        farthest, release, follows = dice.scale(30, 170), dice.uniform(0.2, 0.95), dice.chance(0.6)
        return cls(farthest, release, follows, lingers, retreat, dice.chance(0.25), 300.0)


def reach(scene: MatchScene, hand: LimbPath, time: float, to: Point, z: float = 2.0, curl: float = 0.4) -> float:
    seconds = (0.12 + math.dist(hand.last[:2], to) / 1500) * scene.dice.uniform(0.85, 1.2)
    return hand.go(time, seconds, Pose(*to, z, curl))


def go_home(scene: MatchScene, hand: LimbPath, time: float) -> float:
    return hand.go(time, scene.dice.uniform(0.25, 0.45), hand.home)


def dawdle(scene: MatchScene, hand: LimbPath, time: float) -> float:
    """An empty hand stops where it is, or is taken away for a while."""
    seconds = scene.pause()
    return (go_home(scene, hand, time) if seconds and scene.dice.chance(0.7) else time) + seconds


def top_first(pieces: Sequence[Trajectory]) -> list[Trajectory]:
    return sorted(pieces, key=lambda piece: -piece.puck.z if piece.puck else 1)


def sweep(
    scene: MatchScene,
    hand: LimbPath,
    out: Pose,
    time: float,
    pieces: Sequence[Trajectory],
    first_at: float | None = None,
) -> float:
    """Scoops the pieces up by the handful, and takes them out of the picture."""
    dice, left = scene.dice, [piece for piece in pieces if piece.puck]
    pieces = list(left)
    left.sort(key=lambda piece: -math.dist(piece.place, out[:2]))
    while left:
        place = left[0].place
        if first_at and len(left) == len(pieces):
            time = hand.go(first_at - 0.25, 0.25, Pose(*place, 3, 0))
        else:
            time = reach(scene, hand, time, place, 3, 0)
        for piece in reversed(top_first([piece for piece in left if math.dist(piece.place, place) < HANDFUL])):
            x, y = towards((dice.gauss(0, 6), dice.gauss(0, 6)), math.atan2(out.y, out.x), 22)
            piece.hold(time, hand, (x, y, 0.3 * (len(pieces) - len(left))))
            left.remove(piece)
        left.sort(key=lambda piece: math.dist(piece.place, place))
    time = hand.go(time, dice.uniform(0.25, 0.4), out)
    for piece in pieces:
        piece.rest(time, None)
    return time


def stack_place(scene: MatchScene) -> Point:
    return scene.places.free((scene.dice.gauss(0, 30), scene.dice.gauss(0, 25)), scene.taken(), 46, STACK_DEPTH)


def _stacked(scene: MatchScene, piece: Trajectory, at: Point, level: int) -> Puck:
    puck = scene.laid(piece, (at[0] + scene.dice.gauss(0, 0.7), at[1] + scene.dice.gauss(0, 0.7)), False)
    return replace(puck, z=level * puck.thickness)


def put_stack(scene: MatchScene, hand: LimbPath, out: Pose, time: float) -> float:
    """Brings the finished stack into the picture."""
    time, at = hand.go(time, 0.01 if hand.last.gone else 0.25, out), stack_place(scene)
    scene.dice.shuffle(scene.discs)
    down = hand.go(time, scene.dice.uniform(0.35, 0.55), Pose(*at, 1.2 * len(scene.discs)))
    for level, piece in enumerate(scene.discs):
        puck = _stacked(scene, piece, at, level)
        piece.hold(time, hand, (puck.x - at[0], puck.y - at[1], puck.z - 1.2 * len(scene.discs)))
        piece.rest(down, puck)
    return down


def build_stack(scene: MatchScene, hands: Sequence[tuple[LimbPath, Pose]], time: float) -> tuple[LimbPath, float]:
    """One disc at a time, the hands taking turns. Gives the hand that put the last, which is still there."""
    at, placed, lifted = stack_place(scene), time, time
    scene.dice.shuffle(scene.discs)
    scene.discs[:] = top_first(scene.discs)
    for level, piece in enumerate(scene.discs):
        hand, out = hands[level % len(hands)]
        there = reach(scene, hand, time, piece.place, piece.lying.z) if piece.puck else hand.go(time, 0.25, out)
        lifted = max(there, lifted + 0.05)
        puck = _stacked(scene, piece, at, level)
        seconds = max(scene.dice.uniform(0.22, 0.36), placed + 0.15 - lifted)
        placed = hand.go(lifted, seconds, Pose(puck.x, puck.y, puck.z))
        piece.hold(lifted, hand, turn=piece.flipped)
        piece.rest(placed, puck)
        if level < len(scene.discs) - 1 and (resumed := dawdle(scene, hand, placed)) > placed:
            time = resumed
    for other, _ in hands:
        if other is not hand:
            go_home(scene, other, time)
    return hand, placed


def restack(
    scene: MatchScene, player: PlayerHands, other: PlayerHands, time: float, two_hands: bool
) -> tuple[LimbPath, float]:
    """Clears the Slammer away and stacks the pool. Gives the hand that is still on the stack."""
    dice = scene.dice
    if scene.slammer.puck:
        sweep(scene, player.thrower, player.exit, time, [scene.slammer])
        time += 0.15
    builder, second = (player, other) if dice.chance(0.7) else (other, player)
    hands = [(builder.helper, builder.exit)]
    if two_hands:
        hands.append((other.thrower, other.exit) if builder is other else (second.helper, second.exit))
    lying = sum(piece.puck is not None for piece in scene.discs)
    if len(scene.discs) - 1 <= lying <= 4 * len(hands) + 1 and dice.chance(0.6):
        return build_stack(scene, hands, time)
    shares = [[piece for piece in scene.discs if piece.puck]]
    if two_hands:
        ordered = sorted(shares[0], key=lambda piece: math.dist(piece.place, hands[0][0].root))
        shares = [ordered[: lying // 2], ordered[lying // 2 :]]
    done = max(sweep(scene, hand, out, time, share) for (hand, out), share in zip(hands, shares, strict=True))
    for hand, _ in hands[1:]:
        go_home(scene, hand, done)
    return builder.helper, put_stack(scene, builder.helper, builder.exit, done + dice.uniform(0.2, 0.7) + scene.pause())


def straighten(scene: MatchScene, hand: LimbPath, time: float) -> float:
    """Squares the stack up, and may slide it elsewhere. The hand stays on it."""
    top, dice = scene.discs[-1], scene.dice
    at = scene.discs[0].place
    if dice.chance(0.6):
        near = towards(at, dice.turn(), dice.uniform(10, 60))
        at = scene.places.free(near, scene.taken(but=scene.discs), depth=STACK_DEPTH)
    time, seconds = reach(scene, hand, time, top.place, top.lying.z), dice.uniform(0.3, 0.6)
    for level, piece in enumerate(scene.discs):
        piece.slide(time, seconds, _stacked(scene, piece, at, level), touched=True)
    return hand.go(time, seconds, Pose(*top.place, top.lying.z))


def gesture(scene: MatchScene, hand: LimbPath, time: float) -> float:
    """An empty hand points at the stack, or shows how to hit it."""
    dice, top = scene.dice, scene.discs[-1]
    near, level = towards(top.place, dice.turn(), dice.uniform(0, 60)), top.lying.z + 8
    time = reach(scene, hand, time, near, level + dice.uniform(0, 150), dice.random()) + dice.uniform(0, 0.5)
    if dice.chance(0.5):
        time = hand.go(time, dice.uniform(0.1, 0.25), Pose(*top.place, level + dice.uniform(0, 30), dice.random()))
    return go_home(scene, hand, time) + dice.uniform(0, 0.5)


def smear(scene: MatchScene, hand: LimbPath, time: float, pile: Sequence[Trajectory]) -> float:
    """One push spreads the pile, given lowest first, into a row."""
    dice, base, top = scene.dice, pile[0].place, pile[-1]
    time, seconds = reach(scene, hand, time, top.place, top.lying.z, 0), dice.uniform(0.3, 0.55)
    heading, others, spread = (
        math.atan2(-base[1], -base[0]) + dice.gauss(0, 0.7),
        scene.taken(but=pile),
        [pile[0].lying],
    )
    pile[0].slide(time, seconds, replace(pile[0].lying), touched=True)
    for piece in pile[1:]:
        near = towards((spread[-1].x, spread[-1].y), heading, dice.uniform(32, 46))
        place = scene.places.free(near, [*others, *((puck.x, puck.y) for puck in spread)], apart=dice.uniform(33, 42))
        under = [each.lying for each in (*scene.discs, scene.slammer) if each.puck and each not in pile]
        spread.append(scene.laid(piece, place, piece.flipped, [*under, *spread]))
        piece.slide(time, seconds, spread[-1], touched=True)
    return go_home(scene, hand, hand.go(time, seconds, Pose(*top.place, 2, 0)))


def uncover_in_steps(scene: MatchScene, hand: LimbPath, time: float, pile: Sequence[Trajectory]) -> float:
    for piece in reversed(pile[1:]):
        time, seconds = reach(scene, hand, time, piece.place, piece.lying.z, 0.8), scene.dice.uniform(0.25, 0.4)
        place = scene.places.free(towards(piece.place, scene.dice.turn(), 50), scene.taken(but=[piece]))
        under = [each.lying for each in (*scene.discs, scene.slammer) if each.puck and each is not piece]
        piece.slide(time, seconds, scene.laid(piece, place, piece.flipped, under), touched=True)
        time = hand.go(time, seconds, Pose(*place, 2, 0.8))
        if piece is not pile[1]:  # the child draws back to see what came out
            aside = towards(pile[0].place, math.atan2(hand.root[1], hand.root[0]), 70)
            time = dawdle(scene, hand, reach(scene, hand, time, aside, 25, 0.8) + scene.dice.uniform(0.25, 0.5))
    return go_home(scene, hand, time)


def point_at_each(scene: MatchScene, hand: LimbPath, time: float) -> float:
    for piece in [piece for piece in scene.discs if piece.puck][:8]:
        time = reach(scene, hand, time, piece.place, piece.lying.z, 1)
        piece.move(time, piece.puck, touched=True)
        time += scene.dice.uniform(0.08, 0.25)
        piece.rest(time, piece.puck)
    return go_home(scene, hand, time)


def take_slammer(scene: MatchScene, player: PlayerHands, time: float) -> float:
    hand, slammer = player.thrower, scene.slammer
    time = reach(scene, hand, time, slammer.place) if slammer.puck else max(time, hand.free)
    slammer.hold(time, hand)
    return time


def lay_slammer_down(scene: MatchScene, player: PlayerHands, time: float) -> float:
    """Gives the time at which the child comes back for it."""
    time = take_slammer(scene, player, time)
    place = scene.places.free(
        towards(scene.discs[0].place, player.seat + scene.dice.gauss(0, 0.6), 95), scene.taken(), 55
    )
    time = reach(scene, player.thrower, time, place, 0)
    scene.slammer.rest(time, scene.laid(scene.slammer, place, scene.slammer.flipped))
    return go_home(scene, player.thrower, time) + scene.dice.uniform(0.3, 0.9)


def throw(scene: MatchScene, player: PlayerHands, time: float, kind: str, not_before: float) -> float:
    """Aims, and brings the Slammer down on the stack, or beside it for a miss. Gives the time at which it lands."""
    dice, hand, slammer, top = scene.dice, player.thrower, scene.slammer, scene.discs[-1]
    target, level = towards(top.place, dice.turn(), dice.uniform(0, 9)), top.lying.z + top.lying.thickness
    if kind == "miss":
        target, level = (
            scene.places.free(towards(top.place, dice.turn(), dice.uniform(50, 75)), scene.taken(but=[slammer]), 50),
            0,
        )
    manner = Manner.random(dice) if scene.traits.wayward else Manner()
    over = towards(target, player.seat + dice.gauss(0, 0.5), dice.uniform(5, manner.farthest))
    aim = Pose(*over, max(dice.uniform(60, manner.highest), level + 50), 0.6)
    time = hand.go(take_slammer(scene, player, time), dice.uniform(0.3, 0.5), aim)

    def swing(start: float) -> float:
        return hand.go(
            start + dice.uniform(0, 0.2), dice.uniform(0.13, 0.25), Pose(*target, level + dice.uniform(12, 30), 0.6)
        )

    if manner.hesitates and kind != "rush":
        time = swing(time) if dice.chance(0.5) else time + dice.uniform(0.1, 0.8)
        back = Pose(*towards(target, player.seat, dice.uniform(120, 330)), dice.uniform(20, 120), 0.6)
        time = hand.go(hand.go(time, dice.uniform(0.25, 0.6), back) + dice.uniform(0.1, 1), dice.uniform(0.3, 0.5), aim)
    for _ in range(dice.randint(1, 3) if kind == "feint" else 0):
        time = hand.go(swing(time), dice.uniform(0.2, 0.35), aim)
    seconds = dice.uniform(0.1, 0.2)
    start = max(time + (0 if kind == "rush" else dice.scale(0.08, 0.7) + scene.pause() / 2), not_before - seconds)
    aim = aim._replace(x=aim.x + dice.gauss(0, 3), y=aim.y + dice.gauss(0, 3))
    hand.go(time, start - time, aim)
    face, spin = slammer.faces[slammer.flipped], (slammer.puck or slammer.faces[0]).spin

    def falling(now: float) -> Puck:
        way = ((now - start) / seconds) ** 2
        x, y, z = (a + (b - a) * way for a, b in zip(aim[:3], (*target, level), strict=True))
        return replace(face, x=x, y=y, z=z, spin=spin)

    let_go = falling(start + (held := manner.release * seconds))
    slammer.move(hand.go(start, held, Pose(let_go.x, let_go.y, let_go.z, 0.6), thrust=True), falling)
    slammer.rest(start + seconds, falling(start + seconds))
    through = Pose(*towards(target, player.seat, dice.uniform(25, 60)), 0.5 * let_go.z + 15, 0)
    time = hand.go(start, 0.1, through if manner.follows_through else hand.last._replace(curl=0)) + manner.lingers
    hand.go(time, manner.retreat or dice.uniform(0.25, 0.45), hand.home)
    return start + seconds


def rebound(scene: MatchScene, hit: float, stays: bool, avoid: Sequence[Point]) -> float:
    """The Slammer's way from where it landed. Gives the time at which it rests, or is out of the picture."""
    dice, slammer = scene.dice, scene.slammer
    heading, base = dice.turn(), scene.discs[0].place
    if slammer.lying.z == 0:  # after a miss it must not pass through the stack
        heading = math.atan2(slammer.lying.y - base[1], slammer.lying.x - base[0]) + dice.uniform(-0.9, 0.9)
    place = scene.places.away(heading, slammer.place)
    if stays:
        near = towards(slammer.place, heading, dice.uniform(15, 130))
        place = scene.places.free(near, [*scene.taken(but=[slammer]), *avoid], APART + 5)
    seconds = dice.uniform(0.3, 0.8) if stays else dice.uniform(0.12, 0.42)
    seconds *= dice.scale(0.4, 1) if scene.traits.wayward else 1
    under = [piece.lying for piece in scene.discs if piece.puck]
    slammer.fly(hit, seconds, scene.laid(slammer, place, dice.chance(0.5), under), dice.uniform(10, 45), 0, not stays)
    return hit + seconds


def skew(scene: MatchScene, hit: float) -> float:
    """The stack slides and shears, and no disc leaves it."""
    dice, base = scene.dice, scene.discs[0].place
    heading = math.atan2(-base[1], -base[0]) + dice.gauss(0, 0.8)  # inwards, so that it never reaches the border
    slid, shear, seconds = dice.uniform(0, 10), dice.uniform(4, 16), dice.uniform(0.1, 0.25)
    for level, piece in enumerate(scene.discs):
        x, y = towards(base, heading, slid + shear * level / (len(scene.discs) - 1))
        piece.slide(hit, seconds, replace(piece.lying, x=x, y=y, spin=piece.lying.spin + dice.gauss(0, 0.25)))
    return hit + seconds


def scatter(scene: MatchScene, hit: float, kind: str, avoid: Sequence[Point]) -> tuple[float, list[Trajectory]]:
    """Gives the time at which the last disc rests, and the pile, lowest first, if the kind leaves one."""
    dice, discs, base = scene.dice, scene.discs, scene.discs[0].place
    pile = discs[: dice.randint(2, min(len(discs), 5 if kind == "smear" else 4))] if kind in PILE_KINDS else []
    longest, ends, rest = dice.scale(0.4, 1.5), list[Puck](), hit
    odd, flip_chance = discs[-1], dice.uniform(0.25, 0.65)
    neutral = dice.choice(discs) if dice.chance(NEUTRAL_CHANCE) else None
    for piece in discs:
        flipped = dice.chance(flip_chance) or (piece is odd and kind == "grab")
        seconds = longest if piece is odd else longest * dice.uniform(0.5, 1)
        taken = [*avoid, *((puck.x, puck.y) for puck in ends)]
        if piece is odd and kind == "fly":
            end, seconds = scene.laid(piece, scene.places.away(dice.turn(), base), flipped), dice.uniform(0.3, 0.6)
            piece.fly(hit, seconds, end, dice.uniform(20, 60), 1, leaves=True)
            rest = max(rest, hit + seconds)
            continue
        rolls = piece is odd and kind == "roll"
        if piece in pile:
            seconds = longest * (0.6 + 0.08 * len(ends))  # the lowest lands first
            near = towards(base, dice.turn(), dice.uniform(0, 40))
            place = (
                towards(taken[-1], dice.turn(), dice.scale(1.5, 13)) if ends else scene.places.free(near, taken, 90, 52)
            )
        else:
            spot = _neutral_place(scene, taken) if piece is neutral and not rolls else None
            place = spot or scene.places.free(
                towards(base, dice.turn(), dice.uniform(10, 135)), taken, depth=25 * rolls
            )
        ends.append(end := scene.laid(piece, place, flipped, ends))
        end.spin += dice.gauss(0, 2.5)
        if rolls:
            seconds = dice.uniform(1.8, 3.5)
            piece.roll(hit, seconds, end, dice.uniform(40, 75))
        else:
            piece.fly(hit, seconds, end, dice.uniform(8, 55), dice.choice([0, 0, 1]))
        rest = max(rest, hit + seconds)
    return rest, pile


def _neutral_place(scene: MatchScene, taken: Sequence[Point]) -> Point | None:
    """Clearly across the border, or clearly beyond it."""
    dice = scene.dice
    beyond = dice.uniform(-9, 9) if dice.chance(0.6) else DISC_RADIUS + dice.uniform(8, 25)
    return scene.places.seen_beside(beyond, [*taken, *scene.furniture], 75)


def flipped_power(scene: MatchScene) -> int:
    return sum(
        piece.tag.design.power
        for piece in scene.discs
        if piece.tag.design and piece.flipped and scene.places.inside(piece.place) > DISC_RADIUS
    )
