"""What the pipeline says while it follows a match."""

from collections.abc import Mapping
from dataclasses import dataclass

from slamvision.arrays import Array, Picture
from slamvision.capture.source import Frame
from slamvision.geometry import Ellipse
from slamvision.judge.verdict import Verdict
from slamvision.sighting import Sighting
from slamvision.tracking.tracker import Phase

__all__ = ["Event", "Phase", "PhaseChanged", "SlamJudged"]


@dataclass(frozen=True)
class PhaseChanged:
    time: float  # seconds of the source
    phase: Phase
    advice: str | None = None  # what the players should do now
    places: tuple[Ellipse, ...] = ()  # what that is about, in the frame's pixels


@dataclass(frozen=True, eq=False)
class SlamJudged:
    source: str  # the one in which it came to rest
    time: float | None  # the second at which it did; None for a photo
    verdict: Verdict
    frame: Frame  # in which the calls' outlines lie
    field: Array | None  # the border, in that picture
    field_found: bool  # in the picture, as none was agreed
    sightings: Mapping[Ellipse, Sighting]  # what each outline was judged from
    is_mirrored: bool = False  # a photo whose print was read the other way round
    rough_fields: tuple[Array, ...] = ()  # in a photo with no border: where a mat seemed to lie

    @property
    def picture(self) -> Picture:
        """Made when it is asked for, as several slams wait for hindsight and a video's frame is half the size."""
        return self.frame.glimpse()


Event = PhaseChanged | SlamJudged
