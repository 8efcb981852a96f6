"""Four read-only functions: in the switch, as serial processors, and as parallel ones."""

import os
import socket
import struct
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from weir_build.steps import progress
from weir_client.errors import WeirError
from weir_client.onos import total
from weir_client.waiting import wait_until
from weir_lab import lab

from . import sockets
from .cases import Case
from .figures import Figure, alternate, at_least, figure, ratios
from .frames import BROKER, CONSUMER, CONSUMER_PORT
from .processes import launch, load_program, on_core

_N_ROUNDS = 7
_FUNCTIONS = ("count", "sum", "min", "max")
_LINES = [f"{n},{n * 7919 % 1000}\n".encode() for n in range(200)]
_CASE = Case("the chain", datagrams=[(line, line) for line in _LINES])
_SCHEMA = "create schema T(k long, v long);"
_SINK = f"@Sink(address = '10.0.0.{CONSUMER}:{CONSUMER_PORT}', format = 'csv') select k, v from T;"
_SERIAL, _PARALLEL, _SWITCH = "as serial processors", "as parallel processors", "in the switch"
_ACCESS = {_SERIAL: "rewrites", _PARALLEL: "reads"}


class _Chain:
    def __init__(self, network: lab.Lab, cleanup: ExitStack, kind: str, port: int) -> None:
        self._network, self._cleanup = network, cleanup
        self._api = network.controller.api
        self._name = f"bench-{os.getpid()}-{port}"
        self._processors: list[tuple[str, int]] = []
        self._n_sent = 0.0
        statements = [
            self._add_processor(function, _ACCESS[kind])
            if kind in _ACCESS
            else f"insert into T{function} select {function}(v) as v from T#time_batch(1 sec);"
            for function in _FUNCTIONS
        ]
        source = f"@Source(address = '10.0.0.251:{port}', virtual = true) {_SCHEMA}"
        if self._api.apply(self._name, "".join([source, *statements, _SINK]))["state"] != "running":
            raise WeirError(f"The chain {kind} does not run.")
        cleanup.callback(self._api.remove, self._name)
        self.producer = cleanup.enter_context(network.hosts[1].udp_socket())
        self.producer.connect(("10.0.0.251", port))

    def _add_processor(self, function: str, access: str) -> str:
        host, name = self._network.hosts[BROKER], f"{self._name}-{function}"
        inbox = sockets.bound(self._cleanup, host.udp_socket(), (host.address, 0))
        options = [] if access == "reads" else ["echo"]
        command = on_core(sockets.HOSTS_CORE, load_program("processor"), *options)
        launch(self._cleanup, command, stdin=inbox)
        self._processors.append(inbox.getsockname())
        address = "{}:{}".format(*inbox.getsockname())
        settings = {"function": name, "address": address, "access": access, "format": "csv"}
        self._api.set_facility("processor", name, settings)
        self._cleanup.callback(self._api.remove_facility, "processor", name)
        return f"@Process(function = '{name}') "

    def _n_seen(self) -> list[float]:
        if not self._processors:
            return [total(self._api.stats(self._name), "window", "in") / len(_FUNCTIONS)]
        with self._network.hosts[BROKER].udp_socket() as asker:
            asker.settimeout(10)
            for address in self._processors:
                asker.sendto(b"?", address)
            return [struct.unpack("ll", asker.recv(16))[0] for _ in self._processors]

    def measure(self, folder: Path, consumer: socket.socket) -> sockets.Run:
        run = sockets.measure(_CASE, folder, (self.producer, consumer), 1)
        self._n_sent += run.datagrams
        wait_until(lambda: set(self._n_seen()) == {self._n_sent}, 10, "A function missed an event.")
        return run


def run() -> list[Figure]:
    with (
        sockets.polling_lab() as network,
        ExitStack() as cleanup,
        progress("Measuring chains"),
    ):
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        consumer = sockets.bound(cleanup, network.hosts[CONSUMER].udp_socket(), ("", CONSUMER_PORT))
        sides = {
            kind: partial(_Chain(network, cleanup, kind, port).measure, folder, consumer)
            for port, kind in enumerate((_SERIAL, _PARALLEL, _SWITCH), 9871)
        }
        alternate(sides, 1)
        runs = alternate(sides, _N_ROUNDS)
    latencies = {kind: [each.median * 1e6 for each in found] for kind, found in runs.items()}
    return [
        *(
            at_least(
                f"latency saved {kind}",
                [100 - 100 * each for each in ratios(latencies[kind], latencies[_SERIAL])],
                "%",
                target,
            )
            for kind, target in ((_PARALLEL, 35), (_SWITCH, 75))
        ),
        *(figure(f"median latency {kind}", found, "us") for kind, found in latencies.items()),
    ]
