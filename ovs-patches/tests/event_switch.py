"""Feeds frames to the dummy ports of the ovs-vswitchd in the current folder."""

import json
import re
import socket
from collections.abc import Sequence
from pathlib import Path

from event_frames import MARKER

_QUEUE_LIMIT = 100  # A dummy port drops what does not fit.


class Switch:
    def __init__(self) -> None:
        pid = Path("ovs-vswitchd.pid").read_text().strip()
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(60)
        self._socket.connect(f"ovs-vswitchd.{pid}.ctl")
        self._pending = ""

    def _read_reply(self) -> str:
        while True:
            try:
                reply, end = json.JSONDecoder().raw_decode(self._pending)
                break
            except ValueError:
                data = self._socket.recv(1 << 20)
                if not data:
                    raise ConnectionError("ovs-vswitchd has gone") from None
                self._pending += data.decode()
        self._pending = self._pending[end:]
        if reply["error"]:
            raise RuntimeError(reply["error"])
        return str(reply["result"])

    def run(self, *commands: Sequence[str]) -> str:
        """Runs ovs-appctl commands, and returns the output of the last."""
        for name, *args in commands:
            self._socket.sendall(json.dumps({"id": 0, "method": name, "params": args}).encode())
        return [self._read_reply() for _ in commands][-1]

    def _received(self, port: str, *first: Sequence[str]) -> int:
        listing = self.run(*first, ["dpctl/show", "-s"])
        return int(re.findall(rf": {port} .*\n *RX packets:(\d+)", listing)[0])

    def send(self, port: str, queues: Sequence[Sequence[bytes]]) -> None:
        """Keeps the port's queues full, and returns when it has taken every frame."""
        goal = self._received(port)
        for start in range(0, max(map(len, queues)), _QUEUE_LIMIT):
            commands = []
            for index, queue in enumerate(queues):
                frames = [frame.hex() for frame in queue[start : start + _QUEUE_LIMIT]]
                if frames:
                    commands.append(["netdev-dummy/receive", port, "--qid", str(index), *frames])
                goal += len(frames)
            while self._received(port, *commands) < goal:
                commands = []

    def drain(self, port: str, n_queues: int) -> None:
        """A PMD thread that has taken one more frame is done with those before it."""
        self.send(port, [[MARKER]] * n_queues)
