"""Tells the tracker of a staged film by geometry alone, with a detector's slips. No pixel is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slamvision.arrays import Array
from slamvision.geometry import Ellipse
from slamvision.judge.roster import SeenRound
from slamvision.judge.scoresheet import ScoredRound, Scoresheet
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Verdict
from slamvision.pipeline.rounds import RoundKeeper, Ruling
from slamvision.round_evidence import Caveat, DiscTrack
from slamvision.rules import Disc, MatchPlan, Mode, Pool
from slamvision.sighting import Likeness, Look, Reading, Sighting
from slamvision.synth.dice import Dice
from slamvision.synth.film_script import PuckRole, PuckTruth, Shot
from slamvision.synth.films import PLAYERS, Film
from slamvision.synth.heedless_limbs import strokes
from slamvision.synth.things import Puck
from slamvision.tracking.observation import SPOTTING_SECONDS, Arrival, Flight, Observation, Sought, Throw

FOUND_AFTER = 0.15  # seconds for which a change must show, at rest
LEAST_SHOWN, LEGIBLE = 0.3, 0.7  # shares of a face
DELAY, FLIGHT_SEEN, FALSE_FLIGHT = 0.15, 0.85, 0.01  # chances, in each frame
THROW_DOUBTED = 0.02  # chance, for each throw
_FACE = np.vstack([Ellipse(0, 0, reach, reach).rim(8) for reach in (0.4, 0.8)])


@dataclass(eq=False)
class _Spot:
    """Where a puck lies, or lay."""

    puck: Puck
    tag: PuckTruth
    outline: Ellipse
    points: Array
    after: float
    shown_since: float
    by_hand: bool
    sighting: Sighting | None = None
    lies: bool = True


def _gaps(points: Array, bones: Array) -> Array:
    """From each point to the nearest limb, in pixels; negative under one."""
    if not len(bones):
        return np.full(len(points), np.inf)
    start, step = bones[:, 0], bones[:, 1] - bones[:, 0]
    offsets = points[:, None] - start[:, :2]
    way = np.clip((offsets * step[:, :2]).sum(-1) / ((step[:, :2] ** 2).sum(-1) + 1e-9), 0, 1)
    gaps = np.linalg.norm(offsets - way[..., None] * step[:, :2], axis=-1) - start[:, 2] - way * step[:, 2]
    return np.asarray(gaps.min(axis=1))


class SightingStream:
    def __init__(self, film: Film, seed: int) -> None:
        self._film, self._dice, self._camera = film, Dice(seed), film.table.camera
        middle = film.table.field.mean(axis=0)
        self._floor = middle + 0.8 * (
            film.table.field[:: len(film.table.field) // 16 + 1] - middle
        )  # samples of the field
        self._floor = np.vstack([self._floor, (self._floor + np.roll(self._floor, 1, axis=0)) / 2, middle])
        self._spots: list[_Spot] = []
        self._lying: list[_Spot] = []
        self._shown: dict[_Spot, float] = {}  # the share of each of those that the others leave
        self._faces: dict[Sighting, tuple[int, Look]] = {}
        self._touched_at: dict[int, float] = {}
        self._hits = [each.hit for each in film.rounds if each.hit]

    def observe(self, shot: Shot, following: Shot, sought: Sought) -> Observation:
        dice, time, camera = self._dice, shot.time, self._camera
        bodies = [body for limb in shot.limbs if limb.kind != "knee" for body in limb.bodies()]
        bones = np.array([stroke for body in bodies for stroke in strokes(body, camera)])
        flights, stirring = list[Flight](), False
        for spot in self._spots:
            if spot.lies and spot.puck not in shot.pucks:
                spot.lies, spot.shown_since = False, time
        for puck, tag in zip(shot.pucks, shot.tags, strict=True):
            if tag.touched:
                self._touched_at[tag.key] = time
            if any(spot.puck is puck and spot.lies for spot in self._spots):
                continue
            outline = puck.outline(camera)
            inset = min(outline.x, outline.y, camera.width - outline.x, camera.height - outline.y) / outline.radius
            if inset > 0 and puck in following.pucks:
                points = _FACE @ outline.shape + (outline.x, outline.y)
                by_hand = time - self._touched_at.get(tag.key, -1.0) < 0.3
                self._spots.append(_Spot(puck, tag, outline, points, time - 0.05, time, by_hand))
            elif inset > 0 and not tag.touched and _gaps(np.array([(outline.x, outline.y)]), bones)[0] > 0:
                stirring = True
                later = next(p for p, t in zip((*following.pucks, puck), (*following.tags, tag)) if t.key == tag.key)  # noqa: B905
                if (later is puck or puck.gap(later) > 0.2) and dice.chance(FLIGHT_SEEN):
                    flights.append(Flight(time, (outline.x, outline.y), dice.uniform(0.55, 1), inset < 3))
        if len(bones) and dice.chance(FALSE_FLIGHT):
            flights.append(Flight(time, tuple(dice.choice(bones)[0, :2]), dice.uniform(0, 0.4)))
        arrivals, left, covered, reached = list[Arrival](), set[Sighting](), set[Sighting](), set[Sighting]()
        if (lying := [spot for spot in self._spots if spot.lies]) != self._lying:
            self._lying, self._shown = lying, {spot: self._visible(spot) for spot in lying}
        all_gaps = _gaps(np.array([spot.points for spot in self._spots]).reshape(-1, 2), bones).reshape(-1, len(_FACE))
        for spot, gaps in zip(list(self._spots), all_gaps, strict=True):
            old = spot.sighting
            if hidden := bool((gaps < 0).mean() > 0.3):
                spot.shown_since = time
            if old and gaps.min() < 1.7 * spot.outline.radius:
                reached.add(old)
            ready = time - spot.shown_since >= FOUND_AFTER and not dice.chance(DELAY)
            visible = self._shown.get(spot, 0.0)
            if old and (hidden or visible < LEAST_SHOWN):
                covered.add(old)
            if not (spot.lies or old) or (ready and not spot.lies):
                self._spots.remove(spot)
            if ready and old and visible < LEAST_SHOWN:
                left.add(old)
                spot.sighting = None
            elif ready and visible >= (old.visible + 0.15 if old else LEAST_SHOWN):
                arrivals.append(self._arrival(spot, visible, sought))
            elif not old and spot.lies and visible < LEAST_SHOWN and not hidden:
                spot.after, spot.shown_since, spot.by_hand = time, time, True  # only a hand can bring it out
            elif not hidden and (not spot.lies or not old):
                stirring |= spot in self._spots
        hidden_floor = self._floor[_gaps(self._floor, bones) < 0]
        limbs = Ellipse(*hidden_floor.mean(axis=0), *[len(hidden_floor)] * 2) if len(hidden_floor) else None
        things = tuple(arrivals), frozenset(left), frozenset(covered), frozenset(reached)
        return Observation(time, *things, tuple(flights), stirring, throw=self._throw(time), limbs=limbs)

    def _throw(self, time: float) -> Throw | None:
        if not self._hits or time < self._hits[0] + SPOTTING_SECONDS:
            return None
        hit, chance = self._hits.pop(0), self._dice.random() if self._dice.chance(THROW_DOUBTED) else 0.999
        return Throw(hit, chance) if time < hit + 2 * SPOTTING_SECONDS else None  # or it fell into a gap

    def _visible(self, spot: _Spot) -> float:
        above = [s for s in self._spots if s.lies and s.puck.z > spot.puck.z and s.puck.gap(spot.puck) < 1]
        return float(np.all([s.outline.reach(spot.points) > 1 for s in above], axis=0).mean()) if above else 1.0

    def _arrival(self, spot: _Spot, visible: float, sought: Sought) -> Arrival:
        dice, puck, design = self._dice, spot.puck, spot.tag.design
        sure = 0.999 if visible > LEGIBLE else dice.uniform(0.6, 0.99)
        looks = {look: sure if look is puck.look else (1 - sure) / 3 for look in Look}
        reading = Reading({design.power: 0.999}, True) if design and puck.look is Look.REVERSE else Reading()
        covers = any(s.lies and s.puck.z < puck.z and s.puck.gap(puck) < 0.3 for s in self._spots)
        outline = spot.outline.shifted(dice.gauss(0, 0.5 / visible), dice.gauss(0, 0.5 / visible))
        new = Sighting(
            outline,
            looks,
            visible,
            0.9 * (covers and dice.chance(0.7)),
            reading=reading if visible > LEGIBLE else Reading(),
        )
        if spot.tag.role is PuckRole.SLAMMER and visible > LEGIBLE:
            new = replace(new, likenesses=(Likeness(None, Look.SLAMMER, 10, 14),))
        self._faces[new] = face = spot.tag.key, puck.look
        nats = {
            old: (12 if self._faces[old] == face else -7) * min(visible, old.visible) ** 2 + dice.gauss(0, 1)
            for old in (*sought.anywhere, *sought.nearby)
        }
        again, spot.sighting = spot.sighting, new
        return Arrival(new, spot.after, spot.shown_since, spot.by_hand, nats, again)


class ToldReader:
    """The sightings come with their print."""

    caveats: tuple[Caveat, ...] = ()

    def recognised(self, track: DiscTrack, pool: Pool | None) -> Sighting:
        return max(track.views, key=lambda view: view.visible)

    def best(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> dict[DiscTrack, Sighting]:
        return {track: self.recognised(track, pool) for track in tracks}

    reconsidered = best

    def read_ahead(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> None:
        pass

    def recall(self, seen: SeenRound) -> SeenRound:
        return seen

    def close_round(self, seen: SeenRound) -> None:
        pass


def keeper_for(sheet: Scoresheet[Verdict], size: tuple[int, int], field: Array, reader: ToldReader) -> RoundKeeper:
    """For sightings that carry their readings."""

    def setting() -> Setting:
        coming = sheet.coming_round()
        return Setting(size, coming.pool, coming.mode, field, slammer_faces=2 if coming.pool else 0)

    keeper = RoundKeeper(reader, setting, lambda: sheet.coming_round().number)
    keeper.tracker.set_field(field)
    return keeper


def score_stream(film: Film, seed: int, gap: tuple[float, float] = (0, 0)) -> Sequence[ScoredRound[Verdict]]:
    """With typed stakes. No frame comes between the two seconds of `gap`."""
    table = film.table
    stakes = {
        who: tuple(Disc(each.power, who) for each in stake) for who, stake in zip(PLAYERS, table.stakes, strict=True)
    }
    sheet = Scoresheet[Verdict](MatchPlan(PLAYERS, Mode.TRAINING, film.rounds[0].player, stakes))
    keeper, stream = (
        keeper_for(sheet, (table.camera.width, table.camera.height), table.field, ToldReader()),
        SightingStream(film, seed),
    )

    def steps() -> Iterator[object]:
        last = 0.0
        for shot, following in zip(film.shots, film.shots[1:], strict=False):
            if not gap[0] < shot.time < gap[1]:
                seen = stream.observe(shot, following, keeper.tracker.sought)
                yield from keeper.feed(replace(seen, unseen=shot.time - last) if shot.time - last > 0.3 else seen)
                last = shot.time
        yield from keeper.finish()

    for step in steps():
        if isinstance(step, Ruling):
            sheet.record(step.verdict, step.evidence.time)
    return sheet.so_far().rounds
