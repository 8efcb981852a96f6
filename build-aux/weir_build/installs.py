"""Tests on bare Debian systems.  Each returns a line that says what ran."""

import csv
import json
import re
import shutil
from datetime import UTC, datetime

from weir_client.errors import WeirError

from . import distribution, packages, roots, switch
from .steps import ROOT, progress, run_logged

_SWITCH_SOURCES = ("weir", "build-aux", "cli", "it-tests", "lab", "ovs-patches")
_HOME = "/opt/weir"
_LIMIT = 100  # That of examples/overheating.epl.

# Debian's service would load and unload this machine's kernel modules, so its daemons start here.
_MININET = r"""
/usr/share/openvswitch/scripts/ovs-ctl --no-ovs-vswitchd --system-id=random start
ovs-vswitchd --mlockall --pidfile --detach --log-file -vconsole:off
./weir lab up examples/aside.topology
./weir lab switch s64 kill
socat TCP-LISTEN:6653,bind=127.0.0.1,fork \
    EXEC:'ip netns exec weir-c1 socat STDIO TCP\:127.0.0.1\:6653' &
examples/mininet_line.py
./weir lab down
"""
_TRY = "./weir try examples/overheating.epl examples/readings.csv"
_DPDK = f"./weir lab up --dpdk; {_TRY}; ./weir lab exec s1 -- ovs-ofctl dump-event-stats s1"


def _shell(root: roots.Root, log: str, script: str, online: bool = False) -> str:
    return root.run(log, "sh", "-ec", f"cd {_HOME}\n{script}", online=online)


def _check_rows(job: str, output: str) -> int:
    with (ROOT / "examples/readings.csv").open() as file:
        expected = [
            {
                "sensor": row["sensor"],
                "timestamp": datetime.fromisoformat(row["timestamp"])
                .replace(tzinfo=UTC)
                .timestamp()
                * 1000,
                "value": float(row["value"]),
            }
            for row in csv.DictReader(file)
            if float(row["value"]) > _LIMIT
        ]
    rows = [json.loads(line) for line in output.splitlines() if line.startswith('{"sensor"')]
    if not rows or rows != expected:
        raise WeirError(f"{job} gave {rows}, not {expected}.")
    return len(rows)


def _demo(root: roots.Root) -> str:
    """The demo checks its own rows."""
    output = _shell(root, "demo", "./weir demo")
    (count,) = re.findall(r"^h3 received (\d+) rows", output, re.MULTILINE)
    return f"the demo gave its {count} rows"


def _check_programs(root: roots.Root, are_weirs: bool) -> None:
    vswitchd = root.run("programs", "readlink", "-e", "/usr/sbin/ovs-vswitchd")
    if vswitchd.startswith(str(switch.INSTALLED)) != are_weirs:
        raise WeirError(f"ovs-vswitchd is {vswitchd.strip()}.")
    if ("dump-operators" in root.run("programs", "ovs-ofctl", "--help")) != are_weirs:
        raise WeirError(f"ovs-ofctl is {'not' if are_weirs else 'still'} Weir's.")


def test_packages() -> str:
    """The jobs run without a network or a compiler, so they can neither fetch nor build."""
    made = distribution.make()
    with roots.scratch("bookworm", "packages") as root:
        with progress("Installing the packages on a bare Debian 12"):
            root.copy_in(made.switch, "/tmp/switch.deb")
            root.install(["/tmp/switch.deb", *packages.PREBUILT_LAB])
            root.install(
                ["--reinstall", "/tmp/switch.deb", "openvswitch-common"]
            )  # As upgrades do.
            root.path(_HOME).mkdir()
            unpack = ["tar", "xzf", str(made.archive), "--strip-components=1"]
            run_logged("tar", unpack, cwd=root.path(_HOME))
        _check_programs(root, are_weirs=True)
        with progress("Running the archive's lab"):
            demo = _demo(root)
            n_dpdk = _check_rows("The lab with DPDK", _shell(root, "dpdk", _DPDK))
            _shell(root, "down", "./weir lab down")
        with progress("Running the Mininet example"):
            root.install(["mininet", "iputils-ping"])
            n_mininet = _check_rows("Mininet", _shell(root, "mininet", _MININET))
        root.run("remove", "dpkg", "--purge", switch.PACKAGE)
        _check_programs(root, are_weirs=False)
    return (
        f"{demo}, `try` with DPDK its {n_dpdk} and Mininet its {n_mininet};"
        " removing the package restored Debian's switch"
    )


def test_clone() -> str:
    """Runs the README's first command on what is committed."""
    with roots.scratch("bookworm", "clone") as root:
        run_logged(
            "git", ["git", "clone", "--bare", "--no-local", ROOT, root.path("/srv/weir.git")]
        )
        root.install(["git"])
        root.run("git", "git", "clone", "file:///srv/weir.git", _HOME)
        with progress("Running the demo in a fresh clone on a bare Debian 12 (10 minutes)"):
            # The demo's first step runs apart, to keep the lab off this machine's network.
            _shell(root, "build", "./weir build", online=True)
            return _demo(root)


def test_debian_13(full: bool) -> str:
    """Keeps its system, so that the next run builds only what has changed."""
    root = roots.Root(roots.ROOTS / "debian-13")
    if not root.path("/weir").exists():
        root.unpack("trixie")
    with progress("Installing Debian 13's compiler, DPDK and Open vSwitch source"):
        root.install(["python3", *packages.SWITCH, *packages.LAB])
    for name in _SWITCH_SOURCES:
        shutil.rmtree(root.path(f"/weir/{name}"), ignore_errors=True)
        root.copy_in(ROOT / name, f"/weir/{name}")
    with progress("Building and testing the switch on Debian 13 (10 minutes the first time)"):
        command = ["/weir/weir", "test", "switch", *(["--full"] if full else [])]
        output = root.run("switch", *command, timeout=4 * 3600)
    versions = root.run("version", "/weir/build/ovs/vswitchd/ovs-vswitchd", "--version")
    (verdict,) = (line for line in output.splitlines() if line.startswith("switch: "))
    return f"{', '.join(versions.splitlines())}; {verdict.removeprefix('switch: ')}"
