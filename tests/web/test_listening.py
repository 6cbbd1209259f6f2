import socket

import pytest

from slamvision.errors import InputError
from slamvision.web.listening import LOOPBACK, listen, listen_near

WINSOCK_IN_USE = 10048, "Only one usage of each socket address is normally permitted"


def test_a_taken_port_is_named_once_and_the_usual_one_gives_way():
    with listen(LOOPBACK, 0) as first:
        port = first.getsockname()[1]
        with pytest.raises(InputError, match="cannot listen here") as refusal:
            listen(LOOPBACK, port)
        assert str(refusal.value).count(str(port)) == 1
        with listen_near(LOOPBACK, port) as second:
            assert second.getsockname()[1] != port


def test_the_cause_is_in_the_system_s_words_also_for_a_winsock_code(monkeypatch):
    def bind(self, address):
        raise OSError(*WINSOCK_IN_USE)

    monkeypatch.setattr(socket.socket, "bind", bind)
    with pytest.raises(InputError) as refusal:
        listen(LOOPBACK, 0)
    assert refusal.value.cause == f"cannot listen here ({WINSOCK_IN_USE[1]})"
