"""Reads a topology file.  docs/lab.md describes the format."""

import re
from pathlib import Path

from weir_client.errors import WeirError
from weir_client.files.text import BadFile, read_text

from .topology import TOPOLOGIES, Link, Topology

_HIGHEST = {"s": 64, "h": 99}  # 10.0.0.100 and up are left for virtual sources.

# Each property's name in ONOS, its factor, and its least and greatest value.
_PROPERTIES = {
    "cost": ("metric", 1, 0.01, 1000),
    "mbps": ("bandwidth", 1, 1, 10**7),
    "msec": ("latency", 10**6, 0.001, 10**5),
}
_EXAMPLES = "expected a line such as `h1 - s1`, `s1 - s2 cost=3` or `stock s2`"


def _number(node: str) -> int:
    if not 1 <= int(node[1:9]) <= _HIGHEST[node[0]]:
        raise ValueError(f"numbers go from {node[0]}1 to {node[0]}{_HIGHEST[node[0]]}")
    return int(node[1:])


def _properties(text: str) -> dict[str, float]:
    properties = {}
    for word in re.sub(r"\s*=\s*", "=", text).split():
        key, _, value = word.partition("=")
        if key not in _PROPERTIES:
            raise ValueError(f"a link has no {key[:20]!r}, only {', '.join(_PROPERTIES)}")
        name, factor, least, most = _PROPERTIES[key]
        form, kind = (r"\d+", "whole number") if key == "mbps" else (r"\d*\.?\d+", "number")
        if not re.fullmatch(form, value, re.ASCII) or not least <= float(value) <= most:
            raise ValueError(f"{key} must be a {kind} from {least} to {most}")
        properties[name] = float(value) if key == "cost" else round(float(value) * factor)
    return properties


def _add_line(line: str, topology: Topology) -> None:
    if match := re.fullmatch(r"(stock|underlay)((?:[\s,]+s[0-9]+)+)", line):
        listed = topology.stock if match[1] == "stock" else topology.underlay
        listed.extend(set(map(_number, re.findall(r"s\d+", match[2]))) - set(listed))
        listed.sort()
        return
    match = re.fullmatch(r"([hs][0-9]+)[\s\-\u2013]+([hs][0-9]+)(\s.*)?", line)
    if not match:
        raise ValueError(_EXAMPLES)
    first, second = sorted(match.group(1, 2))
    a, b, properties = _number(first), _number(second), _properties(match[3] or "")
    if second[0] == "h" or (first[0] == "h" and properties):
        raise ValueError("a host is linked to a switch, without any property")
    if first[0] == "h":
        if a in topology.hosts:
            raise ValueError(f"{first} has a link already")
        topology.hosts[a] = b
    elif a == b or any({a, b} == {each.a, each.b} for each in topology.links):
        raise ValueError("a link joins two different switches, once")
    else:
        topology.links.append(Link(a, b, properties))


def _reachable(topology: Topology) -> set[int]:
    found = topology.linked_to(topology.switches[:1])
    return topology.linked_to(topology.underlay) if found & set(topology.underlay) else found


def parse(name: str, text: str) -> Topology:
    topology = Topology([], [], {})
    for number, line in enumerate(text.splitlines(), 1):
        if content := line.partition("#")[0].strip().lower():
            try:
                _add_line(content, topology)
            except ValueError as error:
                raise BadFile(name, number, str(error)) from None
    if not topology.hosts:
        raise WeirError(f"{name} has no host: {_EXAMPLES}.")
    ends = (end for each in topology.links for end in (each.a, each.b))
    topology.switches.extend(
        sorted({*topology.hosts.values(), *topology.stock, *topology.underlay, *ends})
    )
    if apart := set(topology.switches) - _reachable(topology):
        raise WeirError(f"In {name}, s{min(apart)} has no way to s{topology.switches[0]}.")
    return topology


def find(shape: str) -> Topology:
    """Takes the name of a topology, or of a file."""
    if shape in TOPOLOGIES:
        return TOPOLOGIES[shape]
    if not Path(shape).exists():
        raise WeirError(f"{shape!r} is no file, and none of {', '.join(TOPOLOGIES)}.")
    return parse(shape, read_text(shape))
