"""Where `slamvision play` keeps its files."""

from pathlib import Path

from platformdirs import user_data_path

JOURNAL_NAME, CATALOG_NAME = "journal.sqlite", "catalog.csv"


def usual_data_folder() -> Path:
    return user_data_path("slamvision", appauthor=False)
