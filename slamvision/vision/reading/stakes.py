"""With the stakes known, the question is which of a few values a number is. A digit or two may answer it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from slamvision.arrays import Array
from slamvision.vision.reading.face import FlatFace
from slamvision.vision.reading.power import (
    BARE,
    DROPPED,
    Figure,
    NumberRole,
    PowerFinder,
    Spellings,
    digit_frames,
    figures_in,
    hidden_chance,
)
from slamvision.vision.reading.recogniser import TokenKind, recognise, tokens_of
from slamvision.vision.reading.transcript import Transcript, same_place

CUTS = ((1.0, True), (0.88, False), (1.2, True))  # heights of the further strips, and whether each is in grey
TEMPER = 0.5  # power of the likelihoods; a low one lets a value compete that a stroke of noise has spoiled


def stake_fits(transcript: Transcript, finder: PowerFinder, stakes: Collection[int]) -> dict[int, float]:
    """For each staked POWER, from 0 to 1: how well it explains the number that is likeliest to be the POWER."""
    face, values = transcript.face, sorted(stakes)
    claims = [
        (BARE if _follows_cut_label(figure) else finder.chance_of_role(figure), figure)
        for figure in finder.figures(least_digits=1)
    ]
    role, figure = max(claims, key=lambda claim: claim[0] * claim[1].track.height, default=(0.0, None))
    if figure is None or not role:
        return {}
    track = figure.line.track
    lines = [recognise(face, replace(track, height=track.height * height), grey=grey) for height, grey in CUTS]
    heard = [figure, *(each for line in lines for each in figures_in(line, 1) if same_place(each.track, figure.track))]
    fits = role * np.mean([_fits(face, each, values) for each in heard], axis=0)
    return dict(zip(values, fits.tolist(), strict=True))


def _follows_cut_label(figure: Figure) -> bool:
    first, *others = tokens_of(figure.line.plain)
    is_tail = first.kind is TokenKind.WORD and len(first.text) > 1 and "POWER".endswith(first.text)
    return is_tail and others[:1] == [figure.token] and figure.role is not NumberRole.OTHER_FIGURE


def _fits(face: FlatFace, figure: Figure, values: list[int]) -> Array:
    """Each value may show whole, or lack digits at an end where the face is covered."""
    frames, track = digit_frames(figure.line, figure.token), figure.track
    pitch = track.length / len(figure.token.text)
    before, after = (
        max(DROPPED, hidden_chance(face, track, side * (track.length + pitch) / 2, pitch)) for side in (-1, 1)
    )
    literal, fits = frames.max(axis=1).prod(), []
    for digits in map(str, values):
        spans = [(start, end) for start in range(len(digits)) for end in range(start + 1, len(digits) + 1)]
        spellings = Spellings([[int(digit) + 1 for digit in digits[start:end]] for start, end in spans])
        lacking = [before ** (start > 0) * after ** (end < len(digits)) for start, end in spans]
        fits.append((np.minimum(spellings.likelihoods(frames) / literal, 1) ** TEMPER * lacking).max())
    return np.array(fits)
