"""Weighs what the witnesses say of one sighting, in nats: natural logarithms of odds.

How much a witness counts is fitted. The numbers here bound it, or stand for faults that generated tables do not have.
"""

import math
import re
import statistics
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from slamvision.judge.setting import Known, PoolCount, Setting
from slamvision.judge.weights import Weights, fitted_weights
from slamvision.sighting import SURELY_THERE, Look, Reading, Sighting

PLAUSIBLE = 4.0  # a reading that is less likely than the best by under this, about 1 in 50, is a doubt

# The model has seen only synthetic discs, so on the side its word alone stays just short of certainty.
MODEL_ON_SIDE = 3.4
MODEL_ON_KIND = 6.0  # a Slammer or a coin differs from a printed disc far more than one side from the other
MODEL_ON_PRINT = 5.0  # likewise, on whether it is printed on the mat
BLURRED_PRINT = 1.5  # the most that is added to the reader's own odds there, as a 1 may blur into a 2
SIBLINGS_POWER = 1.0  # against a sibling's having one given POWER, and not the one that was read
OTHER_SERIES = 2.3  # the most that being unlike the other reverses says, as one in ten is of another series
SHARED_FRAME = 6.0  # the most that being like them says, as a front may be laid out as they are
LEGIBLE_RADII = (20.0, 36.0)  # pixels; from nothing read to nearly everything
WHOLE_FACE = 0.9  # share that shows, from which a label with no number is more often a misread name
CODED = 10.0
NO_MATCH = -5.0  # for an enrolled face that was not even near
MISLABELLED = 7.0  # against a face's being another disc than the catalog says
NAME_READ = 5.0
PHANTOM = 9.0  # against a whole sighting's being nothing; less, the less of it shows
STRANGER = 2.0  # the same, where all fronts are enrolled and it is like none of them
SIZE_SPREAD = 0.2  # log of the ratio of radii that perspective explains
NO_DISC = 0.1  # the models' chance; a front with plain art gets more
SIDES = (Look.FRONT, Look.REVERSE)
_DIGITS = re.compile(r"[OSIL]*\d[\dOSIL]*", re.IGNORECASE)  # with the letters that pass for them


