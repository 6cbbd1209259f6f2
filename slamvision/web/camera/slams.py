"""From the camera's verdict to the journal's slam: one call for each disc of the pool, and what to ask."""

from collections import Counter
from dataclasses import asdict

from slamvision.geometry import Ellipse
from slamvision.judge.verdict import DiscCall, Question, Verdict
from slamvision.rules import Call, Disc, Mode, Pool, Reason, State, flipped_power, uncalled
from slamvision.store.journal_events import Slam
from slamvision.store.journal_values import DiscLie, DiscQuestion, Evidence, Outline, RoundQuestion

_ASKED: dict[Question, DiscQuestion] = {
    Question.SIDE: "side",
    Question.STRAY: "side",
    Question.BORDER: "border",
    Question.LEAN: "lean",
    Question.POWER: "identity",
    Question.IDENTITY: "identity",
}


def outline_of(ellipse: Ellipse) -> Outline:
    return Outline(**{name: round(float(value), 2) for name, value in asdict(ellipse).items()})


def ellipse_of(outline: Outline) -> Ellipse:
    return Ellipse(**outline.model_dump())


def slam_of(verdict: Verdict, pool: Pool, mode: Mode, evidence: Evidence) -> Slam:
    """Every doubt becomes a question, about a disc where it can and about the round where it cannot."""
    pool_calls = verdict.pool_calls or uncalled(pool)
    asked = {d.outline: _ASKED[d.question] for d in verdict.doubts if d.outline and d.question in _ASKED}
    # In training the POWER can be certain while a disc that adds nothing to it is not.
    harmless = mode is Mode.TRAINING and not verdict.doubts and flipped_power(pool_calls) == verdict.flipped_power
    paired = _paired(verdict.discs, pool_calls, set(asked))
    guessed = any(seen and not _is_identified(seen, pool) for _, seen in paired)
    lies: dict[Disc, list[DiscLie]] = {}
    for call, seen in paired:
        identified = _is_identified(seen, pool) if seen else not guessed or _is_unanimous(pool_calls)
        question = asked.pop(seen.outline, None) if seen else None
        if call.reason is Reason.AMBIGUOUS and not harmless:
            question = question or ("side" if seen else "missing")
        if seen and question == "identity" and seen.reason is Reason.AMBIGUOUS:
            question = "side"
        lie = DiscLie(
            state=(seen or call).state,
            reason=(seen or call).reason,
            outline=outline_of(seen.outline) if seen else None,
            question=question,
            identified=identified and not (question and _may_be_another(verdict, seen)),
            by="camera",
        )
        lies.setdefault(call.disc, []).append(lie)
    calls = tuple(lies[disc].pop(0) for disc in pool)
    return Slam(calls=calls, question=_about_the_round(verdict, calls, bool(asked), pool), evidence=evidence)


def _paired(
    sights: tuple[DiscCall, ...], calls: tuple[Call, ...], doubted: set[Ellipse]
) -> list[tuple[Call, DiscCall | None]]:
    """A verdict lists what was seen apart from what it means for the pool. Both keep the same order."""
    free, paired = list(calls), list[tuple[Call, DiscCall | None]]()

    def take(seen: DiscCall, fitting: list[Call]) -> bool:
        if fitting:
            free.remove(fitting[0])
            paired.append((fitting[0], seen))
        return bool(fitting)

    def alike(seen: DiscCall) -> list[Call]:
        return [c for c in free if (c.state, c.reason) == (seen.state, seen.reason) and _fits(seen, c.disc)]

    left = [seen for seen in sights if seen.outline in doubted or not take(seen, alike(seen))]
    for seen in sorted(left, key=lambda seen: (seen.name is None, seen.power is None)):
        open_calls = [call for call in free if call.reason is Reason.AMBIGUOUS]
        take(seen, [call for call in open_calls if _fits(seen, call.disc)] or open_calls)
    return [*paired, *((call, None) for call in free)]


def _fits(seen: DiscCall, disc: Disc) -> bool:
    return seen.power in (None, disc.power) and (seen.name is None or disc.name in (None, seen.name))


def _is_identified(seen: DiscCall, pool: Pool) -> bool:
    return len({disc for disc in pool if _fits(seen, disc)}) == 1


def _is_unanimous(calls: tuple[Call, ...]) -> bool:
    """As in a stack that did not move."""
    return len(Counter((call.state, call.reason) for call in calls)) == 1 and calls[0].reason is not Reason.AMBIGUOUS


def _may_be_another(verdict: Verdict, seen: DiscCall | None) -> bool:
    about_it = (doubt for doubt in verdict.doubts if seen and doubt.outline == seen.outline)
    return any(doubt.question in (Question.POWER, Question.IDENTITY, Question.STRAY) for doubt in about_it)


def _about_the_round(verdict: Verdict, calls: tuple[DiscLie, ...], unasked: bool, pool: Pool) -> RoundQuestion | None:
    questions = {doubt.question for doubt in verdict.doubts}
    if Question.SLAM in questions:
        return "slam"
    if unasked or Question.STRAY in questions:
        return "calls"
    if questions & {Question.HIDDEN, Question.MISSING} and not any(call.question == "missing" for call in calls):
        return "calls"
    flipped = sum(disc.power for disc, call in zip(pool, calls, strict=True) if call.state is State.REVERSE_UP)
    if not any(call.question for call in calls) and (questions or flipped != verdict.flipped_power):
        return "calls"
    return None
