"""Placement in a network of 20 switches."""

import collections
import contextlib
import json
import re

from network import PATIENCE, SOURCE, VIRTUAL, esper, weir

from weir_bench.steady import Producer, Receiver
from weir_client.waiting import wait_until

SCHEMA = f"@Source({VIRTUAL}) create schema T(k string, v long);"
SINK = "@Sink(address = '10.0.0.16:9000')"
PRODUCERS = range(1, 16, 2)
EACH = 3000


def link_bytes(net):
    """Adds up what all switches have sent to each other."""
    sent = 0
    for number, switch in net.lab.switches.items():
        peers = net.lab.topology.ports(number)
        counters = switch.run("ovs-ofctl", "--protocols=OpenFlow13", "dump-ports", switch.name)
        for port, count in re.findall(r"port +(\d+):.*\n\s+tx pkts=\d+, bytes=(\d+)", counters):
            sent += int(count) * peers[int(port) - 1].startswith("s")
    return sent


def reading(host, n):
    return f"sensor{n % 20},{host * n % 1000}"


def produce(net, to):
    producers = [
        Producer(net.lab.hosts[host], to, lambda n, host=host: reading(host, n), 600, EACH)
        for host in PRODUCERS
    ]
    for producer in producers:
        producer.join()


def test_a_roll_up_is_split_and_saves_nine_tenths_of_the_traffic(tree, tmp_path):
    broker = tree.cleanup.enter_context(contextlib.closing(Receiver(tree.lab.hosts[16], 9877)))
    start = link_bytes(tree)
    produce(tree, ("10.0.0.16", 9877))
    wait_until(lambda: len(broker.lines) == 8 * EACH, PATIENCE, "The broker misses events.")
    to_broker = link_bytes(tree) - start

    epl = f"""{SCHEMA} {SINK}
        select k, count(*) as n, sum(v) as total, min(v) as low, max(v) as high
        from T#time_batch(1 sec) group by k having count(*) > 0"""
    tree.apply(epl)
    consumer = tree.listen(16)
    start = link_bytes(tree)
    produce(tree, SOURCE)
    rows = []
    while sum(row["n"] for row in rows) < 8 * EACH:
        rows += consumer.rows(1)
    with_weir = link_bytes(tree) - start

    # Batches end by the clock, so Esper gets all events in one, and Weir's are added up.
    merged = {}
    for row in rows:
        sums = merged.setdefault(row["k"], {**row, "n": 0, "total": 0})
        for column, join in (("n", sum), ("total", sum), ("low", min), ("high", max)):
            sums[column] = join((sums[column], row[column]))
    events = [reading(host, n).split(",") for host in PRODUCERS for n in range(EACH)]
    expected = esper(
        tmp_path, epl, [{"_schema": "T", "k": k, "v": int(v)} for k, v in events], wait=2
    )
    assert merged == {row["k"]: row for row in expected}
    assert to_broker >= 10 * with_weir

    busy = collections.defaultdict(set)
    for operator in tree.api.stats("test")["operators"]:
        if operator["counters"].get("absorbed"):
            busy[operator["kind"]].add(operator["device"])
    assert len(busy["partial"] - busy["window"]) >= 7
    assert len(busy["window"]) == 1
    plan = json.loads(weir("explain", "test", "--json").stdout)
    assert [stage["name"] for stage in plan["stages"]] == ["ingress", "line 2", "egress"]


def test_rows_for_several_sinks_travel_as_a_tree(tree):
    sinks = "".join(f"@Sink(address = '10.0.0.{host}:9000')" for host in (13, 14, 15))
    tree.apply(f"{SCHEMA} {sinks} select * from T(v > 0)")
    consumers = [tree.listen(host) for host in (13, 14, 15)]
    events = [f"{'k' * 1000},{n}".encode() for n in range(1, 301)]
    start = link_bytes(tree)
    tree.send(b"k,0", *events)
    assert [each.datagrams(300) for each in consumers] == [events] * 3
    # A tree has five links, and three paths have twelve.
    assert link_bytes(tree) - start < 300 * 1000 * 8


def test_an_operator_that_fits_no_switch_is_sharded(tree):
    tree.limit(**{f"s{n}": {"stateBytes": 40 << 20} for n in range(1, 21)})
    query = "@State(bytes = '100 MB') select k, sum(v) as total from T"
    assert (
        "each lacks room for its 104,857,600 bytes"
        in weir(
            "apply",
            "-",
            "--name=test",
            stdin=f"{SCHEMA} {SINK} {query}#length(9) group by k",
            status=1,
        ).stderr
    )
    tree.apply(f"{SCHEMA} {SINK} {query} group by k")
    consumer = tree.listen(16)
    for round_number, host in enumerate((1, 8, 11), 1):
        tree.send(*(f"key{n},1" for n in range(60)), host=host)
        assert {row["total"] for row in consumer.rows(60)} == {round_number}
        tree.api.set_drained(f"s{tree.homes()[0]}", True)
    windows = [each for each in tree.api.stats("test")["operators"] if each["kind"] == "window"]
    assert len({each["device"] for each in windows}) == 3
    assert sum(each["counters"]["keys"] for each in windows) == 60
    assert all(each["counters"]["keys"] for each in windows)


def test_equal_state_runs_once_unless_it_has_a_past(tree):
    def totals(port):
        return f"{SCHEMA} {SINK.replace('9000', str(port))} select sum(v) as total from T(v > 0)"

    consumers = [tree.listen(16, port) for port in (9001, 9002, 9003)]
    tree.apply(totals(9001), "first")
    tree.apply(totals(9002), "second")
    tree.send("a,1")
    assert [each.rows(1) for each in consumers[:2]] == [[{"total": 1}]] * 2
    tree.apply(totals(9003), "late")
    tree.api.remove("first")
    tree.send("a,1", host=9)
    assert [each.rows(1) for each in consumers[1:]] == [[{"total": 2}], [{"total": 1}]]
    tree.api.remove("late")
    tree.apply(totals(9001), "first")
    tree.send("a,1")
    assert [each.rows(1) for each in consumers[:2]] == [[{"total": 1}], [{"total": 3}]]


def test_chained_statements_run_where_they_are_pinned(tree):
    tree.apply(
        f"""{SCHEMA}
        @Place(at = 's9') insert into Sums select k, sum(v) as total from T group by k;
        @Place(at = 's17') insert into Large select * from Sums(total > 2);
        {SINK} @Place(at = 's15') select k, count(*) as n from Large group by k"""
    )
    consumer = tree.listen(16)
    tree.send("a,2", "b,3", "a,2", "a,1")
    assert [(row["k"], row["n"]) for row in consumer.rows(3)] == [("b", 1), ("a", 1), ("a", 2)]
    assert tree.homes() == [9, 15, 17]
