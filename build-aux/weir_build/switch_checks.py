"""The linters and tests of the switch.  Each returns a line with its runner's counts."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from weir_client.errors import WeirError

from . import packages
from .steps import JOBS, ROOT, files_under, progress, run_logged, say
from .switch import SOURCES, build_patched

_ENGINE = SOURCES / "engine"
_GLUE = SOURCES / "glue"
_LOAD = ROOT / "it-tests/load"
_MAKING = threading.Lock()  # The engine's targets share their objects.

# The engine and the generators build without Open vSwitch, so they cannot call these wrappers.
_CHECKPATCH_EXCEPTIONS = {
    ("../it-tests/load/dpdk-load.c", "Use xstrdup() in place of strdup()"),
    ("../it-tests/load/stream.c", "Use xcalloc() in place of calloc()"),
    ("engine/support.c", "Use xcalloc() in place of calloc()"),
    ("engine/support.c", "Use ovs_abort() in place of abort()"),
    ("engine/tests/rig.c", "Use ovs_abort() in place of abort()"),
}

# The files of the upstream suite that test flows, actions and the datapath.
_UPSTREAM_GROUPS = (
    "classifier",
    "dpctl",
    "dpif-netdev",
    "drop-stats",
    "odp",
    "ofp-actions",
    "ofp-print",
    "ofproto",
    "ofproto-dpif",
    "ovs-ofctl",
    "pmd",
)
# How far the analyzer follows each function's paths.  The second is its own default.
_ANALYZER_NODES = {False: 25_000, True: 225_000}
_SUITE_TIMEOUT = 3 * 3600

# Autotests mostly wait, so more of them run than there are cores.
_SUITE_JOBS = 4 * JOBS


def _count(pattern: str, text: str) -> int:
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise WeirError(f"A test runner's output lacks {pattern!r}: see build/logs.")
    return int(match[1])


def _c_files(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if file.suffix in (".c", ".h")]


def _checkpatch(tree: Path) -> int:
    files = [os.path.relpath(file, SOURCES) for file in _c_files(SOURCES) + _c_files(_LOAD)]
    output = subprocess.run(
        [sys.executable, tree / "utilities/checkpatch.py", "--check-file", *files],
        cwd=SOURCES,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
        timeout=600,
    ).stdout
    if output.count("Lines checked:") != len(files):
        raise WeirError("checkpatch did not check every file.")
    findings = [
        f"{file}:{line}: {message}"
        for message, file, line in re.findall(
            r"^(?:ERROR|WARNING): (.*)(?:\n(\S+):(\d+):)?", output, re.MULTILINE
        )
        if (file, message) not in _CHECKPATCH_EXCEPTIONS
    ]
    if findings:
        say("\n".join(findings))
        raise WeirError(f"checkpatch has {len(findings)} findings.")
    return len(files)


def _tidy_commands(tree: Path) -> list[list[str]]:
    """Has one command a file, since the analyzer mistakes va_list in all files but its first."""
    engine = [f"-I{_ENGINE}", '-DFUZZ_TARGET="csv"']
    dpdk = run_logged("pkg-config", ["pkg-config", "--cflags", "libdpdk"]).split()
    folders = ("include", "lib", "ofproto", "utilities", ".")
    glue = [
        "-DHAVE_CONFIG_H",
        *(f"-I{_GLUE / folder}" for folder in folders),
        *(f"-isystem{tree / folder}" for folder in folders),
        *dpdk,
    ]
    commands = [
        [str(file), "--", "-std=gnu11", *flags]
        for folder, flags in ((_GLUE, glue), (_ENGINE, engine), (_LOAD, ["-D_GNU_SOURCE", *dpdk]))
        for file in _c_files(folder)
        if file.suffix == ".c"
    ]

    # A header that is part of an upstream file compiles only within that file.
    for header in _c_files(_GLUE):
        if match := re.search(r"^/\* Part of (\S+\.c):", header.read_text(), re.MULTILINE):
            host = header.relative_to(_GLUE).with_name(match[1])
            commands.append(
                [
                    f'--line-filter=[{{"name": "{header.name}"}}]',
                    f"--header-filter={header.name}",
                    "--checks=-clang-analyzer-*",  # It would follow the upstream file's paths.
                    str(tree / host),
                    *("--", "-std=gnu11", *glue),
                ]
            )
    return commands


def _clang_tidy(tree: Path, full: bool) -> int:
    depth = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={_ANALYZER_NODES[full]}"]

    def check(command: list[str]) -> None:
        name = Path(command[command.index("--") - 1]).stem
        config = f"--config-file={SOURCES / '.clang-tidy'}"
        run_logged(f"clang-tidy/{name}", ["clang-tidy", "--quiet", config, *command, *depth])

    commands = _tidy_commands(tree)
    with ThreadPoolExecutor(JOBS) as pool:
        runs = [pool.submit(check, command) for command in commands]
    for run in runs:
        run.result()
    return len(commands)


def lint(full: bool) -> str:
    packages.require(packages.TESTS)
    tree = build_patched()
    with progress("Running checkpatch and clang-tidy"):
        n_checked, n_tidied = _checkpatch(tree), _clang_tidy(tree, full)
    return f"no findings: checkpatch on {n_checked} files, clang-tidy on {n_tidied}"


def make_engine(log: str, *arguments: str, timeout: float = 1800) -> str:
    packages.require(packages.SWITCH + packages.TESTS)
    command = ["make", "--silent", f"-j{JOBS}", "--output-sync", "-C", str(_ENGINE), *arguments]
    with _MAKING:
        return run_logged(log, command, cwd=ROOT, timeout=timeout)


def test_engine() -> str:
    with progress("Testing the engine under ASan, UBSan and TSan"):
        output = make_engine("engine", "check", "check-threads")
    n_passed = _count(r"^\[  PASSED  \] (\d+) test", output)
    n_graphs = _count(r"^(\d+) graphs gave exact results", output)
    return f"{n_passed} tests passed under ASan and UBSan, and {n_graphs} under TSan"


def build_replay() -> None:
    make_engine("replay", "replay")


def _upstream_ranges(tree: Path) -> list[str]:
    listing = run_logged("upstream-list", ["./testsuite", "--list"], cwd=tree / "tests")
    tests = re.findall(r"^ *(\d+): (\S+)\.at:", listing, re.MULTILINE)
    if missing := set(_UPSTREAM_GROUPS) - {group for _, group in tests}:
        raise WeirError(f"The upstream suite has no group {min(missing)}.")

    # The suite starts several processes for each argument, so it gets ranges.
    runs = (list(run) for group, run in groupby(tests, itemgetter(1)) if group in _UPSTREAM_GROUPS)
    return [f"{run[0][0]}-{run[-1][0]}" for run in runs]


def _autotest(tree: Path, target: str, ranges: list[str], *prefix: str) -> str:
    """Runs a suite in a network namespace that has only its loopback."""
    isolated = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    flags = " ".join([f"-j{_SUITE_JOBS}", *ranges])
    command = [*prefix, *isolated, "make", "--silent", target, f"TESTSUITEFLAGS={flags}"]
    output = run_logged(target, command, cwd=tree, timeout=_SUITE_TIMEOUT)
    n_passed = _count(r"^(?:All )?(\d+) tests? (?:were successful|behaved as expected)", output)
    skipped = re.search(r"^(\d+) tests? w\w+ skipped", output, re.MULTILINE)
    return f"{n_passed} passed, {skipped[1] if skipped else 0} skipped"


def test_switch(full: bool) -> str:
    packages.require(packages.LAB)
    tree = build_patched()
    with progress("Testing event rules and operators in the switch"):
        # PMD threads spin in a scheduling group of their own, and would starve a nice sender.
        events = _autotest(tree, "check-events", [], "nice", f"--adjustment={-os.nice(0)}")
    scope = "whole suite" if full else "flow, action and datapath tests"
    with progress(f"Running Open vSwitch's {scope}"):
        upstream = _autotest(tree, "check", [] if full else _upstream_ranges(tree))
    return f"event tests: {events}; Open vSwitch's {scope}: {upstream}"
