"""slamvision cameras"""

from argparse import Namespace

from slamvision.capture.cameras import list_cameras
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.reports.as_json import json_line
from slamvision.reports.plain_text import aligned


def add_to(commands: shared.Commands) -> None:
    shared.add_json_option(shared.add_command(commands, "cameras", run, "list this computer's cameras", "cameras"))


def run(options: Namespace, console: Console) -> None:
    cameras = list_cameras()
    if options.json:
        console.out(json_line({"cameras": [{"number": camera.number, "name": camera.name} for camera in cameras]}))
    elif cameras:
        console.out(aligned([("Number", "Name"), *((camera.number, camera.name) for camera in cameras)]))
    else:
        console.out("No camera was found. `slamvision watch` also takes a stream's address, or a recording.")
