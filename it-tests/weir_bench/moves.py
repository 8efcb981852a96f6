"""How long rows are held up by a move, by a cut link and by a failed switch."""

import contextlib
import os
import time
from collections.abc import Iterator
from statistics import median

from weir_build.steps import progress
from weir_client.errors import WeirError
from weir_lab import faults, lab
from weir_lab.topology import device_id

from .figures import Figure, at_most
from .steady import Producer, Receiver

_SOURCE = ("10.0.0.251", 9877)
_PORT = 9251
_RATE = 10_000
_KEYS = 10_000
_N_MOVES = 50
_N_FAULTS = 5
_NAME = f"bench-{os.getpid()}"


@contextlib.contextmanager
def _stream(
    network: lab.Lab, keys: int, rate: int, place: str = ""
) -> Iterator[tuple[Producer, Receiver]]:
    """Each event from h1 gives h4 one row, with the sum of its key's last four."""
    api = network.controller.api
    api.apply(
        _NAME,
        f"@Source(address = '{_SOURCE[0]}:{_SOURCE[1]}', virtual = true)"
        " create schema T(n long, k long);"
        f"@Sink(address = '10.0.0.4:{_PORT}', format = 'csv') {place}"
        " select n, sum(n) as total from T#groupwin(k)#length(4) group by k",
    )
    with contextlib.ExitStack() as stack:
        stack.callback(api.remove, _NAME)
        receiver = stack.enter_context(contextlib.closing(Receiver(network.hosts[4], _PORT)))
        producer = Producer(network.hosts[1], _SOURCE, lambda n: f"{n},{n % keys}", rate)
        yield stack.enter_context(contextlib.closing(producer)), receiver


def _home(network: lab.Lab) -> str:
    (pipeline,) = (each for each in network.controller.api.pipelines() if each["name"] == _NAME)
    return str(pipeline["switches"][0])


def _pauses(network: lab.Lab, keys: int) -> list[float]:
    """Returns for each move the longest time that an event took to give its row."""
    api = network.controller.api
    with _stream(network, keys, _RATE) as (producer, receiver):
        producer.wait_for(4 * keys)
        starts = []
        for _ in range(_N_MOVES):
            starts.append(len(producer.times))
            home = _home(network)
            api.set_drained(home, True)
            api.set_drained(home, False)
            producer.wait_for(_RATE // 10)
        producer.close()
        sent = producer.times
        receiver.wait_for(len(sent) - 1)
    if receiver.lines != [f"{n},{sum(range(n, -1, -keys)[:4])}" for n in range(len(sent))]:
        raise WeirError("Rows were lost, repeated or wrong during the moves.")
    delays = [(arrival - start) * 1000 for start, arrival in zip(sent, receiver.times, strict=True)]
    return [max(delays[a:b]) for a, b in zip(starts, [*starts[1:], len(sent)], strict=True)]


def _outage(producer: Producer, receiver: Receiver, first: int) -> float:
    """Returns the longest time that a row took to follow an event, counting lost ones too."""
    receiver.wait_for(len(producer.times))
    numbers = receiver.numbers()
    return 1000 * max(
        receiver.times[i] - producer.times[numbers[i - 1] + 1] for i in range(first, len(numbers))
    )


def _cut_link(network: lab.Lab, has_controller: bool) -> float:
    with _stream(network, _KEYS, 2000, "@Place(at = 's4')") as (producer, receiver):
        (path,) = (
            each
            for each in network.controller.api.explain(_NAME)["paths"]
            if each["links"][:1] and each["links"][0][0] == device_id(1)
        )
        spine = f"s{int(path['links'][0][1][3:], 16)}"
        if not has_controller:
            faults.kill_controller(network, "c1")
        outages = []
        try:
            for _ in range(_N_FAULTS):
                producer.wait_for(2000)
                first = len(receiver.lines)
                faults.set_link(network, "s1", spine, up=False)
                producer.wait_for(1000)
                outages.append(_outage(producer, receiver, first))
                faults.set_link(network, "s1", spine, up=True)
        finally:
            faults.start_controller(network, "c1")
    return max(outages)


def _kill_switch(network: lab.Lab) -> float:
    api = network.controller.api
    outages = []
    with _stream(network, _KEYS, 2000, "@Place(avoid = {'s1', 's2', 's3', 's4'})") as (
        producer,
        receiver,
    ):
        for _ in range(_N_FAULTS):
            producer.wait_for(10_000)
            home = _home(network)
            name = f"s{int(home[3:], 16)}"
            faults.kill_switch(network, name)
            try:
                killed = time.time()
                receiver.wait_for(len(producer.times))
                numbers = receiver.numbers()
                resumed = next(
                    at
                    for n, at in zip(numbers, receiver.times, strict=False)
                    if producer.times[n] > killed
                )
                outages.append((resumed - killed) * 1000)
            finally:
                faults.start_switch(network, name)
        if len(api.moves()) < _N_FAULTS:
            raise WeirError("The pipeline does not report its gaps.")
    return max(outages)


def run() -> list[Figure]:
    with lab.borrowed("leaf-spine") as network:
        if network.shape != "leaf-spine":
            raise WeirError("This benchmark needs the leaf-spine lab: first run `./weir lab down`.")
        with progress("Measuring moves"):
            few, many = _pauses(network, _KEYS), _pauses(network, 10 * _KEYS)
        with progress("Measuring failures"):
            return [
                Figure("median pause of a move, 10,000 keys", median(few), "ms"),
                Figure("median pause of a move, 100,000 keys", median(many), "ms"),
                at_most("longest pause in 50 moves, 10,000 keys", max(few), "ms", 100),
                at_most("longest pause in 50 moves, 100,000 keys", max(many), "ms", 100),
                at_most("that, over the pause with 10,000 keys", max(many) / max(few), "x", 1),
                at_most("longest outage, link cut", _cut_link(network, True), "ms", 100),
                at_most(
                    "longest outage, link cut without ONOS", _cut_link(network, False), "ms", 100
                ),
                at_most("longest outage, switch killed", _kill_switch(network), "ms", 2000),
            ]
