"""Reads the faces of a round, each view once. It notices a mirror, and keeps an album of the match's faces."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from weakref import WeakKeyDictionary

from slamvision.judge.recall import ASSERTED, likeliest_power, pooled, quarrel, sure_name, sureness
from slamvision.judge.roster import SeenRound
from slamvision.judge.slams import KNOWN_DESIGN, ONE_PLACE
from slamvision.pipeline.album import FaceAlbum
from slamvision.pipeline.exposure import LongExposure
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.grips import AIM_SECONDS, Grips
from slamvision.pipeline.mirror import MirrorCheck
from slamvision.pipeline.patches import Patch, Patches
from slamvision.round_evidence import Caveat, DiscTrack
from slamvision.rules import Pool
from slamvision.sighting import PLAIN_VIEW, TELLING_VIEW, Look, Sighting

BETTER_VIEW = 0.08  # share of the face; the mask wavers by less
MOST_VIEWS = 3  # of one track that are read


def fullest_views(track: DiscTrack) -> list[Sighting]:
    """Oldest first. What shows another side at another place may have been turned over."""
    first, views = track.first, track.views
    if first.visible > 1 - BETTER_VIEW:
        views = tuple(v for v in views if v.side is first.side or first.outline.radii_to(v.outline) <= ONE_PLACE)
    most = max(view.visible for view in views)
    return [view for view in views if view.visible > most - BETTER_VIEW]


def _telling_views(track: DiscTrack) -> list[Sighting]:
    """Those from where it was slid to come first. In its pile it may have been mixed up with a sibling."""
    views = fullest_views(track)
    if track.moved and track.present:
        last = views[-1]
        views.sort(key=lambda view: last.outline.radii_to(view.outline) > ONE_PLACE)
    return views


class TrackReader:
    def __init__(self, faces: FaceReader, patches: Patches) -> None:
        self._faces, self._patches = faces, patches
        self._mirror, self.album, self.grips = MirrorCheck(faces), FaceAlbum(), Grips(faces.detector, patches)
        self.exposure, self._exposed = LongExposure(), WeakKeyDictionary[Sighting, Sighting]()
        self._recognised = WeakKeyDictionary[Sighting, Sighting]()
        self._readings = WeakKeyDictionary[Sighting, Future[Sighting] | None]()
        self._examined = WeakKeyDictionary[Sighting, Sighting]()

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        """Why what was read is not to be trusted."""
        return self._mirror.caveats

    def recognised(self, track: DiscTrack, pool: Pool | None) -> Sighting:
        """With its likenesses alone."""
        view = self._best_view(track, pool)
        return replace(self._recognise(view, pool), outline=view.outline)

    def best(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> dict[DiscTrack, Sighting]:
        """With their print too, unless matching has decided."""
        views = {track: self._begin(self._best_view(track, pool), pool) for track in tracks}
        faces = {track: self._examine(view, pool) for track, view in views.items()}
        late = [face for track, face in faces.items() if track.covers is not None and face.side is Look.REVERSE]
        return {track: self._own_face(track, face, late, pool) for track, face in faces.items()}

    def _own_face(self, track: DiscTrack, face: Sighting, late: Sequence[Sighting], pool: Pool | None) -> Sighting:
        """A reverse that was slid off a pile may count as one of the `late`, and the disc beneath be taken for it."""
        has_twin = any(other is not face and not quarrel(face, other) for other in late)
        if not (has_twin and track.moved and track.present and face.side is Look.REVERSE):
            return face
        latest = self._examine(self._begin(fullest_views(track)[-1], pool), pool)
        return latest if quarrel(face, latest) else face

    def _best_view(self, track: DiscTrack, pool: Pool | None) -> Sighting:
        """A wrong outline in a pile spoils the match. The latest view may mend that, and save a reading."""
        first, *later = _telling_views(track)
        known = (view for view in (first, *later[-1:]) if _identity(self._recognise(view, pool)) > KNOWN_DESIGN)
        return next(known, first)

    def reconsidered(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> dict[DiscTrack, Sighting]:
        """Glare moves with a disc and noise with time."""
        views = {track: [self._begin(view, pool) for view in self._more_views(track, pool)] for track in tracks}
        return {track: _most_telling([self._examine(view, pool) for view in own]) for track, own in views.items()}

    def _more_views(self, track: DiscTrack, pool: Pool | None) -> list[Sighting]:
        first, *later = fullest_views(track)
        if _is_only_covered(self._examine(self._begin(first, pool), pool)):
            return [first]
        views = [first, *later[1 - MOST_VIEWS :]]
        if views[-1] not in self._exposed and (patch := self.exposure.of(self._patches[views[-1]], views[-1].outline)):
            self._exposed[views[-1]] = exposed = replace(views[-1])
            self._patches[exposed] = patch
        return views + [self._exposed[view] for view in views if view in self._exposed]

    def read_ahead(self, tracks: Sequence[DiscTrack], pool: Pool | None) -> None:
        """Begins on those that show whole, while the referee goes on watching."""
        for view in (_telling_views(track)[0] for track in tracks):
            if view.visible >= 1 - BETTER_VIEW:
                self._begin(view, pool)

    def recall(self, seen: SeenRound) -> SeenRound:
        """With the learned faces that each of its own is like. An enrolled one needs none."""
        top = seen.evidence.stack  # a Slammer that is held still above it may pass for that
        if top and top.side is Look.FRONT and not (top.is_surely_slammer or seen.evidence.caveats):
            self.album.enter(self._patches[top], top, topped_stack=True)
        strangers = {track: face for track, face in seen.faces.items() if _is_stranger(face)}
        recalls = {track: self.album.recalls(self._patch(track, face)) for track, face in strangers.items()}
        hit = seen.evidence.hit
        held = seen.held or (self.grips.held_before(hit) if hit and strangers else ())
        return replace(seen, recalls=recalls, held={view: self.album.recalls(self._patches[view]) for view in held})

    def _patch(self, track: DiscTrack, face: Sighting) -> Patch:
        return self._patches[next(view for view in track.views if view.outline == face.outline)]

    def close_round(self, seen: SeenRound) -> None:
        """The next round may have other stakes."""
        for track, face in seen.faces.items():
            if _is_stranger(face):
                self.album.enter(self._patch(track, face), face)
        self.grips.forget(until=(seen.evidence.hit or 0) - AIM_SECONDS)
        for reading in filter(None, self._readings.values()):
            reading.cancel()
        self._recognised.clear()
        self._readings.clear()
        self._examined.clear()

    def _recognise(self, view: Sighting, pool: Pool | None) -> Sighting:
        if view not in self._recognised:
            patch = self._patches[view]
            self._recognised[view] = self._faces.recognise(patch.picture, patch.sighting, pool)
        return self._recognised[view]

    def _begin(self, view: Sighting, pool: Pool | None) -> Sighting:
        if view not in self._readings:
            patch, face = self._patches[view], self._recognise(view, pool)
            is_front = _is_stranger(face) and self.album.has_front(patch, view)  # to find no print takes the longest
            self._readings[view] = None if is_front else self._faces.begin_reading(patch.picture, face, pool)
        return view

    def _examine(self, view: Sighting, pool: Pool | None) -> Sighting:
        """Waits for what was begun."""
        if view not in self._examined:
            face = reading.result() if (reading := self._readings[view]) else self._recognise(view, pool)
            self._mirror.check(self._patches[view].picture, face, pool)
            self._examined[view] = face
        return replace(self._examined[view], outline=view.outline)


def _identity(sighting: Sighting) -> float:
    return max((likeness.identity for likeness in sighting.likenesses), default=0.0)


def _is_stranger(face: Sighting) -> bool:
    """The reverse of a disc that serves as Slammer is much like those of its series."""
    known = (like for like in face.likenesses if like.identity > KNOWN_DESIGN)
    return not any(like.design is not None or face.side is Look.FRONT or not face.is_disc for like in known)


def _is_only_covered(face: Sighting) -> bool:
    """What shows of it is legible, or too little for any print, so only uncovering it can tell more."""
    is_legible = sure_name(face) is not None and not sureness(face)
    return face.visible < TELLING_VIEW or (face.visible < PLAIN_VIEW and is_legible)


def _most_telling(faces: list[Sighting]) -> Sighting:
    blank = [face for face in faces if face.reading and not face.reading.powers]
    if all(map(_looks_like_art, faces)) and len(blank) >= max(2, len(faces) / 2):
        faces = blank  # print is read in most views, and art only by chance
    best = max(faces, key=_telling)  # the surest of several is too sure, if another reads otherwise
    return pooled(best, [f for f in faces if sureness(f) > ASSERTED and likeliest_power(f) != likeliest_power(best)])


def _looks_like_art(face: Sighting) -> bool:
    is_marked = face.reading is not None and bool(face.reading.has_label or face.reading.labelled or face.reading.qr)
    return face.sure_side is Look.FRONT and face.visible > PLAIN_VIEW and not is_marked


def _telling(sighting: Sighting) -> float:
    """Roughly in nats."""
    return max(_identity(sighting), KNOWN_DESIGN * sureness(sighting)) + sighting.looks[sighting.side]
