"""Real senders, unmodified."""

import subprocess

import datadog
import statsd
from network import SOURCE, VIRTUAL

SINK = "address = '10.0.0.3:9000'"


def test_statsd_client(net):
    net.apply(f"""
        @Source({VIRTUAL}, format = 'statsd', metric = 'api.*')
        create schema Metric(name string, value double, type string);
        @Sink({SINK}) select * from Metric(type = 'ms', value >= 250);""")
    consumer = net.listen(3)
    net.resolve(SOURCE[0])
    with net.lab.hosts[1].entered():
        client = statsd.StatsClient(*SOURCE)
    net.cleanup.callback(client.close)
    with client.pipeline() as batch:
        for n in range(500):
            batch.incr("api.hits", 1000)
            batch.timing("db.time", 1000)
            batch.timing("api.time", n)
    client.gauge("api.level", -4)
    client.timing("api.last", 999.5)
    expected = [f"api.time:{n}.000000|ms" for n in range(250, 500)]
    assert consumer.lines(251) == [*expected, "api.last:999.500000|ms"]
    assert net.count("source", "in") == 1503 > 10 * net.count("source", "datagrams")


def test_dogstatsd_client_with_batching(net):
    net.apply(f"""
        @Source({VIRTUAL}, format = 'dogstatsd', metric = 'checkout.time')
        create schema Timing(value double, zone string, peer string);
        @Sink({SINK}, format = 'dogstatsd', metric = 'slow', type = 'h')
        select value, peer from Timing(zone = 'north') where value > 100;""")
    consumer = net.listen(3)
    net.resolve(SOURCE[0])
    with net.lab.hosts[1].entered():
        client = datadog.DogStatsd(*SOURCE, disable_buffering=False, constant_tags=["canary"])
        client.get_socket()
    net.cleanup.callback(client.close_socket)
    for n in range(300):
        client.histogram("checkout.time", n, [f"zone:{('north', 'south')[n % 2]}", "peer:db:5432"])
        client.increment("checkout.count", 500, ["zone:north"])
    client.event("deploy", "done\ncheckout.time:999|h|#zone:north")
    client.service_check("db", 0)
    client.histogram("checkout.time", 1e6, ["zone:north"])
    client.flush()
    expected = [f"slow:{n}.0|h|#peer:db:5432" for n in range(102, 300, 2)]
    assert consumer.lines(100) == [*expected, "slow:1000000.0|h"]
    assert net.count("source", "in") > 10 * net.count("source", "datagrams")


def test_collectd_influxdb_writer(net, tmp_path):
    net.apply(f"""
        @Source(address = '10.0.0.2:8089', mirror = true, format = 'influx', measurement = 'memory')
        create schema Memory(host string, type_instance string, value double, timestamp long);
        @Sink({SINK}) select host, value, timestamp from Memory(type_instance = 'free');""")
    database, consumer = net.listen(2, 8089), net.listen(3)
    (tmp_path / "collectd.conf").write_text(f"""
        Hostname "lab one"
        BaseDir "{tmp_path}"
        Interval 0.05
        LoadPlugin load
        LoadPlugin memory
        LoadPlugin write_influxdb_udp
        <Plugin write_influxdb_udp>
          Server "10.0.0.2" "8089"
        </Plugin>
    """)
    command = net.lab.hosts[1].command("/usr/sbin/collectd", "-f", "-C", tmp_path / "collectd.conf")
    with subprocess.Popen(command) as collectd:
        try:
            points = database.lines(300)
        finally:
            collectd.kill()

    free = [each.rsplit(" ", 2)[1:] for each in points if "type_instance=free " in each]
    assert 10 < len(free) < len(points) / 5
    assert consumer.rows(len(free))[: len(free)] == [
        {"host": "lab one", "value": float(value.removeprefix("value=")), "timestamp": int(time)}
        for value, time in free
    ]
