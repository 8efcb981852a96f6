"""Moves and failures, on a ring whose cheaper half leads through a stock switch."""

import contextlib
import threading

import pytest
from network import PATIENCE, SOURCE, VIRTUAL, weir

from weir_bench.steady import Producer, Receiver
from weir_client.errors import WeirError
from weir_client.onos import Refusal
from weir_client.waiting import wait_until
from weir_lab import faults

KEYS = 10_000
SCHEMA = f"@Source({VIRTUAL}) create schema T(n long, k string, ts long, v long);"
COUNTS = "select n, count(*) as seen from T"


def sink(port):
    return f"@Sink(address = '10.0.0.3:{port}', format = 'csv')"


def event(n):
    return f"{n},key{n % KEYS},{n * 3},{n * 7919 % 101}"


def stream(net, rate=2000, count=float("inf"), ports=(9000,)):
    started = [Receiver(net.lab.hosts[3], port) for port in ports]
    started.insert(0, Producer(net.lab.hosts[1], SOURCE, event, rate, count))
    return [net.cleanup.enter_context(contextlib.closing(each)) for each in started]


def assert_counts_every_event(producer, receiver):
    producer.wait_for(1000)
    producer.close()
    receiver.wait_for(len(producer.times) - 1)
    assert receiver.lines == [f"{n},{n + 1}" for n in range(len(producer.times))]


@pytest.mark.long
def test_fifty_moves_change_no_row(ring):
    epl = f"""{SCHEMA}
        {sink(9000)} select n, sum(v) as total from T#groupwin(k)#length(3) group by k;
        {sink(9001)} select n, max(v) as most from T#groupwin(k)#ext_timed(ts, 70 sec)
            group by k having n % 4 = 0 and max(n) > 0;
        {sink(9002)} select b.n, a.n from pattern[every a=T(v < 30) -> b=T(k = a.k, v > 60)];"""

    def run(moves, **pace):
        ring.apply(epl)
        producer, *receivers = stream(ring, ports=(9000, 9001, 9002), **pace)
        wait_until(lambda: len(producer.times) > 2 * KEYS, PATIENCE, "The producer stalls.")
        while len(ring.api.moves()) < moves:
            home = f"s{ring.homes()[0]}"
            ring.api.set_drained(home, True)
            ring.api.set_drained(home, False)
        assert {each["outcome"] for each in ring.api.moves()} <= {"moved"}
        producer.close() if moves else producer.join()
        sent = len(producer.times)
        ring.wait_for_count("pattern", "in", sent)
        ring.wait_for_count("window", "in", 2 * sent)
        rows = ring.count("window", "rows") + ring.count("pattern", "rows")
        with contextlib.suppress(WeirError):
            wait_until(lambda: sum(len(each.lines) for each in receivers) >= rows, PATIENCE, "")
        assert receivers[0].numbers() == list(range(sent)), weir("stats").stdout
        assert sum(len(each.lines) for each in receivers) == rows, weir("stats").stdout
        ring.cleanup.close()
        ring.api.remove("test")
        return sent, [each.lines for each in receivers]

    sent, moved = run(50, rate=10_000)
    _, unmoved = run(0, rate=10_000, count=sent)
    assert min(map(len, unmoved)) > 1000
    assert moved == unmoved


def test_drain_refuses_when_nothing_else_fits_and_a_new_pin_moves_the_state(ring):
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(at = 's1') {COUNTS}")
    producer, receiver = stream(ring)
    assert "is pinned to of:0000000000000001" in weir("drain", "s1", status=1).stderr
    assert not any(each["drained"] for each in ring.api.network()["switches"])
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(avoid = {{'s1', 's3'}}) {COUNTS}")
    assert ring.homes() == [4]
    assert "no switch is left" in weir("drain", "s4", status=1).stderr
    assert "s1>s4  moved" in weir("moves").stdout
    assert_counts_every_event(producer, receiver)


