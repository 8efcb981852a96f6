"""Events from h1 to h2 on the lab's first switch: through Weir, or through a broker on h3."""

import os
import re
import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path

from weir_lab.lab import Lab

from . import sockets
from .cases import FILTER_ALL
from .frames import BROKER, CONSUMER, CONSUMER_PORT

_THROUGH_WEIR, _THROUGH_BROKER = 9871, 9872


class Brokered:
    def __init__(self, lab: Lab, cleanup: ExitStack) -> None:
        self._lab = lab
        self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        broker, consumer = lab.hosts[BROKER], lab.hosts[CONSUMER]
        self._consumer = sockets.bound(
            cleanup, consumer.udp_socket(), (consumer.address, CONSUMER_PORT)
        )
        self._producers: dict[bool, socket.socket] = {}
        for is_weir, port in (True, _THROUGH_WEIR), (False, _THROUGH_BROKER):
            self._producers[is_weir] = cleanup.enter_context(lab.hosts[1].udp_socket())
            self._producers[is_weir].connect((broker.address, port))
        outbox = cleanup.enter_context(broker.udp_socket())
        outbox.connect(self._consumer.getsockname())
        inbox = sockets.bound(cleanup, broker.udp_socket(), (broker.address, _THROUGH_BROKER))
        sockets.start_broker(cleanup, inbox, outbox, 0, sockets.HOSTS_CORE)

        name = f"bench-{os.getpid()}"
        lab.controller.api.apply(
            name,
            f"@Source(address = '{broker.address}:{_THROUGH_WEIR}')"
            " create schema T(k long, v double);"
            f"@Sink(address = '{consumer.address}:{CONSUMER_PORT}') select * from T(v > 0)",
        )
        cleanup.callback(lab.controller.api.remove, name)
        for is_weir in self._producers:
            self.measure(is_weir)

    def measure(self, is_weir: bool) -> sockets.Run:
        """Sends one event at a time."""
        return sockets.measure(
            FILTER_ALL, self._folder, (self._producers[is_weir], self._consumer), 1
        )

    def packets_for_an_event(self, is_weir: bool) -> float:
        """Counts each link that a packet crosses."""

        def count() -> int:
            ports = self._lab.switches[1].run("ovs-ofctl", "-OOpenFlow13", "dump-ports", "s1")
            return sum(map(int, re.findall(r"pkts=(\d+)", ports)))

        before = count()
        events = self.measure(is_weir).datagrams
        return (count() - before) / events
