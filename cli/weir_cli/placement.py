"""explain, drain, undrain, switches and moves."""

from pathlib import Path
from typing import Any

from weir_build.steps import say
from weir_client.files.text import read_text

from .options import Arguments, Commands, add_onos, add_switch, command, faults_in, onos
from .output import print_json, print_table, printable, short


def _way(links: list[list[str]]) -> str:
    """Writes a path as s1>s2>s3, and a tree as several of those."""
    text, last = "", None
    for start, end in links:
        text += f">{end}" if start == last else f" {start}>{end}"
        last = end
    return short(text.strip())


def print_explanation(plan: Any) -> None:
    print_table(
        ("stage", "on", "events/s", "operators"),
        (
            (
                stage["name"],
                short(" ".join(stage["devices"])) or "nowhere",
                f"{stage['demand']['eventsPerSecond']:,}" if stage["name"] != "egress" else "",
                " ".join(each["kind"] for each in stage["operators"]),
            )
            for stage in plan["stages"]
        ),
    )
    if plan["chain"]:
        print()
        print_table(
            ("statement", "chain", "runs", "on", "standby"),
            (
                (
                    each["statement"],
                    each["name"],
                    "beside" if each["parallel"] else "in line",
                    ", ".join(each["replicas"]),
                    each["standby"],
                )
                for each in plan["chain"]
            ),
        )
    print()
    print_table(
        ("from", "to", "bytes/s", "way"),
        (
            (each["from"], each["to"], f"{each['bytesPerSecond']:,}", _way(each["links"]))
            for each in plan["paths"]
        ),
    )
    traffic = plan["traffic"]
    basis = "measured" if traffic["measured"] else "estimated"
    print(f"\nBytes a second times link cost, {basis}: {traffic['weir']:,} with Weir,", end=" ")
    print(f"and {traffic['broker']:,} to a broker beside the receiver.")
    if plan["trouble"]:
        print(printable(f"But {plan['trouble']}."))


def _explain(arguments: Arguments) -> None:
    """Show where a pipeline would run or runs, and its traffic beside that to a broker."""
    given = arguments.pipeline
    if given == "-" or given.lower().endswith(".epl") or "/" in given or Path(given).is_file():
        with faults_in(given):
            plan = onos(arguments).explain(arguments.name or Path(given).stem, read_text(given))
    else:
        plan = onos(arguments).explain(given)
    (print_json if arguments.json else print_explanation)(plan)


def _drain(arguments: Arguments) -> None:
    """Move every stage off a switch without loss, and keep the switch free of them."""
    onos(arguments).set_drained(arguments.switch, True)
    if arguments.json:
        print_json({"switch": arguments.switch, "drained": True})


def _undrain(arguments: Arguments) -> None:
    """Let a switch hold stages again."""
    onos(arguments).set_drained(arguments.switch, False)
    if arguments.json:
        print_json({"switch": arguments.switch, "drained": False})


def _use(switch: Any, key: str) -> str:
    limit = switch["capacity"][key]
    return f"{switch['used'][key]:,}" + (f"/{limit:,}" if limit else "")


def _state(switch: Any) -> str:
    if not switch["connected"]:
        return "not connected"
    return "unpatched" if not switch["patched"] else "drained" if switch["drained"] else "ready"


def _switches(arguments: Arguments) -> None:
    """List the switches, with their stages and their use of capacity."""
    switches = onos(arguments).network()["switches"]
    if arguments.json:
        print_json(switches)
        return
    print_table(
        ("switch", "state", "events/s", "state bytes", "stages"),
        (
            (
                short(each["device"]),
                _state(each),
                _use(each, "eventsPerSecond"),
                _use(each, "stateBytes"),
                "; ".join(each["stages"]),
            )
            for each in switches
        ),
    )


def _moves(arguments: Arguments) -> None:
    """List the latest moves of stages, with their reasons."""
    moves = onos(arguments).moves()
    if arguments.json:
        print_json(moves)
    elif not moves:
        say("No stage has moved.")
    else:
        print_table(
            ("time", "pipelines", "stage", "way", "outcome", "reason"),
            (
                (
                    each["time"],
                    ", ".join(each["pipelines"]),
                    each["stage"],
                    _way([[each["from"], each["to"]]]),
                    each["outcome"],
                    short(each["reason"]),
                )
                for each in moves
            ),
        )


def add_commands(commands: Commands) -> None:
    explain = command(commands, "explain", _explain)
    explain.add_argument("pipeline", metavar="FILE.epl|NAME")
    explain.add_argument("--name", help="the pipeline that the file would replace")
    add_onos(explain)
    for name, run in (("drain", _drain), ("undrain", _undrain)):
        parser = command(commands, name, run)
        add_switch(parser)
        add_onos(parser)
    add_onos(command(commands, "switches", _switches))
    add_onos(command(commands, "moves", _moves))
