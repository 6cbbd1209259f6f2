"""Short films for a phone: a clip of each slam, and the highlights of a match. Only their seconds are decoded."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from slamvision import MatchScore, ScoredRound, Slam, Verdict
from slamvision.arrays import Array, Picture
from slamvision.capture.pictures import is_photo
from slamvision.capture.source import Frame
from slamvision.capture.stretches import stretch_of
from slamvision.capture.video_file import VideoFile
from slamvision.errors import InputError
from slamvision.reports import wording
from slamvision.reports.as_video import MovingMark, Scene, annotated, shrunk
from slamvision.reports.language import _
from slamvision.reports.messages import translated
from slamvision.reports.overlay import draw_card, draw_heading, marks_of, overlay
from slamvision.reports.own_files import CLIP_SIGNATURE
from slamvision.reports.video_writer import FRAME_RATE, write_video
from slamvision.rules import Mode

LARGEST_SIDE = 1280  # pixels; fills a phone's screen, and a messenger sends it as it is
STILL_QUALITY = 95  # percent; the pictures of a long match wait in memory as JPEG

SLOWING = 3  # times; at 30 frames a second, more would be a slide show
FLIGHT_SECONDS = 1.5  # before the rest: the Slammer's fall, the hit and the discs' flight
THROW_SECONDS = 2.0  # likewise, with the swing of the hand
MOST_SLOWED = 3  # slams of the highlights, and at most one in three
MOST_HIGHLIGHTS = 12  # slams; about a minute
APART_SECONDS = 1e6  # stands for a photo, or an unknown length, on the clock: no clip reaches across it
RESULT_SECONDS = 3.0  # for which the highlights end on the score


@dataclass(frozen=True)
class Cut:
    """Seconds of real time."""

    before: float  # the rest
    after: float
    still: float  # for which the judged picture follows, with all its calls


CLIP = Cut(before=4.0, after=1.5, still=3.0)
HIGHLIGHT = Cut(before=2.5, after=0.5, still=2.0)


@dataclass(frozen=True)
class _Judged:
    source: str
    marks: Sequence[MovingMark]
    still: Array  # a JPEG


@dataclass(frozen=True)
class _Reel:
    """A video's place on the clock that runs through all inputs."""

    path: Path
    start: float
    end: float
    slowdown: float


class Clips:
    """Takes the slams as they come, and cuts the films once the match is scored."""

    def __init__(self, *, mirror: bool, show_codes: bool, slowdown: float | None) -> None:
        self._mirror, self._show_codes, self._slowdown = mirror, show_codes, slowdown
        self._judged: dict[int, _Judged] = {}

    def add(self, slam: Slam) -> None:
        heading = (
            wording.totals_words(slam.match.totals),
            wording.round_title(slam.round),
            *wording.takes_words(slam.round),
        )
        plotted = overlay(slam.picture, slam.round.verdict, slam.border, show_codes=self._show_codes, heading=heading)
        marks = [MovingMark(mark, slam.picture) for mark in marks_of(slam.round.verdict)] if slam.round.verdict else []
        still = cv2.imencode(".jpg", shrunk(plotted, LARGEST_SIDE), [cv2.IMWRITE_JPEG_QUALITY, STILL_QUALITY])[1]
        self._judged[slam.round.number] = _Judged(slam.source, marks, still)

    def cut(self, match: MatchScore[Verdict], inputs: Sequence[Path]) -> "Cutting":
        reels = _reels(inputs, self._slowdown) if self._judged else {}
        return Cutting(match, self._judged, reels, mirror=self._mirror, show_codes=self._show_codes)


