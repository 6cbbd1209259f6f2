"""slamvision demo"""

from argparse import Namespace
from pathlib import Path

from slamvision.bundled_files import SAMPLES
from slamvision.cli import options as shared
from slamvision.cli import score
from slamvision.cli.browser import on_interactive_desktop
from slamvision.cli.console import Console


def add_to(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "demo", run, "score the clip that comes with slamvision", "demo", "demo --no-open"
    )
    parser.add_argument("--out", type=Path, default=Path("slamvision-demo"), metavar="DIR", help="default: %(default)s")
    parser.add_argument("--no-open", action="store_true", help="do not open the report in a browser")
    shared.add_json_option(parser)
    parser.set_defaults(catalog=None, csv=None, video=None, mirror=False, slowdown=None, show_codes=False)


def run(options: Namespace, console: Console) -> None:
    clip, report = SAMPLES / "demo.mp4", options.out / "report.html"
    console.note(f"scoring {clip}, a generated clip")
    sample = {"inputs": [str(clip)], "match": SAMPLES / "demo.toml", "report": report, "overlay": options.out}
    score.run(Namespace(**vars(options), **sample), console)
    if not (console.errors or options.no_open or options.json) and on_interactive_desktop():
        import webbrowser

        webbrowser.open(report.resolve().as_uri())
