"""What `slamvision doctor` looks at. Each check imports its own libraries, as any of them may be the broken one."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from importlib import import_module, metadata
from pathlib import Path

from slamvision.bundled_files import FIELD, MODELS, MODELS_VARIABLE, RELIEF, SAMPLES, SEGMENTER, SERIES, model_files
from slamvision.capture.cameras import Camera, list_cameras
from slamvision.errors import WINDOWS_CURE, InputError, LibraryError
from slamvision.reports.wording import counted

REINSTALL = "install slamvision again in a new environment (in a checkout, delete .venv)"
OUR_OPENCV = "opencv-python-headless"
OPENCV_WHEELS = (OUR_OPENCV, "opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")
OLDEST_OPENCV = 5  # the first with a font for Polish letters
MODULES = (
    *("numpy", "PIL.Image", "pillow_heif", "av", "lap", "filelock"),
    *("cryptography.x509", "fastapi", "uvicorn", "websockets"),
)

_SAMPLE_CODE = "name=Żubr;power=200"
_ZBAR_CURES = {
    "win32": "install Microsoft's Visual C++ 2013 Redistributable (x64)",
    "darwin": "brew install zbar",
}

DEVICES = Path("/dev")

_PERMISSION = {
    "win32": " and let desktop apps use it (Settings, Privacy & security, Camera)",
    "darwin": " and let your terminal use it (System Settings, Privacy & Security, Camera)",
}

LOW_SPACE_MB = 200  # each round keeps a picture, and a full disk halts the referee
MOST_NAMED = 10  # damaged matches
_NONE_YET = "none yet"


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"  # slamvision works, but without something
    PROBLEM = "problem"


Outcome = tuple[Severity, str, str | None]


@dataclass(frozen=True)
class Finding:
    name: str
    status: Severity
    detail: str
    cure: str | None


def ok(detail: str) -> Outcome:
    return Severity.OK, detail, None


def warning(detail: str, cure: str) -> Outcome:
    return Severity.WARNING, detail, cure


def problem(detail: str, cure: str) -> Outcome:
    return Severity.PROBLEM, detail, cure


def cause_of(error: Exception) -> str:
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def pip(arguments: str) -> str:
    """For the Python that is running, which need not be the one on the PATH."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip {arguments}"


def cure_for_loading(error: Exception) -> str:
    if "DLL load failed" in str(error):
        return WINDOWS_CURE
    return REINSTALL


def opencv() -> Outcome:
    """Its four wheels unpack into one folder, so each overwrites the others, and removing one breaks the rest."""
    wheels = {name: version for name in OPENCV_WHEELS if (version := _version_of(name))}
    found = " and ".join(f"{name} {version}" for name, version in wheels.items())
    steps = [pip(f"uninstall -y {' '.join(wheels)}")] if wheels else []
    cure = ", then ".join([*steps, pip(f'install "{OUR_OPENCV}>={OLDEST_OPENCV}"')])
    if len(wheels) > 1:
        return problem(f"{found} overwrite each other", cure)
    try:
        version = import_module("cv2").__version__
    except (ImportError, AttributeError) as error:
        return problem(f"does not load ({cause_of(error)})", cure_for_loading(error) if "DLL" in str(error) else cure)
    if int(version.partition(".")[0]) < OLDEST_OPENCV:
        return problem(f"version {version} is too old", cure)
    return ok(found or version)


def libraries() -> Outcome:
    for module in MODULES:
        try:
            import_module(module)
        except (ImportError, OSError) as error:
            return problem(f"{module} does not load ({cause_of(error)})", cure_for_loading(error))
    return ok("those for photos, videos and the page load")


def video() -> Outcome:
    from slamvision.capture.video_file import VideoFile

    try:
        with VideoFile(SAMPLES / "demo.mp4") as clip, closing(clip.frames()) as frames:
            next(frames)
    except InputError as error:
        return problem(str(error), REINSTALL)
    return ok(f"PyAV {_version_of('av')} decodes the demo's clip")


def qr_reader() -> Outcome:
    if not _reads_a_code("zxing"):
        return problem("zxing-cpp misreads a plain code", pip("install --force-reinstall zxing-cpp"))
    return ok("zxing-cpp reads a code")


def second_qr_reader() -> Outcome:
    if not _reads_a_code("zbar"):
        cure = _ZBAR_CURES.get(sys.platform, "install the system's zbar, as with: sudo apt install libzbar0")
        return warning("zbar is not working; it is optional, and tries only the codes that zxing-cpp cannot read", cure)
    return ok("zbar reads a code")


def _reads_a_code(decoder: str) -> bool:
    import numpy as np
    import zxingcpp

    from slamvision.vision.reading.qr import DECODERS

    code = np.array(zxingcpp.create_barcode(_SAMPLE_CODE, zxingcpp.BarcodeFormat.QRCode).to_image(scale=4))
    return [content for content, _ in DECODERS[decoder](code)] == [_SAMPLE_CODE]


