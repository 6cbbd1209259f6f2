"""The values that a printed number may have, given what was read and what may be hidden beside it."""

from collections.abc import Collection
from functools import cache

import numpy as np

from slamvision.arrays import Array
from slamvision.tracks import Track
from slamvision.vision.reading.alphabet import BLANK, SPACE, SYMBOLS
from slamvision.vision.reading.ctc import Spellings
from slamvision.vision.reading.face import Face
from slamvision.vision.reading.recogniser import Line
from slamvision.vision.reading.tokens import Token

USUAL = (50, 100, 150, 200, 500)
VALUES = np.array([value for value in range(5, 10_000, 5) if value < 1000 or value % 10 == 0 or value % 25 == 0])
LOOK_ALIKES = {"0": "OÓQD", "1": "IL!", "2": "ZŻŹ", "5": "SŚ", "8": "B"}
TEMPER = 0.9  # power of the recogniser's likelihoods, which real print will not bear out in full
NO_VALUE = 0.02  # prior weight, beside a usual value's 1, of digits that spell no value
VOUCHED = 0.5  # the same, of an unusual value that the pool or catalog holds
DROPPED = 0.01  # chance that a digit in plain view at one end goes unread
UNREAD_INK = 0.3  # the same, where the detector saw text run on past the digits


def value_chances(face: Face, line: Line, number: Token, expected: Collection[int] = ()) -> Array:
    """The chance of each of VALUES. The rest of 1 is the chance that the digits spell none of them."""
    frames = _digit_frames(line, number)
    read = _spellings().likelihoods(frames) ** TEMPER
    track = line.track_of(number.start, number.end)
    pitch = track.length / len(number.text)
    before, after = (_hidden(face, track, side * (track.length + pitch) / 2, pitch) for side in (-1, 1))
    run_on = 1.3 * pitch + 0.25 * track.height
    if number.start == 0 and line.along(0) + line.track.length / 2 > run_on:
        before = max(before, UNREAD_INK)
    if number.end == len(line.text) and line.track.length / 2 - line.along(-1) > run_on:
        after = max(after, UNREAD_INK)
    headless = _spellings(1, None).likelihoods(frames) ** TEMPER * (VALUES >= 100)
    tailless = _spellings(0, -1).likelihoods(frames) ** TEMPER * (VALUES >= 100)
    dropped = DROPPED + (1 - line.confidence) / 4  # a line that is hard to read loses digits a little more often
    weights = read + max(before, dropped) * headless + max(after, dropped) * tailless
    # A digit that is partly covered may be another, however surely it was read.
    places = (np.arange(len(number.text)) + 0.5) * pitch - track.length / 2
    covered = max(_hidden(face, track, float(place), pitch) for place in places)
    nearest = int(VALUES[read.argmax()])
    weights += 0.5 * covered * read.max() * _one_digit_off(nearest)
    # A hint vouches only for what was read, so it cannot bring a value in.
    weights *= _prior(vouched=nearest if nearest in expected else None)
    literal = float(frames.max(axis=1).prod()) ** TEMPER
    unexplained = max(literal - float(read.max()), 0.0) * NO_VALUE + 1e-5
    chances: Array = weights / (weights.sum() + unexplained)
    return chances


def _prior(vouched: int | None) -> Array:
    weights = np.select(
        [np.isin(VALUES, USUAL), VALUES % 50 == 0, (VALUES % 10 == 0) | (VALUES % 25 == 0)], [1, 0.08, 0.02], 0.002
    )
    weights[VALUES > 1000] *= 0.1
    return np.where(vouched == VALUES, np.maximum(weights, VOUCHED), weights)


def _one_digit_off(value: int) -> Array:
    differing = sum((VALUES // 10**place % 10 != value // 10**place % 10).astype(int) for place in range(4))
    near: Array = (differing == 1) & (np.log10(VALUES).astype(int) == len(str(value)) - 1)
    return near


def _hidden(face: Face, track: Track, along: float, pitch: float) -> float:
    """The chance that a digit at this distance along the track would not be seen whole."""
    cell = track.places(along + np.linspace(-0.4, 0.4, 5) * pitch, np.linspace(-0.28, 0.28, 5) * track.height)
    return float(np.clip((0.9 - face.shown(cell).mean()) / 0.4, 0, 1))


def _digit_frames(line: Line, number: Token) -> Array:
    """The frames between the number's neighbours, as the chances of a blank and of the ten digits."""
    first = line.peaks[number.start - 1] + 1 if number.start else 0
    last = line.peaks[number.end] if number.end < len(line.text) else len(line.frames)
    frames = line.frames[first:last]
    columns = [frames[:, BLANK] + frames[:, SPACE]]
    for digit in "0123456789":
        columns.append(frames[:, [SYMBOLS.index(each) for each in digit + LOOK_ALIKES.get(digit, "")]].sum(axis=1))
    chances = np.stack(columns, axis=1).astype(float)
    outside = np.ones(len(frames), bool)
    outside[line.peaks[number.start] - first : line.peaks[number.end - 1] - first + 1] = False
    chances[outside, 0] = 1 - chances[outside, 1:].sum(axis=1)  # a neighbouring letter may spill over
    return chances.clip(1e-7, 1)


@cache
def _spellings(start: int = 0, end: int | None = None) -> Spellings:
    return Spellings([[int(digit) + 1 for digit in str(value)[start:end]] for value in VALUES])
