import pytest

from weir_client.errors import WeirError
from weir_lab.topology import TOPOLOGIES, Link, Topology
from weir_lab.topology_file import parse


def test_a_file_as_people_write_it():
    text = "# Mine\r\nH1 - S1\r\ns2 h2  # The sink.\r\n\r\n"
    text += "s1--s2 cost = 2.5 msec=.5 mbps=10\r\nstock s2"
    properties = {"metric": 2.5, "latency": 500_000, "bandwidth": 10}
    assert parse("f", text) == Topology([1, 2], [Link(1, 2, properties)], {1: 1, 2: 2}, [2])


def test_an_underlay_connects_switches():
    assert parse("f", "h1 - s1\ns2 - s3\nunderlay s2, s1").underlay == [1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("h1 - s1\nh1 - s2", "line 2: h1 has a link already"),
        ("h1 - h2", "line 1: a host is linked to a switch"),
        ("h1 - s1\ns1 - s2\ns2 - s1", "line 3: a link joins two different switches, once"),
        ("h100 - s1", "numbers go from h1 to h99"),
        ("s1 - s2 speed=1", "a link has no 'speed'"),
        ("s1 - s2 cost=nan", "cost must be a number"),
        ("h1 - s1\nh2 - s2", "s2 has no way to s1"),
        ("", "has no host"),
        ("{}", "line 1: expected a line such as"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(WeirError, match=cause):
        parse("f", text)


def test_every_switch_of_the_fat_tree_has_four_ports():
    tree = TOPOLOGIES["fat-tree"]
    assert [len(set(tree.ports(switch))) for switch in tree.switches] == [4] * 20
    assert len(tree.hosts) == 16
