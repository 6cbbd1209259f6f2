"""A match as its events leave it. No score is stored: the rules work it out from the calls."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property

from slamvision.rules import Mode, Position, Round, State, Status
from slamvision.store import journal_events as events
from slamvision.store.journal_rounds import PlayedRound
from slamvision.store.journal_values import DiscLie


class Awaiting(StrEnum):
    CONSENT = "consent"
    SLAM = "slam"
    REVIEW = "review"
    CONFIRMATION = "confirmation"
    STAKES = "stakes"  # or a stop
    TIE = "tie"
    NOTHING = "nothing"  # the match is over


def standing_entries(entries: Sequence[events.Entry]) -> list[events.Entry]:
    """Without the undos and what they took back."""
    standing: list[events.Entry] = []
    for entry in entries:
        if isinstance(entry.event, events.Undo):
            standing.pop()
        else:
            standing.append(entry)
    return standing


class RecordedMatch:
    """Trusts its entries, which were checked before they were written."""

    def __init__(self, entries: Sequence[events.Entry]) -> None:
        first, *moves = standing_entries(entries)
        assert isinstance(first.event, events.Started)
        self.terms, self.started_at = first.event, first.at
        self.last_event = entries[-1].number
        self.can_undo = bool(moves)
        self.stakes = self.terms.stakes
        self.answers: dict[int, bool] = {}  # to takeover in the coming round
        self.rounds: list[PlayedRound] = []
        self._restaked = True  # since the last takeover round
        self._tie_choices: dict[int, bool] = {}  # whether to play on, by the rounds played until then
        self._stopped = False
        for entry in moves:
            self._apply(entry)

    @cached_property
    def position(self) -> Position:
        players = self.terms.players
        position = Position(players, players[self.terms.first], self.terms.mode)
        for played in self.rounds:
            stakes = self.terms.owned(played.stakes)
            position = position.with_stakes(stakes)
            position = position.after(played.outcome(position.next_round(stakes, played.consent)))
        return position

    @property
    def totals(self) -> tuple[int, int]:
        totals, (first, second) = self.position.standing.totals, self.terms.players
        return totals[first], totals[second]

    @property
    def winner(self) -> int | None:
        """A seat, once the match is over."""
        name = self.position.standing.winner if self.awaiting is Awaiting.NOTHING else None
        return None if name is None else self.terms.players.index(name)

    @property
    def coming_round(self) -> Round:
        return self.position.next_round(self.terms.owned(self.stakes), self._consent)

    @cached_property
    def awaiting(self) -> Awaiting:
        if self.terms.mode is Mode.TAKEOVER:
            return self._awaiting_in_takeover()
        # Play goes on past an open question, as a slam that went unrecorded would swap every later turn.
        agreed = {"stand": False, "play_on": True}.get(self.terms.on_tie)
        status, play_on = self.position.standing.status, self._tie_choices.get(len(self.rounds), agreed)
        if status is Status.IN_PLAY:
            return Awaiting.SLAM
        if any(played.needs_review for played in self.rounds):
            return Awaiting.REVIEW
        if status is Status.TIED and play_on is not False:
            return Awaiting.SLAM if play_on else Awaiting.TIE
        return Awaiting.NOTHING

    @property
    def _consent(self) -> tuple[str, ...]:
        return tuple(self.terms.players[seat] for seat, agrees in self.answers.items() if agrees)

    def _awaiting_in_takeover(self) -> Awaiting:
        if any(played.needs_review for played in self.rounds):
            return Awaiting.REVIEW
        if self._stopped:
            return Awaiting.NOTHING
        if self.rounds and self.rounds[-1].awaits_confirmation:
            return Awaiting.CONFIRMATION
        if not self._restaked:
            return Awaiting.STAKES
        return Awaiting.SLAM if len(self.answers) == 2 else Awaiting.CONSENT

    def _apply(self, entry: events.Entry) -> None:
        match event := entry.event:
            case events.NewStakes():
                self.stakes, self.answers, self._restaked = event.stakes, {}, True
            case events.Consent():
                self.answers[event.player] = event.agrees
            case events.Slam():
                self._play(entry, event)
            case events.Miss():
                calls = tuple(DiscLie(state=State.ARTWORK_UP) for stake in self.stakes for _ in stake)
                self._play(entry, events.Slam(calls=calls))
            case events.Knock() if event.round is not None:
                struck = self.rounds.pop(event.round - 1)
                if event.round > len(self.rounds):
                    self.stakes, self._restaked = struck.stakes, True
                if self.terms.mode is Mode.TAKEOVER:
                    self.answers = {seat: name in struck.consent for seat, name in enumerate(self.terms.players)}
            case events.Correction():
                self.rounds[event.round - 1].correct(event, entry.at)
            case events.Acceptance():
                self.rounds[event.round - 1].question = None
            case events.Confirmation():
                self.rounds[-1].confirmed.add(event.player)
            case events.TieChoice():
                self._tie_choices[len(self.rounds)] = event.play_on
            case events.Stop():
                self._stopped = True

    def _play(self, entry: events.Entry, slam: events.Slam) -> None:
        played = PlayedRound(entry.number, entry.at, slam, self.stakes, self._consent, list(slam.calls), slam.question)
        self.rounds.append(played)
        self.answers, self._restaked = {}, not played.is_takeover
