"""Builds the lab, finds it again, and takes it down."""

import contextlib
import dataclasses
import fcntl
import json
import os
import shutil
import signal
import socket
from collections.abc import Iterator
from pathlib import Path

from weir_build import java, onos, packages, steps, switch
from weir_build.steps import BUILD, progress, say
from weir_client.errors import WeirError
from weir_client.onos import Onos
from weir_client.waiting import wait_until

from . import storage, topology_file
from .controller import JAVA_OPTIONS, Controller, listeners
from .host import Host
from .nodes import HOME, NAMESPACES, Node, run
from .storage import Storage
from .switch import UNDERLAY, Switch
from .topology import Topology, device_id

# Written before anything else is made, so that `down` can finish after any crash.
_RECORD = HOME / "lab.json"
_LOCKS = Path("/run/lock")


class Lab:
    def __init__(self, shape: str, dpdk: bool, topology: Topology, n_controllers: int = 1) -> None:
        self.shape = shape
        self.dpdk = dpdk
        self.mtu = 1500 if dpdk else 9000  # DPDK's driver for veth ports takes no jumbo frames.
        self.topology = topology
        self.controllers = [Controller(number) for number in range(1, n_controllers + 1)]
        self.storage = Storage() if n_controllers > 1 else None
        self.switches = {
            number: Switch(number, stock=number in topology.stock) for number in topology.switches
        }
        self.hosts = {number: Host(number) for number in self.topology.hosts}
        self.nodes: dict[str, Node] = {
            node.name: node
            for node in (*self.controllers, *self.switches.values(), *self.hosts.values())
        }
        if self.storage:
            self.nodes[self.storage.name] = self.storage
        if topology.underlay:
            self.nodes[UNDERLAY] = Node(UNDERLAY)

    @property
    def controller(self) -> Controller:
        """The first one that runs, if any does."""
        return next((each for each in self.controllers if each.pid("onos")), self.controllers[0])

    @property
    def hub(self) -> Node:
        """It holds the bridge of the management network, with a port named after each node."""
        return self.storage or self.controllers[0]

    def node(self, name: str) -> Node:
        if name not in self.nodes:
            raise WeirError(f"The lab has no node {name!r}, only {', '.join(self.nodes)}.")
        return self.nodes[name]

    def is_like(self, shape: str, dpdk: bool, n_controllers: int) -> bool:
        wanted = topology_file.find(shape), dpdk, n_controllers
        return (self.topology, self.dpdk, len(self.controllers)) == wanted

    def running(self) -> dict[str, bool]:
        """Says for each node whether it is up."""
        state = {name: node.exists() for name, node in self.nodes.items()}
        for controller in self.controllers:
            state[controller.name] &= all(map(controller.pid, ("onos", "relay")))
        if self.storage:
            state[self.storage.name] &= bool(self.storage.pid("atomix"))
        for each in self.switches.values():
            state[each.name] &= bool(each.pid("ovs-vswitchd"))
        return state

    def start(self, outside: list[list[socket.socket]]) -> None:
        for node in self.nodes.values():
            node.create()
        self._start_controllers(outside)
        for each in self.switches.values():
            self._wire(each)
        if self.topology.underlay:
            self._wire_underlay(self.nodes[UNDERLAY])
        for host in self.hosts.values():
            host.configure()
        for each in self.switches.values():
            for peer in self.topology.ports(each.number):
                each.ip(f"link set {each.interface(peer)} up")
            each.configure(self.topology.ports(each.number), self.dpdk and not each.stock)
            each.set_controllers([controller.address for controller in self.controllers])
            if each.number in self.topology.underlay:
                each.join_underlay()
            each.launch()
        for controller in self.controllers:
            controller.wait_for_onos()
        self.controller.install_weir()
        for controller in self.controllers:
            controller.wait_for_weir()
        self._describe_links()
        self.wait_until_ready()

    def _start_controllers(self, outside: list[list[socket.socket]]) -> None:
        address = storage.ADDRESS if self.storage else self.controller.address
        self.hub.ip("link add management up type bridge")
        self.hub.ip(f"address add {address}/24 dev management")
        if self.storage:
            self.storage.launch(JAVA_OPTIONS)
        for controller, sockets in zip(self.controllers, outside, strict=True):
            if self.storage:
                self._manage(controller, controller.address)
            controller.configure(sockets, bool(self.storage))
            controller.launch()

    def _manage(self, node: Node, address: str) -> None:
        node.ip(
            f"link add management up type veth peer name {node.name} netns {self.hub.namespace}"
        )
        node.ip(f"address add {address}/24 dev management")
        self.hub.ip(f"link set {node.name} master management up")

    def _describe_links(self) -> None:
        def port(near: int, far: int) -> str:
            return f"{device_id(near)}/{self.topology.ports(near).index(f's{far}') + 1}"

        described = {
            f"{port(a, b)}-{port(b, a)}": {"basic": link.properties}
            for link in self.topology.links
            for a, b in ((link.a, link.b), (link.b, link.a))
            if link.properties
        }
        self.controller.api.request("POST", "v1/network/configuration", {"links": described})

    def _wire(self, near: Switch) -> None:
        near.set_kernel({"ipv6/conf/default/disable_ipv6": 1})
        self._manage(near, f"172.31.0.{near.number}")
        for peer in self.topology.ports(near.number):
            far = self.nodes[peer]
            if not isinstance(far, Switch) or far.number < near.number:
                name = far.interface(near.name) if isinstance(far, Switch) else "eth0"
                near.ip(
                    f"link add {near.interface(peer)} mtu {self.mtu} type veth"
                    f" peer name {name} mtu {self.mtu} netns {far.namespace}"
                )

    def _wire_underlay(self, network: Node) -> None:
        network.set_kernel({"ipv6/conf/default/disable_ipv6": 1})
        network.ip("link add network up type bridge")
        for each in map(self.switches.__getitem__, self.topology.underlay):
            each.ip(f"link add uplink up type veth peer name {each.name} netns {network.namespace}")
            network.ip(f"link set {each.name} master network up")

    def wait_until_ready(self, api: Onos | None = None) -> None:
        """Returns when ONOS and Weir know all that is up, and hosts can reach each other."""
        controller = next((c for c in self.controllers if c.api is api), self.controller)
        if not controller.pid("onos"):
            return
        alive = {n: each for n, each in self.switches.items() if each.pid("ovs-vswitchd")}
        links = [
            each
            for each in self.topology.links
            if {each.a, each.b} <= alive.keys() and alive[each.a].is_up(f"s{each.b}")
        ]

        def count(what: str, quality: str) -> int:
            return sum(each[quality] for each in controller.api.network()[what])

        controller.wait_for(
            lambda: count("switches", "connected") == len(alive), "find the switches"
        )
        n_links = len(links) + len(controller.api.facilities("tunnel"))
        controller.wait_for(
            lambda: 2 * len(links) <= count("links", "up") <= 2 * n_links, "find the links"
        )
        if len(links) < len(self.topology.links):
            return

        def forwards() -> bool:
            tables = {number: each.flows() for number, each in self.switches.items()}
            unknown = [
                host
                for host in self.hosts.values()
                if any(
                    f"dl_dst={host.mac}" not in tables[number]
                    for number in self.topology.linked_to([self.topology.hosts[host.number]])
                )
            ]
            for host in unknown:
                host.announce()
            return not unknown

        wait_until(forwards, 120, "ONOS did not find the hosts.")


