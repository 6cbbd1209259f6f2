"""Training scenes from near enough to read the print, on floors with much that passes for a disc."""

from slamvision.synth import words
from slamvision.synth.canvas import Canvas
from slamvision.synth.crowds import Crowds
from slamvision.synth.faces import Series
from slamvision.synth.floors import Floor
from slamvision.synth.reverses import collage
from slamvision.synth.things import DISC_RADIUS

ROUND_LETTERS = "OOOOGGQCCDÓ0086eao@"


class NearCrowds(Crowds):
    face_pixels = 176
    radii = (30.0, 68.0)
    far_share = 0.0
    harshness = (0.3, 0.5, 0.5, 0.8)
    new_series = 3

    def _series(self) -> Series:
        dice = self.dice
        series = Series(self.assets, dice.getrandbits(48), self.face_pixels, collage if dice.chance(0.4) else None)
        if dice.chance(0.3):  # a front with a name is the hard one
            series.front_lettering = dice.choice(["line", "plate", "arc"])
        return series

    def _floor(self, reach: float, half_field: float | None) -> Floor:
        dice, floor = self.dice, super()._floor(reach, half_field)
        canvas, font = Canvas(len(floor.pixels), (0, 0, 0)), self.assets.font(dice)
        canvas.pixels = floor.pixels
        for _ in range(dice.randint(1, 3)):
            x, y = dice.uniform(-0.6, 0.6), dice.uniform(-0.6, 0.6)
            radius, ink = DISC_RADIUS * dice.scale(0.7, 1.3) / floor.reach, dice.ink(canvas.colour_at(x, y))
            if dice.chance(0.6):
                canvas.text(dice.choice(ROUND_LETTERS), font, ink, (x, y), (3 * radius, 2 * radius))
            else:
                width = radius * dice.scale(0.05, 0.4)
                canvas.circle(x, y, radius - width / 2, ink, width)
            if dice.chance(0.4):
                at = (x + dice.gauss(0, radius), y + dice.gauss(0, radius / 2))
                box = (8 * radius, radius * dice.scale(0.3, 2))
                canvas.text(words.sentence(dice, 2).upper(), font, dice.choice([ink, dice.colour()]), at, box)
            floor.circles.append((x * floor.reach, y * floor.reach, radius * floor.reach))
        return floor
