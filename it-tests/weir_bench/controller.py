"""How long changes take from REST to the switches."""

import json
import os
import select
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from weir_build.steps import progress
from weir_client.errors import WeirError
from weir_client.onos import Onos
from weir_lab import lab

from . import sockets
from .figures import Figure, at_most, figure, under

_N_SUBSCRIPTIONS = 10_000
_N_CHANGES = 41
_N_PIPELINES = 1000
_N_REPEATS = 5
_NAME = f"bench-{os.getpid()}"
_SOURCE = ("10.0.0.251", 9877)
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


def _pipeline(number: int) -> str:
    """Each has a source, a window and a sink of its own."""
    return (
        f"@Source(address = '{_SOURCE[0]}:{_SOURCE[1] + number}', virtual = true)"
        f" create schema T(k long, v double); @Sink(address = '10.0.0.2:{10_000 + number}')"
        f" select k, avg(v) as mean from T#groupwin(k)#length({number + 1}) group by k"
    )


def _apply(api: Onos, name: str, epl: str) -> None:
    if (state := api.apply(name, epl)["state"]) != "running":
        raise WeirError(f"The benchmark's pipeline is {state}.")


def _clear(api: Onos) -> None:
    configuration = api.configuration()
    configuration["pipelines"] = {
        name: epl for name, epl in configuration["pipelines"].items() if not name.startswith(_NAME)
    }
    api.configure(json.dumps(configuration), replace=True)


def _until_first_result(network: lab.Lab, number: int, deploy: Callable[[], object]) -> float:
    """Returns the milliseconds until the pipeline of this number has given its first row."""
    with ExitStack() as cleanup:
        producer = cleanup.enter_context(network.hosts[1].udp_socket())
        consumer = sockets.bound(cleanup, network.hosts[2].udp_socket(), ("", 10_000 + number))
        cleanup.callback(_clear, network.controller.api)

        def work() -> None:
            deploy()
            producer.sendto(b"7,1.5", (_SOURCE[0], _SOURCE[1] + number))
            if not select.select([consumer], [], [], 10)[0] or json.loads(consumer.recv(100)) != {
                "k": 7,
                "mean": 1.5,
            }:
                raise WeirError("The benchmark's pipeline does not give its row.")

        return _milliseconds(work)


def _deployments(network: lab.Lab) -> list[Figure]:
    api = network.controller.api
    texts = {f"{_NAME}-{n}": _pipeline(n) for n in range(_N_PIPELINES)}
    one = partial(_apply, api, _NAME, _pipeline(0))
    at_once = partial(api.configure, json.dumps({"pipelines": texts}), False)

    def in_turn() -> None:
        for name, epl in texts.items():
            _apply(api, name, epl)

    first = [_until_first_result(network, 0, one) for _ in range(2 * _N_REPEATS + 1)]
    together = [
        _until_first_result(network, _N_PIPELINES - 1, at_once) / 1000 for _ in range(_N_REPEATS)
    ]
    apart = _until_first_result(network, _N_PIPELINES - 1, in_turn) / 1000
    return [
        at_most("from apply to the first result", first, "ms", 200),
        at_most("applying 1,000 pipelines in one import", together, "s", 10),
        at_most("applying 1,000 pipelines one by one", apart, "s", 10),
    ]


def _subscriptions(api: Onos) -> list[Figure]:
    adding, removing = [], []
    epl = _SCHEMA + "".join(map(_subscription, range(_N_SUBSCRIPTIONS)))
    try:
        whole = _milliseconds(partial(_apply, api, _NAME, epl))
        for number in range(_N_SUBSCRIPTIONS, _N_SUBSCRIPTIONS + _N_CHANGES):
            adding.append(
                _milliseconds(partial(_apply, api, f"{_NAME}-one", _subscription(number)))
            )
            removing.append(_milliseconds(partial(api.remove, f"{_NAME}-one")))
    finally:
        _clear(api)
    return [
        figure("applying 10,000 subscriptions by REST", whole, "ms"),
        under("adding one more by REST", adding, "ms", 100),
        under("removing it by REST", removing, "ms", 100),
    ]


def run() -> list[Figure]:
    with lab.borrowed() as network, progress("Measuring the controller"):
        return _deployments(network) + _subscriptions(network.controller.api)
