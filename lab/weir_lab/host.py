"""A host: 10.0.0.N and fd00::N on eth0, and no route out of the lab."""

import contextlib

from .nodes import Node
from .topology import host_address, host_mac

_NOBODY = ("10.0.0.252", 9)
_WEIR = ("169.254.87.69", "fd57:6569:7200::1")  # Processors reply to these.


class Host(Node):
    def __init__(self, number: int) -> None:
        super().__init__(f"h{number}")
        self.number = number
        self.address = host_address(number)
        self.mac = host_mac(number)

    def configure(self) -> None:
        # Until ONOS knows the links, it would take one for the port of any host that spoke.
        self.set_kernel({"ipv6/conf/eth0/accept_dad": 0, "ipv6/conf/eth0/router_solicitations": 0})
        # A userspace switch gets packets before the kernel would have finished their checksums.
        self.run("ethtool", "--offload", "eth0", "tx", "off")
        self.ip(f"link set eth0 address {self.mac} up")
        self.ip(f"address add {self.address}/24 dev eth0")
        self.ip("route add 224.0.0.0/4 dev eth0")
        self.ip(f"route add {_WEIR[0]} dev eth0")
        if "inet6" in self.run("ip", "address", "show", "lo"):
            self.ip(f"address add fd00::{self.number}/64 dev eth0 nodad")
            self.ip(f"route add {_WEIR[1]} dev eth0")

    def announce(self) -> None:
        """Makes the kernel send an ARP request, from which ONOS learns the host."""
        self.ip(f"neighbor flush to {_NOBODY[0]} nud all")
        with self.udp_socket() as sender, contextlib.suppress(OSError):
            sender.sendto(b"", _NOBODY)
