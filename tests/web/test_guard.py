import re
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import zxingcpp
from starlette.websockets import WebSocketDisconnect

from slamvision.web import guard, phones
from slamvision.web.camera.pictures import as_jpeg
from slamvision.web.limits import MAX_BODY_BYTES, MAX_RECORDING_BYTES, REQUESTS_AT_ONCE, RequestRate
from slamvision.web.page_files import STATIC

SOCKETS = ["ws://127.0.0.1:8765/api/table/live", "ws://127.0.0.1:8765/api/camera/frames"]
STRANGERS = [
    {"Host": "rebound.example:8765"},
    {"Origin": "http://elsewhere.example"},
    {"Origin": "http://127.0.0.1:9999"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
]


def is_refused(client, address, **options):
    try:
        with client.websocket_connect(address, **options):
            return False
    except WebSocketDisconnect:
        return True


@pytest.mark.parametrize("headers", STRANGERS)
def test_other_sites_are_refused_even_on_loopback(client, headers):
    assert client.get("/api/table", headers=headers).status_code == 403
    assert client.put("/api/pairing", headers=headers).status_code == 403
    assert all(is_refused(client, address, headers=dict(headers)) for address in SOCKETS)


def test_with_phones_every_request_needs_the_token(client, access):
    assert not any(is_refused(client, address) for address in SOCKETS)
    access.token = "secret"
    for path in ("/", "/phone", "/static/app.js", "/openapi.json", "/api/table", "/api/camera/picture", "/nothing"):
        assert {client.get(path, params=query).status_code for query in ({}, {"token": ""}, {"token": "ż"})} == {401}
    assert all(is_refused(client, address) for address in SOCKETS)
    assert not any(is_refused(client, f"{address}?token=secret") for address in SOCKETS)
    assert client.get("/api/table", headers={"Authorization": "Bearer secret"}).is_success
    assert "HttpOnly" in client.get("/?token=secret").headers["set-cookie"]
    assert client.get("/api/table").is_success


def test_a_feed_that_was_open_before_pairing_is_closed(client, access, table):
    with client.websocket_connect(SOCKETS[0]) as feed:
        feed.receive_json()
        access.token = "secret"
        table.news.tell()
        assert feed.receive()["type"] == "websocket.close"


def test_the_pairing_code_holds_the_link_and_shutting_out_drops_the_token(client):
    first = client.put("/api/pairing").json()
    (link,) = first["links"]
    modules = np.array([[255 * (module == "0") for module in row] for row in link["qr"]], np.uint8)
    assert zxingcpp.read_barcode(cv2.resize(modules, None, fx=4, fy=4, interpolation=0)).text == link["url"]
    assert client.delete("/api/pairing").json() == {"token": None, "links": []}
    assert client.put("/api/pairing").json()["token"] != first["token"]


def test_only_private_addresses_of_real_interfaces_are_offered(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "a": "10.0.0.2", "b": "192.168.1.5", "c": "169.254.3.3"}
    adapters = [
        SimpleNamespace(name=name, ips=[SimpleNamespace(ip=ip), SimpleNamespace(ip=("::1", 0, 0))])
        for name, ip in interfaces.items()
    ]
    monkeypatch.setattr(phones.ifaddr, "get_adapters", lambda: adapters)
    assert phones.local_addresses() == ["192.168.1.5", "10.0.0.2"]


def test_bodies_are_limited(client):
    assert client.patch("/api/table/setup", content=bytes(MAX_BODY_BYTES + 1)).status_code == 413
    assert client.patch("/api/table/setup", content=iter([b"{}"])).status_code == 411


def test_only_an_upload_may_be_large_and_it_too_has_a_limit(client):
    def code(method, path, length):
        return client.request(method, path, headers={"Content-Length": str(length)}).json()["code"]

    assert code("PUT", "/api/recordings/1/files/1", MAX_RECORDING_BYTES) == "not_found"
    assert code("PUT", "/api/recordings/1/files/1", MAX_RECORDING_BYTES + 1) == "too_large"
    assert code("POST", "/api/recordings", MAX_BODY_BYTES + 1) == "too_large"


def test_a_flood_is_refused_until_it_stops_and_others_are_still_served(client, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    rate = RequestRate(lambda: clock.now)
    monkeypatch.setattr(guard, "RequestRate", lambda: rate)
    assert sum(rate.allows("testclient") for _ in range(2 * REQUESTS_AT_ONCE)) == pytest.approx(REQUESTS_AT_ONCE, abs=1)
    refusal = client.get("/api/table")
    assert (refusal.status_code, refusal.json()["code"], refusal.headers["retry-after"]) == (429, "too_many", "1")
    assert is_refused(client, SOCKETS[0])
    assert rate.allows("another phone")
    clock.now = 1.0
    assert client.get("/api/table").is_success


def test_a_busy_device_never_meets_the_rate_limit():
    """Four live pictures, and the page reloaded every second, for ten minutes."""
    clock = SimpleNamespace(now=0.0)
    rate, page_load = RequestRate(lambda: clock.now), len(list(STATIC.rglob("*.*"))) + 20
    for second in range(600):
        clock.now = second
        assert all(rate.allows("laptop") for _ in range(4 * 15 + page_load))


@pytest.mark.parametrize("length", ["many", "", "-1", "+2", "2.0", "1_0", "2, 2", b"\xb2", "9" * 5000], ids=len)
def test_a_length_that_is_no_number_is_refused(client, length):
    response = client.patch("/api/table/setup", content=b"{}", headers={"Content-Length": length})
    assert (response.status_code, response.json()["code"]) == (400, "bad_length")


@pytest.mark.parametrize("frame", [b"", b"GIF89a", as_jpeg(np.zeros((64, 4100, 3), np.uint8))], ids=len)
def test_a_bad_frame_closes_the_socket_with_its_reason(client, frame):
    client.put("/api/camera", json={"kind": "phone"})
    with client.websocket_connect(SOCKETS[1]) as socket:
        socket.send_bytes(frame)
        assert socket.receive()["reason"].startswith("a frame")


@pytest.mark.parametrize("address", ["file:///no/such.mp4", "ftp://user:hunter2@127.0.0.1/", "samples/demo.mp4"])
def test_a_stream_is_no_file_and_its_password_is_not_repeated(client, address):
    response = client.put("/api/camera", json={"kind": "stream", "source": address})
    assert response.json()["code"] == "bad_camera"
    assert "hunter2" not in response.text


def test_nothing_comes_from_other_hosts(client):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert client.get("/docs").status_code == 404
    text = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.*"))
    assert set(re.findall(r"https?://\w[^\s\"]*", text)) == {"http://www.w3.org/2000/svg"}
    assert "innerHTML" not in text
