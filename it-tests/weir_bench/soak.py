"""An hour of events with ever new keys, and of changes and moves.  Memory must stay flat."""

import re
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from weir_build import java
from weir_build.steps import progress, say
from weir_client.errors import WeirError
from weir_client.waiting import wait_until
from weir_lab import lab

from . import sockets
from .figures import Figure, at_most, figure
from .steady import Producer, Receiver

_SECONDS = 3600
_N_SAMPLES = 60
_CHANGE_SECONDS = 10
_RATE = 1000
_NAME = "bench-soak"
_PIPELINE = """
@Source(address = '10.0.0.251:9877', virtual = true) @public create schema Soak(n long, k string);
@Sink(address = '10.0.0.3:9000', format = 'csv') select count(*) as c from Soak#time_batch(1 sec);
@State(idle = '5 sec', checkpoint = '10 sec') @Sink(address = '10.0.0.2:9000')
select k, max(n) as m from Soak#groupwin(k)#length(5) group by k having max(n) % 100 = 0;
@Sink(address = '10.0.0.2:9000') select a.n as n
from pattern [every a=Soak(n % 10 = 0) -> b=Soak(n = a.n + 500) where timer:within(2 sec)]
"""
_GUEST = "@Sink(address = '10.0.0.2:9000') select sum(n) as s from Soak(n % 99 = 0)#length({})"


def _switch_megabytes(network: lab.Lab) -> float:
    pids = (each.pid("ovs-vswitchd") for each in network.switches.values())
    statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
    return sum(map(int, re.findall(r"^RssAnon:\s+(\d+)", statuses, re.M))) / 1024


def _heap_megabytes(network: lab.Lab) -> float:
    """The histogram collects all garbage first."""
    onos = network.controller
    histogram = onos.run(java.home() / "bin/jcmd", str(onos.pid("onos")), "GC.class_histogram")
    return int(histogram.split()[-1]) / 2**20


def _change(network: lab.Lab, number: int) -> None:
    api = network.controller.api
    api.apply(f"{_NAME}-{number}", _GUEST.format(number + 1))
    api.rates()
    api.samples(_NAME)
    homes = api.request("GET", f"weir/v1/pipelines/{_NAME}")["switches"]
    for drained in (True, False):
        api.set_drained(homes[number % len(homes)], drained)
    api.remove(f"{_NAME}-{number}")


def _growth(name: str, samples: list[float]) -> list[Figure]:
    """Compares the last quarter with the second.  The first is for warming up."""
    quarter = len(samples) // 4
    early, late = median(samples[quarter : 2 * quarter]), median(samples[-quarter:])
    return [
        at_most(f"{name} at the end", late / early, "times that of the second quarter", 1.05),
        figure(name, samples[quarter:], "MB"),
    ]


def run() -> list[Figure]:
    switches, heaps = [], []
    with lab.borrowed("line") as network, ExitStack() as cleanup, progress("Soaking (an hour)"):
        network.controller.api.apply(_NAME, _PIPELINE)
        cleanup.callback(network.controller.api.remove, _NAME)
        sockets.bound(cleanup, network.hosts[2].udp_socket(), ("", 9000))
        counts = cleanup.enter_context(closing(Receiver(network.hosts[3], 9000)))
        to = ("10.0.0.251", 9877)
        with closing(Producer(network.hosts[1], to, lambda n: f"{n},k{n // 3}", _RATE)) as producer:
            n_changes = _SECONDS // _CHANGE_SECONDS
            for number in range(n_changes):
                time.sleep(max(0, (number * _CHANGE_SECONDS) - len(producer.times) / _RATE))
                _change(network, number)
                if number % (n_changes // _N_SAMPLES) == 0:
                    switches.append(_switch_megabytes(network))
                    heaps.append(_heap_megabytes(network))
                    say(f"{switches[-1]:.1f} MB in the switches, {heaps[-1]:.1f} MB in ONOS")
        wait_until(lambda: sum(counts.numbers()) >= len(producer.times), 30, "Events were lost.")
        if sum(counts.numbers()) != len(producer.times):
            raise WeirError("Events were counted twice.")
    return _growth("the switches' memory", switches) + _growth("ONOS's live heap", heaps)
