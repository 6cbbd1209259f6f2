"""A network camera, served on loopback."""

from capture.servers import CameraServer

LOGIN = "ala:hunter2"


def test_a_stream_gives_the_live_picture_and_its_password_stays_hidden(client, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with CameraServer("http", LOGIN) as server, client.websocket_connect("ws://127.0.0.1:8765/api/table/live") as feed:
        client.put("/api/camera", json={"kind": "stream", "source": server.address(LOGIN)})
        while (camera := feed.receive_json()["camera"])["status"] in ("off", "opening"):
            pass
        assert camera["status"] == "connected"
        assert "hunter2" not in str(camera)
        assert client.get("/api/camera/picture").headers["content-type"] == "image/jpeg"
        assert client.put("/api/camera", json={"kind": "none"}).json()["camera"]["status"] == "off"
