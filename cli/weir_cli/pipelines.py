"""apply, remove, show, list and stats."""

import sys
from pathlib import Path
from typing import Any

from weir_build.steps import say
from weir_client.files.text import read_text

from .options import Arguments, Commands, add_onos, command, faults_in, onos
from .output import print_json, print_table, printable
from .placement import print_explanation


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
        reply = onos(arguments).apply(
            name, read_text(arguments.file), arguments.dry_run, arguments.if_version
        )
    if arguments.json:
        print_json(reply)
    elif arguments.dry_run:
        print_explanation(reply)
    else:
        print(printable(f"{name}: {_state(reply)}"))
    return int(reply.get("state") == "failed")


def _remove(arguments: Arguments) -> None:
    """Remove a pipeline."""
    onos(arguments).remove(arguments.name, arguments.if_version)
    if arguments.json:
        print_json({"name": arguments.name, "state": "removed"})


def _show(arguments: Arguments) -> None:
    """Print a pipeline's text."""
    epl = onos(arguments).epl(arguments.name)
    if arguments.json:
        print_json({"name": arguments.name, "epl": epl})
    elif sys.stdout.isatty():
        print("\n".join(printable(line.expandtabs()) for line in epl.splitlines()))
    else:
        sys.stdout.buffer.write(epl.encode())


def _list(arguments: Arguments) -> None:
    """List the pipelines."""
    pipelines = onos(arguments).pipelines()
    if arguments.json:
        print_json(pipelines)
    elif not pipelines:
        say("There is no pipeline.  Add one with `./weir apply FILE.epl`.")
    else:
        print_table(
            ("name", "version", "sources", "sinks", "switches", "state"),
            (
                (
                    each["name"],
                    each["version"],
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
    apply.add_argument("--dry-run", action="store_true", help="refuse or explain; deploy nothing")
    remove = command(commands, "remove", _remove)
    remove.add_argument("name", metavar="NAME")
    for parser in (apply, remove):
        parser.add_argument("--if-version", metavar="V", help="refuse unless `list` still shows it")
    show = command(commands, "show", _show)
    show.add_argument("name", metavar="NAME")
    listing = command(commands, "list", _list)
    stats = command(commands, "stats", _stats)
    stats.add_argument("name", metavar="NAME", nargs="?")
    for parser in (apply, remove, show, listing, stats):
        add_onos(parser)
