"""Many matches, one row each. A match is given as the JSON that `batch` keeps."""

from collections.abc import Iterator, Sequence

from slamvision.reports.as_json import Json
from slamvision.reports.plain_text import aligned
from slamvision.reports.wording import totals_words

COLUMNS = (
    *("video", "status", "player_1", "total_1", "player_2", "total_2"),
    *("rounds", "to_review", "finished", "winner", "note"),
)


def csv_rows(matches: Sequence[Json]) -> Iterator[Sequence[object]]:
    yield COLUMNS
    for match in matches:
        totals = [cell for pair in _totals(match).items() for cell in pair] or [None] * 4
        status = "failed" if match["errors"] else "scored"
        counts = len(match["rounds"]), _to_review(match)
        yield match["video"], status, *totals, *counts, match["finished"], match["winner"], _note(match)


def table_lines(matches: Sequence[Json]) -> list[str]:
    rows = [
        (
            each["video"],
            len(each["rounds"]),
            _to_review(each),
            totals_words(_totals(each)),
            "failed" if each["errors"] else each["reason"],
        )
        for each in matches
    ]
    return aligned([("Video", "Rounds", "To review", "Totals", "Result"), *rows])


def _totals(match: Json) -> Json:
    return {} if match["errors"] and not match["rounds"] else dict(match["totals"])


def _to_review(match: Json) -> int:
    return sum(round_["needs_review"] for round_ in match["rounds"])


def _note(match: Json) -> str:
    return " | ".join(match["errors"] or [match["reason"], *match["warnings"]])
