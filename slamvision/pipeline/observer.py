"""From frames to what the tracker is told. Each stage runs only on the frames that need it."""

import logging
import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.source import Frame
from slamvision.geometry import Ellipse, project
from slamvision.pipeline.arms import arm_in
from slamvision.pipeline.background import BackgroundModel, grown, relaid
from slamvision.pipeline.flights import FlightFinder, aim_in, grip_in
from slamvision.pipeline.locator import DiscLocator
from slamvision.pipeline.patches import Patches
from slamvision.pipeline.stabiliser import Keyframe, Stabiliser, carried
from slamvision.pipeline.throws import ThrowCues, ThrowSpotter
from slamvision.sighting import Sighting
from slamvision.tracking.observation import Observation, Point, Sought
from slamvision.vision.detector import DiscDetector
from slamvision.vision.segmenter import Segmenter, Segments

EARLIER_SECONDS = 0.1  # before a frame: the one that the segmenter sees motion against
REFRESH_SECONDS = 1.0  # between updates of the bare floor's light, and of what the camera is followed by
GAP_SECONDS = 0.3  # between two frames; in more, a disc may be touched unseen
NEAR_FIELD = 2.0  # radii; what moves further off is no part of the game
STIR = 9  # grey levels, over 4×4 pixels of the small picture; less is noise
SAME = 6  # the same, for the brightness of the whole frame
REPEATED = 6  # grey levels by which a frame that is encoded again may differ
FROZEN_SECONDS = 1.0
ENTERING = 3.0  # radii that a hand gets into the picture from one look to the next
UNEXPLAINED = 0.4  # disc faces
STIRRING = 0.3  # disc faces in motion
LEAST_CONTRAST = 4.0  # grey levels of spread; a picture with less shows nothing
HIDDEN = 0.85  # share of the field under limbs from which a throw could pass unseen
FREE = 0.12  # share of the picture under limbs up to which the floor can be told in it

_log = logging.getLogger(__name__)


def shows_nothing(frame: Frame) -> bool:
    return bool(cv2.meanStdDev(frame.coarse[::2, ::2])[1].max() < LEAST_CONTRAST)


