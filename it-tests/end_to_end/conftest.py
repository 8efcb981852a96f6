import contextlib

import pytest
from network import Network, tunnel

from weir_build.steps import ROOT
from weir_lab import controller, lab

SHAPES = ("net", "dpdk_net", "ring", "sites", "tree", "cluster")


def pytest_addoption(parser):
    parser.addoption("--fault-seconds", type=int, default=0, help="the fault run's least length")
    parser.addoption("--fault-seed", type=int, default=1)


def pytest_configure():
    """ONOS starts a dozen times, and never runs long enough to repay the optimizing compiler."""
    controller.JAVA_OPTIONS.append("-XX:TieredStopAtLevel=1")


def pytest_collection_modifyitems(items):
    """Runs the tests of one shape together, since a lab takes most of a minute to start."""
    items.sort(key=lambda item: [shape not in item.fixturenames for shape in SHAPES])


@pytest.fixture(scope="session")
def labs():
    """Starts a lab of the shape that a test asks for, and keeps it for the next test."""

    def of_shape(shape, dpdk, n_controllers=1):
        running = lab.find()
        if running and not running.is_like(shape, dpdk, n_controllers):
            lab.down()
        return lab.up(shape, dpdk, n_controllers)

    borrowed = lab.find()
    yield of_shape
    if not borrowed:
        lab.down()


@pytest.fixture
def net(labs):
    with contextlib.closing(Network(labs("line", False))) as network:
        yield network


@pytest.fixture
def dpdk_net(labs):
    with contextlib.closing(Network(labs("single", True))) as network:
        yield network


@pytest.fixture
def ring(labs):
    with contextlib.closing(Network(labs(str(ROOT / "examples/ring.topology"), False))) as network:
        yield network


@pytest.fixture
def sites(labs):
    with contextlib.closing(Network(labs(str(ROOT / "examples/sites.topology"), False))) as network:
        network.api.set_facility("tunnel", "east", tunnel(2))
        yield network


@pytest.fixture
def tree(labs):
    with contextlib.closing(Network(labs("fat-tree", False))) as network:
        yield network


@pytest.fixture
def cluster(labs):
    with contextlib.closing(Network(labs("leaf-spine", False, 3))) as network:
        yield network
