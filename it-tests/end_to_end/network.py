"""The lab as tests see it.  Whatever a test adds goes when the test ends."""

import contextlib
import json
import socket
import struct
import subprocess

import pytest

from weir_bench.steady import Producer
from weir_build.checks import esper_command
from weir_build.steps import ROOT
from weir_client import udp
from weir_client.onos import total
from weir_client.waiting import wait_until
from weir_lab.switch import TUNNEL_PORTS
from weir_lab.topology import underlay_address

PATIENCE = 30
SOURCE = ("10.0.0.100", 9877)
VIRTUAL = "address = '10.0.0.100:9877', virtual = true"

_ALL_PROTOCOLS = 3


def shared_file(name):
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        pytest.skip(f"the public data file {path} is absent")
    return path


def weir(*arguments, stdin=None, status=0):
    done = subprocess.run(
        [ROOT / "weir", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done


def esper(folder, epl, events, wait):
    """Returns Esper's rows.  Its clock stands still until the last event, and then waits."""
    (folder / "esper.epl").write_text(epl)
    (folder / "events").write_text("\n".join(map(json.dumps, events)))
    command = [*esper_command(), folder / "esper.epl", folder / "events", str(wait * 1000)]
    return json.loads(subprocess.check_output(command, timeout=300))


def checksum(data):
    """Is 0 for data that holds its own right checksum."""
    return -int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF


def udp_frame(payload, to=SOURCE, vlan=None, claimed=0, bad_checksum=False):
    """A frame from h1, whose UDP header claims `claimed` bytes more than it has."""
    addresses = socket.inet_aton("10.0.0.1") + socket.inet_aton(to[0])
    length = 8 + len(payload) + claimed
    ip = struct.pack("!BxHIBB", 0x45, 28 + len(payload), 0, 64, 17)
    header = struct.pack("!HHH", 5000, to[1], length)
    total_sum = checksum(addresses + b"\0\x11" + header[4:] + header + payload) ^ bad_checksum
    tag = struct.pack("!HH", 0x8100, vlan) if vlan else b""
    ethernet = bytes.fromhex("020000000003020000000001") + tag + b"\x08\x00"
    ip += checksum(ip + addresses).to_bytes(2, "big") + addresses
    return ethernet + ip + header + total_sum.to_bytes(2, "big") + payload


def tunnel(to, kind="vxlan"):
    """From s1 to another switch of examples/sites.topology."""
    return {
        "from": f"s1/{TUNNEL_PORTS[kind]}",
        "fromAddress": underlay_address(1),
        "to": f"s{to}/{TUNNEL_PORTS[kind]}",
        "toAddress": underlay_address(to),
    }


class Consumer:
    def __init__(self, receiver):
        self.socket = receiver
        self.senders = []

    def datagram(self):
        payload, sender = self.socket.recvfrom(udp.MAX_DATAGRAM)
        self.senders.append(sender[0])
        return payload

    def datagrams(self, count):
        return [self.datagram() for _ in range(count)]

    def lines(self, count):
        lines = []
        while len(lines) < count:
            lines += self.datagram().decode().splitlines()
        return lines

    def rows(self, count):
        return [json.loads(line) for line in self.lines(count)]

    def until(self, last):
        """Returns what comes before a last datagram, which shows that nothing else is coming."""
        return list(iter(self.datagram, last))


class Network:
    def __init__(self, lab):
        self.lab = lab
        self.api = lab.controller.api
        self.cleanup = contextlib.ExitStack()
        self._producers = {}

    def close(self):
        self.cleanup.close()
        self.api.configure("{}", replace=True)
        for switch in self.api.network()["switches"]:
            if switch["drained"]:
                self.api.set_drained(switch["device"], False)

    def apply(self, epl, name="test"):
        status = self.api.apply(name, epl)
        assert status["state"] == "running", status

    def rule(self, command="add", **entry):
        self.api.request("POST", f"weir/stats/flowentry/{command}", {"dpid": 1, **entry})

    def socket(self, host, family=socket.AF_INET):
        return self.cleanup.enter_context(self.lab.hosts[host].udp_socket(family))

    def listen(self, host, port=9000, address="0.0.0.0"):
        receiver = self.socket(host, udp.family(address))
        udp.enlarge_buffer(receiver)
        receiver.bind((address, port))
        receiver.settimeout(PATIENCE)
        return Consumer(receiver)

    def send(self, *payloads, to=SOURCE, host=1):
        """Sends back to back, always from the same port."""
        key = host, udp.family(to[0])
        if key not in self._producers:
            self._producers[key] = self.socket(*key)
            self.resolve(to[0], host)
        for payload in payloads:
            self._producers[key].sendto(payload if type(payload) is bytes else payload.encode(), to)

    def produce(self, event, rate=200, host=1):
        """Sends event(0), event(1) and so on, until the test ends."""
        producer = Producer(self.lab.hosts[host], SOURCE, event, rate)
        return self.cleanup.enter_context(contextlib.closing(producer))

    def resolve(self, address, host=1):
        """A kernel holds only a few packets while it waits for a neighbor's answer."""
        node, probe = self.lab.hosts[host], self.socket(host, udp.family(address))

        def resolved():
            probe.sendto(b"", (address, 9))
            return "lladdr" in node.run("ip", "neighbor", "show", address, "nud", "all")

        wait_until(resolved, PATIENCE, f"Nobody answers for {address}.")

    def wire(self, host, interface="eth0"):
        """A socket for the frames on a host's interface."""
        with self.lab.hosts[host].entered():
            raw = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(_ALL_PROTOCOLS))
        self.cleanup.enter_context(raw)
        udp.enlarge_buffer(raw)
        raw.bind((interface, 0))
        raw.settimeout(PATIENCE)
        return raw

    def count(self, kind, counter, name="test"):
        return total(self.api.stats(name), kind, counter)

    def wait_for_count(self, kind, counter, expected, name="test"):
        wait_until(
            lambda: self.count(kind, counter, name) >= expected,
            PATIENCE,
            f"{kind} {counter} stays below {expected}.",
        )
        assert self.count(kind, counter, name) == expected

    def status(self, name="test"):
        return self.api.request("GET", f"weir/v1/pipelines/{name}")

    def wait_for_state(self, state, name="test"):
        wait_until(lambda: self.status(name)["state"] == state, PATIENCE, f"It is not {state}.")

    def homes(self, name="test"):
        """Returns the numbers of the switches that hold a pipeline's stages."""
        return [int(device[3:], 16) for device in self.status(name)["switches"]]

    def limit(self, **capacities):
        """Gives switches capacities, by their names."""
        for switch, capacity in capacities.items():
            self.api.set_capacity(switch, capacity)
