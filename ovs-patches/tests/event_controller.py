"""A small OpenFlow 1.3 controller, which spells out every byte that it sends.

It connects to br0's primary connection, and takes one step for each line of its input."""

import socket
import struct
import sys
from collections.abc import Iterator

_HELLO, _ERROR, _EXPERIMENTER, _PACKET_IN = 0, 1, 4, 10
_BARRIER_REQUEST, _BARRIER_REPLY = 20, 21
_NICIRA = 0x2320
_NXT_FLOW_MOD, _NXT_EVENT_REQUEST = 13, 200
_REQUEST, _PULL = 0, 1
_CHUNK = struct.Struct("!HHIQII")


class Connection:
    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(60)
        self._socket.connect("br0.controller")
        self._file = self._socket.makefile("rb")
        self.send(_HELLO)

    def send(self, kind: int, body: bytes = b"") -> None:
        self._socket.sendall(struct.pack("!BBHI", 4, kind, 8 + len(body), 1) + body)

    def send_nicira(self, subtype: int, body: bytes) -> None:
        self.send(_EXPERIMENTER, struct.pack("!II", _NICIRA, subtype) + body)

    def replies(self) -> Iterator[str]:
        """Describes what the switch sends before it answers a barrier."""
        self.send(_BARRIER_REQUEST)
        while True:
            _, kind, length, _ = struct.unpack("!BBHI", self._file.read(8))
            body = self._file.read(length - 8)
            if kind == _BARRIER_REPLY:
                return
            if kind == _ERROR:
                yield "OpenFlow error {} {}".format(*struct.unpack_from("!HH", body))
            elif kind == _PACKET_IN:
                yield _describe_packet_in(body)


def _describe_packet_in(body: bytes) -> str:
    match_length = int.from_bytes(body[18:20], "big")
    match = body[20 : 16 + match_length].hex()
    frame = body[16 + -(-match_length // 8) * 8 + 2 :]
    if frame[12:14] != b"\x88\xb5" or match != "80000004fffffffd":
        return f"packet-in with match {match}"
    _, kind, size, exchange, index, count = _CHUNK.unpack_from(frame, 14)
    text = frame[14 + _CHUNK.size :][:size].decode()
    shown = repr(text) if size < 200 else f"{size} bytes"
    return f"{'reply' if kind == 2 else 'error'} {exchange} {index}/{count} {shown}"


def _flow_mod(cookie: int, table: int, match: bytes, actions: bytes) -> bytes:
    """An NXT_FLOW_MOD that adds.  From OpenFlow 1.1 on, it carries instructions."""
    header = struct.pack("!QH4xHIH2xH6x", cookie, table << 8, 9, 2**32 - 1, 0xFFFF, len(match))
    instruction = struct.pack("!HH4x", 4, 8 + len(actions)) + actions
    return header + match + bytes(-len(match) % 8) + instruction


def _step(connection: Connection, verb: str, rest: str) -> None:
    if verb == "flow":  # COOKIE TABLE MATCH ACTIONS, in hexadecimal.
        cookie, table, match, actions = rest.replace("_", "").split()
        body = _flow_mod(
            int(cookie, 16), int(table, 16), bytes.fromhex(match), bytes.fromhex(actions)
        )
        connection.send_nicira(_NXT_FLOW_MOD, body)
    elif verb in ("request", "future"):  # EXCHANGE INDEX COUNT TEXT
        exchange, index, count, text = rest.split(" ", 3)
        data = text.replace("\\n", "\n").encode()
        version = 1 if verb == "request" else 2
        header = _CHUNK.pack(version, _REQUEST, len(data), int(exchange), int(index), int(count))
        connection.send_nicira(_NXT_EVENT_REQUEST, header + data)
    elif verb == "pull":  # EXCHANGE INDEX
        connection.send_nicira(
            _NXT_EVENT_REQUEST, _CHUNK.pack(1, _PULL, 0, *map(int, rest.split()), 0)
        )
    elif verb == "bytes":
        connection.send_nicira(_NXT_EVENT_REQUEST, bytes.fromhex(rest))
    else:
        raise ValueError(verb)


def main() -> None:
    connection = Connection()
    for line in sys.stdin:
        _step(connection, *line.rstrip("\n").split(" ", 1))
        for reply in connection.replies():
            print(reply)


if __name__ == "__main__":
    main()
