"""What state takes, and how time and memory grow with it."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from . import cases
from .figures import Figure, alternate, at_most, figure, ratios
from .vhost import HAS_CORES, VhostSwitch

_LENGTH = 100
_N_ROUNDS = 5
_SLIDING = (
    f"add @7 (window (input @3) (takes (row long double)) (keep length {_LENGTH} (by 0)) (group 0)"
    " (row-per-group) (aggregates (avg 1)) (having (boolean false)))\n"
)


def _measure(tree: Path, what: str, sizes: dict[int, cases.Case], operator: int) -> list[Figure]:
    """The cases are by the number of things that they keep.  The second has ten times as many."""
    resident, counted = [], []
    with ExitStack() as cleanup:
        switch = VhostSwitch(tree, cleanup, [cases.WINDOW])
        for size, case in sizes.items():
            before = switch.resident_bytes()
            with switch.running():
                switch.install([case])
            switch.measure(case)
            resident.append(switch.resident_bytes() - before)
            with switch.running():
                counted.append(switch.counters(case, operator)["state_bytes"] / size)
        runs = alternate(
            {size: partial(switch.measure, case) for size, case in sizes.items()}, _N_ROUNDS
        )
    small, large = ([size / each.rate for each in runs[size]] for size in sizes)
    return [
        figure(f"memory for {what}", counted[1], "bytes each"),
        at_most(f"memory for ten times the {what}", resident[1] / resident[0], "times", 10),
        at_most(f"time for ten times the {what}", ratios(large, small), "times", 10),
    ]


def run(tree: Path) -> list[Figure]:
    if not HAS_CORES:
        return [figure("memory", [], "bytes")]
    keyed = {n: cases.window(n, is_binary=True) for n in (100_000, 1_000_000)}
    sliding = {n * _LENGTH: cases.window(n, True, _SLIDING) for n in (1000, 10_000)}
    return _measure(tree, "keys", keyed, 4) + _measure(tree, "events in windows", sliding, 7)
