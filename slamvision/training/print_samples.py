"""The text models' samples: faces with any words in any lettering, photographed and cut as the reader would."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from PIL import Image, ImageDraw

from slamvision.arrays import Array, Picture
from slamvision.errors import InputError
from slamvision.geometry import Ellipse
from slamvision.sighting import Look
from slamvision.synth.assets import Assets
from slamvision.synth.camera import Optics, jpeg
from slamvision.synth.canvas import FONT_PIXELS, LINE_MARGIN, Canvas, blend, font_of, polar_grid, turned
from slamvision.synth.dice import POWERS, Colour, Dice, shaded, small_print
from slamvision.synth.hard_light import dusk, flash, grain, sun
from slamvision.synth.patterns import PATTERNS, foil, patterned, wear
from slamvision.synth.render import shone_on
from slamvision.synth.reverses import TRAINING_LAYOUTS, Reverse, collage, qr_picture
from slamvision.synth.things import Puck
from slamvision.text_tracks import Track
from slamvision.vision.reading.alphabet import LETTERS, POWER_WORDS, SYMBOLS, plain
from slamvision.vision.reading.face import FlatFace, grid
from slamvision.vision.reading.finder import CORE_GROWTH, FLAT_MARGIN, evened, rim_places
from slamvision.vision.reading.recogniser import FRAME_COLUMNS, PADDING, STRIP_ROWS, best_grey, cut_strip

PAINTED_SIZE = 256  # pixels of a painted face
LIKE_POWER = ("TOWER", "ROWER", "POKER", "POWDER", "MOWER", "FLOWER", "NOC", "MOST")  # so that it is read, not guessed
FRAME_COUNTS = (8, 10, 13, 16, 20, 25, 31)  # a batch holds strips of one length
BATCH_FRAMES = 144
LEGIBLE = 8.0  # height of a track over its blur; smaller print would teach the recogniser to make text up
LEGIBLE_NUMBER = 6.7  # lower, so that it learns how unsure to be of a blurred digit
DUSK_BLUR = 0.8  # pixels
VIEWS = 6  # in a batch


@dataclass(frozen=True)
class PrintedLine:
    text: str
    track: Track
    stops: tuple[float, ...]  # of each character's middle, as a share of the track's length


@dataclass(frozen=True, eq=False)
class LetteredFace:
    picture: Picture
    outline: Ellipse
    blur: float  # pixels
    prints: list[PrintedLine]


@cache
def _has_glyph(font: Path, character: str) -> bool:
    drawn, missing = (bytes(font_of(font).getmask(each)) for each in (character, "\u0fff"))
    return character == " " or (drawn != missing and any(drawn))


class _LetteringCanvas(Canvas):
    """Letters in one of a sign painter's manners, and keeps what it wrote."""

    def __init__(self, ground: Picture, dice: Dice) -> None:
        super().__init__(len(ground), (0, 0, 0))
        self.pixels, self.prints, self._dice = ground, list[PrintedLine](), dice
        self._spacing = dice.choice([0, 0, 0, dice.uniform(-0.04, 0.1), dice.uniform(0, 0.3)]) * FONT_PIXELS
        self._stroke = dice.choice([0, 0, 0, 0, 1, 1, 2])
        self._finish = dice.choices(["as asked", "bare", "halo", "shadow"], [5, 1, 2.5, 1])[0]

    def _starts(self, text: str, font: Path) -> list[float]:
        steps = (font_of(font).getlength(character) + self._spacing + self._stroke for character in text)
        return list(accumulate(steps, initial=float(LINE_MARGIN)))

    def _line(self, text: str, font: Path) -> tuple[Array, float]:
        text = _printable(text, font)
        starts, capital = self._starts(text, font), -font_of(font).getbbox("H", anchor="ls")[1]
        sheet = Image.new("L", (int(starts[-1]) + LINE_MARGIN, 2 * int(capital) + 8))
        pen = ImageDraw.Draw(sheet)
        for character, x in zip(text, starts, strict=False):
            pen.text((round(x), (sheet.height + capital) // 2), character, 255, font_of(font), anchor="ls")
        return cv2.dilate(np.asarray(sheet), np.ones((1 + self._stroke,) * 2, np.uint8)), capital

    def _wrote(self, text: str, font: Path, track: Track) -> None:
        text = _printable(text, font)
        starts = np.array(self._starts(text, font)) - LINE_MARGIN
        inked = replace(track, length=track.length * starts[-1] / (starts[-1] + 2 * LINE_MARGIN))
        self.prints.append(PrintedLine(text, inked, tuple((starts[1:] + starts[:-1]) / 2 / starts[-1])))

    def _ink(self, coverage: Array, colour: Colour, outlined: bool) -> None:
        dice = self._dice
        if self._finish in ("halo", "shadow"):
            brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (dice.choice([3, 5, 5, 7, 9]),) * 2)
            shift = (dice.randint(-4, 4), dice.randint(1, 4)) if self._finish == "shadow" else (0, 0)
            behind = np.roll(cv2.dilate(coverage, brush) if dice.chance(0.9) else coverage, shift, (1, 0))
            blend(self.pixels, dice.ink(colour), behind / np.float32(255))
        super()._ink(coverage, colour, outlined and self._finish == "as asked")


def _printable(text: str, font: Path) -> str:
    """Letters that the font lacks lose their accents, and signs that it lacks become spaces."""
    bare = [plain(each).lower() if each.islower() else plain(each) for each in text]
    return "".join(
        next(form for form in forms if _has_glyph(font, form))
        for forms in zip(text, bare, " " * len(text), strict=True)
    )


class LetteredFaces:
    """The words come from dictionaries, not from the names of generated discs, which measure the result."""

    def __init__(self, assets: Assets, capital_words: Sequence[str]) -> None:
        self._assets, self._words = assets, capital_words

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / "words.txt").exists():
            raise InputError(folder, "holds no words; add them with scripts/gather_lettering.py")
        assets = Assets.load(folder)
        more = tuple(tuple(sorted(family.iterdir())) for family in sorted((folder / "lettering").iterdir()))
        assets = replace(assets, font_families=assets.font_families * 2 + more)
        return cls(assets, (folder / "words.txt").read_text("utf-8").split())

    def make(self, dice: Dice) -> LetteredFace:
        sign = self._paint(dice)
        radius = dice.choice([dice.uniform(40, 66), dice.scale(28, 100), dice.uniform(27, 42), dice.uniform(30, 48)])
        squash = math.cos(dice.uniform(0, dice.choice([0.6, 0.9])))
        side = round(2.5 * radius)
        outline = Ellipse(side / 2 + dice.random(), side / 2 + dice.random(), radius, radius * squash, dice.turn())
        # The outline that the reader is given is never quite the true one.
        spin, zoom, shift = dice.turn(), dice.gauss(1, 0.02), np.array([dice.gauss(0, 0.015), dice.gauss(0, 0.015)])
        spin = dice.gauss(0, 0.08) if dice.chance(0.15) else spin
        skew = zoom * turned(spin)
        glare = dice.uniform(0.1, 0.7) if dice.chance(0.2) else 0
        face = shone_on(Puck(sign.pixels, Look.REVERSE, glare=glare, seed=dice.getrandbits(32)), round(2.4 * radius))
        linear = outline.shape @ skew * 2 / len(face)
        corner = outline.shape @ shift + (outline.x, outline.y) - linear.sum(axis=1) * (len(face) - 1) / 2
        warp = np.column_stack([linear, corner])
        picture = self._ground(dice, side).pixels
        cover = cv2.warpAffine((polar_grid(len(face))[0] < 1).astype(np.float32), warp, (side, side))
        blend(picture, cv2.warpAffine(face, warp, (side, side), borderMode=cv2.BORDER_REPLICATE), cover)
        optics = Optics.random(dice, side, side, dice.choice([0.2, 0.5, 0.5, 0.7]))
        picture = optics.expose(picture, dice)
        light = dice.choices([None, dusk, grain, sun, flash], [10, 2.5, 6, 1, 1])[0]
        picture = light(picture, dice) if light else picture
        stored = cv2.imdecode(
            np.frombuffer(jpeg(picture, dice.randint(85 if light is grain else 50, 98)), np.uint8), cv2.IMREAD_COLOR
        )
        assert stored is not None
        prints = []
        for each in sign.prints:
            old = each.track
            x, y = (skew @ (old.x, old.y) + shift).tolist()
            track = Track(x, y, old.heading + spin, old.bend / zoom, old.length * zoom, old.height * zoom)
            prints.append(replace(each, track=track))
        return LetteredFace(stored, outline, math.hypot(optics.blur, DUSK_BLUR * (light is dusk)), prints)

    def _ground(self, dice: Dice, size: int) -> Canvas:
        ground = dice.colour()
        second = dice.colour() if dice.chance(0.7) else shaded(ground, dice.choice([0.7, 0.85, 1.3]))
        return patterned(self._assets, dice, size, dice.choice([*PATTERNS, "dots", "dots", "photo"]), ground, second)

    def _paint(self, dice: Dice) -> _LetteringCanvas:
        sign, art = _LetteringCanvas(self._ground(dice, PAINTED_SIZE).pixels, dice), self._assets.art(dice)
        if dice.chance(0.5):
            sign.circle(0, 0, 1.1, dice.colour(), 0.2 + 2 * dice.uniform(0.04, 0.13))
        if dice.chance(0.2):
            sign.circle(0, 0, dice.uniform(0.55, 0.95), dice.colour(), dice.uniform(0.01, 0.04))
        font = self._assets.font(dice)
        fonts = font, font if dice.chance(0.5) else self._assets.font(dice)
        qr = qr_picture(f"{dice.getrandbits(dice.randint(30, 200)):X}", dice.chance(0.1)) if dice.chance(0.25) else None
        small = small_print(dice) if dice.chance(0.5) else self._jumble(dice)
        texts = self._name(dice), _number(dice), self._label(dice), small
        face = Reverse(sign, dice.fork(), fonts, *texts, art, qr, dice.chance(0.6))
        if dice.chance(0.22):
            _front(face)
        else:
            (collage if dice.chance(0.45) else dice.choice(TRAINING_LAYOUTS))(face)
        if dice.chance(0.18):
            foil(sign, dice)
        wear(sign, dice)
        return sign

    def _word(self, dice: Dice) -> str:
        if dice.chance(0.15):
            return "".join(dice.choices(LETTERS + "AEIOUY", k=dice.randint(3, 8)))
        return dice.choice(self._words)

    def _name(self, dice: Dice) -> str:
        name = dice.choice("      -").join(self._word(dice) for _ in range(dice.choice([1, 1, 2])))
        return name if dice.chance(0.55) else name.title() if dice.chance(0.9) else name.lower()

    def _label(self, dice: Dice) -> str:
        forms = ["POWER", dice.choice([*POWER_WORDS, "SIŁA", *LIKE_POWER]), self._word(dice)]
        (label,) = dice.choices(forms, [5, 3, 2])
        return label if dice.chance(0.75) else label.title()

    def _jumble(self, dice: Dice) -> str:
        parts = [self._word(dice).title(), _number(dice), dice.choice(SYMBOLS[SYMBOLS.index("#") :])]
        return dice.choice(["", " "]).join(dice.sample(parts, 3))


