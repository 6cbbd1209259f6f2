"""Blurs QR codes in a video, where the close search would be too slow for every frame."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.reports.qr_blur import blur, codes_in, codes_on, small_codes_in

SEARCH_SECONDS = 0.25  # between close searches; what one finds is also blurred in the frames since the last
HOLD_SECONDS = 2.0  # a code stays blurred this long, as decoders find it in one frame and miss it in the next
SAME_PLACE = 0.1  # of a code's size
MOST_FRAMES = 16  # wait for one search; bounds the memory at high frame rates


def blurred_frames(
    frames: Iterable[tuple[float, Picture]], faces_at: Callable[[float, Picture], Sequence[Ellipse]]
) -> Iterator[tuple[float, Picture]]:
    """Changes the pictures in place. `faces_at` gives the discs that are known to lie in a frame."""
    held: deque[tuple[float, Array]] = deque()
    for batch in _batches(frames):
        time, last = batch[-1]
        faces = faces_at(time, last)
        found = [*small_codes_in(last, faces), *codes_on(last, faces)]
        for code in found + [code for _, picture in batch for code in codes_in(picture, faces)]:
            held = deque((seen, old) for seen, old in held if not _at_same_place(old, code))
            held.append((time, code))
        while held and held[0][0] < time - HOLD_SECONDS:
            held.popleft()
        for frame in batch:
            blur(frame[1], (code for _, code in held))
            yield frame


def _batches(frames: Iterable[tuple[float, Picture]]) -> Iterator[list[tuple[float, Picture]]]:
    batch: list[tuple[float, Picture]] = []
    for frame in frames:
        batch.append(frame)
        if frame[0] - batch[0][0] >= SEARCH_SECONDS or len(batch) >= MOST_FRAMES:
            yield batch
            batch = []
    if batch:
        yield batch


def _at_same_place(one: Array, other: Array) -> bool:
    return bool(abs(one - other).max() < SAME_PLACE * (one.max(axis=0) - one.min(axis=0)).max())
