"""Finds the outer border of the mat or tape that marks the field."""

from slamvision.vision.border.choice import find_border

__all__ = ["find_border"]
