"""Applying, replacing and removing pipelines, and keeping them through faults."""

import pytest
from network import PATIENCE, VIRTUAL, udp_frame

from weir_client.onos import Refusal
from weir_client.waiting import wait_until

SCHEMA = f"@Source({VIRTUAL})\ncreate schema T(id long, value double, note string);\n"
SINK = "@Sink(address = '10.0.0.3:9000')\n"
HIGH = f"{SCHEMA}{SINK}select id, value * 2 as twice, note from T(value > 10);"


def assert_runs(net, consumer, host=1):
    net.send("1,5,no", "2,10.5,yes", host=host)
    assert consumer.rows(1) == [{"id": 2, "twice": 21.0, "note": "yes"}]


@pytest.mark.parametrize("producer", [1, 2, 3])
def test_the_producers_switch_does_the_work(net, producer):
    net.apply(HIGH)
    consumer = net.listen(3)
    assert_runs(net, consumer, producer)
    busy = {each["device"] for each in net.api.stats("test")["operators"] if each["counters"]["in"]}
    assert busy == {f"of:{producer:016x}"}
    assert consumer.senders == ["10.0.0.254"]


def test_a_bad_query_gets_its_place_and_changes_nothing(net):
    net.apply(HIGH)
    with pytest.raises(Refusal) as refusal:
        net.api.apply("test", HIGH.replace("T(value", "T(valeu"))
    assert (refusal.value.status, refusal.value.line, refusal.value.column) == (400, 4, 44)
    assert refusal.value.reason == "T has no field 'valeu': did you mean 'value'?"
    assert net.api.request("GET", "weir/v1/pipelines/test/epl") == HIGH
    assert_runs(net, net.listen(3))


def test_bad_events_are_counted_and_harm_nothing(net):
    net.apply(HIGH)
    consumer, wire = net.listen(3), net.wire(1)
    wire.send(udp_frame(b"3,99,truncated", claimed=4))
    wire.send(udp_frame(b"3,99,corrupted", bad_checksum=True))
    net.send("3,9x9,garbled", b"\xff\x00\x01", "3,99," + "x" * 3000, "3,99," + "x" * 20000)
    assert_runs(net, consumer)
    net.wait_for_count("source", "in", 8)
    assert net.count("source", "drop_checksum") == net.count("source", "drop_truncated") == 1
    assert net.count("source", "drop_fragment") == net.count("encode", "drop_oversized") == 1
    assert net.count("source", "drop_malformed") + net.count("source", "drop_unmatched") == 2


def test_removal_leaves_nothing_in_the_switches(net):
    net.apply(HIGH)
    assert "operator:" in net.lab.switches[1].flows()
    net.api.remove("test")
    for switch in net.lab.switches.values():
        assert "0xe7e7" not in switch.flows()
        assert "source" not in switch.run("ovs-ofctl", "dump-operators", switch.name)


def test_a_sink_that_does_not_answer_is_waited_for(net):
    assert net.api.apply("test", HIGH.replace("10.0.0.3", "10.0.0.33"))["state"] == (
        "waiting for sink"
    )
    net.send("1,11,early")
    net.wait_for_count("encode", "drop_no_sink", 1)
    net.lab.hosts[3].ip("address add 10.0.0.33/24 dev eth0")
    net.cleanup.callback(net.lab.hosts[3].ip, "address del 10.0.0.33/24 dev eth0")
    wait_until(lambda: net.api.pipelines()[0]["state"] == "running", PATIENCE, "It still waits.")
    assert_runs(net, net.listen(3))


def test_an_address_in_use_cannot_be_virtual(net):
    with pytest.raises(Refusal, match="a host has the address"):
        net.apply(HIGH.replace("10.0.0.100", "10.0.0.2"))


def test_a_switch_that_restarts_gets_its_pipelines_again(net):
    net.apply(HIGH)
    switch = net.lab.switches[1]
    switch.stop("ovs-vswitchd")
    switch.launch()
    wait_until(
        lambda: "source" in switch.run("ovs-ofctl", "dump-operators", "s1"), 60, "It stays empty."
    )
    net.lab.wait_until_ready()
    net.apply(HIGH)  # Returns once the switches' caches follow.
    assert_runs(net, net.listen(3))


@pytest.mark.long
def test_pipelines_run_on_while_onos_is_killed_and_restarts(net):
    net.apply(HIGH)
    consumer, controller = net.listen(3), net.lab.controller
    controller.stop("onos")
    assert_runs(net, consumer)
    controller.launch()
    controller.wait_for(lambda: len(net.api.pipelines()[0]["switches"]) == 3, "find the switches")
    net.lab.wait_until_ready()
    assert_runs(net, consumer)
    assert net.count("source", "in") == 4