class Cutting:
    def __init__(
        self,
        match: MatchScore[Verdict],
        judged: Mapping[int, _Judged],
        reels: Mapping[str, _Reel],
        *,
        mirror: bool,
        show_codes: bool,
    ) -> None:
        self._match, self._judged, self._reels = match, judged, reels
        self._mirror, self._show_codes = mirror, show_codes
        self.rounds = [each for each in match.rounds if each.number in judged]  # those with a picture
        self._rests = {
            each.number: reel.start + each.time
            for each in self.rounds
            if each.time is not None and (reel := reels.get(judged[each.number].source))
        }

    def write_clip(self, path: Path, round_: ScoredRound[Verdict]) -> None:
        """A recording in slow motion keeps its flight slow."""
        reel = self._reels.get(self._judged[round_.number].source)
        _write(path, self._slam(round_, CLIP, slowed=bool(reel and reel.slowdown > 1)))

    def write_highlights(self, path: Path, on_step: Callable[[int, int], None]) -> None:
        _write(path, self._highlights(on_step))

    def _highlights(self, on_step: Callable[[int, int], None]) -> Iterator[tuple[Picture, int]]:
        ranked = sorted(self.rounds, key=lambda each: (each.counted, each.flipped_power), reverse=True)
        shown = sorted(ranked[:MOST_HIGHLIGHTS], key=lambda each: each.number)
        flips = [each.number for each in ranked if each.flipped_power and each.number in self._rests]
        best = flips[: min(MOST_SLOWED, math.ceil(len(shown) / 3))]
        for done, round_ in enumerate(shown):
            on_step(done, len(shown))
            yield from self._slam(round_, HIGHLIGHT, slowed=round_.number in best)
        card = self._still(shown[-1])
        draw_card(card, [*self._score_after(len(self._match.rounds)), translated(self._match.reason)])
        yield card, round(RESULT_SECONDS * FRAME_RATE)

    def _slam(self, round_: ScoredRound[Verdict], cut: Cut, *, slowed: bool) -> Iterator[tuple[Picture, int]]:
        """Pictures, each with the number of frames for which it shows."""
        still, number = self._still(round_), round_.number
        caption = (*self._score_after(number), wording.round_title(round_))
        if number in self._rests:
            rest, slowdown = self._rests[number], self._reels[self._judged[number].source].slowdown
            turn = _("Round {number}: {player} slams").format(number=number, player=round_.player)
            scenes = [
                Scene(-math.inf, (*self._score_after(number - 1), turn)),
                Scene(0.0, caption, self._judged[number].marks),
            ]
            filmed = self._filmed(*self._span(round_, cut), still.shape)
            real = (((time - rest) / slowdown, frame) for time, frame in filmed)
            paced = _at_frame_rate((_slowed(time) if slowed else time, frame) for time, frame in real)
            frames = ((time, shrunk(frame.picture, LARGEST_SIDE)) for time, frame in paced)
            yield from _with_counts(annotated(frames, scenes, show_codes=self._show_codes))
        draw_heading(still, (*caption, *wording.takes_words(round_)))
        yield still, round(cut.still * FRAME_RATE)

    def _span(self, round_: ScoredRound[Verdict], cut: Cut) -> tuple[float, float]:
        """It keeps clear of the slams beside it, and of other files, unless the throw began in the one before."""
        number, reel = round_.number, self._reels[self._judged[round_.number].source]
        rest, second = self._rests[number], reel.slowdown
        earliest = self._rests.get(number - 1, -math.inf) + cut.after * second
        if rest - reel.start > THROW_SECONDS * second:
            earliest = max(earliest, reel.start)
        latest = min(reel.end, self._rests.get(number + 1, math.inf) - THROW_SECONDS * second)
        start, end = max(rest - cut.before * second, earliest), min(rest + cut.after * second, latest)
        return min(start, rest - FLIGHT_SECONDS * second), max(end, rest)

    def _filmed(self, start: float, end: float, shape: tuple[int, ...]) -> Iterator[tuple[float, Frame]]:
        """Across the ends of chapter files, but not into a film of another shape."""
        for reel in self._reels.values():
            if reel.start < end and start < reel.end:
                for frame in stretch_of(reel.path, start - reel.start, end - reel.start, mirror=self._mirror):
                    if not math.isclose(frame.size[0] / frame.size[1], shape[1] / shape[0], rel_tol=0.02):
                        break
                    yield reel.start + frame.time, frame

    def _still(self, round_: ScoredRound[Verdict]) -> Picture:
        return np.asarray(cv2.imdecode(self._judged[round_.number].still, cv2.IMREAD_COLOR), np.uint8)

    def _score_after(self, number: int) -> list[str]:
        """Nothing for a game that is all takeover, which has no points."""
        scoring = [each for each in self._match.rounds if each.mode is Mode.TRAINING]
        totals = dict.fromkeys(self._match.totals, 0)
        for each in scoring:
            totals[each.player] += each.flipped_power * (each.counted and each.number <= number)
        return [wording.totals_words(totals)] if scoring else []


def _reels(inputs: Sequence[Path], slowdown: float | None) -> dict[str, _Reel]:
    reels, start = {}, 0.0
    for path in inputs:
        try:
            video = None if is_photo(path) else VideoFile(path)
        except InputError:  # scoring stopped before it came to this one
            video = None
        end = start + ((video and video.duration) or APART_SECONDS)
        if video:
            tagged = video.slow_motion.factor if video.slow_motion else None
            reels[video.name] = _Reel(path, start, end, slowdown or tagged or 1.0)
        start = end
    return reels


def _slowed(time: float) -> float:
    """From seconds after the rest to those of the film."""
    return time + (SLOWING - 1) * min(0.0, max(time, -FLIGHT_SECONDS))


def _at_frame_rate(frames: Iterable[tuple[float, Frame]]) -> Iterator[tuple[float, Frame]]:
    """Drops those that no phone would show, and moves the rest to the film's own times."""
    first, last = None, -1
    for time, frame in frames:
        first = time if first is None else first
        if (index := round((time - first) * FRAME_RATE)) > last:
            last = index
            yield first + index / FRAME_RATE, frame


def _with_counts(frames: Iterable[tuple[float, Picture]]) -> Iterator[tuple[Picture, int]]:
    held = None
    for time, picture in frames:
        if held:
            yield held[1], round((time - held[0]) * FRAME_RATE)
        held = time, picture
    if held:
        yield held[1], 1


def _write(path: Path, pictures: Iterable[tuple[Picture, int]]) -> None:
    """At a steady frame rate, which every player and messenger takes."""
    frames = (picture for picture, count in pictures for _repeat in range(count))
    write_video(path, ((index / FRAME_RATE, picture) for index, picture in enumerate(frames)), CLIP_SIGNATURE)
