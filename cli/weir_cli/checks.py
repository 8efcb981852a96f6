"""test."""

import os
import threading
from collections.abc import Callable

from weir_build import checks, fuzzing, imports, installs, packages, switch_checks
from weir_build.steps import progress, say
from weir_client.errors import WeirError
from weir_lab import lab

from .options import Arguments, Commands, command

_FUZZ_SECONDS = {False: 5, True: 600}
_END_TO_END_OPTIONS = {False: ["-m", "not long"], True: ["--fault-seconds=600"]}


def _end_to_end(full: bool) -> str:
    if lab.whole():
        raise WeirError("The end-to-end tests start their own lab: first run `./weir lab down`.")
    lab.down()  # The remains of one that crashed.
    lab.build()
    return checks.pytest("it-tests/end_to_end", *_END_TO_END_OPTIONS[full])


_PARTS: dict[str, Callable[[bool], str]] = {
    "scripts": lambda _: checks.lint_scripts(),
    "interfaces": lambda _: checks.lint_interfaces(),
    "client": lambda _: checks.pytest("cli/tests"),
    "java": checks.test_java,
    "imports": lambda _: imports.check(),
    "fuzz-epl": lambda full: fuzzing.fuzz_language(4 * _FUZZ_SECONDS[full]),
    "end-to-end": _end_to_end,
    "switch": switch_checks.test_switch,
    "engine": lambda _: switch_checks.test_engine(),
    "fuzz": lambda full: fuzzing.fuzz_switch(_FUZZ_SECONDS[full]),
    "c-lint": switch_checks.lint,
    "packages": lambda _: installs.test_packages(),
    "clone": lambda _: installs.test_clone(),
    "debian-13": installs.test_debian_13,
}
_LONG = ("packages", "clone", "debian-13")

# These rows of parts run beside the rest, which takes longest and often waits.
_ASIDE = (("switch", "engine", "fuzz", "c-lint"), ("scripts", "client"))
_ASIDE_NICENESS = 10


def _passes(name: str, full: bool) -> bool:
    try:
        with progress(f"Checking {name}"):
            print(f"{name}: {_PARTS[name](full)}", flush=True)
    except WeirError as error:
        say(f"{name}: FAILED: {error}")
        return False
    return True


def _test(arguments: Arguments) -> int:
    """Install what is missing, and run all linters and tests."""
    for name in set(arguments.parts) - _PARTS.keys():
        raise WeirError(f"There is no part {name!r}, only {', '.join(_PARTS)}.")
    usual = [name for name in _PARTS if arguments.full or name not in _LONG]
    wanted = [name for name in _PARTS if name in (arguments.parts or usual)]
    if wanted != ["switch"]:  # That part alone also runs on Debian 13, which lacks JDK 17.
        packages.require(
            packages.SWITCH + packages.STOCK_SWITCH + packages.JAVA + packages.LAB + packages.TESTS
        )
    passed: set[str] = set()

    def run_all(names: list[str]) -> None:
        passed.update(name for name in names if _passes(name, arguments.full))

    def run_aside(row: tuple[str, ...]) -> None:
        os.nice(_ASIDE_NICENESS)  # On Linux, only this thread and what it starts.
        run_all([name for name in wanted if name in row])

    threads = [threading.Thread(target=run_aside, args=(row,), daemon=True) for row in _ASIDE]
    for thread in threads:
        thread.start()
    run_all([name for name in wanted if not any(name in row for row in _ASIDE)])
    for thread in threads:
        thread.join()
    failed = [name for name in wanted if name not in passed]
    print(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return int(bool(failed))


def add_commands(commands: Commands) -> None:
    parser = command(commands, "test", _test)
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"of {', '.join(_PARTS)}")
    parser.add_argument("--full", action="store_true", help="add the long runs (four hours)")
