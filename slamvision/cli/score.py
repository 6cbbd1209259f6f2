"""slamvision score, and slamvision demo"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import slamvision
from slamvision.bundled_files import SAMPLES
from slamvision.cli import options as shared
from slamvision.cli.console import Console, on_interactive_desktop
from slamvision.cli.result_options import add_film_options, add_language_option, asks_for_files
from slamvision.cli.review import footage_of, open_dossier, review_command
from slamvision.errors import InputError, SlamvisionError
from slamvision.settling import review_path

if TYPE_CHECKING:
    from slamvision.settling.dossier import Dossier

SAME_NAME = 0.75  # similarity; two readings of one name may differ by a letter
MAY_BE_CORRECTED = "check the POWER: an answer may be about this disc"


def add_score(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "score",
        run_score,
        "score one match from videos or photos",
        "score match.mp4",
        "score match.mp4 --players Ola Jan --first Jan --stakes 200 100,50,50",
        "score match.mp4 --match match.toml --report match.html --video judged.mp4",
        "score 1.jpg 2.jpg 3.jpg --match match.toml --json",
    )
    parser.add_argument("inputs", nargs="+", metavar="VIDEO|PHOTO", help="in the order of play; a photo is one round")
    shared.add_terms_options(parser)
    shared.add_json_option(parser)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write one row for each round")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write a page with pictures and reasons")
    parser.add_argument("--video", type=Path, metavar="FILE", help="write an MP4 with calls and score drawn in")
    add_film_options(parser)
    shared.add_overlay_options(parser)
    parser.add_argument("--learn", type=Path, metavar="FILE", help="add the recording's discs to this catalog")
    shared.add_history_options(parser)
    parser.add_argument("--no-answers", action="store_true", help="leave out what `review` has kept beside the input")
    add_language_option(parser)
    shared.add_mirror_option(parser)
    shared.add_slowdown_option(parser)


def run_score(options: Namespace, console: Console) -> None:
    from slamvision.cli.terms import terms_of
    from slamvision.reports.as_json import json_line, match_json
    from slamvision.reports.tables import match_lines
    from slamvision.reports.wording import counted

    shared.check_history_options(options)
    paths, dossier, exports = footage_of(options, console), None, None
    has_answers = not options.no_answers and os.path.lexists(review_path(paths[0]))
    if has_answers or options.history:
        dossier, judging = open_dossier(paths, options, console, with_answers=has_answers)
        options.mirror, options.slowdown = judging.mirror, judging.slowdown
    else:
        options.terms = terms_of(options)
    if options.learn:
        _check_learning(options.learn, options.csv, console)
    known = _count_designs(options.learn) if options.learn else 0  # a bad catalog is refused before the work
    if asks_for_files(options):
        from slamvision.cli.exports import Exports

        exports = Exports(options, paths, console)
    sources: dict[int, str] = {}
    unusable: set[str] = set()

    def on_slam(slam: slamvision.Slam) -> None:
        sources[slam.round.number] = slam.source
        if slam.border_found:
            console.field_was_found(slam.source)
        if exports:
            exports.add(slam)

    def on_error(error: SlamvisionError) -> None:
        console.error(error)
        if isinstance(error, InputError):
            unusable.add(error.source)

    def on_learning_error(error: SlamvisionError) -> None:
        """Answers are about all the inputs, so none of those may be skipped."""
        if not isinstance(error, InputError) or error.source in map(str, paths):
            raise error
        console.error(error)

    if dossier:
        judging = replace(judging, show_codes=options.show_codes)
        learning = {"again": True, "learn": options.learn, "on_error": on_learning_error} if options.learn else {}
        dossier.look(options.terms, judging, on_progress=console.progress, **learning)
        if has_answers and not options.json:
            console.note(f"using the terms and answers in {dossier.path}")
        match = _settled(dossier, console, on_slam)
        if options.learn:
            _correct_learned(options.learn, known, dossier, console)
    else:
        match = slamvision.score(
            paths,
            match=options.terms,
            catalog=options.catalog,
            models=options.models,
            mirror=options.mirror,
            slowdown=options.slowdown,
            learn=options.learn,
            on_slam=on_slam,
            on_progress=console.progress,
            on_warning=console.warn,
            on_error=on_error,
        )
    used = [path for path in paths if str(path) not in unusable or str(path) in sources.values()]
    entered = {"history_match": _enter(dossier, options.data, console)} if dossier and options.history else {}
    if options.json:
        remarks = {"warnings": console.warnings, "errors": console.errors}
        console.out(json_line({**match_json(match, sources), **entered, **remarks}))
    elif used:
        console.out(match_lines(match))
    if exports and used:
        exports.finish(match, sources, used, [*console.errors, *console.warnings])
    if options.learn and (added := _count_designs(options.learn) - known) > 0:
        console.note(f"added {counted(added, 'disc')} to {options.learn}; use it with --catalog")
    is_open = dossier.settlement.is_open if dossier else _has_questions(match, options)
    if is_open and not (options.json or unusable):
        console.note(f"to answer the open questions, run: {review_command(options.inputs, options, options.match)}")


def _check_learning(catalog: Path, csv: Path | None, console: Console) -> None:
    from slamvision.cli.outputs import Outputs

    outputs = Outputs((), console)
    if csv:
        outputs.check(csv, "--csv", ".csv")
    outputs.check(catalog, "--learn", catalog.suffix.lower() if catalog.is_file() else ".csv")


def _correct_learned(catalog: Path, known: int, dossier: Dossier, console: Console) -> None:
    """People's word on a POWER goes before the camera's, in the rows after the `known` ones."""
    from slamvision.judge.evidence import similarity
    from slamvision.settling.settlement import corrected_powers
    from slamvision.store.catalog_editor import CatalogEditor

    if not (corrected := corrected_powers(dossier.settlement.rounds)) or _count_designs(catalog) == known:
        return
    try:
        with CatalogEditor.locked(catalog) as editor:
            for (name, read), said in corrected.items():
                rows = [row for row in editor.catalog.designs[known:] if row.power == read]
                if len(named := [row for row in rows if name and similarity(name, row.name) > SAME_NAME]) == 1:
                    editor.correct(named[0], power=said)
                    continue
                for row in named or rows:
                    console.warn(f"{catalog}: {row.name}: {MAY_BE_CORRECTED}")
            editor.save()
    except InputError as error:  # the score stands
        console.error(error)


def _count_designs(catalog: Path) -> int:
    from slamvision.store.catalog_editor import CatalogEditor

    return len(CatalogEditor(catalog).catalog.designs)


def _settled(
    dossier: Dossier, console: Console, on_slam: Callable[[slamvision.Slam], None]
) -> slamvision.MatchScore[slamvision.Verdict]:
    settlement = dossier.settlement
    for slam in dossier.slams():
        on_slam(slam)
    if settlement.refusal:
        console.error(settlement.refusal)
    for warning in settlement.score.warnings:
        console.warn(warning)
    return settlement.score


def _enter(dossier: Dossier, data: Path | None, console: Console) -> int | None:
    """Gives the match's number in the history."""
    from slamvision.store.data_folder import usual_data_folder
    from slamvision.web.settling.history import add_to_history

    try:
        number, entered = add_to_history(dossier, data or usual_data_folder())
    except SlamvisionError as error:  # the score is still worth printing
        console.error(error)
        return None
    match entered:
        case "added":
            console.note(f"added to the history as match {number}")
        case "replaced":
            console.note(f"added to the history as match {number}, in place of its earlier result")
        case "unchanged":
            console.note(f"in the history already, as match {number}")
        case "corrected":
            console.warn(f"match {number} of the history is this recording, and was corrected there; it stays as it is")
    return number


