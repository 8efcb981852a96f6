"""What events cost one PMD thread, against plain traffic and the unpatched switch."""

import dataclasses
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from weir_build.steps import progress
from weir_build.switch import build_patched, build_stock

from . import cases, memory, threads
from .cases import (
    FILTER,
    FILTER_ALL,
    FORWARDING,
    LARGE_WINDOW,
    ONE_SUBSCRIPTION,
    REWRITE,
    SUBSCRIPTIONS,
    WINDOW,
    Case,
)
from .figures import Figure, alternate, at_least, figure, ratios, under
from .vhost import HAS_CORES, Run, VhostSwitch

_N_STARTS = 5
_N_ROUNDS = 7
_PLAIN = (FORWARDING, REWRITE)
_EVENTS = (FILTER, FILTER_ALL, WINDOW, LARGE_WINDOW, ONE_SUBSCRIPTION, SUBSCRIPTIONS)
_TARGETS = (
    (FILTER, FORWARDING, 1.0),
    (FILTER_ALL, REWRITE, 0.8),
    (WINDOW, FORWARDING, 0.8),
    (LARGE_WINDOW, WINDOW, 0.5),
    (SUBSCRIPTIONS, ONE_SUBSCRIPTION, 0.7),
)


def rates(runs: list[Run]) -> list[float]:
    return [each.rate for each in runs]


def describe(name: str, runs: list[Run]) -> list[Figure]:
    return [
        figure(f"{name}: rate", [each.rate / 1e6 for each in runs], "M events/s"),
        figure(f"{name}: cost", [each.cycles for each in runs], "cycles an event"),
    ]


def _other_traffic(stock: Path, patched: Path) -> list[float]:
    """Where a process's memory lands moves its speed, so both switches start several times."""
    found = []
    for _ in range(_N_STARTS if HAS_CORES else 0):
        with ExitStack() as cleanup:
            switches = {tree: VhostSwitch(tree, cleanup, [FORWARDING]) for tree in (stock, patched)}
            runs = alternate(
                {tree: partial(each.measure, FORWARDING) for tree, each in switches.items()}, 2
            )
        found += ratios(rates(runs[patched]), rates(runs[stock]))
    return found


def _time_changes(switch: VhostSwitch) -> list[float]:
    """Times all of ovs-ofctl, under traffic, until the switch has confirmed the change."""
    times = []

    def change() -> None:
        for changes in cases.IDLE_SUBSCRIPTION, SUBSCRIPTIONS.fill_in("delete @3\ndelete @4"):
            start = time.perf_counter()
            switch.change_operators(changes)
            times.append((time.perf_counter() - start) * 1000)

    for _ in range(_N_STARTS):
        switch.measure(SUBSCRIPTIONS, meanwhile=change)
    return times


def _events(stock_tree: Path, patched_tree: Path) -> tuple[dict[Case, list[Run]], list[float]]:
    if not HAS_CORES:
        return {case: [] for case in (*_PLAIN, *_EVENTS)}, []
    with ExitStack() as cleanup:
        patched = VhostSwitch(patched_tree, cleanup, (*_PLAIN, *_EVENTS))
        stock = VhostSwitch(stock_tree, cleanup, _PLAIN)
        with stock.running():  # The same matches, with an action that it has.
            stock.install(
                [
                    dataclasses.replace(each, flows=["actions=drop"], operators="")
                    for each in _EVENTS
                ]
            )
        sides = {
            case: partial((stock if case is REWRITE else patched).measure, case)
            for case in (*_PLAIN, *_EVENTS)
        }
        return alternate(sides, _N_ROUNDS), _time_changes(patched)


def run() -> list[Figure]:
    stock, patched = build_stock(), build_patched()
    with progress("Measuring the switch (3 minutes)"):
        other = _other_traffic(stock, patched)
        runs, changes = _events(stock, patched)
        more = threads.run(patched) + memory.run(patched)
    waits = [each.waited for case in runs.values() for each in case]
    return [
        at_least("other traffic", other, "of unpatched forwarding", 0.98),
        *(
            at_least(
                case.name, ratios(rates(runs[case]), rates(runs[base])), f"of {base.name}", target
            )
            for case, base, target in _TARGETS
        ),
        *more,
        under("changing one of 10,000 subscriptions", changes, "ms", 100),
        *(each for case, found in runs.items() for each in describe(case.name, found)),
        figure("the generator's wait for the switch", waits, "of its time"),
    ]
