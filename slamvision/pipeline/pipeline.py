"""Frames in, verdicts out: the one way for photos, recordings, cameras and a caller's own arrays."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.live import with_backlog
from slamvision.capture.pictures import Photo
from slamvision.capture.source import Frame, SlowMotion, Source
from slamvision.errors import InputError
from slamvision.geometry import Ellipse, project
from slamvision.heap import trim_heap
from slamvision.judge.learning import Lesson
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import Doubt, Question
from slamvision.pipeline.album import MOST_FACES, AlbumPage
from slamvision.pipeline.events import Event, Phase, PhaseChanged, SlamJudged
from slamvision.pipeline.faces import FaceReader, silently
from slamvision.pipeline.field import SET_SIZE, AgreedField, holds_play, search_field
from slamvision.pipeline.observer import Observer, shows_nothing
from slamvision.pipeline.patches import Patches
from slamvision.pipeline.photos import LIMB_ON_FIELD, as_round, judge_photo
from slamvision.pipeline.rounds import REMEMBERED_ROUNDS, Prompt, RoundKeeper, Ruling
from slamvision.pipeline.splicing import Splicer
from slamvision.pipeline.stabiliser import Keyframe, carried
from slamvision.pipeline.throws import ThrowSpotter
from slamvision.pipeline.track_reader import TrackReader
from slamvision.round_evidence import Caveat
from slamvision.rules import Mode, Pool, Round
from slamvision.sighting import View
from slamvision.tracking.observation import Observation
from slamvision.tracking.turn_order import NEIGHBOURS
from slamvision.vision.cutout import DiscCutout
from slamvision.vision.segmenter import Segmenter

LOOK_SECONDS = 0.06  # between the frames that are looked at: every other one at 30 a second
ALERT_SECONDS = 0.025  # the same while a throw may come
IDLE_SECONDS = 0.12  # and while the discs are uncovered or gathered
FADING = 1.03  # a first frame is no opening if the next is so much brighter
SMALLEST_RADIUS = 19.0  # pixels; the models are trained from 20
FIELD_SEARCHES = 2  # pictures of each round in which a mat is looked for
NO_BORDER = "{}: no border of a mat was found, so all of the picture is field; draw the field to be sure"
UNEQUAL = "{}: the discs were read as POWER {}, which makes no two equal stakes; check the rounds, or give the stakes"
OTHER_SIZE = Doubt(Question.BORDER, f"the field may be meant for pictures of another size: {SET_SIZE}")

_log = logging.getLogger(__name__)


@dataclass
class _Clip:
    """One source, and where it lies on the match's clock."""

    name: str
    slowdown: float
    caveats: tuple[Caveat, ...]
    start: float = 0.0  # the clock at its first new frame
    origin: float | None = None  # that frame's own time
    frames: int = 0

    def second(self, clock: float) -> float:
        return max(0.0, (clock - self.start) * self.slowdown + (self.origin or 0.0))


@dataclass
class _Ground:
    """What has been found of the field from one place of the camera."""

    field: Array | None = None
    rough_fields: tuple[Array, ...] = ()
    stacks: Sequence[Ellipse] = ()  # of the latest slams
    searches: int = FIELD_SEARCHES + 1  # that are due
    slams: int = 0


