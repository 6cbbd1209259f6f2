"""Times the camera's verdicts, alone and while 15 more pairs tap and 50 spectators watch.

The sample clip is sent as a phone would send it. A delay runs from the moment at which the discs came to rest in
what was sent, to the verdict's arrival on the table's feed.
"""

import argparse
import asyncio
import json
import math
import statistics
import tempfile
import time
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from club_server import STAKES, Client, serving
from websockets.asyncio.client import connect

from slamvision.bundled_files import SAMPLES
from slamvision.capture.video_file import VideoFile
from slamvision.web.camera.pictures import as_jpeg

PAIRS, SPECTATORS = 16, 50
TAP_SECONDS = 3.0  # for each pair; stacking and slamming take three times as long
FRAME_SECONDS = 1 / 15
PATIENCE_SECONDS = 30.0  # for which the last picture is repeated while a verdict is still due
SLAMS = json.loads((SAMPLES / "demo-truth.json").read_bytes())["rounds"]
# The pile's verdict waits for its players, so it is not timed.
RESTS = {number: each["time"] for number, each in enumerate(SLAMS) if each["kind"] != "pile"}

Film = Sequence[tuple[float, bytes]]


@dataclass
class Figures:
    verdicts: list[list[float]] = field(default_factory=list)  # for each run, one for each of RESTS
    taps: list[float] = field(default_factory=list)
    cores: list[float] = field(default_factory=list)


def load_film() -> Film:
    with VideoFile(SAMPLES / "demo.mp4", every_frame=True) as video:
        film: list[tuple[float, bytes]] = []
        for frame in video.frames():
            if frame.time > (len(film) - 0.01) * FRAME_SECONDS:
                film.append((frame.time, as_jpeg(frame.picture, quality=80)))
    (end, last), repeats = film[-1], range(1, round(PATIENCE_SECONDS / FRAME_SECONDS))
    return [*film, *((end + step * FRAME_SECONDS, last) for step in repeats)]


async def listen(address: str) -> None:
    async with connect(address, proxy=None) as feed:
        async for _ in feed:
            pass


async def tap(client: Client, match_id: int, offset: float, over: asyncio.Event) -> list[float]:
    """Six slams, then corrections. Gives the seconds that each answer took."""
    slam = {"kind": "slam", "calls": [{"state": "reverse_up"}] + [{"state": "artwork_up"}] * 4}
    path, answers = f"/matches/{match_id}/events", list[float]()
    await asyncio.sleep(offset)
    while not over.is_set():
        state = ("reverse_up", "neutral")[len(answers) % 2]
        event = slam if len(answers) < 6 else {"kind": "correction", "round": 1, "disc": 1, "state": state}
        began = time.perf_counter()
        await asyncio.to_thread(client.call, "POST", path, event)
        answers.append(time.perf_counter() - began)
        await asyncio.sleep(TAP_SECONDS)
    if len(client.call("GET", path)) != 1 + len(answers):
        raise RuntimeError(f"match {match_id} lost a tap")
    return answers


async def time_verdicts(client: Client, film: Film) -> list[float]:
    arrivals: list[float] = []
    async with (
        connect(client.socket("/table/live"), proxy=None) as table,
        connect(client.socket("/camera/frames"), proxy=None, max_queue=None) as camera,
    ):

        async def note_arrivals() -> None:
            async for message in table:
                arrivals.extend([time.perf_counter()] * (len(json.loads(message)["match"]["rounds"]) - len(arrivals)))

        noting, began = asyncio.create_task(note_arrivals()), time.perf_counter()
        for second, jpeg in film:
            await asyncio.sleep(began + second - time.perf_counter())
            if len(arrivals) > max(RESTS):
                break
            await camera.send(jpeg)
        noting.cancel()
    if len(arrivals) != max(RESTS) + 1:
        print(f"a run had {len(arrivals)} verdicts, so it counts as endless; is the computer too busy?")
        return [math.inf] * len(RESTS)
    return [arrivals[number] - began - rest for number, rest in RESTS.items()]


async def evening(client: Client, film: Film, loaded: bool, figures: Figures) -> None:
    tournament = client.call("POST", "/tournaments", {"players": [f"P{n}" for n in range(2 * PAIRS)], "power": 200})
    terms: dict[str, Any] = {"stakes": STAKES, "tournament": tournament["id"]}
    pairs = tournament["pairs"][:PAIRS]
    filmed, *others = (client.call("POST", "/matches", {**terms, "players": p["players"]})["id"] for p in pairs)
    client.call("PATCH", "/table/setup", {"step": "match", "match_id": filmed})
    over, listeners, tappers = asyncio.Event(), [], []
    if loaded:
        feeds = [f"/tournaments/{tournament['id']}/live"] * SPECTATORS + [f"/matches/{each}/live" for each in others]
        listeners = [asyncio.create_task(listen(client.socket(path))) for path in feeds]
        taps = (tap(client, each, index * TAP_SECONDS / len(others), over) for index, each in enumerate(others))
        tappers = list(map(asyncio.create_task, taps))
    await asyncio.sleep(TAP_SECONDS)
    spent, began = client.cpu_seconds(), time.perf_counter()
    figures.verdicts.append(await time_verdicts(client, film))
    figures.cores.append((client.cpu_seconds() - spent) / (time.perf_counter() - began))
    over.set()
    for answers in await asyncio.gather(*tappers):
        figures.taps += answers
    for task in listeners:
        if task.done():
            raise RuntimeError("a pair or a spectator was dropped") from task.exception()
        task.cancel()


def spread(values: Sequence[float]) -> str:
    return (
        f"{len(values)} with a median of {statistics.median(values):.3f}, from {min(values):.3f} to {max(values):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=6, help="of the clip, for each of the two cases")
    runs, film = parser.parse_args().runs, load_film()
    terms = tomllib.loads((SAMPLES / "demo.toml").read_text("utf-8"))
    cases = {False: Figures(), True: Figures()}
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as client:
        client.call("PUT", "/camera", {"kind": "phone"})
        client.call("PUT", "/camera/field", {"points": terms["field"], "size": terms["field_size"]})
        asyncio.run(evening(client, film, False, Figures()))  # loads the models
        for run in range(runs):  # in turn, so that whatever else the computer does slows both alike
            for loaded in (False, True) if run % 2 else (True, False):
                asyncio.run(evening(client, film, loaded, cases[loaded]))
    for loaded, figures in cases.items():
        print("with the club" if loaded else "alone")
        for number, seconds in zip(RESTS, zip(*figures.verdicts, strict=True), strict=True):
            print(f"  seconds to the verdict of the {SLAMS[number]['kind']}: {spread(seconds)}")
        print(f"  cores that the server used: {spread(figures.cores)}")
    print(f"seconds to answer a tap, of which none was lost: {spread(cases[True].taps)}")


if __name__ == "__main__":
    main()
