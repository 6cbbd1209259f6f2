"""Cuts the text models' samples out of lettered faces, as the reader would."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from slamvision.arrays import Array, Picture
from slamvision.synth.dice import Dice
from slamvision.tracks import Track
from slamvision.training.lettered_faces import LetteredFace, LetteredFaces, Print
from slamvision.vision.reading.face import Face, grid
from slamvision.vision.reading.finder import CORE_GROWTH, FLAT_MARGIN, evened, rim_places
from slamvision.vision.reading.recogniser import FRAME_COLUMNS, PADDING, STRIP_ROWS, best_grey, cut_strip

FRAME_COUNTS = (8, 10, 13, 16, 20, 25, 31)  # a batch holds strips of one length
BATCH_FRAMES = 144
LEGIBLE = 9.0  # height of a track over its blur; smaller print would teach the recogniser to make text up
VIEWS = 6  # in a batch


def _as_found(track: Track, dice: Dice) -> Track:
    """With the errors that the detector makes."""
    error = dice.choice([0.5, 1, 1.5])
    x, y = track.places(np.zeros(1), np.array([dice.gauss(0, 0.05 * error) * track.height]))[0, 0].tolist()
    slant, slim = dice.gauss(0, 0.12 * error), track.height / (track.length + track.height)
    bend = track.bend + dice.gauss(0, 0.5 * error) * slim / (track.length + 0.3)
    return Track(x, y, track.heading + slant * slim, bend, track.length, track.height * dice.gauss(1.06, 0.11 * error))


def _strips(shot: LetteredFace, dice: Dice) -> Iterator[tuple[Track, Print | None]]:
    """Print that is upside down or crosswise is to be read as nothing, as is art."""
    for each in shot.prints:
        track = _as_found(each.track, dice)
        if each.track.height * shot.outline.minor < LEGIBLE * math.hypot(shot.blur, 0.65):
            continue
        if dice.chance(12 / len(each.text)):  # a long line takes the time of several
            yield track, each
        if dice.chance(0.25 if len(each.text) < 5 else 0.08):
            crosswise = replace(track, heading=track.heading + dice.choice([-1, 1]) * math.pi / 2, bend=0.0)
            yield replace(crosswise, length=track.height) if dice.chance(0.2) else track.reversed(), None
    stray = Track(dice.gauss(0, 0.3), dice.gauss(0, 0.3), dice.turn(), 0, dice.scale(0.3, 1.2), dice.scale(0.2, 0.6))
    if dice.chance(0.6) and all(stray.distances(each.track).min() > stray.height for each in shot.prints):
        yield stray, None


def _labelled(face: Face, track: Track, line: Print | None, dice: Dice) -> tuple[Picture, str]:
    ends = np.array([-1, 1]) * (track.length / 2 + dice.choice([PADDING, PADDING, 0.8]) * track.height)
    ends += [dice.gauss(0, 0.2) * track.height for _ in ends]
    frames_a_radius = STRIP_ROWS / FRAME_COLUMNS / track.height * dice.uniform(0.8, 1.1)
    if dice.chance(0.12) and track.length > 2 * track.height:
        ends[dice.choice([0, 1])] *= dice.uniform(0.2, 0.9)
    ends[1] = min(ends[1], ends[0] + 1.1 * FRAME_COUNTS[-1] / frames_a_radius)
    part = track.part(*ends)
    places = (np.array(line.stops) - 0.5) * track.length if line else np.zeros(0)
    text = "".join(line.text[at] for at in np.flatnonzero((places > ends[0]) & (places < ends[1])) if line)
    wanted = max(part.length * frames_a_radius, 1.4 * len(text))
    strip = cut_strip(face, part, part.length, FRAME_COLUMNS * min(FRAME_COUNTS, key=lambda count: abs(count - wanted)))
    return best_grey(strip) if dice.chance(0.12) else strip, " ".join(text.split())


def strip_batches(faces: LetteredFaces, dice: Dice) -> Iterator[tuple[Array, list[str]]]:
    waiting = defaultdict[int, list[tuple[Picture, str]]](list)
    while True:
        shot = faces.make(dice)
        face = Face(shot.picture, shot.outline)
        for track, line in _strips(shot, dice):
            strip, text = _labelled(face, track, line, dice)
            frames = strip.shape[1] // FRAME_COLUMNS
            waiting[frames].append((strip, text))
            if len(waiting[frames]) * frames >= BATCH_FRAMES:
                strips, texts = zip(*waiting.pop(frames), strict=True)
                yield np.stack(strips), list(texts)


def cores_of(prints: list[Print], places: Array) -> Array:
    """For each pixel, whether it is in a line's core."""
    spots = places[..., 0] + 1j * places[..., 1]
    cores = np.zeros(spots.shape, np.float32)
    for track in (each.track for each in prints):
        apart = (spots - complex(track.x, track.y)) * np.exp(-1j * track.heading)
        from_pivot = 1 + 1j * (bend := track.bend or 1e-4) * apart
        along, down = np.angle(from_pivot) / bend, (1 - np.abs(from_pivot)) / bend
        whole, growth = max(track.length, track.height), track.height / 2
        for _ in range(8):  # undoes the growth that the reader gives a core
            length, thickness = whole - growth, track.height - growth
            growth = (growth + CORE_GROWTH * length * thickness / (length + thickness)) / 2
        core = (np.abs(along) < (whole - growth) / 2) & (np.abs(down) < (track.height - growth) / 2)
        cores[core] = 1
    return cores


def view_batches(faces: LetteredFaces, dice: Dice) -> Iterator[tuple[Array, Array]]:
    while True:
        places = rim_places() if dice.chance(0.15) else grid(dice.choice([128, 160, 160]), FLAT_MARGIN)
        shots = [faces.make(dice) for _ in range(VIEWS)]
        views = [Face(shot.picture, shot.outline).sample(places) for shot in shots]
        views = [evened(view) if dice.chance(0.05) else view for view in views]
        yield np.stack(views), np.stack([cores_of(shot.prints, places) for shot in shots])
