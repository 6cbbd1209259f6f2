"""How much each piece of evidence counts. `scripts/fit_weights.py` fits it, and it is stored beside the models."""

import json
from dataclasses import dataclass
from functools import cache

from slamvision.bundled_files import MODELS
from slamvision.errors import InputError

WEIGHTS_FILE = MODELS / "weights.json"


@dataclass(frozen=True)
class Weights:
    # What a thing is: nats for each nat that the models give, or for each unit of a measure.
    side: float  # on a face that is all hidden
    side_shown: float  # more on a whole one
    kind: float
    plain_front: float  # share of what the models take for a Slammer that is a front with simple art
    odd_size: float
    flat: float

    # For a reverse, from its print.
    labelled: float
    label: float  # the word POWER, where its number may be covered
    code: float
    number: float  # a round one; fronts and coins have numbers too
    staked_number: float

    # Against a reverse, from a face on which no POWER was found; each by how much of it could be read.
    no_power: float
    no_digit: float
    no_text: float
    named: float  # a name was read, so the print is legible
    little_text: float

    # Which POWER it is: the shares of chance that are added to what was read, and the power of their sum.
    unread: float
    misread: float
    stake_fit: float
    reading: float

    # Nats for each nat of a likeness.
    kinship: float
    identity: float
    resemblance: float


@cache
def fitted_weights() -> Weights:
    try:
        return Weights(**json.loads(WEIGHTS_FILE.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(WEIGHTS_FILE, "cannot read the judge's weights; install slamvision again") from error
