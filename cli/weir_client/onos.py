"""ONOS's REST API, and Weir's routes in it."""

import base64
import contextlib
import http.client
import json
import re
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from .errors import WeirError

LAB_URL = "http://127.0.0.1:8181"
_TIMEOUT = 300
_TEXT = "text/plain; charset=utf-8"


class Unreachable(WeirError):
    """Nothing answers at the URL."""


class Refusal(WeirError):
    """ONOS answered with an error.  `line` is 0 unless it concerns a place in the body."""

    def __init__(self, status: int, reason: str, line: int = 0, column: int = 0) -> None:
        super().__init__(f"line {line}, column {column}: {reason}" if line else reason)
        self.status = status
        self.reason = reason
        self.line = line
        self.column = column


def _refusal(status: int, body: bytes, url: str) -> Refusal:
    try:
        error = json.loads(body)
        reason = error["reason" if "reason" in error or status == 404 else "message"]
        return Refusal(status, reason, error.get("line", 0), error.get("column", 0))
    except (ValueError, KeyError, TypeError):
        reasons = {
            401: f"{url} does not accept this user and password.",
            403: "This user has neither the role viewer nor admin.",
            404: f"The Weir app is not running at {url}: install and activate weir.oar.",
            414: "The event is too long for a URL: trace it through RESTCONF or the Karaf shell.",
        }
        return Refusal(status, reasons.get(status, f"{url} answered {status}: {body[:200]!r}"))


class Onos:
    def __init__(self, url: str = LAB_URL, login: str | None = None) -> None:
        """The login is USER:PASSWORD.  It defaults to the URL's, or else to stock ONOS's."""
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            self._port = parts.port or (443 if parts.scheme == "https" else 8181)
        except ValueError as error:
            raise WeirError(f"The URL is wrong: {error}.") from None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise WeirError(f"The URL is wrong: it should look like {LAB_URL}.")
        self._secure = parts.scheme == "https"
        self._host = parts.hostname
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        login = login or unquote(parts.netloc.rpartition("@")[0]) or "onos:rocks"
        self._authorization = f"Basic {base64.b64encode(login.encode()).decode()}"

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        media: str = "application/json",
        version: str | None = None,
    ) -> Any:
        """Sends bytes as they are and anything else as JSON, to a path under /onos/."""
        kind = http.client.HTTPSConnection if self._secure else http.client.HTTPConnection
        connection = kind(self._host, self._port, timeout=_TIMEOUT)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {
            "Authorization": self._authorization,
            **({"Content-Type": media} if data else {}),
            **({} if version is None else {"If-Match": f'"{quote(version)}"'}),
        }
        try:
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):  # An early refusal.
                connection.request(method, f"/onos/{path}", data, headers)
            response = connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            hint = "start the lab with `./weir lab up`, or give --url"
            cause = hint if self.url == LAB_URL else error
            raise Unreachable(f"No ONOS answers at {self.url}: {cause}.") from None
        finally:
            connection.close()
        if response.status >= http.HTTPStatus.MULTIPLE_CHOICES:
            raise _refusal(response.status, answer, self.url)
        is_json = "json" in response.getheader("Content-Type", "")
        return json.loads(answer) if is_json and answer else answer.decode()

    def apply(self, name: str, epl: str, dry_run: bool = False, version: str | None = None) -> Any:
        path = _pipeline(name) + ("?dry_run=true" if dry_run else "")
        return self.request("PUT", path, epl.encode(), _TEXT, version)

    def remove(self, name: str, version: str | None = None) -> None:
        self.request("DELETE", _pipeline(name), version=version)

    def epl(self, name: str) -> Any:
        return self.request("GET", f"{_pipeline(name)}/epl")

    def pipelines(self) -> Any:
        return self.request("GET", "weir/v1/pipelines")["pipelines"]

    def stats(self, name: str | None = None) -> Any:
        return self.request("GET", "weir/v1/stats" if name is None else f"{_pipeline(name)}/stats")

    def explain(self, name: str, epl: str | None = None) -> Any:
        if epl is None:
            return self.request("GET", f"{_pipeline(name)}/plan")
        return self.request("POST", f"{_pipeline(name)}/plan", epl.encode(), _TEXT)

    def network(self) -> Any:
        return self.request("GET", "weir/v1/network")

    def moves(self) -> Any:
        return self.request("GET", "weir/v1/network/moves")["moves"]

    def set_drained(self, switch: str, drained: bool) -> None:
        self.request("PUT" if drained else "DELETE", f"weir/v1/network/drained/{_switch(switch)}")

    def set_capacity(self, switch: str, capacity: dict[str, int]) -> None:
        self.request("PUT", f"weir/v1/network/capacities/{_switch(switch)}", capacity)

    def facilities(self, kind: str) -> Any:
        """The kind is "processor", "slice" or "tunnel"."""
        return self.request("GET", f"weir/v1/{kind}s")[f"{kind}s"]

    def set_facility(self, kind: str, name: str, settings: object) -> Any:
        return self.request("PUT", _named(kind, name), settings)

    def remove_facility(self, kind: str, name: str) -> None:
        self.request("DELETE", _named(kind, name))

    def actions(self) -> Any:
        return self.request("GET", "weir/v1/actions")["actions"]

    def rules(self, switch: str) -> Any:
        (rules,) = self.request("GET", f"weir/stats/flow/{_switch(switch)}").values()
        return rules

    def change_rules(self, verb: str, entry: str) -> None:
        self.request("POST", f"weir/stats/flowentry/{verb}", entry.encode())

    def configuration(self) -> Any:
        return self.request("GET", "weir/v1/configuration")

    def configure(self, text: str, replace: bool) -> Any:
        return self.request("PUT" if replace else "POST", "weir/v1/configuration", text.encode())

    def purge(self) -> Any:
        return self.request("POST", "weir/v1/purge")

    def trace(self, name: str, event: str, **options: object) -> Any:
        query = urlencode({"event": event, **options}, errors="replace")
        return self.request("GET", f"{_pipeline(name)}/trace?{query}")

    def samples(self, name: str, stream: str = "", after: int = 0) -> Any:
        query = urlencode({"stream": stream, "after": after}, errors="replace")
        return self.request("GET", f"{_pipeline(name)}/samples?{query}")["samples"]

    def rates(self) -> Any:
        return self.request("GET", "weir/v1/rates")

    def notices(self) -> Any:
        return self.request("GET", "weir/v1/notices")["notices"]

    def prepare_trial(self, epl: str, **setup: object) -> Any:
        path = f"weir/v1/trials?{urlencode(setup)}"
        return self.request("POST", path, epl.encode(), _TEXT)


def _switch(name: str) -> str:
    return quote(re.sub(r"[^\w:]", "?", name) or "?", safe="")  # Never a path of its own.


def _named(kind: str, name: str) -> str:
    if not name.strip(".") or "/" in name or "\\" in name:
        raise WeirError(f"{name!r} cannot be a {kind}'s name.")
    return f"weir/v1/{kind}s/{quote(name, safe='', errors='replace')}"


def _pipeline(name: str) -> str:
    return _named("pipeline", name)


def total(stats: Any, kind: str, counter: str) -> int:
    """Adds up one counter over all operators of a kind."""
    operators = (each for each in stats["operators"] if each["kind"] == kind)
    return sum(each["counters"].get(counter, 0) for each in operators)
