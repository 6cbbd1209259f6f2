"""What the commands' parsers share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from slamvision.cli.console import Console
from slamvision.errors import SlamvisionError

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace, Console], None]


class UsageError(SlamvisionError):
    """Arguments that parse, but cannot be meant."""


def examples(*lines: str) -> str:
    return "examples:\n" + "\n".join(f"  slamvision {line}" for line in lines)


def add_command(commands: Commands, name: str, run: Run | None, summary: str, *shown: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=examples(*shown),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # or a new option could break someone's script
    )
    parser.set_defaults(run=run)
    if run:
        parser.add_argument(
            "--models", type=Path, metavar="DIR", help="models from `train`, in place of the bundled ones"
        )
    return parser


def add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--match", type=Path, metavar="FILE", help="the match file: players, stakes and field")
    parser.add_argument("--catalog", type=Path, metavar="FILE", help="your discs; overrides the match file's catalog")


def add_json_option(parser: argparse.ArgumentParser, what: str = "one JSON object") -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what}")


def add_mirror_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mirror", action="store_true", help="the picture is mirrored, as from some selfie cameras")


def add_slowdown_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--slowdown", type=factor, metavar="N", help="the video is slow motion, slowed N times")


def add_overlay_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="write pictures with the calls drawn in")
    parser.add_argument("--show-codes", action="store_true", help="do not blur QR codes in what is written")


def add_dataset_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, metavar="DIR", help="the dataset's folder")


def add_confirmed_only_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confirmed-only", action="store_true", help="leave out pictures that nobody has confirmed")


def add_generator_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: %(default)s")
    parser.add_argument("--assets", type=Path, metavar="DIR", help="art for scenes, from scripts/gather_assets.py")


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def factor(text: str) -> float:
    value = float(text.replace(",", "."))
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError("must be a number above 0")
    return value


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)
