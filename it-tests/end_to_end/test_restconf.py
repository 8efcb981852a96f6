"""RESTCONF.  yanglint checks its replies, against the modules that the server itself lists."""

import json
import subprocess
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from network import PATIENCE
from views import BAD, GOOD, JSON, URL, VIEWER, XML, http, restconf

from weir_client.waiting import wait_until

WEIR = "data/weir:weir"
NS = 'xmlns="urn:weir:yang"'
BOTH = pytest.mark.parametrize("media", [JSON, XML], ids=["json", "xml"])
RULE = {
    "name": "cool",
    "device": "of:0000000000000001",
    "priority": 11112,
    "match": [{"field": "dl_type", "value": "2048"}, {"field": "e_type", "value": "TEMP"}],
    "action": [
        {"position": 1, "type": "SET_MAX", "value": "100"},
        {"position": 2, "type": "NORMAL"},
    ],
}


@pytest.fixture
def lint(net, tmp_path):
    library = restconf("GET", "data/ietf-yang-library:modules-state/module").json()
    implemented = []
    for module in library["ietf-yang-library:module"]:
        file = tmp_path / f"{module['name']}@{module['revision']}.yang"
        file.write_bytes(http("GET", module["schema"].removeprefix(f"{URL}/")).content)
        implemented += [file] * (module["conformance-type"] == "implement")

    def check(kind, text, media):
        file = tmp_path / f"reply.{media.rpartition('+')[2]}"
        file.write_text(text)
        command = ["yanglint", "-p", tmp_path, "-t", kind, "-f", "json", *implemented, file]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        assert (done.returncode, done.stderr) == (0, ""), text
        return json.loads(done.stdout)

    return check


def inside(text, media):
    """Takes off the one element around a reply's nodes."""
    if media == JSON:
        return json.dumps(next(iter(json.loads(text).values())), ensure_ascii=False)
    return text[text.index(">") + 1 : text.rindex("<")]


def error_of(reply):
    (error,) = reply.json()["ietf-restconf:errors"]["error"]
    assert reply.headers["Content-Type"] == JSON
    return reply.status_code, error["error-tag"]


def test_discovery(net):
    link = ElementTree.fromstring(http("GET", "../../.well-known/host-meta").text)[0]
    assert link.attrib == {"rel": "restconf", "href": "/onos/weir/restconf"}
    assert (
        restconf("GET", "").json()["ietf-restconf:restconf"]["yang-library-version"] == "2019-01-04"
    )
    operations = ElementTree.fromstring(restconf("GET", "operations", media=XML).text)
    assert "{urn:weir:yang}drain" in [each.tag for each in operations]
    assert "PATCH" in restconf("OPTIONS", WEIR).headers["Allow"]
    assert "PATCH" not in restconf("OPTIONS", f"{WEIR}/network").headers["Allow"]


@BOTH
def test_all_data_is_valid(net, lint, media):
    text = f"\r\n// <&> \u00e9\U0001f30a\r\n{GOOD}\r\n"
    net.apply(text)
    net.apply(GOOD.replace("select k,", "select k, '\x01' as odd,"), "odd")
    assert restconf("POST", WEIR, {"weir:rule": [RULE]}).status_code == 201
    net.api.set_capacity("s3", {"stateBytes": 1 << 40})
    net.api.set_drained(f"s{net.homes()[0]}", True)
    net.send("a,1")
    net.wait_for_count("window", "in", 1)

    weir = lint("data", inside(restconf("GET", "data", media=media).text, media), media)[
        "weir:weir"
    ]
    test = next(each for each in weir["pipeline"] if each["name"] == "test")
    assert (test["epl"], test["status"]["state"]) == (text, "running")
    assert test["plan"]["path"][0]["link"]
    assert any({"name": "keys", "value": "1"} in each["counter"] for each in test["operator"])
    assert weir["rule"][0]["test"][0]["name"] == "set_max:100"
    assert weir["network"]["move"][0]["outcome"] == "moved"

    before = net.api.configuration()
    config = restconf("GET", f"{WEIR}?content=config", media=media).text
    assert lint("config", config, media)["weir:weir"]["rule"] == [RULE]
    assert restconf("PUT", WEIR, config, media).status_code == 204
    assert net.api.configuration() == before
    state = lint("get", restconf("GET", f"{WEIR}?content=nonconfig", media=media).text, media)
    assert "epl" not in state["weir:weir"]["pipeline"][0]
    shallow = restconf("GET", f"{WEIR}/pipeline=test?depth=2").json()["weir:pipeline"][0]
    assert (shallow["epl"], shallow["operator"][0].keys()) == (text, {"id", "device"})


