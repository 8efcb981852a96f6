"""Sends many classic events, and compares what arrives with a model of the actions."""

import argparse
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from event_frames import Sender, new_frames, parse, write_pcap
from event_switch import Switch

Event = tuple[str, int, int]
Test = Callable[[str, int, int], bool]

_N_QUEUES = 8
_N_ROUNDS = 10


def _maximum(start: int, window: float) -> Test:
    thresholds: dict[str, int] = {}

    def test(kind: str, attr1: int, _: int) -> bool:
        nonlocal window
        window -= 1
        passes = attr1 >= thresholds.get(kind, start)
        if passes and window >= 0:
            thresholds[kind] = attr1
        return passes

    return test


def _rules() -> dict[str, tuple[str, Test]]:
    """By the first letter of the type: the actions, and what they mean."""
    chained = _maximum(-50, float("inf"))
    return {
        "A": ("set_min:10", lambda _, a, b: a >= 10),
        "B": ("set_max:-10", lambda _, a, b: a <= -10),
        "C": ("attr_cmp:0", lambda _, a, b: a == b),
        "D": ("attr_cmp:1", lambda _, a, b: a > b),
        "E": ("attr_cmp:2", lambda _, a, b: a < b),
        "F": ("mov_max:20", _maximum(20, float("inf"))),
        "G": ("set_win:2000,win_max:5", _maximum(5, 2000)),
        "H": ("set_win:0,win_max:5", lambda _, a, b: a >= 5),
        "I": ("attr_cmp:1,mov_max:-50", lambda kind, a, b: a > b and chained(kind, a, b)),
    }


def _random_events(count: int) -> list[Event]:
    """Values drift upwards, so that thresholds keep moving.  F's rule has many types."""
    generator = random.Random(1)
    kinds = [*"ABCDEGHI", *(f"F{n}" for n in range(_N_QUEUES))]
    events = []
    for index, kind in enumerate(generator.choices(kinds, k=count)):
        drift = index // 200 if kind[0] in "FGI" else 0
        attr1, attr2 = (generator.getrandbits(6) - 32 + drift for _ in range(2))
        events.append((kind, attr1, attr2))
    return events


def _payload(index: int, event: Event) -> bytes:
    return "EVNT,{},{},{},{}".format(*event, index).encode()


def _frames(events: list[Event]) -> list[bytes]:
    sender = Sender()
    return [sender.frame(_payload(index, event)) for index, event in enumerate(events)]


def _staircase() -> list[Event]:
    return [("TEMP", value, 0) for top in range(100) for value in range(top + 1)]


def _arrivals(port: str) -> Iterator[bytes]:
    for index, frame in enumerate(new_frames(port)):
        if index % 100 == 0 and parse(frame).faults:
            sys.exit(f"damaged: {frame.hex()}")
        yield frame[42:].rstrip(b"\0")


def _flows() -> bytes:
    """The rule that also matches on attr2 splits one type among several megaflows."""
    flows = [f"priority=1,e_type={key}*,actions={rule[0]},2\n" for key, rule in _rules().items()]
    return "".join([*flows, "priority=2,e_type=A,e_attr2=7,actions=set_min:10,2\n"]).encode()


def _send_random(args: argparse.Namespace) -> None:
    """Between rounds the cached flows are purged, or revalidated because the rules come again."""
    events = _random_events(args.count)
    queues: list[list[bytes]] = [[] for _ in range(_N_QUEUES)]
    places = {kind: n % _N_QUEUES for n, kind in enumerate(sorted({e[0] for e in events}))}
    for event, frame in zip(events, _frames(events), strict=True):
        queues[places[event[0]]].append(frame)

    switch = Switch()
    step = max(map(len, queues)) // _N_ROUNDS + 1
    for turn in range(_N_ROUNDS):
        switch.send("p1", [queue[turn * step : (turn + 1) * step] for queue in queues])
        if turn % 2:
            switch.run(["revalidator/purge"])
        else:
            subprocess.run(["ovs-ofctl", "add-flows", "br0", "-"], input=_flows(), check=True)
    switch.drain("p1", _N_QUEUES)
    _compare(events, by_type=True)


def _compare(events: list[Event], by_type: bool) -> None:
    rules = _rules()
    expected, actual = defaultdict(list), defaultdict(list)
    for index, event in enumerate(events):
        if rules[event[0][0]][1](*event):
            expected[event[0].encode() * by_type].append(_payload(index, event))
    for payload in _arrivals("p2"):
        actual[payload.split(b",")[1] * by_type].append(payload)

    for kind in sorted(expected.keys() | actual.keys()):
        if expected[kind] != actual[kind]:
            pairs = zip([*expected[kind], b""], [*actual[kind], b""], strict=False)
            sys.exit("expected {!r}, got {!r}".format(*next(p for p in pairs if p[0] != p[1])))
    print(f"{sum(map(len, actual.values()))} of {len(events)} events passed, as in the model")


def _send_distinct(args: argparse.Namespace) -> None:
    """Half of the values count up from 0, and half are spread over all 64 bits."""
    generator = random.Random(1)
    values = set(range(args.count // 2))
    while len(values) < args.count:
        values.add(generator.getrandbits(64) - 2**63)
    frames = _frames([("TEMP", value, ~value) for value in values])

    switch = Switch()
    switch.send("p1", [frames[n::_N_QUEUES] for n in range(_N_QUEUES)])
    switch.drain("p1", _N_QUEUES)
    upcalls = re.findall(r"miss with \w+ upcall: (\d+)", switch.run(["dpif-netdev/pmd-stats-show"]))
    print(sum(map(int, upcalls)))


def main() -> None:
    steps: dict[str, Callable[[argparse.Namespace], None]] = {
        "flows": lambda _: print(_flows().decode()),
        "random": _send_random,
        "distinct": _send_distinct,
        "staircase": lambda _: Switch().send("p1", [_frames(_staircase())]),
        "write-staircase": lambda _: write_pcap(Path("p1-rx.pcap"), _frames(_staircase())),
        "write-random": lambda a: write_pcap(Path("p1-rx.pcap"), _frames(_random_events(a.count))),
        "check-random": lambda a: _compare(_random_events(a.count), by_type=False),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("count", type=int, nargs="?")
    args = parser.parse_args()
    steps[args.step](args)


if __name__ == "__main__":
    main()
