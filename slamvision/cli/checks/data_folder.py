"""Whether `slamvision play` can keep and read its files. The folder is not made for this."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from slamvision.cli.checks.finding import Outcome, ok, problem, warning
from slamvision.errors import InputError
from slamvision.reports.wording import counted

LOW_SPACE_MB = 200  # each round keeps a picture, and a full disk halts the referee
_NONE_YET = "none yet"


def usable(folder: Path) -> Outcome:
    folder = folder.absolute()
    nearest = next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)
    probe = nearest / f".{uuid4().hex[:8]}.tmp"  # tempfile would try for hours in a barred folder on Windows
    try:
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        cure = "make it a folder that you may write in, or name another with `slamvision play --data DIR`"
        return problem(f"cannot write in {nearest} ({error.strerror})", cure)
    free = shutil.disk_usage(nearest).free // 2**20
    if free < LOW_SPACE_MB:
        return warning(f"only {free} MB are free for {folder}", "make room on that disk")
    return ok(str(folder) if nearest == folder else f"{folder} will be made")


def catalog(folder: Path) -> Outcome:
    from slamvision.store.catalog import read_catalog
    from slamvision.store.data_folder import CATALOG_NAME

    path = folder / CATALOG_NAME
    if not os.path.lexists(path):
        return ok(_NONE_YET)
    try:
        designs = read_catalog(path).designs
    except InputError as error:
        return problem(str(error), "mend the file in a spreadsheet, or move it away to start a new one")
    if lost := [face for design in designs for face in (design.front, design.reverse) if face and not face.is_file()]:
        detail = f"{counted(len(lost), 'picture')} cannot be found, such as {lost[0]}"
        return warning(detail, "put the files back, or empty their cells and show those discs again")
    return ok(counted(len(designs), "design"))


def journal(folder: Path) -> Outcome:
    from slamvision.store.data_folder import JOURNAL_NAME
    from slamvision.store.journal import JOURNAL_VERSION

    path = folder / JOURNAL_NAME
    if not os.path.lexists(path):
        return ok(_NONE_YET)
    damaged = "restore it from a copy, or move it away to start a new one; your catalog stays"
    try:
        with closing(sqlite3.connect(path)) as database:  # not read-only, which fails after a crash in mid-write
            (version,) = database.execute("PRAGMA user_version").fetchone()
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        return problem(f"{path} cannot be read ({error})", "close what has it open, and check that you may write it")
    except sqlite3.DatabaseError as error:
        return problem(f"{path} is damaged ({error})", damaged)
    if verdict != "ok":
        return problem(f"{path} is damaged", damaged)
    if version > JOURNAL_VERSION:
        return problem(f"{path} has version {version}, which is newer than this slamvision reads", "update slamvision")
    return ok(f"version {version}, sound")
