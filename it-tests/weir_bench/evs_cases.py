"""The experiments of A. Belegadde Nagappa's thesis "In-Network Complex Event Processing", whose
switch is called EVS.  Each is a set of single rules, with classic events."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .cases import OUTPUT, REDIRECT, Case
from .frames import BROKER, CONSUMER, CONSUMER_PORT

_N_EVENTS = 2000
_TESTS = {"set_min": "SET_MIN", "mov_max": "SET_MOV_MAX"}

Event = tuple[str, int, int]


class Rule(NamedTuple):
    match: Mapping[str, object]
    test: tuple[str, int] | None = None
    drops: bool = False

    def flow(self, redirects: bool) -> str:
        actions = ["{}:{}".format(*self.test)] if self.test else []
        actions += ["drop" if self.drops else REDIRECT if redirects else str(OUTPUT)]
        return (
            "".join(f"{key}={value}," for key, value in self.match.items())
            + f"actions={','.join(actions)}"
        )

    def entry(self, case: Case) -> dict[str, Any]:
        """For the lab's first switch, where a host's port has its number."""
        actions: list[dict[str, object]] = (
            [{"type": _TESTS[self.test[0]], "val": self.test[1]}] if self.test else []
        )
        if case.is_redirected:
            actions += [
                {"type": "SET_NW_DST", "val": f"10.0.0.{CONSUMER}"},
                {"type": "SET_TP_DST", "val": CONSUMER_PORT},
            ]
        actions += [{"type": "OUTPUT", "port": CONSUMER if case.is_redirected else BROKER}]
        match = {"dl_type": 0x800, "nw_proto": 17, "in_port": 1, "tp_dst": case.port, **self.match}
        return {"dpid": 1, "match": match, "actions": [] if self.drops else actions}


class Experiment(NamedTuple):
    case: Case
    rules: Sequence[Rule]


def _experiment(
    name: str,
    rules: Sequence[Rule],
    events: Sequence[Event],
    passes: Callable[[Event], bool] = bool,
    redirects: bool = False,
) -> Experiment:
    lines = [
        "EVNT,{},{},{},{}".format(*event, 1_700_000_000 + n).encode()
        for n, event in enumerate(events)
    ]
    datagrams = [
        (line, line if passes(event) else None) for line, event in zip(lines, events, strict=True)
    ]
    flows = [rule.flow(redirects) for rule in rules]
    return Experiment(Case(name, flows, datagrams=datagrams, is_redirected=redirects), rules)


def _events(types: Sequence[str]) -> list[Event]:
    """Each run of as many events as there are types has them all, in a new order."""
    dice = random.Random(1)
    order = [
        each for _ in range(_N_EVENTS // len(types)) for each in dice.sample(types, len(types))
    ]
    return [(each, dice.randrange(100), dice.randrange(100)) for each in order]


def _detection(name: str, types: Sequence[str], redirects: bool = False) -> Experiment:
    return _experiment(
        name, [Rule({"e_type": each}) for each in types], _events(types), redirects=redirects
    )


def _share(percent: int) -> Experiment:
    rules = [Rule({"e_type": "KEEP"}), Rule({"e_type": "DROP"}, drops=True)]
    events = _events(["DROP"] * percent + ["KEEP"] * (100 - percent))
    return _experiment(f"{percent}% filtered", rules, events, lambda event: event[0] == "KEEP")


def _attributes(count: int) -> Experiment:
    match = {"e_type": "TEMP", **{f"e_attr{n + 1}": 7 for n in range(count)}}
    events = [(kind, 7, 7 if count > 1 else other) for kind, _, other in _events(["TEMP"])]
    return _experiment(f"a type and {count} of 2 attributes", [Rule(match)], events)


def _moving_maximum(name: str, values: Sequence[int]) -> Experiment:
    threshold = 20

    def passes(event: Event) -> bool:
        nonlocal threshold
        threshold = max(threshold, event[1])
        return event[1] == threshold

    return _experiment(
        name, [Rule({}, ("mov_max", threshold))], [("TEMP", n, 0) for n in values], passes
    )


_TEMP = _events(["TEMP"])

PLAIN = _experiment("no event rule", [Rule({})], _TEMP)
COMPARISON = _experiment(
    "a comparison", [Rule({}, ("set_min", 50))], _TEMP, lambda event: event[1] >= 50
)
TIMED = [
    PLAIN,
    *(_detection(f"a type of length {n}", ["TEMPERATURE"[:n]]) for n in (1, 5, 9)),
    *(_detection(f"{n} types", [f"TYPE{each}" for each in range(n)]) for n in (10, 100)),
    _detection("a type, redirected", ["TEMP"], redirects=True),
    *map(_share, (0, 25, 50, 75, 99)),
    *map(_attributes, (1, 2)),
    COMPARISON,
    # It starts at its top, so that every round gives the same results.
    _moving_maximum("a moving maximum", [99, *(min(99, 2 * event[1]) for event in _TEMP)]),
]
STAIRCASE = _moving_maximum("the staircase", [n for top in range(100) for n in range(top + 1)])
