"""Single rules, posted in Ryu's JSON."""

import pytest
from network import PATIENCE

from weir_client.onos import Refusal
from weir_client.waiting import wait_until

BROKER = ("10.0.0.3", 9877)
TO_BROKER = {"dl_type": 2048, "nw_proto": 17, "nw_dst": "10.0.0.3", "tp_dst": 9877}
EVENTS = [("A", 5, 5), ("A", 9, 1), ("B", 7, 8), ("A", 7, 7), ("A", 12, 13), ("A", 10, 0)]


def event(kind, first, second):
    return f"EVNT,{kind},{first},{second},1".encode()


def action(kind, value):
    return {"type": kind, "val": value}


RULES = {
    "drop a type": ({"e_type": "A"}, [], [2]),
    "drop by attribute": ({"e_attr1": 7}, [], [0, 1, 4, 5]),
    "drop by all three": ({"e_type": "A", "e_attr1": 7, "e_attr2": 7}, [], [0, 1, 2, 4, 5]),
    "forward": ({"e_type": "A"}, [{"type": "NORMAL"}], [0, 1, 2, 3, 4, 5]),
    "set_min": ({}, [action("SET_MIN", 9)], [1, 4, 5]),
    "set_max": ({}, [{"type": "set_max", "value": 7}, {"type": "NORMAL"}], [0, 2, 3]),
    "equal": ({}, [action("SET_CMP", 0)], [0, 3]),
    "greater": ({}, [action("SET_CMP", 1)], [1, 5]),
    "less": ({}, [action("SET_CMP", 2), {"type": "OUTPUT", "port": 2}], [2, 4]),
    "mov_max": ({}, [action("SET_MOV_MAX", 6)], [1, 2, 4]),
    "win_max": ({}, [action("SET_WIN", 2), action("SET_WIN_MAX", 6)], [1, 2, 4, 5]),
    "window of mov_max": ({}, [action("SET_WIN", 0), action("SET_MOV_MAX", 8)], [1, 4, 5]),
}


@pytest.mark.parametrize(("match", "actions", "passing"), RULES.values(), ids=RULES)
def test_rule(net, match, actions, passing):
    broker = net.listen(3, 9877)
    net.rule(priority=11112, match=TO_BROKER | match, actions=actions)
    net.send(*(event(*each) for each in EVENTS), "no event", to=BROKER)
    assert broker.until(b"no event") == [event(*EVENTS[index]) for index in passing]


def test_a_redirected_event_reaches_the_sink_and_not_the_broker(net):
    broker, sink, wire = net.listen(3, 9877), net.listen(2, 9877), net.wire(3)
    redirect = {"type": "set_nw_dst", "nw_dst": "10.0.0.2"}
    net.rule(
        table_id=0,
        priority=11112,
        flags=1,
        match=TO_BROKER | {"nw_src": "10.0.0.1", "e_type": "TEMP"},
        actions=[redirect, action("SET_MAX", 100), {"type": "NORMAL"}],
    )
    events = [event("TEMP", value, 0) for value in (100, 101, -3)]
    net.send(*events, event("OTHER", 1, 1), to=BROKER)
    assert sink.datagrams(2) == [events[0], events[2]]
    assert broker.datagram() == event("OTHER", 1, 1)
    while b"OTHER" not in (frame := wire.recv(9100)):
        assert b"TEMP" not in frame


def test_modify_and_delete(net):
    broker = net.listen(3, 9877)

    def passes(value):
        net.send(event("A", value, 0), "end", to=BROKER)
        return bool(broker.until(b"end"))

    net.rule(match=TO_BROKER, actions=[action("SET_MOV_MAX", 5)])
    assert [passes(4), passes(9), passes(8)] == [False, True, False]
    net.rule(match=TO_BROKER, actions=[action("SET_MOV_MAX", 5)])
    assert not passes(8), "adding the same rule keeps its state"
    net.rule("modify", match=TO_BROKER, actions=[action("SET_MAX", 5)])
    assert [passes(4), passes(9)] == [True, False]
    net.rule("delete", match=TO_BROKER)
    assert passes(9)
    assert net.api.request("GET", "weir/stats/flow/1") == {"1": []}


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"actions": [action("SET_MINN", 1)]}, "SET_MIN"),
        ({"actions": [action("SET_CMP", 3)]}, "from 0 to 2"),
        ({"match": {"e_type": "X" * 17}}, "1 to 16"),
        ({"dpid": 77}, "no switch"),
    ],
)
def test_a_bad_rule_is_refused(net, entry, reason):
    with pytest.raises(Refusal, match=reason):
        net.rule(**entry)
    assert net.api.request("GET", "weir/stats/flow/1") == {"1": []}


def test_the_controllers_flow_dump_shows_no_event_rule_and_keeps_the_connection(net):
    switch = net.lab.switches[1]
    for priority, (match, actions, _) in enumerate(RULES.values(), 1000):
        net.rule(priority=priority, match=TO_BROKER | match, actions=actions)
    net.apply(
        "@Source(address = '10.0.0.3:7', format = 'classic') create schema E();"
        "@Sink(address = '10.0.0.2:9000') select * from E"
    )
    installed = switch.flows().count("cookie=0xe7e7")
    logs = [switch.folder / "ovs-vswitchd.log", net.lab.controller.karaf / "data/log/karaf.log"]
    starts = [len(log.read_text()) for log in logs]

    # The lab's ONOS deletes each flow that its dump shows and that it does not know.
    for _ in range(2):
        switch.run("ovs-ofctl", "-O", "OpenFlow13", "add-flow", "s1", "cookie=0x5151,tcp,actions=")
        wait_until(lambda: "0x5151" not in switch.flows(), PATIENCE, "ONOS dumps no flows.")

    of_switch, of_onos = (log.read_text()[start:] for log, start in zip(logs, starts, strict=True))
    assert of_onos.count("Deleting unknown") == 2
    assert "connect" not in of_switch
    assert switch.flows().count("cookie=0xe7e7") == installed > len(RULES)
