"""One ovs-vswitchd with DPDK, in a network namespace of its own and without hugepages."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from weir_build.switch import tool_folders
from weir_client.errors import WeirError
from weir_client.waiting import wait_until

from .cases import RESULT_FLOW, Case
from .processes import CORES, launch

_TIMEOUT = 60


class DpdkSwitch:
    def __init__(self, tree: Path, cleanup: ExitStack) -> None:
        if os.geteuid() != 0:
            raise WeirError("The benchmark's switch has a network namespace: run it as root.")
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="weir-bench-")))
        self.env = {
            **os.environ,
            "PATH": os.pathsep.join([*map(str, tool_folders(tree)), os.environ["PATH"]]),
            **dict.fromkeys(
                ["OVS_RUNDIR", "OVS_DBDIR", "OVS_LOGDIR", "OVS_SYSCONFDIR", "RUNTIME_DIRECTORY"],
                str(self.folder),
            ),
        }
        self.log = cleanup.enter_context((self.folder / "log").open("ab"))
        self.run("ovsdb-tool", "create", "conf.db", str(tree / "vswitchd/vswitch.ovsschema"))
        self._start("ovsdb-server", "conf.db", "--remote=punix:db.sock")
        wait_until((self.folder / "db.sock").exists, _TIMEOUT, "The database does not start.")
        self.vsctl(
            "--no-wait init -- set Open_vSwitch . other_config:dpdk-init=true"
            f" other_config:per-port-memory=true other_config:pmd-cpu-mask={1 << CORES[-1]:x}",
            "other_config:dpdk-extra="
            "--no-pci --no-huge --legacy-mem --no-shconf --no-telemetry -m 1024",
        )
        # The priority keeps other processes from counting as the PMD thread's cycles.
        self.daemon = self._start(
            "unshare", "--net", "nice", "-n-20", "ovs-vswitchd", "--pidfile", "--disable-system"
        )
        self.vsctl("add-br br0 -- set bridge br0 datapath_type=netdev fail_mode=secure")

    def _start(self, *command: str) -> "subprocess.Popen[bytes]":
        return launch(
            self.cleanup, command, cwd=self.folder, env=self.env, stdout=self.log, stderr=self.log
        )

    def run(self, *command: str, stdin: str = "") -> str:
        result = subprocess.run(
            ["timeout", "--foreground", str(_TIMEOUT), *command],
            cwd=self.folder,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode or "Error detected" in result.stderr:
            end = "\n".join((self.folder / "log").read_text().splitlines()[-10:])
            raise WeirError(f"{command[0]} failed in the benchmark: {result.stderr}\n{end}")
        return result.stdout

    def vsctl(self, words: str, *more: str) -> None:
        self.run("ovs-vsctl", *words.split(), *more)

    def add_port(self, number: int, settings: str) -> None:
        self.vsctl(
            f"add-port br0 p{number} -- set interface p{number} ofport_request={number} {settings}"
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        """Between turns a switch is stopped, so that all sides can use the same core."""
        self.daemon.send_signal(signal.SIGCONT)
        try:
            yield
        finally:
            self.daemon.send_signal(signal.SIGSTOP)

    def change_operators(self, changes: str) -> None:
        self.run("ovs-ofctl", "mod-operators", "br0", "-", stdin=changes)

    def install(self, cases: Sequence[Case]) -> None:
        if operators := "".join(case.fill_in(case.operators) for case in cases):
            self.change_operators(operators)
        flows = [case.fill_in(f"udp,tp_dst=@,{flow}") for case in cases for flow in case.flows]
        self.run(
            "ovs-ofctl", "--bundle", "add-flows", "br0", "-", stdin="\n".join([RESULT_FLOW, *flows])
        )

    def counters(self, case: Case, operator: int) -> dict[str, int]:
        listing = self.run("ovs-ofctl", "dump-event-stats", "br0")
        (line,) = re.findall(rf"^operator {int(f'{case.port}{operator}'):#x} .*", listing, re.M)
        return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", line)}

    def busy_cycles(self) -> int:
        """Leaves out the polls that found nothing."""
        stats = self.run("ovs-appctl", "dpif-netdev/pmd-stats-show")
        return _total(re.findall(r"^ *processing cycles: (\d+)", stats, re.M))

    def resident_bytes(self) -> int:
        status = Path(f"/proc/{self.daemon.pid}/status").read_text()
        return 1024 * _total(re.findall(r"^RssAnon:\s+(\d+)", status, re.M))


def _total(numbers: Iterable[str]) -> int:
    return sum(map(int, numbers))
