"""The recording again, with the running score, marks that stay on their discs, and QR codes blurred."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from slamvision import ScoredRound, Verdict
from slamvision.arrays import Array, Picture
from slamvision.capture.opening import open_source
from slamvision.capture.pictures import Photo
from slamvision.geometry import Ellipse
from slamvision.reports import wording
from slamvision.reports.language import _
from slamvision.reports.overlay import Mark, draw_heading, draw_marks, marks_of
from slamvision.reports.qr_blur import blur, codes_in, codes_on, small_codes_in
from slamvision.reports.video_writer import write_video

PATCH_RADIUS = 12  # pixels; enough to tell a disc from a hand or the bare mat
SEARCH_RADIUS = 24  # pixels at that scale: a disc may stray by its own radius
LEAST_LIKENESS = 0.75  # correlation; the same disc gives over 0.9
STEADY = 1.5  # pixels at that scale; a smaller shift is rounding, and would make the mark tremble

SEARCH_SECONDS = 0.25  # between close searches; what one finds is also blurred in the frames since the last
HOLD_SECONDS = 2.0  # a code stays blurred this long, as decoders find it in one frame and miss it in the next
SAME_PLACE = 0.1  # of a code's size
MOST_FRAMES = 16  # wait for one search; bounds the memory at high frame rates

OnProgress = Callable[[str, float, float | None], None]

LARGEST_SIDE = 1920  # pixels; more only makes the file too large to send
PHOTO_SECONDS = 3  # for which a photo is shown
MARK_SECONDS = 20.0  # after the rest; a mark that stayed for ever could land on the next stack


class MovingMark:
    def __init__(self, mark: Mark, picture: Picture) -> None:
        self._mark, self._width = mark, picture.shape[1]
        self._patch = _patch(picture, mark.outline, PATCH_RADIUS)

    def in_frame(self, picture: Picture) -> Mark | None:
        """None while the disc is hidden or gone. The frame may be of another size."""
        outline = self._mark.outline.scaled(picture.shape[1] / self._width)
        likeness = cv2.matchTemplate(_patch(picture, outline, SEARCH_RADIUS), self._patch, cv2.TM_CCOEFF_NORMED)
        _least, best, _corner, place = cv2.minMaxLoc(likeness)
        if best < LEAST_LIKENESS:
            return None
        across, down = (at - (SEARCH_RADIUS - PATCH_RADIUS) for at in place)
        step = outline.radius / PATCH_RADIUS if abs(across) + abs(down) > STEADY else 0
        return replace(self._mark, outline=replace(outline, x=outline.x + across * step, y=outline.y + down * step))


def _patch(picture: Picture, outline: Ellipse, half_side: int) -> Array:
    side = max(1, round(2 * half_side * outline.radius / PATCH_RADIUS))
    cut = cv2.getRectSubPix(picture, (side, side), (outline.x, outline.y))
    return cv2.resize(cut, (2 * half_side, 2 * half_side), interpolation=cv2.INTER_AREA)


def blurred_frames(
    frames: Iterable[tuple[float, Picture]], faces_at: Callable[[float, Picture], Sequence[Ellipse]]
) -> Iterator[tuple[float, Picture]]:
    """Changes the pictures in place. `faces_at` gives the discs that are known to lie in a frame."""
    held: deque[tuple[float, Array]] = deque()
    for batch in _batches(frames):
        time, last = batch[-1]
        faces = faces_at(time, last)
        found = [*small_codes_in(last, faces), *codes_on(last, faces)]
        for code in found + [code for _time, picture in batch for code in codes_in(picture, faces)]:
            held = deque((seen, old) for seen, old in held if not _at_same_place(old, code))
            held.append((time, code))
        while held and held[0][0] < time - HOLD_SECONDS:
            held.popleft()
        for frame in batch:
            blur(frame[1], (code for _seen, code in held))
            yield frame


def _batches(frames: Iterable[tuple[float, Picture]]) -> Iterator[list[tuple[float, Picture]]]:
    batch: list[tuple[float, Picture]] = []
    for frame in frames:
        batch.append(frame)
        if frame[0] - batch[0][0] >= SEARCH_SECONDS or len(batch) >= MOST_FRAMES:
            yield batch
            batch = []
    if batch:
        yield batch


def _at_same_place(one: Array, other: Array) -> bool:
    return bool(abs(one - other).max() < SAME_PLACE * (one.max(axis=0) - one.min(axis=0)).max())


@dataclass(frozen=True)
class Scene:
    """What is drawn from one slam until the next."""

    start: float
    caption: tuple[str, ...]
    marks: Sequence[MovingMark] = ()

    def marks_in(self, time: float, picture: Picture) -> list[Mark]:
        showing = self.marks if time - self.start < MARK_SECONDS else ()
        return [mark for moving in showing if (mark := moving.in_frame(picture))]


class AnnotatedVideo:
    """Takes the slams as they come, and then plays the inputs again, one after another."""

    def __init__(self, *, mirror: bool, show_codes: bool) -> None:
        self._mirror, self._show_codes = mirror, show_codes
        self._scenes: dict[str, list[Scene]] = {}

    def add(self, source: str, round_: ScoredRound[Verdict], totals: Mapping[str, int], picture: Picture) -> None:
        marks = [MovingMark(mark, picture) for mark in marks_of(round_.verdict)] if round_.verdict else []
        caption = wording.totals_words(totals), wording.round_title(round_)
        self._scenes.setdefault(source, []).append(Scene(round_.time or 0.0, caption, marks))

    def write(self, path: Path, inputs: Sequence[Path], players: Sequence[str], on_progress: OnProgress) -> None:
        write_video(path, self._frames(inputs, players, on_progress))

    def _frames(
        self, inputs: Sequence[Path], players: Sequence[str], on_progress: OnProgress
    ) -> Iterator[tuple[float, Picture]]:
        caption: tuple[str, ...] = (wording.totals_words(dict.fromkeys(players, 0)),)
        start = 0.0
        for path in inputs:
            with open_source(path, mirror=self._mirror, every_frame=True) as source:
                scenes, time = [Scene(float("-inf"), caption), *self._scenes.get(source.name, ())], 0.0
                frames = ((frame.time, shrunk(frame.picture, LARGEST_SIDE)) for frame in source.frames())
                for shown, picture in annotated(frames, scenes, show_codes=self._show_codes):
                    on_progress(_("drawing {name}").format(name=path.name), shown, source.duration)
                    for second in range(PHOTO_SECONDS + 1 if isinstance(source, Photo) else 1):
                        time = shown + second
                        yield start + time, picture
                caption, start = scenes[-1].caption, start + time + 1 / (source.frame_rate or 30)


def annotated(
    frames: Iterable[tuple[float, Picture]], scenes: Sequence[Scene], *, show_codes: bool
) -> Iterator[tuple[float, Picture]]:
    """Changes the pictures in place."""

    def scene_at(time: float) -> Scene:
        return next(scene for scene in reversed(scenes) if scene.start <= time)

    def faces_at(time: float, picture: Picture) -> list[Ellipse]:
        return [mark.outline for mark in scene_at(time).marks_in(time, picture)]

    for time, picture in frames if show_codes else blurred_frames(frames, faces_at):
        scene = scene_at(time)
        draw_marks(picture, scene.marks_in(time, picture), scene.caption)
        draw_heading(picture, scene.caption)
        yield time, picture


def shrunk(picture: Picture, largest_side: int) -> Picture:
    zoom = largest_side / max(picture.shape[:2])
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else picture
