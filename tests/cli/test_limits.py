"""Far past a limit, a command still refuses in one line, with little memory and processor time allowed."""

import os
import struct
import subprocess
import sys
import zlib

import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from slamvision.cli import main
sys.exit(main())
"""
ONE_THREAD = dict.fromkeys(("SLAMVISION_THREADS", "OPENBLAS_NUM_THREADS"), "1")  # each thread's stack counts


def black_png(side):
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(bytes((side // 8 + 1) * side), 1), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def large_stake():
    return b'[[players]]\nname = "A"\nstake = [%b]\n[[players]]\nname = "B"' % (b"50," * 100_000)


CASES = {
    "wide.png": ("detect", lambda: black_png(24_000)),
    "rows.csv": ("catalog list --catalog", lambda: b"name,power\n" + b"Lis,50\n" * 10**6),
    "pool.toml": ("score a.jpg --match", large_stake),
    "coco.json": ("dataset import --out set", lambda: b'{"images": [%b{}]}' % (b"{}," * 20_000_000)),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to these caps")
@pytest.mark.parametrize("name", CASES)
def test_a_file_far_past_its_limit_is_refused(tmp_path, name):
    command, content = CASES[name]
    (tmp_path / name).write_bytes(content())
    line = [sys.executable, "-c", CAPPED, *command.split(), name]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", cwd=tmp_path, env=os.environ | ONE_THREAD)
    (tmp_path / name).unlink()
    (error,) = done.stderr.splitlines()
    assert (done.returncode, error.startswith(f"error: {name}: "), "limit" in error) == (1, True, True)
