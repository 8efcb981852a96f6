"""State: where it lives, what it survives, and what its limits look like."""

import json

from network import VIRTUAL, udp_frame, weir

from weir_build.steps import ROOT

SINK = "@Sink(address = '10.0.0.3:9000')"
SCHEMA = f"@Source({VIRTUAL}) create schema T(k string, v long);"
SUMS = f"{SINK} select k, sum(v) as total from T group by k;"


def total_after(net, consumer, event, **where):
    net.send(event, **where)
    return consumer.rows(1)[0]["total"]


def test_producers_on_all_switches_meet_in_one_state(net):
    net.apply(SCHEMA + SUMS)
    consumer = net.listen(3)
    assert [total_after(net, consumer, "a,1", host=host) for host in (3, 1, 2, 3)] == [1, 2, 3, 4]
    assert net.count("source", "in") == 4


def test_a_producer_on_a_new_port_is_served(net):
    net.apply(SCHEMA + SUMS)
    consumer, host, switch = net.listen(3), net.lab.hosts[1], net.lab.switches[2]
    assert total_after(net, consumer, "a,1") == 1
    switch.ip(f"link add new type veth peer name eth1 netns {host.namespace}")
    net.cleanup.callback(switch.ip, "link delete new")
    switch.ip("link set new up")
    host.set_kernel({"ipv6/conf/eth1/disable_ipv6": 1})
    host.ip("link set eth1 up")
    switch.run("ovs-vsctl", "--timeout=30", "add-port", "s2", "new")
    net.cleanup.callback(switch.run, "ovs-vsctl", "--timeout=30", "del-port", "new")
    net.wire(1, "eth1").send(udp_frame(b"a,1"))
    assert consumer.rows(1) == [{"k": "a", "total": 2}]


def test_an_existing_receiver_gets_the_rest_once_from_any_switch(net):
    net.apply(SCHEMA.replace(VIRTUAL, "address = '10.0.0.2:9877'") + SUMS)
    broker, consumer = net.listen(2, 9877), net.listen(3)
    for count, host in enumerate((3, 1), 1):
        assert total_after(net, consumer, "a,1\nother\n", to=("10.0.0.2", 9877), host=host) == count
        net.send("end", to=("10.0.0.2", 9877), host=host)
        assert broker.until(b"end") == [b"other\n"]


def test_select_star_keeps_bytes_and_producers_through_a_batch(net):
    net.apply(f"{SCHEMA} {SINK} select * from T#length_batch(2)")
    consumer = net.listen(3)
    net.send("a , 1\r\n", host=2)
    net.wait_for_count("window", "in", 1)
    net.send("b,02\n", host=1)
    assert consumer.datagrams(2) == [b"a , 1\r\n", b"b,02\n"]
    assert consumer.senders == ["10.0.0.2", "10.0.0.1"]


def test_state_survives_eviction_a_new_version_and_a_restart_of_onos(net):
    net.apply(SCHEMA + SUMS)
    consumer = net.listen(3)
    assert total_after(net, consumer, "a,1") == 1

    for switch in net.lab.switches.values():
        switch.run("ovs-appctl", "revalidator/purge")
    assert total_after(net, consumer, "a,1") == 2

    wider = SCHEMA.replace("(k string", "(added int, k string")
    net.apply(
        f"{wider} insert into U select count(*) as n from T; // New.\n @State(keys = 5) {SUMS}"
    )
    assert total_after(net, consumer, "0,a,1") == 3

    weir("lab", "controller", "c1", "kill")
    assert total_after(net, consumer, "0,a,1") == 4
    weir("lab", "controller", "c1", "start")
    net.wait_for_state("running")
    assert total_after(net, consumer, "0,a,1") == 5

    net.apply(SCHEMA + SUMS.replace("from T", "from T(v > 0)"))
    assert total_after(net, consumer, "a,1") == 1, "a changed statement starts afresh"


def test_at_its_limit_a_pipeline_is_degraded_and_serves_its_keys(net):
    net.apply(f"{SCHEMA} @State(keys = 2, bytes = '1 MB') {SUMS}")
    consumer = net.listen(3)
    net.send("a,1\nb,1\nc,1\na,1\n")
    assert [(row["k"], row["total"]) for row in consumer.rows(3)] == [("a", 1), ("b", 1), ("a", 2)]
    net.wait_for_state("degraded")
    stats = weir("stats", "test").stdout
    assert "keys=2/2 " in stats and "/1048576 " in stats and "drop_state_full=1" in stats
    assert "degraded: the state is at its limit for line 1" in weir("list").stdout


def test_try_waits_for_timers(net):
    done = weir(
        "try", ROOT / "examples/silent-sensor.epl", ROOT / "examples/readings.csv", "--wait=4"
    )
    assert [json.loads(line)["sensor"] for line in done.stdout.splitlines()] == ["a", "b"]
