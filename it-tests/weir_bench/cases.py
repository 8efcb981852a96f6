"""What the benchmarks send, what the switch is to do with it, and what must come of that.

Each case has a UDP port of its own, so that one flow table holds them all.  Operators are as the
compiler writes them for the same queries."""

import itertools
import random
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from .frames import BROKER, CONSUMER, CONSUMER_PORT, frame, write_capture

RESULT_TABLE = 9
OUTPUT = 2
LIMIT = 910  # A tenth of the values are above it.
N_SUBSCRIPTIONS = 10_000
N_FLOWS = 1000
REPORTS = "10.0.0.9"  # Gets the flow counter's rows.

_ports = itertools.count(10_000)
_N_EVENTS = 4000
_RECORDS = 40
_MAX_PAYLOAD = 1472
_NEW_MAC = "mod_dl_dst:50:54:00:00:00:02"
_TO_CONSUMER = f"(to 10.0.0.{CONSUMER}:{CONSUMER_PORT}) (from 10.0.0.254:1)"

REDIRECT = f"{_NEW_MAC},mod_nw_dst:10.0.0.{CONSUMER},mod_tp_dst:{CONSUMER_PORT},{OUTPUT}"
RESULT_FLOW = f"table={RESULT_TABLE},actions={_NEW_MAC},{OUTPUT}"


@dataclass(frozen=True, eq=False)
class Case:
    """In its texts, @ stands for its port, which is also the start of its operators' ids."""

    name: str
    flows: Sequence[str] = ("actions=operator:@1",)
    operators: str = ""

    # Each payload, with that of its result or None.  Or else the generator's kind and keys.
    datagrams: Sequence[tuple[bytes, bytes | None]] = ()
    keyed: str = ""

    is_redirected: bool = True
    events_in_a_datagram: float = 1
    n_flows: int = 1
    port: int = field(default_factory=partial(next, _ports))

    def fill_in(self, text: str) -> str:
        return text.replace("@", str(self.port))

    def captures(self, folder: Path) -> tuple[Path, Path]:
        sent, results = folder / f"{self.port}-in.pcap", folder / f"{self.port}-out.pcap"
        if not sent.exists():
            to = (CONSUMER_PORT, CONSUMER) if self.is_redirected else (self.port, BROKER)
            numbered = list(enumerate(self.datagrams))
            write_capture(
                sent,
                ((n, frame(each, self.port, flow=n % self.n_flows)) for n, (each, _) in numbered),
            )
            write_capture(
                results,
                ((n, frame(each, *to, n % self.n_flows)) for n, (_, each) in numbered if each),
            )
        return sent, results


def _readings(count: int) -> list[tuple[int, int]]:
    """Keys, and values in cents from 10.00 to 1009.99, of which a tenth are above the limit."""
    dice = random.Random(1)
    above = [n % 10 == 0 for n in range(count)]
    dice.shuffle(above)
    top = 100 * LIMIT
    return [
        (
            dice.randrange(10_000),
            dice.randint(top + 1, top + 9999) if each else dice.randint(1000, top),
        )
        for each in above
    ]


def _source(kind: str, decoding: str, framing: str = "") -> str:
    return (
        f"add @1 (source (format {kind}) (table {RESULT_TABLE}) {framing})\n"
        f"add @2 (decode (input @1) (format {kind}) {decoding})\n"
    )


def _filter(condition: str, select: str = "@3", encode: str = "@4") -> str:
    return (
        f"add {select} (select (input @2) (where {condition}))\n"
        f"add {encode} (encode (input {select}) {_TO_CONSUMER} (from-producer))\n"
    )


def _above(limit: int) -> str:
    return _filter(f"(> (field 1 double) (double {limit}))")


_BINARY_KEY = "(long (at 0) (width 8) (layout signed))"
_BINARY_VALUE = "(double (at 8) (width 8) (layout float))"
_TEXT_VALUES = _source("csv", "(size 2) (fields - (double (at 1)))")
_TEXT_READINGS = _source("csv", "(size 2) (fields (long (at 0)) (double (at 1)))")


def _lines(template: str) -> list[tuple[bytes, int]]:
    return [
        (template.format(key, cents / 100).encode(), cents) for key, cents in _readings(_N_EVENTS)
    ]


def _text_filter(name: str, limit: int, template: str = "{},{:.2f}") -> Case:
    datagrams = [(line, line if cents > 100 * limit else None) for line, cents in _lines(template)]
    return Case(name, operators=_TEXT_VALUES + _above(limit), datagrams=datagrams)


def _packed(records: list[tuple[bytes, int]], count: int) -> list[tuple[bytes, bytes | None]]:
    groups = (records[start : start + count] for start in range(0, len(records) - count + 1, count))
    return [
        (
            b"".join(record for record, _ in group),
            b"".join(record for record, cents in group if cents > 100 * LIMIT) or None,
        )
        for group in groups
    ]


def _statsd() -> Case:
    lines = [
        (f"plant.boiler{key}.temperature:{cents / 100:.2f}|g\n".encode(), cents)
        for key, cents in _readings(_RECORDS * 500)
    ]
    count = _MAX_PAYLOAD // max(len(line) for line, _ in lines)
    return Case(
        "filter, full datagrams of StatsD lines",
        operators=_source("statsd", "(fields - (double (part value)))") + _above(LIMIT),
        datagrams=_packed(lines, count),
        events_in_a_datagram=count,
    )


