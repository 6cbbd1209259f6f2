"""slamvision doctor"""

import platform
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from slamvision import __version__
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.result_options import add_language_option
from slamvision.reports.as_json import json_line
from slamvision.reports.messages import translated, translated_as
from slamvision.reports.wording import aligned, counted

if TYPE_CHECKING:
    from slamvision.cli.checks import Finding


def add_doctor(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "doctor", run_doctor, "check this installation, and say how to mend it", "doctor", "doctor --json"
    )
    parser.add_argument("--data", type=Path, metavar="DIR", help="the data folder to check; default: that of `play`")
    shared.add_json_option(parser)
    add_language_option(parser)


def run_doctor(options: Namespace, console: Console) -> None:
    from slamvision.cli.checks import Severity, examine
    from slamvision.store.data_folder import usual_data_folder

    findings = examine(options.data or usual_data_folder(), options.models)
    problems = sum(finding.status is Severity.PROBLEM for finding in findings)
    python, system = platform.python_version(), f"{platform.system()} {platform.machine()}"
    if options.json:
        about = {"version": __version__, "python": python, "system": system}
        console.out(json_line({**about, "ok": not problems, "checks": [asdict(finding) for finding in findings]}))
    else:
        rows = [row for finding in findings for row in rows_of(finding)]
        console.out([f"slamvision {__version__}, Python {python}, {system}", "", *aligned(rows)])
    if problems:
        console.error(f"{counted(problems, 'problem')} found")


def rows_of(finding: "Finding") -> Iterator[tuple[str, str, str]]:
    lists_cameras = finding.name == "cameras" and not finding.cure
    detail = translated_as(finding.detail, "cameras") if lists_cameras else translated(finding.detail)
    yield translated_as(finding.status, "severity"), translated_as(finding.name, "check"), detail
    if finding.cure:
        yield "", "", translated(f"Cure: {finding.cure}")
