"""REST, RESTCONF, the Karaf shell and the client do the same, in the same words."""

import json

import pexpect
import pytest
from network import PATIENCE, weir
from views import BAD, FAULT, GOOD, SSH, VIEWER, Client, Karaf, Refused, Rest, Restconf, karaf

from weir_client.waiting import wait_until

VIEWS = [Rest(), Restconf(), Karaf(), Client()]
RULE = '{"dpid": 1, "name": "cool", "match": {"dl_type": 2048, "e_type": "TEMP"}}'


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: type(view).__name__)
def test_write_fix_apply_watch_and_drain(net, view):
    name = "größe (1)+"
    with pytest.raises(Refused, match=FAULT):
        view.apply(name, BAD)
    assert [stage["name"] for stage in view.dry_run(name, GOOD)] == ["ingress", "line 3", "egress"]
    assert net.api.pipelines() == []

    # Between s1 and s3, the measured load calls for no move of its own.
    view.apply(name, GOOD.replace("@Sink", "@Place(avoid = 's2') @Sink"))
    net.produce(lambda n: f"k{n % 3},2")
    wait_until(lambda: view.samples(name), PATIENCE, "No row is sampled.")
    assert json.loads(view.samples(name)[0]["text"])["total"] == 20
    wait_until(lambda: any(view.rates()), PATIENCE, "No rate is shown.")
    assert view.trace(name, "k,0").endswith("of:0000000000000001: filtered.")

    (home,) = view.homes(name)
    view.drain(home)
    move = view.moves()[0]
    assert (move["from"], move["reason"]) == (home, f"{home} was drained")
    assert view.homes(name) == [move["to"]] != [home]
    view.remove(name)
    assert net.api.pipelines() == []


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda view: view.apply("test", BAD), FAULT),
        (lambda view: view.apply("a<b", GOOD), "a pipeline's name has"),
        (lambda view: view.remove("none"), "there is no pipeline 'none'"),
        (lambda view: view.drain("s9"), "no switch of:0000000000000009 is connected"),
        (lambda view: view.drain("spine"), "a switch is named like"),
    ],
)
def test_refusals_have_the_same_words(net, attempt, reason):
    messages = set()
    for view in VIEWS:
        with pytest.raises(Refused, match=reason) as refusal:
            attempt(view)
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_tables_spell_out_control_characters(net):
    net.apply(GOOD)
    net.produce(lambda _: "a\tb\u202e,1")
    assert karaf("weir:list").split()[:2] == ["NAME", "VERSION"]
    assert karaf("weir:tail -n 1 test T").strip().endswith(r"a\u0009b\u202e,1")
    assert weir("tail", "-n", 1, "test", "T").stdout.endswith("a\\tb\\u202e,1\n")
    assert karaf("weir:show test").strip().splitlines() == GOOD.splitlines()
    for command, word in {
        "stats": "window",
        "explain test": "with Weir",
        "switches": "test: line 3",
        "trace --from 10.0.0.2 test a,1": "absorbed",
        "top -n 1": "TRAFFIC SAVED",
        "notices": "DETAIL",
        "apply --help": "--dry-run",
    }.items():
        assert word in karaf(f"weir:{command}")
        assert word in weir(*command.split()).stdout


@pytest.mark.parametrize("view", [Karaf(), Client()], ids=["Karaf", "Client"])
def test_capacities_rules_export_and_import(net, view, tmp_path):
    net.apply(GOOD)
    view.call("capacity", "--state-bytes", 1_000_000, "s2")
    view.call("rule", "add", RULE)
    assert [each["name"] for each in view.call("rules", "s1")] == ["cool"]
    exported = view.call("export")
    assert exported["capacities"]["of:0000000000000002"]["stateBytes"] == 1_000_000
    with pytest.raises(Refused, match="has changed"):
        view.call("remove", "--if-version", "0123", "test")

    (tmp_path / "none.json").write_text("{}")
    (tmp_path / "all.json").write_text(json.dumps(exported))
    assert not any(view.call("import", "--replace", tmp_path / "none.json").values())
    assert view.call("import", tmp_path / "all.json") == exported
    assert net.status()["state"] == "running"


def test_the_shell_completes_commands_pipelines_streams_and_switches(net):
    net.apply(GOOD.replace("@Sink", "@Name('totals') @Sink"), "overheating")
    command = ["-p", "rocks", *SSH, "onos@127.0.0.1"]
    with pexpect.spawn(
        "sshpass", command, env={"TERM": "xterm", "PATH": "/usr/bin"}, timeout=PATIENCE
    ) as shell:
        shell.expect("root")
        for typed, completed in [
            ("weir:tai", "l"),
            ("overh", "eating"),
            ("tot", "als"),
            ("\x15weir:drain of:", "of:0000000000000003|000000000000000"),
        ]:
            shell.send(f"{typed}\t")
            shell.expect(completed)


def test_a_viewer_may_only_look_in_the_shell(net, tmp_path):
    net.apply(GOOD)
    before = net.api.configuration()
    (tmp_path / "q.epl").write_text(GOOD)
    for command in [
        "remove test",
        f"apply other {tmp_path}/q.epl",
        "drain s2",
        "undrain s2",
        "capacity --state-bytes 5 s2",
        f"rule add '{RULE}'",
        "import --replace '{}'",
    ]:
        assert "Command not found" in karaf(f"weir:{command}", VIEWER)
    assert "may change nothing" in karaf(f"weir:explain other {tmp_path}/q.epl", VIEWER)
    assert "ingress" in karaf(f"weir:explain other {tmp_path}/q.epl")
    assert net.api.configuration() == before
    for command in ("list", "stats", "explain test", "trace test a,1", "top -n 1", "export"):
        assert "Error" not in (output := karaf(f"weir:{command}", VIEWER))
        assert "test" in output or "ingress" in output
