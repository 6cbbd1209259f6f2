"""slamvision detect, and slamvision field"""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

import slamvision
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.options import expand
from slamvision.cli.result_options import add_language_option
from slamvision.errors import InputError
from slamvision.suffixes import PHOTO_SUFFIXES


def add_detect(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "detect",
        run_detect,
        "call the discs in each picture",
        "detect slam.jpg",
        "detect photos/ --match match.toml --overlay checked/",
        "detect *.heic --catalog discs.csv --json",
    )
    parser.add_argument("pictures", nargs="+", metavar="PICTURE", help="photos, folders of them, or wildcards")
    shared.add_match_options(parser)
    shared.add_json_option(parser, "one line of JSON for each picture")
    shared.add_overlay_options(parser)
    add_language_option(parser)


def run_detect(options: Namespace, console: Console) -> None:
    from slamvision.cli.outputs import Outputs, files_behind
    from slamvision.pipeline.pipeline import NO_BORDER
    from slamvision.reports.as_json import json_line
    from slamvision.reports.overlay import with_caption
    from slamvision.reports.tables import verdict_lines
    from slamvision.reports.wording import verdict_caption

    paths = expand(options.pictures, PHOTO_SUFFIXES)
    detector = slamvision.Detector(
        match=options.match, catalog=options.catalog, models=options.models, on_warning=console.warn
    )
    outputs = Outputs([*paths, *files_behind(options.match, options.catalog)] if options.overlay else (), console)
    for path in paths:
        try:
            seen = detector.detect(path)
        except InputError as error:
            console.error(error)
            continue
        if seen.border_found:
            console.field_was_found(seen.source)
        elif seen.border is None and not _is_close_up(seen):
            console.warn(NO_BORDER.format(seen.source))
        console.out(json_line(seen.to_dict()) if options.json else [*verdict_lines(seen.source, seen.verdict), ""])
        if options.overlay:
            picture = with_caption(seen.plot(show_codes=options.show_codes), verdict_caption(seen.verdict))
            outputs.write_overlay(options.overlay, seen.source, picture)


def _is_close_up(seen: "slamvision.Detection") -> bool:
    from slamvision.vision.detector import MAT_RADIUS

    return any(call.radius >= MAT_RADIUS * min(seen.picture.shape[:2]) for call in seen.verdict.discs)


def add_field(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "field",
        run_field,
        "find the border of the mat or tape, and print it for the match file",
        "field mat.jpg",
        "field match.mp4 --overlay checked/",
    )
    parser.add_argument("picture", type=Path, metavar="PICTURE", help="a photo, or a video for its first frame")
    shared.add_json_option(parser)
    shared.add_overlay_options(parser)
    add_language_option(parser)
    shared.add_mirror_option(parser)


def run_field(options: Namespace, console: Console) -> None:
    from slamvision.capture.opening import open_source
    from slamvision.cli.outputs import Outputs
    from slamvision.pipeline.field import found_field
    from slamvision.reports.as_html import field_lines
    from slamvision.reports.as_json import json_line
    from slamvision.reports.overlay import overlay
    from slamvision.vision.detector import DiscDetector

    with open_source(options.picture, mirror=options.mirror) as source, closing(source.frames()) as frames:
        frame = next(frames)
    border = found_field(frame.picture, DiscDetector(options.models).look(frame.picture))
    if border is None:
        raise InputError(source.name, "no plain border found; show all of the mat or tape, or type the field's corners")
    if options.json:
        console.out(json_line({"field": border.round().astype(int).tolist(), "field_size": frame.size}))
    else:
        console.out(field_lines(border, frame.size))
        console.note("put these lines at the top of the match file, before any [[players]]")
    if options.overlay:
        picture = overlay(frame.picture, None, border, show_codes=options.show_codes)
        Outputs([options.picture], console).write_overlay(options.overlay, source.name, picture, "-field")
