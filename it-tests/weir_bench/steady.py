"""A steady stream of numbered events through the lab, and the rows that come of it."""

import contextlib
import socket
import struct
import threading
import time
from collections.abc import Callable

from weir_client import udp
from weir_client.waiting import wait_until
from weir_lab.host import Host

_SO_TIMESTAMPNS = 35
_TICK = 0.002
_PATIENCE = 60


class Producer(threading.Thread):
    """Sends event(0), event(1) and so on, until it is stopped or has sent `count`."""

    def __init__(
        self,
        host: Host,
        to: tuple[str, int],
        event: Callable[[int], str],
        rate: float,
        count: float = float("inf"),
    ) -> None:
        super().__init__(daemon=True)
        self.times: list[float] = []
        self.count = count
        self._socket = host.udp_socket()
        self._to, self._event, self._rate = to, event, rate

        def is_resolved() -> bool:
            self._socket.sendto(b"", (to[0], 9))
            return "lladdr" in host.run("ip", "neighbor", "show", to[0], "nud", "all")

        wait_until(is_resolved, _PATIENCE, f"Nobody answers for {to[0]}.")
        self.start()

    def run(self) -> None:
        start = time.monotonic()
        with self._socket:
            while len(self.times) < self.count:
                due = min(self.count, (time.monotonic() - start) * self._rate)
                for number in range(len(self.times), int(due)):
                    self.times.append(time.time())
                    self._socket.sendto(self._event(number).encode(), self._to)
                time.sleep(_TICK)

    def wait_for(self, more: int) -> None:
        wanted = len(self.times) + more
        wait_until(lambda: len(self.times) >= wanted, _PATIENCE + more / self._rate, "It stalls.")

    def close(self) -> None:
        self.count = 0
        self.join()


class Receiver(threading.Thread):
    """Keeps each line with the time at which the kernel got it."""

    def __init__(self, host: Host, port: int) -> None:
        super().__init__(daemon=True)
        self.lines: list[str] = []
        self.times: list[float] = []
        self._closing = False
        self._socket = host.udp_socket()
        udp.enlarge_buffer(self._socket)
        self._socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        self._socket.bind((host.address, port))
        self._socket.settimeout(0.1)
        self.start()

    def run(self) -> None:
        with self._socket:
            while not self._closing:
                with contextlib.suppress(TimeoutError):
                    payload, ((_, _, stamp),), _, _ = self._socket.recvmsg(udp.MAX_DATAGRAM, 64)
                    seconds, nanoseconds = struct.unpack("ll", stamp)
                    lines = payload.decode().splitlines()
                    self.times += [seconds + nanoseconds / 1e9] * len(lines)
                    self.lines += lines

    def numbers(self) -> list[int]:
        """Each line starts with the number of its event."""
        return [int(line.partition(",")[0]) for line in self.lines]

    def wait_for(self, number: int) -> None:
        """Waits for the row of an event, or of a later one."""
        wait_until(
            lambda: self.lines and int(self.lines[-1].partition(",")[0]) >= number,
            _PATIENCE,
            f"No row comes for event {number}.",
        )

    def close(self) -> None:
        self._closing = True
        self.join()
