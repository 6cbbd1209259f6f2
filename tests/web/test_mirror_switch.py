"""Undoing a mirrored camera, and what the page says of one."""

from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from web.moves import TERMS, slam
from web.playing import table_of, tap
from web.slides import Slides

from slamvision.synth.tables import DrawnTable
from slamvision.vision.detector import DiscDetector
from slamvision.web.camera.lens import Lens
from slamvision.web.collection import Collection
from slamvision.web.setup import Setup, StakeReader, Step
from slamvision.web.table import Table

FIELD = {"points": [[10, 10], [100, 10], [100, 100]], "size": [320, 240]}


@pytest.fixture
def shown(client, table, monkeypatch):
    """Shows the camera a picture that is bright at the left. Gives the bright side in the page, and the field."""
    monkeypatch.setattr(Lens, "_opened", lambda lens, choice: Slides())
    client.patch("/api/table/setup", json={"step": "mode"})

    def shown():
        picture = np.zeros((240, 320, 3), np.uint8)
        picture[:, :100] = 255
        with client.websocket_connect("ws://127.0.0.1:8765/api/table/live") as feed:
            table.lens.source.coming.put(picture)
            while (camera := feed.receive_json()["camera"])["status"] != "connected":
                pass
        live = cv2.imdecode(np.frombuffer(client.get("/api/camera/picture").content, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert table.lens.frame().luma[0, 0] == live[0, 0]
        return "left" if live[0, 0] else "right", camera["field"] and camera["field"][0]

    return shown


def test_the_picture_and_the_field_flip_together_and_each_camera_remembers(client, shown, tmp_path):
    client.put("/api/camera", json={"kind": "webcam", "source": "0"})
    client.put("/api/camera/field", json=FIELD)
    assert shown() == ("left", [10, 10])
    assert client.put("/api/camera/mirror", json={"mirror": True}).json()["camera"]["mirror"]
    assert shown() == ("right", [309, 10])
    client.put("/api/camera", json={"kind": "webcam", "source": "1"})
    assert shown() == ("left", None)
    client.put("/api/camera", json={"kind": "webcam", "source": "0"})
    client.put("/api/camera/field", json=FIELD)
    assert shown() == ("right", [10, 10])
    with closing(Table(tmp_path)) as restarted:
        restarted.open()
        assert (restarted.lens.view.mirror, restarted.lens.border.points[0]) == (True, (10, 10))
    client.put("/api/camera/mirror", json={"mirror": False})
    assert shown() == ("left", [309, 10])


def test_the_page_shows_warnings_asks_about_a_mirror_and_offers_to_undo_it(serve, visit, tmp_path):
    laptop = visit(serve().url)
    tap(laptop, "#use-phone")
    visit(laptop.locator("#pairing-link").inner_text()).locator("#start").click()
    expect(laptop.locator("#mirror")).not_to_be_checked()
    damaged = tmp_path / f"data/faces/{'0' * 24}.jpg"
    damaged.parent.mkdir(exist_ok=True)
    damaged.write_text("no picture")
    laptop.request.put(f"{laptop.url}api/camera/field", data=FIELD | {"size": table_of(laptop)["camera"]["size"]})
    laptop.request.post(f"{laptop.url}api/matches", data=TERMS | {"slammer": [damaged.stem]})
    laptop.request.post(f"{laptop.url}api/matches/1/events", data=slam("Raaaa", question="calls", caveats=["mirrored"]))
    laptop.request.patch(f"{laptop.url}api/table/setup", data={"step": "match", "match_id": 1})
    expect(laptop.locator("#question h2")).to_contain_text("seems to be mirrored")
    expect(laptop.locator("#no-slam")).to_have_count(0)
    expect(laptop.locator("#warnings")).to_contain_text("going on without this face")
    tap(laptop, "#language")
    assert "Nie mogę użyć zdjęcia" in (shown := laptop.locator("#warnings").inner_text())
    assert "going on" not in shown
    tap(laptop, "#mirror")
    expect(laptop.locator("#mirror")).to_be_checked()
    assert table_of(laptop)["camera"]["mirror"]


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_stakes_that_were_read_in_a_mirror_are_to_be_checked(assets, tmp_path, is_mirrored):
    picture = DrawnTable(assets, 1, (1600, 1000)).stake_photos()[0].picture
    field = np.array([(0, 0), (1600, 0), (1600, 1000), (0, 1000)], float)
    read = StakeReader(Collection(tmp_path), DiscDetector).read
    stakes = read(Setup(step=Step.REVERSES), cv2.flip(picture, 1) if is_mirrored else picture, field)["stakes"]
    assert {disc.unsure for stake in stakes for disc in stake} == {is_mirrored}
