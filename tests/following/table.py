"""A table with no pictures: things are told apart by name, and the witness knows them all."""

from dataclasses import dataclass, replace

import numpy as np

from slamvision.geometry import Ellipse
from slamvision.judge.following.follower import Follower
from slamvision.judge.following.motion import Motion
from slamvision.judge.following.steps import Remark, Ruling, Status, Step
from slamvision.judge.following.still import Glimpse, Still
from slamvision.judge.setting import Known, Setting
from slamvision.judge.verdict import Verdict
from slamvision.rules import Disc, Mode, Pool
from slamvision.sighting import Look, Reading, Sighting

SIZE, RADIUS = (1280, 720), 40
FIELD = np.array([(200.0, 60), (1080, 60), (1080, 660), (200, 660)])
POWERS = {"owl": 200, "fox": 150, "elk": 50}
POOL = (Disc(200, "A"), Disc(150, "B"), Disc(50, "B"))

BY_HAND = Motion(seconds=3.0)
THROW = Motion(seconds=1.0, flights=6, free_flights=6, flight_seconds=0.4)
BY_ITSELF = Motion(seconds=0.4, arm=False, flights=1, free_flights=1)


@dataclass(frozen=True)
class Thing:
    name: str
    look: Look
    x: float
    y: float
    visible: float = 1.0
    covers: float = 0.0
    angle: float = 0.0
    sighted: bool = True


def front(name: str, x: float, y: float, **more) -> Thing:
    return Thing(name, Look.FRONT, x, y, **more)


def reverse(name: str, x: float, y: float, **more) -> Thing:
    return Thing(name, Look.REVERSE, x, y, **more)


def slammer(x: float, y: float) -> Thing:
    return Thing("slammer", Look.SLAMMER, x, y)


STACK = front("owl", 640, 360, covers=0.9)


class Table:
    """Shows stills to a follower, and is its witness."""

    def __init__(self, pool: Pool | None = POOL, mode: Mode = Mode.TRAINING) -> None:
        self.pool, self.mode = pool, mode
        self.designs: tuple[Known, ...] = ()
        self.follower = Follower(self)
        self.steps: list[Step] = []
        self.time = 0.0
        self.bump = 0.0  # pixels by which the picture has shifted to the right
        self.examined = 0
        self.stack_tops: list[str] = []

    def show(self, *things: Thing, after: Motion = BY_HAND, hand: tuple | None = None, lasts: bool = True) -> None:
        """`hand` is the left, top, right and bottom of what a hand hides."""
        self.time += 2
        sightings = tuple(self._sighting(thing) for thing in things if thing.sighted)
        hidden = None
        if hand:
            hidden = np.zeros((72, 128), bool)
            hidden[hand[1] // 10 : hand[3] // 10, hand[0] // 10 : hand[2] // 10] = True
        camera = np.array([[1, 0, self.bump], [0, 1, 0]])
        still = Still(self.time, SIZE, sightings, FIELD + np.array([self.bump, 0]), after, hidden, camera, things)
        self.steps += [*self.follower.stir(), *self.follower.see(still)]
        if lasts:
            self.steps += self.follower.confirm()

    def end(self) -> None:
        self.steps += self.follower.finish()

    @property
    def rulings(self) -> list[Ruling]:
        return [step for step in self.steps if isinstance(step, Ruling)]

    @property
    def verdict(self) -> Verdict:
        (ruling,) = self.rulings
        return ruling.verdict

    @property
    def results(self) -> list[int | None]:
        """The flipped POWER of each round, or None where it needs review."""
        return [None if r.verdict.needs_review else r.verdict.flipped_power for r in self.rulings]

    @property
    def phases(self) -> list[str]:
        phases = [step.phase for step in self.steps if isinstance(step, Status)]
        return [phase for phase, last in zip(phases, [None, *phases], strict=False) if phase != last]

    @property
    def remarks(self) -> list[str]:
        return [step.text for step in self.steps if isinstance(step, Remark)]

    def _sighting(self, thing: Thing) -> Sighting:
        looks = {look: 0.9997 if look is thing.look else 0.0001 for look in Look}
        return Sighting(Ellipse(thing.x + self.bump, thing.y, RADIUS, RADIUS), looks, thing.visible, thing.covers)

    def _thing(self, glimpse: Glimpse) -> Thing | None:
        outline, bump = glimpse.sighting.outline, glimpse.still.from_first[0, 2]
        return next((t for t in glimpse.still.picture if np.hypot(t.x + bump - outline.x, t.y - outline.y) < 4), None)

    def setting(self, still: Still) -> Setting:
        return Setting(still.size, self.pool, self.mode, still.field, designs=self.designs)

    def recognise(self, glimpse: Glimpse) -> Sighting:
        return glimpse.sighting

    def examine(self, glimpse: Glimpse) -> Sighting:
        self.examined += 1
        thing = self._thing(glimpse)
        legible = thing.look is Look.REVERSE and thing.visible > 0.6
        return replace(glimpse.sighting, reading=Reading({POWERS[thing.name]: 0.999}, True) if legible else Reading())

    def recall(self, glimpse: Glimpse) -> Sighting:
        return self.examine(glimpse)

    def note_stack(self, top: Glimpse) -> None:
        self.stack_tops.append(self._thing(top).name)

    def resemblance(self, first: Glimpse, second: Glimpse) -> float:
        one, other = self._thing(first), self._thing(second)
        same = (one.name, one.look) == (other.name, other.look)
        return (10 if same else -10) * min(one.visible, other.visible) ** 2

    def lies_alike(self, first: Glimpse, second: Glimpse) -> bool:
        one, other = self._thing(first), self._thing(second)
        return bool(one and other) and (one.name, one.look, one.angle) == (other.name, other.look, other.angle)

    def caveats(self) -> tuple[str, ...]:
        return ()