class Observer:
    """For one camera. The ground is the first frame's pixels."""

    def __init__(
        self,
        first: Frame,
        time: float,
        detector: DiscDetector,
        segmenter: Segmenter,
        spotter: ThrowSpotter,
        patches: Patches,
    ) -> None:
        self.size, self._segmenter, self._spotter, self._cues = first.size, segmenter, spotter, ThrowCues()
        self._stabiliser = Stabiliser(first)
        self.keyframe: Keyframe = self._stabiliser.follow(first)
        self._picture = self._stabiliser.picture()
        self._recent = deque([(time, self._picture)])
        self._background = BackgroundModel(self._picture, self._stabiliser.cells, time)
        self._locator = DiscLocator(detector, patches, first.size, self._background)
        self._flights, self._luma = FlightFinder(), first.coarse
        self.is_quiet = False  # nothing moved in the latest frame
        self._segmented: Picture | None = None
        self._shown_at = self._refreshed_at = self._frozen_at = time
        self._is_busy = self._looks_anew = True
        self.segments: Segments | None = None
        self.set_field(None)

    @property
    def lying(self) -> list[Sighting]:
        return self._locator.lying

    @property
    def disc_radius(self) -> float | None:
        return self._locator.known_radius

    @property
    def is_lost(self) -> bool:
        return self._stabiliser.is_lost

    @property
    def is_free(self) -> bool:
        """Of limbs, nearly."""
        return bool(self._background.hand.mean() < FREE)

    @property
    def shows_mat(self) -> bool:
        """Knees may fill the picture's margins for a whole match, and leave its middle free."""
        height, width = (hand := self._background.hand).shape
        return self.is_free or bool(hand[height // 6 : -height // 6, width // 5 : -width // 5].mean() < FREE / 2)

    def grip(self) -> tuple[Point, float] | None:
        """In the latest frame, as `grip_in` gives it."""
        if self.is_quiet or self.segments is None:
            return None
        return grip_in(self.segments, self._locator.mask(), self._locator.cell_radius, self._to_ground)

    def set_field(self, field: Array | None) -> None:
        self.field, self._to_cells = field, self._stabiliser.to_cells
        self._to_ground = np.linalg.inv(self._to_cells)
        self._locator.lay_on(self._to_cells)
        mask = np.full(self._stabiliser.cells[::-1], field is None, np.uint8)
        if field is not None:
            cv2.fillPoly(mask, [project(self._to_cells, field).round().astype(np.int32)], (1,))
        self._on_field = mask.view(bool) if mask.any() else ~mask.view(bool)
        self._near_field = grown(self._on_field, NEAR_FIELD * self._locator.cell_radius)
        self._watched = self._near_field[::2, ::2].astype(np.uint8)

    def recognises(self, frame: Frame) -> bool:
        """Whether another recording may be of the same camera, at the same place."""
        if frame.size != self.keyframe.frame.size:
            return False
        return shows_nothing(frame) or self._stabiliser.finds_floor_in(frame)

    def look_anew(self) -> None:
        """At the next frame the detector sees all of the picture, changed or not."""
        self._looks_anew = True

    def observe(self, frame: Frame, time: float, sought: Sought) -> Observation:
        background, locator = self._background, self._locator
        if shows_nothing(frame):
            return Observation(time, covered=frozenset(locator.lying), blind=True)
        luma, previous = frame.coarse, self._picture
        self._is_busy |= time - self._refreshed_at > REFRESH_SECONDS and bool((background.hand & self._on_field).any())
        is_due = self._is_busy or self._looks_anew or frame.size != self.keyframe.frame.size
        is_same = not is_due and cv2.norm(luma, self._luma, cv2.NORM_INF) <= SAME
        if is_same:  # not even the camera has moved
            self.keyframe = Keyframe(frame, self.keyframe.from_ground)
            self._recent = deque([(time, self._picture)])
        else:
            self._luma, earlier = luma, self._steady(frame, time)
        self.is_quiet = is_same or not (self._is_busy or self._has_stirred())
        if self.is_quiet:
            background.idle(time)
            seen = Observation(time, reached=locator.reached())
        else:
            seen = self._segment(earlier, time, sought)
        if self._looks_anew and not seen.arrivals and not seen.departures:
            self._looks_anew = False
            arrivals, left = locator.look(self.keyframe, None, sought, self._near_field)
            seen = replace(seen, arrivals=tuple(arrivals), departures=frozenset(left))
        if seen.arrivals or seen.departures:
            _log.debug("at %.2f s: %d things lie anew, and %d are gone", time, len(seen.arrivals), len(seen.departures))
        if cv2.norm(self._picture, previous, cv2.NORM_INF) > REPEATED:
            self._frozen_at = time
        hidden = background.hand & self._on_field
        blind = np.count_nonzero(hidden) > HIDDEN * np.count_nonzero(self._on_field)
        unseen = time - self._shown_at if not blind and time - self._shown_at > GAP_SECONDS else 0.0
        self._shown_at = self._shown_at if blind else time
        cues = None
        if self.segments and not self.is_quiet:
            cues = self._cues.of(self.segments, seen, sought, self._locator.cell_radius, self._to_cells)
        throw = self._spotter.feed(time, cues)
        covered, limbs = locator.covered(), self._around(hidden)
        return replace(seen, throw=throw, covered=covered, limbs=limbs, unseen=unseen, blind=bool(blind))

    def _segment(self, earlier: Picture, time: float, sought: Sought) -> Observation:
        background, locator, radius = self._background, self._locator, self._locator.cell_radius
        lit, face = background.lit_like(self._picture), math.pi * radius**2
        self.segments = segments = self._segmenter.segment(self._picture, earlier, lit)
        self._segmented = self._picture
        stack = self._cues.stack_in(segments, sought, self._to_cells)
        arm = arm_in(self._picture, background.hand, segments.hand, stack, radius)
        background.update(segments, time)
        self._stabiliser.mind(grown(segments.hand, 2))  # a limb's edge lies at its mask's rim
        if self._is_cut(time):
            self._shown_at = self._frozen_at
        due, waiting = background.still_changes(radius, self._on_field, sought.stack)
        in_motion = background.moving & self._on_field & ~grown(background.hand, radius)
        seen = Observation(
            time,
            reached=locator.reached(),
            flights=self._flights.flights(self._picture, segments, time, radius, self._to_ground),
            stirring=bool(waiting or np.count_nonzero(in_motion) > STIRRING * face),
            aim=aim_in(segments, radius, self._to_ground),
            arm=arm,
        )
        due |= locator.check(self.keyframe)
        if time - self._refreshed_at > REFRESH_SECONDS:
            due |= background.outstayed(self._picture, self._near_field)
        if due.any():
            arrivals, left = locator.look(self.keyframe, due, sought, segments.loose)
            strange = due & (segments.loose > 0.5) & self._on_field & ~locator.mask()
            unexplained = bool(np.count_nonzero(strange) > UNEXPLAINED * face)
            seen = replace(seen, arrivals=tuple(arrivals), departures=frozenset(left), unexplained=unexplained)
            self._flights.forget(due)
        if due.any() or time - self._refreshed_at > REFRESH_SECONDS:
            self._refresh(earlier, lit, due, time)
        is_pending = np.count_nonzero(background.changed & self._near_field) > STIRRING * face
        self._is_busy = bool(seen.stirring or is_pending or locator.has_suspects or self._flights.is_waiting)
        return seen

    def _steady(self, frame: Frame, time: float) -> Picture:
        """Takes in the frame, and gives the small picture of a moment ago."""
        self.keyframe = self._stabiliser.follow(frame)
        if (step := self._stabiliser.recentre()) is not None:
            self._background.move(step, fresh := self._stabiliser.picture())
            self._recent = deque((then, relaid(picture, step, fresh)) for then, picture in self._recent)
            self._segmented, self._flights = None, FlightFinder()
            self.set_field(self.field)
        self._picture = self._stabiliser.picture(self._background.picture)
        recent = self._recent
        if recent and time - recent[-1][0] > GAP_SECONDS:
            recent.clear()
        recent.append((time, self._picture))
        while len(recent) > 2 and time - recent[1][0] >= EARLIER_SECONDS:
            recent.popleft()
        return recent[0][1]

    def _has_stirred(self) -> bool:
        if self._segmented is None:
            return True
        change = cv2.resize(
            cv2.absdiff(self._picture, self._segmented), self._watched.shape[::-1], interpolation=cv2.INTER_AREA
        )
        return cv2.norm(change, cv2.NORM_INF, self._watched) > STIR

    def _is_cut(self, time: float) -> bool:
        """A recorder repeats its last frame while the camera is away. Play then leaps from one frame to the next."""
        if time - self._frozen_at < FROZEN_SECONDS:
            return False
        leapt = (self._background.changed & self._on_field) | (self._background.hand & self._locator.mask())
        edge = round(ENTERING * self._locator.cell_radius)
        return bool(np.count_nonzero(leapt[edge:-edge, edge:-edge]) > math.pi * self._locator.cell_radius**2 / 2)

    def _refresh(self, earlier: Picture, lit: Picture, examined: Array, time: float) -> None:
        """Not where things lie, lest creeping go unnoticed; nor where a blurred hand may be passing."""
        change = cv2.resize(cv2.absdiff(self._picture, earlier), self._stabiliser.cells, interpolation=cv2.INTER_AREA)
        kept = self._locator.mask() | grown(cv2.cvtColor(change, cv2.COLOR_BGR2GRAY) > 2 * STIR, 3)
        self._background.absorb(self._picture, lit, examined, kept)
        if time - self._refreshed_at > REFRESH_SECONDS:
            self._refreshed_at = time
            if self.is_free:
                self._stabiliser.settle()

    def _around(self, hidden: Array) -> Ellipse | None:
        if (area := np.count_nonzero(hidden)) < math.pi * self._locator.cell_radius**2:
            return None
        moments, radius = cv2.moments(hidden.view(np.uint8)), math.sqrt(area / math.pi)
        return carried(Ellipse(moments["m10"] / area, moments["m01"] / area, radius, radius), self._to_ground)
