"""Two PMD threads against one.  net_pcap replays frames from memory, so it needs no core."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from weir_client.errors import WeirError

from . import cases
from .dpdk_switch import DpdkSwitch
from .figures import Figure, alternate, at_least, ratios
from .frames import frame, write_capture
from .processes import CORES

_KEYS_ON_A_PORT = 5000
_SECONDS = 0.5
_N_ROUNDS = 7
_WRONG_MEANS = 7

# Each key always has the same value, so the switch itself can count the means that are wrong.
_CASE = cases.window(
    2 * _KEYS_ON_A_PORT,
    more=f"add @{_WRONG_MEANS} (select (input @5) (where (not (= (field 1 double)"
    " (+ (cast double (% (field 0 long) (long 800))) (double 100.25))))))\n",
)


def _start(tree: Path, cleanup: ExitStack, cores: list[int]) -> DpdkSwitch:
    switch = DpdkSwitch(tree, cleanup)
    with switch.running():
        switch.vsctl(f"set Open_vSwitch . other_config:pmd-cpu-mask={sum(1 << n for n in cores):x}")
        switch.install([_CASE])
        switch.add_port(cases.OUTPUT, "type=dpdk options:dpdk-devargs=net_null0,no-rx=1")
        for side in 0, 1:
            keys = (side + 2 * (n * 1777 % _KEYS_ON_A_PORT) for n in range(_KEYS_ON_A_PORT))
            lines = (f"{key},{key % 800 + 100.25}".encode() for key in keys)
            write_capture(
                switch.folder / f"{side}.pcap", ((0, frame(each, _CASE.port)) for each in lines)
            )
            switch.add_port(
                10 + side,
                f"type=dpdk options:dpdk-devargs=net_pcap{side},rx_pcap={side}.pcap,infinite_rx=1"
                f" other_config:pmd-rxq-affinity=0:{cores[side % len(cores)]}",
            )
        switch.vsctl(f"set interface p{cases.OUTPUT} other_config:pmd-rxq-affinity=0:{cores[0]}")
    return switch


def _rate(switch: DpdkSwitch) -> float:
    def read() -> tuple[float, dict[str, int]]:
        return time.monotonic(), switch.counters(_CASE, 4)

    with switch.running():
        start, before = read()
        time.sleep(_SECONDS)
        end, after = read()
        wrong = switch.counters(_CASE, _WRONG_MEANS)
    open_batches = after["in"] - 100 * after["rows"]
    if wrong["passed"] or not wrong["in"] or not -1e5 < open_batches < 200 * _KEYS_ON_A_PORT + 1e5:
        raise WeirError("With several threads, the window's rows are wrong.")
    return (after["in"] - before["in"]) / (end - start)


def run(tree: Path) -> list[Figure]:
    found = []
    if len(CORES) >= 2:
        with ExitStack() as cleanup:
            sides = {n: partial(_rate, _start(tree, cleanup, CORES[-n:])) for n in (1, 2)}
            samples = alternate(sides, _N_ROUNDS)
        found = ratios(samples[2], samples[1])
    return [at_least("two PMD threads, keyed window", found, "times one", 1.8)]
