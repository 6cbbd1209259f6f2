"""Who meets whom in a tournament. Players are numbered by their place in the draw, from 0."""

from collections.abc import Iterator

Meeting = tuple[int, int | None]  # None is a bye


def round_robin(count: int) -> Iterator[list[Meeting]]:
    """For each stage, its meetings. The players stand in a ring that turns, and one is left over in each stage."""
    ring = count if count % 2 else count - 1
    for turn in range(ring):
        facing: list[Meeting] = [((turn + step) % ring, (turn - step) % ring) for step in range(1, ring // 2 + 1)]
        yield [*facing, (turn, None if count % 2 else ring)]


def bracket(count: int) -> list[Meeting]:
    """A knockout's first stage. Byes fill it up to a power of two, and lie as far apart as they can."""
    places = [0]
    while len(places) < count:
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    return [
        (first, second if second < count else None) for first, second in zip(places[::2], places[1::2], strict=True)
    ]
