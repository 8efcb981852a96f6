"""Three nodes of ONOS.  Whichever fails, running pipelines lose no event."""

import contextlib
import threading

import pytest
from network import PATIENCE, SOURCE, VIRTUAL

from weir_bench.steady import Producer, Receiver
from weir_client.errors import WeirError
from weir_client.onos import Refusal
from weir_client.waiting import wait_until
from weir_lab import faults
from weir_lab.topology import device_id

# Only s1 and s3 are left, so s1 has a part in every move.
COUNTS = f"""@Source({VIRTUAL}) @public create schema T(n long);
    @Place(avoid = {{'s2', 's4', 's5', 's6'}})
    @Sink(address = '10.0.0.3:9000', format = 'csv') select n, count(*) as seen from T"""
READER = "@Sink(address = '10.0.0.2:9000') select n from T(n = {})"
FAILOVER = 4 * PATIENCE


@contextlib.contextmanager
def losing_nothing(net):
    net.apply(COUNTS)
    with (
        contextlib.closing(Receiver(net.lab.hosts[3], 9000)) as receiver,
        contextlib.closing(Producer(net.lab.hosts[1], SOURCE, str, 200)) as producer,
    ):
        producer.wait_for(50)
        yield
        producer.wait_for(200)
        producer.close()
        receiver.wait_for(len(producer.times) - 1)
    assert receiver.lines == [f"{n},{n + 1}" for n in range(len(producer.times))]
    assert not net.status()["gaps"]


def leader(net):
    return net.lab.node(net.api.network()["leader"])


def use_another_than(net, node):
    net.api = next(each.api for each in net.lab.controllers if each is not node)


def make_master(net, node, switch):
    role = {"deviceId": device_id(switch), "nodeId": node.name, "role": "MASTER"}
    path = f"v1/mastership/{device_id(switch)}/master"

    def is_master():
        """A node gives up a switch that has yet to connect to it."""
        net.api.request("PUT", "v1/mastership", role)
        net.lab.wait_until_ready()
        return net.api.request("GET", path)["nodeId"] == node.name

    wait_until(is_master, PATIENCE, "No master.")


def keep_doing(net, work):
    """Goes on through refusals, until the test ends or calls what this returns."""
    stop = threading.Event()

    def loop():
        while not stop.is_set():
            try:
                work()
            except WeirError as error:
                print(error)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return net.cleanup.callback(lambda: (stop.set(), thread.join()))


def is_in_a_move(net):
    return "(move " in net.lab.switches[1].run("ovs-ofctl", "dump-operators", "s1")


def kill_in_a_move(net, node):
    pid = str(node.pid("onos"))

    def freezes_in_a_move():
        if is_in_a_move(net):
            node.run("kill", "-STOP", pid)
            return is_in_a_move(net) or node.run("kill", "-CONT", pid)
        return False

    def move():
        home = net.homes()[0]
        net.api.set_drained("s3" if home == 1 else "s1", False)
        net.api.set_drained(f"s{home}", True)

    stop = keep_doing(net, move)
    wait_until(freezes_in_a_move, FAILOVER, "No move is under way.")
    net.cleanup.callback(faults.start_controller, net.lab, node.name)
    faults.kill_controller(net.lab, node.name)
    stop()
    wait_until(lambda: not is_in_a_move(net), FAILOVER, "The move never ends.")
    net.wait_for_state("running")


def test_any_node_serves_the_api(cluster):
    apis = [each.api for each in cluster.lab.controllers]
    apis[0].apply("test", COUNTS)
    consumer = cluster.listen(3)
    cluster.send("7")
    assert consumer.lines(1) == ["7,1"]
    for number, api in enumerate(apis):
        assert api.apply(f"r{number}", READER.format(number))["state"] == "running"
        api.set_facility("slice", f"s{number}", {"vlans": [number + 1]})
        api.configure('{"capacities": {"s6": {"stateBytes": 1000000}}}', replace=False)
        with pytest.raises(Refusal, match="line 1, column 41: T has no field 'm'"):
            api.apply("bad", READER.replace("select n", "select m").format(1))
    for api in apis:
        assert api.pipelines() == apis[0].pipelines()
        assert len(api.configuration()["slices"]) == 3
        assert api.trace("test", "8")["deliveries"][0]["text"] == "8,2"
        assert {"stages", "paths"} <= api.explain("test").keys()
        assert api.stats("test")["operators"] and api.rates()["pipelines"]
        assert api.samples("test") == api.actions() == []


def test_the_leader_is_killed_in_a_move_and_among_applies(cluster):
    victim = leader(cluster)
    use_another_than(cluster, victim)
    acknowledged = []

    def apply_two():
        names = [f"{side}{len(acknowledged)}" for side in "ab"]
        texts = ",".join(f'"{name}": "{READER.format(-1)}"' for name in names)
        cluster.api.configure(f'{{"pipelines": {{{texts}}}}}', replace=False)
        acknowledged.append(names)

    with losing_nothing(cluster):
        stop = keep_doing(cluster, apply_two)
        wait_until(lambda: len(acknowledged) > 2, PATIENCE, "Nothing is applied.")
        kill_in_a_move(cluster, victim)
        stop()
        assert leader(cluster) is not victim
    names = set(cluster.api.configuration()["pipelines"]) - {"test"}
    assert names >= {name for pair in acknowledged for name in pair}
    assert {name[1:] for name in names if name[0] == "a"} == {
        name[1:] for name in names if name[0] == "b"
    }


def test_a_master_is_killed_in_a_move(cluster):
    use_another_than(
        cluster, victim := next(c for c in cluster.lab.controllers if c is not leader(cluster))
    )
    for switch in (1, 3):
        make_master(cluster, victim, switch)
    with losing_nothing(cluster):
        kill_in_a_move(cluster, victim)


def test_a_deposed_leader_overwrites_nothing(cluster):
    """It keeps its switches, and wakes with a plan that is out of date."""
    old = leader(cluster)
    use_another_than(cluster, old)
    make_master(cluster, old, 1)
    with losing_nothing(cluster):
        cluster.apply(READER.format(-1), "dropped")
        cluster.cleanup.callback(old.run, "kill", "-CONT", str(old.pid("onos")))
        old.run("kill", "-STOP", str(old.pid("onos")))
        wait_until(lambda: leads_another(cluster, old), FAILOVER, "Nobody takes over.")
        cluster.lab.wait_until_ready(cluster.api)
        cluster.api.remove("dropped")
        cluster.apply(READER.format(-2), "added")
        wanted = operators(cluster)
        old.run("kill", "-CONT", str(old.pid("onos")))

        def has_caught_up():
            assert operators(cluster) == wanted
            return leads_another(cluster, old, old.api)

        wait_until(has_caught_up, FAILOVER, "It does not rejoin.")
        assert operators(cluster) == wanted
        assert old.api.configuration()["pipelines"].keys() == {"test", "added"}


def leads_another(net, old, api=None):
    with contextlib.suppress(Refusal):
        return (api or net.api).network()["leader"] != old.name


def operators(net):
    """The filters of s1, which no move changes."""
    listing = net.lab.switches[1].run("ovs-ofctl", "dump-operators", "s1")
    return {each for each in ("(long -1)", "(long -2)") if each in listing}
