"""Build steps that run only when their inputs have changed."""

import fcntl
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from weir_client.errors import WeirError

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
# In the archive that `weir package` makes, this folder holds what a checkout would build.
PREBUILT = ROOT / "prebuilt"
IS_ARCHIVE = PREBUILT.is_dir()
JOBS = os.cpu_count() or 1

_GENERATED = {"target", "__pycache__", "node_modules"}
_LOG_TAIL_LINES = 40
_ENDING_WITH_US = ("setpriv", "--pdeathsig", "TERM")  # Ctrl-C does not reach `timeout`.


def say(message: str) -> None:
    """Reports progress.  Standard output is kept for results."""
    print(message, file=sys.stderr, flush=True)


def files_under(*paths: Path) -> list[Path]:
    found = [path for path in paths if path.is_file()]
    for path in paths:
        for folder, children, names in os.walk(path):
            children[:] = [child for child in children if child not in _GENERATED]
            found += [Path(folder, name) for name in names]
    return sorted(found)


def digest(files: Iterable[Path], base: Path = ROOT) -> str:
    total = hashlib.sha256()
    for file in files:
        total.update(os.path.relpath(file, base).encode())
        total.update(hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()


@contextmanager
def progress(title: str) -> Iterator[None]:
    say(f"{title} ...")
    start = time.monotonic()
    yield
    say(f"{title}: {time.monotonic() - start:.0f} s")


def run_logged(
    name: str,
    command: Sequence[str | Path],
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    timeout: float = 1800,
) -> str:
    """Runs a command with its output in a log, and shows the log's end if it fails."""
    log = BUILD / "logs" / f"{name}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        status = subprocess.call(
            [*_ENDING_WITH_US, "timeout", "--kill-after=10", str(timeout), *command],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    text = log.read_text(errors="replace")
    if status:
        say("\n".join(text.splitlines()[-_LOG_TAIL_LINES:]))
        raise WeirError(f"{Path(command[0]).name} failed with status {status}: see {log}.")
    return text


def step(
    name: str,
    title: str,
    inputs: Sequence[Path],
    outputs: Sequence[Path],
    action: Callable[[], object],
) -> None:
    stamp = BUILD / "stamps" / name
    wanted = digest(files_under(*inputs))

    def is_done() -> bool:
        return all(path.exists() for path in (stamp, *outputs)) and stamp.read_text() == wanted

    if is_done():
        return
    stamp.parent.mkdir(parents=True, exist_ok=True)
    with stamp.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if is_done():  # Another process has just done it.
            return
        file.truncate(0)
        with progress(title):
            action()
        file.write(wanted)


@contextmanager
def doing_steps(inputs: Mapping[str, Sequence[Path]]) -> Iterator[None]:
    """For work that makes the outputs of these steps along the way."""
    stamps = {BUILD / "stamps" / name: digest(files_under(*each)) for name, each in inputs.items()}
    yield
    for stamp, wanted in stamps.items():
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(wanted)
