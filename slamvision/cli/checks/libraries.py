"""Whether the libraries load and work."""

import sys
from contextlib import closing
from importlib import import_module, metadata

from slamvision.bundled_files import SAMPLES
from slamvision.cli.checks.finding import Outcome, ok, problem, warning
from slamvision.errors import InputError

REINSTALL = "install slamvision again in a new environment (in a checkout, delete .venv)"
OUR_OPENCV = "opencv-python-headless"
OPENCV_WHEELS = (OUR_OPENCV, "opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")
OLDEST_OPENCV = 5  # the first with a font for Polish letters
MODULES = ("numpy", "PIL.Image", "pillow_heif", "av", "lap", "cryptography.x509", "fastapi", "uvicorn", "websockets")

_SAMPLE_CODE = "name=Żubr;power=200"
_ZBAR_CURES = {
    "win32": "install Microsoft's Visual C++ 2013 Redistributable (x64)",
    "darwin": "brew install zbar",
}


def cause_of(error: Exception) -> str:
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def pip(arguments: str) -> str:
    """For the Python that is running, which need not be the one on the PATH."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip {arguments}"


def cure_for_loading(error: Exception) -> str:
    if "DLL load failed" in str(error):
        return "install Microsoft's Visual C++ Redistributable (x64), and on Windows N the Media Feature Pack"
    return REINSTALL


def opencv() -> Outcome:
    """Its four wheels unpack into one folder, so each overwrites the others, and removing one breaks the rest."""
    wheels = {name: version for name in OPENCV_WHEELS if (version := _version_of(name))}
    found = " and ".join(f"{name} {version}" for name, version in wheels.items())
    steps = [pip(f"uninstall -y {' '.join(wheels)}")] if wheels else []
    cure = ", then ".join([*steps, pip(f'install "{OUR_OPENCV}>={OLDEST_OPENCV}"')])
    if len(wheels) > 1:
        return problem(f"{found} overwrite each other", cure)
    try:
        version = import_module("cv2").__version__
    except (ImportError, AttributeError) as error:
        return problem(f"does not load ({cause_of(error)})", cure_for_loading(error) if "DLL" in str(error) else cure)
    if int(version.partition(".")[0]) < OLDEST_OPENCV:
        return problem(f"version {version} is too old", cure)
    return ok(found or version)


def others() -> Outcome:
    for module in MODULES:
        try:
            import_module(module)
        except (ImportError, OSError) as error:
            return problem(f"{module} does not load ({cause_of(error)})", cure_for_loading(error))
    return ok("those for photos, videos and the page load")


def video() -> Outcome:
    from slamvision.capture.video_file import VideoFile

    try:
        with VideoFile(SAMPLES / "demo.mp4") as clip, closing(clip.frames()) as frames:
            next(frames)
    except InputError as error:
        return problem(str(error), REINSTALL)
    return ok(f"PyAV {_version_of('av')} decodes the demo's clip")


def qr_reader() -> Outcome:
    if not _reads_a_code("zxing"):
        return problem("zxing-cpp misreads a plain code", pip("install --force-reinstall zxing-cpp"))
    return ok("zxing-cpp reads a code")


def second_qr_reader() -> Outcome:
    if not _reads_a_code("zbar"):
        cure = _ZBAR_CURES.get(sys.platform, "install the system's zbar, as with: sudo apt install libzbar0")
        return warning("zbar is not working; it is optional, and tries only the codes that zxing-cpp cannot read", cure)
    return ok("zbar reads a code")


def _reads_a_code(decoder: str) -> bool:
    import numpy as np
    import zxingcpp

    from slamvision.vision.reading.qr import DECODERS

    code = np.array(zxingcpp.create_barcode(_SAMPLE_CODE, zxingcpp.BarcodeFormat.QRCode).to_image(scale=4))
    return [content for content, _ in DECODERS[decoder](code)] == [_SAMPLE_CODE]


def _version_of(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
