import contextlib

import pytest
from network import Network

from weir_lab import lab


@pytest.fixture(scope="session")
def labs():
    """Starts a lab of the shape that a test asks for, and keeps it for the next test."""

    def of_shape(shape, dpdk):
        running = lab.find()
        if running and (running.shape, running.dpdk) != (shape, dpdk):
            lab.down()
        return lab.up(shape, dpdk)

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
