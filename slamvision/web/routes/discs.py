"""The catalog, pictures of faces, and fair stakes."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import Field

from slamvision.capture.pictures import read_picture
from slamvision.errors import InputError
from slamvision.referee.enrolment import CROP_SIZE
from slamvision.rules import Disc, largest_fair_stakes
from slamvision.store.journal_values import FACE_PATTERN, Stake, Value
from slamvision.web.camera.pictures import FINE, as_jpeg
from slamvision.web.errors import not_found
from slamvision.web.routes.context import TheTable, picture_of_type
from slamvision.web.setup import OfferedDisc

router = APIRouter(prefix="/api", tags=["discs"])


class Offers(Value):
    stakes: tuple[Stake, Stake]


class FairPart(Value):
    keep: tuple[tuple[int, ...], ...] | None = Field(description="For each player, indexes; null if none match")


@router.get("/catalog")
def list_catalog(table: TheTable) -> list[OfferedDisc]:
    return [table.collection.offered(design) for design in table.collection.catalog.designs]


@router.get("/faces/{face}", **picture_of_type("image/jpeg"))
def get_face(face: Annotated[str, Path(pattern=FACE_PATTERN)], table: TheTable) -> Response:
    if (photo := table.collection.photo(face)) is None:
        raise not_found("such face")
    try:
        jpeg = as_jpeg(read_picture(photo), quality=FINE, longest=CROP_SIZE)
    except InputError:
        raise not_found("usable picture of that face") from None
    return Response(jpeg, 200, {"Cache-Control": "private, max-age=3600"}, "image/jpeg")


@router.post("/fair-stakes")
def find_fair_stakes(offers: Offers) -> FairPart:
    """The part of each offer that gives the highest POWER which both players can reach."""
    numbered = {
        str(seat): [Disc(disc.power, str(seat), str(index)) for index, disc in enumerate(stake)]
        for seat, stake in enumerate(offers.stakes)
    }
    fair = largest_fair_stakes(numbered) if all(offers.stakes) else None
    return FairPart(keep=tuple(tuple(int(d.name or 0) for d in stake) for stake in fair.values()) if fair else None)
