"""A lab host as a scrubber.  Its kernel forwards what it is given, and this takes note of it."""

import select
import socket
import threading
import time
from collections import Counter

from weir_lab.host import Host

PORT = 7100

_IPV4 = 0x0800
_FORWARDING = {"ipv4/conf/all/send_redirects": 0, "ipv4/conf/eth0/send_redirects": 0}


class Scrubber(threading.Thread):
    def __init__(self, host: Host) -> None:
        super().__init__(daemon=True)
        self.settings = {
            "function": "scrub",
            "address": f"{host.address}:{PORT}",
            "access": "drops",
        }
        self.packets: Counter[str] = Counter()  # By their source.
        self.first_time: float | None = None
        self._host = host
        self._closing = False
        host.set_kernel({**_FORWARDING, "ipv4/ip_forward": 1})
        self._roll_call = host.udp_socket()
        self._roll_call.bind((host.address, PORT))
        with host.entered():
            self._wire = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_IPV4))
        self.start()

    def run(self) -> None:
        with self._roll_call, self._wire:
            while not self._closing:
                ready = select.select([self._roll_call, self._wire], [], [], 0.1)[0]
                if self._roll_call in ready:
                    self._roll_call.sendto(*self._roll_call.recvfrom(1))
                if self._wire in ready:
                    self._note(self._wire.recv(20))

    def _note(self, header: bytes) -> None:
        if socket.inet_ntoa(header[16:]) != self._host.address:
            self.first_time = self.first_time or time.time()
            self.packets[socket.inet_ntoa(header[12:16])] += 1

    def close(self) -> None:
        self._closing = True
        self.join()
        self._host.set_kernel({"ipv4/ip_forward": 0})
