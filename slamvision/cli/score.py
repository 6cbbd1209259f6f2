"""slamvision score"""

from argparse import Namespace

import slamvision
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.inputs import PHOTO_SUFFIXES, VIDEO_SUFFIXES, expand


def add_to(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "score", run, "score one match from videos or photos", "score match.mp4")
    parser.add_argument("inputs", nargs="+", metavar="VIDEO|PHOTO", help="in the order of play; a photo is one round")
    shared.add_match_options(parser)
    shared.add_json_option(parser)


def run(options: Namespace, console: Console) -> None:
    from slamvision.reports.as_json import json_line, match_json
    from slamvision.reports.tables import match_lines

    paths = expand(options.inputs, PHOTO_SUFFIXES | VIDEO_SUFFIXES)
    match = slamvision.score(
        paths, match=options.match, catalog=options.catalog, on_warning=console.warn_once, on_error=console.error
    )
    console.out(json_line(match_json(match, {})) if options.json else match_lines(match))
