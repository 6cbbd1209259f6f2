"""Names for the arrays that pass between packages, and a quick quantile."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs lose the element type at every call, so a narrower one would only buy casts.
Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # height × width × 3, 8-bit BGR, upright


def quantile(values: Array, share: float) -> float:
    """The value itself, or the next lower. NumPy's own takes ten times as long for the few that a frame has."""
    return float(np.sort(values)[int(share * (len(values) - 1))])
