"""Where the page's files are."""

import mimetypes
from pathlib import Path

STATIC = Path(__file__).parent / "static"

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and then no module loads
