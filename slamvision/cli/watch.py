"""slamvision watch, and slamvision cameras"""

from __future__ import annotations

from argparse import Namespace
from contextlib import closing, suppress

import slamvision
from slamvision.capture.cameras import list_cameras
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.result_options import add_language_option
from slamvision.reports import tables, wording
from slamvision.reports.as_json import Json, json_line, phase_json, standing_json
from slamvision.reports.language import _
from slamvision.reports.messages import translated
from slamvision.reports.wording import aligned


def add_watch(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "watch",
        run_watch,
        "referee live from a camera, until Ctrl-C",
        "watch",
        "watch --players Ola Jan --stakes 200 100,50,50",
        "watch logitech --match match.toml",
        "watch rtsp://camera.local/stream --json",
    )
    sources = "a camera's number or name, a stream's address, or a recording; default: camera 0"
    parser.add_argument("source", nargs="?", default="0", metavar="SOURCE", help=sources)
    shared.add_terms_options(parser)
    shared.add_json_option(parser, "one line of JSON for each event")
    shared.add_mirror_option(parser)
    add_language_option(parser)


def run_watch(options: Namespace, console: Console) -> None:
    from slamvision.api import live_events, score_in_hindsight
    from slamvision.cli.terms import terms_of

    referee = slamvision.Referee(
        match=terms_of(options),
        catalog=options.catalog,
        models=options.models,
        mirror=options.mirror,
        on_warning=console.note,
    )
    # Ctrl-C is how a live match ends.
    with suppress(KeyboardInterrupt), closing(live_events(referee, options.source)) as events:
        for event in events:
            if isinstance(event, slamvision.Slam) and event.border_found:
                console.field_was_found(event.source)
            console.out(json_line(_json(event)) if options.json else _lines(event))
    match = score_in_hindsight(referee)
    if options.json:
        console.out(json_line({"event": "end", **(standing_json(match) if match.rounds else {})}))
    else:
        console.out(["", *tables.match_lines(match)] if match.rounds else _("No slam was seen."))


def _json(event: slamvision.Slam | slamvision.PhaseChanged) -> Json:
    return {"event": "round", **event.to_dict()} if isinstance(event, slamvision.Slam) else phase_json(event)


def _lines(event: slamvision.Slam | slamvision.PhaseChanged) -> list[str]:
    if isinstance(event, slamvision.Slam):
        return ["", *tables.round_lines(event.round), wording.standing_words(event.match), ""]
    phases = {
        "waiting": _("waiting"),
        "ready": _("ready"),
        "moving": _("moving"),
        "reading": _("reading"),
        "uncover": _("uncover"),
        "verdict": _("verdict"),
        "clearing": _("clearing"),
    }
    advice = f": {translated(event.advice)}" if event.advice else ""
    return [f"{wording.clock(event.time)}  {phases.get(event.phase, event.phase)}{advice}"]


def add_cameras(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "cameras", run_cameras, "list this computer's cameras", "cameras")
    shared.add_json_option(parser)
    add_language_option(parser)


def run_cameras(options: Namespace, console: Console) -> None:
    cameras = list_cameras()
    if options.json:
        console.out(json_line({"cameras": [{"number": camera.number, "name": camera.name} for camera in cameras]}))
    elif cameras:
        console.out(aligned([(_("Number"), _("Name")), *((camera.number, camera.name) for camera in cameras)]))
    else:
        console.out(_("No camera was found. `slamvision watch` also takes a stream's address, or a recording."))