@BOTH
def test_replies_of_operations_are_valid(net, lint, media):
    net.apply(GOOD)
    net.produce(lambda _: "a,1")
    wait_until(lambda: net.api.samples("test"), PATIENCE, "Nothing is sampled.")
    for name, leaves, key in [
        ("explain", {"name": "test"}, "stage"),
        ("dry-run", {"name": "other", "epl": GOOD}, "stage"),
        ("trace", {"name": "test", "event": "a,1\n" * 10}, "delivery"),
        ("tail", {"name": "test"}, "sample"),
        ("rates", {}, "link"),
    ]:
        elements = "".join(f"<{leaf}>{escape(value)}</{leaf}>" for leaf, value in leaves.items())
        body = {"weir:input": leaves} if media == JSON else f"<input {NS}>{elements}</input>"
        output = inside(restconf("POST", f"operations/weir:{name}", body, media).text, media)
        reply = (
            f'{{"weir:{name}": {output}}}' if media == JSON else f"<{name} {NS}>{output}</{name}>"
        )
        assert lint("reply", reply, media)[f"weir:{name}"][key]


def test_each_method_edits(net):
    def xml(epl):
        return f"<pipeline {NS}><name>a b</name><epl>{escape(epl)}</epl></pipeline>"

    created = restconf("POST", WEIR, xml(GOOD), XML)
    assert (created.status_code, created.headers["Location"]) == (
        201,
        f"{URL}/restconf/{WEIR}/pipeline=a%20b",
    )
    one = f"{WEIR}/pipeline=a%20b"
    changed = f"\n  {GOOD.replace('10)', '11)')}\n"
    assert restconf("PATCH", one, xml(changed), XML).status_code == 204
    assert net.api.epl("a b") == changed
    stale = {"If-Match": created.headers["ETag"]}
    assert error_of(restconf("DELETE", one, headers=stale)) == (412, "operation-failed")
    fresh = {"If-Match": restconf("HEAD", one).headers["ETag"]}
    assert restconf("PUT", f"{one}/epl", {"weir:epl": GOOD}, headers=fresh).status_code == 204

    capacity = f"{WEIR}/capacity=of:0000000000000002"
    limit = {"device": "of:0000000000000002", "state-bytes": "5"}
    assert restconf("PUT", capacity, {"weir:capacity": [limit]}).status_code == 201
    merged = {"capacity": [{"device": limit["device"], "events-per-second": "7"}], "rule": [RULE]}
    assert (
        restconf("PATCH", "data", {"ietf-restconf:data": {"weir:weir": merged}}).status_code == 204
    )
    assert net.api.network()["switches"][1]["capacity"] == {"eventsPerSecond": 7, "stateBytes": 5}
    assert restconf("PUT", f"{WEIR}/rule=cool/action=1/value", {"weir:value": "7"}).ok
    assert "set_max:7" in net.lab.switches[1].run("ovs-ofctl", "-OOpenFlow13", "dump-flows", "s1")
    assert restconf("DELETE", one).status_code == 204
    assert net.api.pipelines() == []
    assert restconf("PUT", "data", {"ietf-restconf:data": {}}).status_code == 204
    assert not any(net.api.configuration().values())


def pipeline(**leaves):
    return {"weir:pipeline": [{"name": "test", **leaves}]}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "tag"),
    [
        ("GET", f"{WEIR}/pipeline=none", None, 404, "invalid-value"),
        ("GET", f"{WEIR}/nothing", None, 400, "unknown-element"),
        ("GET", "data/other:weir", None, 400, "unknown-namespace"),
        ("GET", f"{WEIR}/pipeline/epl", None, 400, "invalid-value"),
        ("GET", f"{WEIR}/capacity=s1", None, 400, "invalid-value"),
        ("GET", f"{WEIR}?fields=rule", None, 400, "invalid-value"),
        ("GET", "nothing", None, 404, "invalid-value"),
        ("POST", WEIR, pipeline(epl=GOOD), 409, "data-exists"),
        ("POST", WEIR, "{", 400, "malformed-message"),
        ("POST", WEIR, {"weir:pipeline": []}, 400, "invalid-value"),
        ("POST", WEIR, {"weir:pipeline": [{"epl": GOOD}]}, 400, "missing-element"),
        ("PUT", f"{WEIR}/pipeline=test", pipeline(), 400, "missing-element"),
        ("PUT", f"{WEIR}/pipeline=test", pipeline(epl=GOOD, colour="red"), 400, "unknown-element"),
        (
            "PUT",
            f"{WEIR}/pipeline=test",
            pipeline(epl=GOOD, status={"detail": ""}),
            400,
            "invalid-value",
        ),
        ("PUT", f"{WEIR}/pipeline=other", pipeline(epl=GOOD), 400, "invalid-value"),
        ("PUT", f"{WEIR}/pipeline=test/name", {"weir:name": "x"}, 405, "operation-not-supported"),
        (
            "PUT",
            f"{WEIR}/rule=cool",
            {"weir:rule": [{**RULE, "priority": 1 << 16}]},
            400,
            "invalid-value",
        ),
        ("PATCH", f"{WEIR}/rule=cool", {"weir:rule": [RULE]}, 404, "invalid-value"),
        ("DELETE", f"{WEIR}/pipeline=test/epl", None, 400, "missing-element"),
        ("DELETE", f"{WEIR}/network", None, 405, "operation-not-supported"),
        ("POST", "operations/weir:drain", None, 400, "missing-element"),
        ("POST", "operations/weir:nothing", None, 404, "invalid-value"),
        ("GET", "operations/weir:rates", None, 405, "operation-not-supported"),
    ],
)
def test_refusals_change_nothing(net, method, path, body, status, tag):
    net.apply(GOOD)
    assert error_of(restconf(method, path, body)) == (status, tag)
    assert {k: v for k, v in net.api.configuration().items() if v} == {"pipelines": {"test": GOOD}}


