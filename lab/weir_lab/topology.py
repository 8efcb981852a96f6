"""The networks that the lab can build.  Switches and hosts go by their numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Link:
    a: int
    b: int
    properties: dict[str, float] = field(default_factory=dict)  # As ONOS names them.


@dataclass(frozen=True)
class Topology:
    switches: list[int]
    links: list[Link]
    hosts: dict[int, int]  # Each host's switch.
    stock: list[int] = field(default_factory=list)  # The switches that are not patched.
    underlay: list[int] = field(default_factory=list)  # Those that share an IP network.

    @classmethod
    def from_json(cls, fields: Any) -> "Topology":
        hosts = {int(host): switch for host, switch in fields["hosts"].items()}
        links = [Link(**each) for each in fields["links"]]
        return cls(fields["switches"], links, hosts, fields["stock"], fields.get("underlay", []))

    def ports(self, switch: int) -> list[str]:
        """Names what a switch's ports lead to, from port 1 on: hosts, then other switches."""
        hosts = [f"h{host}" for host, at in self.hosts.items() if at == switch]
        links = (each for each in self.links if switch in (each.a, each.b))
        return hosts + [f"s{each.a + each.b - switch}" for each in links]

    def linked_to(self, switches: Iterable[int]) -> set[int]:
        """Returns these, and all that links lead to from them."""
        found = set(switches)
        for _ in self.switches:
            found.update(*({each.a, each.b} for each in self.links if {each.a, each.b} & found))
        return found


def _fat_tree() -> Topology:
    """Edge switches s1 to s8 with two hosts each, s9 to s16 above them, and the core."""
    pods = [
        Link(2 * pod + edge, 2 * pod + 8 + middle)
        for pod in range(4)
        for edge in (1, 2)
        for middle in (1, 2)
    ]
    core = [Link(9 + i, 17 + 2 * (i % 2) + j) for i in range(8) for j in (0, 1)]
    return Topology(list(range(1, 21)), pods + core, {n: (n + 1) // 2 for n in range(1, 17)})


TOPOLOGIES = {
    "single": Topology([1], [], {1: 1, 2: 1, 3: 1}),
    "line": Topology([1, 2, 3], [Link(1, 2), Link(2, 3)], {1: 1, 2: 2, 3: 3}),
    "leaf-spine": Topology(
        [1, 2, 3, 4, 5, 6],
        [Link(leaf, spine) for leaf in range(1, 5) for spine in (5, 6)],
        {n: n for n in range(1, 5)},
    ),
    "fat-tree": _fat_tree(),
}


def host_address(host: int) -> str:
    return f"10.0.0.{host}"


def underlay_address(switch: int) -> str:
    return f"192.168.0.{switch}"


def host_mac(host: int) -> str:
    return f"02:00:00:00:00:{host:02x}"


def device_id(switch: int) -> str:
    return f"of:{switch:016x}"
