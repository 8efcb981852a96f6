"""Processors on hosts, in the lab of examples/sites.topology."""

import contextlib
import itertools
import json
import signal
import subprocess
import threading
from collections import defaultdict

import pytest
from network import PATIENCE, VIRTUAL, esper

from weir_bench.steady import Receiver
from weir_build import java
from weir_build.steps import ROOT
from weir_client import udp
from weir_client.onos import Refusal
from weir_client.waiting import wait_until
from weir_lab import faults

ARITHMETIC = {
    "add": (3, lambda n: n + 3),
    "multiply": (7, lambda n: n * 7),
    "xor": (5, lambda n: n ^ 5),
}
NUMBERS = f"@Source({VIRTUAL}) create schema Number(id long, n long);\n"
SINK = "@Sink(address = '10.0.0.7:9000', format = 'csv') "


def register(net, name, function, host, port, **more):
    address = f"10.0.0.{host}:{port}"
    net.api.set_facility("processor", name, {"function": function, "address": address, **more})
    wait_until(lambda: is_up(net, name), PATIENCE, f"{name} does not answer.")


def is_up(net, name):
    return net.api.request("GET", f"weir/v1/processors/{name}")["up"]


def launch(net, host, *command):
    process = subprocess.Popen(net.lab.hosts[host].command(*command))
    net.cleanup.callback(process.wait)
    net.cleanup.callback(process.kill)
    return process


def arithmetic(net, function, host, port, name=None, **more):
    script = ROOT / "examples/processor.py"
    process = launch(net, host, script, str(port), function, str(ARITHMETIC[function][0]))
    register(net, name or function, function, host, port, **more)
    return process


class Watcher(threading.Thread):
    """A processor that keeps its datagrams' lines, and sends back what `reply` makes of them."""

    def __init__(self, net, host, port, reply=lambda datagram: datagram, address="0.0.0.0"):
        super().__init__(daemon=True)
        self.lines, self.is_silent = [], False
        self._socket, self._reply = net.listen(host, port, address).socket, reply
        self._socket.settimeout(0.1)
        self._closing = False
        self.start()
        net.cleanup.callback(self.close)

    def run(self):
        while not self._closing:
            with contextlib.suppress(TimeoutError):
                datagram, sender = self._socket.recvfrom(udp.MAX_DATAGRAM)
                self.lines += datagram.decode().splitlines()
                reply = datagram and self._reply(datagram)
                if reply is not None and not self.is_silent:
                    self._socket.sendto(reply, sender)

    def close(self):
        self._closing = True
        self.join()


def receive(net, host=7):
    return net.cleanup.enter_context(contextlib.closing(Receiver(net.lab.hosts[host], 9000)))


def finish(producer, receiver):
    """Returns the rows, by their ids, once there is one for each event."""
    producer.close()
    wait_until(lambda: len(receiver.lines) >= len(producer.times), PATIENCE, "Rows are missing.")
    rows = sorted(tuple(map(int, line.split(","))) for line in receiver.lines)
    assert [row[0] for row in rows] == list(range(len(producer.times)))
    return [row[1] for row in rows]


def through(chain, n):
    for function in chain:
        n = ARITHMETIC[function][1](n)
    return n


@pytest.mark.parametrize(
    "query",
    ["select id, n from Number", "select id, max(n) as n from Number#length(1)"],
    ids=["at the ingress", "after a window"],
)
def test_a_chain_is_edited_while_integers_flow(sites, query):
    for function, host in zip(ARITHMETIC, (3, 5, 4), strict=True):
        arithmetic(sites, function, host, 7000)

    def apply(chain):
        stages = (f"@Process(function = '{each}')" for each in chain)
        off = (f"@Process(function = '{each}', enabled = false)" for each in {"xor"} - set(chain))
        sites.apply(NUMBERS + " ".join([*stages, *off] if chain else []) + SINK + query)

    chains = [
        *itertools.permutations(ARITHMETIC),
        ("multiply", "add"),
        (),
        ("add", "xor", "add"),
        ("xor",),
    ]
    apply(chains[0])
    receiver, producer = receive(sites), sites.produce(lambda n: f"{n},{n}", rate=1000, host=2)
    spans = []  # The events that each chain may have had.
    for chain in chains:
        start = max(0, len(receiver.lines) - 1)
        apply(chain)
        if spans:
            spans[-1][1] = len(producer.times)
        spans.append([start if spans else 0, float("inf")])
        producer.wait_for(150)

    used = set()
    for n, result in enumerate(finish(producer, receiver)):
        open_then = [chain for chain, (a, b) in zip(chains, spans, strict=True) if a <= n <= b]
        fitting = [chain for chain in open_then if through(chain, n) == result]
        assert fitting, (n, result, open_then)
        used.update(fitting)
    assert used == set(chains)