def test_errors_in_xml_and_their_place(net):
    body = f"<pipeline {NS}><name>test</name><epl>{escape(BAD)}</epl></pipeline>"
    errors = ElementTree.fromstring(restconf("POST", WEIR, body, XML).text)
    assert errors.tag == "{urn:ietf:params:xml:ns:yang:ietf-restconf}errors"
    assert [each.text for each in errors.findall(".//{urn:weir:yang}*")] == ["3", "15"]
    assert "DOCTYPE" in restconf("POST", WEIR, f'<!DOCTYPE a [<!ENTITY b "c">]>{body}', XML).text
    assert error_of(restconf("POST", WEIR, GOOD, "text/plain")) == (415, "invalid-value")
    assert error_of(restconf("GET", WEIR, headers={"Accept": "text/csv"})) == (406, "invalid-value")


def test_a_viewer_may_call_only_operations_that_look(net):
    net.apply(GOOD)

    def call(operation, **leaves):
        return restconf("POST", f"operations/weir:{operation}", {"weir:input": leaves}, auth=VIEWER)

    assert call("explain", name="test").ok
    assert call("trace", name="test", event="a,1").ok
    for reply in (
        call("explain", name="a", epl=GOOD),
        call("drain", switch="s1"),
        restconf("DELETE", WEIR, auth=VIEWER),
    ):
        assert error_of(reply) == (403, "access-denied")


@BOTH
def test_notifications(net, lint, media):
    streams = restconf("GET", "data/ietf-restconf-monitoring:restconf-state/streams/stream").json()
    access = streams["ietf-restconf-monitoring:stream"][0]["access"]
    (location,) = (each["location"] for each in access if media.endswith(each["encoding"]))
    reply = http(
        "GET",
        location.removeprefix(f"{URL}/"),
        stream=True,
        headers={"Accept": "text/event-stream"},
    )
    net.cleanup.callback(reply.close)
    events = (line[6:].decode() for line in reply.iter_lines(None) if line.startswith(b"data: "))

    def next_notification():
        if media == XML:
            return lint("nc-notif", next(events), media)
        content = json.loads(next(events))["ietf-restconf:notification"]
        assert content.pop("eventTime")
        return lint("notif", json.dumps(content), media)

    net.apply(GOOD)
    net.api.set_drained(f"s{net.homes()[0]}", True)
    assert next_notification()["weir:moved"]["reason"].endswith("was drained")
    net.api.apply("test", GOOD.replace("10.0.0.3", "10.0.0.77"))
    assert next_notification()["weir:degraded"]["detail"].startswith("waiting for sink")
    net.apply(GOOD)
    assert next_notification()["weir:recovered"]["pipeline"] == ["test"]

    configured = "v1/network/configuration/apps/org.weir/pipelines"
    net.cleanup.callback(net.api.request, "DELETE", configured)
    net.api.request("POST", configured, {"other": GOOD.replace("10.0.0.100", "10.0.0.2")})
    assert "cannot be virtual" in next_notification()["weir:failed"]["detail"]


@BOTH
def test_processors_slices_and_tunnels(net, lint, media):
    given = {
        "slice": [
            {"name": "red", "port": ["of:0000000000000001/1"], "vlan": [5], "operators": "9"}
        ],
        "processor": [
            {"name": "red:p", "function": "f", "address": "10.0.0.1:1", "access": "reads"}
        ],
        "tunnel": [
            {
                "name": "t",
                "from": "of:0000000000000008/9",
                "from-address": "192.168.0.8",
                "to": "of:0000000000000009/9",
                "to-address": "192.168.0.9",
            }
        ],
        "pipeline": [
            {"name": "test", "epl": GOOD.replace("@Sink", "@Process(function = 'f') @Sink")}
        ],
    }
    assert restconf("PATCH", WEIR, {"weir:weir": given}).status_code == 204
    assert net.api.configuration()["slices"]["red"]["operators"] == 9
    tree = lint("get", restconf("GET", WEIR, media=media).text, media)["weir:weir"]
    for kind, (entry,) in given.items():
        assert tree[kind][0].items() >= entry.items()
    assert tree["pipeline"][0]["plan"]["chain"][0]["function"] == "f"
    assert tree["tunnel"][0]["status"]["up"] is False
    assert error_of(restconf("DELETE", f"{WEIR}/slice=red"))[0] == 409
    assert restconf("DELETE", f"{WEIR}/processor=red%3Ap").status_code == 204
    assert net.api.facilities("processor") == []
