"""Events through DPDK ports and a PMD thread."""

import csv
import json
import re
from datetime import UTC, datetime

from network import VIRTUAL, checksum, shared_file, weir

TEMPERATURES = "nab/machine_temperature_system_failure.csv"
HOT = f"""
@Source({VIRTUAL}) create schema Temp(timestamp long, value double);
@Sink(address = '10.0.0.2:9000', format = 'json') select * from Temp where value > 100;
"""


def readings():
    with shared_file(TEMPERATURES).open() as file:
        for row in csv.DictReader(file):
            moment = datetime.fromisoformat(row["timestamp"]).replace(tzinfo=UTC)
            yield int(moment.timestamp()) * 1000, row["value"]


def hot_rows():
    return [{"timestamp": t, "value": float(v)} for t, v in readings() if float(v) > 100]


def test_real_sensor_data_gives_exactly_the_hot_rows(dpdk_net):
    net, events, expected = dpdk_net, [f"{t},{v}\n" for t, v in readings()], hot_rows()
    net.apply(HOT)
    consumer, wire = net.listen(2), net.wire(2)
    for start in range(0, len(events), 2000):
        net.send(*events[start : start + 2000])
        net.wait_for_count("source", "in", min(start + 2000, len(events)))

    assert (len(events), len(expected)) == (22695, 1586)
    assert consumer.rows(len(expected)) == expected
    assert net.count("encode", "passed") == len(expected)

    packets = (wire.recv(2000)[14:] for _ in iter(int, 1))
    results = (each for each in packets if each[0] == 0x45 and each[22:24] == (9000).to_bytes(2))
    for _, packet in zip(expected, results, strict=False):
        assert checksum(packet[:20]) == 0
        assert packet[26:28] != b"\0\0"
        assert checksum(packet[12:20] + b"\0\x11" + packet[24:26] + packet[20:]) == 0

    switch = net.lab.switches[1]
    assert "type: dpdk" in switch.run("ovs-vsctl", "--timeout=30", "show")
    threads = switch.run("ovs-appctl", "dpif-netdev/pmd-stats-show")
    assert int(re.search(r"pmd thread.*\n *packets received: (\d+)", threads)[1]) >= len(events)


def test_try_gives_the_same_rows_from_the_file_as_it_is(dpdk_net, tmp_path):
    (tmp_path / "hot.epl").write_text(HOT)
    done = weir("try", tmp_path / "hot.epl", shared_file(TEMPERATURES))
    assert [json.loads(line) for line in done.stdout.splitlines()] == hot_rows()
    assert dpdk_net.api.pipelines() == []


def test_mov_max_passes_159_of_5050_events_sent_back_to_back(dpdk_net):
    net, broker = dpdk_net, ("10.0.0.3", 9877)
    consumer = net.listen(3, 9877)
    net.rule(match={"tp_dst": 9877, "e_type": "TEMP"}, actions=[{"type": "SET_MOV_MAX", "val": 20}])
    values = [value for top in range(100) for value in range(top + 1)]
    net.send(*(f"EVNT,TEMP,{value},0,0" for value in values), "EVNT,TEMP,100,0,0", to=broker)
    passed = [int(each.split(b",")[2]) for each in consumer.until(b"EVNT,TEMP,100,0,0")]
    assert len(values) == 5050
    assert passed == sorted([*range(20, 100), *range(20, 99)])
    assert len(passed) == 159


def test_a_pmd_thread_fires_timers_without_any_packet(dpdk_net):
    net = dpdk_net
    net.apply(HOT.replace("* from Temp where value > 100", "count(*) as n from Temp#time(0.2 sec)"))
    consumer = net.listen(2)
    net.send("1,1\n2,2\n")
    assert consumer.rows(3) == [{"n": 1}, {"n": 2}, {"n": 0}]


def test_results_larger_than_their_event_are_repacked(dpdk_net):
    net = dpdk_net
    net.apply(HOT)
    consumer = net.listen(2)
    net.send("".join(f"{n},101\n" for n in range(150)))
    assert [row["timestamp"] for row in consumer.rows(150)] == list(range(150))
    assert len(consumer.senders) == 4