def _version_of(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def own_models(folder: Path | None) -> Outcome:
    import numpy as np

    files, chosen = model_files(folder), None if folder else os.environ.get(MODELS_VARIABLE)
    try:
        from slamvision.vision.runtime import open_model

        for file in (*files, SEGMENTER, RELIEF, FIELD, SERIES):
            open_model(file)
        from slamvision.vision.detector import DiscDetector

        DiscDetector(folder).look(np.zeros((96, 96, 3), np.uint8))  # by name, so a lost model shows too
    except InputError as error:
        cure = (
            REINSTALL
            if Path(error.source).parent in (MODELS, SEGMENTER.parent, RELIEF.parent, SERIES.parent)
            else f"replace that file, or {'leave out --models' if folder else f'unset {MODELS_VARIABLE}'}"
        )
        return problem(f"{error.source}: {error.cause.partition(';')[0]}", cure)
    except LibraryError as error:
        return problem(f"{error.library} does not load ({error.cause})", cure_for_loading(error))
    except (ImportError, OSError) as error:
        return problem(f"a library does not load ({cause_of(error)})", cure_for_loading(error))
    if chosen and Path(chosen) != MODELS and all(file.parent == MODELS for file in files):
        names = " or ".join(file.name for file in files)
        detail = f"{MODELS_VARIABLE} names {chosen}, which holds no model, so the bundled ones are used"
        return warning(detail, f"put {names} there, or unset the variable")
    return ok(", ".join(file.name if file.parent == MODELS else str(file) for file in files))


def text_models() -> Outcome:
    from slamvision.vision.reading import models

    try:
        for model in (models.DETECTOR, models.RECOGNISER, models.UPSIDE_DOWN):
            models.session(model)
    except InputError as error:
        return problem(f"{error.source}: {error.cause.partition(';')[0]}", REINSTALL)
    return ok("the three models open")


def cameras() -> Outcome:
    cameras = list_cameras()
    if not cameras:
        cure = f"plug one in{_PERMISSION.get(sys.platform, '')}, or choose Phone in `slamvision play`"
        return warning("none was found; photos, recordings, phones and streams need none", cure)
    if barred := [camera for camera in cameras if _is_barred(camera)]:
        cure = "sudo usermod -aG video $USER, then log in again"
        return warning(f"you may not use {', '.join(map(str, barred))}", cure)
    return ok(", ".join(map(str, cameras)))


def _is_barred(camera: Camera) -> bool:
    """Only Linux tells this beforehand."""
    device = DEVICES / f"video{camera.number}"
    return device.exists() and not os.access(device, os.R_OK | os.W_OK)


def data_folder(folder: Path) -> Outcome:
    from slamvision.store.locks import draft_name

    folder = folder.absolute()
    nearest = next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)
    probe = nearest / draft_name()  # tempfile would try for hours in a barred folder on Windows
    try:
        probe.touch(exist_ok=False)
        probe.unlink(missing_ok=True)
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
        read = read_catalog(path)
    except InputError as error:
        return problem(str(error), "mend the file in a spreadsheet, or move it away to start a new one")
    designs = read.designs
    if lost := [face for design in designs for face in (design.front, design.reverse) if face and not face.is_file()]:
        detail = f"{counted(len(lost), 'picture')} cannot be found, such as {lost[0]}"
        return warning(detail, "put the files back, or empty their cells and show those discs again")
    if read.warnings:
        return warning(read.warnings[0], 'if it is a total, end its label with a colon, as in "Total:"')
    return ok(counted(len(designs), "design"))


def journal(folder: Path) -> Outcome:
    from slamvision.store.data_folder import JOURNAL_NAME
    from slamvision.store.journal import JOURNAL_VERSION, EmptyJournalError

    path = folder / JOURNAL_NAME
    if not os.path.lexists(path):
        return ok(_NONE_YET)
    damaged = "restore it from a copy, or move it away to start a new one; your catalog stays"
    try:
        with closing(sqlite3.connect(path)) as database:  # not read-only, which fails after a crash in mid-write
            (version,) = database.execute("PRAGMA user_version").fetchone()
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        return problem(f"{path} cannot be read ({error})", "close what has it open, and check that you may write it")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # its message may quote the damage
        return problem(f"{path} is damaged ({error})", damaged)
    if verdict != "ok":
        return problem(f"{path} is damaged", damaged)
    if version > JOURNAL_VERSION:
        return problem(f"{path} has version {version}, which is newer than this slamvision reads", "update slamvision")
    try:
        return _contents(path, version)
    except EmptyJournalError:
        return problem(f"{path} is empty, so the matches that it held are gone", damaged)
    except InputError as error:
        return problem(str(error), damaged)


def _contents(path: Path, version: int) -> Outcome:
    from slamvision.store.journal import Journal
    from slamvision.store.journal_damage import FOUND_EMPTY, damaged_matches, damaged_tournaments

    with closing(Journal(path, renew_index=False)) as opened:
        matches, tournaments = damaged_matches(opened), damaged_tournaments(opened)
        found_empty = opened.setting(FOUND_EMPTY)
    if damage := [*matches.values(), *(f"tournament {each} is damaged" for each in tournaments)]:
        more = [f"and {len(damage) - MOST_NAMED} more"] if len(damage) > MOST_NAMED else []
        cure = "the rest is sound; restore the file from a copy"
        if matches:
            cure += f', or run: slamvision history --data "{path.parent}" --delete-damaged {min(matches)}'
        return problem(f"{path}: {'; '.join([*damage[:MOST_NAMED], *more])}", cure)
    anew = f"; begun anew on {found_empty[:10]}, when the file was found empty" if found_empty else ""
    return ok(f"version {version}, sound{anew}")


def examine(data: Path, models: Path | None = None) -> list[Finding]:
    checks: dict[str, Callable[[], Outcome]] = {
        "opencv": opencv,
        "libraries": libraries,
        "video": video,
        "models": partial(own_models, models),
        "text_models": text_models,
        "qr_reader": qr_reader,
        "second_qr_reader": second_qr_reader,
        "cameras": cameras,
        "data_folder": partial(data_folder, data),
        "catalog": partial(catalog, data),
        "journal": partial(journal, data),
    }
    return [Finding(name, *_outcome_of(check)) for name, check in checks.items()]


def _outcome_of(check: Callable[[], Outcome]) -> Outcome:
    try:
        return check()
    except Exception as error:  # a broken library can raise anything, and the other checks must still run
        cure = f"mend any problem above first; else {REINSTALL}"
        return problem(f"could not be checked ({cause_of(error)})", cure)
