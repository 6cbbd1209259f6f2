"""Decides which printed number is the POWER, and which values it may have."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import numpy as np

from slamvision.arrays import Array
from slamvision.text_tracks import Track
from slamvision.vision.reading.alphabet import BLANK, SMALL_PRINT, SPACE, SYMBOLS
from slamvision.vision.reading.face import FlatFace
from slamvision.vision.reading.recogniser import Line, Token, TokenKind, tokens_of
from slamvision.vision.reading.transcript import Transcript, same_place

USUAL = (50, 100, 150, 200, 500)
VALUES = np.array([value for value in range(5, 10_000, 5) if value < 1000 or value % 10 == 0 or value % 25 == 0])
LOOK_ALIKES = {"0": "OÓQD", "1": "IL!", "2": "ZŻŹ", "5": "SŚ", "8": "B"}
TEMPER = 0.9  # power of the recogniser's likelihoods, which real print will not bear out in full
NO_VALUE = 0.02  # prior weight, beside a usual value's 1, of digits that spell no value
VOUCHED = 0.5  # the same, of an unusual value that the pool or catalog holds
DROPPED = 0.01  # chance that a digit in plain view at one end goes unread
UNREAD_INK = 0.3  # the same, where the detector saw text run on past the digits

LABELLED = 0.998  # chance that a number is the POWER, with its label beside it
BARE = 0.96  # the same, for a big number that stands alone
AMONG_WORDS = 0.8  # and for a big one that shares its line with a name
SMALL, BIG = 0.13, 0.27  # radii of track height; a bare number's chance rises from nothing between them
LABEL_REACH = 1.3  # sums of both heights; a label further from a number is not its own
DOUBTFUL = 0.9  # chance of a letter
LEAST_CHANCE = 0.002  # smaller ones are not reported
_YEAR = re.compile(r"19[89]\d|20[0-4]\d")


class Spellings:
    """Sequences of column numbers, scored all at once. Column 0 is the blank."""

    def __init__(self, spellings: Sequence[Sequence[int]]) -> None:
        self._ends = np.array([2 * len(spelling) for spelling in spellings])
        self._states = np.zeros((self._ends.max() + 1, len(spellings)), int)
        for states, spelling in zip(self._states.T, spellings, strict=True):
            states[1 : 2 * len(spelling) : 2] = spelling
        self._may_skip = self._states[3::2] != self._states[1:-2:2]

    def likelihoods(self, frames: Array) -> Array:
        reached = np.zeros(self._states.shape)
        reached[0] = 1
        for frame in frames:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[3::2] += before[1:-2:2] * self._may_skip
            reached *= frame[self._states]
        each = np.arange(len(self._ends))
        total: Array = reached[self._ends, each] + reached[self._ends - 1, each]
        return total


def value_chances(face: FlatFace, line: Line, number: Token, expected: Collection[int] = ()) -> Array:
    """The chance of each of VALUES. The rest of 1 is the chance that the digits spell none of them."""
    frames = digit_frames(line, number)
    read = _spellings().likelihoods(frames) ** TEMPER
    track = line.track_of(number.start, number.end)
    pitch = track.length / len(number.text)
    before, after = (hidden_chance(face, track, side * (track.length + pitch) / 2, pitch) for side in (-1, 1))
    run_on = 1.3 * pitch + 0.25 * track.height
    if number.start == 0 and line.along(0) + line.track.length / 2 > run_on:
        before = max(before, UNREAD_INK)
    if number.end == len(line.text) and line.track.length / 2 - line.along(-1) > run_on:
        after = max(after, UNREAD_INK)
    before = max(before, _taken_for_sign(line, number))
    headless = _spellings(1, None).likelihoods(frames) ** TEMPER * (VALUES >= 100)
    tailless = _spellings(0, -1).likelihoods(frames) ** TEMPER * (VALUES >= 100)
    dropped = DROPPED + (1 - line.confidence) / 4  # a line that is hard to read loses digits a little more often
    weights = read + max(before, dropped) * headless + max(after, dropped) * tailless
    # A digit that is partly covered may be another, however surely it was read.
    places = (np.arange(len(number.text)) + 0.5) * pitch - track.length / 2
    covered = max(hidden_chance(face, track, float(place), pitch) for place in places)
    nearest = int(VALUES[read.argmax()])
    weights += 0.5 * covered * read.max() * _one_digit_off(nearest)
    # A hint vouches only for what was read, so it cannot bring a value in.
    weights *= _prior(vouched=nearest if nearest in expected else None)
    literal = float(frames.max(axis=1).prod()) ** TEMPER
    unexplained = max(literal - float(read.max()), 0.0) * NO_VALUE + 1e-5
    chances: Array = weights / (weights.sum() + unexplained)
    return chances


def _taken_for_sign(line: Line, number: Token) -> float:
    """The chance that what was read just before the digits is their first. In small print a 1 is much like a colon."""
    if not (head := line.plain[: number.start].rstrip()):
        return 0.0
    return float(line.frames[line.peaks[len(head) - 1], [SYMBOLS.index(each) for each in "1" + LOOK_ALIKES["1"]]].sum())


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


def hidden_chance(face: FlatFace, track: Track, along: float, pitch: float) -> float:
    """The chance that a digit at this distance along the track would not be seen whole."""
    cell = track.places(along + np.linspace(-0.4, 0.4, 5) * pitch, np.linspace(-0.28, 0.28, 5) * track.height)
    return float(np.clip((0.9 - face.shown(cell).mean()) / 0.4, 0, 1))


def digit_frames(line: Line, number: Token) -> Array:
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


class NumberRole(Enum):
    LABELLED = auto()
    BARE = auto()
    AMONG_WORDS = auto()
    OTHER_FIGURE = auto()


@dataclass(frozen=True, eq=False)
class Figure:
    line: Line
    token: Token
    track: Track
    role: NumberRole


@dataclass(frozen=True)
class PrintedPower:
    chances: dict[int, float]
    labelled: bool = False
    figure: Figure | None = None

    @property
    def sureness(self) -> float:
        return max(self.chances.values(), default=0.0)


class PowerFinder:
    def __init__(self, transcript: Transcript, expected: Collection[int]) -> None:
        self._transcript = transcript
        self._expected = expected
        self._values: dict[tuple[Line, Token], Array] = {}

    @property
    def has_label(self) -> bool:
        tokens = (token for line in self._transcript.lines for token in tokens_of(line.plain))
        return any(token.kind is TokenKind.POWER_LABEL for token in tokens)

    def figures(self, least_digits: int = 2) -> list[Figure]:
        """The numbers that may be the POWER."""
        lines = self._transcript.lines
        figures = _with_loose_labels([figure for line in lines for figure in figures_in(line, least_digits)], lines)
        return [figure for figure in figures if figure.role is not NumberRole.OTHER_FIGURE]

    def best(self) -> PrintedPower:
        lines, figures = self._transcript.lines, self.figures()
        rivals = [figure for line in self._transcript.readings if line not in lines for figure in figures_in(line)]
        values = [self._agreed(figure, rivals) for figure in figures]
        if not figures:
            return PrintedPower({})
        roles = np.array([self.chance_of_role(figure) for figure in figures])
        sizes = np.array([figure.track.height for figure in figures])
        claims = roles / (1 - roles) * sizes**2 * [each.sum() + 0.01 for each in values] + 1e-12
        chances = (claims / claims.sum() * roles) @ np.array(values)
        first = figures[int(claims.argmax())]
        likely = {int(VALUES[at]): float(chances[at]) for at in np.argsort(-chances)[:12] if chances[at] > LEAST_CHANCE}
        return PrintedPower(likely, bool(likely) and first.role is NumberRole.LABELLED, first)

    def chance_of_role(self, figure: Figure) -> float:
        if figure.role is NumberRole.LABELLED:
            return LABELLED
        if _YEAR.fullmatch(figure.token.text) and (figure.token.text != "2000" or figure.track.height < BIG):
            return 0.0
        size = float(np.clip((figure.track.height - SMALL) / (BIG - SMALL), 0, 1))
        # The true POWER, or this number's own label, may lie in the part that is hidden.
        seen = min(1.0, self._transcript.face.shown_share + 0.05)
        return (BARE if figure.role is NumberRole.BARE else AMONG_WORDS) * size * seen * (0.85 if self.has_label else 1)

    def _agreed(self, figure: Figure, rivals: Sequence[Figure]) -> Array:
        """The values of one number from all its readings, which share their pixels and so count for less than many."""
        others = [rival for rival in rivals if same_place(rival.track, figure.track)]
        heard = [figure, *(each for each in others if self._values_of(each).sum() > 0.5)]
        opinions = np.array([self._values_of(each) for each in heard])
        mean: Array = np.average(opinions, axis=0, weights=[_say(each, figure) for each in heard])
        if len(opinions) > 1 and opinions[:, mean.argmax()].min() > 0.85:
            doubt = 1 - mean.max()
            mean = mean * 0.4
            mean[mean.argmax()] = 1 - 0.4 * doubt
        return mean

    def _values_of(self, figure: Figure) -> Array:
        key = figure.line, figure.token
        if key not in self._values:
            self._values[key] = value_chances(self._transcript.face, *key, self._expected)
        return self._values[key]


def _say(reading: Figure, main: Figure) -> float:
    """The weight of one reading of a number. Digits are lost far more often than they are made up."""
    digits, main_digits = reading.token.text, main.token.text
    if digits != main_digits and main_digits in digits:
        return reading.line.confidence**2
    return reading.line.confidence**8 * (0.25 if digits != main_digits and digits in main_digits else 1)


def figures_in(line: Line, least_digits: int = 2) -> list[Figure]:
    tokens = [token for token in tokens_of(line.plain) if token.text not in ".:=-,()'!?"]
    return [
        Figure(line, token, line.track_of(token.start, token.end), _role(line, tokens, index))
        for index, token in enumerate(tokens)
        if token.kind is TokenKind.NUMBER and len(token.text) >= least_digits
    ]


def _role(line: Line, tokens: Sequence[Token], index: int) -> NumberRole:
    """What a number is, going by its own line."""

    def kind(step: int) -> TokenKind | None:
        return tokens[index + step].kind if 0 <= index + step < len(tokens) else None

    def text(step: int) -> str:
        return tokens[index + step].text if kind(step) else ""

    if text(-1) in ("#", "/", "©") or text(1) in ("/", "%", "#"):
        return NumberRole.OTHER_FIGURE
    if kind(-1) is TokenKind.POWER_LABEL or (text(-1) in ("•", "+") and kind(-2) is TokenKind.POWER_LABEL):
        takes_both = kind(-2) is TokenKind.NUMBER and kind(1) is TokenKind.OTHER_LABEL  # "200 POWER 30 BP"
        return NumberRole.OTHER_FIGURE if takes_both else NumberRole.LABELLED
    if kind(-1) is TokenKind.WORD and _is_blurred_moc(line, tokens[index - 1]):
        return NumberRole.LABELLED
    if kind(-1) is TokenKind.OTHER_LABEL and kind(-2) is not TokenKind.NUMBER:
        return NumberRole.OTHER_FIGURE
    if kind(1) is TokenKind.POWER_LABEL and (kind(2) is not TokenKind.NUMBER or kind(3) is TokenKind.OTHER_LABEL):
        return NumberRole.LABELLED
    labels = TokenKind.OTHER_LABEL in (kind(-1), kind(1)) or kind(1) is TokenKind.POWER_LABEL
    if labels or text(0)[0] in "0O" or SMALL_PRINT.search(line.plain):
        return NumberRole.OTHER_FIGURE
    return (
        NumberRole.AMONG_WORDS
        if any(len(each.text) > 1 for each in tokens if each is not tokens[index])
        else NumberRole.BARE
    )


def _is_blurred_moc(line: Line, word: Token) -> bool:
    """So short a label is one letter from many names, so the letter that differs must be in doubt."""
    wrong = [at for at, (read, meant) in enumerate(zip(word.text, "MOC", strict=False), word.start) if read != meant]
    return len(word.text) == 3 and len(wrong) == 1 and bool(line.sureness[wrong[0]] < DOUBTFUL)


def _with_loose_labels(figures: list[Figure], lines: Sequence[Line]) -> list[Figure]:
    """Gives each label that has no number in its line to a bare number nearby."""
    pairs = []
    for line in lines:
        tokens = tokens_of(line.plain)
        if any(token.kind is TokenKind.NUMBER and len(token.text) > 1 for token in tokens):
            continue
        for label in (token for token in tokens if token.kind in (TokenKind.POWER_LABEL, TokenKind.OTHER_LABEL)):
            track = line.track_of(label.start, label.end)
            for index, figure in enumerate(figures):
                gap = float(track.distances(figure.track).min()) / (track.height + figure.track.height)
                if figure.role is NumberRole.BARE and gap < (
                    LABEL_REACH if label.kind is TokenKind.POWER_LABEL else 0.8
                ):
                    pairs.append((gap, index, line, label))
    figures, used = list(figures), set()
    for _, index, line, label in sorted(pairs, key=lambda pair: pair[0]):
        figure = figures[index]
        if figure.role is NumberRole.BARE and (line, label) not in used:
            used.add((line, label))
            role = NumberRole.LABELLED if label.kind is TokenKind.POWER_LABEL else NumberRole.OTHER_FIGURE
            figures[index] = Figure(figure.line, figure.token, figure.track, role)
    return figures
