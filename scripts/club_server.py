"""For the club's benchmarks: `slamvision play` as a process of its own, on loopback."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

STAKES = [[{"power": 200}], [{"power": 50}] * 4]


class Client:
    """One device."""

    def __init__(self, host: str, server_pid: int) -> None:
        self.host, self._server_pid = host, server_pid

    def call(self, method: str, path: str, body: object = None) -> Any:
        connection = HTTPConnection(self.host)
        try:
            data = None if body is None else json.dumps(body)
            connection.request(method, f"/api{path}", data, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.load(response)
        finally:
            connection.close()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {answer}")
        return answer

    def cpu_seconds(self) -> float:
        """The server's so far. Only Linux tells."""
        if not (stat := Path(f"/proc/{self._server_pid}/stat")).exists():
            return math.nan
        user, system = stat.read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def socket(self, path: str) -> str:
        return f"ws://{self.host}/api{path}"


@contextmanager
def serving(folder: Path) -> Iterator[Client]:
    command = [sys.executable, "-m", "slamvision", "play", "--no-browser", "--port", "0", "--data", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout
        try:
            address = next(word for word in process.stdout.readline().split() if word.startswith("http"))
            yield Client(urlsplit(address).netloc, process.pid)
        finally:
            process.kill()
