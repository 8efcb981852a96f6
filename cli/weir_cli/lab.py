"""lab up, down, status and exec, and its faults."""

import argparse
import os
import shutil
import signal

from weir_client.errors import WeirError
from weir_lab import faults, lab
from weir_lab.switch import TUNNEL_PORTS, UNDERLAY
from weir_lab.topology import TOPOLOGIES, underlay_address

from .options import Arguments, Commands, add_json, command
from .output import print_json, print_table


def _describe(running: lab.Lab) -> None:
    print(f"The lab is up: {running.shape}{', with DPDK' if running.dpdk else ''}.")
    details = {
        each.name: f"{each.api.url} and ssh port {each.ssh_port}, as onos with password rocks"
        for each in running.controllers
    }
    if running.storage:
        details[running.storage.name] = "Atomix"
    for number, switch in running.switches.items():
        ports = enumerate(running.topology.ports(number), 1)
        details[switch.name] = "ports " + " ".join(f"{port}:{peer}" for port, peer in ports)
        details[switch.name] += ", unpatched" if switch.stock else ""
    for number, host in running.hosts.items():
        details[host.name] = f"{host.address} and fd00::{number}"
    for number in running.topology.underlay:
        tunnels = (f" {port}:{kind}" for kind, port in TUNNEL_PORTS.items())
        details[f"s{number}"] += f"{''.join(tunnels)}, at {underlay_address(number)}"
    details[UNDERLAY] = "an IP network with an MTU of 1500"
    states = running.running().items()
    print_table(
        ("node", "state", ""),
        ((name, "up" if up else "down", details[name]) for name, up in states),
    )


def _up(arguments: Arguments) -> None:
    """Start switches, hosts and ONOS on this machine, and wait until they are ready."""
    _describe(lab.up(arguments.topology, arguments.dpdk, arguments.controllers))


def _down(_arguments: Arguments) -> None:
    """End the lab, with its pipelines and rules, and remove all that it made."""
    lab.down()


def _status(arguments: Arguments) -> int:
    """Show the lab's nodes.  The exit status is 1 unless all are up."""
    found = lab.find()
    nodes = found.running() if found else {}
    whole = lab.whole() is not None
    if arguments.json:
        shape = {"topology": found.shape, "dpdk": found.dpdk} if found else {}
        print_json({"up": whole, **shape, "nodes": nodes})
    elif found and whole:
        _describe(found)
    elif found and all(nodes.values()):
        print("The lab has not finished starting.")
    elif found:
        stopped = ", ".join(name for name, up in nodes.items() if not up)
        print(f"The lab is broken, since {stopped} stopped.  `./weir lab down` clears it.")
    else:
        print("The lab is down.")
    return int(not whole or not all(nodes.values()))


def _exec(arguments: Arguments) -> None:
    """Run a command on a host, or with a switch's own ovs-* tools."""
    node = lab.require().node(arguments.node)
    words = arguments.command[arguments.command[:1] == ["--"] :]
    if not words:
        raise WeirError(f"Name a command: `./weir lab exec {node.name} -- ip address`.")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which would be inherited.
    os.execve(shutil.which("ip") or "ip", node.command(*words), node.environment())


def _link(arguments: Arguments) -> None:
    """Cut the link between two switches, or mend it."""
    first, second = arguments.switches
    faults.set_link(lab.require(), first, second, arguments.state == "up")


def _switch(arguments: Arguments) -> None:
    """Kill a switch, or start it again without its flows and state."""
    act = faults.kill_switch if arguments.action == "kill" else faults.start_switch
    act(lab.require(), arguments.node)


def _controller(arguments: Arguments) -> None:
    """Kill ONOS, or start it again with what it has stored."""
    act = faults.kill_controller if arguments.action == "kill" else faults.start_controller
    act(lab.require(), arguments.node)


def _management(arguments: Arguments) -> None:
    """Cut a switch, or a node of a cluster, off the management network, or mend that."""
    faults.set_management(lab.require(), arguments.node, arguments.state == "up")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("lab", help="Run a network of real switches on this machine.")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    up = command(actions, "up", _up)
    up.add_argument(
        "topology", nargs="?", default="single", help=f"{', '.join(TOPOLOGIES)} or a file"
    )
    up.add_argument("--dpdk", action="store_true", help="use DPDK ports and a PMD thread")
    up.add_argument("--controllers", type=int, choices=(1, 2, 3), default=1, help="nodes of ONOS")
    command(actions, "down", _down)
    add_json(command(actions, "status", _status))
    run = command(actions, "exec", _exec)
    run.add_argument("node", metavar="NODE", help="such as h1 or s1")
    run.add_argument("command", metavar="-- COMMAND", nargs=argparse.REMAINDER)
    link = command(actions, "link", _link)
    link.add_argument("switches", metavar="SWITCH", nargs=2)
    link.add_argument("state", choices=("up", "down"))
    management = command(actions, "management", _management)
    management.add_argument("node", metavar="NODE", help="such as s1 or c2")
    management.add_argument("state", choices=("up", "down"))
    for name, act in (("switch", _switch), ("controller", _controller)):
        fault = command(actions, name, act)
        fault.add_argument("node", metavar=name.upper(), help=f"such as {name[0]}1")
        fault.add_argument("action", choices=("kill", "start"))
