"""Refuses an event that may not come next."""

from slamvision.rules import IllegalError, InvalidError, Mode, Position
from slamvision.store import journal_events as events
from slamvision.store.journal_match import Awaiting, RecordedMatch
from slamvision.store.journal_rounds import PlayedRound
from slamvision.store.typed_text import name_key

MAX_EVENTS = 10_000  # in a match; a day of takeover has a tenth of that


def check_terms(terms: events.Terms) -> None:
    if len(set(map(name_key, terms.players))) == 1:  # the history would take them for one player
        raise InvalidError("the players need different names")
    Position(terms.players, terms.players[0], terms.mode).with_stakes(terms.owned(terms.stakes))


def check_move(match: RecordedMatch, move: events.Move) -> None:
    if match.last_event >= MAX_EVENTS:
        raise IllegalError(f"a match holds at most {MAX_EVENTS} events; start another")
    match move:
        case events.NewStakes():
            _check_stakes(match, move)
        case events.Consent():
            _expect(match, Awaiting.CONSENT)
        case events.Slam():
            _expect(match, Awaiting.SLAM)
            if len(move.calls) != sum(map(len, match.stakes)):
                raise InvalidError("a slam needs one call for each disc of the pool")
        case events.Miss() | events.Knock(round=None):
            _expect(match, Awaiting.SLAM)
        case events.Knock(round=int(number)):
            if _open_round(match, number) is not match.rounds[-1] and not match.terms.recording:
                raise IllegalError("only the last round can be struck out")
        case events.Correction():
            discs = range(len(_open_round(match, move.round).calls))
            if move.disc not in discs or move.instead_of not in (*discs, None):
                raise InvalidError("the pool has no such disc")
        case events.Acceptance():
            if _open_round(match, move.round).question is None:
                raise InvalidError(f"round {move.round} has no question of its own")
        case events.Confirmation():
            _expect(match, Awaiting.CONFIRMATION)
        case events.TieChoice():
            _expect(match, Awaiting.TIE)
        case events.Stop():
            _expect(match, Awaiting.STAKES, Awaiting.CONSENT)
        case events.Undo() if not match.can_undo:
            raise InvalidError("there is nothing to undo")


def _expect(match: RecordedMatch, *moments: Awaiting) -> None:
    if match.awaiting not in moments:
        raise IllegalError(f"this cannot come now, as the match is awaiting {match.awaiting}")


def _check_stakes(match: RecordedMatch, move: events.NewStakes) -> None:
    if match.terms.mode is Mode.TAKEOVER:
        _expect(match, Awaiting.STAKES, Awaiting.CONSENT)
    else:
        _expect(match, Awaiting.SLAM)
    match.position.with_stakes(match.terms.owned(match.stakes)).with_stakes(match.terms.owned(move.stakes))


def _open_round(match: RecordedMatch, number: int) -> PlayedRound:
    if not 1 <= number <= len(match.rounds):
        raise InvalidError(f"there is no round {number}")
    played = match.rounds[number - 1]
    if played.is_takeover and not played.awaits_confirmation:
        raise IllegalError(f"the discs of round {number} have changed hands; undo the confirmation first")
    return played
