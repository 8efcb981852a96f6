"""How long state can stall a thread, and how late timers are."""

import contextlib
import os
import socket
import struct
import time
from statistics import median

from weir_build.steps import progress
from weir_build.switch_checks import make_engine
from weir_lab import lab

from .figures import Figure, under

_SOURCE = ("10.0.0.250", 9877)
_PERIOD = 0.05
_LONG_SILENCE = 65
_N_TIMERS = 100
_SO_TIMESTAMPNS = 35
_PIPELINE = """
@Source(address = '{0}:{1}', virtual = true) create schema Trigger(long_wait boolean);
@Sink(address = '{2}:{3}') select a.long_wait as long_wait from pattern [
    (every a = Trigger(not long_wait) -> timer:interval({4} sec))
    or (every Trigger(long_wait) -> timer:interval({5} sec))]
"""


def _stalls() -> list[Figure]:
    with progress("Timing the engine with a million keys"):
        output = make_engine("stalls", "stalls")
    cases = (line.split("\t") for line in output.splitlines() if "\t" in line)
    return [under(f"longest stall, {name}", int(us) / 1000, "ms", 1) for name, us in cases]


def _lateness(producer: socket.socket, consumer: socket.socket, long_wait: bool) -> float:
    """Is from before the event is sent until the kernel has the row, less the timer's period."""
    start = time.time()
    producer.sendto(str(long_wait).encode(), _SOURCE)
    seconds, nanoseconds = struct.unpack("ll", consumer.recvmsg(100, 100)[1][0][2])
    return 1000 * float(
        seconds + nanoseconds / 1e9 - start - (_LONG_SILENCE if long_wait else _PERIOD)
    )


def _timers() -> list[Figure]:
    name = f"bench-{os.getpid()}"
    with lab.borrowed() as network, contextlib.ExitStack() as cleanup:
        producer = cleanup.enter_context(network.hosts[1].udp_socket())
        consumer = cleanup.enter_context(network.hosts[2].udp_socket())
        consumer.bind((network.hosts[2].address, 0))
        consumer.settimeout(2 * _LONG_SILENCE)
        consumer.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        epl = _PIPELINE.format(*_SOURCE, *consumer.getsockname(), _PERIOD, _LONG_SILENCE)
        network.controller.api.apply(name, epl)
        cleanup.callback(network.controller.api.remove, name)
        with progress("Timing timers, one of them after a minute of silence"):
            late = [_lateness(producer, consumer, False) for _ in range(_N_TIMERS)]
            after_silence = _lateness(producer, consumer, True)
    return [
        Figure("lateness of a timer, median", median(late), "ms"),
        under(f"lateness of a timer, worst of {_N_TIMERS}", max(late), "ms", 10),
        under("lateness after a minute of silence", after_silence, "ms", 10),
    ]


def run() -> list[Figure]:
    return _stalls() + _timers()
