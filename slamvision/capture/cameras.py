"""Which cameras this computer has."""

import sys
from dataclasses import dataclass
from pathlib import Path

from slamvision.errors import InputError

LINUX_DEVICES = Path("/sys/class/video4linux")


@dataclass(frozen=True, order=True)
class Camera:
    number: int
    name: str

    def __str__(self) -> str:
        return f"camera {self.number} ({self.name})" if self.name else f"camera {self.number}"


def list_cameras() -> list[Camera]:
    """The cameras that the system knows of. None of them is switched on for this."""
    if sys.platform == "win32":
        return _ffmpeg_cameras("dshow")
    if sys.platform == "darwin":
        return _ffmpeg_cameras("avfoundation")
    return _linux_cameras()


def find_camera(wanted: int | str) -> Camera:
    """By number, or by any part of its name that fits one camera only."""
    cameras = list_cameras()
    if isinstance(wanted, int) or wanted.isdecimal():  # a number may work even where listing does not
        return next((camera for camera in cameras if camera.number == int(wanted)), Camera(int(wanted), ""))
    fitting = [camera for camera in cameras if wanted.casefold() == camera.name.casefold()]
    fitting = fitting or [camera for camera in cameras if wanted.casefold() in camera.name.casefold()]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise InputError(wanted, f"several cameras have this name; give a number: {', '.join(map(str, fitting))}")
    raise InputError(wanted, f"no such file or camera; found {', '.join(map(str, cameras)) or 'no camera'}")


def _linux_cameras() -> list[Camera]:
    cameras = []
    for device in LINUX_DEVICES.glob("video[0-9]*"):
        try:
            if (device / "index").read_text().strip() == "0":  # a camera's further nodes carry metadata
                name = (device / "name").read_text("utf-8", "replace").strip()
                cameras.append(Camera(int(device.name.removeprefix("video")), name))
        except OSError:  # unplugged this very moment
            continue
    return sorted(cameras)


def _ffmpeg_cameras(back_end: str) -> list[Camera]:
    import av  # OpenCV knows no names

    try:
        devices = av.enumerate_input_devices(back_end)
    except (av.FFmpegError, ValueError):
        return []
    names = [device.description for device in devices if "video" in device.media_types]
    return [Camera(number, name) for number, name in enumerate(names) if not name.startswith("Capture screen")]
