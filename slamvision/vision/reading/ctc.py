"""How likely the recogniser's frames make a spelling, over all ways of aligning it."""

from collections.abc import Sequence

import numpy as np

from slamvision.arrays import Array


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
