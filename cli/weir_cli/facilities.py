"""processor, slice, tunnel, their lists, and actions."""

import argparse
import json
from typing import Any

from weir_client.errors import WeirError

from .options import Arguments, Commands, add_onos, command, onos
from .output import print_json, print_table, short

# For each kind, its options: the key in a configuration, the flag, the type and the help.
_SETTINGS: dict[str, list[tuple[str, str, type, str]]] = {
    "processor": [
        ("function", "--function", str, "what it does; processors with the same one are replicas"),
        ("address", "--address", str, "its IP address and UDP port"),
        ("capacity", "--capacity", int, "events a second (default: 100000)"),
        ("access", "--access", str, "reads, rewrites (the default) or drops"),
        ("format", "--format", str, "json (the default) or csv"),
    ],
    "slice": [
        ("ports", "--port", str, "one that it owns, such as s1/2; repeat it for more"),
        ("vlans", "--vlan", int, "one that it owns; repeat it for more"),
        ("operators", "--operators", int, "its quota of operators"),
        ("stateBytes", "--state-bytes", int, "its quota of state"),
        ("bitsPerSecond", "--bits-per-second", int, "what its hosts may send into one switch"),
    ],
    "tunnel": [
        ("from", "--from", str, "a port with remote_ip=flow, such as s1/100"),
        ("fromAddress", "--from-address", str, "that switch's IPv4 address"),
        ("to", "--to", str, "such a port of another switch"),
        ("toAddress", "--to-address", str, "that switch's IPv4 address"),
        ("mtu", "--mtu", int, "of the network between them (default: 1500)"),
        ("cost", "--cost", int, "as a link's (default: 1)"),
    ],
}
_LISTS = ("ports", "vlans")
_SUMMARIES = {
    "processor": "Register a program that pipelines can send their rows to.",
    "slice": "Set apart ports or VLANs, with addresses and names of their own.",
    "tunnel": "Link two switches over an IP network, or re-point such a link.",
}


def _print(statuses: list[Any]) -> None:
    def settings(each: Any) -> str:
        pairs = each["settings"].items()
        words = (f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in pairs)
        return short(" ".join(words).replace('"', ""))

    print_table(
        ("name", "state", "settings", "detail", "pipelines"),
        (
            (
                each["name"],
                "up" if each["up"] else "down",
                settings(each),
                short(each["detail"]),
                ", ".join(each["pipelines"]),
            )
            for each in statuses
        ),
    )


def _list(arguments: Arguments) -> None:
    (print_json if arguments.json else _print)(onos(arguments).facilities(arguments.kind))


def _change(arguments: Arguments) -> None:
    given = {key: getattr(arguments, key) for key, *_ in _SETTINGS[arguments.kind]}
    settings = {key: value for key, value in given.items() if value is not None}
    if not arguments.remove:
        status = onos(arguments).set_facility(arguments.kind, arguments.name, settings)
        print_json(status) if arguments.json else _print([status])
    elif settings:
        raise WeirError("--remove takes no settings.")
    else:
        onos(arguments).remove_facility(arguments.kind, arguments.name)
        if arguments.json:
            print_json({"name": arguments.name, "state": "removed"})


def _actions(arguments: Arguments) -> None:
    """List the flows that results have acted on, while that lasts."""
    actions = onos(arguments).actions()
    header = ("pipeline", "statement", "action", "flow", "until")
    if arguments.json:
        print_json(actions)
    else:
        print_table(header, ([each[key] for key in header] for each in actions))


def _add_settings(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("name", metavar="NAME", help="what has this name is replaced")
    parser.add_argument("--remove", action="store_true", help="remove it")
    for key, flag, convert, text in _SETTINGS[kind]:
        action = "append" if key in _LISTS else "store"
        metavar = "N" if convert is int else flag.split("-")[-1].upper()
        parser.add_argument(flag, dest=key, type=convert, action=action, metavar=metavar, help=text)


def add_commands(commands: Commands) -> None:
    for kind, summary in _SUMMARIES.items():
        change = command(commands, kind, _change, summary)
        _add_settings(change, kind)
        for parser in change, command(commands, f"{kind}s", _list, f"List the {kind}s."):
            parser.set_defaults(kind=kind)
            add_onos(parser)
    add_onos(command(commands, "actions", _actions))