def test_the_example_runs_and_shares_its_processors(sites):
    for port, function in enumerate(ARITHMETIC, 7000):
        arithmetic(sites, function, 5, port)
    sites.apply((ROOT / "examples/chain.epl").read_text())
    twice = "@Process(function = 'add') @Process(function = 'add')"
    sites.apply(f"{NUMBERS}{twice} {SINK} select * from Number", "other")
    first, second = sites.listen(3), sites.listen(7)
    sites.send("1,10\n2,", host=2)
    assert first.lines(2) == [f"1,{through(ARITHMETIC, 10)}", "2,"]
    assert second.lines(2) == ["1,16", "2,"]
    assert sites.api.facilities("processor")[0]["pipelines"] == ["test", "other"]


def test_readers_get_copies_of_what_the_serial_chain_would_show(sites):
    arithmetic(sites, "add", 3, 7000)
    arithmetic(sites, "multiply", 5, 7000)
    readers = {
        name: Watcher(sites, 6, port, lambda _: None) for name, port in [("in", 1), ("mid", 2)]
    }
    for port, name in enumerate(readers, 1):
        register(sites, name, name, 6, port, access="reads", format="csv")
    Watcher(sites, 4, 7000, lambda rows: rows if json.loads(rows)["n"] % 2 else None, "fd00::4")
    sites.api.set_facility(
        "processor", "odd", {"function": "odd", "address": "[fd00::4]:7000", "access": "drops"}
    )
    sites.apply(
        f"""{NUMBERS}
        @Process(function = 'multiply', position = 'last')
        @Process(function = 'mid', after = 'odd')
        @Process(function = 'odd')
        @Process(function = 'add', before = 'odd')
        @Process(function = 'in', position = 'first')
        insert into Done select * from Number;
        {SINK} select count(*) as c, sum(n) as total from Done#length_batch(5)"""
    )
    chain = [(each["name"], each["parallel"]) for each in sites.api.explain("test")["chain"]]
    assert chain == [
        ("in", True),
        ("add", False),
        ("odd", False),
        ("mid", True),
        ("multiply", False),
    ]
    consumer = sites.listen(7)
    sites.send(*(f"{n},{n}" for n in range(10)), host=2)
    assert consumer.lines(1) == [f"5,{7 * (3 + 5 + 7 + 9 + 11)}"]
    wait_until(
        lambda: len(readers["in"].lines) + len(readers["mid"].lines) == 15, PATIENCE, "No copy."
    )
    assert readers["in"].lines == [f"{n},{n}" for n in range(10)]
    assert readers["mid"].lines == [f"{n},{n + 3}" for n in range(0, 10, 2)]


def test_replicas_share_keys_and_a_silent_one_is_left_out(sites):
    replicas = {host: Watcher(sites, host, 7000) for host in (3, 5, 6)}
    for host in replicas:
        register(
            sites,
            f"r{host}",
            "echo",
            host,
            7000,
            format="csv",
            capacity=(host == 6) * 30_000 + 10_000,
        )
    sites.apply(f"{NUMBERS}@Process(function = 'echo', key = 'n') {SINK} select * from Number")
    consumer = sites.listen(7)

    def owners():
        found = defaultdict(set)
        for start in range(0, 1200, 100):
            sites.send("\n".join(f"{n},{n % 600}" for n in range(start, start + 100)), host=2)
            consumer.lines(100)
        for host, replica in replicas.items():
            for line in replica.lines:
                found[line.split(",")[1]].add(host)
            replica.lines.clear()
        assert len(found) == 600 and all(len(each) == 1 for each in found.values())
        return {key: host for key, (host,) in found.items()}

    before = owners()
    assert [round(list(before.values()).count(host), -2) for host in replicas] == [100, 100, 400]
    replicas[5].is_silent = True
    wait_until(lambda: not is_up(sites, "r5"), PATIENCE, "It is not left out.")
    assert {key for key, host in owners().items() if host != before[key]} == {
        key for key, host in before.items() if host == 5
    }
    replicas[5].is_silent = False
    wait_until(lambda: is_up(sites, "r5"), PATIENCE, "It does not come back.")
    assert owners() == before


