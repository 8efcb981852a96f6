"""Parses the command line, and turns each failure into a sentence."""

import argparse
import os
import signal
import sys

from weir_build.steps import IS_ARCHIVE
from weir_client.errors import WeirError

from . import configuration, demo, facilities, lab, pipelines, placement, traffic, trial, watching
from .output import printable

_SIGNALLED = 128


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="weir", description="Complex event processing inside the switch."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    operating = (pipelines, placement, watching, configuration, facilities)
    for module in (demo, trial, lab, *operating, traffic):
        module.add_commands(commands)
    if not IS_ARCHIVE:  # These need the sources.
        from . import bench, building, checks

        for module in (building, checks, bench):
            module.add_commands(commands)
    return parser


def _leave(number: int, _frame: object) -> None:
    """Unwinds as Ctrl-C does, so that whatever is temporary goes."""
    raise SystemExit(_SIGNALLED + number)


def main() -> int:
    parser = _parser()
    if len(sys.argv) == 1:
        parser.print_help()
        return 0
    arguments = parser.parse_args()
    os.environ["PATH"] = os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin"
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _leave)
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _SIGNALLED + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _SIGNALLED + signal.SIGPIPE
    except (WeirError, OSError) as error:
        print(f"weir: {printable(str(error))}", file=sys.stderr)
        return 1
    return status
