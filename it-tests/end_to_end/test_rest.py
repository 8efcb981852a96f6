"""What REST promises beside the service's own behaviour."""

import base64
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from network import PATIENCE
from views import BAD, GOOD, URL, VIEWER, http

from weir_build.steps import BUILD
from weir_client.onos import LAB_URL

DESCRIPTION = "../v1/docs/apis/onos/weir/swagger.json"


def routes():
    for path, methods in http("GET", DESCRIPTION).json()["paths"].items():
        for method in methods.keys() - {"parameters"}:
            yield method.upper(), path[1:].format(name="test", switch="s1", command="add", dpid=1)


def test_applying_again_keeps_the_state_and_the_etag(net):
    first = http("PUT", "v1/pipelines/test", data=GOOD)
    net.send("a,1")
    net.wait_for_count("window", "keys", 1)
    assert http("PUT", "v1/pipelines/test", data=GOOD).headers["ETag"] == first.headers["ETag"]
    assert http("GET", "v1/pipelines/test/epl").headers["ETag"] == first.headers["ETag"]
    assert net.count("window", "keys") == 1


def test_of_several_writers_with_one_etag_only_one_wins(net):
    def write(size, **headers):
        text = GOOD.replace("(10)", f"({size})")
        return http("PUT", "v1/pipelines/test", data=text, headers=headers)

    assert write(10, **{"If-Match": "*"}).status_code == 412
    seen = {"If-Match": write(10, **{"If-None-Match": "*"}).headers["ETag"]}
    assert write(11, **{"If-None-Match": "*"}).status_code == 412
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda size: write(size, **seen), range(20, 24)))
    assert sorted(each.status_code for each in replies) == [200, 412, 412, 412]
    assert http("DELETE", "v1/pipelines/test", headers=seen).status_code == 412
    assert net.status()["version"] == next(each.json()["version"] for each in replies if each.ok)


def test_a_dry_run_refuses_as_applying_does_and_never_deploys(net):
    net.limit(**{f"s{n}": {"stateBytes": 1} for n in (1, 2, 3)})
    for text, status in ((BAD, 400), (GOOD, 409)):
        real, dry = (
            http("PUT", f"v1/pipelines/test?dry_run={each}", data=text)
            for each in ("false", "true")
        )
        assert (dry.status_code, dry.json()) == (status, real.json())
    refusal = http("PUT", "v1/pipelines/test", data=BAD).json()
    assert (refusal["line"], refusal["column"]) == (3, 15)
    assert "true or false" in http("PUT", "v1/pipelines/test?dry_run=yes", data=GOOD).text
    assert net.api.pipelines() == []


def test_a_configuration_is_applied_whole_or_not_at_all(net):
    capacities = {"s2": {"stateBytes": 1}}
    pinned = GOOD.replace("select", "@Place(at = 's2') select")
    for second in (BAD, pinned):
        body = {"pipelines": {"a": GOOD, "b": second}, "capacities": capacities}
        assert (
            "(in the pipeline 'b')" in http("PUT", "v1/configuration", json=body).json()["reason"]
        )
        assert not any(net.api.configuration().values())


def test_every_route_needs_a_login_and_a_viewer_may_only_look(net):
    net.apply(GOOD)
    others = ["ui/", "ui/page.js", "restconf", "restconf/data", "../../.well-known/host-meta"]
    for method, path in [*routes(), *(("GET", each) for each in others)]:
        assert http(method, path, auth=None).status_code == 401, path
        assert http(method, path, auth=("onos", "wrong")).status_code == 401, path
        status = http(
            method, path, auth=VIEWER, params={"event": "a"} if "trace" in path else None
        ).status_code
        is_absent = path in ("v1/processors/test", "v1/slices/test", "v1/tunnels/test")
        assert status == (403 if method != "GET" else 404 if is_absent else 200), path


@pytest.mark.parametrize(
    "header", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://127.0.0.1:1"}]
)
def test_a_page_of_another_site_changes_nothing(net, header):
    body = {"name": "test", "epl": GOOD}
    assert http("POST", "v1/pipelines", json=body, headers=header).status_code == 403
    assert http("POST", "v1/pipelines", json=body, headers={"Origin": LAB_URL}).ok


@pytest.mark.parametrize(
    ("path", "limit"), [("v1/pipelines/test", 2), ("v1/configuration", 16), ("restconf/data", 16)]
)
def test_too_large_a_body_is_refused_at_its_first_byte(net, path, limit):
    with socket.create_connection(("127.0.0.1", 8181), PATIENCE) as connection:
        connection.sendall(
            f"PUT /onos/weir/{path} HTTP/1.1\r\nHost: lab\r\n"
            f"Authorization: Basic {base64.b64encode(b'onos:rocks').decode()}\r\n"
            f"Content-Length: {(limit << 20) + 1}\r\n\r\nx".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.long
def test_schemathesis_finds_no_fault(net, tmp_path):
    assert "Weir" in http("GET", "../v1/docs/apis").json()["apis"]
    net.apply(GOOD, "hot")
    (tmp_path / "api.json").write_bytes(http("GET", DESCRIPTION).content)
    checks = "not_a_server_error,response_schema_conformance,response_headers_conformance"
    options = ["--auth=onos:rocks", "--seed=1", "--max-examples=20", f"--checks={checks}"]
    done = subprocess.run(
        [
            BUILD / "venv/bin/schemathesis",
            "run",
            "api.json",
            f"--url={URL}",
            "--phases=examples,coverage,fuzzing",
            *options,
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    assert f"Tested: {len(list(routes()))}" in done.stdout
