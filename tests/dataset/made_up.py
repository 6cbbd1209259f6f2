"""Small datasets that no model has touched."""

import cv2
import numpy as np

from slamvision import Dataset, Ellipse, Label, LabelledPicture
from slamvision.synth.reverses import qr_picture

SIZE = (480, 320)
CODE = "K-REDEEM-ME"
FORMULA, MARKUP = "=1+1", "<b>x</b>"
LABELS = (
    Label(outline=Ellipse(80, 80, 40, 36, 0.5), side="reverse_up", name="Żubr", power=200, by="model", confidence=0.9),
    Label(outline=Ellipse(120, 90, 40, 36, 0.5), side="artwork_up", name=FORMULA, power=50),  # on the first
    Label(outline=Ellipse(240, 80, 40, 40), side="reverse_up", name=MARKUP, power=100),
    Label(outline=Ellipse(240, 80, 14, 14), kind="other", by="model"),  # makes a hole in the one before
    Label(outline=Ellipse(470, 200, 40, 38), side="reverse_up", reason="off_field", name="'=a;-b", by="model"),
    Label(outline=Ellipse(380, 70, 40, 9, 1.0), reason="edge"),
    Label(outline=Ellipse(80, 240, 45, 45), kind="slammer"),
    Label(outline=Ellipse(280, 230, 70, 70), kind="spare", side="reverse_up", by="model"),  # bears the code
)


def picture(shade=0):
    canvas = np.full((*SIZE[::-1], 3), 90 + shade, np.uint8)
    for number, label in enumerate(LABELS):
        cv2.fillPoly(canvas, [label.outline.rim().round().astype(np.int32)], (30 * number, 230, 255 - 30 * number))
    canvas[190:270, 240:320] = cv2.resize(qr_picture(CODE)[..., :3], (80, 80), interpolation=cv2.INTER_AREA)
    return canvas


def record(name="one", recording="monday", **fields):
    usual = {"source": f"{MARKUP}.jpg", "status": "edited", "labels": LABELS, "field": [(5, 5), (420, 5), (420, 315)]}
    return LabelledPicture(id=name, size=SIZE, recording=recording, **usual | fields)


def dataset(folder, *records):
    made = Dataset(folder, create=True)
    for shade, each in enumerate(records or (record(), record("two", FORMULA).confirmed())):
        made.save(each, picture(shade))
    return made
