"""The enrolled faces, and what a sighting's likeness to them is worth."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from slamvision.sighting import Likeness, Look
from slamvision.vision.matching.alignment import turn_scores
from slamvision.vision.matching.comparison import Comparison, compare
from slamvision.vision.matching.faces import Face

SHORTLIST = 6  # faces that are aligned, however large the gallery
HOPELESS = 0.5  # correlation after rough alignment
FAR_BEHIND = 0.25  # of correlation before alignment

# From correlations to nats, set on generated tables.
EVEN_FIT = 0.62  # an unrelated face and the right one reach it equally often
EVEN_FIT_HIDDEN = 0.16  # more for a face that is all hidden, as a small part fits many faces
FIT_SLOPE = 40.0
EVEN_FLAW = 0.42
FLAW_SLOPE = 16.0
MOST_KINSHIP = 10.0
MOST_IDENTITY = 5.0  # beyond kinship


@dataclass(frozen=True, eq=False)
class Entry:
    design: int | None  # None for the Slammer
    look: Look
    face: Face


def weigh(comparison: Comparison, share: float, look: Look) -> tuple[float, float]:
    """Kinship and identity, as a Likeness holds them."""
    even = EVEN_FIT + EVEN_FIT_HIDDEN * (1 - share)
    kinship = min(MOST_KINSHIP, FIT_SLOPE * (comparison.fit - even))
    # A reverse differs from its siblings in a few letters, so one flaw tells; on a front it is a scratch.
    least = -5.0 if look is Look.REVERSE else -2.0
    flawless = min(MOST_IDENTITY * share**2, max(least, FLAW_SLOPE * (EVEN_FLAW - comparison.flaw)))
    return kinship, kinship + flawless - comparison.lag


class Gallery:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = tuple(entries)
        self._spectra = np.stack([entry.face.spectrum for entry in entries], axis=1) if entries else None

    def likenesses(self, face: Face, also: Collection[int] = ()) -> tuple[Likeness, ...]:
        """Best first. `also` names designs that another witness points at, which join the shortlist."""
        if self._spectra is None:
            return ()
        scores = turn_scores(face, self._spectra).max(axis=1)
        nearest = [i for i in np.argsort(-scores)[:SHORTLIST].tolist() if scores[i] > scores.max() - FAR_BEHIND]
        asked = [i for i, entry in enumerate(self.entries) if entry.design in also] if also else []
        entries = [self.entries[i] for i in dict.fromkeys(nearest + asked[: 2 * SHORTLIST])]
        found = [
            Likeness(entry.design, entry.look, *weigh(comparison, face.share, entry.look))
            for entry, comparison in zip(
                entries, compare(face, [entry.face for entry in entries], HOPELESS), strict=True
            )
            if comparison
        ]
        return tuple(sorted(found, key=lambda likeness: -likeness.identity))
