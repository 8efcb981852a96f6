"""bench."""

import dataclasses
import importlib

from .options import Arguments, Commands, add_json, command
from .output import print_json, print_table

_BENCHMARKS = ("switch", "controller", "state", "placement", "moves")
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def _bench(arguments: Arguments) -> None:
    """Measure speed.  Each ratio comes from one run on this machine."""
    names = [arguments.name] if arguments.name else _BENCHMARKS
    figures = [
        figure for name in names for figure in importlib.import_module(f"weir_bench.{name}").run()
    ]
    if arguments.json:
        print_json([dataclasses.asdict(figure) for figure in figures])
    else:
        print_table(
            ("figure", "value", "target", ""),
            (
                (each.name, f"{each.value:.4g} {each.unit}", each.target or "", _VERDICTS[each.met])
                for each in figures
            ),
        )


def add_commands(commands: Commands) -> None:
    parser = command(commands, "bench", _bench)
    parser.add_argument("name", nargs="?", choices=_BENCHMARKS, help="default: all")
    add_json(parser)
