"""The parts of a verdict that come from the course of a slam and not from any one picture."""

from collections.abc import Sequence
from dataclasses import replace

from slamvision.geometry import Ellipse
from slamvision.judge import advice
from slamvision.judge.calls import judge
from slamvision.judge.following.still import is_disc
from slamvision.judge.lie import Lie
from slamvision.judge.setting import Setting
from slamvision.judge.verdict import DiscCall, Doubt, Kind, OtherThing, Question, Verdict
from slamvision.rules import Call, Mode, Reason, State, total_power
from slamvision.sighting import Sighting

UNMOVED_CONFIDENCE = 0.99


def unmoved_stack(top: Sighting, lie: Lie, others: Sequence[Sighting], setting: Setting) -> Verdict:
    """All of it is artwork up, so nothing is scored wherever it stands. In takeover the border still matters."""
    state, reason = State.NEUTRAL if lie.reason else State.ARTWORK_UP, lie.reason
    doubts: tuple[Doubt, ...] = ()
    if lie.doubt and setting.mode is Mode.TAKEOVER:
        state, reason = State.NEUTRAL, Reason.AMBIGUOUS
        doubts = (advice.doubt_about(lie.doubt, top.outline, setting.size),)
    call = DiscCall(top.outline, state, reason, None, None, UNMOVED_CONFIDENCE, top.visible)
    things = tuple(OtherThing(other.outline, Kind.SLAMMER) for other in others)
    if setting.pool is None:
        return Verdict((call,), things, None, 0, 0, doubts)
    return Verdict((call,), things, 0, 0, 0, doubts, tuple(Call(disc, state, reason) for disc in setting.pool))


def with_slammer_away(
    sightings: Sequence[Sighting], lies: Sequence[Lie], slammer: Sighting, setting: Setting
) -> Verdict:
    """The Slammer has left the picture. Judged as lying off the field, it is not looked for among the discs."""
    away = replace(slammer, outline=replace(slammer.outline, x=-setting.size[0]), covers=0.0)
    verdict = judge([*sightings, away], setting, [*lies, Lie(Reason.OFF_FIELD, outside=True)])
    others = tuple(other for other in verdict.others if other.outline is not away.outline)
    if len(others) == len(verdict.others) or any(doubt.outline is away.outline for doubt in verdict.doubts):
        return judge(sightings, setting, lies)  # it would stand in for a missing disc
    return replace(verdict, others=others)


def awaiting_discs(verdict: Verdict) -> Verdict:
    """While faces go unread, only the doubt about the missing discs is worth saying."""
    missing = tuple(doubt for doubt in verdict.doubts if doubt.question in (Question.HIDDEN, Question.MISSING))
    return replace(verdict, doubts=missing or (Doubt(Question.MISSING, "not all of the discs show: uncover them"),))


def with_bystanders(verdict: Verdict, bystanders: Sequence[Sighting]) -> Verdict:
    things = (OtherThing(s.outline, Kind.SPARE if is_disc(s) else Kind.OTHER) for s in bystanders)
    return replace(verdict, others=(*verdict.others, *things))


def with_turned(verdict: Verdict, turned: Sequence[Ellipse], setting: Setting) -> Verdict:
    words = "the disc {} may have been turned over while uncovering: put any lifted disc back in view, or call it"
    doubts = [Doubt(Question.SIDE, words.format(advice.place(outline, setting.size)), outline) for outline in turned]
    return replace(verdict, doubts=(*doubts, *verdict.doubts), most_power=_all(setting)) if doubts else verdict


def with_caveats(verdict: Verdict, caveats: Sequence[str], setting: Setting) -> Verdict:
    """With a doubt about the slam itself, no POWER is certain."""
    if not caveats:
        return verdict
    doubts = (*(Doubt(Question.SLAM, caveat) for caveat in dict.fromkeys(caveats)), *verdict.doubts)
    return replace(verdict, doubts=doubts, flipped_power=0, most_power=_all(setting))


def _all(setting: Setting) -> int | None:
    return None if setting.pool is None else total_power(setting.pool)
