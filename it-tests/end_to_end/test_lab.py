"""The lab's own life: it leaves nothing behind, and says what it lacks."""

import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from network import weir

from weir_build.steps import ROOT
from weir_client.waiting import wait_until
from weir_lab import lab, nodes


def processes():
    names = nodes.run("ip", "netns", "list").split()
    spaces = [name for name in names if name.startswith("weir-")]
    return [int(pid) for name in spaces for pid in nodes.run("ip", "netns", "pids", name).split()]


def assert_gone(pids):
    assert not [pid for pid in pids if Path(f"/proc/{pid}/ns/net").exists()]
    assert "weir" not in nodes.run("ip", "netns", "list")
    assert "netns/weir" not in Path("/proc/mounts").read_text()
    assert not nodes.HOME.exists()
    assert weir("lab", "status", status=1).stdout == "The lab is down.\n"


def test_down_clears_a_lab_whose_switch_crashed(labs):
    running = lab.find() or labs("single", False)
    pids = processes()
    os.kill(running.switches[1].pid("ovs-vswitchd"), signal.SIGKILL)
    wait_until(lambda: not running.running()["s1"], 30, "The switch lives on.")
    assert "s1 stopped" in weir("lab", "status", status=1).stdout
    weir("lab", "down")
    assert len(pids) >= 4
    assert_gone(pids)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_stays_when_up_is_interrupted(ending):
    lab.down()
    with subprocess.Popen(
        ["env", "--default-signal=INT", ROOT / "weir", "lab", "up"], stderr=subprocess.PIPE
    ) as starting:
        wait_until((nodes.HOME / "s1/s1.mgmt").exists, 600, "The switch does not start.")
        pids = processes()
        starting.send_signal(ending)
        assert b"Traceback" not in starting.communicate(timeout=120)[1]
    if ending == signal.SIGKILL:
        weir("lab", "down")
    assert_gone(pids)


def test_a_busy_port_gets_one_sentence():
    lab.down()
    with socket.create_server(("127.0.0.1", 8101)):
        (sentence,) = weir("lab", "up", status=1).stderr.splitlines()
    assert "port 8101" in sentence
    assert_gone([])


def test_missing_rights_get_one_sentence():
    # In a new user namespace, the process is nobody.
    command = ["unshare", "--user", ROOT / "weir", "lab", "up"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    (sentence,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "sudo" in sentence
