"""One ovs-vswitchd with a PMD thread, between DPDK ports that generate and discard.

It runs in a network namespace of its own and without hugepages, and dies with this process."""

import os
import re
import signal
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from weir_build.switch import tool_folders
from weir_client.errors import WeirError

from .workload import FRAMES, OUTPUT_TABLE, Case

_GENERATOR, _SINK, _CAPTURE = 1, 2, 3
_PCAP_HEADER = struct.pack("=IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)
_PCAP_RECORD = struct.Struct("=8xII")
_ETHERNET_SIZE = 14
_TIMEOUT = 60


def _wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + _TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise WeirError(f"The benchmark's switch did not {what} in {_TIMEOUT} s.")
        time.sleep(0.002)


class DpdkSwitch:
    def __init__(self, tree: Path, folder: Path, cleanup: ExitStack) -> None:
        self._folder = folder
        self._cleanup = cleanup
        self._env = {
            **os.environ,
            "PATH": os.pathsep.join([*map(str, tool_folders(tree)), os.environ["PATH"]]),
            **dict.fromkeys(
                ["OVS_RUNDIR", "OVS_DBDIR", "OVS_LOGDIR", "OVS_SYSCONFDIR", "RUNTIME_DIRECTORY"],
                str(folder),
            ),
        }
        self._run("ovsdb-tool", "create", "conf.db", str(tree / "vswitchd/vswitch.ovsschema"))
        self._start("ovsdb-server", "conf.db", "--remote=punix:db.sock")
        _wait_until((folder / "db.sock").exists, "start its database")
        self._vsctl(
            "--no-wait init -- set Open_vSwitch . other_config:dpdk-init=true"
            " other_config:per-port-memory=true"
            f" other_config:pmd-cpu-mask={1 << max(os.sched_getaffinity(0)):x}",
            "other_config:dpdk-extra="
            "--no-pci --no-huge --legacy-mem --no-shconf --no-telemetry -m 768",
        )
        # The priority keeps other processes from counting as the PMD thread's cycles.
        self._daemon = self._start(
            "unshare", "--net", "nice", "-n-20", "ovs-vswitchd", "--pidfile", "--disable-system"
        )
        self._add_ports()

    def _start(self, *command: str) -> subprocess.Popen[bytes]:
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig=KILL", *command],
                cwd=self._folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        return process

    def _run(self, *command: str, stdin: str = "") -> str:
        result = subprocess.run(
            ["timeout", "--foreground", str(_TIMEOUT), *command],
            cwd=self._folder,
            env=self._env,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode or "Error detected" in result.stderr:
            log = self._folder / "log"
            end = "\n".join(log.read_text().splitlines()[-10:]) if log.exists() else ""
            raise WeirError(f"{command[0]} failed in the benchmark: {result.stderr}\n{end}")
        return result.stdout

    def _vsctl(self, words: str, *more: str) -> None:
        self._run("ovs-vsctl", *words.split(), *more)

    def _add_ports(self) -> None:
        records = (_PCAP_RECORD.pack(len(frame), len(frame)) + frame for frame in FRAMES)
        (self._folder / "in.pcap").write_bytes(_PCAP_HEADER + b"".join(records))
        self._vsctl("add-br br0 -- set bridge br0 datapath_type=netdev fail_mode=secure")
        self._add_port(_SINK, "net_null0,no-rx=1")
        self._add_port(_GENERATOR, "net_pcap0,rx_pcap=in.pcap,infinite_rx=1")

    def _add_port(self, number: int, device: str) -> None:
        self._vsctl(
            f"add-port br0 p{number} -- set interface p{number} type=dpdk"
            f" ofport_request={number} options:dpdk-devargs={device}"
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        """Between turns a switch is stopped, so that both sides can use the same core."""
        self._daemon.send_signal(signal.SIGCONT)
        yield
        self._daemon.send_signal(signal.SIGSTOP)

    def change_operators(self, changes: str) -> None:
        self._run("ovs-ofctl", "mod-operators", "br0", "-", stdin=changes)

    def _install(self, case: Case, port: int) -> None:
        flows = f"{case.flows}\ntable={OUTPUT_TABLE},actions={port}\n"
        self._run("ovs-ofctl", "--bundle", "replace-flows", "br0", "-", stdin=flows)
        self._run("ovs-appctl", "revalidator/purge")

    def _counts(self) -> tuple[int, int]:
        listing = self._run("ovs-appctl", "dpctl/show", "-s")
        received = re.findall(rf": p{_GENERATOR} .*\n *RX packets:(\d+)", listing)
        sent = re.findall(rf": p{_SINK} .*\n.*\n *TX packets:(\d+)", listing)
        return int(received[0]), int(sent[0])

    def _work(self) -> tuple[int, int]:
        stats = self._run("ovs-appctl", "dpif-netdev/pmd-stats-show")
        cycles, packets = re.findall(r"avg cycles per packet: \S+ \((\d+)/(\d+)\)", stats)[0]
        return int(cycles), int(packets)

    def _settle(self, case: Case) -> None:
        """After a pass through all frames, flows are cached and thresholds at their top."""
        self._install(case, _SINK)
        goal = self._counts()[0] + 2 * len(FRAMES)
        _wait_until(lambda: self._counts()[0] > goal, "receive")

    def check(self, case: Case) -> None:
        """Compares a whole pass of output, from the IP header on, with what is right."""
        self._settle(case)  # First, since the flows of the case before lead to the capture.
        self._add_port(_CAPTURE, "net_pcap1,tx_pcap=out.pcap")
        capture = self._folder / "out.pcap"
        expected = [frame[_ETHERNET_SIZE:] for frame in case.output]
        size = len(_PCAP_HEADER) + sum(_PCAP_RECORD.size + len(frame) for frame in case.output)
        self._install(case, _CAPTURE)
        _wait_until(lambda: capture.stat().st_size >= size, f"send anything for {case.name}")
        self._vsctl(f"del-port p{_CAPTURE}")

        with capture.open("rb") as file:
            file.seek(len(_PCAP_HEADER))
            actual = [
                file.read(_PCAP_RECORD.unpack(file.read(_PCAP_RECORD.size))[0])[_ETHERNET_SIZE:]
                for _ in expected
            ]
        capture.unlink()
        start = expected.index(actual[0]) if actual[0] in expected else 0
        if actual != expected[start:] + expected[:start]:
            raise WeirError(f"The switch's output for {case.name} is wrong.")

    def cycles_per_packet(self, case: Case, seconds: float) -> float:
        """Counts all of the PMD thread's cycles, with those of the ports, for each packet in."""
        self._settle(case)
        before = [self._counts() for _ in range(3)]
        first_cycles, first_packets = self._work()
        time.sleep(seconds)
        last_cycles, last_packets = self._work()
        after = [self._counts() for _ in range(3)]

        # Two ports cannot be read at one instant, so the input is read before and after.
        share = len(case.output) / len(FRAMES)
        least, most = after[0][0] - before[2][0], after[2][0] - before[0][0]
        sent = after[1][1] - before[1][1]
        if not share * least - len(FRAMES) <= sent <= share * most + len(FRAMES):
            raise WeirError(f"The switch sent {sent} of about {most} packets for {case.name}.")

        # A long stop can take OVS's count of cycles below zero, which pmd-stats-clear mishandles.
        return (last_cycles - first_cycles) % 2**64 / (last_packets - first_packets)


@contextmanager
def dpdk_switch(tree: Path) -> Iterator[DpdkSwitch]:
    """Yields a switch that runs only inside its running()."""
    with tempfile.TemporaryDirectory(prefix="weir-bench-") as folder, ExitStack() as cleanup:
        switch = DpdkSwitch(tree, Path(folder), cleanup)
        with switch.running():
            pass
        yield switch
