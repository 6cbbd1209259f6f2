"""slamvision history"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.result_options import add_language_option
from slamvision.errors import InputError
from slamvision.reports.language import _
from slamvision.reports.messages import translated
from slamvision.reports.wording import aligned, counted

if TYPE_CHECKING:
    from slamvision.store.history import History, Subject
    from slamvision.store.journal import Journal
    from slamvision.store.journal_summaries import MatchSummary

SUBJECTS = ("matches", "rounds", "players", "handovers")
LATEST = 20  # matches that are printed for people; the exports hold all


def add_history(commands: shared.Commands) -> None:
    shown = "history", "history --player Ola", "history --csv rounds.csv --table rounds", "history --json"
    parser = shared.add_command(
        commands, "history", run_history, "list or export the matches played in the page", *shown
    )
    parser.add_argument("--data", type=Path, metavar="DIR", help="the data folder of `play`; default: per user")
    parser.add_argument("--player", metavar="NAME", help="only this player's matches")
    shared.add_json_option(parser, "the whole history as one JSON object")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write one table for a spreadsheet")
    parser.add_argument("--delete-damaged", type=shared.count, metavar="N", help="delete match N, if it is damaged")
    parser.add_argument("--table", choices=SUBJECTS, help="which table --csv writes; default: matches")
    add_language_option(parser)


def run_history(options: argparse.Namespace, console: Console) -> None:
    from slamvision.reports.as_csv import csv_bytes
    from slamvision.store.data_folder import CATALOG_NAME, JOURNAL_NAME, usual_data_folder
    from slamvision.store.history import COLUMNS, History, history_json, rows_of
    from slamvision.store.journal import Journal
    from slamvision.store.journal_damage import damaged_matches, has_damaged_index, unlisted_matches
    from slamvision.store.text_files import write_atomically

    path = (options.data or usual_data_folder()) / JOURNAL_NAME
    _check_usage(options, path.with_name(CATALOG_NAME))
    if not path.is_file():
        raise InputError(path, "no such journal; `slamvision play` makes it, and --data names another folder")
    with closing(Journal(path)) as journal:
        if options.delete_damaged:
            _delete_damaged(journal, options.delete_damaged, console)
            return
        if has_damaged_index(journal):
            journal.renew_index()
        replayed = options.json or options.table == "rounds"
        for damage in damaged_matches(journal, None if replayed else unlisted_matches(journal)).values():
            console.error(f"{path}: {damage}; `slamvision doctor` says what to do")
        history = History(journal)
        _check_player(history, options.player)
        if options.csv:
            subject: Subject = options.table or "matches"
            write_atomically(options.csv, csv_bytes([COLUMNS[subject], *rows_of(history, subject, options.player)]))
            console.note(f"wrote {options.csv}")
        if options.json:
            console.out(json.dumps(history_json(history, options.player)))
        elif not options.csv:
            console.out(_lines(history, options.player))


def _delete_damaged(journal: Journal, match_id: int, console: Console) -> None:
    """A sound match may be under the camera, so only the page deletes those."""
    from slamvision.store.journal_damage import damaged_matches
    from slamvision.store.journal_events import MAX_ID

    if match_id > MAX_ID or not journal.has(match_id):
        raise InputError(journal.path, f"there is no match {match_id}")
    if not damaged_matches(journal, [match_id]):
        raise InputError(journal.path, f"match {match_id} is not damaged; delete it in the page's history")
    journal.delete(match_id)
    console.out(_("Deleted match {number}").format(number=match_id))


def _check_usage(options: argparse.Namespace, catalog: Path) -> None:
    if options.table and not options.csv:
        raise shared.UsageError("--table chooses what --csv writes; give both")
    if options.csv and (options.csv.is_dir() or options.csv.suffix.lower() != ".csv"):
        raise shared.UsageError(f"--csv takes the name of a file to write, ending in .csv, not {options.csv}")
    if options.csv and options.csv.exists() and catalog.exists() and options.csv.samefile(catalog):
        raise shared.UsageError(f"--csv {options.csv} would overwrite your catalog; choose another name")


def _check_player(history: History, player: str | None) -> None:
    from slamvision.store.typed_text import did_you_mean, quoted

    if player is not None and not history.records(player):
        hint = did_you_mean(player, (record.name for record in history.records()))
        raise InputError(history.journal.path, f"nobody named {quoted(player)} has played{hint}")


def _lines(history: History, player: str | None) -> Iterator[str]:
    if not (matches := history.matches(player, limit=LATEST)):
        yield _("No match has been played yet.")
        return
    latest = [(each.id, _when(each.started_at), " – ".join(each.players), *_score(each)) for each in matches]
    yield from aligned([(_("Match"), _("Started"), _("Players"), "POWER", _("Result")), *latest])
    records = [
        (own.name, own.matches, own.won, own.tied, own.lost, f"{own.flip_rate:.0%}" if own.discs else None)
        for own in history.records(player)
    ]
    yield from ("", *aligned([(_("Player"), _("Matches"), _("Won"), _("Tied"), _("Lost"), _("Flip rate")), *records]))
    if handovers := history.handovers(player, limit=LATEST)[:LATEST]:
        moved = [(_when(one.at), one.disc.name, one.disc.power, one.giver, one.taker) for one in handovers]
        yield from ("", *aligned([(_("Changed hands"), _("Disc"), "POWER", _("From"), _("To")), *moved]))


def _score(match: MatchSummary) -> tuple[str, str]:
    questions = f", {translated(counted(match.open_questions, 'open question'))}" if match.open_questions else ""
    return "" if match.mode == "takeover" else "{}:{}".format(*match.totals), _result(match) + questions


def _result(match: MatchSummary) -> str:
    if match.set_aside:
        return _("set aside")
    if match.walkover is not None:
        return _("walkover: {player}").format(player=match.players[match.walkover])
    if match.mode == "takeover":
        return _("takeover")
    ending = _("tie") if match.winner is None else _("{player} won").format(player=match.players[match.winner])
    return {"nothing": ending, "review": _("needs review")}.get(match.awaiting, _("unfinished"))


def _when(at: str) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}"