def either(weights: Iterable[float]) -> float:
    weights = list(weights)
    best = max(weights, default=-math.inf)
    return best + math.log(sum(math.exp(weight - best) for weight in weights)) if best > -math.inf else best


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Without case, spaces and accents, which are often misread."""
    return "".join(c for c in unicodedata.normalize("NFD", name.casefold().replace("ł", "l")) if c.isalnum())


@lru_cache(maxsize=4096)
def similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, plain(first), plain(second)).ratio()


def usual_radius(sightings: Sequence[Sighting]) -> float | None:
    radii = [s.outline.radius for s in sightings if s.printed > 0.8 and (s.flat or 0) <= 0]
    return statistics.median(radii) if len(radii) >= 2 else None


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _models_on_looks(sighting: Sighting, weights: Weights) -> dict[Look, float]:
    chances = {look: max(chance, 1e-9) for look, chance in sighting.looks.items()}
    chances[Look.OTHER] += max(0.0, 1 - sum(chances.values()))
    chances[Look.FRONT] += weights.plain_front * (chances[Look.SLAMMER] + chances[Look.OTHER] / 4)
    disc, best_side = chances[Look.FRONT] + chances[Look.REVERSE], max(chances[side] for side in SIDES)
    least = -MODEL_ON_KIND * min(1.0, 0.3 + sighting.visible)
    nats = {look: max(weights.kind * math.log(chances[look]), least) for look in (Look.SLAMMER, Look.OTHER)}
    for side in SIDES:
        behind = (weights.side + weights.side_shown * sighting.visible) * math.log(best_side / chances[side])
        nats[side] = max(weights.kind * math.log(disc), least) - min(behind, MODEL_ON_SIDE)
    return nats


def _shifted(looks: dict[Look, float], for_reverse: float) -> dict[Look, float]:
    """Which side it is says nothing of whether it is a disc."""
    sides = {Look.FRONT: looks[Look.FRONT], Look.REVERSE: looks[Look.REVERSE] + for_reverse}
    gain = max(sides.values()) - max(looks[side] for side in SIDES)
    return {side: nats - gain for side, nats in sides.items()}


class Likelihoods:
    """How well one sighting fits each thing that it may be, in nats."""

    def __init__(
        self, sighting: Sighting, setting: Setting, disc_radius: float | None, weights: Weights | None = None
    ) -> None:
        self.sighting, self._setting, self._weights = sighting, setting, weights or fitted_weights()
        self.reading = sighting.reading or Reading()
        self._likenesses = {(like.design, like.look): like for like in reversed(sighting.likenesses)}
        ratio = math.log(sighting.outline.radius / disc_radius) if disc_radius else 0.0
        self.disc_sized = disc_radius is not None and abs(ratio) < SIZE_SPREAD
        self._odd_size = min(8.0, self._weights.odd_size * max(0.0, abs(ratio) - SIZE_SPREAD))
        self._looks = _models_on_looks(sighting, self._weights)
        if sighting.reading:
            self._looks[Look.REVERSE] += self._print_on_reverse()
        self._looks[Look.REVERSE] += min(
            SHARED_FRAME, max(-OTHER_SERIES, self._weights.resemblance * sighting.resemblance)
        )
        self._looks.update(_shifted(self._looks, sighting.hearsay.for_reverse))
        if any(similarity(line, "slammer") > 0.8 for line in self.reading.lines):
            self._looks[Look.SLAMMER] += NAME_READ
        for look in (*SIDES, Look.SLAMMER) if ratio < 0 else SIDES:
            self._looks[look] -= self._odd_size

    def _print_on_reverse(self) -> float:
        """For a reverse, from a POWER or a code; against it, from a legible face with neither."""
        sighting, reading, weights = self.sighting, self.reading, self._weights
        nats = weights.code * (reading.qr is not None)
        if reading.labelled:  # blurred words on a front may pass for the label, but then no number is plain
            return nats + weights.labelled * max([0.5, *reading.powers.values()])
        whole, text = _ramp(sighting.visible, 0.55, 0.85), "".join(reading.lines)
        # A bar and a ring in the art read as 10, from which the reader makes 100 by supposing a lost digit.
        numbers = (number for line in reading.lines for number in _DIGITS.findall(line.replace(" ", "")))
        longest = max(map(len, numbers), default=math.inf)
        powers = {p: chance * (1 - whole * (len(str(p)) > longest)) for p, chance in reading.powers.items()}
        read = max((chance for power, chance in powers.items() if power % 10 == 0), default=0.0)  # 95 is a collector's
        staked = max((powers.get(disc.power, 0.0) for disc in self._setting.pool or ()), default=0.0)
        nats += weights.number * read**2 + weights.staked_number * staked**2
        nats += weights.label * reading.has_label * (sighting.visible < WHOLE_FACE)
        if reading.qr or reading.has_label:
            return nats
        absence = (
            whole * (weights.no_power + weights.named * reading.name_confidence)
            + whole * weights.little_text * (sum(len(line) > 2 for line in reading.lines) <= 2)
            + sighting.visible * weights.no_digit * (not any(map(str.isdigit, text)))
            + sighting.visible * weights.no_text * (len(text) < 3)
        )
        doubted = 1 - 0.75 * _ramp(sighting.looks[Look.REVERSE], 0.6, 0.95)  # then it is the print that is too fine
        return nats - absence * (1 - read) * _ramp(sighting.outline.radius, *LEGIBLE_RADII) * doubted

    def flatness(self) -> float:
        """For its being printed on the mat, from its want of an edge and a shadow."""
        return min(MODEL_ON_PRINT, max(-MODEL_ON_PRINT, self._weights.flat * (self.sighting.flat or 0)))

    def portrait(self) -> float:
        """For a front that is printed on the mat, which may have any size."""
        if self.sighting.flat is None:
            return -math.inf
        is_learned = (None, Look.FRONT) in self._likenesses  # it comes back in every photo, as a disc does
        return (self.side if is_learned else self.look)(Look.FRONT) + self._odd_size + self.flatness()

    def look(self, look: Look) -> float:
        """For that kind of face, from the model and the print."""
        return self._looks[look]

    def phantom(self) -> float:
        """For nothing being there at all: a curve in the floor, or a second outline of another thing."""
        enrolled = [known for known in self._setting.designs if known.has_front or known.has_reverse]
        expected = bool(enrolled) and all(known.has_front for known in enrolled)
        return -(STRANGER if expected and not self._is_confirmed() else PHANTOM) * self.sighting.visible

    def is_dubious(self) -> bool:
        """The models doubt that a disc lies there, and no other witness says so."""
        sighting = self.sighting
        is_odd = self.flatness() > 0 or self._odd_size > PLAUSIBLE / 2 or sighting.looks[Look.OTHER] > sighting.printed
        return (sighting.real < SURELY_THERE or is_odd) and not self._is_confirmed(PLAUSIBLE)

    def may_be_scenery(self) -> bool:
        """Such as a dot on the mat, or a knee at the picture's edge, if nothing says that it came with the slam."""
        outline, (width, height) = self.sighting.outline, self._setting.size
        is_odd = self.sighting.printed < NO_DISC or min(outline.x, outline.y, width - outline.x, height - outline.y) < 0
        return is_odd and not self._setting.spares_left_out and not self._is_confirmed(PLAUSIBLE)

    def _is_confirmed(self, identity: float = 0.0) -> bool:
        """A face that was only learned from photos may be a pattern of the floor."""
        likenesses = self.sighting.likenesses
        if not self._setting.spares_left_out:
            likenesses = tuple(like for like in likenesses if like.design is not None or like.look is not Look.FRONT)
        return self.reading.labelled or any(like.identity > identity for like in likenesses)

    def kinship(self, side: Look) -> float:
        """For some disc that is laid out like an enrolled one, with this side up."""
        found = [self._weights.kinship * like.kinship for like in self.sighting.likenesses if like.look is side]
        slammer, has_sibling = self._likenesses.get((None, Look.SLAMMER)), (None, Look.REVERSE) in self._likenesses
        if side is Look.REVERSE and self.sighting.is_disc and slammer and not has_sibling:
            found.append(slammer.kinship)  # the Slammer may be a disc of some series
        return max(found, default=NO_MATCH)

    def unknown(self, side: Look) -> float:
        """For a design that is not enrolled, or not the one that the catalog says. Series share their reverse."""
        return either([0.0, self.kinship(side) - (1.0 if side is Look.REVERSE else 3.0)])

    def side(self, side: Look) -> float:
        """For any disc with that side up."""
        return self.look(side) + self.unknown(side)

    def design(self, index: int, side: Look) -> float:
        known = self._setting.designs[index]
        if side is Look.REVERSE and self.sighting.coded_design is not None:
            if self.sighting.coded_design == index:
                return self.unknown(side) + CODED
            return self.unknown(side) - CODED
        if not (known.has_front if side is Look.FRONT else known.has_reverse):
            return self.unknown(side)
        like, weights = self._likenesses.get((index, side)), self._weights
        seen = weights.kinship * like.kinship + weights.identity * (like.identity - like.kinship) if like else -math.inf
        return either([NO_MATCH, self.unknown(side) - MISLABELLED, seen])

    def power(self, power: int | None, side: Look) -> float:
        """For that POWER, beside a face on which nothing was read."""
        read, fits, weights = self.reading.powers, self.reading.stake_fits, self._weights
        if side is Look.FRONT or power is None:
            return 0.0
        anything = weights.unread * max(0.0, 1 - sum(read.values())) + weights.misread
        chances = {
            value: read.get(value, 0.0) + weights.stake_fit * fits.get(value, read.get(value, 0.0)) + anything
            for value in (power, *read, *fits)
        }
        used_up = self.sighting.hearsay.against_powers.get(power, 0.0)
        said = math.log(chances[power] / max(chances.values()))
        blurred = said - BLURRED_PRINT if self.reading.is_blurred else -math.inf
        siblings = math.log(self.reading.mistaken) - SIBLINGS_POWER if self.reading.mistaken > 0 else -math.inf
        return max(weights.reading * said, blurred, siblings) - used_up

    def name(self, name: str | None) -> float:
        """For a disc of that name: none if a name was read that is unlike it."""
        if not name or not self.reading.name:
            return 0.0
        alike = max(similarity(name, text) for text in (self.reading.name, *self.reading.lines))
        return NAME_READ * self.reading.name_confidence * min(1.0, max(-0.6, (alike - 0.6) / 0.3))

    def known(self, index: int, side: Look, power: int | None = None) -> float:
        """For that design of the catalog with that side up, from all witnesses. `power` fills an empty cell."""
        known: Known = self._setting.designs[index]
        printed = self.power(known.power or power, side) + self.name(known.name)
        return self.look(side) + self.design(index, side) + printed

    def candidates(self) -> list[int]:
        """The designs that some witness points at."""
        found = [like.design for like in self.sighting.likenesses] + [self.sighting.coded_design]
        if name := self.reading.name:
            found += [
                i for i, known in enumerate(self._setting.designs) if known.name and plain(known.name) == plain(name)
            ]
        return [index for index in dict.fromkeys(found) if index is not None]

    def special_slammer(self) -> float:
        return either([self.look(Look.SLAMMER), self.look(Look.OTHER) - 1.5])

    def ordinary_slammer(self) -> float:
        return either(map(self.side, SIDES))

    def slammer_as(self, count: PoolCount) -> float:
        return self.ordinary_slammer() if count.disc_as_slammer else self.special_slammer()

    def slammer(self) -> float:
        """An ordinary disc may be the Slammer; a close-up overrules the model."""
        ordinary = self.ordinary_slammer()
        blind = either([self.special_slammer(), ordinary - 3.0])
        if not self._setting.slammer_faces:
            return blind
        like = self._likenesses.get((None, Look.SLAMMER))
        seen = max(self._looks.values()) + like.identity if like else -math.inf
        if self._setting.slammer_faces == 1:
            return either([seen, blind - 0.7])
        # A blank face matches nothing, so the model's word still counts for what looks like no disc.
        return either([seen, self.look(Look.SLAMMER) - 1, self.look(Look.OTHER) - 2.5, ordinary - 8.0])
