"""slamvision batch"""

import os
from argparse import Namespace
from pathlib import Path

from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.options import files_in
from slamvision.cli.result_options import add_language_option
from slamvision.cli.review import review_command
from slamvision.errors import InputError
from slamvision.reports.as_json import json_line
from slamvision.reports.own_files import is_our_clip
from slamvision.reports.tables import csv_rows, table_lines
from slamvision.settling import review_path
from slamvision.suffixes import VIDEO_SUFFIXES

RESULTS_FOLDER = "slamvision-results"


def add_batch(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "batch",
        run_batch,
        "score each video in a folder as its own match",
        "batch tournament/",
        "batch tournament/ --match usual.toml --reports",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="NAME.toml beside a video goes before --match")
    shared.add_terms_options(parser)
    shared.add_json_option(parser, "one line of JSON for each video")
    parser.add_argument("--out", type=Path, metavar="DIR", help=f"for the results; default: FOLDER/{RESULTS_FOLDER}")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="the summary; default: summary.csv among the results")
    parser.add_argument("--reports", action="store_true", help="also write a page for each video")
    parser.add_argument("--jobs", type=shared.count, metavar="N", help="videos at a time; default: one for each core")
    parser.add_argument("--force", action="store_true", help="also score what is done and unchanged")
    shared.add_history_options(parser)
    add_language_option(parser)
    shared.add_mirror_option(parser)
    shared.add_slowdown_option(parser)


def run_batch(options: Namespace, console: Console) -> None:
    from slamvision.capture.copies import without_copies
    from slamvision.cli.batch_jobs import Job, run_jobs
    from slamvision.cli.outputs import Outputs
    from slamvision.cli.terms import terms_of
    from slamvision.reports.as_csv import csv_bytes
    from slamvision.store.text_files import write_atomically

    shared.check_history_options(options)
    if not options.folder.is_dir():
        raise InputError(
            options.folder, "this is a file, not a folder" if options.folder.exists() else "no such folder"
        )
    videos = [video for video in files_in(options.folder, VIDEO_SUFFIXES) if not is_our_clip(video)]
    out = options.out or options.folder / RESULTS_FOLDER
    if not videos:
        raise InputError(options.folder, "no video in this folder")
    usual = [video for video in videos if not video.with_suffix(".toml").exists()]
    usual.sort(key=lambda video: (not review_path(video).exists(), len(video.name)))  # of two copies, the first counts
    if usual and not (options.match or review_path(usual[-1]).exists()):
        terms_of(options)  # one message for a slip, and not one for each video
    copies = set(usual).difference(without_copies(usual, console.warn))  # one with its own match file is meant
    videos = [video for video in videos if video not in copies]
    jobs, csv = [Job(video, options, out) for video in videos], options.csv or out / "summary.csv"
    Outputs((file for job in jobs for file in job.inputs), console).check(csv, "--csv", ".csv")
    results = {}
    for job, result in run_jobs(jobs, options.jobs or _cores()):
        results[job] = result
        console.note(f"[{len(results)}/{len(jobs)}] {job.video.name}: {result['status']}")
        if result.get("history_match") and result["status"] != "unchanged":
            console.note(job.about_video(f"in the history as match {result['history_match']}"))
        for text in result["warnings"] if result["status"] != "unchanged" else ():
            console.warn(job.about_video(text))
        for text in result["errors"]:
            console.error(job.about_video(text))
    in_order = [results[job] for job in jobs]
    console.out(map(json_line, in_order) if options.json else table_lines(in_order))
    write_atomically(csv, csv_bytes(csv_rows(in_order)))
    console.note(f"wrote {csv}")
    for job in () if options.json else jobs:
        if any(round_["needs_review"] for round_ in results[job]["rounds"]):
            console.note(f"to answer the open questions, run: {review_command([job.video], options, job.match)}")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
