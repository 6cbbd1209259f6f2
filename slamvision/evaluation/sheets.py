"""An evaluation as rows for people and as JSON."""

from slamvision.evaluation.figures import TITLES, Evaluation
from slamvision.evaluation.marking import CALLED
from slamvision.reports.wording import counted

Rows = list[list[object]]


def words(key: str) -> str:
    return key.replace("_", " ")


def extent(result: Evaluation) -> str:
    return f"{counted(result.pictures, 'picture')} of {counted(result.recordings, 'recording')}"


def figure_rows(*results: Evaluation) -> Rows:
    rows: Rows = [[title, *(str(result.figures[name]) for result in results)] for name, title in TITLES.items()]
    return [*rows, ["Mistakes", *(str(len(result.mistakes)) for result in results)]]


def confusion_rows(result: Evaluation) -> Rows:
    rows: Rows = [[words(labelled), *counts.values()] for labelled, counts in result.confusion.items()]
    return [["Labelled \\ called", *map(words, CALLED)], *rows]


def evaluation_json(result: Evaluation) -> dict[str, object]:
    figures = {
        name: {"count": share.count, "total": share.total, "interval": [round(end, 4) for end in share.interval]}
        for name, share in result.figures.items()
    }
    mistakes = [
        {
            "picture": each.picture,
            **{name: round(float(getattr(each.outline, name)), 1) for name in ("x", "y", "radius")},
            **{name: getattr(each, name) for name in ("about", "labelled", "called")},
        }
        for each in result.mistakes
    ]
    counts = {name: getattr(result, name) for name in ("pictures", "recordings", "unconfirmed")}
    return {**counts, "figures": figures, "confusion": result.confusion, "mistakes": mistakes}
