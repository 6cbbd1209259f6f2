"""What Python programs and our own commands call."""

import json
import logging
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from PIL import Image

from slamvision.arrays import Array, Picture
from slamvision.bundled_files import models_folder
from slamvision.capture.copies import without_copies
from slamvision.capture.opening import open_source
from slamvision.capture.pictures import as_picture, read_picture
from slamvision.capture.source import PictureFrame, Source
from slamvision.enrolment.register import Enrolment, enrol_from_play, enrol_pair
from slamvision.errors import InputError, SlamvisionError
from slamvision.judge.scoresheet import STRUCK, MatchScore, ScoredRound, Scoresheet, may_strike
from slamvision.judge.verdict import Verdict
from slamvision.pipeline.events import Event, PhaseChanged, SlamJudged
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.field import AgreedField
from slamvision.pipeline.pipeline import Pipeline
from slamvision.reports import as_json
from slamvision.reports.overlay import overlay
from slamvision.rules import Match, Mode, RulesError
from slamvision.store import Catalog, MatchFile, read_catalog, read_match_file
from slamvision.vision.detector import DiscDetector

File: TypeAlias = str | PathLike[str]
Terms: TypeAlias = File | Mapping[str, Any]  # a match file, or its keys
Pixels: TypeAlias = Picture | Image.Image  # an array is BGR, as OpenCV gives it
OnWarning: TypeAlias = Callable[[str], None]
OnProgress: TypeAlias = Callable[[str, float, float | None], None]  # a video, the second reached, and its length

FED = "frames"  # the name of the source that a caller's own frames make

_log = logging.getLogger("slamvision").warning


@dataclass(frozen=True, eq=False)
class Detection:
    """The verdict on one picture, and what it was made from."""

    source: str
    verdict: Verdict
    picture: Picture = field(repr=False)
    border: Array | None  # the field's points, in pixels; None where all of the picture is field
    border_found: bool  # in the picture, as no match file gave one

    def plot(self, *, show_codes: bool = False) -> Picture:
        """A BGR copy with the calls drawn in, and QR codes blurred."""
        return overlay(self.picture, self.verdict, self.border, show_codes=show_codes)

    def to_dict(self) -> dict[str, Any]:
        """What `slamvision detect --json` prints."""
        return _plain(as_json.picture_json(self.source, self.verdict, self.border, self.border_found))


@dataclass(frozen=True, eq=False)
class Slam:
    """A round that has just been scored, and what it was judged from."""

    source: str
    round: ScoredRound[Verdict]
    match: MatchScore[Verdict] = field(repr=False)  # up to and with this round
    picture: Picture = field(repr=False)
    border: Array | None
    border_found: bool

    def plot(self, *, show_codes: bool = False) -> Picture:
        """A BGR copy with the calls drawn in, and QR codes blurred."""
        return overlay(self.picture, self.round.verdict, self.border, show_codes=show_codes)

    def to_dict(self) -> dict[str, Any]:
        """What `slamvision watch --json` prints for a round, without `event`."""
        return _plain({**as_json.round_json(self.round, self.source), **as_json.standing_json(self.match)})


class Detector:
    """Judges pictures one by one, each for itself. The models and the catalog load once."""

    def __init__(
        self,
        *,
        match: Terms | None = None,
        catalog: File | None = None,
        models: File | None = None,
        on_warning: OnWarning = _log,
    ) -> None:
        terms, self._faces, self._field = set_up(match, catalog, models, on_warning)
        plan = terms.plan if terms else None
        first = Scoresheet[Verdict](plan).coming_round()
        self._round = replace(first, mode=plan.mode if plan and first.pool else Mode.TRAINING)
        self._warn = on_warning

    def detect(self, picture: File | Pixels) -> Detection:
        if isinstance(picture, str | PathLike):
            source, picture = str(Path(picture)), read_picture(Path(picture))
        else:
            source, picture = "picture", as_picture(picture, "picture")
        judged = Pipeline(self._faces, self._field, lambda: self._round, self._warn).photo(picture, source)
        return Detection(source, judged.verdict, picture, judged.field, judged.field_found)


