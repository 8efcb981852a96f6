"""What the commands' parsers share."""

import argparse
import contextlib
import math
import os
from collections.abc import Callable, Iterator
from typing import TypeAlias

from weir_client.errors import WeirError
from weir_client.onos import LAB_URL, Onos, Refusal

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Arguments: TypeAlias = argparse.Namespace


def command(
    commands: Commands, name: str, run: Callable[[Arguments], int | None], text: str = ""
) -> argparse.ArgumentParser:
    """Adds a command, whose help is by default the docstring of the function that runs it."""
    text = text or run.__doc__ or ""
    parser = commands.add_parser(name, help=text.splitlines()[0], description=text)
    parser.set_defaults(run=run)
    return parser


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")


def add_onos(parser: argparse.ArgumentParser) -> None:
    """Adds the options of a command that talks to ONOS."""
    add_json(parser)
    parser.add_argument(
        "--url",
        default=os.environ.get("WEIR_URL", LAB_URL),
        help="of ONOS (default: $WEIR_URL, or the lab's)",
    )
    parser.add_argument(
        "--user",
        metavar="USER:PASSWORD",
        default=os.environ.get("WEIR_USER"),
        help="default: $WEIR_USER, or onos:rocks",
    )


def add_switch(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("switch", metavar="SWITCH", help="such as s3 or of:0000000000000003")


def onos(arguments: Arguments) -> Onos:
    return Onos(arguments.url, arguments.user)


def amount(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


@contextlib.contextmanager
def faults_in(file: str) -> Iterator[None]:
    """Names the file in a refusal that points into it."""
    try:
        yield
    except Refusal as refusal:
        if refusal.line:
            raise WeirError(f"{file}, {refusal}") from None
        raise
