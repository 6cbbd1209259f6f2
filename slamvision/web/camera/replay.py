"""The last slam in slow motion. It is kept in memory only."""

from collections import deque
from io import BytesIO
from itertools import pairwise

from PIL import Image

from slamvision.arrays import Picture
from slamvision.capture.frame import Frame
from slamvision.web.camera.pictures import FieldCrop, shrunk

SECONDS = 2.0  # before the rest: the aim, the hit and the flight
MOST_FRAMES = 120
SIDE = 420  # pixels
SLOWDOWN = 4
LAST_FRAME_MS = 1500


class Replay:
    def __init__(self) -> None:
        self._recent = deque[tuple[float, Picture]](maxlen=MOST_FRAMES)
        self._slam: list[tuple[float, Picture]] = []

    @property
    def is_ready(self) -> bool:
        return len(self._slam) > 1

    def add(self, frame: Frame, crop: FieldCrop) -> None:
        self._recent.append((frame.time, shrunk(crop.of(frame.picture), SIDE)))
        while self._recent[0][0] < frame.time - SECONDS:
            self._recent.popleft()

    def keep(self) -> None:
        """What was added lately was a slam."""
        self._slam = list(self._recent)

    def forget(self) -> None:
        self._recent.clear()

    def erase(self) -> None:
        """The slam that was kept."""
        self._slam = []

    def as_webp(self) -> bytes:
        slam, file = self._slam, BytesIO()
        first, *rest = (Image.fromarray(picture[..., ::-1]) for _, picture in slam)
        delays = [round(1000 * SLOWDOWN * (later - time)) for (time, _), (later, _) in pairwise(slam)]
        first.save(file, "WEBP", save_all=True, append_images=rest, duration=[*delays, LAST_FRAME_MS], method=0)
        return file.getvalue()
