"""A match played step by step, with undo."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from slamvision.rules.discs import Call, Disc, Reason, State, describe, owned_by
from slamvision.rules.errors import AmbiguousError, IllegalError, InvalidError
from slamvision.rules.position import Position
from slamvision.rules.rounds import Mode, Outcome, Round, settle
from slamvision.rules.stakes import Stakes
from slamvision.rules.standing import Players, Standing, Status


@dataclass(frozen=True)
class _Step:
    position: Position
    open_round: Round | None = None
    tie_stands: bool = False


class Match:
    """Each round is `begin`, then `slam` or `miss`. A step that is refused changes nothing."""

    def __init__(self, players: Players, first: str, mode: Mode = Mode.TRAINING) -> None:
        self._steps = [_Step(Position(players, first, mode))]

    @property
    def position(self) -> Position:
        return self._steps[-1].position

    @property
    def open_round(self) -> Round | None:
        return self._steps[-1].open_round

    @property
    def standing(self) -> Standing:
        standing = self.position.standing
        return replace(standing, reason="the players let the tie stand") if self._steps[-1].tie_stands else standing

    def holdings(self, player: str) -> tuple[Disc, ...]:
        return owned_by(player, self.position.holdings)

    def begin(self, stakes: Stakes | None = None, consent: Collection[str] = ()) -> Round:
        """Fix the pool and the mode (rule 6). After a tie, this chooses extra rounds."""
        self._check_between_rounds()
        if self._steps[-1].tie_stands or self.standing.status in (Status.WON, Status.STOPPED):
            raise IllegalError(f"the match is over: {self.standing.reason}")
        round_ = self.position.next_round(stakes, consent)
        if round_.pool is None:
            raise InvalidError("the first round needs both players' stakes")
        self._steps.append(_Step(self.position, round_))
        return round_

    def slam(self, calls: Sequence[Call], *, reviewed: bool = False) -> Outcome:
        """Settle the open round. `reviewed` says that people agree to leave its ambiguous discs neutral."""
        outcome = settle(self._round_to_slam(), calls)
        doubtful = [call.disc for call in calls if call.reason is Reason.AMBIGUOUS]
        if doubtful and not reviewed:
            raise AmbiguousError(f"uncover or call {describe(doubtful)}, or agree on neutral")
        self._steps.append(_Step(self.position.after(outcome)))
        return outcome

    def miss(self) -> Outcome:
        """The stack stays artwork up and the turn is used (rule 10). In takeover, that loses the pool."""
        return self.slam([Call(disc, State.ARTWORK_UP) for disc in self._round_to_slam().pool or ()])

    def knock(self) -> Round:
        """The other player knocked the stack: the same round is slammed again (rule 13)."""
        round_ = self._round_to_slam()
        repeat = replace(round_, notes=(*round_.notes, f"repeated, as {round_.opponent} knocked the stack"))
        self._steps.append(_Step(self.position, repeat))
        return repeat

    def let_tie_stand(self) -> None:
        self._check_between_rounds()
        if self.standing.status is not Status.TIED:
            raise IllegalError(f"there is no tie: {self.standing.reason}")
        self._steps.append(_Step(self.position, tie_stands=True))

    def stop(self, player: str) -> None:
        """Either player may end a takeover game between rounds (rule 20)."""
        self.position.check_players([player])
        self._check_between_rounds()
        if self.position.mode is not Mode.TAKEOVER:
            raise IllegalError("a training match is played to its end")
        self._steps.append(_Step(replace(self.position, stopped_by=player)))

    def undo(self) -> None:
        """Take back the last step, whichever it was."""
        if len(self._steps) == 1:
            raise InvalidError("there is nothing to undo")
        self._steps.pop()

    def _round_to_slam(self) -> Round:
        if self.open_round is None:
            raise IllegalError("the pool and the mode must be fixed before the slam")
        return self.open_round

    def _check_between_rounds(self) -> None:
        if self.open_round is not None:
            raise IllegalError(f"round {self.open_round.number} is fixed and must be slammed first")
