"""Stopping, replacing and purging the app."""

import io
import re
import zipfile

import pytest
from network import PATIENCE, VIRTUAL, weir
from views import Karaf, Rest, Restconf

from weir_build import java
from weir_client.onos import Refusal
from weir_client.waiting import wait_until
from weir_lab.controller import APP

SUMS = f"""@Source({VIRTUAL}) create schema T(k string, v long);
    @Sink(address = '10.0.0.3:9000', format = 'csv') select k, sum(v) as s from T group by k"""


def renumbered(archive, old, new):
    """Returns an .oar or a bundle as a later release would number it."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if re.search(r"/weir-[\w.-]+\.jar$", name):
                data = renumbered(data, old, new)
            elif re.search(r"(^app|features)\.xml$|MANIFEST.MF$", name):
                data = data.replace(old.encode(), new.encode())
            target.writestr(name.replace(old, new), data)
    return out.getvalue()


def uninstall(net):
    net.api.request("DELETE", f"v1/applications/{APP}/active")
    wait_until(lambda: not serves(net), PATIENCE, "The app does not stop.")
    net.api.request("DELETE", f"v1/applications/{APP}")
    wait_until(lambda: APP not in installed(net), PATIENCE, "The app is not uninstalled.")


def serves(net):
    try:
        return net.api.pipelines() is not None
    except Refusal:
        return False


def installed(net):
    applications = net.api.request("GET", "v1/applications")["applications"]
    return {each["name"]: each["version"] for each in applications}


def install(net, archive):
    net.api.request("POST", "v1/applications?activate=true", archive, "application/octet-stream")
    net.lab.controller.wait_for_weir()
    net.lab.wait_until_ready()


def test_switches_run_on_without_the_app_and_a_newer_one_keeps_their_state(net):
    net.apply(SUMS)
    consumer, version = net.listen(3), installed(net)[APP]
    newer = re.sub(r"\d$", lambda digit: str((int(digit[0]) + 1) % 10), version)
    net.send("a,1")
    assert consumer.lines(1) == ["a,1"]
    before = net.api.configuration()

    uninstall(net)
    net.send("a,2")
    assert consumer.lines(1) == ["a,3"]

    net.cleanup.callback(lambda: (uninstall(net), install(net, java.APP.read_bytes())))
    install(net, renumbered(java.APP.read_bytes(), version, newer))
    assert installed(net)[APP] == newer
    assert (net.api.configuration(), net.status()["state"]) == (before, "running")
    net.send("a,4")
    assert consumer.lines(1) == ["a,7"]
    assert (net.count("window", "in"), net.status()["gaps"]) == (3, [])


@pytest.mark.parametrize(
    "purge",
    [
        lambda: weir("purge", stdin=""),
        lambda: Karaf().call("purge"),
        lambda: Rest().call("POST", "purge"),
        lambda: Restconf().call("POST", "operations/weir:purge"),
    ],
    ids=["Client", "Karaf", "Rest", "Restconf"],
)
def test_purge_cleans_the_switches(net, purge):
    net.apply(SUMS)
    net.rule(match={"dl_type": 2048, "e_type": "TEMP"})
    net.api.set_facility("slice", "red", {"vlans": [5], "bitsPerSecond": 1000})
    net.api.set_drained("s2", True)
    purge()
    assert not any(net.api.configuration().values())
    assert not any(each["drained"] for each in net.api.network()["switches"])
    for switch in net.lab.switches.values():
        assert "0xe7e7" not in switch.flows()
        assert switch.run("ovs-ofctl", "dump-operators", switch.name) == ""
