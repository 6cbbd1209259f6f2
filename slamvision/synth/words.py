"""Invented names and small print."""

from collections.abc import Iterator

from slamvision.synth.dice import Dice

_NAMES = """
    Wilk Ryś Sokół Jeż Żółw Bóbr Łoś Kruk Smok Gryf Wąż Pająk Źrebak Świerszcz Niedźwiedź Chrząszcz Grom Płomień
    Cień Wicher Mróz Głaz Piorun Rycerz Kosmita Robot Duszek Goblin Ninja Wiking Pączek Ogórek Kleks Śruba Zębatka
    Luna Blaze Orion Nova Rex Max Pixel Tygrys Kobra Meteor Bazyl Czkawka Gwóźdź Mgiełka Ślimak Wróżka
"""
_TITLES = "Mały Wielki Złoty Dziki Czarny Szybki Kapitan Książę Mistrz Profesor Lodowy Mega"
_SYLLABLES = "ba go rzy mi ka zu dra po le szko tor fi ną łu żo wik cza ne ry sto gul ść mon dex"
POWERS = (50, 100, 150, 200, 500)
POWER_WORDS = ("POWER",) * 7 + ("Power", "Power", "MOC", "PWR")


def name(dice: Dice) -> str:
    if dice.chance(0.35):
        return "".join(dice.choices(_SYLLABLES.split(), k=dice.randint(2, 3))).capitalize()
    return (dice.choice(_TITLES.split()) + " " if dice.chance(0.25) else "") + dice.choice(_NAMES.split())


def distinct_names(dice: Dice) -> Iterator[str]:
    used = set()
    while True:
        if (drawn := name(dice)) not in used:
            used.add(drawn)
            yield drawn


def small_print(dice: Dice) -> str:
    """Text with numbers that are not the POWER."""
    return dice.choice(
        [
            f"Nr {dice.randint(1, 150)}",
            f"#{dice.randint(1, 200):03}",
            f"{dice.randint(1, 50)}/{dice.choice([50, 100, 150])}",
            f"© {dice.randint(1995, 2026)}",
            f"{dice.choice([10, 20, 50, 100, 200])} BP",
            f"BP {dice.choice([5, 25, 50, 150])}",
            f"Edycja {dice.randint(2019, 2026)}",
            f"Kolekcja {dice.randint(1, 9)}",
            "Zbierz je wszystkie!",
            "Made in Poland",
        ]
    )


def sentence(dice: Dice, words: int) -> str:
    return " ".join("".join(dice.choices(_SYLLABLES.split(), k=dice.randint(1, 3))) for _ in range(words))
