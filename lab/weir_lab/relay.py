"""Passes TCP connections from this machine's loopback to the controller's.

It runs in the controller's namespace, and inherits sockets that listen outside of it.  Each
argument is such a socket's descriptor, a colon, and the port inside.
"""

import contextlib
import socket
import sys
import threading


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _relay(outside: socket.socket, port: int) -> None:
    with (
        contextlib.suppress(OSError),
        outside,
        socket.create_connection(("127.0.0.1", port)) as inside,
    ):
        for each in (outside, inside):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        forward = threading.Thread(target=_copy, args=(outside, inside))
        forward.start()
        _copy(inside, outside)
        forward.join()


def _serve(listener: socket.socket, port: int) -> None:
    while True:
        threading.Thread(target=_relay, args=(listener.accept()[0], port)).start()


if __name__ == "__main__":
    for descriptor, port in (map(int, each.split(":")) for each in sys.argv[1:]):
        threading.Thread(target=_serve, args=(socket.socket(fileno=descriptor), port)).start()
