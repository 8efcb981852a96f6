"""Repeats the EVS experiments, over vhost-user and over the lab's namespaces."""

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from weir_build.steps import progress
from weir_build.switch import build_patched, build_stock
from weir_lab import lab

from . import sockets
from .brokered import Brokered
from .cases import Case
from .evs_cases import COMPARISON, PLAIN, STAIRCASE, TIMED, Experiment
from .figures import Figure, alternate, at_most, figure, ratios
from .frames import BROKER, CONSUMER, CONSUMER_PORT
from .vhost import HAS_CORES, VhostSwitch

_N_ROUNDS = 5
_SECONDS = 0.25
_WINDOW = 240  # The staircase starts with 230 drops.
_CASES = [each.case for each in TIMED]


def _over_vhost() -> list[Figure]:
    costs: dict[Case | None, list[float]] = {case: [] for case in (None, *_CASES)}
    if HAS_CORES:
        trees = build_stock(), build_patched()
        with ExitStack() as cleanup, progress("Repeating the EVS experiments over vhost-user"):
            stock = VhostSwitch(trees[0], cleanup, [PLAIN.case])
            patched = VhostSwitch(trees[1], cleanup, [*_CASES, STAIRCASE.case])  # Checks each once.
            sides = {
                case: partial((patched if case else stock).measure, case or PLAIN.case, _SECONDS)
                for case in costs
            }
            costs = {
                case: [run.cycles for run in runs]
                for case, runs in alternate(sides, _N_ROUNDS).items()
            }
    figures = [figure("vhost-user: unpatched forwarding", costs[None], "cycles a packet")]
    for case in _CASES:
        found = f"vhost-user: {case.name}", ratios(costs[case], costs[None]), "times its cycles"
        figures.append(at_most(*found, 1.6) if case is COMPARISON.case else figure(*found))
    return figures


def _over_namespaces(network: lab.Lab, cleanup: ExitStack) -> list[Figure]:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    post = partial(network.controller.api.request, "POST")

    def prepare(experiment: Experiment) -> partial[sockets.Run]:
        case = experiment.case
        for rule in experiment.rules:
            post("weir/stats/flowentry/add", rule.entry(case))
        cleanup.callback(
            post,
            "weir/stats/flowentry/delete",
            {"dpid": 1, "match": {"dl_type": 0x800, "nw_proto": 17, "tp_dst": case.port}},
        )
        host, port = (CONSUMER, CONSUMER_PORT) if case.is_redirected else (BROKER, case.port)
        consumer = sockets.bound(cleanup, network.hosts[host].udp_socket(), ("", port))
        producer = cleanup.enter_context(network.hosts[1].udp_socket())
        producer.connect((network.hosts[BROKER].address, case.port))
        return partial(sockets.measure, case, folder, (producer, consumer), _WINDOW)

    prepare(STAIRCASE)(0)
    runs = alternate({each.case: partial(prepare(each), _SECONDS) for each in TIMED}, _N_ROUNDS)
    rates = {case: [each.rate for each in found] for case, found in runs.items()}
    return [
        figure("namespaces: no event rule", rates[PLAIN.case], "packets/s"),
        *(
            figure(
                f"namespaces: {case.name}", ratios(rates[PLAIN.case], rates[case]), "times its time"
            )
            for case in _CASES[1:]
        ),
    ]


def run() -> list[Figure]:
    figures = _over_vhost()
    with lab.borrowed() as network, progress("Repeating the EVS experiments over namespaces"):
        with ExitStack() as cleanup:
            ways = Brokered(network, cleanup)
            packets = alternate(
                {each: partial(ways.packets_for_an_event, each) for each in (True, False)},
                _N_ROUNDS,
            )
        with ExitStack() as cleanup:
            figures += _over_namespaces(network, cleanup)
    saved = [100 - 100 * each for each in ratios(packets[True], packets[False])]
    return [*figures, figure("packets saved by bypassing the broker", saved, "%")]
