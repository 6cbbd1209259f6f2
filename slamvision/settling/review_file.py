"""The file beside a recording: a ZIP of `review.json` and one JPEG for each slam. Fields may be added, never changed.

A disc's owner is a seat, "0" or "1", so that the players can be renamed.
"""

import json
import zlib
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal, TypeAlias
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from slamvision.errors import InputError
from slamvision.geometry import Ellipse
from slamvision.judge.verdict import Doubt, Kind, PowerSource, Question, Verdict
from slamvision.rules import Disc, Mode, Players, Pool, Reason, RulesError, State
from slamvision.store.match_changes import successors
from slamvision.store.match_plan import player_names, player_tables
from slamvision.store.text_files import read_bytes

REVIEW_VERSION = 1
MAX_REVIEW_BYTES = 2**30  # two hundred of a phone's photos
SEATS: Players = ("0", "1")

_INDEX = "review.json"
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, RulesError)

Points: TypeAlias = Annotated[tuple[tuple[float, float], ...], Field(min_length=3)]
Zone: TypeAlias = Literal["inside", "near", "edge", "off_field", "unbounded"]


class Kept(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, revalidate_instances="always")


class RoundKey(Kept):
    """Names a round whatever its number, also after the recording has been judged again."""

    source: str  # a recording's key; empty for a round that the match file adds
    time: float | None = None
    added: int = 0  # counts the rounds that the camera did not catch


class KeptSlam(Kept):
    key: RoundKey
    verdict: Verdict
    pool: Pool | None  # that it was judged by
    mode: Mode  # likewise
    size: tuple[int, int]
    border: Points | None
    border_found: bool
    struck: str | None = None  # the warning, if the referee has left it out; people may restore it


class Piece(Kept):
    """A round thing in a slam's picture, or a disc that does not show in it."""

    state: State | None  # None for what is not of the pool
    reason: Reason | None = None
    question: Question | None = None
    outline: Ellipse | None = None
    zone: Zone | None = None  # where it lay, by the border of the time when it was called
    power: int | None = None
    name: str | None = None
    disc: Disc | None = None  # where it can be no other
    is_stack: bool = False  # it stands for all the discs that are not listed
    called: int = 0  # by people, as their first, second… call of the round; 0 for the camera's
    kind: Kind = Kind.SPARE  # of what is not of the pool
    visible: float = 1.0
    confidence: float = 1.0
    power_source: PowerSource | None = None


class CallSheet(Kept):
    """How all lay after one slam."""

    pieces: tuple[Piece, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # those about no one piece
    pool: Pool | None = None  # that the camera's calls were made by
    mode: Mode = Mode.TAKEOVER  # likewise; calls for takeover are good for training too
    accepted: bool = False  # people have said that all of it is right


class _Answer(Kept):
    round: RoundKey


class CallsAnswer(_Answer):
    kind: Literal["calls"] = "calls"
    sheet: CallSheet


class StrikeAnswer(_Answer):
    kind: Literal["strike"] = "strike"
    struck: bool


class AdditionAnswer(_Answer):
    kind: Literal["addition"] = "addition"
    after: RoundKey | None  # None puts it first


class FieldAnswer(_Answer):
    kind: Literal["field"] = "field"
    border: Points
    whole_video: bool


class ConsentAnswer(_Answer):
    kind: Literal["consent"] = "consent"
    seat: str = Field(pattern="^[01]$")
    agrees: bool


class StakesAnswer(_Answer):
    kind: Literal["stakes"] = "stakes"
    pool: Pool


KeptAnswer: TypeAlias = CallsAnswer | StrikeAnswer | AdditionAnswer | FieldAnswer | ConsentAnswer | StakesAnswer


class Viewing(Kept):
    """What the camera's verdicts depend on."""

    recordings: tuple[str, ...] = Field(min_length=1)  # the SHA-256 of each file
    mirror: bool = False
    slowdown: float | None = None
    given: dict[str, str] = Field(default_factory=dict)  # digests of the field, the stakes, the catalog and so on

    @property
    def sources(self) -> list[str]:
        """Each recording's key. What was said of a picture does not hold for its mirror image."""
        return [digest[:32] + "-mirrored" * self.mirror for digest in self.recordings]


class Review(Kept):
    version: Literal[1] = 1
    viewing: Viewing
    terms: dict[str, JsonValue]  # a match file's keys
    seats: Players  # who is "0", and who "1"
    slams: tuple[KeptSlam, ...]
    warnings: tuple[str, ...] = ()  # of the camera
    answers: tuple[Annotated[KeptAnswer, Field(discriminator="kind")], ...] = ()  # oldest first; the latest stands

    def seats_of(self, players: Players) -> Players:
        """The seats, once the terms' players have these names."""
        old = player_names(player_tables(self.terms.get("players", [])))
        first, second = (successors(old, players)[old.index(name)] for name in self.seats)
        return first, second


def read_review(path: Path) -> tuple[Review, list[bytes]]:
    """With each slam's picture."""
    try:
        with ZipFile(BytesIO(read_bytes(path, MAX_REVIEW_BYTES))) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_REVIEW_BYTES:
                raise BadZipFile
            index = json.loads(archive.read(_INDEX))
            if index["version"] > REVIEW_VERSION:
                raise InputError(path, f"review version {index['version']} is newer than this slamvision reads")
            review = Review.model_validate(index)
            review.seats_of(SEATS)  # raises if they are not the terms' players
            if any(slam.key.source not in review.viewing.sources for slam in review.slams):
                raise BadZipFile
            return review, [archive.read(_picture_name(at)) for at in range(len(review.slams))]
    except _DAMAGE as error:
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(path, "the file of answers is damaged; put a good copy back, or move it away to start anew")


def review_bytes(review: Review, pictures: Sequence[bytes]) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo(_INDEX), json.dumps(review.model_dump(mode="json")), ZIP_DEFLATED)
        for at, jpeg in enumerate(pictures):
            archive.writestr(ZipInfo(_picture_name(at)), jpeg)
    return file.getvalue()


def _picture_name(at: int) -> str:
    return f"slam-{at + 1}.jpg"
