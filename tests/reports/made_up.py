"""Verdicts and pictures that need no model."""

import cv2
import numpy as np
import zxingcpp

from slamvision.capture.source import PictureFrame
from slamvision.geometry import Ellipse
from slamvision.judge.verdict import DiscCall, Doubt, Kind, OtherThing, Question, Verdict
from slamvision.pipeline.events import SlamJudged
from slamvision.rules import Call, Reason, State

SIZE = (480, 320)
PAYLOAD = "https://example.org/redeem?code=SECRET-1234"
ADVICE = "one disc is hidden: uncover the pile at the left"


def circle(x, y=160, radius=40):
    return Ellipse(float(x), float(y), float(radius), float(radius))


def call(state, x=100, reason=None, name="Żubr", power=200):
    return DiscCall(circle(x), state, reason, name, power, 0.998)


def verdict(pool=None, *, unsure=False):
    """The pool's first disc flipped, and the others did not. If unsure, the last one is hidden."""
    name, power = (pool[0].name, pool[0].power) if pool else ("Żubr", 200)
    discs = (call(State.REVERSE_UP, name=name, power=power), call(State.ARTWORK_UP, 240, name=None, power=None))
    calls = pool and [Call(pool[0], State.REVERSE_UP), *(Call(disc, State.ARTWORK_UP) for disc in pool[1:])]
    if unsure and calls:
        calls[-1] = Call(pool[-1], State.NEUTRAL, Reason.AMBIGUOUS)
    doubts = (Doubt(Question.HIDDEN, ADVICE, circle(100)),) if unsure else ()
    others, missing = (OtherThing(circle(380), Kind.SLAMMER),), int(unsure) if pool else None
    return Verdict(discs, others, missing, power, None if unsure else power, doubts, calls and tuple(calls))


def floor(grey=120):
    return np.full((SIZE[1], SIZE[0], 3), grey, np.uint8)


def with_code(picture, x=100, y=160, side=80, inverted=False):
    modules = np.array(zxingcpp.create_barcode(PAYLOAD, zxingcpp.BarcodeFormat.QRCode).to_image(scale=8))
    code = cv2.resize(modules, (side, side), interpolation=cv2.INTER_AREA)[..., None]
    left, top = x - side // 2, y - side // 2
    picture[top : top + side, left : left + side] = 255 - code if inverted else code
    return picture


def payloads_in(picture):
    sizes = (cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC) for zoom in (1, 2, 3, 4))
    return {code.text for each in sizes for code in zxingcpp.read_barcodes(each)}


def judged(verdict, source="", time=None, picture=None, found_field=None):
    picture = floor() if picture is None else picture
    return SlamJudged(source, time, verdict, PictureFrame(picture), found_field, found_field is not None, {})
