"""One node of the lab's ONOS."""

import contextlib
import ipaddress
import json
import os
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from weir_build import java, onos
from weir_client.errors import WeirError
from weir_client.onos import Onos
from weir_client.waiting import wait_until

from . import storage
from .nodes import Node

_FIRST_ADDRESS = "172.31.0.254"  # On the management network.  The others lie just below it.
PORTS = {8181: "REST", 8101: "the Karaf shell"}
APP = "org.weir"

_SETTINGS = {"address": "10.0.0.254", "address6": "fd00::fe"}
_OPENED = (
    "java.io java.lang java.lang.invoke java.net java.nio java.time java.util java.util.concurrent"
    " java.util.concurrent.atomic java.util.concurrent.locks sun.nio.ch"
)
JAVA_OPTIONS = [
    "-Xms256m",
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Djdk.util.zip.disableZip64ExtraFieldValidation=true",  # ONOS's jars have a malformed field.
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED.split()),
]
_BOOT_SECONDS = 300
_CLUSTER_PORT = 9876


@contextlib.contextmanager
def listeners(number: int = 1) -> Iterator[list[socket.socket]]:
    """Takes a node's ports on this machine's loopback."""
    with contextlib.ExitStack() as stack:
        taken = []
        for first, use in PORTS.items():
            port = first + number - 1
            try:
                taken.append(stack.enter_context(socket.create_server(("127.0.0.1", port))))
            except OSError:
                advice = "stop the program that listens there, which `ss -ltnp` names"
                raise WeirError(f"The lab needs port {port} for {use}: {advice}.") from None
        yield taken


class Controller(Node):
    def __init__(self, number: int = 1) -> None:
        super().__init__(f"c{number}")
        self.number = number
        self.address = str(ipaddress.ip_address(_FIRST_ADDRESS) + 1 - number)
        self.karaf = self.folder / "karaf"
        self.rest_port, self.ssh_port = (first + number - 1 for first in PORTS)
        self.api = Onos(f"http://127.0.0.1:{self.rest_port}")

    def environment(self) -> dict[str, str]:
        inherited = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("JAVA_", "KARAF_"))
        }
        return {
            **inherited,
            "JAVA_HOME": str(java.home()),
            "JAVA_OPTS": " ".join(JAVA_OPTIONS),
            "KARAF_EXEC": "exec",
            "ONOS_IP": self.address,
        }

    def configure(self, outside: list[socket.socket], is_clustered: bool = False) -> None:
        shutil.copytree(onos.KARAF, self.karaf)
        shutil.copy(java.LAB_PROVIDER, self.karaf / "deploy")
        for name in ("apps", "config"):
            (self.folder / name).mkdir()
        if is_clustered:
            self._join_cluster()
        files = [each.fileno() for each in outside]
        relay = Path(__file__).with_name("relay.py")
        pairs = (f"{file}:{port}" for file, port in zip(files, PORTS, strict=True))
        self.start("relay", [sys.executable, "-I", relay, *pairs], files)

    def _join_cluster(self) -> None:
        cluster = {
            "name": storage.CLUSTER,
            "node": {"id": self.name, "ip": self.address, "port": _CLUSTER_PORT},
            "storage": [{"id": "storage", "ip": storage.ADDRESS, "port": storage.PORT}],
        }
        (self.folder / "config/cluster.json").write_text(json.dumps(cluster))

    def launch(self) -> None:
        self.start("onos", [self.karaf / "bin/karaf", "server"])

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        """While ONOS starts, any request can fail."""

        def holds() -> object:
            self.check_alive("onos")
            log = self.karaf / "data/log/karaf.log"
            if log.exists() and b"Error installing boot features" in log.read_bytes():
                raise WeirError(f"ONOS cannot install its bundles: see {self.name}-karaf.log.")
            with contextlib.suppress(WeirError):
                return condition()
            return False

        try:
            wait_until(holds, _BOOT_SECONDS, f"ONOS did not {what} in {_BOOT_SECONDS} s.")
        except WeirError:
            self._log_threads()
            raise

    def _log_threads(self) -> None:
        log = self.folder / "onos.log"
        if pid := self.pid("onos"):
            os.kill(pid, signal.SIGQUIT)
            with contextlib.suppress(WeirError):
                wait_until(lambda: b"JNI global refs" in log.read_bytes(), 5, "No dump.")

    def wait_for_weir(self) -> None:
        self.wait_for(lambda: self.api.pipelines() is not None, "start Weir")

    def wait_for_onos(self) -> None:
        self.wait_for(lambda: self.api.request("GET", "v1/applications"), "start")

    def install_weir(self) -> None:
        self.wait_for_onos()
        archive = java.APP.read_bytes()
        self.api.request(
            "POST", "v1/applications?activate=true", archive, "application/octet-stream"
        )
        self.wait_for_weir()
        self.api.request("POST", f"v1/network/configuration/apps/{APP}/weir", _SETTINGS)
