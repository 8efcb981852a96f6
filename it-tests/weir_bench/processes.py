"""The programs that benchmarks run beside the switch."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from weir_build import packages
from weir_build.steps import BUILD, ROOT, run_logged, step
from weir_client.errors import WeirError

# Whatever is measured gets the last core, and its producer and consumer share the first.
CORES = sorted(os.sched_getaffinity(0))


def load_program(name: str) -> Path:
    packages.require(packages.SWITCH)
    sources = ROOT / "it-tests/load"
    command: list[str | Path] = ["make", "--silent", "--always-make", "-C", sources]
    step(
        "load",
        "Building the generators",
        [sources],
        [BUILD / "load"],
        lambda: run_logged("load", command),
    )
    return BUILD / "load" / name


def on_core(core: int, *command: object) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


def launch(cleanup: ExitStack, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """It ends with the clean-up, or with this process."""
    options.setdefault("stdin", subprocess.DEVNULL)
    process = subprocess.Popen(["setpriv", "--pdeathsig=KILL", *command], **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def tell(process: "subprocess.Popen[bytes]", line: str) -> None:
    assert process.stdin
    process.stdin.write(f"{line}\n".encode())
    process.stdin.flush()


def numbers_in(reply: bytes, name: str) -> list[float]:
    """A program that has found a wrong result says so instead."""
    try:
        return [float(word) for word in reply.decode().strip().split(" ")]
    except ValueError:
        raise WeirError(
            f"In the benchmark of {name}, {reply.decode().strip() or 'a program died'}."
        ) from None


def read_numbers(process: "subprocess.Popen[bytes]", name: str) -> list[float]:
    assert process.stdout
    return numbers_in(process.stdout.readline(), name)
