"""Weir against Esper, Siddhi and a broker in C.  Each has the same one core."""

import socket
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from weir_build import java
from weir_build.steps import progress
from weir_build.switch import build_patched

from . import sockets
from .brokered import Brokered
from .cases import BINARY_FILTER, BINARY_WINDOW, EVEN_FILTER, LIMIT, STATSD_FILTER
from .figures import Figure, alternate, at_least, at_most, figure, ratios
from .processes import CORES, launch, on_core, read_numbers, tell
from .vhost import HAS_CORES, VhostSwitch

_N_ROUNDS = 7
_WARM_UP_SECONDS = 8
_WINDOW = 4096  # Datagrams under way.  The receivers' buffers hold more.
_JAVA_OPTIONS = (
    "-Xms2g",
    "-Xmx2g",
    "-XX:+UseSerialGC",
    "-XX:+AlwaysPreTouch",
    "-XX:+UseTransparentHugePages",
    "-XX:+AlwaysActAsServerClassMachine",
)
_WEIR = (BINARY_FILTER, BINARY_WINDOW, STATSD_FILTER, EVEN_FILTER)

_FILTER, _KEYED = "Esper's filter, in memory", "Esper's keyed window, in memory"
_ESPER, _SIDDHI, _BROKER = "Esper behind a socket", "Siddhi behind a socket", "the C broker"
_TARGETS = (
    (BINARY_FILTER, _FILTER, 8),
    (BINARY_WINDOW, _KEYED, 15),
    (STATSD_FILTER, _FILTER, 2),
    (EVEN_FILTER, _ESPER, 20),
    (EVEN_FILTER, _SIDDHI, 20),
    (EVEN_FILTER, _BROKER, 10),
)


def _java(main_class: str, *arguments: object) -> list[str]:
    return on_core(
        CORES[-1],
        *java.test_program("peers", f"org.weir.peers.{main_class}", *_JAVA_OPTIONS),
        *arguments,
    )


def _in_memory(cleanup: ExitStack, query: str) -> Callable[[], float]:
    esper = launch(
        cleanup, _java("InMemory", query, LIMIT), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )

    def rate(seconds: float = 0.5) -> float:
        tell(esper, str(seconds))
        events, taken = read_numbers(esper, f"Esper's {query}")
        return events / taken

    rate(_WARM_UP_SECONDS)
    return rate


def _behind_socket(cleanup: ExitStack, folder: Path, engine: str | None) -> Callable[[], float]:
    """Without an engine, it is the broker in C."""
    producer, inbox, outbox, consumer = (
        sockets.bound(cleanup, socket.socket(type=socket.SOCK_DGRAM), ("127.0.0.1", 0))
        for _ in range(4)
    )
    producer.connect(inbox.getsockname())
    outbox.connect(consumer.getsockname())
    if engine:
        inbox.setblocking(False)  # Netty takes that for granted.
        command = _java("BehindSocket", engine, LIMIT, consumer.getsockname()[1])
        read_numbers(launch(cleanup, command, stdin=inbox, stdout=subprocess.PIPE), engine)
    else:
        sockets.start_broker(cleanup, inbox, outbox, LIMIT, CORES[-1])

    def rate(seconds: float = 0.5) -> float:
        return sockets.measure(EVEN_FILTER, folder, (producer, consumer), _WINDOW, seconds).rate

    rate(_WARM_UP_SECONDS if engine else 0)
    return rate


def _rates() -> dict[str, list[float]]:
    if not HAS_CORES:
        return {name: [] for case, peer, _ in _TARGETS for name in (case.name, peer)}
    tree = build_patched()
    with ExitStack() as cleanup, progress("Measuring Weir's peers (2 minutes)"):
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        switch = VhostSwitch(tree, cleanup, _WEIR)
        sides: dict[str, Callable[[], float]] = {
            **{case.name: partial(switch.rate, case) for case in _WEIR},
            _FILTER: _in_memory(cleanup, "filter"),
            _KEYED: _in_memory(cleanup, "window"),
            _ESPER: _behind_socket(cleanup, folder, "esper"),
            _SIDDHI: _behind_socket(cleanup, folder, "siddhi"),
            _BROKER: _behind_socket(cleanup, folder, None),
        }
        return alternate(sides, _N_ROUNDS)


def _latencies() -> list[Figure]:
    with (
        sockets.polling_lab() as network,
        ExitStack() as cleanup,
        progress("Measuring latency"),
    ):
        ways = Brokered(network, cleanup)
        runs = alternate({each: partial(ways.measure, each) for each in (True, False)}, _N_ROUNDS)
    figures = []
    for name, field in ("median", "median"), ("99th percentile", "percentile_99"):
        weir, broker = ([getattr(run, field) * 1e6 for run in runs[each]] for each in (True, False))
        figures += [
            at_most(f"{name} latency", ratios(weir, broker), f"of {_BROKER}'s", 0.5),
            figure(f"{name} latency through Weir", weir, "us"),
            figure(f"{name} latency through {_BROKER}", broker, "us"),
        ]
    return figures


def run() -> list[Figure]:
    rates = _rates()
    return [
        *(
            at_least(case.name, ratios(rates[case.name], rates[peer]), f"times {peer}", target)
            for case, peer, target in _TARGETS
        ),
        *_latencies(),
        *(
            figure(f"{name}: rate", [n / 1e6 for n in found], "M events/s")
            for name, found in rates.items()
        ),
    ]
