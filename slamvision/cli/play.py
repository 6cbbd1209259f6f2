"""slamvision play"""

import argparse
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from slamvision.cli import options as shared
from slamvision.cli.browser import on_interactive_desktop
from slamvision.cli.console import Console


def add_to(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "play", run, "referee a match at the table, in your browser", "play --demo", "play", "play --phones"
    )
    parser.add_argument("--demo", action="store_true", help="play a bundled film as if it were the camera")
    parser.add_argument("--port", type=_port, metavar="N", help="default: 8765, or any free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--data", type=Path, metavar="DIR", help="for the journal and your discs; default: per user")
    parser.add_argument("--phones", action="store_true", help="let paired phones in from the start")
    parser.add_argument(
        "--phone-address", type=_address, metavar="IP", help="this computer's address for phones; default: all private"
    )


def run(options: argparse.Namespace, console: Console) -> None:
    import webbrowser

    from slamvision.store.data_folder import usual_data_folder
    from slamvision.web.server import serve

    to_open = not options.no_browser and on_interactive_desktop()

    def announce(address: str) -> None:
        nonlocal to_open
        console.out(f"The page is at {address} (Ctrl-C stops it)")
        if to_open:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        to_open = False

    with ExitStack() as cleanup, suppress(KeyboardInterrupt):
        folder = options.data or usual_data_folder()
        if options.demo and not options.data:  # its invented discs stay out of the user's catalog
            folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="slamvision-demo-")))
        serve(
            folder,
            port=options.port,
            demo=options.demo,
            phones=options.phones,
            phone_address=options.phone_address,
            on_address=announce,
        )


def _port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def _address(text: str) -> str:
    if IPv4Address(text).is_unspecified:
        raise argparse.ArgumentTypeError("must be one address of this computer")
    return text
