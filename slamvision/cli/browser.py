"""Opens a page for the user, where there is a screen to open it on."""

import os
import sys
from threading import Thread


def on_interactive_desktop() -> bool:
    """Elsewhere a browser would open on nobody's screen, or take over the terminal."""
    if not sys.stdout.isatty() or os.environ.get("CI") or os.environ.get("SSH_CONNECTION"):
        return False
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_in_background(address: str) -> None:
    """For a server's own page: some browsers return only when they are closed."""
    import webbrowser

    Thread(target=webbrowser.open, args=(address,), daemon=True).start()
