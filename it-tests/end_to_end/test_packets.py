"""Queries over packets, and what their results do to flows."""

import contextlib
import gzip
import itertools
import socket
import struct
import subprocess
from collections import Counter

import pytest
from network import PATIENCE, shared_file

from weir_bench.scrubber import Scrubber
from weir_bench.steady import Producer, Receiver
from weir_build.steps import ROOT
from weir_client import udp
from weir_client.files.pcap import frames
from weir_client.waiting import wait_until

H2_TO_H4 = bytes.fromhex("020000000004020000000002")
FLOW = ("src", "dst", "protocol", "srcPort", "dstPort")


def example(name, ports=None):
    text = (ROOT / f"examples/packets/{name}.epl").read_text()
    return text.replace("'packets'", f"'packets', ports = '{ports}'") if ports else text


def tshark(capture):
    """Returns each packet's flow and length."""
    fields = "ip.src ip.dst ip.proto tcp.srcport tcp.dstport udp.srcport udp.dstport frame.len"
    options = [f"-e{each}" for each in fields.split()]
    output = subprocess.check_output(
        ["tshark", "-nr", capture, "-Tfields", "-Eoccurrence=f", *options], text=True, timeout=120
    )
    return [
        ((*each[:2], *map(int, each[2:5])), int(each[-1]))
        for each in map(str.split, output.splitlines())
    ]


def add_up(consumer, columns, expected):
    """Adds up the batches, which end by the clock, until the capture's last packet is in."""
    sums, rows = Counter(), []
    flows = {flow for flow, _ in expected}
    while sums.total() < expected.total():
        for row in consumer.rows(1):
            if (flow := tuple(row[each] for each in FLOW)) in flows:
                rows.append(row)
                sums.update({(flow, column): row[column] for column in columns})
    assert +sums == expected
    return rows


def test_the_examples_agree_with_tshark_on_a_real_capture(sites):
    capture = shared_file("pcap/web.pcap.gz")
    packets = tshark(capture)
    consumers = {}
    for port, name in enumerate(
        ("flow-counter", "heavy-hitters", "size-histogram", "packet-counter"), 9000
    ):
        sites.apply(example(name, "s2/1").replace(":9000", f":{port}"), name)
        consumers[name] = sites.listen(3, port)
    sender, receiver = sites.wire(2), sites.wire(4)
    sent = [H2_TO_H4 + frame[12:] for _, frame in frames(gzip.decompress(capture.read_bytes()))]
    for frame in udp.paced(sent, 10_000):
        sender.send(frame)

    # The traffic itself arrives whole.
    arrived = (each for each in iter(lambda: receiver.recv(65535), None) if each[:12] == H2_TO_H4)
    assert Counter(itertools.islice(arrived, len(sent))) == Counter(sent)

    counts, sizes, histogram = Counter(), Counter(), Counter()
    for flow, length in packets:
        counts[flow, "packets"] += 1
        sizes[flow, "bytes"] += length
        histogram[flow, "small" if length < 128 else "medium" if length < 1024 else "large"] += 1
    assert (len(counts), counts.total()) == (271, 4631)
    add_up(consumers["flow-counter"], ("packets", "bytes"), counts + sizes)
    add_up(consumers["size-histogram"], ("small", "medium", "large"), histogram)
    rows = add_up(consumers["heavy-hitters"], ("bytes",), sizes)
    assert {(row["kind"], row["bytes"] >= 100_000) for row in rows} == {
        ("elephant", True),
        ("mouse", False),
    }
    total = 0
    while total < len(packets):
        total += consumers["packet-counter"].rows(1)[0]["packets"]
    assert total <= sites.count("source", "in", "packet-counter")


def test_a_packet_counts_once_where_it_enters(sites):
    sites.apply(
        """@Source(format = 'packets')
        create schema P(src string, dstPort int, vlan int, length long);
        @Sink(address = '10.0.0.3:9000', format = 'csv') select * from P(dstPort = 4444)"""
    )
    consumer = sites.listen(3)
    sites.send("a", to=("10.0.0.7", 4444), host=2)
    assert consumer.lines(1) == ["10.0.0.2,4444,,43"]
    sites.send("ab", to=("fd00::2", 4444), host=7)
    assert consumer.lines(1) == ["fd00::7,4444,,64"]


def steady(net, host, to, rate):
    producer = Producer(net.lab.hosts[host], to, str, rate)
    return net.cleanup.enter_context(contextlib.closing(producer))


