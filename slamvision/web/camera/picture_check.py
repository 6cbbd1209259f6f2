"""What is wrong with the picture, for the players to mend. The limits were set on generated tables."""

import statistics
from typing import Literal, TypeAlias

import cv2
import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.judge.evidence import SIDES
from slamvision.sighting import View
from slamvision.vision.crops import rectify

Fault: TypeAlias = Literal["small", "dark", "blurred", "glare"]

LEGIBLE_RADIUS = 24.0  # pixels; the print on a smaller disc is seldom read
DARK = 70  # grey level that even the brightest fiftieth of the picture stays under
FACE_SIDE = 64  # pixels; about the least at which print is read
SHARP = 0.085  # fine detail over contrast, at that size
BURNT = 250  # in every channel
GLARING = 0.35  # share of a face that is burnt out
_FACE = np.hypot(*(np.mgrid[:FACE_SIDE, :FACE_SIDE] - (FACE_SIDE - 1) / 2)) < 0.45 * FACE_SIDE


def faults_of(picture: Picture, view: View) -> tuple[Fault, ...]:
    discs = [s.outline for s in view.sightings if sum(s.looks[side] for side in SIDES) > 0.5]
    faces = [rectify(picture, outline, FACE_SIDE, 1.0) for outline in discs]
    small = bool(discs) and statistics.median(outline.radius for outline in discs) < LEGIBLE_RADIUS
    found: dict[Fault, bool] = {
        "dark": bool(np.percentile(picture[::4, ::4].max(axis=2), 98) < DARK),
        "small": small,
        "blurred": bool(faces) and not small and statistics.median(map(_sharpness, faces)) < SHARP,
        "glare": any((face.min(axis=2)[_FACE] >= BURNT).mean() > GLARING for face in faces),
    }
    return tuple(fault for fault, present in found.items() if present)


def _sharpness(face: Array) -> float:
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return float((grey - cv2.GaussianBlur(grey, (0, 0), 0.8))[_FACE].std() / (grey[_FACE].std() + 1))
