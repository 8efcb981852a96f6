"""How long a change takes from REST to the switch, beside many subscriptions."""

import os
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from weir_build.steps import progress
from weir_client.errors import WeirError
from weir_lab import lab

from .figures import Figure, under

_N_SUBSCRIPTIONS = 10_000
_N_CHANGES = 41
_SCHEMA = (
    "@Source(address = '10.0.0.251:9877', virtual = true) @public"
    " create schema BenchQuote(id long, price double);\n"
)


def _subscription(number: int) -> str:
    condition = f"id = {number}" if number % 2 else f"price between {number} and {number}.5"
    return f"@Sink(address = '10.0.0.2:{10_000 + number}') select * from BenchQuote({condition});\n"


def _milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def run() -> list[Figure]:
    many, one = f"bench-{os.getpid()}", f"bench-{os.getpid()}-one"
    adding, removing = [], []
    with lab.borrowed() as network, progress("Measuring the controller"):
        api = network.controller.api

        def apply(name: str, epl: str) -> None:
            if (state := api.apply(name, epl)["state"]) != "running":
                raise WeirError(f"The benchmark's pipeline is {state}.")

        epl = _SCHEMA + "".join(map(_subscription, range(_N_SUBSCRIPTIONS)))
        try:
            whole = _milliseconds(partial(apply, many, epl))
            for number in range(_N_SUBSCRIPTIONS, _N_SUBSCRIPTIONS + _N_CHANGES):
                adding.append(_milliseconds(partial(apply, one, _subscription(number))))
                removing.append(_milliseconds(partial(api.remove, one)))
        finally:
            for name in sorted({one, many} & {each["name"] for each in api.pipelines()})[::-1]:
                api.remove(name)
    return [
        Figure("applying 10,000 subscriptions by REST", whole, "ms"),
        under("adding one more by REST", median(adding), "ms", 100),
        under("removing it by REST", median(removing), "ms", 100),
    ]