def test_a_move_to_a_switch_that_dies_is_called_off(ring):
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(at = 's1') {COUNTS}")
    producer, receiver = stream(ring)
    ring.cleanup.callback(faults.start_switch, ring.lab, "s4")
    ring.lab.switches[4].run("kill", "-STOP", str(ring.lab.switches[4].pid("ovs-vswitchd")))
    ring.api.apply("test", f"{SCHEMA} {sink(9000)} @Place(at = 's4') {COUNTS}")
    faults.kill_switch(ring.lab, "s4")
    assert ring.api.moves()[-1]["outcome"] == "called off"
    assert ring.homes() == [1]
    assert_counts_every_event(producer, receiver)


@pytest.mark.long
def test_a_move_ends_well_when_the_controller_dies_in_it(ring):
    # A lone ONOS that restarts deletes the plain rules of a stock switch, so rows go by s4.
    ring.cleanup.callback(faults.set_link, ring.lab, "s1", "s2", up=True)
    faults.set_link(ring.lab, "s1", "s2", up=False)
    ring.lab.wait_until_ready()
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(avoid = 's4') {COUNTS}")
    producer, receiver = stream(ring)

    def move_until_it_dies():
        with contextlib.suppress(Exception):
            while True:
                home = f"s{ring.homes()[0]}"
                ring.api.set_drained(home, True)
                ring.api.set_drained(home, False)

    def is_in_a_move():
        return "(move " in ring.lab.switches[1].run("ovs-ofctl", "dump-operators", "s1")

    def freezes_in_a_move():
        pid = str(ring.lab.controller.pid("onos"))
        ring.lab.controller.run("kill", "-STOP", pid)
        return is_in_a_move() or ring.lab.controller.run("kill", "-CONT", pid)

    threading.Thread(target=move_until_it_dies, daemon=True).start()
    wait_until(freezes_in_a_move, PATIENCE, "No move is under way.")
    faults.kill_controller(ring.lab, "c1")
    faults.start_controller(ring.lab, "c1")
    wait_until(lambda: not is_in_a_move(), PATIENCE, "The move never ends.")
    assert_counts_every_event(producer, receiver)
    assert not ring.status()["gaps"]


@pytest.mark.parametrize("controller", ["start", pytest.param("kill", marks=pytest.mark.long)])
def test_rows_go_round_a_cut_link(ring, controller):
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(at = 's1') {COUNTS}")
    producer, receiver = stream(ring, rate=500)
    receiver.wait_for(0)
    groups = ring.lab.switches[1].run("ovs-ofctl", "--protocols=OpenFlow13", "dump-groups", "s1")
    assert groups.count("type=ff") == 2
    assert "unknown OFGroup" not in (ring.lab.controller.karaf / "data/log/karaf.log").read_text()
    weir("lab", "controller", "c1", controller)
    weir("lab", "link", "s1", "s2", "down")
    receiver.wait_for(len(producer.times) + 200)
    weir("lab", "controller", "c1", "start")
    weir("lab", "link", "s1", "s2", "up")
    ring.wait_for_state("running")
    receiver.wait_for(len(producer.times) + 200)
    producer.close()
    receiver.wait_for(len(producer.times) - 1)
    numbers = receiver.numbers()
    assert numbers == sorted(set(numbers))
    assert len(numbers) + ring.count("receive", "lost") == len(producer.times)


@pytest.mark.parametrize("checkpoint", ["", "@State(checkpoint = '1 sec')"])
def test_a_stage_resumes_elsewhere_when_its_switch_dies(ring, checkpoint):
    ring.apply(f"{SCHEMA} {sink(9000)} {checkpoint} @Place(at = 's4') {COUNTS}")
    ring.apply(f"{SCHEMA} {sink(9000)} {checkpoint} {COUNTS}")
    producer, receiver = stream(ring, rate=4)
    receiver.wait_for(12)
    assert ring.homes() == [4]
    ring.cleanup.callback(weir, "lab", "switch", "s4", "start")
    weir("lab", "switch", "s4", "kill")
    before = len(producer.times)
    receiver.wait_for(before)
    seen = next(
        int(line.split(",")[1]) for line in receiver.lines if int(line.split(",")[0]) >= before
    )
    wait_until(lambda: ring.status()["gaps"], PATIENCE, "No gap is reported.")
    (gap,) = ring.status()["gaps"]
    assert ring.homes() != [4]
    assert (1 < seen <= before + 1) if checkpoint else seen == 1
    assert ("from its checkpoint of 20" if checkpoint else "resumed empty") in gap["reason"]
    assert "gap at 20" in weir("list").stdout


