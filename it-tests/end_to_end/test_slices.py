"""Slices, and tunnels between switches, in the lab of examples/sites.topology."""

import contextlib

import pytest
from network import PATIENCE, VIRTUAL, tunnel, udp_frame, weir
from views import Client, Karaf, Refused, http

from weir_bench.steady import Receiver
from weir_client.onos import Refusal
from weir_client.waiting import wait_until

# In each slice, the producer on s2 and the receiver on s3.  Both receivers are 10.0.0.77.
HOSTS = {"red": (2, 5), "blue": (3, 6)}
PORTS = {"red": ["s2/1", "s3/1"], "blue": ["s2/2", "s3/2"]}
EVENTS = f"@Source({VIRTUAL}) @public create schema T(n long, text string);"
SINK = "@Sink(address = '10.0.0.77:9000', format = 'csv')"


@pytest.fixture
def sliced(sites):
    for name, (_, receiver) in HOSTS.items():
        sites.lab.hosts[receiver].ip("address add 10.0.0.77/32 dev eth0")
        sites.cleanup.callback(sites.lab.hosts[receiver].ip, "address del 10.0.0.77/32 dev eth0")
        sites.api.set_facility("slice", name, {"ports": PORTS[name]})
    return sites


def test_two_slices_with_the_same_addresses_and_names_stay_apart(sliced):
    for name in HOSTS:
        sliced.apply(EVENTS, f"{name}:events")
        sliced.apply(f"{SINK} select count(*) as c, text from T", f"{name}:counts")
    sliced.apply(f"{EVENTS} {SINK.replace('77', '7')} select count(*) as c, text from T")
    consumers = {host: sliced.listen(host) for host in (5, 6, 7)}
    for text, producer in [("red", 2), ("blue", 3), ("none", 4)] * 3:
        sliced.send(f"1,{text}", host=producer)
    for text, consumer in zip(("red", "blue", "none"), consumers.values(), strict=True):
        assert consumer.lines(3) == [f"{n},{text}" for n in (1, 2, 3)]

    # A VLAN makes a host of no slice a member, and a slice's port keeps its own in any VLAN.
    sliced.api.set_facility("slice", "red", {"ports": PORTS["red"], "vlans": [7]})
    sliced.wire(4).send(udp_frame(b"1,tagged", vlan=7))
    sliced.wire(3).send(udp_frame(b"1,still blue", vlan=7))
    assert (consumers[5].lines(1), consumers[6].lines(1)) == (["4,tagged"], ["4,still blue"])
    assert [
        sliced.count("source", "in", name) for name in ("red:events", "blue:events", "test")
    ] == [4, 4, 3]


def test_originals_stay_in_their_slice(sliced):
    sliced.apply(
        "@Source(address = '10.0.0.77:9877', mirror = true) @public create schema T(n long)",
        "red:p",
    )
    red, blue = sliced.listen(5, 9877), sliced.listen(6, 9877)
    to_blues_mac = bytes.fromhex("020000000006") + udp_frame(b"1", ("10.0.0.77", 9877))[6:]
    sliced.wire(2).send(to_blues_mac)
    assert red.datagram() == b"1"
    sliced.wire(3).send(to_blues_mac)
    assert blue.datagram() == b"1"
    assert sliced.count("source", "in", "red:p") == 1


def test_a_slice_at_ten_times_its_limit_costs_the_other_nothing(sliced):
    rate, size = 500, 100
    for name in HOSTS:
        limit = 8 * (42 + size) * rate
        sliced.api.set_facility("slice", name, {"ports": PORTS[name], "bitsPerSecond": limit})
        sliced.apply(f"{EVENTS} {SINK} select n from T", f"{name}:p")
    red, blue = (sliced.listen(host) for host in (5, 6))
    flood, modest = (
        sliced.produce(lambda n: f"{n},".ljust(size, "x"), each, host)
        for each, host in ((10 * rate, 2), (rate / 10, 3))
    )
    flood.wait_for(30 * rate)
    flood.close()
    modest.close()
    assert blue.lines(len(modest.times)) == [str(n) for n in range(len(modest.times))]

    def count(counter):
        return sliced.count("limit", counter, "red:p")

    wait_until(lambda: count("in") >= len(flood.times), PATIENCE, "Events are not counted.")
    assert count("drop_rate_limit") > 0.8 * len(flood.times)
    assert len(red.lines(sliced.count("source", "in", "red:p"))) > 0.02 * len(flood.times)
    assert sliced.count("limit", "drop_rate_limit", "blue:p") == 0


