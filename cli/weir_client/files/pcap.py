"""Takes the UDP datagrams out of a capture, in pcap or pcapng."""

import ipaddress
import struct
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import WeirError

_PCAP = {b"\xd4\xc3\xb2\xa1": "<", b"\x4d\x3c\xb2\xa1": "<"}
_PCAP |= {magic[::-1]: ">" for magic in _PCAP}
_SECTION = b"\x0a\x0d\x0d\x0a"
_INTERFACE, _SIMPLE_PACKET, _ENHANCED_PACKET = 1, 3, 6

# By link type: where the EtherType is, if there is one, and where the payload starts.
_LINKS = {0: (None, 4), 1: (12, 14), 101: (None, 0), 113: (14, 16), 276: (0, 20)}
_LINKS |= {108: _LINKS[0], 228: _LINKS[101], 229: _LINKS[101]}
_VLAN_TYPES = (b"\x81\x00", b"\x88\xa8")
_IP_TYPES = (b"\x08\x00", b"\x86\xdd")
_UDP, _IPV6_FRAGMENT = 17, 44
_IPV6_OPTIONS = (0, 43, 60)


class Datagram(NamedTuple):
    address: str
    port: int
    payload: bytes


class _Skipped(Exception):
    """Says why a packet yields no datagram."""


def is_capture(data: bytes) -> bool:
    return data[:4] in _PCAP or data[:4] == _SECTION


def _slice(data: bytes, start: int, size: int) -> bytes:
    if start + size > len(data):
        raise struct.error
    return data[start : start + size]


def _pcap_frames(data: bytes) -> Iterator[tuple[int, bytes]]:
    order = _PCAP[data[:4]]
    (link,) = struct.unpack_from(f"{order}I", data, 20)
    at = 24
    while at < len(data):
        (size,) = struct.unpack_from(f"{order}I", data, at + 8)
        yield link & 0xFFFF, _slice(data, at + 16, size)
        at += 16 + size


def _pcapng_frames(data: bytes) -> Iterator[tuple[int, bytes]]:
    at, order = 0, "<"
    links: list[int] = []
    while at < len(data):
        if data[at : at + 4] == _SECTION:
            order, links = ("<" if data[at + 8] == 0x4D else ">"), []
        kind, length = struct.unpack_from(f"{order}II", data, at)
        body = _slice(data, at + 8, max(length - 12, 0))
        if kind == _INTERFACE:
            links += struct.unpack_from(f"{order}H", body)
        elif kind == _SIMPLE_PACKET:
            yield links[0], body[4:]
        elif kind == _ENHANCED_PACKET:
            interface, size = struct.unpack_from(f"{order}I8xI", body)
            yield links[interface], _slice(body, 20, size)
        at += max(length, 12)


def frames(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields each frame with its link type."""
    return _pcapng_frames(data) if data[:4] == _SECTION else _pcap_frames(data)


def _ip_packet(link: int, frame: bytes) -> bytes:
    if link not in _LINKS:
        raise _Skipped(f"of the unknown link type {link}")
    type_at, start = _LINKS[link]
    while type_at is not None and frame[type_at : type_at + 2] in _VLAN_TYPES:
        type_at, start = start + 2, start + 4
    if type_at is not None and frame[type_at : type_at + 2] not in _IP_TYPES:
        raise _Skipped("not UDP")
    return frame[start:]


def _datagram(packet: bytes) -> Datagram:
    if packet[0] >> 4 == 4:
        protocol, at, address = packet[9], (packet[0] & 15) * 4, packet[16:20]
        fragment = bool(int.from_bytes(packet[6:8]) & 0x3FFF)
    else:
        protocol, at, address = packet[6], 40, packet[24:40]
        while protocol in _IPV6_OPTIONS:
            protocol, at = packet[at], at + 8 + packet[at + 1] * 8
        fragment = protocol == _IPV6_FRAGMENT
        protocol = packet[at] if fragment else protocol
    if protocol != _UDP or fragment:
        raise _Skipped("fragments" if protocol == _UDP else "not UDP")
    port, length = struct.unpack_from("!2xHH", packet, at)
    return Datagram(str(ipaddress.ip_address(address)), port, _slice(packet, at + 8, length - 8))


def read_capture(name: str, data: bytes) -> tuple[list[Datagram], Counter[str]]:
    """Returns the datagrams, and how many packets were left out for each reason."""
    datagrams: list[Datagram] = []
    skipped: Counter[str] = Counter()
    try:
        for link, frame in frames(data):
            try:
                datagrams.append(_datagram(_ip_packet(link, frame)))
            except _Skipped as reason:
                skipped[str(reason)] += 1
            except (struct.error, IndexError, ValueError):
                skipped["cut short"] += 1
    except (struct.error, IndexError):
        number = len(datagrams) + skipped.total() + 1
        raise WeirError(f"{name}, packet {number}: the capture is cut off or damaged.") from None
    return datagrams, skipped
