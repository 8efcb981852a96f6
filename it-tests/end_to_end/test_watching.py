"""trace, tail, top, metrics and pipelines in the network configuration."""

import re

import pytest
from network import PATIENCE, VIRTUAL, weir
from prometheus_client.parser import text_string_to_metric_families
from views import BAD, FAULT, GOOD, SINK, http

from weir_build.steps import ROOT
from weir_client.onos import Refusal
from weir_client.waiting import wait_until

CONFIGURED = "v1/network/configuration/apps/org.weir/pipelines"


def verdicts(trace):
    return [(step["device"][-1], step["kind"], step["verdict"]) for step in trace["steps"]]


def test_trace_sees_the_live_state_and_leaves_it_alone(net):
    net.apply(GOOD.replace("select", "@Place(at = 's2') select"))
    consumer = net.listen(3)
    net.send(*["a,1"] * 9)
    net.wait_for_count("window", "in", 9)
    before = net.api.stats()["operators"]

    for _ in range(2):
        trace = net.api.trace("test", "a,100", producer="10.0.0.1")
        assert trace["deliveries"] == [{"to": "10.0.0.3:9000", "text": '{"k":"a","total":109}'}]
    assert [(at, kind) for at, kind, _ in verdicts(trace)] == [
        ("1", "source"),
        ("1", "decode"),
        ("1", "select"),
        ("2", "window"),
        ("2", "select"),
        ("3", "encode"),
    ]
    assert trace["caveats"] == []
    assert verdicts(net.api.trace("test", "b,1", producer="s3"))[-2:] == [
        ("3", "select", "passed"),
        ("2", "window", "absorbed"),
    ]
    assert net.api.trace("test", "a,many")["end"].endswith("drop_malformed.")
    assert net.api.stats()["operators"] == before
    net.send("a,1")
    assert consumer.rows(1) == [{"k": "a", "total": 10}]


def test_trace_shows_what_goes_on_to_the_original_receiver(net):
    net.apply(f"""@Source(address = '10.0.0.2:9877') create schema T(v long);
        {SINK} select * from T(v > 1)""")
    trace = net.api.trace("test", "310a78ff", hex=True)
    assert trace["deliveries"] == [{"to": "10.0.0.2:9877", "text": "0x78ff"}]
    assert "1 passed, 1 drop_malformed" in weir("trace", "test", "-", stdin="1\nx").stdout
    with pytest.raises(Refusal, match=r"no host answers at 10\.0\.0\.77"):
        net.api.trace("test", "1", producer="10.0.0.77")


def test_trace_says_when_the_state_is_too_large_to_copy(net):
    net.apply(f"""@Source({VIRTUAL}) create schema T(k string);
        {SINK} select k, count(*) as n from T group by k having count(*) > 1""")
    assert net.api.trace("test", "a")["caveats"] == []
    net.produce(lambda n: f"{n:0900}", rate=2000)
    wait_until(lambda: net.api.trace("test", "a")["caveats"], PATIENCE, "All of it is copied.")


def test_tail_is_limited_and_changes_no_result(net):
    net.apply(f"""@Source({VIRTUAL}) create schema T(n long, unread long);
        @Sink(address = '10.0.0.3:9000', format = 'csv') select n from T""")
    consumer = net.listen(3)
    assert net.api.samples("test", "T") == []
    net.send("\n".join(f"{n},x" for n in range(100)))
    assert consumer.lines(100) == [str(n) for n in range(100)]
    wait_until(lambda: net.api.samples("test", "T"), PATIENCE, "Nothing is sampled.")
    samples = net.api.samples("test", "T")
    assert [(each["text"], each["fields"]) for each in samples] == [
        (f"{n},x", {"n": n}) for n in range(20)
    ]
    assert net.api.samples("test", "T", samples[-1]["number"]) == []
    assert "only 10.0.0.100:9877, T, line 2" in weir("tail", "test", "U", status=1).stderr


def test_rates_are_measured_and_never_estimated(net):
    net.apply(GOOD)

    def rates():
        found = net.api.rates()
        busy = {
            (link["from"][-1], link["to"][-1]) for link in found["links"] if link["bytesPerSecond"]
        }
        return [
            (each["eventsPerSecond"], each["traffic"]["broker"]) for each in found["pipelines"]
        ], busy

    wait_until(lambda: rates() == ([(0, 0)], set()), PATIENCE, "An idle pipeline has rates.")
    producer = net.produce(lambda _: "a,1")
    wait_until(lambda: rates()[1] == {("1", "2"), ("2", "3")}, PATIENCE, "No link is busy.")
    producer.close()
    wait_until(lambda: rates() == ([(0, 0)], set()), PATIENCE, "The rates stay.")


def test_metrics_have_every_drop_reason_and_count_nothing_twice(net):
    net.apply(GOOD.replace("@Sink", r"""@Name('a "b" \\ c') @Sink"""))
    net.apply(GOOD, "twin")
    net.send("a,1", "a,x", "a,1,1")
    net.wait_for_count("source", "in", 3)
    families = text_string_to_metric_families(http("GET", "metrics").text)
    samples = [sample for family in families for sample in family.samples]

    def values(metric, by, **labels):
        found = (each for each in samples if each.name == f"weir_{metric}")
        return {
            each.labels[by]: each.value for each in found if labels.items() <= each.labels.items()
        }

    engine = (ROOT / "ovs-patches/engine/weir.h").read_text()
    reasons = dict.fromkeys(re.findall(r'"(?:drop_|(?=lost))(\w+)"', engine), 0)
    dropped = {**reasons, "malformed": 2}
    assert values("pipeline_drops_total", "reason", pipeline="twin") == dropped
    assert values("switch_drops_total", "reason", device="of:0000000000000001") == dropped
    assert values("pipeline_events_total", "pipeline") == {"test": 3, "twin": 3}
    assert sorted(values("switch_events_total", "device").values()) == [0, 0, 3]
    assert values("operator_keys", "name", pipeline="test", kind="window").keys() == {r'a "b" \ c'}
    assert values("pipeline_state", "state", pipeline="test")["running"] == 1


def test_pipelines_in_the_network_configuration(net):
    def wait_for(texts):
        wait_until(lambda: net.api.configuration()["pipelines"] == texts, PATIENCE, "They differ.")

    net.cleanup.callback(net.api.request, "DELETE", CONFIGURED)
    net.apply(GOOD, "by hand")
    shared = f"@public @Source({VIRTUAL}) create schema P(k string, v long)"
    texts = {"by hand": GOOD, "a": f"{SINK} select * from P", "b": shared, "lines": GOOD}
    net.api.request("POST", CONFIGURED, {"a": texts["a"], "b": shared, "lines": GOOD.splitlines()})
    wait_for(texts)
    with pytest.raises(Refusal, match=FAULT):
        net.api.request("POST", CONFIGURED, {"lines": BAD})
    net.api.request("POST", CONFIGURED, {"lines": GOOD})
    wait_for({"by hand": GOOD, "lines": GOOD})
    net.api.request("DELETE", CONFIGURED)
    wait_for({"by hand": GOOD})


def test_a_drain_gives_no_notice_of_trouble(net):
    net.apply(GOOD.replace("select", "@Place(avoid = 's2') select"))
    seen = max((each["number"] for each in net.api.notices()), default=0)
    for _ in range(30):
        home = f"s{net.homes()[0]}"
        net.api.set_drained(home, True)
        net.api.set_drained(home, False)
    assert [each["kind"] for each in net.api.notices() if each["number"] > seen] == ["moved"] * 30
