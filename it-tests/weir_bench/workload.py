"""The events of the switch benchmark, and the rules and operators that it times.

Every filter here passes the same half of the events, so their costs compare."""

import random
import struct
from dataclasses import dataclass

N_EVENTS = 4096
N_SUBSCRIPTIONS = 10_000
OUTPUT_TABLE = 9

_PORT = 9877
_TOP = 99
_N_EACH = N_SUBSCRIPTIONS // 2
_RANGE_STEP = 100  # A range covers the first half of a step.


def _events() -> list[tuple[bytes, bool]]:
    """A wanted event has the top attr1, and meets one equality or one range."""
    generator = random.Random(1)
    kinds = ["equality", "range", "none", "none"] * (N_EVENTS // 4)
    generator.shuffle(kinds)
    events = []
    for kind in kinds:
        attr1 = generator.randrange(_TOP) if kind == "none" else _TOP
        attr2 = 2 * generator.randrange(_N_EACH) + (kind != "equality")
        offset = generator.randrange(_RANGE_STEP // 2) + (kind != "range") * _RANGE_STEP // 2
        time = _RANGE_STEP * generator.randrange(_N_EACH) + offset
        events.append((f"EVNT,TEMP,{attr1},{attr2},{time}".encode(), kind != "none"))
    return events


def _checksum(data: bytes) -> bytes:
    return (0xFFFF - int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF).to_bytes(2, "big")


def _frame(payload: bytes) -> bytes:
    addresses = bytes([10, 0, 0, 1, 10, 0, 0, 3])
    ip = struct.pack("!BxHHHBB", 0x45, 28 + len(payload), 0, 0x4000, 64, 17)
    udp = struct.pack("!HHH", 5000, _PORT, 8 + len(payload))
    udp += _checksum(addresses + b"\x00\x11" + udp[4:] + udp + payload)
    ethernet = bytes.fromhex("5054000000035054000000010800")
    return ethernet + ip + _checksum(ip + addresses) + addresses + udp + payload


FRAMES = [_frame(payload) for payload, _ in _events()]
_WANTED = [_frame(payload) for payload, wanted in _events() if wanted]


@dataclass(frozen=True)
class Case:
    name: str
    flows: str
    output: list[bytes]  # For one pass through FRAMES.


_EVENTS = f"udp,tp_dst={_PORT}"
_OUT = f"resubmit(,{OUTPUT_TABLE})"

FORWARDING = Case("forwarding", f"{_EVENTS},actions={_OUT}", FRAMES)
BESIDE_RULES = Case(
    "forwarding beside event rules",
    f"{FORWARDING.flows}\nudp,tp_dst={_PORT + 1},e_type=TEMP,actions=mov_max:20,{_OUT}",
    FRAMES,
)
TYPE_MATCH = Case("type match", f"{_EVENTS},e_type=TEMP,actions={_OUT}", FRAMES)
COMPARISON = Case("comparison", f"{_EVENTS},actions=set_min:{_TOP},{_OUT}", _WANTED)
MATCH_AND_COMPARISON = Case(
    "type match and comparison", f"{_EVENTS},e_type=TEMP,actions=set_min:{_TOP},{_OUT}", _WANTED
)
MOV_MAX = Case("mov_max", f"{_EVENTS},actions=mov_max:20,{_OUT}", _WANTED)
ONE_FILTER = Case("one filter", f"{_EVENTS},actions=operator:1", _WANTED)
SUBSCRIPTIONS = Case("10,000 subscriptions", f"{_EVENTS},actions=operator:3", _WANTED)


def _stream(source: int, fields: str) -> str:
    return (
        f"add {source} (source (format classic) (table {OUTPUT_TABLE}))\n"
        f"add {source + 1} (decode (input {source}) (format classic) (fields {fields}))\n"
    )


def _filter(select: int, stream: int, condition: str) -> str:
    return (
        f"add {select} (select (input {stream}) (where {condition}))\n"
        f"add {select + 1} (encode (input {select}) (to 10.0.0.3:{_PORT}) "
        "(from 10.0.0.254:1) (from-producer))\n"
    )


def subscribe(number: int) -> str:
    """Each subscription is a filter with an encoder of its own."""
    low = number // 2 * _RANGE_STEP
    condition = (
        f"(between (field 1 long) (long {low}) (long {low + _RANGE_STEP // 2 - 1}))"
        if number % 2
        else f"(= (field 0 long) (long {number}))"
    )
    return _filter(100 + 2 * number, 4, condition)


def unsubscribe(number: int) -> str:
    return f"delete {100 + 2 * number}\ndelete {101 + 2 * number}\n"


def operators() -> str:
    return (
        _stream(1, "(long (at 1))")
        + _filter(10, 2, f"(>= (field 0 long) (long {_TOP}))")
        + _stream(3, "(long (at 2)) (long (at 3))")
        + "".join(map(subscribe, range(N_SUBSCRIPTIONS)))
    )
