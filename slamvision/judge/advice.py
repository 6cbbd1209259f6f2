"""Says what people should do about a doubt."""

from slamvision.geometry import Ellipse
from slamvision.judge.verdict import Doubt, Question

_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("at the left", "in the middle", "at the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)
_ADVICE = {
    Question.HIDDEN: "discs may be hidden: uncover the pile {place}",
    Question.SIDE: "cannot tell which side of the disc {place} is up: uncover it, or call it",
    Question.POWER: "cannot read the POWER of the disc {place}: uncover it, or call it",
    Question.IDENTITY: "cannot tell whose disc lies {place}: say which one it is",
    Question.BORDER: "the disc {place} is too near the border to tell: say whether it counts",
    Question.LEAN: "the disc {place} leans: say whether it is on its edge",
    Question.STRAY: "cannot tell whether the round thing {place} was staked: take away what is not in the pool",
}


def place(outline: Ellipse, size: tuple[int, int]) -> str:
    column, row = (min(2, max(0, int(3 * at / side))) for at, side in zip((outline.x, outline.y), size, strict=True))
    return _PLACES[row][column]


def doubt_about(question: Question, outline: Ellipse, size: tuple[int, int]) -> Doubt:
    return Doubt(question, _ADVICE[question].format(place=place(outline, size)), outline)


def doubt_about_missing(count: int, pile: Ellipse | None, size: tuple[int, int]) -> Doubt:
    """A count of 0 means that one only may be missing."""
    subject = "one disc may be" if count == 0 else "one disc is" if count == 1 else f"{count} discs are"
    if pile is None:
        return Doubt(Question.MISSING, f"{subject} missing: say whether hidden or off the field")
    return Doubt(Question.HIDDEN, f"{subject} hidden: uncover the pile {place(pile, size)}", pile)
