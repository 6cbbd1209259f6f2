import time

import cv2
import pytest
from capture.clips import marked_picture

from slamvision.capture import cameras, live
from slamvision.capture.cameras import Camera


class FakeDevice:
    """Stands in for cv2.VideoCapture. Like many cameras, it ignores the size that is asked for."""

    def __init__(self):
        self.plugged_in = True
        self.opened = []
        self.settings = {}
        self.releases = 0
        self.deliver = marked_picture

    def __call__(self, number, back_end):
        self.opened.append((number, back_end))
        return self

    def isOpened(self):
        return self.plugged_in

    def set(self, key, value):
        self.settings[key] = value

    def get(self, key):
        return self.settings.get(key, -1)

    def read(self):
        time.sleep(0.005)
        return (True, self.deliver()) if self.plugged_in else (False, None)

    def release(self):
        self.releases += 1


@pytest.fixture
def device(monkeypatch):
    fake = FakeDevice()
    monkeypatch.setattr(cv2, "VideoCapture", fake)
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera(0, "Integrated Camera"), Camera(2, "USB Camera")])
    return fake


@pytest.fixture(autouse=True)
def direct_and_quick_connections(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
