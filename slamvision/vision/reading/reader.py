"""Reads a face in passes, until the POWER and the name are sure or nothing is left to try."""

import math
from collections.abc import Collection, Sequence

from slamvision.arrays import Array, Picture
from slamvision.geometry import Ellipse
from slamvision.sighting import Look, Reading, Sighting
from slamvision.vision.reading import models
from slamvision.vision.reading.alphabet import letters_of
from slamvision.vision.reading.face import FlatFace
from slamvision.vision.reading.finder import TextFind, find_flat, find_on_rim
from slamvision.vision.reading.names import PrintedName, best_name, natural_case
from slamvision.vision.reading.power import Figure, PowerFinder, PrintedPower
from slamvision.vision.reading.qr import Payload, parse_payload, read_code
from slamvision.vision.reading.stakes import stake_fits
from slamvision.vision.reading.transcript import SURE, Transcript, same_place

LEAST_RADIUS = 10  # px; nothing can be read on a smaller face
TINY_DIGIT = 5  # px across
LEAST_SHOWN = 0.1  # share of the face
QUICK_SIDE, CLOSE_SIDE = 160, 192  # px that the detector is given at first, and when that was not enough
SURE_POWER = 0.985  # chance from which a number is not read again
GOOD_POWER = 0.9  # and from which no other number is looked for
GOOD_NAME = 0.7  # confidence from which no other name is looked for
MINOR_PRINT = 0.7  # heights of the name; smaller print is skipped once name and POWER are known
MAYBE_REVERSE = 0.01  # the models' chance from which print is insisted on
CODED = 0.999  # chance that a field of a QR code is right; the code has its own checksum
FAINT_FIND = 0.65  # strength of a find that is skipped then too


class Reader:
    """Reads faces. The models load at first use."""

    def get_ready(self) -> None:
        for model in (models.DETECTOR, models.RECOGNISER, models.UPSIDE_DOWN):
            models.session(model)

    def read(
        self,
        picture: Picture,
        outline: Ellipse,
        mask: Array | None = None,
        *,
        names: Sequence[str] = (),
        powers: Collection[int] = (),
        insist: bool = True,
    ) -> Reading:
        """What the face shows. `mask` spans the rectified face; `names` and `powers` are those that may occur.

        With `insist`, even a face that showed no print gets a closer look, which may take art for a number.
        """
        if not outline.minor >= LEAST_RADIUS:
            return Reading()
        face = FlatFace(picture, outline, mask)
        if face.shown_share < LEAST_SHOWN:
            return Reading()
        code = read_code(picture, outline, mask)
        search = _Search(face, parse_payload(code or ""), names, powers)
        search.run(insist)
        return search.reading(code)

    def read_sighting(
        self, picture: Picture, sighting: Sighting, *, names: Sequence[str] = (), powers: Collection[int] = ()
    ) -> Reading:
        insist = sighting.looks[Look.REVERSE] > MAYBE_REVERSE
        return self.read(picture, sighting.outline, sighting.mask, names=names, powers=powers, insist=insist)


class _Search:
    def __init__(self, face: FlatFace, payload: Payload, names: Sequence[str], powers: Collection[int]) -> None:
        self.face, self.payload, self.names, self.stakes = face, payload, names, powers
        self.transcript = Transcript(face)
        self.power_finder = PowerFinder(self.transcript, powers)
        self.power = PrintedPower({})
        self.name: PrintedName | None = None

    def run(self, insist: bool) -> None:
        flat = find_flat(self.face, QUICK_SIDE)
        if any(find.may_follow_rim for find in flat):
            self._read(flat + find_on_rim(self.face))
        else:
            self._read(flat)
            if not (self._is_done() and self.power.labelled):
                self._read(find_on_rim(self.face))
        self._confirm()
        if not self._is_done() and (insist or self.transcript.lines):
            upright = self.transcript.upright
            self._read(find_flat(self.face, CLOSE_SIDE, math.pi / 4 if upright is None else upright, faint=True))
            self._confirm()

    def reading(self, code: str | None) -> Reading:
        name, confidence = (self.name.text, self.name.confidence) if self.name else (None, 0.0)
        if coded := self.payload.name:
            known = {letters_of(each): each for each in self.names}
            name = known.get(letters_of(coded)) or (natural_case(coded) if coded.isupper() else coded)
            confidence = CODED
        lines = tuple(line.text for line in sorted(self.transcript.lines, key=lambda line: -line.track.height))
        labelled = self.power.labelled or self.payload.power is not None
        chances, is_coded = self._chances(), self.payload.power is not None
        is_open = len(self.stakes) > 1 and not is_coded and self.power.sureness < SURE_POWER
        fits = stake_fits(self.transcript, self.power_finder, self.stakes) if is_open else {}
        figure, has_label = None if is_coded else self.power.figure, self.power_finder.has_label
        is_blurred = figure is not None and self._is_blurred(figure)
        return Reading(chances, labelled, name, confidence, lines, code, is_coded, fits, has_label, is_blurred)

    def _is_blurred(self, figure: Figure) -> bool:
        is_tiny = figure.track.length * self.face.radius < TINY_DIGIT * len(figure.token.text)
        return is_tiny or figure.line.confidence < SURE

    def _read(self, finds: list[TextFind]) -> None:
        for find in sorted(finds, key=lambda each: -each.promise):
            if self._may_matter(find) and self.transcript.read(find):
                self._take_stock()

    def _may_matter(self, find: TextFind) -> bool:
        if not (self._is_done() and self.power.labelled):
            return True
        if self.power.figure and same_place(find.track, self.power.figure.track):
            return True  # it may hold a digit that the first track cut off
        minor = self.name is not None and find.track.height < MINOR_PRINT * self.name.track.height
        return not minor and find.strength > FAINT_FIND

    def _confirm(self) -> None:
        if self.power.figure and self.payload.power is None:
            self.transcript.turn_over(self.power.figure.line)
            self._take_stock()
        if (figure := self.power.figure) and max(self._chances().values(), default=0) < SURE_POWER:
            self.transcript.read_again(figure.line.track)
            self._take_stock()
        if self.name and not self._has_name():
            for line in self.name.lines:
                self.transcript.read_again(line.track)
            self._take_stock()

    def _take_stock(self) -> None:
        self.power = self.power_finder.best()
        self.name = best_name(self.face, self.transcript.lines, self.names)

    def _has_power(self) -> bool:
        return self.payload.power is not None or self.power.sureness > GOOD_POWER

    def _has_name(self) -> bool:
        return self.payload.name is not None or (self.name is not None and self.name.confidence > GOOD_NAME)

    def _is_done(self) -> bool:
        return self._has_power() and self._has_name()

    def _chances(self) -> dict[int, float]:
        coded, printed = self.payload.power, self.power.chances
        if coded is None:
            return printed
        # Print that surely says otherwise leaves the two about level: one of them is not what we take it for.
        against = {value: chance for value, chance in printed.items() if value != coded}
        dissent = 0.45 * max(sum(against.values()) - 2 * printed.get(coded, 0.0), 0.0) ** 2
        rivals = {value: dissent * chance for value, chance in against.items() if dissent * chance > 1 - CODED}
        return {coded: CODED - dissent, **rivals}
