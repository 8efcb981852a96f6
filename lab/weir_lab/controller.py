"""The lab's ONOS."""

import contextlib
import os
import shutil
import socket
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from weir_build import java, onos
from weir_client.errors import WeirError
from weir_client.onos import Onos
from weir_client.waiting import wait_until

from .nodes import Node

MANAGEMENT_ADDRESS = "172.31.0.254"
PORTS = {8181: "REST", 8101: "the Karaf shell"}
APP = "org.weir"

_SETTINGS = {"address": "10.0.0.254", "address6": "fd00::fe"}
_OPENED = (
    "java.io java.lang java.lang.invoke java.net java.nio java.time java.util java.util.concurrent"
    " java.util.concurrent.atomic java.util.concurrent.locks sun.nio.ch"
)
_JAVA_OPTIONS = [
    "-Xms256m",
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Djdk.util.zip.disableZip64ExtraFieldValidation=true",  # ONOS's jars have a malformed field.
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED.split()),
]
_BOOT_SECONDS = 300


@contextlib.contextmanager
def listeners() -> Iterator[list[socket.socket]]:
    """Takes the lab's ports on this machine's loopback."""
    with contextlib.ExitStack() as stack:
        taken = []
        for port, use in PORTS.items():
            try:
                taken.append(stack.enter_context(socket.create_server(("127.0.0.1", port))))
            except OSError:
                advice = "stop the program that listens there, which `ss -ltnp` names"
                raise WeirError(f"The lab needs port {port} for {use}: {advice}.") from None
        yield taken


class Controller(Node):
    def __init__(self) -> None:
        super().__init__("c1")
        self.karaf = self.folder / "karaf"
        self.api = Onos()

    def environment(self) -> dict[str, str]:
        inherited = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("JAVA_", "KARAF_"))
        }
        return {
            **inherited,
            "JAVA_HOME": str(java.home()),
            "JAVA_OPTS": " ".join(_JAVA_OPTIONS),
            "KARAF_EXEC": "exec",
            "ONOS_IP": MANAGEMENT_ADDRESS,
        }

    def configure(self, outside: list[socket.socket]) -> None:
        self.ip("link add management type bridge")
        self.ip(f"address add {MANAGEMENT_ADDRESS}/24 dev management")
        self.ip("link set management up")
        shutil.copytree(onos.KARAF, self.karaf)
        shutil.copy(java.LAB_PROVIDER, self.karaf / "deploy")
        for name in ("apps", "config"):
            (self.folder / name).mkdir()
        files = [each.fileno() for each in outside]
        relay = Path(__file__).with_name("relay.py")
        self.start("relay", [sys.executable, "-I", relay, *map(str, files)], files)

    def launch(self) -> None:
        self.start("onos", [self.karaf / "bin/karaf", "server"])

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        """While ONOS starts, any request can fail."""

        def holds() -> object:
            self.check_alive("onos")
            log = self.karaf / "data/log/karaf.log"
            if log.exists() and b"Error installing boot features" in log.read_bytes():
                raise WeirError("ONOS cannot install its bundles: see c1-karaf.log.")
            with contextlib.suppress(WeirError):
                return condition()
            return False

        wait_until(holds, _BOOT_SECONDS, f"ONOS did not {what} in {_BOOT_SECONDS} s.")

    def wait_for_weir(self) -> None:
        self.wait_for(lambda: self.api.pipelines() is not None, "start Weir")

    def install_weir(self) -> None:
        self.wait_for(lambda: self.api.request("GET", "v1/applications"), "start")
        archive = java.APP.read_bytes()
        self.api.request(
            "POST", "v1/applications?activate=true", archive, "application/octet-stream"
        )
        self.wait_for_weir()
        self.api.request("POST", f"v1/network/configuration/apps/{APP}/weir", _SETTINGS)
