"""capacity, rule, rules, export, import and purge."""

import json
import sys

from weir_client.errors import WeirError
from weir_client.files.text import read_text

from .options import Arguments, Commands, add_onos, add_switch, command, faults_in, onos
from .output import print_json, print_table

_RULE_COMMANDS = ("add", "modify", "modify_strict", "delete", "delete_strict")


def _capacity(arguments: Arguments) -> None:
    """Set what stages may ask of a switch.  A limit that is not given is lifted."""
    capacity = {"eventsPerSecond": arguments.events_per_second, "stateBytes": arguments.state_bytes}
    onos(arguments).set_capacity(arguments.switch, capacity)
    if arguments.json:
        print_json(capacity)


def _rule(arguments: Arguments) -> None:
    """Add, modify or delete single rules."""
    given = arguments.entry
    is_text = given.lstrip().startswith("{")
    with faults_in("the entry" if is_text else given):
        onos(arguments).change_rules(arguments.verb, given if is_text else read_text(given))
    if arguments.json:
        print_json({})


def _rules(arguments: Arguments) -> None:
    """List a switch's single rules, with their counters."""
    rules = onos(arguments).rules(arguments.switch)
    if arguments.json:
        print_json(rules)
    else:
        print_table(
            ("name", "entry", "tests"),
            (
                (each["name"], json.dumps(each["entry"]), json.dumps(each["tests"]))
                for each in rules
            ),
        )


def _export(arguments: Arguments) -> None:
    """Print all that is configured, as JSON."""
    print_json(onos(arguments).configuration())


def _import(arguments: Arguments) -> None:
    """Apply what `export` has printed, as one change."""
    configuration = onos(arguments).configure(read_text(arguments.file), arguments.replace)
    if arguments.json:
        print_json(configuration)


def _purge(arguments: Arguments) -> None:
    """Remove all that is configured, with its state, and clean the switches."""
    if sys.stdin.isatty() and not arguments.yes:
        print("Remove all pipelines and their state? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise WeirError("Nothing was removed.")
    outcome = onos(arguments).purge()
    if arguments.json:
        print_json(outcome)
    else:
        for device in outcome["absent"]:
            print(f"{device} is cleaned when it connects.")


def add_commands(commands: Commands) -> None:
    capacity = command(commands, "capacity", _capacity)
    add_switch(capacity)
    capacity.add_argument("--events-per-second", metavar="N", type=int, default=0)
    capacity.add_argument("--state-bytes", metavar="N", type=int, default=0)
    rule = command(commands, "rule", _rule)
    rule.add_argument("verb", choices=_RULE_COMMANDS)
    rule.add_argument("entry", metavar="ENTRY", help="Ryu's JSON, or a file that holds it")
    rules = command(commands, "rules", _rules)
    add_switch(rules)
    export = command(commands, "export", _export)
    importing = command(commands, "import", _import)
    importing.add_argument("file", metavar="FILE")
    importing.add_argument("--replace", action="store_true", help="remove what it does not have")
    purge = command(commands, "purge", _purge)
    purge.add_argument("--yes", action="store_true", help="do not ask, even at a terminal")
    for parser in (capacity, rule, rules, export, importing, purge):
        add_onos(parser)
