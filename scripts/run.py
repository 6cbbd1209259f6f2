#!/usr/bin/env python3
"""Runs slamvision from a checkout. It keeps what that needs in .venv, and installs it the first time.

python3 scripts/run.py demo              or any other command of slamvision
python3 scripts/run.py test [OPTIONS]    the tests, with any options of pytest
"""

from __future__ import annotations  # an old Python must get as far as being told that it is too old

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
FAILURE = """The installation failed, for the reason above. It needs the internet; running does not.
If a package could not be found or built, see "Installing" in docs/troubleshooting.md: Python may be too new."""


def create_environment() -> None:
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot create {ENVIRONMENT} ({error}). On Debian and Ubuntu, install python3-venv.")


def is_reusable() -> bool:
    """Not if another Python made it: people try another one after the installation has failed."""
    check = f"import pip, sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    return PYTHON.exists() and subprocess.run([PYTHON, "-c", check], capture_output=True).returncode == 0


def point_at_checkout() -> None:
    """By a relative path. Before 3.13, Python on Windows reads the full one in a code page, and trips on "Michał"."""
    for pointer in ENVIRONMENT.glob("**/site-packages/*slamvision.pth"):
        pointer.write_text(os.path.relpath(ROOT, pointer.parent) + "\n")


def install(for_tests: bool) -> None:
    """Does nothing while the checkout is where it was and asks for the same packages."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [ENVIRONMENT / "installed-for-tests", *([] if for_tests else [ENVIRONMENT / "installed"])]
    if PYTHON.exists() and any(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute or two, once.", file=sys.stderr, flush=True)
    if not is_reusable():
        create_environment()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    # Standard output is for the command's own results, which may be JSON.
    if subprocess.run([*pip, "--editable", ".[test]" if for_tests else "."], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(FAILURE)
    point_at_checkout()
    stamps[-1].write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"slamvision needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    try:
        install(testing)
    except KeyboardInterrupt:
        return 130
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command too, which ends in its own way
    if testing:
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([PYTHON, "-P", "-m", "slamvision", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
