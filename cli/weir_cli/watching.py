"""trace, tail, top and notices."""

import itertools
import json
import math
import sys
import time
from typing import Any

from weir_build.steps import say

from .options import Arguments, Commands, add_onos, amount, command, count, onos
from .output import print_json, print_table, printable, short

_POLL_SECONDS = 0.5
_CLEAR_SCREEN = "\033[H\033[2J"


def _trace(arguments: Arguments) -> None:
    """Show what an event would do in a pipeline now, without touching live state."""
    event, is_hex = arguments.event, arguments.hex
    if event == "-":
        event, is_hex = sys.stdin.read() if is_hex else sys.stdin.buffer.read().hex(), True
    trace = onos(arguments).trace(
        arguments.name, event, hex=is_hex, producer=arguments.producer, source=arguments.source
    )
    if arguments.json:
        print_json(trace)
        return
    print_table(
        ("stage", "on", "operator", "for", "verdict", "gives"),
        (
            (
                each["stage"],
                short(each["device"]),
                each["kind"],
                each["name"],
                each["verdict"],
                ", ".join(each["rows"]),
            )
            for each in trace["steps"]
        ),
    )
    print()
    for each in trace["deliveries"]:
        print(printable(f"To {each['to']}: {each['text']}"))
    for sentence in (trace["end"], *trace["caveats"]):
        print(printable(short(sentence)))


def _tail(arguments: Arguments) -> None:
    """Print a live sample of a stream, until Ctrl-C.

    Each switch gives at most 20 rows every half second.
    """
    api, left = onos(arguments), arguments.count
    deadline = time.monotonic() + arguments.timeout
    samples = api.samples(arguments.name, arguments.stream)
    say(f"Sampling {arguments.stream or 'the last statement'}.")
    after = 0
    while True:
        for each in samples:
            line = printable(f"{each['time']}  {short(each['device'])}  {each['text']}")
            print(json.dumps(each) if arguments.json else line, flush=True)
            after, left = each["number"], left - 1
            if not left:
                return
        if time.monotonic() > deadline:
            return
        time.sleep(_POLL_SECONDS)
        samples = api.samples(arguments.name, arguments.stream, after)


def _saved(traffic: Any) -> str:
    return f"{1 - traffic['weir'] / traffic['broker']:.0%}" if traffic["broker"] else ""


def _top(arguments: Arguments) -> None:
    """Show live rates each second, the busiest pipeline first, until Ctrl-C."""
    keys = ("eventsPerSecond", "rowsPerSecond", "dropsPerSecond")
    for done in range(arguments.count) if arguments.count else itertools.count():
        time.sleep(1 if done else 0)
        rates = onos(arguments).rates()
        if arguments.json:
            print(json.dumps(rates), flush=True)
            continue
        print(_CLEAR_SCREEN if sys.stdout.isatty() and not arguments.count else "", end="")
        print_table(
            ("pipeline", "events/s", "rows/s", "drops/s", "traffic saved"),
            (
                (each["name"], *(f"{each[key]:,}" for key in keys), _saved(each["traffic"]))
                for each in sorted(rates["pipelines"], key=lambda each: -each["eventsPerSecond"])
            ),
        )
        sys.stdout.flush()


def _notices(arguments: Arguments) -> None:
    """List the latest moves and changes of state."""
    notices = onos(arguments).notices()
    if arguments.json:
        print_json(notices)
        return
    print_table(
        ("time", "kind", "pipelines", "detail"),
        (
            (each["time"], each["kind"], ", ".join(each["pipelines"]), short(each["detail"]))
            for each in notices
        ),
    )


def add_commands(commands: Commands) -> None:
    trace = command(commands, "trace", _trace)
    trace.add_argument("name", metavar="NAME")
    trace.add_argument("event", metavar="EVENT", help="the payload, or - for standard input")
    trace.add_argument("--from", dest="producer", default="", help="an IP address, or a switch")
    trace.add_argument("--to", dest="source", default="", help="if there are several sources")
    trace.add_argument("--hex", action="store_true", help="the event is hexadecimal digits")
    tail = command(commands, "tail", _tail)
    tail.add_argument("name", metavar="NAME")
    tail.add_argument(
        "stream",
        metavar="STREAM",
        nargs="?",
        default="",
        help="a source's address, a stream or a statement (default: the last statement)",
    )
    tail.add_argument("-n", "--count", type=count, default=math.inf, help="end after so many rows")
    tail.add_argument("--timeout", type=amount, default=math.inf, help="end after so many seconds")
    top = command(commands, "top", _top)
    top.add_argument("-n", "--count", type=count, help="end after so many readings")
    for parser in (trace, tail, top, command(commands, "notices", _notices)):
        add_onos(parser)
