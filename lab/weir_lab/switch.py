"""A switch: its own ovsdb-server and ovs-vswitchd, with one bridge."""

import contextlib
import os
import re
import socket
from pathlib import Path

from weir_build.switch import SCHEMA, debians_vswitchd, lab_tool_folders
from weir_client.udp import enlarge_buffer
from weir_client.waiting import wait_until

from .nodes import LIBC, Node
from .topology import underlay_address

UNDERLAY = "underlay"
TUNNEL_PORTS = {"vxlan": 200, "gre": 201}

_DPDK_MEGABYTES = 512
_RING = "framesz=2048,blocksz=4096,framecnt=16384"
_SYS_PIDFD_GETFD = 438


def _has_hugepages() -> bool:
    memory = dict(re.findall(r"(\w+):\s+(\d+)", Path("/proc/meminfo").read_text()))
    kilobytes = int(memory.get("HugePages_Free", 0)) * int(memory.get("Hugepagesize", 0))
    return kilobytes >= _DPDK_MEGABYTES << 10


class Switch(Node):
    def __init__(self, number: int, stock: bool = False) -> None:
        super().__init__(f"s{number}")
        self.number = number
        self.stock = stock

    def environment(self) -> dict[str, str]:
        folders = ("OVS_RUNDIR", "OVS_LOGDIR", "OVS_DBDIR", "OVS_SYSCONFDIR", "RUNTIME_DIRECTORY")
        path = os.pathsep.join([*map(str, lab_tool_folders()), os.environ["PATH"]])
        return {**os.environ, **dict.fromkeys(folders, str(self.folder)), "PATH": path}

    def interface(self, peer: str) -> str:
        return f"{self.name}-{peer}"

    def _vsctl(self, commands: str) -> None:
        self.run("ovs-vsctl", "--timeout=50", "--retry", *commands.split())

    def configure(self, peers: list[str], dpdk: bool) -> None:
        """Fills the database.  Each peer's port has the peer's place in the list, from 1."""
        self.run("ovsdb-tool", "create", self.folder / "conf.db", SCHEMA)
        self.start(
            "ovsdb-server", ["ovsdb-server", f"--remote=punix:{self.folder}/db.sock", "--pidfile"]
        )
        wait_until((self.folder / "db.sock").exists, 30, f"{self.name}'s database does not start.")
        commands = [
            f"--no-wait init -- add-br {self.name}",
            # ONOS takes the highest version, and cannot parse what OVS sends in 1.5.
            f"set bridge {self.name} datapath_type=netdev protocols=OpenFlow10,OpenFlow13"
            f" fail_mode=secure other_config:datapath-id={self.number:016x}",
        ]
        for port, peer in enumerate(peers, 1):
            name = self.interface(peer)
            driver = f' type=dpdk options:dpdk-devargs="net_af_packet{port},iface={name},{_RING}"'
            commands += [
                f"add-port {self.name} {name}",
                f"set interface {name} ofport_request={port}{driver if dpdk else ''}",
            ]
        self._vsctl(" -- ".join(commands))
        if dpdk:
            self._enable_dpdk()

    def set_controllers(self, addresses: list[str]) -> None:
        for address in addresses:
            self._vsctl(
                f'--no-wait --id=@onos create controller target="tcp:{address}:6653"'
                " connection_mode=out-of-band max_backoff=1000"
                f" -- add bridge {self.name} controller @onos"
            )

    def join_underlay(self) -> None:
        """A userspace switch reaches an IP network through a second bridge, with the address."""
        commands = [
            f"--no-wait add-br {UNDERLAY} -- set bridge {UNDERLAY} datapath_type=netdev",
            f"add-port {UNDERLAY} uplink",
        ]
        for kind, port in TUNNEL_PORTS.items():
            commands += [
                f"add-port {self.name} {kind}",
                f"set interface {kind} type={kind} options:remote_ip=flow ofport_request={port}",
            ]
        self._vsctl(" -- ".join(commands))

    def _enable_dpdk(self) -> None:
        cores = sorted(os.sched_getaffinity(0))
        memory = "--in-memory" if _has_hugepages() else "--no-huge --legacy-mem --no-shconf"
        settings = {
            "dpdk-init": "true",
            "dpdk-extra": f"--no-pci --no-telemetry {memory} -m {_DPDK_MEGABYTES}",
            "pmd-cpu-mask": f"{1 << cores[-self.number % len(cores)]:x}",
        }
        pairs = (f'other_config:{key}="{value}"' for key, value in settings.items())
        self.run("ovs-vsctl", "--timeout=50", "--no-wait", "set", "Open_vSwitch", ".", *pairs)
        self.allow_sleep(True)

    def allow_sleep(self, is_allowed: bool) -> None:
        """An idle PMD thread then leaves its core to the others, for up to 500 us."""
        self._vsctl(f"--no-wait set Open_vSwitch . other_config:pmd-maxsleep={500 * is_allowed}")

    def launch(self) -> None:
        (self.folder / f"{self.name}.mgmt").unlink(missing_ok=True)
        program = debians_vswitchd() if self.stock else "ovs-vswitchd"
        self.start("ovs-vswitchd", [program, "--pidfile", "-vconsole:info", "-vsyslog:off"])

        def has_bridge() -> bool:
            self.check_alive("ovs-vswitchd")
            return (self.folder / f"{self.name}.mgmt").exists()

        wait_until(has_bridge, 120, f"{self.name} does not start.")
        self.flows()  # It answers once its ports are open.
        if self.run("ovs-vsctl", "list-br").split() != [self.name]:
            self.ip(f"address replace {underlay_address(self.number)}/24 dev {UNDERLAY}")
            self.ip(f"link set {UNDERLAY} up")
        self._enlarge_port_buffers()

    def _enlarge_port_buffers(self) -> None:
        """A port's socket holds some 250 packets, and OVS has no setting for it."""
        pid = self.pid("ovs-vswitchd")
        with contextlib.suppress(OSError), os.fdopen(os.pidfd_open(pid or 0), "rb", 0) as process:
            for link in Path(f"/proc/{pid}/fd").iterdir():
                if link.is_socket():
                    copy = LIBC.syscall(_SYS_PIDFD_GETFD, process.fileno(), int(link.name), 0)
                    with (
                        contextlib.suppress(OSError, ValueError),
                        socket.socket(fileno=copy) as port,
                    ):
                        if port.family == socket.AF_PACKET:
                            enlarge_buffer(port)

    def is_up(self, peer: str) -> bool:
        return "LOWER_UP" in self.run("ip", "link", "show", self.interface(peer))

    def flows(self) -> str:
        return self.run("ovs-ofctl", "--protocols=OpenFlow13", "dump-flows", self.name)
