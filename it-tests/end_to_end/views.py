"""The ways to operate Weir, each behind the same few methods."""

import json
import re
import subprocess
import tempfile
from urllib.parse import quote

import requests
from network import VIRTUAL, weir

from weir_build.steps import ROOT
from weir_client.onos import LAB_URL

URL = f"{LAB_URL}/onos/weir"
ADMIN = ("onos", "rocks")
VIEWER = ("viewer", "viewer")
JSON = "application/yang-data+json"
XML = "application/yang-data+xml"
SSH = [
    "ssh",
    "-p8101",
    "-oStrictHostKeyChecking=no",
    "-oUserKnownHostsFile=/dev/null",
    "-oLogLevel=ERROR",
    "-oHostKeyAlgorithms=+ssh-rsa",
]

SINK = "@Sink(address = '10.0.0.3:9000')"
GOOD = f"""@Source({VIRTUAL}) create schema T(k string, v long);
{SINK}
select k, sum(v) as total from T(v > 0)#groupwin(k)#length_batch(10) group by k"""
BAD = GOOD.replace("sum(v)", "sum(w)")
FAULT = "line 3, column 15: "


class Refused(Exception):
    pass


def http(method, path, auth=ADMIN, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, f"{URL}/{path}", auth=auth, timeout=120, **options)


def restconf(method, path, body=None, media=JSON, headers=(), **options):
    data = json.dumps(body) if isinstance(body, dict) else body
    headers = {"Content-Type": media, "Accept": media, **dict(headers)}
    return http(method, f"restconf/{path}", data=data and data.encode(), headers=headers, **options)


def karaf(command, auth=ADMIN):
    return subprocess.run(
        ["sshpass", "-p", auth[1], *SSH, f"{auth[0]}@127.0.0.1", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        check=False,
    ).stdout


class Rest:
    def call(self, method, path, **options):
        reply = http(method, f"v1/{path}", **options)
        if not reply.ok:
            raise Refused(reply.json()["message"])
        return reply.content and reply.json()

    def apply(self, name, epl):
        self.call("PUT", f"pipelines/{quote(name)}", data=epl)

    def dry_run(self, name, epl):
        return self.call("PUT", f"pipelines/{quote(name)}?dry_run=true", data=epl)["stages"]

    def remove(self, name):
        self.call("DELETE", f"pipelines/{quote(name)}")

    def homes(self, name):
        return self.call("GET", f"pipelines/{quote(name)}")["switches"]

    def samples(self, name):
        return self.call("GET", f"pipelines/{quote(name)}/samples")["samples"]

    def rates(self):
        return [each["eventsPerSecond"] for each in self.call("GET", "rates")["pipelines"]]

    def trace(self, name, event):
        return self.call("GET", f"pipelines/{quote(name)}/trace", params={"event": event})["end"]

    def drain(self, switch):
        self.call("PUT", f"network/drained/{switch}")

    def moves(self):
        return self.call("GET", "network/moves")["moves"]


class Restconf:
    def call(self, method, path, body=None):
        reply = restconf(method, path, body)
        if not reply.ok:
            raise Refused(reply.json()["ietf-restconf:errors"]["error"][0]["error-message"])
        return next(iter(reply.json().values())) if reply.content else {}

    def rpc(self, operation, **arguments):
        return self.call("POST", f"operations/weir:{operation}", {"weir:input": arguments})

    def apply(self, name, epl):
        body = {"weir:pipeline": [{"name": name, "epl": epl}]}
        self.call("PUT", f"data/weir:weir/pipeline={quote(name)}", body)

    def dry_run(self, name, epl):
        return self.rpc("dry-run", name=name, epl=epl)["stage"]

    def remove(self, name):
        self.call("DELETE", f"data/weir:weir/pipeline={quote(name)}")

    def homes(self, name):
        return self.call("GET", f"data/weir:weir/pipeline={quote(name)}/status/switch")

    def samples(self, name):
        return self.rpc("tail", name=name).get("sample")

    def rates(self):
        return [int(each["events-per-second"]) for each in self.rpc("rates").get("pipeline", [])]

    def trace(self, name, event):
        return self.rpc("trace", name=name, event=event)["end"]

    def drain(self, switch):
        self.rpc("drain", switch=switch)

    def moves(self):
        return self.call("GET", "data/weir:weir/network/move")


class Karaf:
    def call(self, command, *arguments):
        output = karaf(" ".join([f"weir:{command} -j", *(f"'{each}'" for each in arguments)]))
        if refusal := re.search("Error executing command: (.*)", re.sub(r"\x1b.*?m", "", output)):
            raise Refused(refusal[1].strip())
        return json.loads(output)

    def call_with_file(self, epl, *arguments):
        with tempfile.NamedTemporaryFile("w", suffix=".epl") as file:
            file.write(epl)
            file.flush()
            return self.call(*arguments, file.name)

    def apply(self, name, epl):
        self.call_with_file(epl, "apply", name)

    def dry_run(self, name, epl):
        return self.call_with_file(epl, "apply", "--dry-run", name)["stages"]

    def remove(self, name):
        self.call("remove", name)

    def homes(self, name):
        return next(each["switches"] for each in self.call("list") if each["name"] == name)

    def samples(self, name):
        return [self.call("tail", "-n", 1, name)]

    def rates(self):
        return [each["eventsPerSecond"] for each in self.call("top", "-n", 1)["pipelines"]]

    def trace(self, name, event):
        return self.call("trace", name, event)["end"]

    def drain(self, switch):
        self.call("drain", switch)

    def moves(self):
        return self.call("moves")


class Client(Karaf):
    """Its commands are the shell's."""

    def call(self, command, *arguments):
        words = [ROOT / "weir", command, "--json", *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)
        if done.returncode:
            raise Refused(re.sub(r"^weir: (\S+\.epl, )?", "", done.stderr).strip())
        return json.loads(done.stdout)

    def apply(self, name, epl):
        self.call_with_file(epl, "apply", "--name", name)

    def dry_run(self, name, epl):
        return json.loads(
            weir("apply", "--dry-run", "--json", "--name", name, "-", stdin=epl).stdout
        )["stages"]
