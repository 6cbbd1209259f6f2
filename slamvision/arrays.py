"""Names for the arrays that pass between packages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs lose the element type at every call, so a narrower one would only buy casts.
Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # height × width × 3, 8-bit BGR, upright
