"""Runs a case between ordinary sockets, through whatever lies between them."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from weir_client import udp
from weir_lab import lab

from .cases import Case
from .processes import CORES, launch, load_program, numbers_in, on_core

HOSTS_CORE = CORES[0]


class Run(NamedTuple):
    datagrams: float
    seconds: float

    # Of the latency, with a window of 1.
    median: float
    percentile_99: float

    @property
    def rate(self) -> float:
        return self.datagrams / self.seconds


@contextmanager
def polling_lab() -> Iterator[lab.Lab]:
    """For latency.  Its switch polls on the last core without a rest, if hosts have another."""
    with lab.borrowed(dpdk=len(CORES) >= 2) as network:
        network.switches[1].allow_sleep(False)
        try:
            yield network
        finally:
            network.switches[1].allow_sleep(True)


def bound(cleanup: ExitStack, unbound: socket.socket, address: tuple[str, int]) -> socket.socket:
    udp.enlarge_buffer(cleanup.enter_context(unbound))
    unbound.bind(address)
    return unbound


def measure(
    case: Case,
    folder: Path,
    ends: tuple[socket.socket, socket.socket],
    window: int,
    seconds: float = 0.4,
) -> Run:
    """The ends are a producer that is connected, and a consumer.  Fails at a wrong result."""
    files = [each.fileno() for each in ends]
    command = on_core(
        HOSTS_CORE, load_program("socket-load"), *files, *case.captures(folder), seconds, window
    )
    done = subprocess.run(command, pass_fds=files, stdout=subprocess.PIPE, timeout=120, check=False)
    return Run(*numbers_in(done.stdout, case.name))


def start_broker(
    cleanup: ExitStack, inbox: socket.socket, outbox: socket.socket, limit: int, core: int
) -> None:
    """The outbox is connected to the consumer."""
    launch(cleanup, on_core(core, load_program("broker"), limit), stdin=inbox, stdout=outbox)