def _number(dice: Dice) -> str:
    forms = [dice.choice(POWERS), 10 * dice.randint(1, 99), 5 * dice.randint(1, 400), dice.randint(1, 199)]
    return str(dice.choices(forms, [4, 3, 1.5, 1.5])[0])


def _front(face: Reverse) -> None:
    """Large art, with a name or with nothing to read."""
    style = face.style
    face.canvas.stamp(face.art, style.gauss(0, 0.1), style.gauss(0, 0.1), style.uniform(1, 2.4))
    face.busy = True
    if style.chance(0.25):
        face.arc(face.name, style.uniform(0.12, 0.24), style.choice([0, math.pi]))
    elif style.chance(0.4):
        face.write(face.name, 0, style.uniform(-0.6, 0.65), 1.2, style.uniform(0.1, 0.24))
    elif style.chance(0.4):
        face.canvas.text(face.power, face.fonts[1], style.colour(), (0, 0), (1.4, style.uniform(0.3, 0.8)), 0, True)


def _as_found(track: Track, dice: Dice) -> Track:
    """With the errors that the detector makes."""
    error = dice.choice([0.5, 1, 1.5])
    x, y = track.places(np.zeros(1), np.array([dice.gauss(0, 0.05 * error) * track.height]))[0, 0].tolist()
    slant, slim = dice.gauss(0, 0.12 * error), track.height / (track.length + track.height)
    bend = track.bend + dice.gauss(0, 0.5 * error) * slim / (track.length + 0.3)
    return Track(x, y, track.heading + slant * slim, bend, track.length, track.height * dice.gauss(1.06, 0.11 * error))