def _require_root() -> None:
    if os.geteuid() != 0:
        raise WeirError("The lab makes network namespaces, which needs root: run this with sudo.")


@contextlib.contextmanager
def _locked(name: str, mode: int = fcntl.LOCK_EX) -> Iterator[int]:
    _require_root()
    _LOCKS.mkdir(exist_ok=True)
    with (_LOCKS / f"weir-lab-{name}").open("w") as file:
        fcntl.flock(file, mode)
        yield file.fileno()


def find() -> Lab | None:
    """Returns the lab that was started last, which may be running, or only its remains."""
    try:
        record = json.loads(_RECORD.read_text())
    except FileNotFoundError:
        return None
    topology = Topology.from_json(record["topology"])
    return Lab(record["shape"], record["dpdk"], topology, record.get("controllers", 1))


def require() -> Lab:
    _require_root()
    lab = find()
    if not lab:
        raise WeirError("The lab is not running: start it with `./weir lab up`.")
    return lab


def build() -> None:
    if steps.IS_ARCHIVE:
        switch.require_installed()
        packages.require(packages.PREBUILT_LAB)
        return
    packages.require(packages.LAB + packages.JAVA + packages.SWITCH)
    switch.build_patched()
    java.build()
    onos.assemble()


def _up(shape: str, dpdk: bool, n_controllers: int = 1) -> Lab:
    lab = Lab(shape, dpdk, topology_file.find(shape), n_controllers)
    _down()
    for node in lab.nodes.values():
        if node.exists():
            raise WeirError(
                f"The lab needs the name {node.namespace}: remove that network namespace."
            )
    with contextlib.ExitStack() as stack:
        outside = [stack.enter_context(listeners(each.number)) for each in lab.controllers]
        build()
        try:
            HOME.mkdir(parents=True, exist_ok=True)
            mounted = str(NAMESPACES) in Path("/proc/mounts").read_text().split()
            draft = _RECORD.with_suffix(".new")
            record = {"shape": shape, "dpdk": dpdk, "topology": dataclasses.asdict(lab.topology)}
            draft.write_text(
                json.dumps({**record, "controllers": n_controllers, "mounted": mounted})
            )
            draft.replace(_RECORD)
            with progress(f"Starting the lab ({shape}{', DPDK' if dpdk else ''})"):
                lab.start(outside)
            (HOME / "ready").touch()
        except BaseException:
            _down()
            say(f"The lab is down again.  Its logs are in {BUILD / 'logs/lab'}.")
            raise
    return lab