class Referee:
    """Follows one match, and keeps its score in `match`, to which answers and corrections can be pushed."""

    def __init__(
        self,
        *,
        match: Terms | None = None,
        catalog: File | None = None,
        models: File | None = None,
        mirror: bool = False,
        slowdown: float | None = None,
        on_warning: OnWarning = _log,
    ) -> None:
        terms, faces, agreed = set_up(match, catalog, models, on_warning)
        self._plan = terms.plan if terms else None
        self._sheet = Scoresheet[Verdict](self._plan)
        self.match: Match = self._sheet.match
        self._detector = faces.detector
        self._pipeline = Pipeline(faces, agreed, self._sheet.coming_round, on_warning)
        self._mirror, self._slowdown, self._warn = mirror, slowdown, on_warning
        self._fed: float | None = None  # the second of the caller's latest frame
        self._held = deque[SlamJudged]()  # later rounds may yet settle these, or cast doubt on them
        self._on_final: Callable[[Slam], None] | None = None
        self._on_struck: Callable[[Slam], None] | None = None  # with None, each round keeps the number it was given

    def feed(self, frame: Pixels, seconds: float) -> list[PhaseChanged | Slam]:
        """Takes the next frame of your own camera loop. `seconds` may be of any clock that does not run backwards."""
        picture = as_picture(frame, FED)
        if not (isinstance(seconds, Real) and math.isfinite(seconds)):
            raise InputError(FED, f"seconds must be a finite number, not {seconds!r}")
        if self._fed is None:
            self._get_ready()
            self._pipeline.begin(FED, self._slowdown)
        elif seconds < self._fed:
            raise InputError(FED, f"second {seconds} comes after second {self._fed}; call flush() between recordings")
        self._fed = float(seconds)
        own = cv2.flip(picture, 1) if self._mirror else picture.copy()  # camera loops reuse their buffer
        return list(self._scored(self._pipeline.feed(PictureFrame(own, self._fed))))

    def flush(self) -> list[PhaseChanged | Slam]:
        """No frame goes on from the last, so a slam that still awaits its verdict gets it as it stands."""
        self._fed = None
        return list(self._scored(self._pipeline.finish()))

    def finish(self) -> MatchScore[Verdict]:
        """Flushes, and gives the final score, in which each round has gained from what the later ones showed."""
        self.flush()
        self._revise(is_over=True)
        return self._sheet.finish()

    def save_discs(self, catalog: File) -> Enrolment:
        """Adds the discs that play has shown and read to a catalog, which is created if need be."""
        return enrol_from_play(self._pipeline.album, self._pipeline.lesson, Path(catalog), self._detector)

    def _get_ready(self) -> None:
        self._pipeline.get_ready(self._plan.opening().pool if self._plan else None)

    def _follow(self, wanted: Path | str | int, on_progress: OnProgress | None = None) -> Iterator[PhaseChanged | Slam]:
        with open_source(wanted, on_notice=lambda notice: self._warn(str(notice)), mirror=self._mirror) as source:
            if source.live:
                self._get_ready()
            report = partial(_report_progress, source, on_progress) if on_progress else None
            yield from self._scored(self._pipeline.follow(source, slowdown=self._slowdown, on_progress=report))

    def _scored(self, events: Iterable[Event]) -> Iterator[PhaseChanged | Slam]:
        for event in events:
            if isinstance(event, PhaseChanged):
                yield event
            elif self._sheet.drop_if_void(event.time):
                self._pipeline.void_last()
            else:
                self._sheet.record(event.verdict, event.time)
                slam = _slam(event, self._sheet.so_far())
                self._held.append(event)
                self._revise(is_over=False)
                yield slam

    def _revise(self, is_over: bool) -> None:
        if self._on_struck:
            for judged in self._pipeline.false_rounds(self._held, is_over=is_over):
                self._on_struck(_slam(judged, self._sheet.strike(judged.verdict)))
        for judged, now in self._pipeline.in_hindsight(self._held, is_over=is_over):
            if (score := self._sheet.revise(judged.verdict, now.verdict)) and self._on_final:
                self._on_final(_slam(now, score))


def _slam(judged: SlamJudged, score: MatchScore[Verdict]) -> Slam:
    return Slam(judged.source, score.rounds[-1], score, judged.picture, judged.field, judged.field_found)


def detect(
    picture: File | Pixels,
    *,
    match: Terms | None = None,
    catalog: File | None = None,
    models: File | None = None,
    on_warning: OnWarning = _log,
) -> Detection:
    """Call the discs in a photo, a PIL image, or a BGR array as OpenCV gives it."""
    return Detector(match=match, catalog=catalog, models=models, on_warning=on_warning).detect(picture)


