"""apply, remove, list and stats."""

from pathlib import Path
from typing import Any

from weir_build.steps import say
from weir_client.files.text import read_text

from .options import Arguments, Commands, add_onos, command, faults_in, onos
from .output import print_json, print_table, printable


def _state(pipeline: Any) -> str:
    state = f"{pipeline['state']}{': ' if pipeline['detail'] else ''}{pipeline['detail']}"
    gaps = (f" (gap at {each['time']}: {each['reason']})" for each in pipeline["gaps"])
    return state + next(gaps, "")


def _some(items: list[str]) -> str:
    shown = 3
    return ", ".join(items[:shown]) + (f" and {len(items) - shown} more" if items[shown:] else "")


def _apply(arguments: Arguments) -> int:
    """Create or replace a pipeline, and wait until the switches run it."""
    name = Path(arguments.file).stem if arguments.name is None else arguments.name
    with faults_in(arguments.file):
        pipeline = onos(arguments).apply(name, read_text(arguments.file))
    if arguments.json:
        print_json(pipeline)
    else:
        print(printable(f"{name}: {_state(pipeline)}"))
    return int(pipeline["state"] == "failed")


def _remove(arguments: Arguments) -> None:
    """Remove a pipeline."""
    onos(arguments).remove(arguments.name)
    if arguments.json:
        print_json({"name": arguments.name, "state": "removed"})


def _list(arguments: Arguments) -> None:
    """List the pipelines."""
    pipelines = onos(arguments).pipelines()
    if arguments.json:
        print_json(pipelines)
    elif not pipelines:
        say("There is no pipeline.  Add one with `./weir apply FILE.epl`.")
    else:
        print_table(
            ("name", "sources", "sinks", "switches", "state"),
            (
                (
                    each["name"],
                    _some(each["sources"]),
                    _some(each["sinks"]),
                    len(each["switches"]),
                    _state(each),
                )
                for each in pipelines
            ),
        )


def _counted(counters: dict[str, int]) -> str:
    """Shows use against a limit as 5/100."""
    return " ".join(
        f"{name}={value}" + (f"/{counters[f'max_{name}']}" if f"max_{name}" in counters else "")
        for name, value in counters.items()
        if not name.startswith("max_")
    )


def print_stats(stats: Any) -> None:
    """Prints each operator once, with the sums of its counters on all switches."""
    sums: dict[tuple[str, ...], dict[str, int]] = {}
    for operator in stats["operators"]:
        counters = sums.setdefault(
            tuple(operator[key] for key in ("id", "pipeline", "kind", "name")), {}
        )
        for name, value in operator["counters"].items():
            counters[name] = counters.get(name, 0) + value
    main = ("in", "passed", "filtered")
    print_table(
        ("pipeline", "operator", "for", *main, "other counters"),
        (
            (*key[1:], *(counters.pop(name, 0) for name in main), _counted(counters))
            for key, counters in sums.items()
        ),
    )
    for port in stats["ports"]:
        print(f"Port {port['port']} of {port['device']}: {_counted(port['counters'])}")
    for device in stats["silent"]:
        say(f"{device} does not answer, so its counters are missing.")


def _stats(arguments: Arguments) -> None:
    """Show the counters of one pipeline's operators, or of all."""
    stats = onos(arguments).stats(arguments.name)
    (print_json if arguments.json else print_stats)(stats)


def add_commands(commands: Commands) -> None:
    apply = command(commands, "apply", _apply)
    apply.add_argument("file", metavar="FILE.epl")
    apply.add_argument("--name", help="the pipeline's name (default: the file's)")
    remove = command(commands, "remove", _remove)
    remove.add_argument("name", metavar="NAME")
    listing = command(commands, "list", _list)
    stats = command(commands, "stats", _stats)
    stats.add_argument("name", metavar="NAME", nargs="?")
    for parser in (apply, remove, listing, stats):
        add_onos(parser)