def receive(net, host, port):
    return net.cleanup.enter_context(contextlib.closing(Receiver(net.lab.hosts[host], port)))


def wait_for_all(producer, receiver):
    producer.close()
    wait_until(lambda: len(receiver.lines) >= len(producer.times), PATIENCE, "Packets are lost.")
    assert sorted(receiver.numbers()) == list(range(len(producer.times)))


def test_a_flooding_host_detours_through_a_scrubber_for_a_while(sites):
    scrubber = sites.cleanup.enter_context(contextlib.closing(Scrubber(sites.lab.hosts[6])))
    sites.resolve("10.0.0.4", host=6)
    sites.api.set_facility("processor", "scrubber", scrubber.settings)
    sites.apply(example("scrub", "s2"))
    from_quiet, from_loud = receive(sites, 4, 9000), receive(sites, 4, 9001)
    quiet = steady(sites, 3, ("10.0.0.4", 9000), 50)
    loud = steady(sites, 2, ("10.0.0.4", 9001), 3000)
    wait_until(lambda: scrubber.packets["10.0.0.2"] > 500, PATIENCE, "It takes no detour.")
    assert [(each["action"], each["flow"]) for each in sites.api.actions()] == [
        ("detour", "src=10.0.0.2")
    ]
    wait_for_all(loud, from_loud)

    wait_until(lambda: not sites.api.actions(), PATIENCE, "The detour does not end.")
    consumer = sites.listen(4, 9002)
    sites.send("after", to=("10.0.0.4", 9002), host=2)
    assert consumer.datagram() == b"after"
    wait_for_all(quiet, from_quiet)
    assert set(scrubber.packets) == {"10.0.0.2"}
    assert "hard_timeout" not in sites.lab.switches[2].flows()


def syn(source, port):
    addresses = socket.inet_aton(source) + socket.inet_aton("10.0.0.4")
    ip = struct.pack("!BxHIBBH", 0x45, 40, 0, 64, 6, 0) + addresses
    return H2_TO_H4 + b"\x08\x00" + ip + struct.pack("!HH8xBB6x", port, 80, 0x50, 0x02)


def test_a_syn_flood_is_dropped_and_other_traffic_is_not(sites):
    sites.apply(example("syn-flood"))
    consumer, sender = sites.listen(3), sites.wire(2)
    for port in range(1000, 2000):
        sender.send(syn("10.0.0.66", port))
    (alert,) = consumer.rows(1)
    assert (alert["src"], alert["attempts"] > 200) == ("10.0.0.66", True)
    wait_until(sites.api.actions, PATIENCE, "Nothing is dropped.")
    assert sites.api.actions()[0]["flow"] == "src=10.0.0.66 protocol=6"
    receiver = sites.wire(4)
    sender.send(syn("10.0.0.66", 1))
    sender.send(syn("10.0.0.67", 1))
    assert next(
        each
        for each in iter(lambda: receiver.recv(99), None)
        if each[:14] == syn("0.0.0.0", 1)[:14]
    ) == syn("10.0.0.67", 1)


@pytest.mark.parametrize("action", ["'drop'", "'limit', rate = '100 kbit/s'"])
def test_rules_are_bounded_and_have_time_outs(sites, action):
    sites.apply(
        f"""@Source(address = '10.0.0.100:9877', virtual = true)
        create schema Ban(dst string, protocol int, dstPort int);
        @Act(action = {action}, duration = '60 sec', rules = 2) select * from Ban"""
    )
    sites.send("10.0.0.7,17,9000", "10.0.0.7,17,9001", "10.0.0.7,17,9002", host=3)
    sites.wait_for_state("degraded")
    assert "its limit of 2 rules" in sites.status()["detail"]
    wait_until(lambda: len(sites.api.actions()) == 2, PATIENCE, "The rules do not come.")
    assert sites.lab.switches[2].flows().count("hard_timeout=61") == 2

    held, free = sites.listen(7, 9000), sites.listen(7, 9002)
    sites.send(*[bytes(1000)] * 200, to=("10.0.0.7", 9000), host=2)
    sites.send(*[bytes(1000)] * 200, to=("10.0.0.7", 9002), host=2)
    free.datagrams(200)
    if "limit" in action:
        wait_until(lambda: sites.count("limit", "drop_rate_limit") > 100, PATIENCE, "All passed.")
        assert held.datagram()
    else:
        held.socket.setblocking(False)
        with pytest.raises(BlockingIOError):
            held.datagram()
