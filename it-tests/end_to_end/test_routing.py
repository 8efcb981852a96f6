"""Where events go: addresses, subscriptions, groups of receivers and shared streams."""

import json
import socket
import struct

import pytest
from network import VIRTUAL, udp_frame

from weir_client.onos import Refusal

BROKER = ("10.0.0.2", 9877)
SCHEMA = "create schema T(id long, value double);"
SINK = "@Sink(address = '10.0.0.3:9000')"
HIGH = f"{SINK} select * from T(value > 10);"


def test_survivors_go_as_they_were_sent_and_from_their_producer(net):
    net.apply(f"@Source({VIRTUAL}) {SCHEMA} {HIGH}")
    consumer = net.listen(3)
    net.send("1, 11.50\r\n2,3\n3,1e2")
    assert consumer.datagram() == b"1, 11.50\r\n3,1e2"
    assert consumer.senders == ["10.0.0.1"]


@pytest.mark.parametrize(
    ("mirror", "original"), [("true", b"1,11\nhello\n"), ("false", b"hello\n")]
)
def test_the_existing_receiver_gets_what_is_mirrored_or_unmatched(net, mirror, original):
    net.apply(f"@Source(address = '10.0.0.2:9877', mirror = {mirror}) {SCHEMA} {HIGH}")
    broker, consumer = net.listen(2, 9877), net.listen(3)
    net.send("1,11\nhello\n", "end", to=BROKER)
    assert broker.until(b"end") == [original]
    assert consumer.datagram() == b"1,11\n"
    assert net.count("source", "in") == 3, "only the first switch sees an event"


def test_fragments_pass_on_whole(net):
    net.apply(f"@Source(address = '10.0.0.2:9877') {SCHEMA} {HIGH}")
    broker, large = net.listen(2, 9877), b"1,11\n" * 4000
    net.send(large, to=BROKER)
    assert broker.datagram() == large
    assert (net.count("source", "drop_fragment"), net.count("encode", "in")) == (1, 0)


def test_a_jumbo_frame_is_repacked_within_the_sinks_mtu(net):
    net.apply(f"@Source({VIRTUAL}) {SCHEMA} {HIGH}")
    consumer, records = net.listen(3), [f"{n:04},11\n" for n in range(1100)]
    net.send("".join(records))
    datagrams = consumer.datagrams(6)
    assert b"".join(datagrams).decode() == "".join(records)
    assert max(map(len, datagrams)) == 1500 - 28


def test_ipv6(net):
    net.apply(
        f"@Source(address = '[fd00::100]:9877', virtual = true) {SCHEMA}"
        f"@Sink(address = '[fd00::3]:9006') select id from T; {HIGH}"
    )
    over_ipv6, over_ipv4 = net.listen(3, 9006, "fd00::3"), net.listen(3)
    net.send("7,11", to=("fd00::100", 9877))
    assert over_ipv6.rows(1) == [{"id": 7}]
    assert over_ipv4.datagram() == b"7,11"


def test_a_vlan_tag_is_looked_through(net):
    net.apply(f"@Source({VIRTUAL}) {SCHEMA} {HIGH}")
    consumer = net.listen(3)
    net.wire(1).send(udp_frame(b"1,2\n3,40\n", vlan=7))
    assert consumer.datagram() == b"3,40\n"


def test_market_data_from_a_multicast_group(net):
    net.apply(f"""
        @Source(address = '233.54.12.1:26477', format = 'binary', header = 20, length = 2,
                countAt = 18, typeField = 'kind', typeValue = 'P')
        @Field(name = 'kind', width = 1)
        @Field(name = 'shares', offset = 20, width = 4, layout = 'unsigned')
        @Field(name = 'stock', width = 8)
        @Field(name = 'price', width = 4, layout = 'unsigned', scale = 4)
        create schema Trade(kind string, shares long, stock string, price double);
        {SINK} select stock, shares, price from Trade(stock = 'ACME');
        @Sink(address = '10.0.0.3:9001') select * from Trade(shares >= 1000);""")

    def trade(stock, shares, price):
        return struct.pack("!c19xI8sI8x", b"P", shares, stock.ljust(8), price)

    def mold(*messages):
        blocks = (struct.pack("!H", len(each)) + each for each in messages)
        return struct.pack("!10sQH", b"SESSION001", 1, len(messages)) + b"".join(blocks)

    rows, originals, large = net.listen(3), net.listen(3, 9001), trade(b"OTHER", 5000, 1)
    datagram = mold(b"S" + bytes(11), trade(b"ACME", 100, 1234500), large)
    net.socket(1, socket.AF_INET).sendto(datagram, ("233.54.12.1", 26477))
    assert rows.rows(1) == [{"stock": "ACME", "shares": 100, "price": 123.45}]
    assert originals.datagram() == mold(large)


