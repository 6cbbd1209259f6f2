"""What an installation brings, and what it may lack."""

import importlib.util
import subprocess
import sys
import tomllib
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from reading.drawing import Reverse

from slamvision.vision.reading import qr

ROOT = Path(__file__).parent.parent


def brought_by(lines, found):
    for wanted in map(Requirement, lines):
        name = canonicalize_name(wanted.name)
        if name not in found and (wanted.marker is None or wanted.marker.evaluate({"extra": ""})):
            found.add(name)
            brought_by(requires(name) or (), found)
    return found


def test_exactly_one_opencv_is_brought_in():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert [name for name in brought_by(project["dependencies"], set()) if "opencv" in name] == [
        "opencv-python-headless"
    ]


@pytest.mark.parametrize("error", ["ImportError", "FileNotFoundError"], ids=["Linux and macOS", "Windows"])
def test_codes_are_read_where_zbar_s_library_is_missing(tmp_path, monkeypatch, error):
    (tmp_path / "pyzbar.py").write_text(f"raise {error}('no zbar')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyzbar", raising=False)
    monkeypatch.setattr(qr, "_load_zbar", qr._load_zbar.__wrapped__)
    assert qr._load_zbar() is None
    assert qr.read_code(*Reverse().photo()) is None
    assert qr.read_code(*Reverse().code("name=Żubr", 0, 1.2).photo(100)) == "name=Żubr"


def test_the_starter_s_path_to_a_checkout_with_polish_letters_is_plain_ascii(tmp_path):
    specification = importlib.util.spec_from_file_location("starter", ROOT / "scripts/run.py")
    starter = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(starter)
    starter.ROOT = tmp_path / "Łukasz"
    starter.ENVIRONMENT = starter.ROOT / ".venv"
    pointer = starter.ENVIRONMENT / "Lib/site-packages/_editable_impl_slamvision.pth"
    pointer.parent.mkdir(parents=True)
    pointer.write_text(str(starter.ROOT), "utf-8")
    (starter.ROOT / "in_checkout.py").touch()
    starter.point_at_checkout()
    assert pointer.read_bytes().isascii()
    code = "import site, sys; site.addsitedir(sys.argv[1]); import in_checkout"
    assert subprocess.run([sys.executable, "-c", code, pointer.parent]).returncode == 0
