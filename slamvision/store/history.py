"""Past matches, players' records and discs that changed hands. They come from the index, a page at a time."""

from pydantic import Field, computed_field

from slamvision.store.journal import Journal
from slamvision.store.journal_summaries import Handover, MatchSummary, Slamming
from slamvision.store.journal_values import MAX_ID
from slamvision.store.typed_text import name_key

ALL = -1  # as SQLite's limit

_LATEST = "SELECT DISTINCT match_id FROM {} WHERE {} AND match_id < :before ORDER BY match_id DESC LIMIT :limit"


class Record(Slamming):
    """Names that differ only in case or spacing are one player."""

    name: str
    matches: int
    won: int = Field(description="Of finished training matches, as are `tied` and `lost`")
    tied: int
    lost: int

    @computed_field(description="`flipped` out of `discs`")  # type: ignore[prop-decorator]
    @property
    def flip_rate(self) -> float | None:
        return round(self.flipped / self.discs, 4) if self.discs else None


class History:
    """The newest come first. `before` is a match's id."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def matches(self, player: str | None = None, before: int = MAX_ID, limit: int = ALL) -> list[MatchSummary]:
        among = ("summaries", "true") if player is None else ("appearances", "player = :player")
        latest = _LATEST.format(*among)
        query = f"SELECT summary FROM summaries WHERE match_id IN ({latest}) ORDER BY match_id DESC"
        return [MatchSummary.model_validate_json(text) for text in self._texts(query, player, before, limit)]

    def handovers(self, player: str | None = None, before: int = MAX_ID, limit: int = ALL) -> list[Handover]:
        """`limit` counts matches, so that none is cut in two."""
        among = ("handovers", "true") if player is None else ("appearances", "player = :player AND traded = 1")
        latest = _LATEST.format(*among)
        query = f"SELECT handover FROM handovers WHERE match_id IN ({latest}) ORDER BY match_id DESC, number DESC"
        return [Handover.model_validate_json(text) for text in self._texts(query, player, before, limit)]

    def records(self, player: str | None = None) -> list[Record]:
        fields = list(Record.model_fields)
        query = f"SELECT {', '.join(fields)} FROM records WHERE ?1 IS NULL OR player = ?1 ORDER BY won DESC, player"
        with self.journal.transaction() as database:
            rows = database.execute(query, (None if player is None else name_key(player),)).fetchall()
        return [Record(**dict(zip(fields, row, strict=True))) for row in rows]

    def _texts(self, query: str, player: str | None, before: int, limit: int) -> list[str]:
        values = {"player": name_key(player or ""), "before": before, "limit": limit}
        with self.journal.transaction() as database:
            return [text for (text,) in database.execute(query, values)]
