"""What event rules and operators cost in the switch, against the unpatched switch."""

import os
import time
from collections import defaultdict
from statistics import median

from weir_build.steps import progress
from weir_build.switch import build_patched, build_stock
from weir_client.errors import WeirError

from . import workload
from .dpdk_switch import DpdkSwitch, dpdk_switch
from .figures import Figure, at_least, at_most, under

# Where a process's memory lands moves its speed, so both switches are started several times.
_N_STARTS = 5
_N_ROUNDS = 3
_SECONDS = 0.3

_UNPATCHED = "unpatched forwarding"
_PATCHED = "patched forwarding"
_ADD = "adding a subscription"
_REMOVE = "removing a subscription"
_EVENT_CASES = (
    workload.COMPARISON,
    workload.BESIDE_RULES,
    workload.TYPE_MATCH,
    workload.MATCH_AND_COMPARISON,
    workload.MOV_MAX,
    workload.ONE_FILTER,
    workload.SUBSCRIPTIONS,
)

Samples = dict[str, list[float]]


def _time_changes(switch: DpdkSwitch, samples: Samples) -> None:
    """Times all of ovs-ofctl, under traffic, until the switch has confirmed the change."""
    number = workload.N_SUBSCRIPTIONS // 2
    for name, change in (_REMOVE, workload.unsubscribe), (_ADD, workload.subscribe):
        start = time.perf_counter()
        switch.change_operators(change(number))
        samples[name].append((time.perf_counter() - start) * 1000)


def _measure(stock: DpdkSwitch, patched: DpdkSwitch, samples: Samples) -> None:
    for _ in range(_N_ROUNDS):
        sides = [(_UNPATCHED, stock), (_PATCHED, patched)]
        for name, switch in sides[:: -1 if len(samples[_PATCHED]) % 2 else 1]:
            with switch.running():
                samples[name].append(switch.cycles_per_packet(workload.FORWARDING, _SECONDS))
        with patched.running():
            for case in _EVENT_CASES:
                samples[case.name].append(patched.cycles_per_packet(case, _SECONDS))
            _time_changes(patched, samples)


def _check(stock: DpdkSwitch, patched: DpdkSwitch) -> None:
    with stock.running():
        stock.check(workload.FORWARDING)
    with patched.running():
        for case in workload.FORWARDING, *_EVENT_CASES:
            patched.check(case)


def _figures(samples: Samples) -> list[Figure]:
    def ratio(top: str, bottom: str) -> float:
        """Pairs the samples of one round, which met the same noise."""
        return median(a / b for a, b in zip(samples[top], samples[bottom], strict=True))

    names = [_UNPATCHED, _PATCHED, *(case.name for case in _EVENT_CASES)]
    comparison = ratio(workload.COMPARISON.name, _UNPATCHED)
    subscriptions = ratio(workload.SUBSCRIPTIONS.name, workload.ONE_FILTER.name)
    return [
        *(Figure(name, median(samples[name]), "cycles a packet") for name in names),
        at_least("rate of other traffic", ratio(_UNPATCHED, _PATCHED), "of unpatched", 0.97),
        at_most("cost of a comparison", comparison, "times unpatched forwarding", 1.6),
        at_most("cost of 10,000 subscriptions", subscriptions, "times one filter", 2),
        *(under(name, median(samples[name]), "ms", 100) for name in (_ADD, _REMOVE)),
    ]


def run() -> list[Figure]:
    if os.geteuid() != 0:
        raise WeirError("The switch benchmark makes a network namespace: run it as root.")
    stock_tree, patched_tree = build_stock(), build_patched()
    samples: Samples = defaultdict(list)
    with progress("Measuring the switch (2 minutes)"):
        for start in range(_N_STARTS):
            with dpdk_switch(stock_tree) as stock, dpdk_switch(patched_tree) as patched:
                with patched.running():
                    patched.change_operators(workload.operators())
                _measure(stock, patched, samples)
                if not start:
                    _check(stock, patched)
    return _figures(samples)