def test_schemas_share_an_address_and_meet_in_one_stream(net):
    source = f"@Source({VIRTUAL}, format = 'json', typeField = 'kind', typeValue ="
    net.apply(f"""
        {source} 'c') create schema Celsius(degrees double);
        {source} 'f') create schema Fahrenheit(degrees double);
        insert into Both select degrees from Celsius;
        insert into Both select (degrees - 32) / 1.8 as degrees from Fahrenheit;
        {SINK} @Sink(address = '10.0.0.2:9000', format = 'influx', measurement = 'air temp')
        select degrees from Both;""")
    as_json, as_influx = net.listen(3), net.listen(2)
    net.send('{"degrees": 212, "kind": "f"}\n{"kind":"c","x":{"degrees":1},"degrees":2e1}')
    assert as_json.rows(2) == [{"degrees": 100.0}, {"degrees": 20.0}]
    assert as_influx.lines(2) == ["air\\ temp degrees=100.0", "air\\ temp degrees=20.0"]


def test_another_pipeline_reads_only_a_public_stream(net):
    owner = f"@Source({VIRTUAL}) {SCHEMA} @public insert into High select * from T(value > 10)"
    net.apply(owner, "a-owner")
    net.apply(f"{SINK} select id from High", "b-reader")
    with pytest.raises(Refusal, match="no stream 'T'"):
        net.apply(f"{SINK} select id from T")
    with pytest.raises(Refusal, match="is read by 'b-reader'"):
        net.api.remove("a-owner")
    consumer = net.listen(3)
    net.send("1,1\n2,22")
    assert consumer.rows(1) == [{"id": 2}]


def test_removing_a_receiver_moves_only_its_keys(net):
    def places(*ports):
        group = ", ".join(f"'10.0.0.3:{port}'" for port in ports)
        name = f"of-{len(ports)}"
        net.apply(
            f"@Source({VIRTUAL}) {SCHEMA}"
            f" @Sink(address = {{{group}}}, key = 'id') select id from T",
            name,
        )
        net.send("".join(f"{key},0\n" for key in range(300)))
        lines = {port: consumers[port].datagram().splitlines() for port in ports}
        net.api.remove(name)
        return {json.loads(line)["id"]: port for port in ports for line in lines[port]}

    consumers = {port: net.listen(3, port) for port in range(9001, 9006)}
    before, after = places(*consumers), places(9001, 9002, 9004, 9005)
    assert len(before) == len(after) == 300
    assert {key for key in before if before[key] != after[key]} == {
        key for key in before if before[key] == 9003
    }


def test_one_of_10000_subscriptions_comes_and_goes_while_the_others_run(net):
    filters = [f"id = {n}" if n % 2 else f"value between {n} and {n}.5" for n in range(10_000)]
    net.apply(
        f"@Source({VIRTUAL}) @public {SCHEMA}"
        + "".join(f"{SINK} select {n} as hit from T({each});\n" for n, each in enumerate(filters)),
        "a-many",
    )
    consumer, single = net.listen(3), net.listen(2)

    def hits():
        net.send("4321,-1", "-1,9998.25", "4320,7.25", "1,-1")
        return [row["hit"] for row in consumer.rows(3)]

    assert hits() == [4321, 9998, 1]
    net.apply("@Sink(address = '10.0.0.2:9000') select * from T(id = 4320)", "b-one")
    assert hits() == [4321, 9998, 1]
    assert single.datagram() == b"4320,7.25"
    net.api.remove("b-one")
    assert hits() == [4321, 9998, 1]
    assert net.count("encode", "passed", "a-many") == 9
