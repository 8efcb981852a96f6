"""Each example, as it is, on packets in its own format, against Esper."""

import csv
import json
import random
import re
from datetime import UTC, datetime
from itertools import zip_longest

import pytest
from network import esper, shared_file

from weir_build.steps import ROOT
from weir_client import udp

EXAMPLES = ROOT / "examples"


def nab(*names, schema="Reading"):
    """The files' rows, in turns, with each file as one sensor."""

    def rows(name):
        with shared_file(f"nab/{name}.csv").open() as file:
            for row in csv.DictReader(file):
                time = datetime.fromisoformat(row["timestamp"]).replace(tzinfo=UTC).timestamp()
                yield {
                    "_schema": schema,
                    "sensor": name[-6:],
                    "timestamp": int(time) * 1000,
                    "value": float(row["value"]),
                }

    return [row for turn in zip_longest(*map(rows, names)) for row in turn if row]


def machine(schema="Reading"):
    return nab("machine_temperature_system_failure", schema=schema)


def servers():
    return nab(
        *(f"ec2_cpu_utilization_{each}" for each in ("825cc2", "ac20cd", "fe7f93", "77c1ca"))
    )


def roads():
    return nab("speed_6005", "speed_7578", "speed_t4013")


def timers():
    dice = random.Random(1)
    return [
        {
            "_schema": "Metric",
            "name": dice.choice(["api", "db", "cache"]),
            "value": round(dice.expovariate(0.02), 3),
            "type": dice.choice(["ms", "ms", "g"]),
        }
        for _ in range(300)
    ]


def trades():
    dice = random.Random(1)
    return [
        {
            "_schema": "Trade",
            "symbol": f"S{int(dice.expovariate(0.3))}",
            "timestamp": n * 130,
            "price": round(dice.gauss(50, 4), 2),
            "shares": dice.randrange(1, 900),
        }
        for n in range(8000)
    ]


def settings_and_readings():
    events = roads()
    for at, sensor, highest in ((50, "d_6005", 95), (2000, "d_7578", 70), (4000, "d_6005", 90)):
        events.insert(
            at, {"_schema": "Setting", "sensor": sensor, "site": f"{at}", "highest": highest}
        )
    return events


def requests():
    asked = [{"_schema": "Request", "id": n, "path": f"/{n}"} for n in range(40)]
    return asked + [{"_schema": "Response", "id": n} for n in range(40) if n % 7]


# Where timers fire, the events fit into one datagram, so they arrive at one time.
CASES = {
    "deduplicate": machine,
    "enrich": settings_and_readings,
    "hourly-summary": roads,
    "one-alert": servers,
    "overheating": lambda: machine("Temperature"),
    "overheating-sequence": machine,
    "silent-sensor": lambda: roads()[:50],
    "spike": servers,
    "sudden-change": roads,
    "sustained-load": servers,
    "timer-rollup": timers,
    "unanswered": requests,
    "volume-weighted-price": trades,
}
FREE_ORDER = {"timer-rollup", "volume-weighted-price"}


def record(epl, event):
    fields = {key: value for key, value in event.items() if key != "_schema"}
    source = re.search(r"@Source\([^)]*\)", epl)[0]
    if "statsd" in source:
        return "{name}:{value}|{type}\n".format(**fields)
    if "json" in source:
        return json.dumps({"type": event["_schema"].lower(), **fields}) + "\n"
    return ",".join(map(str, fields.values())) + "\n"


def run(net, name, events, count):
    epl = (EXAMPLES / f"{name}.epl").read_text()
    net.apply(epl)
    consumer, sent = net.listen(3), 0
    for batch in udp.pack((record(epl, each).encode() for each in events), len(events), 8000):
        net.send(b"".join(batch))
        sent += len(batch)
        net.wait_for_count("source", "passed", sent)
    rows = consumer.rows(count)
    net.wait_for_count("encode", "in", count)
    return rows


def test_every_example_is_here():
    assert {file.stem for file in EXAMPLES.glob("*.epl")} == {
        *CASES,
        "latency-percentiles",
        "chain",
    }


@pytest.mark.parametrize("name", CASES)
def test_example_gives_espers_rows(net, name, tmp_path):
    events = CASES[name]()
    expected = esper(tmp_path, (EXAMPLES / f"{name}.epl").read_text(), events, wait=5)
    assert 1 < len(expected) < len(events)

    rows = run(net, name, events, len(expected))
    if name in FREE_ORDER:
        for each in (rows, expected):
            each.sort(
                key=lambda row: [row.get(key) for key in ("name", "symbol", "volume", "price")]
            )
    assert rows == [
        {
            key: pytest.approx(value, rel=1e-9) if type(value) is float else value
            for key, value in row.items()
        }
        for row in expected
    ]


def test_approximations_are_within_their_errors(net):
    dice = random.Random(1)
    events = [
        {
            "_schema": "Request",
            "user": f"u{dice.randrange(900)}",
            "milliseconds_taken": dice.lognormvariate(3, 2),
        }
        for _ in range(3000)
    ]
    for start, row in zip((0, 1000, 2000), run(net, "latency-percentiles", events, 3), strict=True):
        batch = events[start : start + 1000]
        times = sorted(each["milliseconds_taken"] for each in batch)
        assert row == {
            "p50": pytest.approx(times[499], rel=1 / 128),
            "p99": pytest.approx(times[989], rel=1 / 128),
            "users": pytest.approx(len({each["user"] for each in batch}), rel=0.05),
        }
