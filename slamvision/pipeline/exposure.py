"""A long exposure of a face that lies still: the mean of the latest frames, in which print stands out of the noise."""

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from slamvision.geometry import Ellipse
from slamvision.pipeline.patches import Patch
from slamvision.pipeline.stabiliser import Keyframe, carried
from slamvision.vision.crops import rectify

FRAMES = 8  # that are kept; the referee looks at about so many between a rest and its verdict
FEWEST_FRAMES = 3
MOST_PIXELS = 9e6  # of them together; in large frames the print is large too, and needs fewer
MARGIN = 1.25  # radii
CORNER = 2.0  # radii to the corners of such a view, with room to align
ENLARGEMENT = 2.5  # so that a whole pixel is fine enough to align by
LARGEST_RADIUS = 130  # pixels, once enlarged
REACH = 0.12  # radii by which the camera's map may be off
SAME_VIEW = 0.8  # correlation; a finger or a turn brings it lower


class LongExposure:
    def __init__(self) -> None:
        self.frames = deque[Keyframe](maxlen=FRAMES)

    def add(self, keyframe: Keyframe) -> None:
        if self.frames:
            self.frames[-1].frame.slim()
        self.frames.append(keyframe)
        if len(self.frames) > max(FEWEST_FRAMES, MOST_PIXELS / math.prod(keyframe.frame.size)):
            self.frames.popleft()

    def of(self, patch: Patch, place: Ellipse) -> Patch | None:
        """`place` is on the ground. None if too few of the frames show that face there."""
        radius = min(LARGEST_RADIUS, round(ENLARGEMENT * patch.sighting.outline.major))
        side, reach, core = 2 * round(MARGIN * radius), math.ceil(REACH * radius), round(0.7 * radius)
        views = [rectify(patch.picture, patch.sighting.outline, side, side / 2 / radius)]
        middle = slice(side // 2 - core, side // 2 + core)
        around = slice(middle.start, middle.stop + 2 * reach)
        sought = cv2.cvtColor(views[0], cv2.COLOR_BGR2GRAY)[middle, middle]
        for keyframe in self.frames:
            outline, turn = carried(place, keyframe.from_ground), keyframe.roll - patch.roll
            wide = rectify(*keyframe.around(outline, CORNER), side + 2 * reach, (side / 2 + reach) / radius, turn)
            fits = cv2.matchTemplate(
                cv2.cvtColor(wide, cv2.COLOR_BGR2GRAY)[around, around], sought, cv2.TM_CCOEFF_NORMED
            )
            _, fit, _, (x, y) = cv2.minMaxLoc(fits)
            if fit > SAME_VIEW:
                views.append(wide[y : y + side, x : x + side])
        if len(views) < FEWEST_FRAMES:
            return None
        outline = Ellipse((side - 1) / 2, (side - 1) / 2, radius, radius)
        return Patch(
            np.mean(views, axis=0).round().astype(np.uint8), replace(patch.sighting, outline=outline), patch.roll
        )
