"""slamvision play"""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path

from slamvision.cli import options as shared
from slamvision.cli.console import Console, on_interactive_desktop, open_in_background
from slamvision.cli.result_options import add_language_option
from slamvision.errors import LibraryError
from slamvision.reports.language import ENGLISH, speaking


def add_play(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "play",
        run_play,
        "referee a match at the table, in your browser",
        "play --demo",
        "play",
        "play --phones",
        "play --camera 0 --phones",
    )
    filming = parser.add_mutually_exclusive_group()
    filming.add_argument("--demo", action="store_true", help="play a bundled film as if it were the camera")
    filming.add_argument(
        "--camera",
        metavar="SOURCE",
        help="start with this camera and no browser: its number or name, a stream's address, or `phone`",
    )
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8765, or any free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--data", type=Path, metavar="DIR", help="for the journal and your discs; default: per user")
    parser.add_argument("--phones", action="store_true", help="let paired phones in from the start")
    parser.add_argument(
        "--phone-address", type=_address, metavar="IP", help="this computer's address for phones; default: all private"
    )
    add_language_option(parser)


def run_play(options: argparse.Namespace, console: Console) -> None:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a service is stopped as Ctrl-C would
    try:
        with suppress(KeyboardInterrupt), speaking(ENGLISH):  # requests inherit this; the console keeps its own
            _play(options, console)
    finally:
        signal.signal(signal.SIGTERM, before)


def _play(options: argparse.Namespace, console: Console) -> None:
    import webbrowser

    from slamvision.store.data_folder import AlreadyPlayingError, demo_folder, usual_data_folder
    from slamvision.vision.runtime import load_runtime
    from slamvision.web.server import serve
    from slamvision.web.unattended import camera_named

    camera = None if options.camera is None else camera_named(options.camera)
    to_open = not (options.no_browser or camera) and on_interactive_desktop()

    def announce(address: str) -> None:
        nonlocal to_open
        console.say(f"The page is at {address} (Ctrl-C stops it)")
        if to_open:
            open_in_background(address)
        to_open = False

    try:
        load_runtime()
    except LibraryError as error:
        console.warn(f"the camera cannot referee, so only taps will work: {error}")
    # The demo's invented discs stay out of the user's catalog.
    with demo_folder() if options.demo and not options.data else nullcontext(options.data) as folder:
        try:
            serve(
                folder or usual_data_folder(),
                port=options.port,
                demo=options.demo,
                phones=options.phones or (camera is not None and camera.kind == "phone"),
                phone_address=options.phone_address,
                models=options.models,
                camera=camera,
                on_address=announce,
                on_phone_link=partial(_show_phone_link, console),
                on_warning=lambda text: console.note(f"warning: {text}"),  # a camera may be lost more than once
            )
        except AlreadyPlayingError as running:
            console.note(f"{running}, and goes on with its own options")
            console.say(f"The page is at {running.address}")
            for link in running.phone_links:
                _show_phone_link(console, link)
            if to_open:
                webbrowser.open(running.address)


def _show_phone_link(console: Console, link: str) -> None:
    console.say(f"Phones open {link}")
    if sys.stdout.isatty() and not on_interactive_desktop():  # no page is at hand to show the code
        console.out(code_lines(link))


def code_lines(link: str) -> Iterator[str]:
    """A QR code, two rows to a line, for light letters on a dark ground."""
    from slamvision.web.routes.table import link_to

    rows = link_to(link).qr
    for upper, lower in zip(rows[::2], (*rows[1::2], "0" * len(rows)), strict=False):
        yield "".join("█▀▄ "[int(above + below, 2)] for above, below in zip(upper, lower, strict=True))


def _port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def _address(text: str) -> str:
    if IPv4Address(text).is_unspecified:
        raise argparse.ArgumentTypeError("must be one address of this computer")
    return text