def score(
    inputs: File | Iterable[File],
    *,
    match: Terms | None = None,
    catalog: File | None = None,
    models: File | None = None,
    mirror: bool = False,
    slowdown: float | None = None,
    learn: File | None = None,
    on_slam: Callable[[Slam], None] | None = None,
    on_progress: OnProgress | None = None,
    on_warning: OnWarning = _log,
    on_error: Callable[[SlamvisionError], None] | None = None,
    on_struck: Callable[[Slam], None] | None = None,
) -> MatchScore[Verdict]:
    """Score one match from videos and photos that follow one another.

    `on_slam` gets each round once no later one can change it. `learn` is a catalog to add the match's discs to.
    With `on_error`, a bad input goes there instead of being raised, and the other inputs are still scored.
    `on_struck` gets each doubtful round that is left out, as the players' arms show that it took no turn.
    """
    struck: list[str] = []

    def strike(slam: Slam) -> None:
        struck.append(STRUCK.format(slam.source, slam.round.time))
        if on_struck:
            on_struck(slam)

    referee = Referee(
        match=match, catalog=catalog, models=models, mirror=mirror, slowdown=slowdown, on_warning=on_warning
    )
    paths = without_copies(paths_of(inputs), on_warning)
    referee._on_final, referee._on_struck = on_slam, strike if may_strike(referee._plan) else None
    try:
        for position, path in enumerate(paths, 1):
            try:
                deque(referee._follow(path, on_progress), maxlen=0)
            except InputError as error:
                referee.flush()
                if on_error is None:
                    referee._revise(is_over=True)
                    raise
                number = len(referee._sheet.so_far().rounds) + len(struck) + 1  # with [[rounds]], none is struck
                on_error(_with_effect_on_turns(error, number) if position < len(paths) else error)
        result = referee.finish()
    except RulesError as error:  # no later round can be scored either
        referee._revise(is_over=True)
        if on_error is None:
            raise
        on_error(error)
        result = replace(referee._sheet.so_far(), winner=None)
    result = replace(result, warnings=(*struck, *result.warnings))
    for warning in result.warnings if result.rounds or match else ():
        on_warning(warning)
    try:
        for warning in referee.save_discs(learn).warnings if learn else ():
            on_warning(warning)
    except InputError as error:  # the score stands
        if on_error is None:
            raise
        on_error(error)
    return result


def watch(
    source: File | int = 0,
    *,
    match: Terms | None = None,
    catalog: File | None = None,
    models: File | None = None,
    mirror: bool = False,
    on_warning: OnWarning = _log,
) -> Generator[PhaseChanged | Slam, None, None]:
    """Referee a webcam, a stream or a recording as it goes. Closing the generator frees the camera."""
    referee = Referee(match=match, catalog=catalog, models=models, mirror=mirror, on_warning=on_warning)
    yield from live_events(referee, source)


def live_events(referee: Referee, source: File | int) -> Generator[PhaseChanged | Slam, None, None]:
    """No later score follows these, so a winner is named only on rounds that have been judged in hindsight."""
    told: set[str] = set()

    def events() -> Generator[PhaseChanged | Slam, None, None]:
        yield from referee._follow(source if isinstance(source, str | int) else Path(source))
        yield from referee.flush()

    for event in events():
        if isinstance(event, Slam) and event.match.finished:
            final = score_in_hindsight(referee)
            event = replace(event, round=final.rounds[event.round.number - 1], match=final)
        yield event
        for warning in event.match.warnings if isinstance(event, Slam) else ():
            if warning not in told:
                told.add(warning)
                referee._warn(warning)


def score_in_hindsight(referee: Referee) -> MatchScore[Verdict]:
    """Unlike `finish`, it leaves the frames alone, so it is safe after an interrupt."""
    referee._revise(is_over=True)
    return referee._sheet.so_far()


def enrol(reverses: File, fronts: File, *, catalog: File, models: File | None = None) -> Enrolment:
    """Learn discs from two photos: reverse up, then each turned over where it lay."""
    return enrol_pair(Path(reverses), Path(fronts), Path(catalog), models=models_folder(models))


def paths_of(inputs: File | Iterable[File]) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | PathLike) else [Path(each) for each in inputs]


def read_terms(match: Terms | None, catalog: File | None) -> tuple[MatchFile | None, Catalog | None]:
    designs = None if catalog is None else read_catalog(Path(catalog))
    return None if match is None else read_match_file(match, designs), designs


def set_up(
    match: Terms | None, catalog: File | None, models: File | None, warn: OnWarning
) -> tuple[MatchFile | None, FaceReader, AgreedField]:
    """What a `Pipeline` is made of."""
    terms, designs = read_terms(match, catalog)
    detector = DiscDetector(models_folder(models))
    if terms is None:
        return None, FaceReader(detector, designs, warn=warn), AgreedField()
    border = None if terms.field is None else np.array(terms.field, float)
    agreed = AgreedField(border, terms.field_size, terms.on_border)
    return terms, FaceReader(detector, terms.catalog, terms.slammer, warn), agreed


def _plain(value: dict[str, Any]) -> dict[str, Any]:
    """With lists for tuples and strings for enums, which YAML and databases want."""
    return dict(json.loads(json.dumps(value)))


def _with_effect_on_turns(error: InputError, number: int) -> InputError:
    cure = f"if it held a round, add [[rounds]] number = {number}, unseen = true to the match file"
    return InputError(error.source, f"{error.cause}; skipping it uses no turn, so later turns may be swapped ({cure})")


def _report_progress(source: Source, on_progress: OnProgress, second: float) -> None:
    on_progress(source.name, second, source.duration)
