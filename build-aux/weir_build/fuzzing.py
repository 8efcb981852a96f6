"""Runs libFuzzer on the engine and the OpenFlow decoders, and Jazzer on the EPL compiler."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from weir_client.errors import WeirError

from . import java, packages
from .steps import BUILD, ROOT, progress, run_logged
from .switch import SOURCES, build_patched
from .switch_checks import make_engine

_FOLDER = BUILD / "fuzz"

# The files in which Weir adds to what decodes and prints a message.
_DECODERS = ("event-field", "match", "meta-flow", "nx-match", "ofp-actions", "ofp-event")


def _verdict(output: str, n_targets: int) -> str:
    runs = [int(n) for n in re.findall(r"^Done (\d+) runs", output, re.MULTILINE)]
    if len(runs) != n_targets:
        raise WeirError(f"Only {len(runs)} of {n_targets} fuzz targets ran: see build/logs.")
    return f"no findings: {len(runs)} fuzz targets, {sum(runs):,} inputs"


def _run(name: str, fuzzer: Sequence[str | Path], seeds: Path, seconds: int) -> str:
    corpus = _FOLDER / name
    shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir(parents=True)
    options = ["-seed=1", f"-max_total_time={seconds}", "-timeout=60"]
    command = [*fuzzer, *options, f"-artifact_prefix={corpus}-", corpus, seeds]
    return run_logged(f"fuzz-{name}", command, cwd=_FOLDER, timeout=600 + seconds)


def _build_openflow_fuzzer() -> Path:
    """Links Open vSwitch's own entry for libFuzzer, and instrumented decoders, to its library."""
    tree = build_patched()
    fuzzer = _FOLDER / "fuzzer-openflow"
    _FOLDER.mkdir(exist_ok=True)
    dpdk = run_logged("pkg-config", ["pkg-config", "--cflags", "libdpdk"]).split()
    library = (tree / "lib/libopenvswitch.la").read_text()
    run_logged(
        "fuzz-build",
        [
            *("clang", "-g", "-w", "-fsanitize=address,fuzzer", "-DHAVE_CONFIG_H"),
            *("-I.", "-Iinclude", "-Ilib", *dpdk, "-o", str(fuzzer)),
            "tests/oss-fuzz/ofp_print_target.c",
            *(f"lib/{name}.c" for name in _DECODERS),
            *sorted(tree.glob("lib/.libs/libopenvswitch*.a")) * 2,  # They need each other.
            "-Wl,--as-needed",
            *re.findall(r"(?<= )-l[\w-]+", library),
        ],
        cwd=tree,
    )
    return fuzzer


def fuzz_switch(seconds_each: int) -> str:
    packages.require(packages.SWITCH + packages.TESTS)
    n_targets = len(list((SOURCES / "engine/tests/seeds").iterdir()))
    with progress(f"Fuzzing {n_targets + 1} targets for {seconds_each} s each"):
        output = make_engine(
            "fuzz", "fuzz", f"SECONDS_EACH={seconds_each}", timeout=900 + n_targets * seconds_each
        )
        fuzzer = [str(_build_openflow_fuzzer()), "-close_fd_mask=1"]
        output += _run("openflow", fuzzer, ROOT / "it-tests/fuzz/openflow", seconds_each)
    return _verdict(output, n_targets + 1)


def fuzz_language(seconds: int) -> str:
    jazzer = [
        *java.test_program("fuzz", "com.code_intelligence.jazzer.Jazzer", "-Xmx1g"),
        "--target_class=org.weir.fuzz.Epl",
        "--instrumentation_includes=org.weir.**",
        "--custom_hook_includes=org.weir.**",
    ]
    return _verdict(_run("epl", jazzer, ROOT / "examples", seconds), 1)
