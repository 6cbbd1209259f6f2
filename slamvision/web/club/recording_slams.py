"""From a video or photos to the journal's slams, with the questions that the live camera would ask."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.capture.opening import open_source
from slamvision.judge.verdict import Verdict
from slamvision.pipeline.events import Event, SlamJudged
from slamvision.pipeline.faces import FaceReader
from slamvision.pipeline.field import AgreedField
from slamvision.pipeline.pipeline import Pipeline
from slamvision.rules import MatchPlan, Mode
from slamvision.store.journal_events import DiscLie, Slam, Started
from slamvision.vision.detector import DiscDetector
from slamvision.web.camera.pictures import FINE, FieldCrop, as_jpeg, shrunk
from slamvision.web.camera.slams import ellipse_of, outline_of, slam_of
from slamvision.web.collection import Collection

KEPT_SIDE = 2560  # pixels; a phone's photo would take ten times the room in the journal


class SlamFinder:
    """It gives a slam once later rounds can teach no more about it. `on_found` hears of each at once."""

    def __init__(
        self,
        terms: Started,
        collection: Collection,
        warn: Callable[[str], None],
        on_found: Callable[[], None],
        models: Path | None = None,
    ) -> None:
        plan = MatchPlan(terms.players, Mode.TRAINING, terms.players[terms.first], terms.owned(terms.stakes))
        first, self._warn = plan.opening().next_round(), warn
        faces = FaceReader(DiscDetector(models), *collection.enrolled(terms.stakes, terms.slammer), warn)
        self._pipeline = Pipeline(faces, AgreedField(on_border=terms.on_border), lambda: first, warn)
        self._pool, self._on_found = first.pool, on_found
        self._held = deque[SlamJudged]()

    def slams(self, path: Path, on_progress: Callable[[float], None]) -> Iterator[tuple[Slam, bytes]]:
        """`on_progress` gets the share of the file that is done. What it raises ends the work."""
        with open_source(path, on_notice=lambda notice: self._warn(str(notice))) as source:

            def reached(second: float) -> None:
                on_progress(min(1.0, second / source.duration) if source.duration else 0.0)

            yield from self._among(self._pipeline.follow(source, on_progress=reached))

    def finish(self) -> Iterator[tuple[Slam, bytes]]:
        """No video goes on from the last."""
        yield from self._among(self._pipeline.finish())
        yield from self._settled(is_over=True)

    def _among(self, events: Iterable[Event]) -> Iterator[tuple[Slam, bytes]]:
        for event in events:
            if isinstance(event, SlamJudged):
                self._held.append(event)
                self._on_found()
                yield from self._settled(is_over=False)

    def _settled(self, *, is_over: bool) -> Iterator[tuple[Slam, bytes]]:
        for _, now in self._pipeline.in_hindsight(self._held, is_over=is_over):
            yield self._kept(now.verdict, now.picture, now.field)

    def _kept(self, verdict: Verdict, picture: Picture, field: Array | None) -> tuple[Slam, bytes]:
        small = shrunk(picture, KEPT_SIDE)
        (height, width), scale = small.shape[:2], small.shape[1] / picture.shape[1]
        whole = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        crop = FieldCrop(whole if field is None else field * scale, (width, height))
        slam = slam_of(verdict, self._pool, Mode.TRAINING, crop.evidence)
        calls = tuple(_scaled(lie, scale) for lie in slam.calls)
        return slam.model_copy(update={"calls": calls}), as_jpeg(crop.of(small), quality=FINE)


def _scaled(lie: DiscLie, scale: float) -> DiscLie:
    if lie.outline is None:
        return lie
    was = ellipse_of(lie.outline)
    now = replace(was, x=was.x * scale, y=was.y * scale, major=was.major * scale, minor=was.minor * scale)
    return lie.model_copy(update={"outline": outline_of(now)})
