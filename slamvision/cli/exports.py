"""The files that `score` writes besides its result."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from slamvision import MatchScore, Slam, Verdict
from slamvision.cli.console import Console
from slamvision.cli.outputs import Outputs, files_behind
from slamvision.cli.review import review_command
from slamvision.errors import InputError
from slamvision.reports import wording
from slamvision.reports.as_clips import Clips, Cutting
from slamvision.reports.as_csv import rounds_csv
from slamvision.reports.as_html import Report
from slamvision.reports.as_video import AnnotatedVideo
from slamvision.reports.overlay import with_caption
from slamvision.reports.own_calls import as_called
from slamvision.store import read_catalog, read_match_file
from slamvision.store.text_files import write_atomically

SUFFIXES = {"csv": [".csv"], "report": [".html", ".htm"], "video": [".mp4"], "highlights": [".mp4"]}


class Exports:
    def __init__(self, options: Namespace, inputs: Sequence[Path], console: Console) -> None:
        self._options, self._console = options, console
        self._outputs = Outputs([*inputs, *files_behind(options.match, options.catalog, options.terms)], console)
        for option, suffixes in SUFFIXES.items():
            if path := getattr(options, option):
                self._outputs.check(path, f"--{option}", *suffixes)
        if options.clips:
            self._outputs.check_folder(options.clips, "--clips")
        catalog = read_catalog(options.catalog) if options.catalog else None
        self._plan = None if options.terms is None else read_match_file(options.terms, catalog).plan
        self._report = Report(self._plan, review_command(options.inputs, options, options.match))
        self._video = AnnotatedVideo(mirror=options.mirror, show_codes=options.show_codes)
        self._clips = Clips(mirror=options.mirror, show_codes=options.show_codes, slowdown=options.slowdown)

    def add(self, slam: Slam) -> None:
        options, round_ = self._options, as_called(slam.round, self._plan)
        slam = replace(slam, round=round_)
        if options.video:
            self._video.add(slam.source, round_, slam.match.totals, slam.picture)
        if options.clips or options.highlights:
            self._clips.add(slam)
        if options.report or options.overlay:
            picture = slam.plot(show_codes=options.show_codes)
            if options.report:
                self._report.add_picture(round_.number, slam.source, picture)
            if options.overlay:
                caption = [wording.round_title(round_), *wording.advice_for(round_)]
                remark = f"-round-{round_.number}"
                self._outputs.write_overlay(options.overlay, slam.source, with_caption(picture, caption), remark)

    def finish(
        self, match: MatchScore[Verdict], sources: dict[int, str], used: Sequence[Path], remarks: Sequence[str]
    ) -> None:
        """`used` are the inputs that could be read, and `remarks` the warnings and errors so far."""
        options, players = self._options, list(match.totals)
        self._write(options.csv, lambda path: write_atomically(path, rounds_csv(match, sources)))
        self._write(options.report, lambda path: write_atomically(path, self._report.page(match, remarks)))
        self._write(options.video, lambda path: self._video.write(path, used, players, self._console.progress))
        if options.clips or options.highlights:
            self._write_films(self._clips.cut(match, used), sources)

    def _write_films(self, cutting: Cutting, sources: dict[int, str]) -> None:
        options, console = self._options, self._console
        if not cutting.rounds:
            console.warn("no film was cut, as no slam was seen")
            return
        written = 0
        for round_ in cutting.rounds if options.clips else ():
            path = self._outputs.clip_path(options.clips, sources[round_.number], f"-round-{round_.number}")
            console.step(path.name, written, len(cutting.rounds))
            try:
                cutting.write_clip(path, round_)
                written += 1
            except InputError as error:
                console.error(error)
        if written:
            console.note(f"wrote {wording.counted(written, 'clip')} in {options.clips}")
        self._write(options.highlights, lambda path: cutting.write_highlights(path, partial(console.step, path.name)))

    def _write(self, path: Path | None, write: Callable[[Path], None]) -> None:
        try:
            if path:
                write(path)
                self._console.note(f"wrote {path}")
        except InputError as error:
            self._console.error(error)
