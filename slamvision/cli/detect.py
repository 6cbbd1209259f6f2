"""slamvision detect"""

from argparse import Namespace

import slamvision
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.inputs import PHOTO_SUFFIXES, expand
from slamvision.errors import InputError


def add_to(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "detect",
        run,
        "call the discs in each picture",
        "detect slam.jpg",
        "detect photos/ --match match.toml --overlay checked/",
        "detect *.heic --catalog discs.csv --json",
    )
    parser.add_argument("pictures", nargs="+", metavar="PICTURE", help="photos, folders of them, or wildcards")
    shared.add_match_options(parser)
    shared.add_json_option(parser, "one line of JSON for each picture")
    shared.add_overlay_options(parser)


def run(options: Namespace, console: Console) -> None:
    from slamvision.reports.as_json import detection_json, json_line
    from slamvision.reports.tables import verdict_lines

    paths = expand(options.pictures, PHOTO_SUFFIXES)
    detector = slamvision.Detector(match=options.match, catalog=options.catalog, on_warning=console.warn_once)
    for path in paths:
        try:
            detection = detector.detect(path)
            if detection.border_found:
                console.field_was_found(detection.source)
            if options.json:
                console.out(json_line(detection_json(detection)))
            else:
                console.out([*verdict_lines(detection.source, detection.verdict), ""])
        except InputError as error:
            console.error(error)
