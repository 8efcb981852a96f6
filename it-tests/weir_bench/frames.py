"""UDP frames, of which flow 0 is from 10.0.0.1, and captures of them."""

import struct
from collections.abc import Iterable
from pathlib import Path

BROKER, CONSUMER = 3, 2  # The last bytes of their addresses.
CONSUMER_PORT = 9000

_PCAP_HEADER = struct.pack("=IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)


def _checksum(data: bytes) -> bytes:
    return (0xFFFF - int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF).to_bytes(2, "big")


def frame(payload: bytes, port: int, host: int = BROKER, flow: int = 0) -> bytes:
    addresses = bytes([10, flow % 7, flow % 253, 1 + flow % 251, 10, 0, 0, host])
    ip = struct.pack("!BxHHHBB", 0x45, 28 + len(payload), 0, 0x4000, 64, 17)
    udp = struct.pack("!HHH", 5000 + flow, port, 8 + len(payload))
    udp += _checksum(addresses + b"\x00\x11" + udp[4:] + udp + payload)
    ethernet = bytes.fromhex("5054000000035054000000010800")
    ip_sum = _checksum(ip + addresses).replace(b"\xff\xff", b"\0\0")
    return ethernet + ip + ip_sum + addresses + udp + payload


def write_capture(path: Path, frames: Iterable[tuple[int, bytes]]) -> None:
    """Each frame has a number in place of its time."""
    records = (struct.pack("=IIII", n, 0, len(each), len(each)) + each for n, each in frames)
    path.write_bytes(_PCAP_HEADER + b"".join(records))
