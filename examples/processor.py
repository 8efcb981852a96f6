#!/usr/bin/env python3
"""A processor that does arithmetic on the column n.

./weir lab exec h2 -- examples/processor.py 7000 add 3 &
./weir processor adder --function add --address 10.0.0.2:7000
"""

import argparse
import json
import operator
import socket
from collections.abc import Callable

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "multiply": operator.mul,
    "xor": operator.xor,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Does arithmetic on the column n.")
    parser.add_argument("port", type=int)
    parser.add_argument("operation", choices=OPERATIONS)
    parser.add_argument("operand", type=int)
    arguments = parser.parse_args()
    with socket.socket(type=socket.SOCK_DGRAM) as inbox:
        inbox.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        inbox.bind(("", arguments.port))
        while True:
            datagram, sender = inbox.recvfrom(65535)
            rows = [json.loads(line) for line in datagram.splitlines()]
            for row in rows:
                if row["n"] is not None:
                    row["n"] = OPERATIONS[arguments.operation](row["n"], arguments.operand)
            # An empty datagram goes back empty, which tells Weir that this is alive.
            lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
            inbox.sendto("".join(lines).encode(), sender)


if __name__ == "__main__":
    main()
