"""slamvision enrol, and slamvision catalog"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import slamvision
from slamvision.cli import options as shared
from slamvision.cli.console import Console
from slamvision.cli.result_options import add_language_option
from slamvision.reports.as_json import json_line
from slamvision.reports.language import _
from slamvision.reports.messages import translated, translated_place
from slamvision.reports.wording import aligned, counted

if TYPE_CHECKING:
    from slamvision.store import CatalogEditor, Design

_DISC = "a name, or a number from `catalog list`"


def add_enrol(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands,
        "enrol",
        run_enrol,
        "learn your discs from two photos",
        "enrol reverses.jpg fronts.jpg --catalog discs/catalog.csv",
    )
    parser.add_argument("reverses", type=Path, metavar="REVERSES", help="the discs spread out, reverse up")
    parser.add_argument("fronts", type=Path, metavar="FRONTS", help="the same discs, each turned over where it lay")
    parser.add_argument("--catalog", type=Path, metavar="FILE", required=True, help="created if need be")
    shared.add_json_option(parser)
    add_language_option(parser)


def run_enrol(options: Namespace, console: Console) -> None:
    _show(
        slamvision.enrol(options.reverses, options.fronts, catalog=options.catalog, models=options.models),
        options,
        console,
    )


def _show(enrolment: slamvision.Enrolment, options: Namespace, console: Console) -> None:
    for warning in enrolment.warnings:
        console.warn(warning)
    discs = enrolment.discs
    if options.json:
        rows = [{"name": d.name, "power": d.power, "new": d.new, "place": d.place, "check": d.check} for d in discs]
        console.out(json_line({"catalog": str(options.catalog), "discs": rows}))
        return
    table = [
        (
            d.name,
            d.power or "?",
            _("new") if d.new else _("known"),
            translated_place(d.place),
            translated(d.check or ""),
        )
        for d in discs
    ]
    console.out([*aligned([(_("Name"), "POWER", _("Row"), _("Lay"), _("To check")), *table]), ""])
    console.out(translated(f"{counted(sum(disc.new for disc in discs), 'new row')} in {options.catalog}"))
    if any(disc.check for disc in discs):
        console.out(_("To mend a row, edit that file in a spreadsheet, or see: slamvision catalog correct --help"))


def add_catalog(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "catalog", None, "list or change your discs", "catalog list --catalog discs.csv"
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(name: str, run: shared.Run, summary: str, *shown: str) -> ArgumentParser:
        lines = (" ".join(["catalog", name, *line.split(), "--catalog discs.csv"]) for line in shown)
        parser = shared.add_command(actions, name, run, summary, *lines)
        parser.add_argument("--catalog", type=Path, metavar="FILE", required=True, help="the catalog's CSV file")
        add_language_option(parser)
        return parser

    shared.add_json_option(action("list", _list, "show every row", ""))
    adding = action(
        "add", _add, "add a disc, typed or from close-ups", "--name Lis --power 100", "--front a.jpg --reverse b.jpg"
    )
    _add_cell_options(adding)
    shared.add_json_option(adding)
    correcting = action("correct", _correct, "change a row", '"unnamed 1" --name Lis --power 100')
    correcting.add_argument("disc", metavar="DISC", help=_DISC)
    _add_cell_options(correcting)
    merging = action("merge", _merge, "make one row of two", "Lis Lls")
    merging.add_argument("keep", metavar="KEEP", help=_DISC)
    merging.add_argument("duplicate", metavar="DUPLICATE", help="fills the empty cells of KEEP, and goes")
    action("remove", _remove, "drop a row; its pictures stay", "Lis").add_argument("disc", metavar="DISC", help=_DISC)


def _add_cell_options(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="as printed on the reverse")
    parser.add_argument("--power", type=shared.count, metavar="N", help="its POWER")
    parser.add_argument("--front", type=Path, metavar="PHOTO", help="a close-up of the artwork")
    parser.add_argument("--reverse", type=Path, metavar="PHOTO", help="a close-up of the reverse")


def _list(options: Namespace, console: Console) -> None:
    from slamvision.store import read_catalog

    catalog = read_catalog(options.catalog)
    designs = catalog.designs
    for warning in catalog.warnings:
        console.warn(warning)
    if options.json:
        console.out(json_line({"designs": [_design_json(design) for design in designs]}))
        return
    rows = [
        (
            number,
            each.name,
            each.power or "?",
            _photo_words(each.front),
            _photo_words(each.reverse),
            len(each.qr_hashes),
        )
        for number, each in enumerate(designs, 1)
    ]
    console.out(aligned([(_("No."), _("Name"), "POWER", _("Front"), _("Reverse"), _("QR codes")), *rows]))


def _add(options: Namespace, console: Console) -> None:
    from slamvision.enrolment.register import Enrolled, Enrolment, enrol_close_ups
    from slamvision.store import CatalogEditor

    if options.front or options.reverse:
        cells = {cell: getattr(options, cell) for cell in ("front", "reverse", "name", "power", "models")}
        _show(enrol_close_ups(options.catalog, **cells), options, console)
        return
    if not (options.name and options.power):
        raise shared.UsageError("give --name and --power, or a close-up with --front or --reverse")
    with CatalogEditor.locked(options.catalog) as editor:
        known = [design for design in editor.catalog.named(options.name) if design.power == options.power]
        design = known[0] if known else editor.add(options.name, options.power)
        editor.save()
    _show(Enrolment((Enrolled(design.name, design.power, not known, "", None),)), options, console)


def _correct(options: Namespace, console: Console) -> None:
    from slamvision.capture.pictures import read_picture

    cells = {cell: getattr(options, cell) for cell in ("front", "reverse", "name", "power")}
    if all(value is None for value in cells.values()):
        raise shared.UsageError("say what to change: --name, --power, --front or --reverse")
    for photo in filter(None, (options.front, options.reverse)):
        read_picture(photo)  # a bad one is better refused now than in a match
    with _edited(options.catalog, options.disc) as (editor, (design,)):
        changed = editor.correct(design, **cells)
    console.out(_("Corrected {disc}").format(disc=_label(changed)))


def _merge(options: Namespace, console: Console) -> None:
    with _edited(options.catalog, options.keep, options.duplicate) as (editor, (keep, duplicate)):
        merged = editor.merge(keep, duplicate)
    console.out(_("Merged {duplicate} into {disc}").format(duplicate=_label(duplicate), disc=_label(merged)))


def _remove(options: Namespace, console: Console) -> None:
    with _edited(options.catalog, options.disc) as (editor, (design,)):
        editor.remove(design)
    console.out(_("Removed {disc}").format(disc=_label(design)))


@contextmanager
def _edited(path: Path, *discs: str) -> Iterator[tuple[CatalogEditor, list[Design]]]:
    """An editor for a catalog that must exist, and the rows that were named or numbered. It is saved at the end."""
    from slamvision.store import CatalogEditor, read_catalog

    catalog = read_catalog(path)
    numbered = {str(number): design for number, design in enumerate(catalog.designs, 1)}
    rows = [numbered[disc] if disc in numbered and not catalog.named(disc) else catalog.find(disc) for disc in discs]
    with CatalogEditor.locked(path) as editor:
        yield editor, rows
        editor.save()


def _label(design: Design) -> str:
    return f"{design.name} ({design.power} POWER)" if design.power else _("{name} (no POWER)").format(name=design.name)


def _photo_words(photo: Path | None) -> str:
    return _("no") if photo is None else _("yes") if photo.is_file() else _("file missing")


def _design_json(design: Design) -> dict[str, object]:
    front, reverse = (str(photo) if photo else None for photo in (design.front, design.reverse))
    return {
        "name": design.name,
        "power": design.power,
        "front": front,
        "reverse": reverse,
        "qr_codes": len(design.qr_hashes),
    }
