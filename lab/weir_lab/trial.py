"""Sends datagrams through a pipeline in the lab, no faster than the switch takes them."""

import contextlib
import socket
from collections.abc import Callable, Iterable
from typing import Any

from weir_client import udp
from weir_client.onos import total
from weir_client.waiting import wait_until

from .lab import Lab

# Few enough for a port's buffer, even where the lab could not enlarge it.
_WINDOW_BYTES = 100_000
_BYTES_OF_OVERHEAD = 1000
_PATIENCE = 30
_PROGRESS = (("source", "datagrams"), ("send", "passed"), ("receive", "rows"), ("receive", "lost"))


class Run:
    """A producer on the lab's first host, and a consumer on its last."""

    def __init__(self, lab: Lab, pipeline: str, deliver: Callable[[bytes], object]) -> None:
        self._api = lab.controller.api
        self._pipeline = pipeline
        self._deliver = deliver
        self._sent = 0
        self._received = 0
        stock = lab.topology.stock
        served = [host for host, switch in lab.topology.hosts.items() if switch not in stock]
        self._producer = lab.hosts[min(served or lab.hosts)].udp_socket()
        consumer = lab.hosts[max(lab.hosts)]
        self._consumer = consumer.udp_socket()
        udp.enlarge_buffer(self._consumer)
        self._consumer.bind((consumer.address, 0))
        self.sink: tuple[str, int] = self._consumer.getsockname()

    def close(self) -> None:
        self._producer.close()
        self._consumer.close()

    def send(self, datagrams: Iterable[tuple[bytes, tuple[str, int]]]) -> None:
        in_flight = 0
        for payload, address in datagrams:
            self._producer.sendto(payload, address)
            self._sent += 1
            in_flight += len(payload) + _BYTES_OF_OVERHEAD
            if in_flight > _WINDOW_BYTES:
                self.settle()
                in_flight = 0

    def receive(self) -> None:
        with contextlib.suppress(BlockingIOError):
            while True:
                self._deliver(self._consumer.recv(udp.MAX_DATAGRAM, socket.MSG_DONTWAIT))
                self._received += 1

    def settle(self) -> Any:
        """Waits until the switches have seen every datagram and every result is here."""
        stats = None
        progress: list[int] = []

        # A switch reads its counters one by one, so a first reading may be torn.
        def all_seen() -> bool:
            nonlocal stats, progress
            self.receive()
            stats, earlier = self._api.stats(self._pipeline), progress
            progress = [total(stats, *each) for each in _PROGRESS]
            seen, sent, received, lost = progress
            return seen >= self._sent and received + lost >= sent and earlier[:1] == [seen]

        def all_here() -> bool:
            self.receive()
            return self._received >= total(stats, "encode", "datagrams")

        wait_until(all_seen, _PATIENCE, "Packets were lost on their way to the switch.")
        stats = self._api.stats(self._pipeline)
        wait_until(all_here, _PATIENCE, "Results were lost on their way from the switch.")
        return stats
