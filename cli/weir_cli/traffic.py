"""send and listen."""

import contextlib
import itertools
import re
import socket
import statistics
import sys
import time
from collections.abc import Iterator

from weir_build.steps import say
from weir_client import udp
from weir_client.errors import WeirError
from weir_lab import lab

from . import inputs
from .options import Arguments, Commands, amount, command, count

_USUAL_PAYLOAD = 1400
_GENERATED_EVENTS = 1000
_STAMP = re.compile(rb"(?<!\d)\d{19}(?!\d)")
_LONGEST_LATENCY = 60 * 10**9


def _socket(node: str | None, host: str) -> socket.socket:
    if node:
        return lab.require().node(node).udp_socket(udp.family(host))
    return socket.socket(udp.family(host), socket.SOCK_DGRAM)


def _generated() -> Iterator[bytes]:
    for index in itertools.count():
        yield f"EVNT,TEST,{index},{index % 100},{time.time_ns()}\n".encode()


def _send(arguments: Arguments) -> None:
    """Send a file's rows as UDP datagrams, at a steady rate.

    A table goes as csv without its header, with date-times as milliseconds.  JSON, StatsD,
    InfluxDB and classic lines, and a capture's datagrams, go as they are.  Without a file, this
    sends classic events that carry the time, from which `listen` gets their latency.
    """
    address = udp.parse_address(arguments.address)
    fields = [each.strip() for each in arguments.fields.split(",") if each.strip()]
    if arguments.file:
        records, whole = inputs.plain_records(arguments.file, arguments.format, fields)
    else:
        records, whole = _generated(), False
    limit = arguments.count or (None if arguments.file else _GENERATED_EVENTS)
    events = udp.paced(itertools.islice(records, limit), arguments.rate)

    start, sent, datagrams = time.monotonic(), 0, 0
    with _socket(arguments.on, address[0]) as producer:
        for batch in udp.pack(events, 1 if whole else arguments.batch, _USUAL_PAYLOAD):
            try:
                producer.sendto(b"".join(batch), address)
            except OSError as error:
                raise WeirError(
                    f"Cannot send event {sent + 1} to {arguments.address}: {error.strerror}."
                ) from None
            sent, datagrams = sent + len(batch), datagrams + 1
    say(f"Sent {sent} events in {datagrams} datagrams, in {time.monotonic() - start:.2f} s.")


def _summary(datagrams: int, lines: int, latencies: list[int]) -> str:
    text = f"Received {lines} events in {datagrams} datagrams."
    if latencies:
        worst = sorted(latencies)[len(latencies) * 99 // 100]
        median = statistics.median(latencies)
        text += f"  Latency: median {median / 1000:.0f} us, 99th percentile {worst / 1000:.0f} us."
    return text


def _listen(arguments: Arguments) -> int:
    """Print the UDP datagrams that arrive at a port, and at the end count them.

    The latency is that of events which carry the current time in nanoseconds.  The exit status is 1
    if fewer events than --count have come.
    """
    host, port = udp.parse_address(arguments.address, "0.0.0.0")
    datagrams, lines = 0, 0
    latencies: list[int] = []
    with _socket(arguments.on, host) as consumer:
        udp.enlarge_buffer(consumer)
        try:
            consumer.bind((host, port))
        except OSError as error:
            raise WeirError(f"Cannot listen at {arguments.address}: {error.strerror}.") from None
        consumer.settimeout(arguments.timeout or None)
        say(f"Listening on port {port}.")
        try:
            with contextlib.suppress(TimeoutError, KeyboardInterrupt):
                while not arguments.count or lines < arguments.count:
                    payload = consumer.recv(udp.MAX_DATAGRAM).removesuffix(b"\n") + b"\n"
                    now = time.time_ns()
                    ages = (now - int(stamp) for stamp in _STAMP.findall(payload))
                    latencies += (age for age in ages if 0 <= age < _LONGEST_LATENCY)
                    datagrams, lines = datagrams + 1, lines + payload.count(b"\n")
                    if not arguments.quiet:
                        sys.stdout.buffer.write(payload)
                        sys.stdout.buffer.flush()
        finally:
            say(_summary(datagrams, lines, latencies))
    return int(lines < (arguments.count or 0))


def add_commands(commands: Commands) -> None:
    send = command(commands, "send", _send)
    send.add_argument("address", metavar="ADDRESS:PORT")
    send.add_argument("file", metavar="FILE", nargs="?", help="or - for standard input")
    send.add_argument(
        "--format", choices=("csv", "json", "raw"), help="raw sends each line unchanged"
    )
    send.add_argument(
        "--fields", metavar="A,B", default="", help="the columns to send, in this order"
    )
    send.add_argument(
        "--rate",
        type=amount,
        default=10000,
        help="events a second, or 0 for no limit (default: 10000)",
    )
    send.add_argument("--batch", type=count, default=1, help="events in a datagram (default: 1)")

    listen = command(commands, "listen", _listen)
    listen.add_argument("address", metavar="[ADDRESS:]PORT")
    listen.add_argument(
        "--timeout", metavar="SECONDS", type=amount, help="stop after this much silence"
    )
    listen.add_argument("--quiet", action="store_true", help="print only the counts")
    for parser in (send, listen):
        parser.add_argument("--count", type=count, help="stop after this many events")
        parser.add_argument(
            "--on", metavar="HOST", help="use this lab host's network, such as h1's"
        )
