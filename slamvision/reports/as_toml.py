"""Lines for people to paste into a match file."""

import json
from collections.abc import Iterable, Iterator

from slamvision.arrays import Array
from slamvision.judge.scoresheet import ScoredRound
from slamvision.judge.verdict import Question, Verdict
from slamvision.rules import Disc, MatchPlan, Mode, Reason, State


def field_lines(border: Array, size: tuple[int, int]) -> list[str]:
    return [f"field = {border.round().astype(int).tolist()}", f"field_size = {list(size)}"]


def review_lines(round_: ScoredRound[Verdict], plan: MatchPlan | None) -> Iterator[str]:
    """As they stand, they settle the round at what is certain. `plan` is None where there is no match file yet."""
    if plan is None:
        yield 'players = ["A", "B"]  # once, at the top of a new match file'
    if plan and any(planned.number == round_.number for planned in plan.rounds):
        yield f"# in the [[rounds]] table that has number = {round_.number}:"
    else:
        yield from ("[[rounds]]", f"number = {round_.number}")
    flipped, doubtful = _flipped_and_doubtful(round_)
    yield f"flipped = [{', '.join(flipped)}]  # add every other disc that flipped"
    if doubtful:
        yield f"# in doubt: {', '.join(doubtful)}"
    doubts = round_.verdict.doubts if round_.verdict else ()
    if round_.time is not None and any(doubt.question is Question.SLAM for doubt in doubts):
        yield f"# if this was no slam, put this at the top of the file instead: void = [{round_.time:.1f}]"
    if round_.mode is Mode.TAKEOVER:
        yield "# neutral = [...] lists every disc on the edge or off the field, if the camera missed one"


def _flipped_and_doubtful(round_: ScoredRound[Verdict]) -> tuple[list[str], list[str]]:
    verdict = round_.verdict
    if verdict is None:
        return [], []
    if verdict.pool_calls is None:
        return [str(call.power) for call in verdict.discs if call.state is State.REVERSE_UP and call.power], []
    flipped = (call.disc for call in verdict.pool_calls if call.state is State.REVERSE_UP)
    doubtful = (call.disc for call in verdict.pool_calls if call.reason is Reason.AMBIGUOUS)
    return list(_mentions(flipped, round_.mode)), list(_mentions(doubtful, round_.mode))


def _mentions(discs: Iterable[Disc], mode: Mode) -> Iterator[str]:
    for disc in discs:
        keys = {"name": disc.name, "power": disc.power, "owner": disc.owner if mode is Mode.TAKEOVER else None}
        pairs = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value]
        yield str(disc.power) if len(pairs) == 1 else f"{{ {', '.join(pairs)} }}"
