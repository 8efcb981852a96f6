"""A node is a network namespace, a folder, and the processes that run in it."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from weir_client.errors import WeirError
from weir_client.waiting import wait_until

HOME = Path("/var/lib/weir-lab")
NAMESPACES = Path("/run/netns")

_CLONE_NEWNET = 0x40000000
_TIMEOUT = 60

LIBC = ctypes.CDLL(None, use_errno=True)


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> str:
    """Runs a short command, which Ctrl-C leaves to finish."""
    words = " ".join(map(str, command))
    try:
        done = subprocess.run(
            command,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT,
            start_new_session=True,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise WeirError(f"`{words}` did not finish in {_TIMEOUT} s.") from None
    if done.returncode:
        raise WeirError(f"`{words}` failed: {' '.join(done.stderr.split())}")
    return done.stdout


def _set_namespace(descriptor: int) -> None:
    if LIBC.setns(descriptor, _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _start_time(pid: int) -> str | None:
    """With the id, this names one process for good.  A process that has ended has none."""
    try:
        state, *fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if state == "Z" else fields[18]


def _has_ended(pid: int) -> bool:
    """Its ports and locks are free only when its last thread has gone."""
    try:
        return not _start_time(pid) and len(list(Path(f"/proc/{pid}/task").iterdir())) <= 1
    except OSError:
        return True


class Node:
    def __init__(self, name: str) -> None:
        self.name = name
        self.namespace = f"weir-{name}"
        self.folder = HOME / name

    def exists(self) -> bool:
        return (NAMESPACES / self.namespace).exists()

    def create(self) -> None:
        self.folder.mkdir()
        try:
            run("ip", "netns", "add", self.namespace)
        except WeirError as error:
            advice = "run the lab on a machine, or in a privileged container"
            raise WeirError(f"Cannot make a network namespace ({error}): {advice}.") from None
        self.ip("link set lo up")

    def ip(self, arguments: str) -> None:
        run("ip", "-n", self.namespace, *arguments.split())

    def environment(self) -> dict[str, str]:
        return dict(os.environ)

    def command(self, *command: str | Path) -> list[str]:
        return ["ip", "netns", "exec", self.namespace, *map(str, command)]

    def run(self, *command: str | Path) -> str:
        return run(*self.command(*command), env=self.environment())

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Moves this thread into the namespace for a moment."""
        with (
            Path("/proc/thread-self/ns/net").open("rb") as home,
            (NAMESPACES / self.namespace).open("rb") as there,
        ):
            try:
                _set_namespace(there.fileno())
                yield
            finally:
                _set_namespace(home.fileno())

    def udp_socket(self, family: int = socket.AF_INET) -> socket.socket:
        with self.entered():
            return socket.socket(family, socket.SOCK_DGRAM)

    def set_kernel(self, settings: Mapping[str, int]) -> None:
        """Sets files under /proc/sys/net.  A kernel without IPv6 lacks some."""
        with self.entered():
            for name, value in settings.items():
                with contextlib.suppress(FileNotFoundError):
                    Path("/proc/sys/net", name).write_text(str(value))

    def start(self, name: str, command: Sequence[str | Path], files: Sequence[int] = ()) -> None:
        """Starts a process that outlives this one.  It is in the namespace from its first step."""
        with (self.folder / f"{name}.log").open("ab") as log, self.entered():
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=files,
                start_new_session=True,
            )
        (self.folder / "killed").unlink(missing_ok=True)
        (self.folder / f"{name}.process").write_text(f"{process.pid} {_start_time(process.pid)}")

    def pid(self, name: str) -> int | None:
        """Returns the id of a process that `start` started, if it still runs."""
        with contextlib.suppress(OSError, ValueError):
            pid, started = (self.folder / f"{name}.process").read_text().split()
            if _start_time(int(pid)) == started:
                return int(pid)
        return None

    def check_alive(self, name: str) -> None:
        if not self.pid(name):
            last = (self.folder / f"{name}.log").read_text(errors="replace").splitlines()[-3:]
            raise WeirError(f"{name} on {self.name} has ended: {' '.join(last)}")

    def stop(self, name: str) -> None:
        if pid := self.pid(name):
            os.kill(pid, signal.SIGKILL)
            wait_until(lambda: _has_ended(pid), _TIMEOUT, f"{name} does not end.")

    def kill(self, name: str) -> None:
        """Stops a process on purpose, so that the lab does not count as broken."""
        (self.folder / "killed").touch()
        self.stop(name)

    def was_killed(self) -> bool:
        return (self.folder / "killed").exists()

    def destroy(self) -> None:
        """Ends whatever runs in the namespace, which only the lab made, and removes it."""

        def emptied() -> bool:
            pids = {int(pid) for pid in run("ip", "netns", "pids", self.namespace).split()}
            for pid in pids - {os.getpid()}:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return not pids - {os.getpid()}

        if self.exists():
            wait_until(emptied, _TIMEOUT, f"A process on {self.name} does not end.")
            run("ip", "netns", "delete", self.namespace)