def whole() -> Lab | None:
    """Returns the lab if it has started, and all of it runs that was not killed on purpose."""
    lab = find()
    if not lab or not (HOME / "ready").exists():
        return None
    states = lab.running().items()
    return lab if all(up or lab.nodes[name].was_killed() for name, up in states) else None


def up(shape: str, dpdk: bool, n_controllers: int = 1) -> Lab:
    """Starts the lab, unless this one runs already.  It clears the remains of a crashed one."""
    with _locked("change"):
        lab = whole()
        if lab and not lab.is_like(shape, dpdk, n_controllers):
            raise WeirError(f"Another lab is running ({lab.shape}): end it with `./weir lab down`.")
        return lab or _up(shape, dpdk, n_controllers)


def _keep_logs() -> None:
    kept = BUILD / "logs/lab"
    shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir(parents=True)
    for log in (*HOME.glob("*/*.log"), *HOME.glob("*/karaf/data/log/*.log")):
        shutil.copy(log, kept / f"{log.relative_to(HOME).parts[0]}-{log.name}")


def _down() -> None:
    lab = find()
    if not lab:
        return
    # A second Ctrl-C has to wait, or it would leave half a lab.
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    )
    try:
        for node in lab.nodes.values():
            node.destroy()
        # The first `ip netns add` mounts this folder.
        if not json.loads(_RECORD.read_text())["mounted"] and not any(NAMESPACES.glob("*")):
            with contextlib.suppress(WeirError):
                run("umount", NAMESPACES)
        with contextlib.suppress(OSError):
            _keep_logs()
        shutil.rmtree(HOME)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def down() -> None:
    if find():
        with _locked("change"):
            _down()


@contextlib.contextmanager
def borrowed(shape: str = "single", dpdk: bool = False) -> Iterator[Lab]:
    """Yields the running lab, or else one that lasts until its last borrower is done."""
    temporary = HOME / "temporary"
    with _locked("use", fcntl.LOCK_SH) as use:
        try:
            with _locked("change"):
                lab = whole()
                if not lab:
                    lab = _up(shape, dpdk)
                    temporary.touch()
            yield lab
        finally:
            with _locked("change"), contextlib.suppress(BlockingIOError):
                fcntl.flock(use, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if temporary.exists():
                    _down()
