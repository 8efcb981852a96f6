"""What a query over packets costs the switch, and how soon its result acts on a flow."""

import json
import os
from collections import Counter
from contextlib import ExitStack, closing
from functools import partial

from weir_build.steps import ROOT, progress
from weir_build.switch import build_patched
from weir_client.errors import WeirError
from weir_client.files.pcap import read_capture
from weir_client.waiting import wait_until
from weir_lab import lab

from . import sockets
from .cases import FLOW_COUNTER, FLOWS_FORWARDED, N_FLOWS, REPORTS, RESULT_TABLE
from .figures import Figure, alternate, at_least, at_most, ratios
from .scrubber import Scrubber
from .steady import Producer
from .switch import describe, rates
from .vhost import HAS_CORES, Run, VhostSwitch

_N_ROUNDS = 7
_REPORT_PORT = 3
_NAME = f"bench-{os.getpid()}"


def _check_reports(switch: VhostSwitch) -> None:
    """Every flow has had the same share of the packets."""

    def are_right() -> bool:
        packets: Counter[tuple[str, int]] = Counter()
        try:
            datagrams, _ = read_capture("reports", (switch.folder / "reports.pcap").read_bytes())
        except WeirError:
            return False  # The switch is writing.
        for line in b"".join(each.payload for each in datagrams).splitlines():
            row = json.loads(line)
            packets[row["src"], row["srcPort"]] += row["packets"]
        share = switch.counters(FLOW_COUNTER, 1)["in"] / N_FLOWS
        return len(packets) == N_FLOWS and set(packets.values()) == {share}

    with switch.running():
        wait_until(are_right, 20, "The benchmark's flow counter has wrong counts.")


def _costs() -> list[Figure]:
    cases = FLOWS_FORWARDED, FLOW_COUNTER
    runs: dict[str, list[Run]] = {case.name: [] for case in cases}
    if HAS_CORES:
        tree = build_patched()
        with ExitStack() as cleanup, progress("Measuring the flow counter"):

            def add_reports(switch: VhostSwitch) -> None:
                device = f"net_pcap0,tx_pcap={switch.folder}/reports.pcap"
                switch.add_port(_REPORT_PORT, f"type=dpdk options:dpdk-devargs={device}")
                match = f"table={RESULT_TABLE},priority=65535,ip,nw_dst={REPORTS}"
                switch.run("ovs-ofctl", "add-flow", "br0", f"{match},actions={_REPORT_PORT}")

            switch = VhostSwitch(tree, cleanup, cases, add_reports)
            runs = alternate(
                {case.name: partial(switch.measure, case) for case in cases}, _N_ROUNDS
            )
            _check_reports(switch)
    found = ratios(rates(runs[FLOW_COUNTER.name]), rates(runs[FLOWS_FORWARDED.name]))
    return [
        at_least(FLOW_COUNTER.name, found, "of plain forwarding", 0.8),
        *(each for name, its_runs in runs.items() for each in describe(name, its_runs)),
    ]


def _time_to_detour(network: lab.Lab, scrubber: Scrubber) -> float:
    """Counts from the first packet of the flood, so it includes the wait for the batch's end."""
    scrubber.first_time = None
    to = (network.hosts[2].address, 9000)
    with closing(Producer(network.hosts[1], to, str, 5000)) as flood:
        wait_until(lambda: scrubber.first_time, 10, "The flood takes no detour.")
    wait_until(lambda: not network.controller.api.actions(), 20, "The detour does not end.")
    return ((scrubber.first_time or 0) - flood.times[0]) * 1000


def _detours() -> list[float]:
    with lab.borrowed() as network, ExitStack() as cleanup, progress("Measuring detours"):
        api = network.controller.api
        sockets.bound(cleanup, network.hosts[2].udp_socket(), ("", 9000))
        scrubber = cleanup.enter_context(closing(Scrubber(network.hosts[3])))
        api.set_facility("processor", _NAME, scrubber.settings)
        cleanup.callback(api.remove_facility, "processor", _NAME)
        api.apply(_NAME, (ROOT / "examples/packets/scrub.epl").read_text())
        cleanup.callback(api.remove, _NAME)
        return [_time_to_detour(network, scrubber) for _ in range(_N_ROUNDS)]


def run() -> list[Figure]:
    return [*_costs(), at_most("from a flood's start to its detour", _detours(), "ms", 500)]
