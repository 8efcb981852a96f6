"""bench."""

import dataclasses
import importlib
from pathlib import Path

from weir_bench import chart
from weir_bench.figures import Figure

from .options import Arguments, Commands, add_json, command
from .output import print_json, print_table

_BENCHMARKS = (
    "switch",
    "peers",
    "evs",
    "controller",
    "state",
    "placement",
    "moves",
    "chains",
    "packets",
)
_LONG = ("soak",)
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def _cells(figure: Figure) -> tuple[str, ...]:
    return (
        figure.name,
        "not measured" if figure.value is None else f"{figure.value:.4g} {figure.unit}",
        "{:.3g} to {:.3g}".format(*figure.spread) if figure.spread else "",
        figure.target or "",
        _VERDICTS[figure.met],
    )


def _bench(arguments: Arguments) -> None:
    """Measure speed.  Each ratio comes from one run on this machine."""
    figures: list[Figure] = []
    for name in [arguments.name] if arguments.name else _BENCHMARKS:
        found = importlib.import_module(f"weir_bench.{name}").run()
        figures += found
        if arguments.charts:
            chart.draw(found, arguments.charts / f"bench-{name}.svg")
    if arguments.json:
        print_json([dataclasses.asdict(figure) for figure in figures])
    else:
        print_table(("figure", "value", "spread", "target", ""), map(_cells, figures))


def add_commands(commands: Commands) -> None:
    parser = command(commands, "bench", _bench)
    parser.add_argument(
        "name", nargs="?", choices=_BENCHMARKS + _LONG, help="default: all but soak"
    )
    parser.add_argument("--charts", metavar="FOLDER", type=Path, help="also draw the ratios")
    add_json(parser)
