"""Builds UDP frames, and takes apart those that the switch has sent."""

import ipaddress
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_MACS = bytes.fromhex("505400000002505400000001")
_UDP = 17
_IPV6_FRAGMENT = 44
_PCAP_HEADER = struct.Struct("=IHHiIII")
_PCAP_RECORD = struct.Struct("=IIII")

# An EtherType for experiments, which no test counts as output.
MARKER = _MACS + b"\x88\xb6" + bytes(46)


def checksum(data: bytes) -> int:
    """The Internet checksum of data that is not all zeros."""
    return -int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF


class Sender:
    def __init__(
        self, source: str = "10.0.0.1", target: str = "10.0.0.3", port: int = 9877, vlan: int = 0
    ) -> None:
        self._addresses = ipaddress.ip_address(source).packed + ipaddress.ip_address(target).packed
        self._ipv6 = ":" in source
        self._port = port
        self._ethernet = _MACS + (struct.pack("!HH", 0x8100, vlan) if vlan else b"")

    def udp(self, payload: bytes) -> bytes:
        header = struct.pack("!HHH", 5000, self._port, 8 + len(payload))
        total = checksum(self._addresses + bytes([0, _UDP]) + header[4:] + header + payload)
        return header + (total or 0xFFFF).to_bytes(2, "big") + payload

    def ip(self, data: bytes, offset: int = 0, more: bool = False, protocol: int = _UDP) -> bytes:
        if self._ipv6:
            if offset or more:
                data = struct.pack("!BxHI", protocol, offset | more, 1) + data
                protocol = _IPV6_FRAGMENT
            header = struct.pack("!HIHBB", 0x86DD, 6 << 28, len(data), protocol, 64)
            return self._ethernet + header + self._addresses + data
        fragment = offset // 8 | more << 13
        header = struct.pack("!BxHHHBB", 0x45, 20 + len(data), 1, fragment, 64, protocol)
        header += checksum(header + self._addresses).to_bytes(2, "big")
        return self._ethernet + b"\x08\x00" + header + self._addresses + data

    def frame(self, payload: bytes) -> bytes:
        return self.ip(self.udp(payload)).ljust(60, b"\0")


@dataclass(frozen=True)
class Received:
    heading: str
    ip_size: int
    payload: bytes
    faults: tuple[str, ...]


def parse(frame: bytes) -> Received:
    vlan = ""
    packet = frame[14:]
    if frame[12:14] == b"\x81\x00":
        vlan = f"vlan {int.from_bytes(packet[:2], 'big') & 0xFFF} "
        packet = packet[4:]

    faults = []
    if packet[0] >> 4 == 6:
        addresses, start, protocol = packet[8:40], 40, packet[6]
        size = start + int.from_bytes(packet[4:6], "big")
        is_fragment = protocol == _IPV6_FRAGMENT
    else:
        addresses, start, protocol = packet[12:20], 20, packet[9]
        size = int.from_bytes(packet[2:4], "big")
        is_fragment = bool(int.from_bytes(packet[6:8], "big") & 0x3FFF)
        faults += ["IP checksum"] * bool(checksum(packet[:start]))
    faults += ["IP length"] * (size > len(packet) or (size < len(packet) and len(frame) > 60))

    half = len(addresses) // 2
    source, target = ipaddress.ip_address(addresses[:half]), ipaddress.ip_address(addresses[half:])
    udp = packet[start:size]
    if is_fragment or protocol != _UDP:
        kind = "fragment" if is_fragment else f"protocol {protocol}"
        return Received(f"{vlan}{source} > {target} {kind}", size, b"", tuple(faults))

    source_port, port, length = struct.unpack_from("!HHH", udp)
    if length != len(udp):
        faults.append("UDP length")
    elif checksum(addresses + bytes([0, _UDP]) + udp[4:6] + udp):
        faults.append("UDP checksum")
    return Received(f"{vlan}{source} {source_port} > {target} {port}", size, udp[8:], tuple(faults))


def write_pcap(path: Path, frames: list[bytes]) -> None:
    records = (_PCAP_RECORD.pack(0, 0, len(frame), len(frame)) + frame for frame in frames)
    path.write_bytes(_PCAP_HEADER.pack(0xA1B2C3D4, 2, 4, 0, 0, 65535, 1) + b"".join(records))


def new_frames(port: str) -> Iterator[bytes]:
    """Yields what the port has sent since the last call, in any process."""
    data = Path(f"{port}-tx.pcap").read_bytes()
    bookmark = Path(f"{port}-tx.seen")
    position = int(bookmark.read_text()) if bookmark.exists() else _PCAP_HEADER.size
    bookmark.write_text(str(max(position, len(data))))
    while position < len(data):
        start = position + _PCAP_RECORD.size
        position = start + _PCAP_RECORD.unpack_from(data, position)[2]
        if data[start:position] != MARKER:
            yield data[start:position]
