"""Sends datagrams to a dummy port, and shows what one has sent."""

import argparse
import sys

from event_frames import Sender, new_frames, parse
from event_switch import Switch


def _frames(sender: Sender, payload: bytes, args: argparse.Namespace) -> list[bytes]:
    udp = sender.udp(payload)
    if args.fault == "checksum":
        return [sender.ip(udp[:6] + bytes([udp[6] ^ 1]) + udp[7:])]
    if args.fault == "no-checksum":
        return [sender.ip(udp[:6] + bytes(2) + udp[8:])]
    if args.fault == "truncated":
        return [sender.ip(udp[:-1])]
    if args.fault == "fragmented":
        return [sender.ip(udp[:24], more=True), sender.ip(udp[24:], offset=24)]
    if args.fault == "not-udp":
        return [sender.ip(udp, protocol=253)]
    return [sender.frame(payload)]


def _send(args: argparse.Namespace) -> None:
    sender = Sender(args.source, args.target, args.udp_port, args.vlan)
    payloads = [text.encode().decode("unicode_escape").encode("latin-1") for text in args.words]
    frames = [
        frame
        for payload in payloads or [sys.stdin.buffer.read()]
        for frame in _frames(sender, payload, args)
    ]
    Switch().send(args.port, [frames])


def _show(port: str, style: str = "payloads") -> None:
    """The other styles are "full", "macs", "sizes" and "raw"."""
    for frame in new_frames(port):
        received = parse(frame)
        words = [f"(bad {fault})" for fault in received.faults]
        if style == "raw":
            sys.stdout.buffer.write(" ".join(words).encode() + received.payload)
            continue
        if style in ("full", "macs"):
            words.append(received.heading)
        if style == "macs":
            words.insert(0, f"{frame[6:12].hex(':')} > {frame[:6].hex(':')}")
        if style == "sizes":
            words.append(str(received.ip_size))
        elif received.payload:
            words.append(received.payload.decode("latin-1").encode("unicode_escape").decode())
        print(*words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["send", "show"])
    parser.add_argument("port")
    parser.add_argument("words", nargs="*", help="what to send, with escapes; or a style to show")
    parser.add_argument("--source", default="10.0.0.1")
    parser.add_argument("--target", default="10.0.0.3")
    parser.add_argument("--udp-port", type=int, default=9877)
    parser.add_argument("--vlan", type=int, default=0)
    faults = ["checksum", "no-checksum", "truncated", "fragmented", "not-udp"]
    parser.add_argument("--fault", choices=faults)
    args = parser.parse_intermixed_args()
    if args.command == "send":
        _send(args)
    else:
        _show(args.port, *args.words)


if __name__ == "__main__":
    main()
