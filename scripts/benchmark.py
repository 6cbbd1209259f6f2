#!/usr/bin/env python3
"""Times slamvision beside bare decoding, DVR-Scan's motion scan and a textbook pipeline, and prints Markdown.

    python scripts/benchmark.py --film match.mp4 match.toml --photo slam.jpg match.toml --dvr-scan dvr/bin/dvr-scan

It needs Linux or macOS (`slow` only Linux), ffmpeg on the PATH, `pip install rapidocr`, and an idle machine.
DVR-Scan needs an environment of its own, as its OpenCV wheel would overwrite ours.
"""

import argparse
import compileall
import json
import os
import platform
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

LOOPS = 10
OCR_SIDE = 320  # pixels; by default the stock detector enlarges each crop much further, which would flatter us
PARTS = ("films", "memory", "video", "photos", "crowd", "live", "slow")
HELD_SECONDS = 0.02  # for which a slow computer runs, and then stands still
CROWDS = (10, 100)
CLEAR = 0.8  # share of each disc that shows

NO_MATCH = Path("-")

Inputs: TypeAlias = Sequence[tuple[Path, Path]]  # each with its match file, or NO_MATCH
Rows: TypeAlias = Iterator[Sequence[str]]


def peak_megabytes(command: Sequence[object]) -> float:
    """Runs the command to its end."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([*map(str, command)], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{shlex.join(map(str, command))} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def median_seconds(rivals: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The rivals take turns, so that a slow spell of the machine falls on all of them."""
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(repeats):
        for rival, times in zip(rivals, seconds, strict=True):
            start = time.perf_counter()
            rival()
            times.append(time.perf_counter() - start)
    return [median(times) for times in seconds]


def scoring(film: Path, match: Path) -> list[object]:
    return [sys.executable, "-m", "slamvision", "score", film, "--json", *("--match", match) * (match != NO_MATCH)]


def comparison(name: str, seconds: Sequence[float]) -> list[str]:
    ours, *others = seconds
    return [name, f"{ours:.2f} s", *(cell for other in others for cell in (f"{other:.2f} s", f"{ours / other:.2f}"))]


def film_rows(films: Inputs, dvr_scan: Sequence[str], repeats: int) -> Rows:
    yield "Film", "slamvision", "ffmpeg", "Ours ÷ ffmpeg", *(("DVR-Scan", "Ours ÷ DVR-Scan") if dvr_scan else ())
    measured = []
    for film, match in films:
        commands = [scoring(film, match), ["ffmpeg", "-i", film, "-f", "null", "-"]]
        if dvr_scan:
            commands.append([*dvr_scan, "--input", film, "--scan-only", "--quiet"])
        measured.append(median_seconds([partial(peak_megabytes, command) for command in commands], repeats))
        yield comparison(label(film), measured[-1])
    yield comparison("All", [sum(column) for column in zip(*measured, strict=True)])


def memory_rows(film: Path, match: Path) -> Rows:
    yield "Video", "Peak memory"
    yield label(film), f"{peak_megabytes(scoring(film, match)):.0f} MB"
    with tempfile.TemporaryDirectory() as scratch:
        looped = Path(scratch, f"looped{film.suffix}")
        peak_megabytes(["ffmpeg", "-stream_loop", LOOPS - 1, "-i", film, "-an", "-c", "copy", looped])
        yield f"The same, {LOOPS} times over", f"{peak_megabytes(scoring(looped, match)):.0f} MB"


def video_rows(repeats: int, film: Path, match: Path) -> Rows:
    yield "Film", "With --video", "Scoring and a re-encode by ffmpeg", "Ours ÷ both"
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.mp4")
        commands = [*scoring(film, match), "--video", out], scoring(film, match), ["ffmpeg", "-y", "-i", film, out]
        drawn, *parts = median_seconds([partial(peak_megabytes, command) for command in commands], repeats)
    yield comparison(label(film), [drawn, sum(parts)])


def textbook(photo: Path, ocr: Callable[[Any], object]) -> list[object]:
    """The first thing that anyone would try: Hough circles, then stock OCR on each."""
    import cv2

    picture = cv2.imread(str(photo))
    assert picture is not None, f"OpenCV cannot read {photo}"
    side = min(picture.shape[:2])
    grey = cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 5)
    circles: Any = cv2.HoughCircles(
        grey, cv2.HOUGH_GRADIENT_ALT, 1.5, side / 25, param1=200, param2=0.8, minRadius=side // 40, maxRadius=side // 8
    )
    found = [] if circles is None else circles.reshape(-1, 3).astype(int)
    return [ocr(picture[max(y - r, 0) : y + r, max(x - r, 0) : x + r]) for x, y, r in found]


def photo_rows(photos: Inputs, repeats: int) -> Rows:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    import slamvision

    yield "Photo, warm", "slamvision", "Textbook", "Ours ÷ textbook"
    ocr, measured = RapidOCR(params={"Det.limit_side_len": OCR_SIDE, "Global.log_level": "critical"}), []
    for photo, match in photos:
        rivals: list[Callable[[], object]] = [
            partial(slamvision.Detector(match=None if match == NO_MATCH else match).detect, photo),
            partial(textbook, photo, ocr),
        ]
        median_seconds(rivals, 1)  # loads the models
        measured.append(median_seconds(rivals, repeats))
        yield comparison(label(photo), measured[-1])
    yield comparison("Mean", [sum(column) / len(column) for column in zip(*measured, strict=True)])


