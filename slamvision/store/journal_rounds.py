"""One round of a journal, as its corrections leave it."""

from dataclasses import dataclass, field

from pydantic import Field

from slamvision.rules import Call, Mode, Outcome, Round, State, leave_for_review, settle
from slamvision.rules.rounds import taker
from slamvision.store.journal_events import Correction, Slam
from slamvision.store.journal_values import DiscLie, RoundQuestion, Stake, Value


class Corrected(Value):
    """A correction that still stands."""

    at: str
    disc: int
    was: State | None = Field(description="Null if it was the answer to a question")
    state: State


@dataclass
class PlayedRound:
    event: int  # the number of its slam
    at: str  # when that was recorded
    slam: Slam  # as first recorded
    stakes: tuple[Stake, Stake]
    consent: tuple[str, ...]
    calls: list[DiscLie]
    question: RoundQuestion | None
    confirmed: set[int] = field(default_factory=set)
    corrections: list[Corrected] = field(default_factory=list)

    @property
    def is_takeover(self) -> bool:
        return len(self.consent) == 2

    @property
    def needs_review(self) -> bool:
        return self.question is not None or any(call.question for call in self.calls)

    @property
    def awaits_confirmation(self) -> bool:
        return self.is_takeover and len(self.confirmed) < 2

    def correct(self, correction: Correction, at: str) -> None:
        disc, mistaken = correction.disc, correction.instead_of
        called = None if self.calls[disc].question else self.calls[disc].state
        self.corrections.append(Corrected(at=at, disc=disc, was=called, state=correction.state))
        if mistaken is not None and mistaken != disc:
            displaced = self.calls[disc]
            self.calls[disc], self.calls[mistaken] = self.calls[mistaken], displaced
            # What lies where this disc was thought to be is now a guess, which must not decide anything.
            matters = self.is_takeover or displaced.state is State.REVERSE_UP
            question = displaced.question or ("identity" if matters else None)
            self.calls[mistaken] = displaced.model_copy(update={"identified": False, "question": question})
        was = self.calls[disc]
        identified = was.identified or mistaken is not None
        self.calls[disc] = DiscLie(
            state=correction.state, outline=correction.outline or was.outline, identified=identified
        )
        self.confirmed.clear()

    def takers(self, round_: Round) -> list[str]:
        """In takeover, who leaves with each disc of the pool."""
        return [taker(Call(disc, lie.state), round_) for disc, lie in zip(round_.pool or (), self.calls, strict=True)]

    def outcome(self, round_: Round) -> Outcome:
        pairs = list(zip(round_.pool or (), self.calls, strict=True))
        if self.needs_review:
            sure = [disc.power for disc, call in pairs if call.state is State.REVERSE_UP and not call.question]
            return leave_for_review(round_, 0 if self.question else sum(sure), None, "a question is open")
        outcome = settle(round_, [Call(disc, call.state) for disc, call in pairs])
        if round_.mode is Mode.TAKEOVER and self.awaits_confirmation:
            return Outcome(round_, outcome.flipped_power, outcome.most_power, ("both players must confirm",))
        return outcome
