"""The networks that the lab can build.  Switches and hosts go by their numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topology:
    switches: tuple[int, ...]
    links: tuple[tuple[int, int], ...]
    hosts: dict[int, int]  # Each host's switch.

    def ports(self, switch: int) -> list[str]:
        """Names what a switch's ports lead to, from port 1 on: hosts, then other switches."""
        hosts = [f"h{host}" for host, at in self.hosts.items() if at == switch]
        return hosts + [f"s{a + b - switch}" for a, b in self.links if switch in (a, b)]

    @property
    def nodes(self) -> list[str]:
        return ["c1", *(f"s{n}" for n in self.switches), *(f"h{n}" for n in self.hosts)]


TOPOLOGIES = {
    "single": Topology((1,), (), {1: 1, 2: 1, 3: 1}),
    "line": Topology((1, 2, 3), ((1, 2), (2, 3)), {1: 1, 2: 2, 3: 3}),
}


def host_address(host: int) -> str:
    return f"10.0.0.{host}"


def host_mac(host: int) -> str:
    return f"02:00:00:00:00:{host:02x}"