def crowd_rows(repeats: int) -> Rows:
    """Generated 4K photos of discs in rows, every other one reverse up, with no match file."""
    import slamvision
    from slamvision.synth.assets import assets_or_plain
    from slamvision.synth.tables import DrawnTable

    yield "Discs", "Found", "Warm", "÷ the first"
    table = DrawnTable(assets_or_plain(), 0, (3840, 2160), 64, stakes=[[50, 100, 150, 200, 100] * 10] * 2, tilt=0)
    things = [(table.disc(design, at % 2 == 0), design) for at, design in enumerate(table.pool)]
    for at, (puck, _) in enumerate(things):
        puck.x, puck.y = 46 * (at % 10 - 4.5), 46 * (at // 10 - 4.5)
    detector = slamvision.Detector()
    rivals = [partial(detector.detect, table.photograph(things[:count]).picture) for count in CROWDS]
    found = [len(rival().verdict.discs) for rival in rivals]
    seconds = median_seconds(rivals, repeats)
    for count, discs, own in zip(CROWDS, found, seconds, strict=True):
        yield str(count), str(discs), f"{own:.2f} s", f"{own / seconds[0]:.1f}"


def is_clear(discs: Sequence[dict[str, Any]]) -> bool:
    return all(disc["visible"] >= CLEAR and not disc["close"] for disc in discs)


def live_rows(films: Inputs) -> Rows:
    """From the rest as the referee saw it, and as a `truth.json` beside the film has it, if there is one."""
    from slamvision.evaluation.paced import PacedVideo, pipeline_for
    from slamvision.pipeline.events import Phase, SlamJudged

    yield "Film, live", "Rest at", "Verdict or request to uncover after", "After the true rest", "Clear"
    for film, match in films:
        pipeline, camera, asked = pipeline_for(match), PacedVideo(film), None
        truth = film.with_name("truth.json")
        rounds = json.loads(truth.read_bytes())["rounds"] if truth.exists() else []
        for event in pipeline.follow(camera):
            now = camera.clock
            if isinstance(event, SlamJudged):
                rest = event.time or 0.0
                name = label(match) + ", under review" * event.verdict.needs_review
                told, true = asked or now, min(rounds, key=lambda each: abs(each["time"] - rest), default=None)
                truly = (
                    (f"{told - true['time']:.2f} s", "yes" if is_clear(true["discs"]) else "no") if true else ("", "")
                )
                yield name, f"{rest:.1f} s", f"{told - rest:.2f} s", *truly
                asked = None
            elif event.phase is Phase.UNCOVER:
                asked = asked or now


def rounds_of(film: Path, match: Path, *, live: bool) -> str:
    from slamvision.capture.video_file import VideoFile
    from slamvision.evaluation.paced import PacedVideo, pipeline_for
    from slamvision.pipeline.events import SlamJudged

    pipeline = pipeline_for(match)
    events = chain(pipeline.follow(PacedVideo(film) if live else VideoFile(film)), pipeline.finish())
    verdicts = (event.verdict for event in events if isinstance(event, SlamJudged))
    return " ".join("?" if verdict.needs_review else str(verdict.flipped_power) for verdict in verdicts)


def slow_rows(films: Inputs) -> Rows:
    """A process that may use one core, and is stopped for half of the time."""
    yield "Film", "Rounds of the recording", "Live, on half a core"
    for film, match in films:
        with ProcessPoolExecutor(1, get_context("spawn"), os.sched_setaffinity, (0, {0})) as slow:
            process, live = slow.submit(os.getpid).result(), slow.submit(rounds_of, film, match, live=True)
            while not wait([live], HELD_SECONDS).done:
                os.kill(process, signal.SIGSTOP)
                try:
                    time.sleep(HELD_SECONDS)
                finally:
                    os.kill(process, signal.SIGCONT)
        yield label(match), rounds_of(film, match, live=False), live.result()


def label(path: Path) -> str:
    return "/".join(path.parts[-2:])


def print_table(rows: Rows) -> None:
    print()
    for index, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print("|---" * len(row) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("film", "photo"):
        metavar, hint = (name.upper(), "MATCH"), "may be given many times; MATCH may be - for none, except live"
        parser.add_argument(f"--{name}", nargs=2, type=Path, action="append", default=[], metavar=metavar, help=hint)
    parser.add_argument("--dvr-scan", type=shlex.split, default=[], metavar="COMMAND", help="left out if not given")
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median; default: %(default)s")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="memory and video: the first film")
    options = parser.parse_args()
    if not (options.film or options.photo or options.only == ["crowd"]):
        parser.error("give at least one --film or --photo")
    print(f"{platform.platform()}, {os.cpu_count()} cores; times are medians of {options.repeats}")
    compileall.compile_dir(Path(__file__).parents[1] / "slamvision", quiet=1)  # as installing does
    # A child's peak memory starts from its parent's, so those parts come before this process loads any model.
    if options.film and "films" in options.only:
        print_table(film_rows(options.film, options.dvr_scan, options.repeats))
    if options.film and "memory" in options.only:
        print_table(memory_rows(*options.film[0]))
    if options.film and "video" in options.only:
        print_table(video_rows(options.repeats, *options.film[0]))
    if options.photo and "photos" in options.only:
        print_table(photo_rows(options.photo, options.repeats))
    if "crowd" in options.only:
        print_table(crowd_rows(options.repeats))
    if options.film and "live" in options.only:
        print_table(live_rows(options.film))
    if options.film and "slow" in options.only:
        print_table(slow_rows(options.film))


if __name__ == "__main__":
    main()