def _strips(shot: LetteredFace, dice: Dice) -> Iterator[tuple[Track, PrintedLine | None]]:
    """Print that is upside down or crosswise is to be read as nothing, as is art."""
    for each in shot.prints:
        track, has_number = _as_found(each.track, dice), any(map(str.isdigit, each.text))
        least = LEGIBLE_NUMBER if has_number else LEGIBLE
        if each.track.height * shot.outline.minor < least * math.hypot(shot.blur, 0.65):
            continue
        letters = 16 if has_number else 6  # a long line takes the time of several
        if dice.chance(letters / len(each.text)):
            yield track, each
        if dice.chance(0.25 if len(each.text) < 5 else 0.08):
            crosswise = replace(track, heading=track.heading + dice.choice([-1, 1]) * math.pi / 2, bend=0.0)
            yield replace(crosswise, length=track.height) if dice.chance(0.2) else track.reversed(), None
    stray = Track(dice.gauss(0, 0.3), dice.gauss(0, 0.3), dice.turn(), 0, dice.scale(0.3, 1.2), dice.scale(0.2, 0.6))
    if dice.chance(0.6) and all(stray.distances(each.track).min() > stray.height for each in shot.prints):
        yield stray, None


def _labelled(face: FlatFace, track: Track, line: PrintedLine | None, dice: Dice) -> tuple[Picture, str]:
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
        face = FlatFace(shot.picture, shot.outline)
        for track, line in _strips(shot, dice):
            strip, text = _labelled(face, track, line, dice)
            frames = strip.shape[1] // FRAME_COLUMNS
            waiting[frames].append((strip, text))
            if len(waiting[frames]) * frames >= BATCH_FRAMES:
                strips, texts = zip(*waiting.pop(frames), strict=True)
                yield np.stack(strips), list(texts)


def cores_of(prints: list[PrintedLine], places: Array) -> Array:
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
        places = rim_places() if dice.chance(0.15) else grid(dice.choice([128, 160, 160, 160, 192]), FLAT_MARGIN)
        shots = [faces.make(dice) for _ in range(VIEWS)]
        views = [FlatFace(shot.picture, shot.outline).sample(places) for shot in shots]
        views = [evened(view) if dice.chance(0.05) else view for view in views]
        yield np.stack(views), np.stack([cores_of(shot.prints, places) for shot in shots])
