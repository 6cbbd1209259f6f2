"""Letting phones in, and shutting them out."""

import numpy as np
import zxingcpp
from fastapi import APIRouter, Request, Response
from pydantic import Field

from slamvision.store.journal_values import Value
from slamvision.web.access import give_token
from slamvision.web.phones import Phones
from slamvision.web.routes.context import AT_THE_COMPUTER

router = APIRouter(prefix="/api/pairing", tags=["phones"], dependencies=AT_THE_COMPUTER)


class PairingLink(Value):
    url: str
    qr: tuple[str, ...] = Field(description="The URL as a QR code: rows of 1 for dark and 0 for light")


class Pairing(Value):
    token: str | None = Field(description="Null while phones are shut out")
    links: tuple[PairingLink, ...] = Field(description="One for each of the computer's addresses")


@router.get("")
def get_pairing(request: Request) -> Pairing:
    phones: Phones = request.app.state.phones
    token = request.app.state.access.token
    return Pairing(token=token, links=tuple(link_to(f"{origin}/phone?token={token}") for origin in phones.origins))


@router.put("")
def let_phones_in(request: Request, response: Response) -> Pairing:
    """Listens on the local network. From now on every request needs the token, which the caller gets as a cookie."""
    give_token(response, request, request.app.state.phones.let_in(request.app))
    return get_pairing(request)


@router.delete("")
def shut_phones_out(request: Request) -> Pairing:
    """Back to loopback only. The token is dropped for good."""
    request.app.state.phones.shut_out()
    return get_pairing(request)


def link_to(url: str) -> PairingLink:
    code = zxingcpp.create_barcode(url, zxingcpp.BarcodeFormat.QRCode)
    modules = np.asarray(zxingcpp.write_barcode_to_image(code))
    return PairingLink(url=url, qr=tuple("".join("0" if light else "1" for light in row) for row in modules))