def test_a_switch_that_only_loses_its_controller_keeps_its_stage(ring):
    ring.apply(f"{SCHEMA} {sink(9000)} @Place(at = 's4') {COUNTS}")
    ring.apply(f"{SCHEMA} {sink(9000)} {COUNTS}")
    producer, receiver = stream(ring, rate=4)
    switch = ring.lab.switches[4]
    switch.ip("route add prohibit 172.31.0.254/32")
    switch.run("ovs-appctl", "bridge/reconnect")
    ring.lab.controller.run("ss", "--kill", "dst", "172.31.0.4")
    try:
        ring.wait_for_state("waiting for switch")
        receiver.wait_for(len(producer.times) + 12)
        with pytest.raises(Refusal, match=r"no switch .* is connected"):
            ring.api.set_drained("s4", True)
    finally:
        switch.ip("route del prohibit 172.31.0.254/32")
        ring.lab.wait_until_ready()
    assert (ring.homes(), ring.status()["gaps"]) == ([4], [])
    assert receiver.lines[:12] == [f"{n},{n + 1}" for n in range(12)]


def test_a_stage_follows_its_producer_and_stays_there(ring):
    ring.apply(
        f"{SCHEMA} {sink(9000)} @Place(at = 's3') {COUNTS} having n % 100 = 0 and count(*) > 0"
    )
    ring.apply(f"{SCHEMA} {sink(9000)} {COUNTS} having n % 100 = 0 and count(*) > 0")
    producer, receiver = stream(ring)
    wait_until(lambda: ring.homes() == [1], 2 * PATIENCE, "The stage stays far from its events.")
    receiver.wait_for(len(producer.times))
    assert receiver.lines == [f"{n},{n + 1}" for n in receiver.numbers()]
    assert [each["reason"] for each in ring.api.moves()] == ["that saves traffic"]
    assert "measured" in weir("explain", "test").stdout


def test_limits_on_links_and_latency_are_kept_or_refused(ring):
    slow, fast = (SCHEMA.replace("true", f"true, rate = {rate}") for rate in (10, 100_000))
    with pytest.raises(Refusal, match="each lacks the bandwidth on its links"):
        ring.api.apply("test", f"{fast} {sink(9000)} @Place(at = 's4') {COUNTS}")
    with pytest.raises(Refusal, match="within the latency of 2"):
        ring.api.apply("test", f"{slow} {sink(9000)} @Place(at = 's4', latency = '2 ms') {COUNTS}")
    with pytest.raises(Refusal, match="cannot run operators"):
        ring.api.apply("test", f"{SCHEMA} {sink(9000)} @Place(at = 's2') {COUNTS}")
    assert ring.api.pipelines() == []
    status = ring.api.apply("test", f"{SCHEMA} {sink(9000)} @Place(at = 's9') {COUNTS}")
    assert (status["state"], status["detail"]) == (
        "waiting for switch",
        "line 1 is pinned to of:0000000000000009, which is not connected",
    )


def test_a_receiver_on_a_stock_switch_gets_long_rows(ring):
    ring.apply(
        f"{SCHEMA} @Sink(address = '10.0.0.2:9000', mtu = 9000) @Place(at = 's4') select * from T"
    )
    consumer = ring.listen(2)
    events = [f"{n},{'k' * 1500 * n},0,0".encode() for n in range(6)]
    ring.send(*events)
    assert consumer.datagrams(6) == events
    assert set(consumer.senders) == {"10.0.0.1"}
