"""The command line. Each command imports what is slow only when it runs, so that `--help` answers at once."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence

from slamvision import __version__
from slamvision.bundled_files import models_folder
from slamvision.cli import batch, catalog, dataset, detect, doctor, history, play, review, score, watch
from slamvision.cli.console import Console, use_safe_encodings
from slamvision.cli.options import UsageError, examples
from slamvision.cli.result_options import console_for, usage_language
from slamvision.cli.usage import HelpFormatter, Parser
from slamvision.errors import LibraryError, SlamvisionError
from slamvision.heap import keep_pictures_off_heap
from slamvision.reports.language import speaking

COMMANDS = (
    *(play.add_play, history.add_history, score.add_demo, detect.add_detect, score.add_score, batch.add_batch),
    *(review.add_review, watch.add_watch, watch.add_cameras, detect.add_field, catalog.add_enrol, catalog.add_catalog),
    *(dataset.add_dataset, dataset.add_evaluate, dataset.add_train, doctor.add_doctor),
)
INTERRUPTED, PIPE_CLOSED = 130, 141  # as shells report these signals
OBJECTS_PER_COLLECTION = 20_000  # by default, Python keeps searching for cycles while the modules load
SWITCH_SECONDS = 0.0005  # for which the decoder's thread may wait for Python's lock; by default, for several frames


def build_parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = Parser(
        prog="slamvision",
        description="A camera referee for the disc game of pogs.",
        epilog=examples("play --demo", "play", "score match.mp4 --report match.html", "score --help"),
        formatter_class=HelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"slamvision {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add in COMMANDS:
        add(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 some input could not be used, 2 wrong usage."""
    use_safe_encodings()
    keep_pictures_off_heap()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    sys.setswitchinterval(SWITCH_SECONDS)
    atexit.register(gc.freeze)  # or Python searches all objects for cycles as it ends
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # likewise our pictures, and the decoder has the other cores
    arguments = sys.argv[1:] if arguments is None else arguments
    with speaking(usage_language(arguments)):
        parser = build_parser()
        if not arguments:
            parser.print_help(sys.stderr)
            return 2
        options = parser.parse_args(arguments)
    try:
        with console_for(options) as console:
            return _run(options, console)
    except BrokenPipeError:
        for stream in (sys.stdout, sys.stderr):  # or Python complains as it flushes them at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return PIPE_CLOSED


def _run(options: argparse.Namespace, console: Console) -> int:
    try:
        options.models = models_folder(options.models)
        options.run(options, console)
    except UsageError as error:
        console.error(error)
        return 2
    except SlamvisionError as error:
        console.error(error)
    except ImportError as error:
        console.error(LibraryError(error.name or "a library", " ".join(str(error).split())))
    except KeyboardInterrupt:
        console.note("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except OSError as error:  # such as a full disk
        console.error(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    finally:
        console.clear_progress()
    return 1 if console.errors else 0
