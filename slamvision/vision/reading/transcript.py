"""The lines read on one face so far. It decides which tracks are worth reading, and which way up."""

import math
import re
from dataclasses import replace

from slamvision.text_tracks import Track
from slamvision.vision.reading.face import FlatFace
from slamvision.vision.reading.finder import TextFind
from slamvision.vision.reading.recogniser import Line, recognise, upside_down_chance

SURE = 0.93  # mean chance of a line's characters from which it is not read again
LEGIBLE = 0.6  # and under which it is not kept
DOUBTFUL = 0.8  # and under which it is tried in grey, if the detector was sure of it
PLAINLY_TEXT = 0.75  # strength of a find
SAME_PLACE = 0.4  # share of a track within another from which they are rival readings
COVERED = 0.88  # and from which it has nothing to add
LEAST_HEIGHT = 5.5  # px of track in the picture; smaller print cannot be read
MOST_READS = 24  # calls of the recogniser for one face, which bounds the time spent on artwork
STRAIGHT = 0.5  # bend, in radians for each radius, under which a line tells which way is up
MOSTLY_EMPTY = 0.5  # share of a track that its text takes
TALL = 0.6  # radii; tracks this high tend to have room to spare

# Round numbers upside down begin with a nought or end in a one, and read just as surely.
_LIKE_A_TURNED_NUMBER = re.compile(r"[0O][0-9OSGIL]{0,3}|[0-9OSGIL]{1,3}[1-46-9SGIL]")


class Transcript:
    def __init__(self, face: FlatFace) -> None:
        self.face = face
        self.readings: list[Line] = []  # every legible one, rivals included
        self.lines: list[Line] = []  # the best for each place
        self._reads = 0
        self._turned: set[Track] = set()
        self._checked: set[Track] = set()

    @property
    def upright(self) -> float | None:
        """The heading of the face's straight text."""
        known = [line for line in self.lines if _is_sure(line) and len(line.text) > 2]
        straight = [line for line in known if abs(line.track.bend) < STRAIGHT]
        return max(straight, key=lambda line: line.worth).track.heading if straight else None

    def read(self, find: TextFind) -> bool:
        """Reads a find unless it has nothing to add, and says whether that gave a line."""
        track = find.track
        if track.height * self.face.radius < LEAST_HEIGHT or self._is_known(track):
            return False
        tried = []
        for way in self._ways(find):
            if self._reads >= MOST_READS:
                break
            self._reads += 1
            tried.append(recognise(self.face, way))
            if _is_sure(tried[-1]):
                break
            if len(tried) == 2 and not any(line.confidence > LEGIBLE for line in tried):
                break
        if not tried:
            return False
        best = max(tried, key=_merit)
        if best.confidence < DOUBTFUL and len(best.text) > 2 and find.strength > PLAINLY_TEXT:
            self._reads += 1
            best = max(best, recognise(self.face, best.track, grey=True), key=_merit)
        return self._keep(best)

    def turn_over(self, line: Line) -> None:
        """Reads a line the other way up too, unless it runs with other text. Upside down, digits get lost."""
        others = [each for each in self.lines if each is not line and _is_sure(each)]
        has_words = sum(letter.isalpha() for letter in line.text) > 2
        runs_along = any(math.cos(each.track.heading - line.track.heading) > 0.9 for each in others)
        if has_words or runs_along or line.track in self._turned:
            return
        self._turned |= {line.track, line.track.reversed()}
        turned = recognise(self.face, line.track.reversed())
        if _is_sure(turned) and turned.worth >= line.worth - 0.1 and len(turned.text) > len(line.text):
            self.readings.remove(line)
        self._keep(turned)

    def read_again(self, track: Track) -> None:
        """A second opinion, from a strip that is cut differently."""
        if track in self._checked:
            return
        self._checked.add(track)
        recut = replace(track, height=track.height * (0.85 if track.height > TALL else 1.12))
        self._keep(replace(recognise(self.face, recut, padding=0.8), track=track))

    def _is_known(self, track: Track) -> bool:
        sure = [_claimed(line) for line in self.lines if _is_sure(line)]
        shares = [track.share_within(other) for other in sure if track.height < 1.6 * other.height]
        return any(share > COVERED for share in shares) or any(
            same_place(track, other) and track.length < other.length for other in sure
        )

    def _ways(self, find: TextFind) -> list[Track]:
        track, upright = find.track, self.upright
        if upright is not None and abs(track.bend) < STRAIGHT:
            agreement = math.cos(track.heading - upright)
            if find.squat:
                return [replace(track, heading=upright), replace(track, heading=upright + math.pi)]
            if abs(agreement) > 0.95:
                return [track, track.reversed()] if agreement > 0 else [track.reversed(), track]
        if upside_down_chance(self.face, track) > 0.5:
            track = track.reversed()
        across = replace(track, heading=track.heading + math.pi / 2, bend=0.0)
        return [track, track.reversed(), *([across, across.reversed()] if find.squat else [])]

    def _keep(self, line: Line) -> bool:
        if line.confidence < LEGIBLE or len(line.text) < 2:
            return False
        self.readings.append(line)
        self.lines = []
        for each in sorted(self.readings, key=_merit, reverse=True):
            if not any(_displaces(better, each) for better in self.lines):
                self.lines.append(each)
        return True


def same_place(one: Track, other: Track) -> bool:
    return max(one.share_within(other), other.share_within(one)) > SAME_PLACE


def _claimed(line: Line) -> Track:
    """A ring on the face can draw a track out far past its text, and over other lines."""
    return line.extent if line.extent.length < MOSTLY_EMPTY * line.track.length else line.track


def _is_sure(line: Line) -> bool:
    # Almost any shape reads as a short word.
    long_enough = len(line.text) > (1 if line.text.isdigit() else 3)
    return line.confidence > SURE and long_enough and not _LIKE_A_TURNED_NUMBER.fullmatch(line.plain)


def _displaces(better: Line, other: Line) -> bool:
    """A long guess must not bury a sure line that it merely runs through."""
    runs_through = better.track.length > 2.5 * other.track.length and other.plain not in better.plain
    return same_place(_claimed(better), _claimed(other)) and not (
        runs_through and _is_sure(other) and not _is_sure(better)
    )


def _merit(line: Line) -> float:
    return line.worth - (0.8 if _LIKE_A_TURNED_NUMBER.fullmatch(line.plain) else 0)