def window(n_keys: int, is_binary: bool = False, more: str = "") -> Case:
    """select k, avg(v) from T#groupwin(k)#length_batch(100) group by k"""
    binary = _source("binary", f"(size 16) (fields {_BINARY_KEY} {_BINARY_VALUE})", "(record 16)")
    return Case(
        f"keyed window, {f'{_RECORDS} binary records' if is_binary else f'{n_keys:,} keys'}",
        operators=(binary if is_binary else _TEXT_READINGS)
        + "add @3 (select (input @2) (columns (field 0 long) (field 1 double)))\n"
        "add @4 (window (input @3) (takes (row long double)) (keep length_batch 100 (by 0))"
        " (group 0) (row-per-group) (aggregates (avg 1)))\n"
        "add @5 (select (input @4) (columns (field 0 long) (field 2 double)))\n"
        f'add @6 (encode (input @5) (format csv) {_TO_CONSUMER} (columns (key "k" (field 0 long))'
        f' (key "mean" (field 1 double))))\n{more}',
        keyed=f"{'binary' if is_binary else 'text'} {n_keys} @",
        events_in_a_datagram=_RECORDS if is_binary else 1,
    )


def _subscriptions(name: str, conditions: list[str]) -> Case:
    """A quarter of the events meet an equality, and a quarter a range.  In both cases here they
    are the same events, so that the results cost the same."""
    dice = random.Random(1)
    half = N_SUBSCRIPTIONS // 2
    datagrams = []
    for kind in dice.choices(("equal", "within", "none", "none"), k=_N_EVENTS):
        one = 2 * dice.randrange(half) + (kind != "equal")
        other = 100 * dice.randrange(half) + dice.randrange(50) + (kind != "within") * 50
        line = f"{one},{other},{int(kind != 'none')}".encode()
        datagrams.append((line, None if kind == "none" else line))
    fields = "(long (at 0)) (long (at 1)) -" if len(conditions) > 1 else "- - (long (at 2))"
    filters = (_filter(each, f"@1{n:05}", f"@2{n:05}") for n, each in enumerate(conditions))
    operators = _source("csv", f"(size 3) (fields {fields})") + "".join(filters)
    return Case(name, operators=operators, datagrams=datagrams)


def _condition(number: int) -> str:
    low = number // 2 * 100
    within = f"(between (field 1 long) (long {low}) (long {low + 49}))"
    return within if number % 2 else f"(= (field 0 long) (long {number}))"


_ALL = [(line, line) for line, _ in _lines("{},{:.2f}")]

FORWARDING = Case("forwarding", [f"actions={OUTPUT}"], datagrams=_ALL, is_redirected=False)
REWRITE = Case("forwarding with a rewrite", [f"actions={REDIRECT}"], datagrams=_ALL)
FILTER = _text_filter("filter passing 10%", LIMIT)
FILTER_ALL = _text_filter("filter passing everything", 0)
EVEN_FILTER = _text_filter("filter passing 10%, events of one size", LIMIT, "{:04},{:07.2f}")
WINDOW = window(10_000)
LARGE_WINDOW = window(1_000_000)
BINARY_WINDOW = window(10_000, is_binary=True)
STATSD_FILTER = _statsd()
BINARY_FILTER = Case(
    f"filter, {_RECORDS} binary records",
    operators=_source("binary", f"(size 16) (fields - {_BINARY_VALUE})", "(record 16)")
    + _above(LIMIT),
    datagrams=_packed(
        [
            (struct.pack("!qd", key, cents / 100), cents)
            for key, cents in _readings(_RECORDS * 1000)
        ],
        _RECORDS,
    ),
    events_in_a_datagram=_RECORDS,
)
ONE_SUBSCRIPTION = _subscriptions("one subscription", ["(= (field 2 long) (long 1))"])
SUBSCRIPTIONS = _subscriptions(
    "10,000 subscriptions", list(map(_condition, range(N_SUBSCRIPTIONS)))
)
IDLE_SUBSCRIPTION = SUBSCRIPTIONS.fill_in(_filter("(= (field 0 long) (long -1))"))

_FLOW = {"src": "string", "dst": "string", "protocol": "int", "srcPort": "int", "dstPort": "int"}
_PACKET = [*_FLOW.values(), "int"]
_REPORT = {name: f"(field {n} {kind})" for n, (name, kind) in enumerate(_FLOW.items())}
_REPORT |= {"packets": "(field 6 long)", "bytes": "(field 7 int)"}

FLOWS_FORWARDED = replace(FORWARDING, port=next(_ports), n_flows=N_FLOWS)
FLOW_COUNTER = replace(
    FLOWS_FORWARDED,
    name=f"flow counter, {N_FLOWS:,} flows",
    port=next(_ports),
    flows=[f"actions=operator:@1,{OUTPUT}"],
    operators=_source(
        "packets", f"(fields {' '.join(f'({kind} (at {n}))' for n, kind in enumerate(_PACKET))})"
    )
    + "add @3 (select (input @2) (where (not (is (field 2 int) (null int)))))\n"
    f"add @4 (window (input @3) (takes (row {' '.join(_PACKET)})) (keep time_batch 1000)"
    " (group 0 1 2 3 4) (row-per-group) (aggregates (count-all) (sum 5))"
    " (having (> (field 6 long) (long 0))))\n"
    f"add @5 (encode (input @4) (format json) (to {REPORTS}:9000) (from 10.0.0.254:1) (columns "
    + " ".join(f'(key "{name}" {value})' for name, value in _REPORT.items())
    + "))\n",
)
