"""Opens a file or a stream alike with every PyAV that we support."""

from typing import Any

import av
from av.container import InputContainer

# Cameras write tags in any encoding. PyAV 18 fails on those unless told otherwise; 19 copes, and refuses to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}


def open_container(address: str, options: dict[str, str], timeout: float | None = None) -> InputContainer:
    container: InputContainer = av.open(address, "r", container_options=dict(options), timeout=timeout, **_ANY_TAGS)
    return container