def test_a_chain_stays_close_with_its_standby_apart_and_then_bypasses_or_blocks(sites):
    places = {"far": 5, "near": 3, "next": 4}
    adders = {name: arithmetic(sites, "add", host, 7000, name) for name, host in places.items()}
    arithmetic(sites, "xor", 4, 7001)
    sink = SINK.replace("0.7", "0.2")
    stages = "@Process(function = 'add', otherwise = '{}') @Process(function = 'xor')"
    sites.apply(f"{NUMBERS}{stages.format('bypass')} {sink} select * from Number")
    consumer = sites.listen(2)

    def adder():
        stage = sites.api.explain("test")["chain"][0]
        return stage["replicas"], stage["standby"]

    def result():
        sites.send("1,10", host=2)
        return int(consumer.lines(1)[0][2:])

    assert (adder(), result()) == ((["near"], "far"), 13 ^ 5)
    adders["near"].send_signal(signal.SIGSTOP)
    wait_until(lambda: adder() == (["far"], "next"), PATIENCE, "The standby does not take over.")
    assert result() == 13 ^ 5
    for each in adders.values():
        each.kill()
    sites.wait_for_state("degraded")
    assert "'add' answers, so it is bypassed" in sites.status()["detail"]
    assert result() == 10 ^ 5

    blocking = sites.api.apply(
        "test", f"{NUMBERS}{stages.format('block')} {sink} select * from Number"
    )
    assert blocking["state"] == "waiting for sink"
    sites.send("1,10", "2,10", host=2)
    sites.wait_for_count("process", "drop_no_sink", 2)


def test_esper_runs_what_weir_cannot_behind_a_filter(sites, tmp_path):
    schema = "create schema Row(sensor string, value double, middle double);"
    query = """select sensor, value, median(value) as middle
        from Row{}#groupwin(sensor)#length(5) group by sensor"""
    with pytest.raises(Refusal, match="median"):
        sites.api.apply("test", f"@Source({VIRTUAL}) {schema} {SINK} {query.format('')}")
    (tmp_path / "median.epl").write_text(schema + query.format(""))
    command = java.test_program(
        "oracle", "org.weir.oracle.EsperProcessor", "-XX:TieredStopAtLevel=1"
    )
    launch(sites, 5, *command, tmp_path / "median.epl", "Row", "7000")
    register(sites, "esper", "median", 5, 7000, access="drops")
    sites.apply(
        f"""@Source({VIRTUAL}) create schema Reading(sensor string, value double); {schema}
        @Process(function = 'median') insert into Row select sensor, value from Reading(value > 80);
        @Sink(address = '10.0.0.7:9000') select * from Row"""
    )
    events = [{"_schema": "Row", "sensor": f"s{n % 3}", "value": n * 37 % 100} for n in range(400)]
    expected = esper(tmp_path, schema + query.format("(value > 80)"), events, 0)
    consumer = sites.listen(7)
    sites.send(*(f"{each['sensor']},{each['value']}" for each in events), host=2)
    assert consumer.rows(len(expected)) == expected
    assert sites.count("process", "passed") == len(expected) == 76


@pytest.mark.long
def test_a_chain_loses_nothing_in_a_move_or_while_onos_restarts(sites):
    arithmetic(sites, "add", 5, 7000)
    sites.apply(
        f"""{NUMBERS}@Process(function = 'add') @Place(avoid = 's1') {SINK}
        select id, max(n) as n from Number#length(1)"""
    )
    receiver, producer = receive(sites), sites.produce(lambda n: f"{n},{n}", rate=500, host=2)
    producer.wait_for(100)
    (home,) = sites.homes()
    sites.api.set_drained(f"s{home}", True)
    assert sites.homes() == [5 - home]
    faults.kill_controller(sites.lab, "c1")
    faults.start_controller(sites.lab, "c1")
    sites.wait_for_state("running")
    producer.wait_for(1500)  # Longer than a processor may be silent.
    assert finish(producer, receiver) == [n + 3 for n in range(len(producer.times))]
