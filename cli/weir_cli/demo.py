"""demo."""

import contextlib
import os
import random
from collections.abc import Iterator

from weir_build.steps import ROOT
from weir_client import udp
from weir_client.errors import WeirError
from weir_client.onos import Refusal, total
from weir_lab import lab
from weir_lab.trial import Run

from .options import Arguments, Commands, command
from .pipelines import print_stats

_EXAMPLE = ROOT / "examples/overheating.epl"
_EXAMPLE_SINK = "10.0.0.3:9000"
_SOURCE = ("10.0.0.100", 9877)
_LIMIT = 100
_SENSORS = 20
_SECONDS = 1000
_SHOWN = 5
_FRAME_OVERHEAD = 14 + udp.HEADERS


def _readings() -> Iterator[tuple[int, int, float]]:
    """Machines idle at about 80 degrees, and now and then one runs hot."""
    noise = random.Random(1)
    heat = [0.0] * _SENSORS
    for second in range(_SECONDS):
        for sensor in range(_SENSORS):
            heat[sensor] = heat[sensor] * 0.9 + (35 if noise.random() < 0.002 else 0)
            yield (
                sensor,
                1_700_000_000_000 + second * 1000,
                round(noise.gauss(80, 3) + heat[sensor], 1),
            )


def _wire_bytes(stats: object, kind: str) -> int:
    return total(stats, kind, "bytes") + _FRAME_OVERHEAD * total(stats, kind, "datagrams")


def _demo(_arguments: Arguments) -> None:
    """Install and build what is missing, and run an example from end to end."""
    name = f"demo-{os.getpid()}"
    readings = list(_readings())
    rows: list[bytes] = []
    with (
        lab.borrowed("line") as network,
        contextlib.closing(Run(network, name, rows.append)) as run,
    ):
        epl = _EXAMPLE.read_text()
        print(f"\nApplying {_EXAMPLE.relative_to(ROOT)}:\n\n{epl}")
        try:
            network.controller.api.apply(
                name, epl.replace(_EXAMPLE_SINK, "{}:{}".format(*run.sink))
            )
            print(f"h1 sends {len(readings):,} generated readings, one in each UDP datagram.")
            run.send(("{},{},{}\n".format(*each).encode(), _SOURCE) for each in readings)
            stats = run.settle()
        finally:
            with contextlib.suppress(Refusal):
                network.controller.api.remove(name)

    print(f"h3 received {len(rows)} rows.  The first are:\n")
    print(b"".join(rows[:_SHOWN]).decode())
    print_stats(stats)
    expected = sum(value > _LIMIT for _, _, value in readings)
    if len(rows) != expected:
        raise WeirError(
            f"The data has {expected} readings above {_LIMIT}, but {len(rows)} arrived."
        )
    sent, delivered = _wire_bytes(stats, "source"), _wire_bytes(stats, "encode")
    print(f"\nThat is every reading above {_LIMIT}.  {sent:,} bytes entered the first switch")
    print(f"and {delivered:,} left it: {1 - delivered / sent:.1%} of the traffic was saved.")
    print("\nNext, try a query on your own file: ./weir try FILE.epl DATA.csv")


def add_commands(commands: Commands) -> None:
    command(commands, "demo", _demo)
