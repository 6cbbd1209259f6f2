"""The journal's matches, for any number of pages at once."""

from collections.abc import Callable
from threading import RLock

from slamvision.store.journal import Journal, StaleError
from slamvision.store.journal_checks import check_move, check_terms
from slamvision.store.journal_events import Entry, Move, Started
from slamvision.store.journal_match import RecordedMatch
from slamvision.web.errors import not_found


class Matches:
    """`on_move` is called after each move is saved, with `lock` still held."""

    def __init__(self, journal: Journal, on_move: Callable[[int, Move], None]) -> None:
        self._journal, self._on_move = journal, on_move
        self.lock = RLock()

    def start(self, started: Started) -> int:
        check_terms(started)
        return self._journal.start(started)

    def entries(self, match_id: int) -> list[Entry]:
        if entries := self._journal.entries(match_id):
            return entries
        raise not_found(f"match {match_id}")

    def get(self, match_id: int) -> RecordedMatch:
        return RecordedMatch(self.entries(match_id))

    def move(self, match_id: int, move: Move, after: int | None = None, picture: bytes | None = None) -> RecordedMatch:
        """With `after`, only if that is still the last event."""
        with self.lock:
            match = self.get(match_id)
            if after not in (None, match.last_event):
                raise StaleError
            check_move(match, move)
            self._journal.append(match_id, match.last_event, move, picture)
            self._on_move(match_id, move)
            return self.get(match_id)
