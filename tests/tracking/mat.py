"""A mat with no pictures: things are told apart by name, and time passes at 20 frames a second."""

from dataclasses import dataclass, replace

import numpy as np

from slamvision.evaluation.streams import ToldReader, keeper_for
from slamvision.geometry import Ellipse
from slamvision.judge.evidence import SIDES
from slamvision.judge.scoresheet import Scoresheet
from slamvision.pipeline.background import LONG_AGO
from slamvision.pipeline.rounds import Prompt, Ruling
from slamvision.rules import Disc, MatchPlan, Mode
from slamvision.sighting import Look, Reading, Sighting
from slamvision.tracking.observation import SPOTTING_SECONDS, Arrival, Flight, Observation, Throw

SIZE, RADIUS, STEP = (1280, 720), 40, 0.05
FIELD = np.array([(200.0, 60), (1080, 60), (1080, 660), (200, 660)])
POWERS = {"owl": 200, "fox": 150, "elk": 50, "bat": 500, "ram": 100, "yak": 200}
STAKES = {"A": (Disc(200, "A"),), "B": (Disc(150, "B"), Disc(50, "B"))}
HAND = Ellipse(500, 500, 120, 120)
PAST_THE_STACK = ((600, 300), (520, 200))
OUT_AT_THE_TOP = ((640, 200), (640, 40))


@dataclass(frozen=True)
class Thing:
    name: str
    look: Look
    x: float
    y: float
    visible: float = 1.0
    covers: float = 0.0
    doubt: float = 0.0  # the models' chance of the other side
    thick: float = 0.0  # their chance of a Slammer
    misread: int | None = None  # a POWER that fits the print as well
    misread_by: float = 0.5  # the reader's chance of it
    blurred: bool = False
    roundness: float = 1.0


def front(name, x, y, **more):
    return Thing(name, Look.FRONT, x, y, **more)


def reverse(name, x, y, **more):
    return Thing(name, Look.REVERSE, x, y, **more)


def slammer(x, y):
    return Thing("slammer", Look.SLAMMER, x, y)


STACK = front("owl", 640, 360, covers=0.9)
SPREAD = (reverse("owl", 400, 200), front("fox", 700, 300), reverse("elk", 800, 500), slammer(300, 500))  # 250


class Mat:
    def __init__(self, *things, stakes=STAKES, spares=()):
        self.sheet = Scoresheet(MatchPlan(("A", "B"), Mode.TRAINING, "A", stakes) if stakes else None)
        self.keeper = keeper_for(self.sheet, SIZE, FIELD, self._reader())
        self.time, self.steps, self._lying, self._names = 0.0, [], {}, {}
        self._throws = []
        self._feed(arrivals=tuple(Arrival(self.sight(thing), LONG_AGO, LONG_AGO) for thing in spares))
        self.wait(0.15)
        self.put(*things)

    def _reader(self):
        return ToldReader()

    def wait(self, seconds, hiding=(), **seen):
        """`hiding` are the things that a hand is on."""
        hidden = frozenset(self._lying[thing] for thing in hiding)
        for _ in range(round(seconds / STEP)):
            self._feed(**{"covered": hidden, "reached": hidden, "limbs": HAND if hiding else None, **seen})

    def put(self, *things, taking=(), then=1.0):
        """A hand takes some things and leaves others."""
        after = self.time
        self.wait(0.4, hiding=taking)
        self._change(things, taking, after, by_hand=True)
        self.wait(then)

    def snatch(self, *things, then=1.0):
        """So quickly that no frame shows the hand by them."""
        self._feed(covered=frozenset(self._lying[thing] for thing in things), limbs=HAND)
        self._change((), things, self.time, by_hand=False)
        self.wait(then)

    def gather(self, *things, then=1.0):
        self.put(*things, taking=list(self._lying), then=then)

    def throw(self, *landing, hitting=(STACK,), way=PAST_THE_STACK, chance=0.9, spotted=0.999, then=1.0):
        self.spot(spotted)
        hit = frozenset(self._lying[thing] for thing in hitting)
        for place in way:
            self._feed(flights=(Flight(self.time, place, chance, min(place) < 100),), covered=hit, stirring=True)
        after = self.time
        self.wait(0.15, covered=hit, stirring=True)
        self._change(landing, hitting, after, by_hand=False)
        self.wait(then)

    def spot(self, chance):
        """The spotter will tell of a throw at this moment."""
        self._throws += [Throw(self.time, chance)] if chance else []

    def aim(self, side, seconds=0.5):
        self.wait(seconds, aim=(640 + 90 * side, 360))

    def skip(self, seconds, *things):
        """No frame comes, and then these lie there."""
        after, self.time = self.time, self.time + seconds
        new, gone = [t for t in things if t not in self._lying], [t for t in self._lying if t not in things]
        self._feed(unseen=seconds, covered=frozenset(self._lying[thing] for thing in gone))
        self._change(new, gone, after, by_hand=False)
        self.wait(2)

    def end(self):
        self._take(self.keeper.finish())
        return self.results

    @property
    def results(self):
        """The flipped POWER of each round, or None where it is asked about."""
        return [None if each.has_question else each.flipped_power for each in self.sheet.so_far().rounds]

    @property
    def verdict(self):
        return self.sheet.so_far().rounds[-1].verdict

    @property
    def status(self):
        return [step for step in self.steps if isinstance(step, Prompt)][-1]

    @property
    def phases(self):
        phases = [step.phase for step in self.steps if isinstance(step, Prompt)]
        return [phase for phase, last in zip(phases, [None, *phases], strict=False) if phase != last]

    def _change(self, coming, going, after, by_hand):
        left = frozenset(self._lying.pop(thing) for thing in going)
        arrivals = tuple(Arrival(self.sight(t), after, self.time, by_hand, self._resemblances(t)) for t in coming)
        self._feed(arrivals=arrivals, departures=left, reached=left if by_hand else frozenset())

    def sight(self, thing):
        looks = {look: 0.9997 if look is thing.look else 0.0001 for look in Look}
        if thing.doubt:
            looks |= {side: 1 - thing.doubt if side is thing.look else thing.doubt for side in SIDES}
        if thing.thick:
            looks |= {Look.SLAMMER: thing.thick, thing.look: 0.9997 - thing.thick}
        outline = Ellipse(thing.x, thing.y, RADIUS, RADIUS * thing.roundness)
        sighting = Sighting(outline, looks, thing.visible, thing.covers)
        legible = thing.look is Look.REVERSE and thing.visible > 0.6
        own, chance = POWERS.get(thing.name), thing.misread_by
        powers = {own: 1 - chance, thing.misread: chance} if thing.misread else {own: 0.999}
        sighting = replace(sighting, reading=Reading(powers, True, is_blurred=thing.blurred) if legible else Reading())
        self._lying[thing], self._names[sighting] = sighting, (thing.name, thing.look)
        return sighting

    def _resemblances(self, thing):
        sought = self.keeper.tracker.sought
        return {
            old: (10 if self._names[old] == (thing.name, thing.look) else -10) * min(old.visible, thing.visible) ** 2
            for old in (*sought.anywhere, *sought.nearby)
        }

    def _feed(self, **seen):
        self.time += STEP
        if self._throws and self.time >= self._throws[0].time + SPOTTING_SECONDS:
            seen["throw"] = self._throws.pop(0)
        self._take(self.keeper.feed(Observation(self.time, **seen)))

    def _take(self, steps):
        for step in steps:
            self.steps.append(step)
            if isinstance(step, Ruling):
                self.sheet.record(step.verdict, step.evidence.time)
