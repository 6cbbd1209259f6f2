"""A stand-in for the camera: made-up verdicts, scored by the real rules."""

from collections import Counter
from dataclasses import replace

import numpy as np
from reports import made_up

import slamvision
from slamvision.api import read_terms
from slamvision.judge.scoresheet import STRUCK, Scoresheet, may_strike
from slamvision.judge.slams import TURNED
from slamvision.judge.verdict import DiscCall, Doubt, Question, Verdict, doubt_about, doubt_about_missing
from slamvision.pipeline.pipeline import NO_BORDER
from slamvision.round_evidence import Caveat
from slamvision.rules import Call, Reason, State
from slamvision.store.catalog_editor import CatalogEditor

BORDER = [[40.0, 60.0], [440.0, 60.0], [440.0, 260.0], [40.0, 260.0]]
CAVEATS = {"slam?": Caveat.NO_STACK, "toss-up": Caveat.FAINT_THROW}
LIES = {
    "+": (State.REVERSE_UP, None),
    "-": (State.ARTWORK_UP, None),
    "?": (State.NEUTRAL, Reason.AMBIGUOUS),
    "!": (State.NEUTRAL, Reason.OFF_FIELD),
}


def verdict(told, pool):
    """Such as `+200 -100 ?100 !50`: flipped, artwork up, unsure, off the field. Also `hidden`, `stack`, `slam?`,
    `toss-up`, and `later` for a disc that shows only while uncovering. `+200=Żubr` has a name, and `-0` no POWER."""
    words, left, discs, doubts = told.split(), list(pool or ()), [], []
    if told == "stack":
        top = DiscCall(made_up.circle(100, 160, 30), State.ARTWORK_UP, None, None, None, 0.99)
        return Verdict((top,), (), pool and 0, 0, 0, (), pool and tuple(Call(d, State.ARTWORK_UP) for d in pool))
    for at, word in enumerate(word for word in words if word[0] in LIES):
        printed, _, name = word[1:].partition("=")
        outline, power = made_up.circle(100 + 100 * at, 20 if word[0] == "!" else 160, 30), int(printed) or None
        own = next((disc for disc in left if disc.power == power), None)
        left = list((Counter(left) - Counter([own])).elements())
        identified = len({disc for disc in pool or () if disc.power == power}) == 1
        discs.append(DiscCall(outline, *LIES[word[0]], name or None, power, 0.99, disc=own, identified=identified))
        doubts += [doubt_about(Question.SIDE, outline, made_up.SIZE)] * (word[0] == "?")
    flipped = sum(call.power for call in discs if call.state is State.REVERSE_UP)
    if "hidden" in words or left:
        doubts.append(doubt_about_missing(len(left), discs[0].outline, made_up.SIZE))
    if "later" in words:
        doubts.append(Doubt(Question.SIDE, TURNED.format("at the bottom"), made_up.circle(240.25, 225, 30)))
    for caveat in (caveat for word, caveat in CAVEATS.items() if word in words):
        doubts, flipped = [Doubt(Question.SLAM, caveat.advice, caveat=caveat), *doubts], 0
    seen = [Call(call.disc, call.state, call.reason) for call in discs if call.disc]
    calls = pool and (*seen, *(Call(disc, *LIES["?"]) for disc in left))
    return Verdict(tuple(discs), (), pool and len(left), flipped, None if doubts else flipped, tuple(doubts), calls)


class Film:
    """In place of `slamvision.score`. A slam comes to rest every ten seconds, or `late` after that."""

    def __init__(self, *slams):
        self.slams, self.late, self.decoded = slams, 0.0, 0
        self.false = ()  # the slams that the players' arms belie, counted from 1
        self.learning_fails, self.learns = False, []
        self.border, self.drift = BORDER, 0  # pixels to the right, from slam to slam
        self.picture = made_up.with_code(made_up.floor(), x=380, y=160, side=60)

    def __call__(self, inputs, *, match, on_slam, on_warning, learn=None, on_error=None, on_struck=None, **_):
        self.learned = learn
        self.decoded += 1
        terms, _ = read_terms(match, None)
        sheet, slams, struck = Scoresheet(terms and terms.plan), [], []
        for at, told in enumerate(self.slams, 1):
            if told and not sheet.drop_if_void(time := 10.0 * at + self.late):
                round_ = sheet.record(verdict(told, sheet.coming_round().pool), time)
                border = self.border and np.add(self.border, (self.drift * at, 0))
                slams.append(slamvision.Slam(str(inputs[0]), round_, sheet.so_far(), self.picture, border, False))
                if at in self.false and may_strike(terms and terms.plan):
                    sheet.strike(round_.verdict)
                    (on_struck or id)(slams.pop())
                    struck.append(STRUCK.format(inputs[0], time))
        for slam in slams:
            on_slam(slam)
        score = replace(score := sheet.finish(), warnings=(*struck, *score.warnings))
        for warning in (*[NO_BORDER.format(inputs[0])] * (not self.border), *score.warnings):
            on_warning(warning)
        if self.learning_fails:
            on_error(slamvision.InputError(learn, "cannot be saved"))
        for name, power in self.learns if learn else ():
            with CatalogEditor.locked(learn) as editor:
                editor.add(name, power)
                editor.save()
        return score
