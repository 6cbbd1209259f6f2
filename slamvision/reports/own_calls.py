"""What a picture may show of a round that a match file calls. Such a call names discs, and not where they lie."""

from collections.abc import Sequence
from dataclasses import replace

from slamvision.judge.scoresheet import ScoredRound
from slamvision.judge.verdict import DiscCall, Verdict
from slamvision.rules import MatchPlan, Mention, Reason, State


def as_called(round_: ScoredRound[Verdict], plan: MatchPlan | None) -> ScoredRound[Verdict]:
    """A disc has the call that the lists leave for it, or none where they could mean another disc."""
    verdict, planned = round_.verdict, plan and plan.round(round_.number)
    if not (verdict and planned and planned.has_own_call) or round_.has_question:
        return round_
    doubted = {doubt.outline for doubt in verdict.doubts}
    unsure = [call for call in verdict.discs if call.reason is Reason.AMBIGUOUS or call.outline in doubted]
    shown = [call for call in verdict.discs if call not in unsure]
    unplaced: list[tuple[State, Mention]] = []
    for state, mentions in ((State.REVERSE_UP, planned.flipped), (State.NEUTRAL, planned.neutral)):
        left, rest = _unmatched(mentions or (), [call for call in shown if call.state is state])
        unplaced += [(state, mention) for mention in left]
        if mentions is not None and planned.flipped is not None:  # only then are the lists complete
            overruled = {call.power for call in rest}
            shown = [call for call in shown if call.state is not state or call.power not in overruled]
    if len(unsure) == len(unplaced) == 1 and not verdict.missing and unsure[0].power in (None, unplaced[0][1].power):
        ((state, mention),) = unplaced
        shown.append(replace(unsure[0], state=state, reason=None, power=mention.power))
    elif unplaced:
        shown = [call for call in shown if not any(_may_mean(*each, call) for each in unplaced)]
    elif planned.flipped is not None:
        shown += [replace(call, state=State.ARTWORK_UP, reason=None) for call in unsure]
    return replace(round_, verdict=replace(verdict, discs=tuple(shown), doubts=()))


def _unmatched(mentions: Sequence[Mention], calls: list[DiscCall]) -> tuple[list[Mention], list[DiscCall]]:
    """What is left of both, once they are paired by POWER."""
    left = []
    for mention in mentions:
        if call := next((call for call in calls if call.power == mention.power), None):
            calls.remove(call)
        else:
            left.append(mention)
    return left, calls


def _may_mean(state: State, mention: Mention, call: DiscCall) -> bool:
    return call.state is not state and call.power == mention.power
