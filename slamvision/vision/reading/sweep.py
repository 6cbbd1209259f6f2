"""Finds text along the rim with the recogniser alone. The detector overlooks print on dots and stripes."""

import math

from slamvision.tracks import Track
from slamvision.vision.reading.face import Face
from slamvision.vision.reading.finder import Find
from slamvision.vision.reading.recogniser import recognise

REACH, HEIGHT = 0.75, 0.42  # radii, of the band that is swept
ARCS, ARC = 4, 3.6  # and the radians of each, so that one holds a whole line
LEAST_LETTERS, LEGIBLE = 3, 0.75


def sweep_rim(face: Face) -> list[Find]:
    finds = []
    for turn in (2 * math.pi * number / ARCS for number in range(ARCS)):
        arc = Track(REACH * math.cos(turn), REACH * math.sin(turn), turn + math.pi / 2, 1 / REACH, ARC * REACH, HEIGHT)
        line = max((recognise(face, way, padding=0) for way in (arc, arc.reversed())), key=lambda line: line.worth)
        if len(line.text) >= LEAST_LETTERS and line.confidence > LEGIBLE:
            finds.append(Find(line.extent, line.confidence))
    return finds
