"""Plain UDP producers and consumers."""

import contextlib
import ipaddress
import socket
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from .errors import WeirError

MAX_DATAGRAM = 65535
HEADERS = 28  # Of IPv4 and UDP.

_SO_RCVBUFFORCE = 33
_RECEIVE_BUFFER = 32 << 20
_SHORTEST_SLEEP = 0.001

Item = TypeVar("Item")


def parse_address(text: str, default_host: str = "") -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    host = host.strip("[]") or default_host
    with contextlib.suppress(ValueError):
        if 0 < int(port) <= MAX_DATAGRAM:
            return str(ipaddress.ip_address(host)), int(port)
    raise WeirError(f"{text!r} is not an IP address and a port, such as 10.0.0.2:9000.")


def family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def enlarge_buffer(receiver: socket.socket) -> None:
    """Only root may pass the system's limit."""
    try:
        receiver.setsockopt(socket.SOL_SOCKET, _SO_RCVBUFFORCE, _RECEIVE_BUFFER)
    except PermissionError:
        receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)


def pack(records: Iterable[bytes], most: int, size: int) -> Iterator[list[bytes]]:
    """Groups records into datagrams of at most `most` records and, if they fit, `size` bytes."""
    batch: list[bytes] = []
    used = 0
    for record in records:
        if batch and used + len(record) > size:
            yield batch
            batch, used = [], 0
        batch.append(record)
        used += len(record)
        if len(batch) == most:
            yield batch
            batch, used = [], 0
    if batch:
        yield batch


def paced(items: Iterable[Item], rate: float) -> Iterator[Item]:
    """Yields `rate` items a second, or with a rate of 0 as many as it can."""
    start = time.monotonic()
    for index, item in enumerate(items, 1):
        yield item
        ahead = start + index / rate - time.monotonic() if rate else 0
        if ahead > _SHORTEST_SLEEP:
            time.sleep(ahead)
