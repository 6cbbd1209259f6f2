"""Whether there is a camera. None is switched on for this."""

import os
import sys
from pathlib import Path

from slamvision.capture.cameras import Camera, list_cameras
from slamvision.cli.checks.finding import Outcome, ok, warning

DEVICES = Path("/dev")

_PERMISSION = {
    "win32": " and let desktop apps use it (Settings, Privacy & security, Camera)",
    "darwin": " and let your terminal use it (System Settings, Privacy & Security, Camera)",
}


def listed() -> Outcome:
    cameras = list_cameras()
    if not cameras:
        cure = f"plug one in{_PERMISSION.get(sys.platform, '')}, or choose Phone in `slamvision play`"
        return warning("none was found; photos, recordings, phones and streams need none", cure)
    if barred := [camera for camera in cameras if _is_barred(camera)]:
        cure = "sudo usermod -aG video $USER, then log in again"
        return warning(f"you may not use {', '.join(map(str, barred))}", cure)
    return ok(", ".join(map(str, cameras)))


def _is_barred(camera: Camera) -> bool:
    """Only Linux tells this beforehand."""
    device = DEVICES / f"video{camera.number}"
    return device.exists() and not os.access(device, os.R_OK | os.W_OK)
