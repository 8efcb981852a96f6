"""A switch with one PMD thread, between the vhost-user ports of a DPDK generator."""

import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from weir_client.errors import WeirError
from weir_client.waiting import wait_until

from .cases import OUTPUT, Case
from .dpdk_switch import DpdkSwitch
from .processes import CORES, launch, load_program, read_numbers, tell

HAS_CORES = len(CORES) >= 2

_INPUT = 1
_SECONDS = 0.4


class Run(NamedTuple):
    rate: float  # Events a second.
    cycles: float  # For an event, with those of the ports.
    waited: float  # The share of its time in which the generator was ahead of the switch.


class VhostSwitch(DpdkSwitch):
    def __init__(
        self,
        tree: Path,
        cleanup: ExitStack,
        cases: Sequence[Case],
        prepare: Callable[["VhostSwitch"], object] = bool,
    ) -> None:
        program = load_program("dpdk-load")
        super().__init__(tree, cleanup)
        devices = []
        for number, ring in (_INPUT, 512), (OUTPUT, 2048):  # So no result lacks room.
            path = self.folder / f"vhost{number}"
            self.add_port(number, f"type=dpdkvhostuserclient options:vhost-server-path={path}")
            devices.append(f"--vdev=net_virtio_user{number},path={path},server=1,queue_size={ring}")
        options = (
            f"-l {CORES[0]} --no-pci --no-huge --no-shconf --no-telemetry -m 256 --log-level=3"
        )
        self._generator = launch(
            cleanup,
            [str(program), *options.split(), *devices],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
        )
        with self.running():
            self.install(cases)
            prepare(self)
            wait_until(self._is_linked, 60, "The generator does not connect to the switch.")
        for case in cases:
            self.measure(case, 0)  # Fills the caches and the windows.

    def _is_linked(self) -> bool:
        if self._generator.poll() is not None:
            raise WeirError(f"The generator has failed: {(self.folder / 'log').read_text()[-500:]}")
        return (
            self.run("ovs-vsctl", "--columns=link_state", "list", "interface", "p1", "p2").count(
                "up"
            )
            == 2
        )

    def rate(self, case: Case) -> float:
        return self.measure(case).rate

    def measure(
        self, case: Case, seconds: float = _SECONDS, meanwhile: Callable[[], object] = bool
    ) -> Run:
        """Fails unless every result is right, and none is missing."""
        stream = case.fill_in(case.keyed) or "replay {} {}".format(*case.captures(self.folder))
        with self.running():
            self.run("ovs-appctl", "revalidator/purge")
            before = self.busy_cycles()
            tell(self._generator, f"{seconds} {stream}")
            meanwhile()
            frames, taken, waited = read_numbers(self._generator, case.name)
            cycles = self.busy_cycles() - before
        events = frames * case.events_in_a_datagram
        return Run(events / taken, cycles / events, waited)
