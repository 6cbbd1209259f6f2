"""A frame as the motion gate sees it: small, grey, and with the camera's pose."""

from functools import cached_property

import cv2
import numpy as np

from slamvision.arrays import Array
from slamvision.capture.frame import Frame
from slamvision.capture.landmarks import relief
from slamvision.capture.warps import IDENTITY


class View:
    def __init__(self, frame: Frame, size: tuple[int, int]) -> None:
        self.frame = frame
        self.size = size
        self.pose = IDENTITY  # from the camera tracker's fixed ground to these pixels
        luma = frame.luma
        self.luma = luma if luma.shape[::-1] == size else cv2.resize(luma, size, interpolation=cv2.INTER_AREA)
        self.smooth: Array = cv2.GaussianBlur(self.luma, (3, 3), 0)  # less noise, and safe to resample

    def warp_from(self, other: "View") -> Array:
        return IDENTITY if self.pose is other.pose else np.asarray(self.pose @ np.linalg.inv(other.pose))

    @cached_property
    def relief(self) -> Array:
        return relief(self.smooth)

    def sharpness(self, mask: Array | None) -> float:
        """Fine detail over brightness, so that more light does not pass for better focus."""
        detail = cv2.Laplacian(self.luma, cv2.CV_16S)
        return cv2.norm(detail, cv2.NORM_L2, mask) / max(cv2.norm(self.luma, cv2.NORM_L2, mask), 1)
