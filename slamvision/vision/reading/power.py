"""Decides which printed number is the POWER, and how sure its value is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from slamvision.arrays import Array
from slamvision.tracks import Track
from slamvision.vision.reading.digits import VALUES, value_chances
from slamvision.vision.reading.recogniser import Line
from slamvision.vision.reading.tokens import Kind, Token, tokens_of
from slamvision.vision.reading.transcript import Transcript, same_place
from slamvision.vision.reading.vocabulary import SMALL_PRINT

LABELLED = 0.998  # chance that a number is the POWER, with its label beside it
BARE = 0.96  # the same, for a big number that stands alone
AMONG_WORDS = 0.8  # and for a big one that shares its line with a name
SMALL, BIG = 0.13, 0.27  # radii of track height; a bare number's chance rises from nothing between them
LABEL_REACH = 1.3  # sums of both heights; a label further from a number is not its own
DOUBTFUL = 0.9  # chance of a letter
LEAST_CHANCE = 0.002  # smaller ones are not reported
_YEAR = re.compile(r"19[89]\d|20[0-4]\d")


class Role(Enum):
    LABELLED = auto()
    BARE = auto()
    AMONG_WORDS = auto()
    OTHER_FIGURE = auto()


@dataclass(frozen=True, eq=False)
class Figure:
    line: Line
    token: Token
    track: Track
    role: Role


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

    def best(self) -> PrintedPower:
        lines = self._transcript.lines
        figures = _with_loose_labels([figure for line in lines for figure in _figures(line)], lines)
        rivals = [figure for line in self._transcript.readings if line not in lines for figure in _figures(line)]
        figures = [figure for figure in figures if figure.role is not Role.OTHER_FIGURE]
        values = [self._agreed(figure, rivals) for figure in figures]
        if not figures:
            return PrintedPower({})
        roles = np.array([self._chance_of_role(figure) for figure in figures])
        sizes = np.array([figure.track.height for figure in figures])
        claims = roles / (1 - roles) * sizes**2 * [each.sum() + 0.01 for each in values] + 1e-12
        chances = (claims / claims.sum() * roles) @ np.array(values)
        first = figures[int(claims.argmax())]
        likely = {int(VALUES[at]): float(chances[at]) for at in np.argsort(-chances)[:12] if chances[at] > LEAST_CHANCE}
        return PrintedPower(likely, bool(likely) and first.role is Role.LABELLED, first)

    def _chance_of_role(self, figure: Figure) -> float:
        if figure.role is Role.LABELLED:
            return LABELLED
        if _YEAR.fullmatch(figure.token.text) and (figure.token.text != "2000" or figure.track.height < BIG):
            return 0.0
        size = float(np.clip((figure.track.height - SMALL) / (BIG - SMALL), 0, 1))
        tokens = [token for line in self._transcript.lines for token in tokens_of(line.plain)]
        label_elsewhere = any(token.kind is Kind.POWER_LABEL for token in tokens)
        # The true POWER, or this number's own label, may lie in the part that is hidden.
        seen = min(1.0, self._transcript.face.shown_share + 0.05)
        return (BARE if figure.role is Role.BARE else AMONG_WORDS) * size * seen * (0.85 if label_elsewhere else 1)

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


def _figures(line: Line) -> list[Figure]:
    tokens = [token for token in tokens_of(line.plain) if token.text not in ".:=-,()'!?"]
    return [
        Figure(line, token, line.track_of(token.start, token.end), _role(line, tokens, index))
        for index, token in enumerate(tokens)
        if token.kind is Kind.NUMBER and len(token.text) > 1
    ]


def _role(line: Line, tokens: Sequence[Token], index: int) -> Role:
    """What a number is, going by its own line."""

    def kind(step: int) -> Kind | None:
        return tokens[index + step].kind if 0 <= index + step < len(tokens) else None

    def text(step: int) -> str:
        return tokens[index + step].text if kind(step) else ""

    if text(-1) in ("#", "/", "©") or text(1) in ("/", "%", "#"):
        return Role.OTHER_FIGURE
    if kind(-1) is Kind.POWER_LABEL or (text(-1) in ("•", "+") and kind(-2) is Kind.POWER_LABEL):
        takes_both = kind(-2) is Kind.NUMBER and kind(1) is Kind.OTHER_LABEL  # "200 POWER 30 BP"
        return Role.OTHER_FIGURE if takes_both else Role.LABELLED
    if kind(-1) is Kind.WORD and _is_blurred_moc(line, tokens[index - 1]):
        return Role.LABELLED
    if kind(-1) is Kind.OTHER_LABEL and kind(-2) is not Kind.NUMBER:
        return Role.OTHER_FIGURE
    if kind(1) is Kind.POWER_LABEL and (kind(2) is not Kind.NUMBER or kind(3) is Kind.OTHER_LABEL):
        return Role.LABELLED
    labels = Kind.OTHER_LABEL in (kind(-1), kind(1)) or kind(1) is Kind.POWER_LABEL
    if labels or text(0)[0] in "0O" or SMALL_PRINT.search(line.plain):
        return Role.OTHER_FIGURE
    return Role.AMONG_WORDS if any(len(each.text) > 1 for each in tokens if each is not tokens[index]) else Role.BARE


def _is_blurred_moc(line: Line, word: Token) -> bool:
    """So short a label is one letter from many names, so the letter that differs must be in doubt."""
    wrong = [at for at, (read, meant) in enumerate(zip(word.text, "MOC", strict=False), word.start) if read != meant]
    return len(word.text) == 3 and len(wrong) == 1 and bool(line.sureness[wrong[0]] < DOUBTFUL)


def _with_loose_labels(figures: list[Figure], lines: Sequence[Line]) -> list[Figure]:
    """Gives each label that has no number in its line to a bare number nearby."""
    pairs = []
    for line in lines:
        tokens = tokens_of(line.plain)
        if any(token.kind is Kind.NUMBER and len(token.text) > 1 for token in tokens):
            continue
        for label in (token for token in tokens if token.kind in (Kind.POWER_LABEL, Kind.OTHER_LABEL)):
            track = line.track_of(label.start, label.end)
            for index, figure in enumerate(figures):
                gap = float(track.distances(figure.track).min()) / (track.height + figure.track.height)
                if figure.role is Role.BARE and gap < (LABEL_REACH if label.kind is Kind.POWER_LABEL else 0.8):
                    pairs.append((gap, index, line, label))
    figures, used = list(figures), set()
    for _, index, line, label in sorted(pairs, key=lambda pair: pair[0]):
        figure = figures[index]
        if figure.role is Role.BARE and (line, label) not in used:
            used.add((line, label))
            role = Role.LABELLED if label.kind is Kind.POWER_LABEL else Role.OTHER_FIGURE
            figures[index] = Figure(figure.line, figure.token, figure.track, role)
    return figures
