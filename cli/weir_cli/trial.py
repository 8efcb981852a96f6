"""try."""

import contextlib
import os
import sys
import time
from collections import Counter
from typing import Any

from weir_build.steps import say
from weir_client import udp
from weir_client.errors import WeirError
from weir_client.files import pcap
from weir_client.files.text import decode, read_bytes, read_text
from weir_client.onos import Refusal, total
from weir_lab import lab
from weir_lab.trial import Run

from . import inputs
from .options import Arguments, Commands, amount, command, faults_in

_SOURCE_ADDRESS = "10.0.0.253"
_USUAL_PAYLOAD = 1400
_POLL_SECONDS = 0.02


def _print_rows(payload: bytes) -> None:
    sys.stdout.buffer.write(payload)


def _datagrams(name: str, data: bytes, trial: Any, port: int, size: int) -> list[tuple[bytes, int]]:
    if not pcap.is_capture(data):
        records = inputs.schema_records(
            name, decode(name, data), trial["schemas"], trial["needed"], size
        )
        return [
            (b"".join(batch), port) for batch in udp.pack(records, len(records), _USUAL_PAYLOAD)
        ]
    datagrams = inputs.route_capture(name, inputs.datagrams_of(name, data), trial["ports"])
    if any(len(payload) > size for payload, _ in datagrams):
        raise WeirError(
            f"{name} has a datagram of more than {size} bytes, which the lab would fragment."
        )
    return datagrams


def _report(stats: Any) -> int:
    """Returns the exit status.  Records that are of no schema are no failure."""
    say(f"{total(stats, 'source', 'in')} events in, {total(stats, 'encode', 'passed')} rows out.")
    drops: Counter[str] = Counter()
    for operator in stats["operators"]:
        if operator["kind"] != "decode":  # Its source counts the same records.
            drops.update(
                {name: n for name, n in operator["counters"].items() if name.startswith("drop_")}
            )
        if lost := operator["counters"].get("lost_to_limit"):
            drops["drop_state_full"] += lost
    for name, events in drops.items():
        say(f"{events} dropped as {name.removeprefix('drop_').replace('_', ' ')}.")
    return int(bool(drops.keys() - {"drop_unmatched"}))


def _try(arguments: Arguments) -> int:
    """Send a file's rows through a pipeline in the lab, and print its last statement's rows.

    The file is CSV with a header, JSON lines or a capture.  Rows go to the first schema, or to
    the one that a column _schema names.  Without a running lab, this starts one for the while.
    """
    epl, data = read_text(arguments.epl), read_bytes(arguments.data)
    name = f"try-{os.getpid()}"
    with lab.borrowed() as network, contextlib.closing(Run(network, name, _print_rows)) as run:
        api = network.controller.api
        port = run.sink[1]  # No other trial can have it.
        with faults_in(arguments.epl):
            trial = api.prepare_trial(
                epl,
                source=f"{_SOURCE_ADDRESS}:{port}",
                sink="{}:{}".format(*run.sink),
                mtu=network.mtu,
                keep_formats=pcap.is_capture(data),
            )
        datagrams = _datagrams(arguments.data, data, trial, port, network.mtu - udp.HEADERS)
        try:
            status = api.apply(name, trial["epl"])
            if status["state"] != "running":
                raise WeirError(f"The pipeline is {status['state']}: {status['detail']}.")
            run.send((payload, (_SOURCE_ADDRESS, to)) for payload, to in datagrams)
            run.settle()
            deadline = time.monotonic() + arguments.wait
            while time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
                run.receive()
            return _report(run.settle())
        finally:
            with contextlib.suppress(Refusal):
                api.remove(name)


def add_commands(commands: Commands) -> None:
    parser = command(commands, "try", _try)
    parser.add_argument("epl", metavar="FILE.epl")
    parser.add_argument("data", metavar="DATA")
    parser.add_argument(
        "--wait",
        metavar="SECONDS",
        type=amount,
        default=0,
        help="go on listening after the last row",
    )