class Pipeline:
    """For one match, over any number of sources in turn. After the last, call `finish`.

    It keeps no score. `coming` gives the round that a slam is judged as, so deal with each event before the next.
    """

    def __init__(
        self,
        faces: FaceReader,
        field: AgreedField,
        coming: Callable[[], Round],
        warn: Callable[[str], None] = silently,
    ) -> None:
        self._faces, self._agreed, self._coming, self._warn = faces, field, coming, warn
        self._patches, self.spotter = Patches(), ThrowSpotter()
        self._reader = TrackReader(faces, self._patches)
        self._sizes: set[tuple[int, int]] = set()  # of the match's pictures
        self._clips: list[_Clip] = []
        self._splicer, self._slams = Splicer(), 0
        self._clock = self._looked_at = 0.0
        self._prompt: Prompt | None = None
        self._keeper = RoundKeeper(self._reader, self._filmed_setting, lambda: coming().number)
        self._rulings = WeakKeyDictionary[SlamJudged, tuple[Ruling, Keyframe, _Ground]]()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._keeper.start_afresh()
        self._reader.exposure.frames.clear()
        self._ground = _Ground()
        self._observer: Observer | None = None
        self._opening: Frame | None = None  # the first that may be followed by
        self._keyframes: dict[float, Keyframe] = {}
        self._said_lost = False

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter()

    @property
    def is_reading(self) -> bool:
        """A slam has been seen, and has no verdict yet."""
        return self._keeper.tracker.has_round

    @property
    def field(self) -> Array | None:
        """In the latest frame."""
        return self._observer.keyframe.border(self._observer.field) if self._observer else None

    @property
    def lesson(self) -> Lesson:
        """What play has shown of the discs."""
        return self._keeper.lesson

    @property
    def album(self) -> Sequence[AlbumPage]:
        return self._reader.album.pages

    def in_hindsight(self, held: deque[SlamJudged], *, is_over: bool) -> Iterator[tuple[SlamJudged, SlamJudged]]:
        """Takes from `held`, in order, the slams that later rounds can teach no more about: as judged, and as now."""
        for judged in list(held)[:-1]:
            judged.frame.slim()
        while held and (is_over or len(held) >= REMEMBERED_ROUNDS or held[0] not in self._rulings):
            now = self.judged_anew(judged := held.popleft())
            self._rulings.pop(judged, None)
            yield judged, now

    def false_rounds(self, held: deque[SlamJudged], *, is_over: bool) -> Iterator[SlamJudged]:
        """Takes from `held` what the players' arms show to have been no slam. Ask before `in_hindsight`."""
        while is_over or len(held) >= REMEMBERED_ROUNDS:
            due = [each for each in list(held)[: None if is_over else NEIGHBOURS + 1] if each in self._rulings]
            rounds = {ruling.evidence: each for each in due if (ruling := self._rulings[each][0]).may_be_struck}
            if (struck := self._keeper.order.strike_one_of(list(rounds))) is None:
                return
            held.remove(rounds[struck])
            yield rounds[struck]

    def void_last(self) -> None:
        """The latest slam of a film was struck out."""
        self._keeper.order.void_last()

    def judged_anew(self, judged: SlamJudged) -> SlamJudged:
        """By all the rounds so far."""
        if judged not in self._rulings:
            return judged
        ruling, keyframe, ground = self._rulings[judged]
        now = self._keeper.in_hindsight(ruling, ground.field, ground.rough_fields)
        return judged if now is ruling else self._shown(now, keyframe, ground, judged.source, judged.time)

    def follow(
        self, source: Source, *, slowdown: float | None = None, on_progress: Callable[[float], None] | None = None
    ) -> Iterator[Event]:
        """`slowdown` is how many times slower than life a recording plays; `on_progress` gets the second reached."""
        if isinstance(source, Photo):
            yield from self.finish()
            yield (judged := self._photographed(next(source.frames()), source.name))
            if judged.field is None:
                self._warn(NO_BORDER.format(source.name))
            return
        self.begin(source.name, slowdown, source.slow_motion)
        self._faces.load_ahead()
        with closing(with_backlog(source) if source.live else source.frames()) as frames:
            for frame in frames:
                slams = self._ground.slams
                yield from self.feed(frame)
                if source.live and self._ground.slams > slams == 0:
                    self._say_if_borderless()
                source.every_frame = not self._keeper.tracker.is_strewn
                if on_progress:
                    on_progress(frame.time)
        self._splicer.end()
        if overlap := self._splicer.overlap:
            self._warn(f"{source.name}: its first {overlap:.1f} s overlap the recording before it, and count once")

    def photo(self, picture: Picture, source: str) -> SlamJudged:
        """One settled picture is one round."""
        size = picture.shape[1], picture.shape[0]
        setting = self._setting(size, self._agreed_border(size, source))
        judged = judge_photo(picture, source, self._faces, setting, self._warn)
        if self._agreed.may_not_fit(size) or (self._agreed.is_unsized and len(self._sizes) > 1):
            doubts = (*judged.verdict.doubts, OTHER_SIZE)
            judged = replace(judged, verdict=replace(judged.verdict, doubts=doubts, most_power=None))
        return _finished(judged)

    def _photographed(self, frame: Frame, source: str) -> SlamJudged:
        """A round of the match, which teaches the others and gains from them."""
        judged = replace(self.photo(frame.picture, source), frame=frame)
        setting = replace(self._setting(frame.size, judged.field), rough_fields=judged.rough_fields)
        is_trusted = not any(doubt.caveat for doubt in judged.verdict.doubts)
        if setting.mode is Mode.TRAINING and is_trusted and 0 < len(judged.sightings) <= MOST_FACES // 2:
            seen = self._reader.recall(as_round(judged, setting, self._patches))
            lasting = tuple(doubt for doubt in judged.verdict.doubts if doubt in (OTHER_SIZE, LIMB_ON_FIELD))
            self._keeper.learn_from(seen)
            if (ruling := Ruling(seen, judged.verdict, lasting)).may_change:
                self._rulings[judged] = ruling, Keyframe(frame, np.eye(3)), _Ground(judged.field)
        return judged

    def get_ready(self, pool: Pool | None) -> None:
        """Loads now what players would otherwise wait for after the first slam."""
        self._faces.get_ready(pool)
        _ = self._segmenter

    def begin(self, name: str, slowdown: float | None = None, tagged: SlowMotion | None = None) -> None:
        """The frames from now on are those of another source."""
        if slowdown is not None and not slowdown > 0:
            raise InputError(name, f"the slowdown must be above 0, not {slowdown:g}")
        slowdown = slowdown or (tagged.factor if tagged else 1.0)
        caveats = () if slowdown else (Caveat.UNKNOWN_SLOWDOWN,)
        self._clips.append(_Clip(name, slowdown or 1.0, caveats, self._clock + LOOK_SECONDS * bool(self._clips)))
        self._splicer.begin()

    def feed(self, frame: Frame) -> Iterator[Event]:
        clip = self._clips[-1]
        clip.frames += 1
        for each in self._splicer.frames(frame):
            if clip.origin is None:
                clip.origin = each.time
                if self._observer and not self._observer.recognises(each):
                    yield from self._close()
            self._clock = clip.start + (each.time - clip.origin) / clip.slowdown
            tracker = self._keeper.tracker
            is_alert = tracker.is_alert and not (self._observer and self._observer.is_quiet)
            step = ALERT_SECONDS if is_alert else IDLE_SECONDS if tracker.is_idle else LOOK_SECONDS
            if self._observer is None:
                yield from self._open(each)
            elif self._clock - self._looked_at >= step:
                yield from self._see(self._observer, each)

    def finish(self) -> Iterator[Event]:
        if self._opening and sum(clip.frames for clip in self._clips) == 1:
            self._slams += 1  # a source of one frame shows one result
            yield self.photo(self._opening.picture, self._clips[-1].name)
            yield PhaseChanged(self._opening.time, Phase.VERDICT)
        yield from self._close()
        if self._clips and not self._slams:
            self._warn(f"{self._clips[-1].name}: no slam was seen; the stack must be in view before it is hit")
        if self._slams and self.lesson.is_unequal:
            self._warn(UNEQUAL.format(self._clips[-1].name, ", ".join(map(str, self.lesson.powers or ()))))
        self._clips, self._splicer, self._slams = [], Splicer(), 0

    def _close(self) -> Iterator[Event]:
        yield from self._told(self._keeper.finish())
        self._say_if_borderless()
        self._start_afresh()

    def _say_if_borderless(self) -> None:
        if self._ground.slams and self._ground.field is None:
            self._warn(NO_BORDER.format(self._clips[-1].name))

    def _open(self, frame: Frame) -> Iterator[Event]:
        """A recording may fade in, and a webcam takes a moment to find its exposure."""
        first, self._opening = self._opening, frame
        if first and not shows_nothing(first) and cv2.mean(frame.luma)[0] < FADING * cv2.mean(first.luma)[0]:
            self._opening, field = None, self._agreed_border(first.size, self._clips[-1].name)
            self._observer = Observer(
                first, self._clock, self._faces.detector, self._segmenter, self.spotter, self._patches
            )
            self._set_field(self._observer, field)
            yield from self._see(self._observer, frame)

    def _see(self, observer: Observer, frame: Frame) -> Iterator[Event]:
        keeper, self._looked_at = self._keeper, self._clock
        if keeper.wants_look:
            keeper.wants_look = False
            observer.look_anew()
        seen = observer.observe(frame, self._clock, sought := keeper.tracker.sought)
        wants_grip = keeper.tracker.is_alert and not self._faces.knows_slammer and self._reader.grips.is_due(seen.time)
        if wants_grip and sought.target and (grip := observer.grip()):
            self._reader.grips.note(seen.time, *grip, observer.keyframe, sought.target)
        if observer.field is None and self._ground.searches and self._is_search_due(observer, seen):
            is_opening = bool(seen.arrivals) and all(new.since < 0 for new in seen.arrivals)
            self._search_field(observer, is_opening=is_opening)
        self._keyframes[seen.time], keeper.caveats = observer.keyframe, self._caveats(observer)
        self._reader.exposure.add(observer.keyframe)
        yield from self._told(keeper.feed(seen))
        self._keyframes = {time: kept for time, kept in self._keyframes.items() if time in keeper.tracker.pictured}

    def _is_search_due(self, observer: Observer, seen: Observation) -> bool:
        """Limbs may never leave the mat. Then the discs that land must do, as a verdict may follow at once."""
        is_overdue = self._ground.searches >= FIELD_SEARCHES and (self.is_reading or len(seen.arrivals) > 1)
        return is_overdue or (bool(seen.arrivals) and observer.shows_mat)

    def _set_field(self, observer: Observer, field: Array | None) -> None:
        self._ground.field = field
        observer.set_field(field)
        self._keeper.tracker.set_field(field)

    def _search_field(self, observer: Observer, *, is_opening: bool) -> None:
        """What lies there at the opening may be spares, so the stack is then expected in the picture's middle."""
        ground, keyframe = self._ground, observer.keyframe
        ground.searches -= 1
        lying = tuple(replace(each, outline=carried(each.outline, keyframe.from_ground)) for each in observer.lying)
        stacks = [Ellipse(observer.size[0] / 2, observer.size[1] / 2, 0, 0)] if is_opening else ground.stacks
        found, rough = search_field(keyframe.frame.picture, View(keyframe.frame.size, lying))
        if holds_play(rough := project(keyframe.to_ground, rough.astype(float)), stacks):
            ground.rough_fields += (rough,)
        if found is not None and holds_play(found := project(keyframe.to_ground, found.astype(float)), stacks):
            self._set_field(observer, found)

    def _check_found_field(self, observer: Observer) -> None:
        """One that was found before any stack stood may be a wedge of the mat's print."""
        ground = self._ground
        if self._agreed.border is None and ground.field is not None and not holds_play(ground.field, ground.stacks):
            ground.rough_fields = tuple(rough for rough in ground.rough_fields if holds_play(rough, ground.stacks))
            self._set_field(observer, None)

    def _caveats(self, observer: Observer) -> tuple[Caveat, ...]:
        clip, lost = self._clips[-1], observer.is_lost and observer.field is not None
        if lost and not self._said_lost:
            self._warn(f"{clip.name}: the camera moved at {clip.second(self._clock):.1f} s, and the field was lost")
        self._said_lost = lost
        small = (observer.disc_radius or SMALLEST_RADIUS) < SMALLEST_RADIUS
        return (*clip.caveats, *(Caveat.CAMERA_LOST,) * lost, *(Caveat.TOO_SMALL,) * small)

    def _agreed_border(self, size: tuple[int, int], source: str) -> Array | None:
        border = self._agreed.within(size, source, self._warn, other_sizes=bool(self._sizes - {size}))
        self._sizes.add(size)
        return border

    def _setting(self, size: tuple[int, int], field: Array | None) -> Setting:
        round_, agreed = self._coming(), self._agreed
        designs, slammer_faces = self._faces.enrolled(round_.pool)
        is_agreed = agreed.border is not None
        return Setting(
            size, round_.pool, round_.mode, field, agreed.on_border, designs, slammer_faces, field_agreed=is_agreed
        )

    def _filmed_setting(self) -> Setting:
        assert self._observer
        setting = self._setting(self._observer.size, self._observer.field)
        return replace(setting, rough_fields=self._ground.rough_fields)

    def _told(self, steps: Iterable[Prompt | Ruling]) -> Iterator[Event]:
        for step in steps:
            assert self._observer
            now, last = self._clips[-1].second(self._clock), self._prompt
            if isinstance(step, Ruling):
                self._slams, self._ground.slams = self._slams + 1, self._ground.slams + 1
                self._ground.searches = FIELD_SEARCHES * (self._ground.slams < REMEMBERED_ROUNDS)
                if stack := step.evidence.stack:
                    self._ground.stacks = (*self._ground.stacks[1 - REMEMBERED_ROUNDS :], stack.outline)
                self._check_found_field(self._observer)
                yield self._judged(step, self._observer)
                self._slim()
            elif last is None or (step.phase, step.advice) != (last.phase, last.advice):
                self._prompt, warp = step, self._observer.keyframe.from_ground
                yield PhaseChanged(now, step.phase, step.advice, tuple(carried(place, warp) for place in step.places))

    def _slim(self) -> None:
        for patch in list(self._patches.values()):
            patch.slim()
        trim_heap()

    def _judged(self, ruling: Ruling, observer: Observer) -> SlamJudged:
        rest = ruling.evidence.time
        clip = next((r for r in reversed(self._clips) if r.origin is not None and r.start <= rest), self._clips[0])
        keyframe = self._keyframes.get(ruling.evidence.shown_at, observer.keyframe)
        judged = self._shown(ruling, keyframe, self._ground, clip.name, clip.second(rest))
        if ruling.may_change:
            self._rulings[judged] = ruling, keyframe, self._ground
        return judged

    def _shown(
        self, ruling: Ruling, keyframe: Keyframe, ground: _Ground, source: str, time: float | None
    ) -> SlamJudged:
        move, faces = cache(partial(carried, warp=keyframe.from_ground)), ruling.seen.faces
        sightings = {move(view.outline): view for track in faces for view in track.views}
        for track, face in faces.items():  # its best view has the print, and its last the place
            sightings[move(track.views[-1].outline)] = replace(face, mask=track.views[-1].mask)
        border = keyframe.border(ground.field)
        is_found = border is not None and self._agreed.border is None
        verdict = ruling.verdict.moved(move)
        return _finished(SlamJudged(source, time, verdict, keyframe.frame, border, is_found, sightings))


def _finished(judged: SlamJudged) -> SlamJudged:
    """With each disc's pixels."""
    verdict, picture, seen = judged.verdict, judged.picture, judged.sightings
    doubts = " ".join(doubt.caveat or doubt.question for doubt in verdict.doubts) or "none"
    _log.debug(
        "%r: %d discs, %d POWER flipped, doubts: %s", judged.source, len(verdict.discs), verdict.flipped_power, doubts
    )
    discs = tuple(call.showing(DiscCutout(picture, call.outline, seen.get(call.outline))) for call in verdict.discs)
    return replace(judged, verdict=replace(verdict, discs=discs))
