"""`slamvision play` as a process of its own, on loopback."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import slamvision
from slamvision.bundled_files import SAMPLES

TRUTH = json.loads((SAMPLES / "play.json").read_text("utf-8"))


class Server:
    def __init__(self, folder: Path, *options: str) -> None:
        self._options = ["--no-browser", "--data", str(folder), "--phone-address", "127.0.0.1", *options]
        self.port = 0
        self.start()

    def start(self) -> None:
        """After a kill, on the same port."""
        self._process = subprocess.Popen(
            [sys.executable, "-m", "slamvision", "play", "--port", str(self.port), *self._options],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=Path(slamvision.__file__).parent.parent,
            env={**os.environ, "SLAMVISION_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)\S*", self._process.stdout.readline())
        assert found, "the server did not start"
        self.url, self.port, self.pid = found[0], int(found[1]), self._process.pid

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()
