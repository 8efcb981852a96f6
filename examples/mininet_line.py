#!/usr/bin/python3
"""Runs overheating.epl in Mininet: h1 to h3, each on a switch of a line.

It needs root, Debian's mininet and ethtool, a running weir-switch, and an ONOS with Weir.
docs/deploying.md has the steps.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from mininet.cli import CLI  # type: ignore[import-not-found]
from mininet.net import Mininet  # type: ignore[import-not-found]
from mininet.node import OVSSwitch, RemoteController  # type: ignore[import-not-found]
from mininet.topo import LinearTopo  # type: ignore[import-not-found]

EXAMPLES = Path(__file__).resolve().parent
sys.path.append(str(EXAMPLES.parent / "cli"))

from weir_client.errors import WeirError  # noqa: E402
from weir_client.onos import Onos  # noqa: E402
from weir_client.waiting import wait_until  # noqa: E402

WEIR = str(EXAMPLES.parent / "weir")
PIPELINE = "mininet"
SWITCHES = 3
SECONDS = 60

# Operators run in the userspace datapath, and ONOS cannot parse OVS's OpenFlow 1.5.
WeirSwitch = partial(OVSSwitch, datapath="user", protocols="OpenFlow10,OpenFlow13")


def wait_for_network(net: Any, onos: Onos) -> None:
    devices = {f"of:{switch.dpid}" for switch in net.switches}

    def has_links() -> bool:
        links = onos.request("GET", "v1/links")["links"]
        ours = [each for each in links if each["src"]["device"] in devices]
        return sum(each["state"] == "ACTIVE" for each in ours) == 2 * (SWITCHES - 1)

    wait_until(has_links, SECONDS, "ONOS did not find the switches and their links.")
    # This also shows ONOS where the hosts are.
    wait_until(lambda: net.pingAll(timeout="1") == 0, SECONDS, "The hosts cannot ping each other.")


def send_readings(net: Any) -> None:
    listen = [WEIR, "listen", "9000", "--timeout", "5"]
    with net["h3"].popen(listen, stdout=None, stderr=subprocess.PIPE) as consumer:
        consumer.stderr.readline()  # It says when it listens.
        send = [WEIR, "send", "10.0.0.100:9877", str(EXAMPLES / "readings.csv")]
        if net["h1"].popen(send, stdout=None, stderr=None).wait():
            raise WeirError("h1 could not send the readings.")
        sys.stderr.write(consumer.stderr.read().decode())


def run(address: str, interactive: bool) -> None:
    onos = Onos(f"http://{address}:8181", os.environ.get("WEIR_USER"))
    onos.pipelines()  # Fails before there is anything to clean up.
    controller = partial(RemoteController, ip=address, port=6653)
    net = Mininet(LinearTopo(SWITCHES), WeirSwitch, controller=controller, autoSetMacs=True)
    try:
        for host in net.hosts:
            # A userspace switch gets packets before the kernel would finish their checksums.
            _, error, status = host.pexec(f"ethtool --offload {host.intf()} tx off")
            if status:
                raise WeirError(f"ethtool failed on {host}: {error.strip()}")
        net.start()
        wait_for_network(net, onos)
        status = onos.apply(PIPELINE, (EXAMPLES / "overheating.epl").read_text())
        try:
            if status["state"] != "running":
                raise WeirError(f"The pipeline is {status['state']}: {status['detail']}.")
            send_readings(net)
            if interactive:
                CLI(net)
        finally:
            onos.remove(PIPELINE)
    finally:
        net.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs overheating.epl in Mininet.")
    parser.add_argument("--onos", metavar="ADDRESS", default="127.0.0.1")
    parser.add_argument("--cli", action="store_true", help="then give Mininet's prompt")
    arguments = parser.parse_args()
    try:
        run(arguments.onos, arguments.cli)
    except WeirError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