def _has_questions(match: slamvision.MatchScore[slamvision.Verdict], options: Namespace) -> bool:
    """A takeover match that lacks a consent has one too."""
    from slamvision.rules import Mode
    from slamvision.store.match_plan import mode_of

    is_takeover = options.terms is not None and mode_of(options.terms.table()) is Mode.TAKEOVER
    return any(each.needs_review or (is_takeover and each.mode is Mode.TRAINING) for each in match.rounds)


def add_demo(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "demo", run_demo, "score the clip that comes with slamvision", "demo", "demo --no-open"
    )
    parser.add_argument("--out", type=Path, default=Path("slamvision-demo"), metavar="DIR", help="default: %(default)s")
    parser.add_argument("--no-open", action="store_true", help="do not open the report in a browser")
    shared.add_json_option(parser)
    add_language_option(parser)


def run_demo(options: Namespace, console: Console) -> None:
    clip, report = SAMPLES / "demo.mp4", options.out / "report.html"
    console.note(f"scoring {clip}, a generated clip")
    commands = ArgumentParser().add_subparsers()
    add_score(commands)
    usual = commands.choices["score"].parse_args([str(clip)])
    sample = {"match": SAMPLES / "demo.toml", "report": report, "overlay": options.out, "no_answers": True}
    run_score(Namespace(**vars(usual) | vars(options) | sample), console)
    if not (console.errors or options.no_open or options.json) and on_interactive_desktop():
        import webbrowser

        webbrowser.open(report.resolve().as_uri())
