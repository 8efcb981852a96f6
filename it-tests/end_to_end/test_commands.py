"""The weir command."""

import json
import subprocess

from network import weir

from weir_build.steps import ROOT

EXAMPLE = ROOT / "examples/overheating.epl"


def test_demo(net):
    assert "of the traffic was saved" in weir("demo").stdout
    assert net.api.pipelines() == []


def test_apply_send_listen_stats_and_remove(net, tmp_path):
    assert weir("apply", EXAMPLE).stdout == "overheating: running\n"
    assert [each["name"] for each in json.loads(weir("list", "--json").stdout)] == ["overheating"]
    data = tmp_path / "readings.csv"
    data.write_bytes(
        b"\xef\xbb\xbfSensor;Time;Value\r\n"
        b"1;1970-01-01 00:00:01;99,5\r\n2;1970-01-01 00:00:02;100,5\r\n"
    )

    listen = [ROOT / "weir", "listen", "9000", "--on=h3", "--count=1", "--timeout=60"]
    with subprocess.Popen(listen, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as listener:
        assert b"Listening" in listener.stderr.readline()
        weir("lab", "exec", "h1", "--", ROOT / "weir", "send", "10.0.0.100:9877", data)
        rows = listener.communicate(timeout=90)[0]
    assert json.loads(rows) == {"sensor": "2", "timestamp": 2000, "value": 100.5}

    assert "overheating select line 6 2 1 1" in " ".join(weir("stats").stdout.split())
    weir("remove", "overheating")
    assert "no pipeline 'overheating'" in weir("remove", "overheating", status=1).stderr


def test_exec_passes_input_output_and_status(net):
    done = weir("lab", "exec", "h2", "--", "sh", "-c", "cat; ip route; exit 3", stdin="a", status=3)
    assert done.stdout.startswith("a10.0.0.0/24 dev eth0")
    assert "default" not in done.stdout
    assert weir("lab", "exec", "s2", "--", "ovs-vsctl", "--timeout=30", "list-br").stdout == "s2\n"


def test_try_feeds_several_schemas_and_needs_no_annotation(net, tmp_path):
    (tmp_path / "q.epl").write_bytes(
        b"\xef\xbb\xbfCREATE SCHEMA A(n int); // One\r\nCreate Schema B(n int, `a b` string);\r\n"
        b"insert into C select n, 'a' as s from A; insert into C select n, `a b` as s from B;\r\n"
        b"/* Two */ SELECT * FROM C WHERE n IS NULL OR n > 1\r\n"
    )
    data = '_schema,n,a b\nA,1,\nB,2,"x,""y""\nz"\nA,,\n'
    done = weir("try", tmp_path / "q.epl", "-", stdin=data)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"n": 2, "s": 'x,"y"\nz'},
        {"n": None, "s": "a"},
    ]


def test_try_names_the_line_of_a_fault(net):
    done = weir("try", EXAMPLE, "-", stdin="sensor,timestamp,value\n1,2,3\n1,2,hot\n", status=1)
    assert (done.stdout, done.stderr) == (
        "",
        "weir: -, line 3: 'hot' in column 'value' is not a number.\n",
    )
