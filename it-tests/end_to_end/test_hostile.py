"""Hosts that speak out of turn, in the lab of examples/ring.topology."""

import socket

import pytest
from network import PATIENCE, VIRTUAL, udp_frame

from weir_client.onos import Refusal
from weir_client.waiting import wait_until

SCHEMA = f"@Source({VIRTUAL}) create schema T(n long);"
SINK = "@Sink(address = '10.0.0.3:9000', format = 'csv')"
WEIRS_MAC = bytes.fromhex("025745495200")


def overhear(net, switch, interface):
    """Returns the next of Weir's frames on a link."""
    with net.lab.switches[switch].entered():
        wire = net.cleanup.enter_context(
            socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3))
        )
    wire.bind((interface, 0))
    wire.settimeout(PATIENCE)
    return lambda: next(
        each for each in iter(lambda: wire.recv(9999), None) if each[6:12] == WEIRS_MAC
    )


def test_a_host_cannot_inject_rows_with_a_real_label(ring):
    ring.apply(f"{SCHEMA} @Place(at = 's3') {SINK} select n, count(*) as seen from T")
    consumer, next_frame = ring.listen(3), overhear(ring, 3, "s3-s2")
    ring.send("1")
    assert consumer.lines(1) == ["1,1"]

    # The next in its series, without a checksum.  It would pass for a row, and move the position.
    frame = bytearray(next_frame())
    frame[40:42] = bytes(2)
    frame[65] += 1
    frame[69] += 1
    for host in (1, 2, 3, 4):  # On patched switches, and on the stock one.
        for source in (WEIRS_MAC, bytes.fromhex("0257aabbccdd"), bytes.fromhex("020000000009")):
            ring.wire(host).send(frame[:6] + source + frame[12:])
    ring.send("2")
    assert consumer.lines(1) == ["2,2"]
    assert ring.count("receive", "in") == 2

    # From a link, the same kind of frame does count.
    frame[65] += 1
    frame[69] += 1
    with ring.lab.switches[2].entered(), socket.socket(socket.AF_PACKET, socket.SOCK_RAW) as link:
        link.sendto(frame, ("s2-s3", 0))
    assert consumer.lines(1) == ["1,3"]


def test_only_a_processors_host_can_reply_for_it(ring):
    processor, consumer = ring.listen(4, 7000).socket, ring.listen(3)
    ring.api.set_facility(
        "processor", "p", {"function": "f", "address": "10.0.0.4:7000", "format": "csv"}
    )
    processor.sendto(*processor.recvfrom(99))
    wait_until(lambda: ring.api.facilities("processor")[0]["up"], PATIENCE, "It is not up.")
    ring.apply(f"{SCHEMA} @Process(function = 'f') {SINK} select n from T")
    ring.send("1")
    _, sender = next(each for each in iter(lambda: processor.recvfrom(99), None) if each[0])
    ring.wire(1).send(udp_frame(b"666", sender))
    ring.send("2")
    assert next(each for each in iter(lambda: processor.recv(99), None) if each) == b"2\n"
    processor.sendto(b"3", sender)
    assert consumer.lines(1) == ["3"]


def test_no_sink_can_feed_a_source(ring):
    with pytest.raises(Refusal, match="is a virtual source"):
        ring.apply(f"{SCHEMA} @Sink(address = '10.0.0.100:9877') select * from T")

    # At a real receiver's address, results leave the network, and are not taken again.
    ring.apply(
        """@Source(address = '10.0.0.3:9000') create schema T(n long);
        @Sink(address = '10.0.0.3:9000') select * from T(n > 1)"""
    )
    consumer = ring.listen(3)
    ring.send("1", "2", "3", to=("10.0.0.3", 9000))
    assert consumer.lines(2) == ["2", "3"]
    assert ring.count("source", "in") == 3