def test_quotas_and_ownership_are_enforced(sliced):
    window = "{} " + SINK + " select sum(n) as s from T#length(5)"
    sliced.api.set_facility(
        "slice", "red", {"ports": PORTS["red"], "operators": 8, "stateBytes": 2 << 20}
    )
    sliced.apply(EVENTS + window.format("@State(bytes = '2 MB')"), "red:p")
    for attempt, reason in [
        (lambda: sliced.apply(EVENTS + window.format(""), "red:p"), "its quota is 2,097,152"),
        (lambda: sliced.apply(f"{SINK} select n from T;" * 2, "red:q"), "9 operators"),
        (lambda: sliced.apply(f"{SINK} select n from T", "blue:q"), "no stream 'T'"),
        (lambda: sliced.apply(EVENTS, "green:p"), "needs the slice 'green'"),
        (lambda: sliced.api.remove_facility("slice", "red"), "'red:p' needs the slice"),
        (lambda: sliced.api.set_facility("slice", "red", {"operators": 1}), "its quota is 1"),
        (lambda: sliced.api.set_facility("slice", "green", {"ports": ["s2/2"]}), "both the slices"),
    ]:
        with pytest.raises(Refusal, match=reason):
            attempt()


def test_two_stages_run_across_a_tunnel_that_is_repointed(sites):
    epl = f"""@Source({VIRTUAL}) create schema T(n long);
        @Place(at = 's1') insert into Sums select n, sum(n) as pair from T#length(2);
        @Place(at = 's2') @Sink(address = '10.0.0.7:9000', format = 'csv')
        select n, sum(pair) as total from Sums#length(2)"""
    sites.apply(epl)
    receiver = sites.cleanup.enter_context(contextlib.closing(Receiver(sites.lab.hosts[7], 9000)))
    producer = sites.produce(str, rate=1000)
    for to, kind in [(3, "vxlan"), (2, "gre"), (3, "gre"), (2, "vxlan")]:
        producer.wait_for(200)
        assert sites.api.set_facility("tunnel", "east", tunnel(to, kind))["pipelines"] == ["test"]
        paths = sites.api.explain("test")["paths"]
        first = next(each["links"][0] for each in paths if each["from"] == "line 2")
        assert [int(each[3:], 16) for each in first] == [1, to]
    producer.wait_for(200)
    producer.close()
    receiver.wait_for(len(producer.times) - 1)
    assert receiver.lines == [
        f"{n},{4 * n - 4 if n > 1 else n}" for n in range(len(producer.times))
    ]
    assert sites.count("receive", "lost") == 0

    sites.api.remove_facility("tunnel", "east")
    assert "has no way to" in sites.status()["detail"]
    assert "tun_dst" not in sites.lab.switches[1].flows()


def test_rows_fit_into_a_tunnel_and_one_port_serves_two(sites):
    sites.api.set_facility("tunnel", "west", tunnel(3))
    sites.apply(
        f"""{EVENTS} @Sink(address = '10.0.0.2:9000') select * from T;
        @Sink(address = '10.0.0.7:9000', format = 'csv', mtu = 9000)
        @Place(at = 's3') select * from T"""
    )
    direct, staged = sites.listen(2), sites.listen(7)
    lines = [f"{n},{'x' * 19}" for n in range(100, 400)]
    sites.send("\n".join(lines), f"1,{'y' * 5000}")
    assert direct.lines(len(lines)) == lines
    assert staged.lines(len(lines) + 1) == [*lines, f"1,{'y' * 5000}"]
    assert sites.count("encode", "drop_oversized") == 1


@pytest.mark.parametrize("view", [Karaf(), Client()], ids=["Karaf", "Client"])
def test_the_shells_set_up_facilities(sites, view):
    view.call("slice", "--port", "s2/1", "--port", "s3/1", "--vlan", 5, "--operators", 9, "red")
    made = view.call("processor", "--function", "f", "--address", "10.0.0.5:1", "red:p")
    assert (made["up"], made["detail"][-21:]) == (False, "of:0000000000000003/1")
    options = ["--from", "s1/200", "--from-address", "192.168.0.1", "--to-address", "192.168.0.2"]
    with pytest.raises(Refused, match="there is no port of:0000000000000002/9"):
        view.call("tunnel", *options, "--to", "s2/9", "t")
    assert view.call("tunnel", *options, "--to", "s2/200", "t")["up"]
    for kind in ("processor", "slice", "tunnel"):
        assert view.call(f"{kind}s") == sites.api.facilities(kind) != []
    assert view.call("slices")[0]["settings"]["vlans"] == [5]
    assert view.call("actions") == []
    assert "0 of 9 operators" in weir("slices").stdout
    assert 'weir_processor_up{name="red:p"} 0' in http("GET", "metrics").text
    view.call("processor", "--remove", "red:p")
    with pytest.raises(Refused, match="there is no processor 'red:p'"):
        view.call("processor", "--remove", "red:p")
