"""Breaks parts of a running lab, and mends them."""

from weir_client.errors import WeirError

from .controller import Controller
from .lab import Lab
from .switch import Switch


def _switch(lab: Lab, name: str) -> Switch:
    node = lab.node(name)
    if not isinstance(node, Switch):
        raise WeirError(f"{name} is no switch.")
    return node


def set_link(lab: Lab, first: str, second: str, up: bool) -> None:
    """Both ends lose their carrier, as when a cable is pulled."""
    near, far = sorted((_switch(lab, first), _switch(lab, second)), key=lambda each: each.number)
    if far.name not in lab.topology.ports(near.number):
        raise WeirError(f"{first} and {second} have no link.")
    near.ip(f"link set {near.interface(far.name)} {'up' if up else 'down'}")
    if up:
        lab.wait_until_ready()


def kill_switch(lab: Lab, name: str) -> None:
    """Its neighbors keep their carrier, as when a software switch crashes."""
    _switch(lab, name).kill("ovs-vswitchd")


def start_switch(lab: Lab, name: str) -> None:
    switch = _switch(lab, name)
    if not switch.pid("ovs-vswitchd"):
        switch.launch()
    lab.wait_until_ready()


def _controller(lab: Lab, name: str) -> Controller:
    node = lab.node(name)
    if not isinstance(node, Controller):
        raise WeirError(f"{name} is no controller.")
    return node


def kill_controller(lab: Lab, name: str) -> None:
    _controller(lab, name).kill("onos")


def start_controller(lab: Lab, name: str) -> None:
    controller = _controller(lab, name)
    if not controller.pid("onos"):
        controller.launch()
    controller.wait_for_weir()
    lab.wait_until_ready()


def set_management(lab: Lab, name: str, up: bool) -> None:
    """Cuts a switch, or a node of a cluster, off all controllers.  No connection is told."""
    node = lab.node(name)
    if not isinstance(node, Switch | Controller) or node is lab.hub:
        raise WeirError(f"{name} is neither a switch nor a node of a cluster.")
    lab.hub.ip(f"link set {name} {'master management' if up else 'nomaster'}")
